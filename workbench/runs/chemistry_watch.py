"""Counts a run's chemistry: the past in a replay, and from then on in the run's own world as it steps."""

import time
from contextlib import suppress
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device, device_errors
from workbench.errors import DeviceError, InputError
from workbench.lineage.phylogeny import Phylogeny
from workbench.runs.batch import Batch, uninterrupted
from workbench.runs.branch import Branch
from workbench.runs.chemistry import Chemistry, Span, Whose
from workbench.runs.history import History
from workbench.runs.log import Log, log_until
from workbench.runs.playhead import Playhead, Progress
from workbench.runs.tally import Capacity, Tally, start_of_last
from workbench.sdk.engine import HasCells
from workbench.sdk.flow_tables import Counted
from workbench.sdk.flows import Chosen, CountsFlows
from workbench.sdk.state import LAST_TICK

_PATIENCE = 10
_HARMLESS_BYTES = 2**24
"""The table keeps within a quarter of the world's memory, or within this, which any device has room for."""


class Watched(Protocol):
    """What is needed of a `Run`."""

    device: Device

    @property
    def history(self) -> History: ...

    @property
    def playhead(self) -> Playhead: ...

    def take_over(self, playhead: Playhead) -> None: ...

    def phylogeny(self, progress: Progress | None = None) -> Phylogeny: ...

    def in_clade(self, taxon: int) -> NDArray[np.bool_]: ...


class _OutOfTimeError(Exception):
    """A replay has used up the time that it was given, and will go on later."""


class ChemistryWatch:
    """Keeps the chemistry of some cells up to date while a run goes on. Make one with `Run.watch_chemistry`.

    It replays only when it must: at first, after a rewind, and if its table on the device has overflowed. A run counts
    for one watch at a time, so two that are read in turn replay each time.
    """

    def __init__(self, run: Watched, whose: Whose, span: Span, *, follows: bool = True) -> None:
        """Unless it `follows` the run, it only ever counts in a replay."""
        self._run, self.whose, self.span = run, whose, span
        self._follows = follows and span.end is None
        self._model = model = run.history.scenario.model
        CountsFlows.of(run.playhead.batch.engine)
        world_bytes = sum(model.device_bytes(run.history.scenario.parameters))
        self._capacity = Capacity(max(world_bytes // 4, _HARMLESS_BYTES))
        self._tally: Tally | None = None
        self._replay: Playhead | None = None
        self._course: tuple[Branch, Device] | None = None
        """The run's, when the replay began."""
        self._planned_start = self._start = self._first_replayed = 0
        """Counting starts later than planned for a clade that had yet to arise."""
        self._ticks_left = LAST_TICK
        """Of the replay, when it last ran out of time."""
        self._answer: tuple[Log, Counted] | None = None

    def __enter__(self) -> "ChemistryWatch":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Ends the counting, and its cost. A later `read` begins again."""
        if self._tally:
            self._capacity = self._tally.capacity
            with suppress(DeviceError), device_errors():
                self._tally.stop()
            if self._run.playhead.batch.tally is self._tally:
                self._run.playhead.batch.tally = None
        self._tally = self._replay = None

    @device_errors()
    def read(self, progress: Progress | None = None) -> Chemistry:
        """The tables as they now are. `progress` is called if a replay is needed."""
        while (counted := self._counted()) is None:
            self._catch_up(progress)
        return Chemistry(self._model, self.whose, counted)

    def read_within(self, seconds: float) -> Chemistry | float:
        """As `read`, or the share of the replay that is done if that needs more time. The next call goes on with it."""
        began = time.monotonic()

        def until_deadline(*_: int) -> None:
            if self._replay:
                # A replay that is falling behind a running world gets more time, or it would never end.
                is_gaining = self._end - self._replay.tick < self._ticks_left
                if time.monotonic() - began > (seconds if is_gaining else _PATIENCE * seconds):
                    raise _OutOfTimeError

        try:
            return self.read(until_deadline)
        except _OutOfTimeError:
            assert self._replay is not None
            self._ticks_left = self._end - self._replay.tick
            return (self._replay.tick - self._first_replayed) / max(1, self._end - self._first_replayed)

    @property
    def _end(self) -> int:
        run = self._run
        return run.playhead.tick if self.span.end is None else min(self.span.end, run.history.branch.end)

    def _wanted_start(self) -> int:
        start = start_of_last(self.span.last, self._end) if self.span.last else self.span.start
        return min(max(start, self._run.history.branch.start), self._end)

    def _counted(self) -> Counted | None:
        """If no replay is needed for it."""
        log = log_until(self._run.history.branch.log, self._end)
        if self._answer and self._answer[0] == log and self._answer[1].end == self._end:
            return self._answer[1]
        tally = self._tally
        is_live = tally and tally is self._run.playhead.batch.tally and tally.start >= min(self.span.start, self._end)
        with uninterrupted():
            counted = tally.counted() if tally and is_live else None
        self._answer = (log, counted) if counted else None
        return counted

    def _can_go_on_replaying(self) -> bool:
        """Between two slices, the run may have moved."""
        is_on_course = self._course == (self._run.history.branch, self._run.device)
        if self._replay is None or not is_on_course or self._replay.tick > self._end:
            return False
        wanted = self._wanted_start()
        starts_right = self._planned_start <= wanted if self.span.last else self._planned_start == wanted
        return starts_right and (self._tally is None or self._tally.is_counting)

    def _catch_up(self, progress: Progress | None) -> None:
        """Takes the replay as far as it must go, unless its table overflows or `progress` stops it."""
        if not self._can_go_on_replaying():
            self._begin(progress)
        replay = self._replay
        if replay is None:
            return
        first, end = self._first_replayed, self._end

        def report(*_: int) -> None:
            if progress and replay.tick < end:
                progress(replay.tick - first, end - first)

        if self._tally is None:
            replay.step_to(min(self._start, end), report)
            self._count_in(replay.batch)
        assert self._tally is not None
        for _ in replay.batch.advance(end):
            if not self._tally.is_counting:
                return
            report()
        self._finish(replay)

    def _begin(self, progress: Progress | None) -> None:
        self.stop()
        run, history = self._run, self._run.history
        self._course = history.branch, run.device
        self._planned_start = self._start = self._wanted_start()
        if self.whose.clade is not None:
            tree = run.phylogeny(progress)
            run.in_clade(self.whose.clade)  # to refuse one that is not in the tree
            origin = int(tree.taxa["origin"][tree.row_of(self.whose.clade)])
            self._start = min(max(self._start, origin), self._end)
        is_present = self._start == run.playhead.tick
        if is_present and self._follows:
            self._count_in(run.playhead.batch)
            return
        keyframe = run.playhead.keyframe() if is_present else history.keyframe_before(history.branch, self._start)
        self._replay = Playhead(history, run.device, keyframe, run.playhead.keyframe_cost)
        self._first_replayed, self._ticks_left = self._replay.tick, LAST_TICK

    def _count_in(self, batch: Batch) -> None:
        if batch.tally:
            batch.tally.stop()
        batch.tally = self._tally = Tally(batch.engine, self._chosen_in(batch), self.span.last, self._capacity)

    def _chosen_in(self, batch: Batch) -> Chosen:
        if self.whose.clade is None:
            return Chosen(np.array(self.whose.cells or (), np.int64))
        try:
            members = batch.tracer(0).in_clade(self.whose.clade)
        except InputError:  # It had yet to arise.
            return Chosen()
        assert self._model.cells is not None
        kinship = self._model.cells.lineage.trait
        cells = HasCells.of(batch.engine).cells(0, [kinship])
        return Chosen(clade_tiles=cells["tile"][members], clade_lineage=int(cells[kinship][members].max(initial=0)))

    def _finish(self, replay: Playhead) -> None:
        run = self._run
        is_present = replay.tick == run.playhead.tick
        if is_present and replay.batch.engine.statistics() != run.playhead.batch.engine.statistics():
            self.stop()
            raise InputError("a replay of this run does not lead to the world that it holds, so its past is unknown")
        assert self._tally is not None
        with uninterrupted():
            counted = self._tally.counted()
        if counted is None:
            return
        self._answer = log_until(run.history.branch.log, replay.tick), counted
        if self._follows:
            replay.batch.notices.clear()
            run.take_over(replay)
            self._replay = None
        else:
            self.stop()


def replayed_chemistry(run: Watched, whose: Whose, span: Span, progress: Progress | None) -> Chemistry:
    with checked_watch(run, whose, span, follows=False) as once:
        chemistry = once.read(progress)
    chemistry.refuse_if_traceless()
    return chemistry


def checked_watch(run: Watched, whose: Whose, span: Span, *, follows: bool) -> ChemistryWatch:
    """Refuses a span that the branch does not have, where a ChemistryWatch would take the part that it has."""
    branch, tick = run.history.branch, run.playhead.tick
    if span.last is None and span.start < branch.start:
        raise InputError(f"ticks before {branch.start:,} ran under other rules, so the start can be no earlier")
    if span.end is not None and span.end > branch.end:
        raise InputError(f"end = {span.end:,} is beyond tick {branch.end:,}, the last that the run has reached")
    if span.end is None and span.start > tick:
        raise InputError(f"the start, tick {span.start:,}, is after the present tick, {tick:,}")
    return ChemistryWatch(run, whose, span, follows=follows)
