"""The open run and all that follows it. Only the worker's thread touches a Stage."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from workbench import DeviceError, Run, WorkbenchError
from workbench.device.discovery import reopen_device
from workbench.models.contract import Model
from workbench.models.inspection import Change
from workbench.models.quantities import Values
from workbench.models.state import Table
from workbench.runs.edits import describe_edit, make_edit
from workbench.runs.history import Log
from workbench.runs.outline import last_number
from workbench.runs.run import Progress
from workbench.runs.runfile import write_run
from workbench.runs.scenario import Scenario

from ..view.frame import Frame, Look, capture
from .autosave import Autosave
from .selection import Selection

TICKS_WORTH_KEEPING = 1000
"""A new world that nobody has touched can be left without a prompt until it is this old."""

_NUMBERS = itertools.count()


@dataclass(frozen=True)
class Status:
    """What the window may know without asking."""

    stage: int
    """Tells one opened run from another."""
    stamp: tuple[int, ...]
    """Changes whenever a panel might show something else."""
    scenario: Scenario
    path: Path | None
    device: str
    tick: int
    seed: str
    parameters: Values
    unsaved: bool
    undo: str | None
    can_redo: bool
    branch: int
    branches: tuple[tuple[int, int], ...]
    """The number and last tick of each."""
    start: int
    end: int
    log: Log
    bookmarks: dict[int, str]

    @property
    def model(self) -> Model:
        return self.scenario.model


class Stage:
    def __init__(self, run: Run, path: Path | None, tell: Callable[[str], None], *, recovered: bool = False) -> None:
        self.run, self.path, self._tell = run, path, tell
        self.number = next(_NUMBERS)
        self.selection = Selection(run)
        self._autosave, self._autosave_failed = Autosave(run), False
        self._saved_work = None if recovered else self._work_done()
        self._saved_ticks = self._ticks_run() if path else TICKS_WORTH_KEEPING

    def _work_done(self) -> object:
        """What the user has made: edits, branches and bookmarks."""
        history = self.run.history
        branches = [(last_number(branch.log), dict(branch.bookmarks)) for branch in history.branches]
        return history.branch.number, branches

    def _ticks_run(self) -> int:
        return sum(branch.end for branch in self.run.history.branches)

    @property
    def unsaved(self) -> bool:
        return self._work_done() != self._saved_work or self._ticks_run() > self._saved_ticks

    def status(self) -> Status:
        run, branch = self.run, self.run.history.branch
        undoable = run.undoable
        return Status(
            stage=self.number,
            stamp=(self.number, run.tick, run.revision, self.selection.version),
            scenario=run.history.scenario,
            path=self.path,
            device=run.device.name,
            tick=run.tick,
            seed=run.seed,
            parameters=run.parameters,
            unsaved=self.unsaved,
            undo=describe_edit(run.model, undoable.edit) if undoable else None,
            can_redo=run.can_redo,
            branch=branch.number,
            branches=tuple((other.number, other.end) for other in run.history.branches),
            start=branch.start,
            end=branch.end,
            log=branch.log,
            bookmarks=dict(branch.bookmarks),
        )

    def advance(self, ticks: int) -> bool:
        """Steps, and says whether to go on."""
        self.run.step(ticks)
        return True

    def travel(self, move: Callable[[], object]) -> None:
        move()

    def settle(self, *, resting: bool) -> None:
        """Brings all that follows the run up to date, after anything has happened to it."""
        self.selection.catch_up()
        for notice in self.run.take_notices():
            self._tell(notice)
        try:
            if self.unsaved:
                self._autosave.keep_up(self._work_done(), now=resting)
            else:
                self._autosave.stop()
        except DeviceError:
            raise
        except WorkbenchError as error:
            if not self._autosave_failed:
                self._tell(f"autosave is failing, so a crash would lose unsaved work: {error}")
            self._autosave_failed = True

    def secure(self) -> None:
        """Writes the journal now, or raises."""
        self._autosave.keep_up(self._work_done(), now=True)

    def compared_series(self) -> Table | None:
        return None

    def frame(self, look: Look) -> Frame:
        return replace(capture(self.run, look), selected=self.selection.sites(), focus=self.selection.site)

    def change(self, change: Change, where: object) -> None:
        run = self.run
        run.apply(make_edit(run.model, run.parameters, change.kind, change.arguments, where))

    def change_selected(self, change: Change) -> None:
        if not len(sites := self.selection.sites()):
            raise WorkbenchError("no living cell is selected")
        self.change(change, sites)

    def save(self, path: Path) -> None:
        try:
            saved = self.run.saved()
        except DeviceError:
            saved = self.run.saved_from_history()
        write_run(path, saved)
        self.path, self._saved_work, self._saved_ticks = path, self._work_done(), self._ticks_run()

    def leave_lost_device(self, progress: Progress) -> None:
        self.run.move_to(reopen_device(), progress=progress)

    def close(self, *, keep_journal: bool = False) -> None:
        self._autosave.close(keep=keep_journal)
