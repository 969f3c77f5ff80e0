"""A cell and all that descend from it, at whatever tick a run stands."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import device_errors
from workbench.runs.log import Log, begins_with, parting_tick
from workbench.runs.playhead import Progress
from workbench.runs.run import Run
from workbench.sdk.showing import TracesHeirs

Ids = NDArray[np.int64]

_MOST_NOTES = 32


@dataclass(frozen=True, eq=False)
class _Note:
    """Who the descendants were at some point."""

    tick: int
    log: Log
    ids: Ids

    def leads_to(self, run: Run) -> bool:
        return self.tick <= run.tick and begins_with(run.log, self.log) and self.tick <= parting_tick(self.log, run.log)


def require_descendants(run: Run) -> None:
    """Raises InputError unless the run's model can follow a cell's descendants."""
    TracesHeirs.of(run.engine)


def _flag(run: Run, ids: Ids) -> None:
    tiles = run.locate(ids) if len(ids) else ids
    TracesHeirs.of(run.engine).name_heirs(0, tiles[tiles >= 0])


class Descendants:
    """The engine hands a flag from parent to child, so a run can have one of these at a time.

    A state names only each cell's parent, which may be long dead. So the flags are first set by a replay from the
    cell's birth, and after a rewind by one from the nearest tick at which the descendants were known.
    """

    def __init__(self, run: Run, cell: int, birth_tick: int, progress: Progress | None = None) -> None:
        TracesHeirs.of(run.engine)
        self._run, self._progress = run, progress
        self.cell, self.birth_tick = cell, birth_tick
        self._flagged: Callable[[], object] = lambda: None
        """Gives the engine that has the flags, without keeping it alive."""
        self._notes: list[_Note] = []

    @device_errors()
    def living(self) -> Ids:
        """Their ids, and the cell's own while it lives."""
        run = self._run
        if run.tick < self.birth_tick:
            return np.empty(0, np.int64)
        if self._flagged() is not run.engine:
            _flag(run, self._replayed())
            self._flagged = weakref.ref(run.engine)
        ids = TracesHeirs.of(run.engine).heirs(0)
        self._keep(_Note(run.tick, run.log, ids))
        return ids

    def _replayed(self) -> Ids:
        run, branch = self._run, self._run.history.branch
        birth = _Note(max(self.birth_tick, branch.start), (), np.array([self.cell], np.int64))
        known = max([birth, *(note for note in self._notes if note.leads_to(run))], key=lambda note: note.tick)
        if known.tick == run.tick:
            return known.ids
        side = run.beside(branch.number, known.tick, self._progress)
        _flag(side, known.ids)
        side.step(run.tick - known.tick, self._progress)
        return TracesHeirs.of(side.engine).heirs(0)

    def _keep(self, note: _Note) -> None:
        """Where notes crowd, one is dropped, so that they stay spread over the run."""
        self._notes = sorted([*self._notes, note], key=lambda other: other.tick)
        if len(self._notes) > _MOST_NOTES:
            ticks = np.array([other.tick for other in self._notes])
            del self._notes[1 + int(np.argmin(ticks[2:] - ticks[:-2]))]
