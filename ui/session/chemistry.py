"""The one count of chemistry that all its panels share. It lives on the worker's thread."""

from dataclasses import dataclass
from enum import Enum, auto

from workbench import InputError
from workbench.runs.chemistry import Chemistry, Span, Whose
from workbench.runs.chemistry_watch import ChemistryWatch

from .open_run import OpenRun
from .selection import CLADE

_REPLAY_SECONDS = 0.06
"""A replay is made in slices of this length, so that the world and the other panels go on meanwhile."""


class Subject(Enum):
    """How the selection decides whose chemistry is shown."""

    SELECTION = auto()
    """Whichever of the others suits what is selected. A single cell stands for its lineage."""
    WORLD = auto()
    LINEAGE = auto()
    CLADE = auto()
    CELLS = auto()


@dataclass(frozen=True)
class Question:
    subject: Subject
    span: Span


class ChemistryCount:
    def __init__(self) -> None:
        self._watch: ChemistryWatch | None = None
        self._asked: object = None
        self._selected: tuple[tuple[int, int], tuple[int, ...]] | None = None

    def stop(self) -> None:
        """Ends the counting, and lets go of the run."""
        if self._watch:
            self._watch.stop()
        self._watch = self._asked = None

    def read(self, open_run: OpenRun, question: Question) -> Chemistry | float | str:
        """The answer; or the share that is done of the replay that it needs; or why there is none."""
        try:
            whose = self._whose(open_run, question.subject)
            counted_apart = whose if whose.is_chosen else Whose()
            asked = open_run.number, counted_apart, question.span
            if self._watch is None or asked != self._asked:
                self.stop()
                self._watch, self._asked = ChemistryWatch(open_run.run, counted_apart, question.span), asked
            answer = self._watch.read_within(_REPLAY_SECONDS)
        except InputError as error:
            self.stop()
            return str(error)
        if not (isinstance(answer, Chemistry) and whose.lineage):
            return answer
        try:
            return answer.of_lineage(whose.lineage)
        except InputError as error:  # The count goes on, as it serves every other lineage too.
            return str(error)

    def _selected_cells(self, open_run: OpenRun) -> tuple[int, ...]:
        """As they were when they were selected, since those that have died still count."""
        stamp = open_run.number, open_run.selection.version
        if self._selected is None or self._selected[0] != stamp:
            self._selected = stamp, tuple(sorted(open_run.selection.cells_and_sites()[0].tolist()))
        return self._selected[1]

    def _whose(self, open_run: OpenRun, subject: Subject) -> Whose:
        selection, cells = open_run.selection, open_run.run.model.cells
        assert cells is not None
        kin = selection.kin or ("", 0)
        clade = kin[1] if kin[0] == CLADE else None
        is_lineage = kin[0] == cells.lineage.trait
        lineage = kin if is_lineage else selection.inspected_kin
        if subject is Subject.SELECTION:
            if clade is not None:
                subject = Subject.CLADE
            elif not is_lineage and len(self._selected_cells(open_run)) > 1:
                subject = Subject.CELLS
            else:
                subject = Subject.LINEAGE if lineage else Subject.WORLD

        if subject is Subject.LINEAGE:
            if lineage is None:
                raise InputError(f"click a {cells.noun.one} to see its {cells.lineage.noun.one}")
            return Whose(lineage=lineage[1])
        if subject is Subject.CLADE:
            if clade is None:
                raise InputError("click a clade in the Tree or in the Muller plot")
            return Whose(clade=clade or None)
        if subject is Subject.CELLS:
            if not (ids := self._selected_cells(open_run)):
                raise InputError(f"select some {cells.noun.many} on the map")
            return Whose(cells=ids)
        return Whose()
