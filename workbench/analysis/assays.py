"""What a change does to a lineage: reseeded forks of a run, each paired with a control on the same seed."""

from __future__ import annotations

import copy
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.changes import changed_tiles
from workbench.analysis.intervals import mean_and_margin
from workbench.device.device import Device
from workbench.errors import InputError, quoted, within
from workbench.runs.batch import Batch
from workbench.runs.edit_parsing import RESEED, make_edit
from workbench.runs.keyframes import Keyframe
from workbench.runs.run import Run
from workbench.runs.specimens import SPECIMEN, has_specimens, placing_edit
from workbench.sdk.declarations import Kinship
from workbench.sdk.draws import Draws
from workbench.sdk.engine import HasCells
from workbench.sdk.fields import Whole
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.inspection import Change
from workbench.sdk.model import Model
from workbench.sdk.state import LAST_TICK, State, Table

PAIRS = Whole("pairs", 12, "The forks that get the change, each with a control on its seed.", 2, 1000)
TICKS = Whole("ticks", 1000, "How long each fork runs.", 1, 10_000_000)
FOUNDERS = Whole("founders", 20, "The cells of each specimen that are placed.", 1, 1_000_000)

_SAMPLES = 40


@dataclass(frozen=True, eq=False)
class Outcome:
    seeds: list[str]
    ticks: NDArray[np.int64]
    treated: NDArray[np.int64]
    """The lineage's cells, by pair and sampled tick."""
    controls: NDArray[np.int64]
    changed: int
    """The cells in which each fork differed from its control at the start."""
    notice: str = ""
    """The first that a fork gave, as of a scheduled edit that did not fit it or a value that saturated."""

    def difference(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """At each sampled tick, the mean of treated less control, and the half-width of its 95% interval."""
        return mean_and_margin(self.treated - self.controls)

    def table(self) -> Table:
        seeds = np.repeat(np.array(self.seeds, object), len(self.ticks))
        return {
            "seed": seeds,
            "tick": np.tile(self.ticks, len(self.seeds)),
            "treated": self.treated.flatten(),
            "control": self.controls.flatten(),
            "changed": np.full(len(seeds), self.changed),
        }


def _edit(batch: Batch, world: int, change: Change, where: object = None) -> None:
    batch.edit(world, make_edit(batch.model, batch.headers[world].parameters, change.kind, change.arguments, where))


def _kin(batch: Batch, world: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each cell's tile and lineage."""
    trait = _lineage(batch.model).trait
    cells = HasCells.of(batch.engine).cells(world, [trait])
    return cells["tile"], cells[trait]


def _lineage(model: Model) -> Kinship:
    _genealogy(model)
    assert model.cells is not None
    return model.cells.lineage


def _genealogy(model: Model) -> Genealogy:
    if model.genealogy is None or not has_specimens(model):
        raise InputError(f"the model {model.name} has no lineages to assay")
    return model.genealogy


class Treatment(Protocol):
    def check(self, start: State, open_fork: Callable[[], Batch]) -> int:
        """Counts the cells that it would change, or raises InputError. It may try itself on a fork of one world."""

    def set_up(self, start: State, batch: Batch, world: int, treated: bool) -> int:
        """Edits one world, as a fork or as its control, and gives the lineage to count.

        Both get the same number of edits, so that later scheduled edits draw the same numbers.
        """


@dataclass(frozen=True)
class _Knockout:
    model: Model
    kin: int
    change: Change

    def check(self, start: State, open_fork: Callable[[], Batch]) -> int:
        batch, kinship, contents = open_fork(), _lineage(self.model).noun.one, _genealogy(self.model).contents
        tiles, kins = _kin(batch, 0)
        own = tiles[kins == self.kin]
        if not len(own):
            raise InputError(f"the {kinship} {self.kin} has no living cell")
        self.set_up(start, batch, 0, treated=True)
        changed = int(changed_tiles(contents(start), contents(batch.state(0)), batch.tiles)[own].sum())
        if not changed:
            raise InputError(
                f"{self.change.label} changes no cell of the {len(own):,} in {kinship} {self.kin}, "
                "so there is nothing to assay"
            )
        return changed

    def set_up(self, start: State, batch: Batch, world: int, treated: bool) -> int:
        tiles, kins = _kin(batch, world)
        _edit(batch, world, self.change, tiles[(kins == self.kin) & treated])
        return self.kin


@dataclass(frozen=True)
class _Contest:
    model: Model
    resident: Change
    challenger: Change
    founders: int

    def _vacant(self, start: State) -> NDArray[Any]:
        is_vacant = np.ones(start.parameters["width"] * start.parameters["height"], bool)
        is_vacant[start.tables["cells"]["tile"]] = False
        is_vacant[_genealogy(self.model).barred(start)] = False
        return np.flatnonzero(is_vacant)

    def check(self, start: State, open_fork: Callable[[], Batch]) -> int:
        if (room := len(self._vacant(start))) < 2 * self.founders:
            raise InputError(
                f"the world has {room:,} empty tiles, too few for {self.founders:,} founders of each specimen"
            )
        return self.founders

    def set_up(self, start: State, batch: Batch, world: int, treated: bool) -> int:
        vacant = self._vacant(start)
        order = np.argsort(Draws(batch.headers[world].seed, 0, vacant).bits("contest"))
        residents, challengers = np.split(vacant[order[: 2 * self.founders]], 2)
        second = self.challenger if treated else self.resident
        for placing, places in ((self.resident, residents), (second, challengers)):
            with within(placing.label):
                _edit(batch, world, placing, places)
        tiles, kins = _kin(batch, world)
        return int(kins[np.isin(tiles, challengers)].max())


def _checked_arguments(run: Run, kind: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The edit's arguments in full, and no longer the caller's to alter."""
    edit = make_edit(run.model, run.parameters, kind, arguments, [])
    run.model.edits.check_arguments_are_used(edit)
    return copy.deepcopy(dict(edit.arguments))


class Assay:
    """It copies what it needs of the run, which can then go its own way. Make one with `knockout` or `contest`."""

    def __init__(self, run: Run, treatment: Treatment) -> None:
        self._treatment, self._device = treatment, run.device
        self._start: Keyframe = replace(run.saved().present, ancestry=None)
        self._history = run.history.ending_at(self._start)
        self.changed = treatment.check(self._start.state, lambda: self._forks(self._device, 1))
        """The cells in which each fork differs from its control at the start."""

    def _forks(self, device: Device, count: int) -> Batch:
        return Batch(device, [self._history.copy() for _ in range(count)], [self._start] * count)

    def outcomes(self, ticks: int, pairs: int, device: Device) -> Generator[tuple[float, Outcome | None], None, None]:
        """Often gives the share that is done, and the outcome of the pairs that have finished."""
        ticks, pairs, state = TICKS.parse(ticks), PAIRS.parse(pairs), self._start.state
        if state.tick + ticks > LAST_TICK:
            raise InputError(f"ticks would take the forks past tick {LAST_TICK:,}")
        sampled = state.tick + np.unique(np.linspace(0, ticks, _SAMPLES + 1).astype(np.int64))
        seeds = [f"{state.seed[:900]}-assay{pair + 1}" for pair in range(pairs)]
        counts = np.zeros((2 * pairs, len(sampled)), np.int64)
        together = 2 * max(1, device.batch_tiles // (state.parameters["width"] * state.parameters["height"]) // 2)
        outcome, notice = None, ""
        for first in range(0, 2 * pairs, together):
            worlds = range(min(together, 2 * pairs - first))
            batch, counted = self._forks(device, len(worlds)), []
            for world in worlds:
                yield first / (2 * pairs), outcome
                _edit(batch, world, Change("", RESEED, {"seed": seeds[(first + world) // 2]}))
                counted.append(self._treatment.set_up(state, batch, world, world % 2 == 0))
            for sample, tick in enumerate(sampled.tolist()):
                for _ in batch.advance(tick):
                    yield (first + len(worlds) * (batch.tick - state.tick) / ticks) / (2 * pairs), outcome
                counts[first : first + len(worlds), sample] = [
                    (_kin(batch, world)[1] == counted[world]).sum() for world in worlds
                ]
            done = first + len(worlds)
            notice = notice or next(iter(batch.first_notices.values()), "")
            treated, controls = counts[0:done:2].copy(), counts[1:done:2].copy()
            outcome = Outcome(seeds[: done // 2], sampled.copy(), treated, controls, self.changed, notice)
            yield done / (2 * pairs), outcome

    def run(self, ticks: int = TICKS.default, pairs: int = PAIRS.default) -> Outcome:
        outcome = None
        for _, latest in self.outcomes(ticks, pairs, self._device):
            outcome = latest
        assert outcome is not None
        return outcome


def knockout(run: Run, kin: int, kind: str, **arguments: object) -> Assay:
    """Makes one of the model's edits on every cell of a lineage or clan. The controls get it on none.

    Refuses an edit that changes neither a cell of it nor the tile under one.
    """
    _genealogy(run.model)
    kin = Whole(f"the {_lineage(run.model).noun.one}", None, "", 1, 2**53).parse(kin)
    checked = _checked_arguments(run, kind, arguments)
    given = ", ".join(f"{name} = {quoted(value)}" for name, value in checked.items())
    return Assay(run, _Knockout(run.model, kin, Change(f"{kind} with {given}" if given else kind, kind, checked)))


def contest(
    run: Run, resident: Mapping[str, Any], challenger: Mapping[str, Any], founders: int = FOUNDERS.default
) -> Assay:
    """Scatters both specimens over empty tiles, and counts the challenger's descendants. In the controls, a second
    lineage of the resident takes the challenger's places."""
    _genealogy(run.model)

    def placing(role: str, specimen: Mapping[str, Any]) -> Change:
        kind = placing_edit(run.model).name
        with within(role):
            return Change(role, kind, _checked_arguments(run, kind, {SPECIMEN: specimen}))

    rivals = placing("the resident", resident), placing("the challenger", challenger)
    return Assay(run, _Contest(run.model, *rivals, FOUNDERS.parse(founders)))
