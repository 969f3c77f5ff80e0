"""Worlds that step together on one device, each following its scenario and its log."""

from __future__ import annotations

import math
import signal
import threading
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.device.device import Device, device_errors
from workbench.errors import DeviceLostError, InputError, InvariantError
from workbench.frozen import frozen
from workbench.lineage.tracing import CENSUS_EVERY, Tracer
from workbench.measures.definitions import Measures, take_measures
from workbench.measures.world import World
from workbench.runs.edit_parsing import RESEED, SET_PARAMETERS, edit_from_json
from workbench.runs.history import History
from workbench.runs.interrupting import InterruptibleThread
from workbench.runs.keyframes import Keyframe
from workbench.runs.log import count_until
from workbench.runs.tally import Tally
from workbench.sdk.declarations import Statistics
from workbench.sdk.edit import Edit
from workbench.sdk.engine import ChecksCaches, Engine, GivesNotices, HasCells, TracesTaxa
from workbench.sdk.showing import KeepsRecentEvents
from workbench.sdk.state import LAST_TICK, State

_BUSY_TICKS_PER_WAIT = 64
"""Ticks are enqueued in bunches of as much work as this many ticks of `Device.batch_tiles`. That bounds the queue, and
the wait for Ctrl-C when ticks suddenly cost more than the clock has led `advance` to expect."""
_MOST_TICKS_PER_WAIT = 200
_STRETCH_SECONDS = 0.1


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C back to the end of the block, so that it never leaves half a tick or half an edit."""
    thread = threading.current_thread()
    if thread is not threading.main_thread():
        with thread.holding_interrupts() if isinstance(thread, InterruptibleThread) else nullcontext():
            yield
        return
    held: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if held:
            signal.raise_signal(signal.SIGINT)


def _plain_number(value: float | None) -> float | None:
    if value is None or math.isnan(value):
        return None
    return value.item() if isinstance(value, np.generic) else value


class Batch:
    """The histories share a model, a size and a schedule. Each world equals the same world run alone.

    Wherever the worlds come to rest, their branches are told, and so get their ends moved and their samples taken.
    """

    @device_errors()
    def __init__(
        self,
        device: Device,
        histories: Sequence[History],
        starts: Sequence[Keyframe] | None = None,
        *,
        traces: bool = False,
    ) -> None:
        """With `traces`, it follows the taxa of a model that has them."""
        self.histories = histories
        self._scenario = scenario = histories[0].scenario
        self.notices: list[str] = list(scenario.notices) if starts is None else []
        """Such as of scheduled edits that did not fit the world. The caller shows and clears them."""
        self.first_notices: dict[int, str] = {}
        """The first that each world has given."""
        model, width, height = scenario.model, scenario.parameters["width"], scenario.parameters["height"]
        self.model, self.tiles = model, width * height
        ticks_in_a_bunch = _BUSY_TICKS_PER_WAIT * device.batch_tiles // (self.tiles * len(histories))
        self._ticks_per_wait = max(1, min(_MOST_TICKS_PER_WAIT, ticks_in_a_bunch))
        if starts is None:
            sizes = [size * len(histories) for size in model.device_bytes(scenario.parameters)]
            device.require_memory(f"a {width} × {height} world", sizes)
            states = [model.create(history.scenario.seed, history.scenario.parameters) for history in histories]
        else:
            states = [start.state for start in starts]
        self._engine: Engine | None = model.open_engine(device, states)
        self.tick = states[0].tick
        self.headers = [replace(state, parameters=frozen(state.parameters), tables={}) for state in states]
        """Each world's seed, parameters and count of edits."""
        self._replayed = [len(start.log) for start in starts] if starts else [0] * len(histories)
        self.tracers: list[Tracer] = []
        if traces and model.genealogy:
            ancestries = [start.ancestry for start in starts] if starts else [None] * len(histories)
            self.tracers = [Tracer(self.engine, model.genealogy, world, one) for world, one in enumerate(ancestries)]
        if isinstance(self._engine, KeepsRecentEvents):
            for world, start in enumerate(starts or ()):
                if start.recent:
                    self._engine.restore_recent_events(world, start.recent)
        self.tally: Tally | None = None
        """Set while the chemistry of a batch of one world is counted."""
        self._stretch = 1
        self._statistics: list[Statistics] | None = None
        self._measured: dict[int, tuple[Measures, Statistics]] = {}
        self._is_settled = False
        self._failed_measures: set[str] = set()
        self.seconds = 0.0
        """The time spent on ticks and edits, which a replay would take again."""
        with self._changing():
            if starts is None:
                self._follow_schedule()
            self._follow_logs()
        self.settle()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Goes around all that changes the worlds."""
        began = time.perf_counter()
        self._statistics = None
        self._is_settled = False
        self._measured.clear()
        yield
        self.seconds += time.perf_counter() - began

    @device_errors()
    def settle(self) -> None:
        """Tells the branches where the worlds stand, and gathers the engine's notices.

        Stepping does so before and after. Editing does not, since it takes as long for one world as for all.
        """
        if self._is_settled:
            return
        for world, history in enumerate(self.histories):
            history.branch.reach(self.tick, history.sample_every, partial(self._statistics_of, world))
        if isinstance(self.engine, GivesNotices):
            for world, notice in self.engine.take_notices():
                self._note(world, notice)
        self._is_settled = True

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            raise DeviceLostError("the world has lost its device")
        return self._engine

    def tracer(self, world: int) -> Tracer:
        if self.engine and not self.tracers:
            raise InputError(TracesTaxa.lacking)
        return self.tracers[world]

    def close(self) -> None:
        """Frees the device's memory now, for a world too big to be there twice."""
        if self.tally:
            self.tally.abandon()
        self._engine, self.tracers, self.tally = None, [], None

    def advance(self, goal: int, periods: Iterable[int | None] = ()) -> Iterator[None]:
        """Steps to a tick, and yields after each stretch so that the caller can look, report or stop.

        A stretch ends at each multiple of the periods that are not 0 or None. Otherwise it goes by the clock, since a
        tick's cost depends on the model, on its cells and on whatever shares the device. Stretches change no result.
        """
        if goal > LAST_TICK:
            raise InputError(f"a run cannot go past tick {LAST_TICK:,}")
        given = list(filter(None, periods))
        while self.tick < goal:
            ticks = min(goal - self.tick, self._stretch, *(period - self.tick % period for period in given))
            began = time.perf_counter()
            self.step(ticks)
            seconds_per_tick = max(time.perf_counter() - began, 1e-6) / ticks
            self._stretch = max(1, min(self._ticks_per_wait, int(_STRETCH_SECONDS / seconds_per_tick)))
            yield

    @device_errors()
    def step(self, ticks: int) -> None:
        """Goes on in one stretch, making the scheduled and logged edits on the way."""
        goal = self.tick + ticks
        self.settle()
        while self.tick < goal:
            with uninterrupted():
                if self.tally:
                    self.tally.before_step()
                self._step_to(min(goal, self.tick + self._ticks_per_wait, *self._ticks_to_stop_at()))
                self.settle()

    def _step_to(self, tick: int) -> None:
        with self._changing():
            self.engine.step(tick - self.tick)
            self.tick = self.engine.tick
            if self.tracers and self.tick % CENSUS_EVERY == 0:
                names = [tracer.names() for tracer in self.tracers]
                for tracer, cells in zip(self.tracers, TracesTaxa.of(self.engine).count_taxa(0, names), strict=True):
                    tracer.take_census(cells)
            self._follow_schedule()
            self._follow_logs()

    def _ticks_to_stop_at(self) -> Iterator[int]:
        if self.tracers:
            yield self.tick + CENSUS_EVERY - self.tick % CENSUS_EVERY
        if self.tally:
            yield from self.tally.ticks_to_stop_at()
        for scheduled in self._scenario.schedule:
            if (due := scheduled.next_from(self.tick + 1)) is not None:
                yield due
        for history, replayed in zip(self.histories, self._replayed, strict=True):
            branch, every = history.branch, history.sample_every
            yield from (entry.tick for entry in branch.log[replayed : replayed + 1])
            if self.tick < branch.end:
                yield branch.end
            elif every:
                yield self.tick + every - self.tick % every

    def _follow_schedule(self) -> None:
        for position, scheduled in enumerate(self._scenario.schedule, 1):
            if scheduled.next_from(self.tick) == self.tick:
                edit = self._scenario.edit_of(scheduled)
                for world, header in enumerate(self.headers):
                    # With another seed, an edit that was made on some cells may fall on empty tiles.
                    if not scheduled.every and self._finds_no_cell(world, edit):
                        noun = self.model.cell_noun.one
                        self._note(world, f"the scenario's edit {position} found no {noun} at tick {self.tick}")
                    try:
                        # One number of a document changes within the document that this world has now.
                        is_own = edit.kind == SET_PARAMETERS
                        self._apply(
                            world, edit_from_json(self.model, header.parameters, scheduled.data) if is_own else edit
                        )
                    except InputError as error:
                        self._note(world, f"the scenario's edit {position} was left out at tick {self.tick}: {error}")

    def _finds_no_cell(self, world: int, edit: Edit) -> bool:
        if edit.sites is None or not self.model.edits[edit.kind].on_cells:
            return False
        return not HasCells.of(self.engine).has_cell_on(world, edit.sites)

    def _note(self, world: int, notice: str) -> None:
        self.notices.append(notice)
        self.first_notices.setdefault(world, notice)

    def _follow_logs(self) -> None:
        for world, history in enumerate(self.histories):
            log = history.branch.log
            for entry in log[self._replayed[world] : count_until(log, self.tick)]:
                self._apply(world, entry.edit)
                self._replayed[world] += 1

    def _apply(self, world: int, edit: Edit) -> None:
        header = self.headers[world]
        if edit.kind == RESEED:
            header = replace(header, seed=edit.arguments["seed"])
        elif edit.kind == SET_PARAMETERS:
            header = replace(header, parameters=frozen({**header.parameters, **edit.arguments}))
            self.model.check_parameters(header.parameters)
        else:
            if changes := self.model.edits.parameters_set_by(edit, header.parameters):
                header = replace(header, parameters=frozen({**header.parameters, **changes}))
                self.model.check_parameters(header.parameters)
            is_traced = self.tracers and self.model.edits[edit.kind].genetic
            with self.tracers[world].following_edit(edit, header.edits + 1) if is_traced else nullcontext():
                self.engine.apply(world, edit, header.edits + 1)
        self.engine.configure(world, header.seed, header.parameters)
        self.headers[world] = replace(header, edits=header.edits + 1)

    @device_errors()
    def edit(self, world: int, edit: Edit) -> None:
        """Makes and logs an edit, or raises InputError with nothing changed."""
        with uninterrupted(), self._changing():
            self._apply(world, edit)
            self.histories[world].record(self.tick, edit)
            self._replayed[world] += 1

    @device_errors()
    def statistics(self) -> list[Statistics]:
        return [self._statistics_of(world) for world in range(len(self.histories))]

    def _statistics_of(self, world: int) -> Statistics:
        """The model's, and then the measures of the world's history."""
        if not (measures := self.histories[world].measures):
            return self._own_statistics(world)
        if world not in self._measured or self._measured[world][0] != measures:
            values = take_measures(measures, self.world(world), partial(self._note_failed_measure, world))
            self._measured[world] = measures, values
        return self._own_statistics(world) | self._measured[world][1]

    def _note_failed_measure(self, world: int, name: str, error: InputError) -> None:
        """A long run is not given up for a function that fails, as on the greatest value among no cells."""
        if name not in self._failed_measures:
            self._failed_measures.add(name)
            self._note(world, notice := f"{error}; it is blank at tick {self.tick}, and wherever else it fails")
            warnings.warn(notice, RuntimeWarning, stacklevel=1)

    def world(self, world: int) -> World:
        """To be read before the batch next changes."""
        header = replace(self.headers[world], tick=self.tick)
        return World(self.model, self.engine, world, header, partial(self._own_statistics, world))

    def _own_statistics(self, world: int) -> Statistics:
        if self._statistics is None:
            self._statistics = [self._plain(values) for values in self.engine.statistics()]
        return dict(self._statistics[world])

    def _plain(self, values: Statistics) -> Statistics:
        """As Python's own numbers, with None for a blank. A statistic that is missing must not pass for a blank."""
        for statistic in self.model.statistics:
            if statistic.name not in values:
                raise InvariantError(f"the model {self.model.name} gave no value for its statistic {statistic.name}")
        return {name: value if type(value) is int else _plain_number(value) for name, value in values.items()}

    @device_errors()
    def state(self, world: int) -> State:
        return replace(self.headers[world], tick=self.tick, tables=self.engine.tables(world))

    @device_errors()
    def keyframe(self, world: int) -> Keyframe:
        log = self.histories[world].branch.log[: self._replayed[world]]
        ancestry = self.tracers[world].ancestry() if self.tracers else None
        recent = self.engine.recent_events(world) if isinstance(self.engine, KeepsRecentEvents) else None
        return Keyframe(self.state(world), log, ancestry, recent=recent)

    @device_errors()
    def check_invariants(self) -> None:
        for world in range(len(self.histories)):
            state = self.state(world)
            try:
                self.model.check_state(state)
                if isinstance(self.engine, ChecksCaches):
                    self.engine.check_caches(world, state)
            except InputError as error:
                raise InvariantError(f"invariant broken at tick {state.tick} of seed {state.seed}: {error}") from error
