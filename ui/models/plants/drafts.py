"""The genome that is being edited, with those that came before it. It needs no Qt."""

from contextlib import suppress
from dataclasses import dataclass

from workbench import InputError
from workbench.making.plants import Genome

from ...session.settings import Settings

_SETTING = "plant draft"


@dataclass(frozen=True)
class Source:
    """The living plant that a draft was taken from."""

    run_number: int
    cell: int
    clan: int


@dataclass(frozen=True)
class Draft:
    genome: Genome
    """It is never changed. An edit makes another draft."""
    gene: int = 0
    """The one that was edited, and so is shown again by Undo and Redo."""
    source: Source | None = None


class Drafts:
    """Starting another plant is a step like any other, so Undo brings the last one back. So does the next launch."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._past: list[Draft] = []
        self._undone: list[Draft] = []
        with suppress(InputError):
            self._past.append(Draft(Genome.of(settings.get(_SETTING, dict[str, object]()))))

    def __bool__(self) -> bool:
        return bool(self._past)

    @property
    def present(self) -> Draft:
        return self._past[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._past) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def add(self, draft: Draft) -> None:
        if not self or (draft.genome, draft.source) != (self.present.genome, self.present.source):
            self._past.append(draft)
            self._undone.clear()
            self._remember()

    def undo(self) -> None:
        self._undone.append(self._past.pop())
        self._remember()

    def redo(self) -> None:
        self._past.append(self._undone.pop())
        self._remember()

    def _remember(self) -> None:
        self._settings.set(_SETTING, self.present.genome.specimen())
