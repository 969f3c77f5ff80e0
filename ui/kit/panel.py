"""A widget that shows something of the open run, and the feed that keeps it up to date."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench import WorkbenchError
from workbench.sdk.declarations import Noun
from workbench.sdk.model import Model

from ..session.open_run import OpenRun, Status
from .session import Session

_REST_PER_COST = 4
"""While the world runs, a panel waits this many times as long as its last reading took."""

_Reading = TypeVar("_Reading")


class Panel(QWidget, Generic[_Reading]):
    """A widget that shows something of the open run, and is kept up to date while it can be seen.

    The run lives on the worker's thread, so a panel never touches it. Its `reading` gives a function that is called
    there, and `present` is handed the result. `Panel[int]` is one whose reading gives an int.
    """

    period = 0.25
    """The least seconds between readings while the world runs."""

    broke = Signal()
    """Its own code has failed, so it is of no more use."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._name = ""
        self._offered: Callable[[Model], bool] = lambda _: True
        self._is_broken = False
        self._feed = PanelFeed(self)
        session.feeds.append(self._feed)
        session.opened.connect(self._take_up)

    def rebuild(self, status: Status) -> None:
        """Override it to forget the last run. It is called when another has been opened, before any reading of it."""

    def reading(self) -> Callable[[OpenRun], _Reading] | None:
        """Override it to give the function that reads the run, or None if there is nothing to read.

        The function is called on the worker's thread. It must touch no widget and leave the run unchanged, so take
        what it needs from the widgets here. It is asked for whenever the world or the selection has changed.
        """
        return None

    def present(self, result: _Reading) -> None:
        """Override it to show what the reading gave. It is never handed the result of a run that has been closed."""

    def invalidate(self) -> None:
        """Asks for a new reading though the world has not changed, as when the user chooses something else to see."""
        self._feed.shown = None
        self._feed.due = 0

    @property
    def is_awaited(self) -> bool:
        """Whether it has yet to be given its reading of the world as it is."""
        return self._feed.waiting or self._feed.is_stale

    @property
    def cell_noun(self) -> Noun:
        """What users call the cells of the open model. A world must be open."""
        assert self.session.status is not None
        return self.session.status.model.cell_noun

    def suits(self, model: Model) -> bool:
        """Whether it is offered for this model. Its declaration decides that."""
        return not self._is_broken and self._offered(model)

    def declare(self, name: str, offered: Callable[[Model], bool]) -> None:
        """The window tells it what messages call it, and the models for which it is offered."""
        self._name = name
        self._offered = offered

    def explain(self, what_happened: str, cause: str) -> str:
        """A message that names the panel, if it has a name."""
        return f"{self._name} {what_happened}: {cause}" if self._name else cause

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """If the code within fails, a declared panel is reported by name and put away, and the window goes on."""
        try:
            yield
        except Exception as error:
            if not self._name:
                raise
            logging.getLogger(__name__).exception("%s failed", self._name)
            self._is_broken = True
            self.session.notice.emit(self.explain("failed, and was put away", cause_of(error)))
            self.broke.emit()

    def _take_up(self, status: Status) -> None:
        self._feed.is_failing = False
        if self.suits(status.model):
            with self.guarded():
                self.rebuild(status)


def cause_of(error: Exception) -> str:
    """An error in words. An unforeseen one needs its type to make sense."""
    return str(error) if isinstance(error, WorkbenchError) else f"{type(error).__name__}: {error}"


@dataclass
class PanelFeed(Generic[_Reading]):
    """Takes one panel's readings, and knows how up to date it is."""

    panel: Panel[_Reading]
    shown: object = None
    """The stamp of the status that was last read for it."""
    due: float = 0
    waiting: bool = False
    is_failing: bool = False
    """Whether its last reading failed. Only the first of a row of failures is reported."""

    @property
    def is_stale(self) -> bool:
        status = self.panel.session.status
        return (
            status is not None
            and self.shown != status.stamp
            and self.panel.suits(status.model)
            and not self.panel.visibleRegion().isEmpty()
        )

    def refresh(self) -> None:
        status = self.panel.session.status
        assert status is not None
        self.shown = status.stamp
        with self.panel.guarded():
            if reading := self.panel.reading():
                self._read(reading, status.run_number)

    def _read(self, reading: Callable[[OpenRun], _Reading], run_number: int) -> None:
        panel, session = self.panel, self.panel.session

        def work() -> tuple[_Reading, float] | None:
            open_run, began = session.worker.open_run, time.monotonic()
            return (reading(open_run), time.monotonic() - began) if open_run.number == run_number else None

        def done(answer: tuple[_Reading, float] | None) -> None:
            self.waiting = self.is_failing = False
            if answer and session.status and session.status.run_number == run_number:
                result, seconds = answer
                self.due = time.monotonic() + max(panel.period, _REST_PER_COST * seconds)
                with panel.guarded():
                    panel.present(result)

        def failed(message: str) -> None:
            self.waiting = False
            self.due = time.monotonic() + panel.period
            if message and not self.is_failing:
                self.is_failing = True
                session.message.emit(panel.explain("could not read the world", message))

        self.waiting = True
        session.send(work, done, failed, reads_only=True)
