"""Samples that a run did not take itself, such as of one lineage. The past is recovered by replaying it."""

import math
import time
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from workbench.runs.branch import Branch, ticks_due
from workbench.runs.log import Log, parting_tick
from workbench.runs.playhead import Progress
from workbench.runs.run import Run

Probe = Callable[[Run], Any]
"""Reads one value of a world, and leaves it unchanged."""


class _OutOfTimeError(Exception):
    pass


class Resampler:
    """Keeps each probe's value at every multiple of `every` along a branch of a run.

    A value is forgotten when the branch that is asked about has other edits up to its tick.
    """

    def __init__(self, run: Run, every: int) -> None:
        self._run = run
        self.every = every
        self._probes: Mapping[Hashable, Probe] = {}
        self.values: dict[Hashable, dict[int, Any]] = {}
        """For each probe, by tick. They may go beyond the branch's end."""
        self._log: Log = ()
        self._replay: Run | None = None

    def choose(self, probes: Mapping[Any, Probe]) -> None:
        """Samples these from now on. A probe keeps its values for as long as its key stays."""
        self._probes = probes
        self.values = {key: self.values.get(key, {}) for key in probes}
        if not probes:
            self.release()

    def release(self) -> None:
        """Frees the second world that replays the past."""
        self._replay = None

    def ticks_of(self, branch: Branch) -> range:
        """Those of a branch that are to have a sample."""
        return ticks_due(self.every, branch.start - 1, branch.end)

    def take(self, world: Run) -> None:
        """Samples a world where it stands, if that is due. Doing so as a run goes on saves replaying it."""
        self._follow(world.history.branch)
        if world.tick % self.every == 0:
            for key, probe in self._probes.items():
                if world.tick not in self.values[key]:
                    self.values[key][world.tick] = probe(world)

    def _follow(self, branch: Branch) -> None:
        if branch.log is not self._log:
            parting = parting_tick(self._log, branch.log)
            for key, values in self.values.items():
                self.values[key] = {tick: value for tick, value in values.items() if tick < parting}
            self._log = branch.log
            self.release()

    def _lacking(self, ticks: range | list[int]) -> list[int]:
        return sorted({tick for values in self.values.values() for tick in ticks if tick not in values})

    def fill(
        self,
        branch: Branch,
        ticks: list[int] | None = None,
        seconds: float = math.inf,
        progress: Progress | None = None,
    ) -> float:
        """Replays the branch to sample these ticks, or all that are due, and gives the share of them that is done.

        It stops after about so many seconds, and the next call goes on from there.
        """
        self._follow(branch)
        wanted = self.ticks_of(branch) if ticks is None else ticks
        lacking, deadline = self._lacking(wanted), time.monotonic() + seconds

        def keep_time(*_: int) -> None:
            if progress:
                progress(len(wanted) - left, len(wanted))
            if time.monotonic() > deadline:
                raise _OutOfTimeError

        left = len(lacking)
        try:
            for tick in lacking:
                self.take(self._world_at(branch, tick, keep_time))
                left -= 1
        except _OutOfTimeError:
            pass
        return 1 - left / max(1, len(wanted))

    def _world_at(self, branch: Branch, tick: int, progress: Progress) -> Run:
        run = self._run
        if run.history.branch is branch and run.tick == tick:
            return run
        keyframe = run.history.keyframe_before(branch, tick)
        start = keyframe.state.tick if keyframe else branch.start
        replay = self._replay
        if not (replay and replay.history.branch is branch and start <= replay.tick <= tick):
            replay = self._replay = None  # before the next takes its memory
            replay = self._replay = run.beside(branch.number, start)
        return replay.step(tick - replay.tick, progress)
