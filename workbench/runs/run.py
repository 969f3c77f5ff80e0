"""A run that can be stepped, read, edited, rewound and saved."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.phylogeny import Phylogeny
from workbench.device.device import Device, device_errors
from workbench.device.discovery import open_device
from workbench.errors import DeviceError, InputError, unknown
from workbench.files import PathLike
from workbench.models.contract import Engine, Layer, Model, Statistics, layer_named
from workbench.models.edit import Edit
from workbench.models.quantities import Values, Whole
from workbench.models.state import LAST_TICK, Table, decode_table
from workbench.runs.batch import Batch, uninterrupted
from workbench.runs.edits import CHANGE_RULES, RESEED, SET_PARAMETERS, make_edit
from workbench.runs.enlarging import enlarged
from workbench.runs.history import Branch, Entry, History, Keyframe, Log, log_until
from workbench.runs.runfile import Saved, read_run, resumable, write_run
from workbench.runs.scenario import Scenario, choose_scenario

DeviceChoice = Device | str | int | None
Progress = Callable[[int, int], None]
"""Told the ticks done and the ticks in all. It may raise to stop early, at a whole tick."""

_TICKS = Whole("ticks", None, "", 0, LAST_TICK)
_SAMPLE_EVERY = Whole("sample_every", None, "", 0, LAST_TICK)
# A keyframe is due once replaying would take this long, and this many times as long as taking one.
_KEYFRAME_SECONDS = 1.2
_KEYFRAME_COSTS = 25
_RUN_UP_TICKS = 30
_LONGEST_BOOKMARK = 200


class Run:
    """Make one with `workbench.new` or `workbench.load`."""

    def __init__(
        self,
        history: History,
        start: Keyframe | None = None,
        device: DeviceChoice = None,
        sample_every: int | None = None,
    ) -> None:
        self.history = history
        self.device = open_device(device)
        self.sample_every: int = _SAMPLE_EVERY.parse(self.model.sample_every if sample_every is None else sample_every)
        self.revision = 0
        """Rises whenever the world changes other than by stepping."""
        self._redo: list[tuple[Branch, int]] = []
        self._listening: dict[str, Any] = {"lives": False, "watched": ()}
        self._statistics: tuple[tuple[int, int], Statistics] | None = None
        self._replay_seconds = self._keyframe_seconds = 0.0
        self._batch = Batch(self.device, [history], None if start is None else [start], traces=True)
        if start is not None and start not in history.keyframes:
            history.keep(start)
        self._sample()

    def __repr__(self) -> str:
        size = f"{self.parameters['width']} × {self.parameters['height']}"
        return f"<{self.model.title} run, {size}, seed {self.seed!r}, tick {self.tick}>"

    @property
    def model(self) -> Model:
        return self.history.scenario.model

    @property
    def engine(self) -> Engine:
        """The engine, in which this run is world 0. Seeking replaces it."""
        return self._batch.engine

    @property
    def tick(self) -> int:
        return self._batch.tick

    @property
    def seed(self) -> str:
        return self._batch.headers[0].seed

    @property
    def parameters(self) -> Values:
        return dict(self._batch.headers[0].parameters)

    @property
    def channels(self) -> Sequence[Layer]:
        return self.model.channels(self.parameters)

    @property
    def traits(self) -> Sequence[Layer]:
        return self.model.traits(self.parameters)

    @property
    def log(self) -> Log:
        """The edits that led here."""
        return log_until(self.history.branch.log, self.tick)

    def take_notices(self) -> list[str]:
        """Messages for the user, such as of scheduled edits that did not fit the world."""
        notices, self._batch.notices = self._batch.notices, []
        return notices

    # Stepping

    def step(self, ticks: int = 1, progress: Progress | None = None) -> Run:
        """Advances. From a tick in the past, it follows the branch's recorded edits."""
        first, ticks = self.tick, _TICKS.parse(ticks)
        while self.tick < first + ticks:
            to_sample = self.sample_every - self.tick % self.sample_every if self.sample_every else ticks
            began = time.perf_counter()
            with uninterrupted():
                self._batch.step(min(first + ticks - self.tick, to_sample, self._batch.ticks_per_wait))
                self._replay_seconds += time.perf_counter() - began
                self._sample()
            if self._replay_seconds > max(_KEYFRAME_SECONDS, _KEYFRAME_COSTS * self._keyframe_seconds):
                self._keep_keyframe()
            if progress:
                progress(self.tick - first, ticks)
        return self

    def _sample(self) -> None:
        series = self.history.branch.series
        if self.sample_every and self.tick % self.sample_every == 0 and self.tick > series.last_tick:
            series.add(self.tick, self.statistics())

    def _keep_keyframe(self) -> None:
        if self.history.keyframe_budget:
            began = time.perf_counter()
            self.history.keep(self._batch.keyframe(0))
            self._keyframe_seconds, self._replay_seconds = time.perf_counter() - began, 0.0

    def _keep_keyframe_if_it_saves_time(self) -> None:
        if self._replay_seconds >= 2 * self._keyframe_seconds:
            self._keep_keyframe()

    # Reading

    def statistics(self) -> Statistics:
        moment = self.tick, self.revision
        if self._statistics is None or self._statistics[0] != moment:
            self._statistics = moment, self._batch.statistics()[0]
        return dict(self._statistics[1])

    def series(self) -> Table:
        """The branch's sampled statistics, as a column for `tick` and for each of them."""
        return self.history.branch.series.columns()

    @device_errors()
    def channel(self, name: str) -> NDArray[np.float32]:
        """A value for each tile, indexed [y, x]."""
        return self.engine.channel(0, layer_named("channel", self.channels, name).name)

    @device_errors()
    def trait_map(self, name: str) -> NDArray[np.float32]:
        """A trait of the cell on each tile, indexed [y, x], and NaN where there is none."""
        return self.engine.trait_map(0, layer_named("trait", self.traits, name).name)

    @device_errors()
    def cells(self) -> Table:
        """A row for each living cell: its place, identity, traits and genes."""
        cells = self.engine.cells(0)
        y, x = np.divmod(cells["tile"], self.parameters["width"])  # a free disc has its own
        return {"id": cells["id"], "x": x, "y": y} | cells

    def table(self, name: str) -> Table:
        """One of the state's tables, such as `cells`, as columns in real units."""
        if name not in self.model.tables:
            raise unknown("table", name, self.model.tables)
        stored = self._batch.state(0).tables[name]
        return decode_table(self.model.tables[name], {column: stored[column] for column in self.model.tables[name]})

    @device_errors()
    def phylogeny(self) -> Phylogeny:
        """The family tree up to this tick."""
        taxa, samples = self._batch.tracer(0).counted()
        assert self.model.genealogy is not None
        return Phylogeny(self.tick, taxa, samples, self.model.genealogy)

    @device_errors()
    def in_clade(self, taxon: int) -> NDArray[np.bool_]:
        """For each row of `cells`, whether it belongs to this taxon or to one that descends from it."""
        return self._batch.tracer(0).in_clade(taxon)

    def digest(self) -> str:
        return self._batch.state(0).digest()

    def check_invariants(self) -> None:
        self._batch.check_invariants()

    @device_errors()
    def listen(self, *, lives: bool = False, watched: Sequence[int] = ()) -> None:
        """Collects every birth and death, or the reactions and deaths of the cells with these ids."""
        self.engine.listen(lives=lives, watched=watched)
        self._listening = {"lives": lives, "watched": watched}

    def take_events(self) -> dict[str, Table]:
        return {name: decode_table(self.model.events[name], table) for name, table in self.engine.take_events().items()}

    # Editing

    def edit(self, kind: str, where: object = None, **arguments: object) -> None:
        """Makes one of the model's edits on some tiles (by default, all), whole or not at all."""
        self.apply(make_edit(self.model, self.parameters, kind, arguments, where))

    def set(self, **parameters: object) -> None:
        self.apply(make_edit(self.model, self.parameters, SET_PARAMETERS, parameters))

    def reseed(self, seed: str | int) -> None:
        self.apply(make_edit(self.model, self.parameters, RESEED, {"seed": seed}))

    def apply(self, edit: Edit) -> None:
        self._keep_keyframe_if_it_saves_time()  # for undoing it
        began = time.perf_counter()
        self._batch.edit(0, edit)
        self._replay_seconds += time.perf_counter() - began
        self._redo.clear()
        self.revision += 1
        self._sample()

    @property
    def undoable(self) -> Entry | None:
        log = self.log
        return log[-1] if log and log[-1].edit.kind != CHANGE_RULES else None

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self, progress: Progress | None = None) -> None:
        """Goes back to just before the last edit. What followed it is kept for `redo`, and as a branch."""
        entry = self.undoable
        if entry is None:
            raise InputError("there is nothing to undo")
        self._redo.append((self.history.branch, self.tick))
        self.history.take_back(self.log)
        self._restore(entry.tick, progress)

    def redo(self, progress: Progress | None = None) -> None:
        """Returns to the tick that the last `undo` left."""
        if not self._redo:
            raise InputError("there is nothing to redo")
        branch, tick = self._redo.pop()
        if self.history.branch.is_part_of(branch):
            self.history.branches.remove(self.history.branch)
        self.history.switch(branch)
        self._restore(tick, progress)

    # Moving in time

    def seek(self, tick: int, progress: Progress | None = None) -> Run:
        """Goes to any tick of the branch, exactly as it was."""
        tick, branch = _TICKS.parse(tick), self.history.branch
        if tick < branch.start:
            raise InputError(f"ticks before {branch.start} ran under other rules, and cannot be replayed")
        keyframe = self.history.keyframe_before(branch, tick)
        if tick < self.tick or (keyframe and keyframe.state.tick > self.tick):
            self._restore(tick, progress)
        else:
            self.revision += 1
            self.step(tick - self.tick, progress)
        return self

    def bookmark(self, name: str, tick: int | None = None) -> None:
        """Names the present tick of this branch, or another. An empty name removes the bookmark."""
        branch = self.history.branch
        tick = Whole("tick", None, "", 0, branch.end).parse(self.tick if tick is None else tick)
        if len(name) > _LONGEST_BOOKMARK:
            raise InputError(f"a bookmark's name has at most {_LONGEST_BOOKMARK} characters")
        branch.bookmarks.pop(tick, None)
        if name.strip():
            branch.bookmarks[tick] = name.strip()

    def fork(self) -> int:
        """Goes on from here in a new branch, and returns the number of the old one."""
        old = self.history.branch
        self._redo.clear()
        self.history.fork(self.log, self.tick)
        self.revision += 1
        return old.number

    def delete_branch(self, number: int) -> None:
        branch = self.history.branch_numbered(number)
        if branch is self.history.branch:
            raise InputError("the present branch cannot be deleted")
        self._redo.clear()
        self.history.branches.remove(branch)

    def switch_branch(self, number: int, progress: Progress | None = None) -> None:
        """Goes to the same tick of another branch, or as near as that branch comes."""
        branch = self.history.replayable(number)
        self._redo.clear()
        self.history.switch(branch)
        self._restore(max(branch.start, min(self.tick, branch.end)), progress)

    def move_to(self, device: DeviceChoice, progress: Progress | None = None) -> None:
        """Rebuilds the world on another device, which needs nothing from the old one. If it fails, the run stays."""
        tick, stayed = self.tick, (self.device, self._batch)
        self.device = open_device(device)
        try:
            self._restore(tick, progress, free_first=False)
        except BaseException:
            self.device, self._batch = stayed
            raise

    def enlarged(self, progress: Progress | None = None) -> Run:
        """The same run, replayed to the same tick in the middle of a world with sides twice as long."""
        return Run(enlarged(self.history), None, self.device, self.sample_every).seek(self.tick, progress)

    def _restore(self, tick: int, progress: Progress | None, *, free_first: bool = True) -> None:
        keyframe = self.history.keyframe_before(self.history.branch, tick)
        with uninterrupted():
            if free_first:
                self._batch.close()
            self._batch = Batch(self.device, [self.history], None if keyframe is None else [keyframe], traces=True)
            self._replay_seconds = 0.0
            self.revision += 1
        try:
            self._sample()
            if tick - self.tick > 2 * _RUN_UP_TICKS:
                # A keyframe just before the goal makes each further step backward quick.
                self.step(tick - _RUN_UP_TICKS - self.tick, progress)
                self._keep_keyframe_if_it_saves_time()
                progress = None
            self.step(tick - self.tick, progress)
        finally:
            self.take_notices()
            self.listen(**self._listening)

    # Saving

    def saved(self) -> Saved:
        return Saved(self.history, self._batch.keyframe(0), self.statistics())

    def saved_from_history(self) -> Saved:
        """For when the device is lost. It stands at the last keyframe, and holds every tick and edit beyond that."""
        history = self.history
        keyframe = history.keyframe_before(history.branch, history.branch.end)
        if keyframe is None:
            raise DeviceError("the device is lost and the run has no keyframe yet; save it as a scenario instead")
        return Saved(history, keyframe, {})

    def save(self, path: PathLike) -> None:
        """Writes a .microcosm file. If that fails, a file already there is left whole."""
        write_run(path, self.saved())


def new(
    scenario: Scenario | PathLike | None = None,
    *,
    model: str | None = None,
    preset: str | None = None,
    seed: str | int | None = None,
    device: DeviceChoice = None,
    sample_every: int | None = None,
    **parameters: object,
) -> Run:
    """A new world from a scenario file, a preset or the defaults, with any parameters changed."""
    chosen = scenario if isinstance(scenario, Scenario) else choose_scenario(model, preset, scenario)
    return Run(History(chosen.changed(seed, parameters)), None, device, sample_every)


def load(path: PathLike, *, device: DeviceChoice = None, sample_every: int | None = None) -> Run:
    """Opens a .microcosm file."""
    saved = read_run(path)
    return Run(saved.history, resumable(saved), device, sample_every)
