"""What a change does to a lineage: reseeded forks of a run, each paired with a control on the same seed."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.intervals import mean_and_margin
from workbench.device.device import Device
from workbench.errors import InputError
from workbench.models.draws import Draws
from workbench.models.inspection import Change
from workbench.models.quantities import Whole
from workbench.models.state import Table
from workbench.runs.batch import Batch
from workbench.runs.edits import RESEED, make_edit
from workbench.runs.keyframes import Keyframe
from workbench.runs.run import Run
from workbench.specimens import SPECIMEN, has_specimens, placing_edit

PAIRS = Whole("pairs", 12, "The forks that get the change, each with a control on its seed.", 2, 1000)
TICKS = Whole("ticks", 1000, "How long each fork runs.", 1, 10_000_000)
FOUNDERS = Whole("founders", 20, "The cells of each specimen that are placed.", 1, 1_000_000)

_SAMPLES = 40

SetUp = Callable[[Batch, int, bool], int]
"""Edits one world of a batch, as a treated one or a control, and gives the lineage to count. Both get the same number
of edits, so that later scheduled edits draw the same numbers."""


@dataclass(frozen=True, eq=False)
class Outcome:
    seeds: list[str]
    ticks: NDArray[np.int64]
    treated: NDArray[np.int64]
    """The lineage's cells, by pair and sampled tick."""
    controls: NDArray[np.int64]

    def difference(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """At each sampled tick, the mean of treated less control, and the half-width of its 95% interval."""
        return mean_and_margin(self.treated - self.controls)

    def table(self) -> Table:
        seeds = np.repeat(np.array(self.seeds, object), len(self.ticks))
        return {
            "seed": seeds,
            "tick": np.tile(self.ticks, len(self.seeds)),
            "treated": self.treated.ravel(),
            "control": self.controls.ravel(),
        }


def _edit(batch: Batch, world: int, change: Change, where: object = None) -> None:
    batch.edit(world, make_edit(batch.model, batch.headers[world].parameters, change.kind, change.arguments, where))


def _kin(batch: Batch, world: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each cell's tile and lineage."""
    cells = batch.engine.cells(world, [kinship := batch.model.kinships[-1]])
    return cells["tile"], cells[kinship]


def _change_lineage(kin: int, change: Change, batch: Batch, world: int, treated: bool) -> int:
    tiles, kins = _kin(batch, world)
    _edit(batch, world, change, tiles[(kins == kin) & treated])
    return kin


def _place_rivals(specimens: tuple[Any, Any], founders: int, batch: Batch, world: int, treated: bool) -> int:
    vacant = np.setdiff1d(np.arange(batch.tiles), _kin(batch, world)[0])
    if len(vacant) < 2 * founders:
        raise InputError(f"the world has {len(vacant):,} empty tiles, too few for {founders:,} cells of each specimen")
    places = vacant[np.argsort(Draws(batch.headers[world].seed, 0, vacant).bits("contest"))[: 2 * founders]]
    for specimen, own in zip((specimens[0], specimens[treated]), (places[:founders], places[founders:]), strict=True):
        _edit(batch, world, Change("", placing_edit(batch.model).name, {SPECIMEN: specimen}), own)
    tiles, kins = _kin(batch, world)
    return int(kins[np.isin(tiles, places[founders:])].max(initial=0))


class Assay:
    """It copies what it needs of the run, which can then go its own way. Make one with `knockout` or `contest`."""

    def __init__(self, run: Run, set_up: SetUp) -> None:
        if not has_specimens(run.model):
            raise InputError(f"the model {run.model.name} has no lineages to assay")
        self._set_up, self._device = set_up, run.device
        self._start: Keyframe = replace(run.saved().present, ancestry=None)
        self._history = run.history.ending_at(self._start)

    def outcomes(self, ticks: int, pairs: int, device: Device) -> Generator[tuple[float, Outcome | None], None, None]:
        """Often gives the share that is done, and the outcome of the pairs that have finished."""
        ticks, pairs, state = TICKS.parse(ticks), PAIRS.parse(pairs), self._start.state
        sampled = state.tick + np.unique(np.linspace(0, ticks, _SAMPLES + 1).astype(np.int64))
        seeds, counts = (
            [f"{state.seed[:900]}-assay{pair + 1}" for pair in range(pairs)],
            np.zeros((2 * pairs, len(sampled)), np.int64),
        )
        together, outcome = (
            2 * max(1, device.batch_tiles // (state.parameters["width"] * state.parameters["height"]) // 2),
            None,
        )
        for first in range(0, 2 * pairs, together):
            worlds = range(min(together, 2 * pairs - first))
            batch = Batch(device, [self._history.copy() for _ in worlds], [self._start for _ in worlds])
            for world in worlds:
                _edit(batch, world, Change("", RESEED, {"seed": seeds[(first + world) // 2]}))
            counted = [self._set_up(batch, world, world % 2 == 0) for world in worlds]
            for sample, tick in enumerate(sampled.tolist()):
                while batch.tick < tick:
                    batch.step(min(tick - batch.tick, batch.ticks_per_wait))
                    yield (first + len(worlds) * (batch.tick - state.tick) / ticks) / (2 * pairs), outcome
                counts[first : first + len(worlds), sample] = [
                    (_kin(batch, world)[1] == counted[world]).sum() for world in worlds
                ]
            done = first + len(worlds)
            outcome = Outcome(seeds[: done // 2], sampled, counts[0:done:2].copy(), counts[1:done:2].copy())
            yield done / (2 * pairs), outcome

    def run(self, ticks: int = TICKS.default, pairs: int = PAIRS.default) -> Outcome:
        outcome = None
        for _, latest in self.outcomes(ticks, pairs, self._device):
            outcome = latest
        assert outcome is not None
        return outcome


def knockout(run: Run, kin: int, kind: str, **arguments: object) -> Assay:
    """Makes one of the model's edits on every cell of a lineage or clan. The controls get it on none."""
    assay = Assay(run, partial(_change_lineage, kin, Change("", kind, arguments)))
    make_edit(run.model, run.parameters, kind, arguments, [])
    if kin not in run.engine.cells(0, [kinship := run.model.kinships[-1]])[kinship]:
        raise InputError(f"the {kinship} {kin} has no living cell")
    return assay


def contest(
    run: Run, resident: Mapping[str, Any], challenger: Mapping[str, Any], founders: int = FOUNDERS.default
) -> Assay:
    """Scatters both specimens over empty tiles, and counts the challenger's descendants. In the controls, a second
    lineage of the resident takes the challenger's places."""
    return Assay(run, partial(_place_rivals, (resident, challenger), FOUNDERS.parse(founders)))
