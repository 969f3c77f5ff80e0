"""The statistics: counted in integers on the device, and finished here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import DeviceArray
from workbench.models.microcosm import layout
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.tables import ATOMS, ENZYME_TYPES, REPORTED_TOTALS
from workbench.sdk.declarations import Statistic, Statistics
from workbench.sdk.fields import ONE

_MOST_LANES = 4096
_SPANS_PER_LANE = 16


@dataclass(frozen=True)
class Count:
    """One world's integer sums."""

    tiles: int
    census: dict[str, Any]
    totals: dict[str, int]
    lineage_sizes: NDArray[np.uint32]
    """Of the living lineages."""

    def mean(self, total: int, unit: int = 1) -> float | None:
        population: int = self.census["population"]
        return total / (population * unit) if population else None

    def extreme(self, name: str, unit: int = 1) -> float | None:
        value: int = self.census[name]
        return None if not self.census["population"] else value if unit == 1 else value / unit

    def enval_std(self) -> float:
        squares = (self.census["enval_squares_high"] << 32) + self.census["enval_squares_low"]
        return math.sqrt(self.tiles * squares - self.census["enval"] ** 2) / (self.tiles * ONE)

    def lineage_entropy(self) -> float:
        population = self.census["population"]
        sizes, repeats = (array.tolist() for array in np.unique(self.lineage_sizes, return_counts=True))
        terms = (n * size / population * math.log(population / size) for size, n in zip(sizes, repeats, strict=True))
        # Rounded, because the last digit of a logarithm differs between maths libraries.
        return round(math.fsum(terms), 10)


_Finish = Callable[[Count], int | float | None]


def _cell_range(name: str, unit_name: str, unit: int) -> dict[Statistic, _Finish]:
    return {
        Statistic(f"mean_{name}", f"The mean {name} of the cells.", unit_name): lambda c: c.mean(c.census[name], unit),
        Statistic(f"min_{name}", f"The least {name} of a cell.", unit_name): lambda c: c.extreme(f"min_{name}", unit),
        Statistic(f"max_{name}", f"The most {name} of a cell.", unit_name): lambda c: c.extreme(f"max_{name}", unit),
    }


def _cell_mean(name: str, unit: int = 1) -> dict[Statistic, _Finish]:
    return {Statistic(f"mean_{name}", f"The mean {name} of the cells."): lambda c: c.mean(c.census[name], unit)}


def _census_item(array: str, index: int) -> _Finish:
    return lambda c: int(c.census[array][index])


def _total(name: str) -> _Finish:
    scale = REPORTED_TOTALS[name].scale
    return lambda c: c.totals[name] * scale


_FINISHERS: dict[Statistic, _Finish] = {
    Statistic("population", "Living cells.", "cells"): lambda c: c.census["population"],
    Statistic("occupancy", "The share of tiles with a cell."): lambda c: c.census["population"] / c.tiles,
    Statistic("lineages", "Lineages with a living cell."): lambda c: len(c.lineage_sizes),
    Statistic("lineage_entropy", "−Σ p ln p over the lineages' shares of the cells.", "nats"): Count.lineage_entropy,
    Statistic("dominant_lineage_share", "The largest lineage's share of the cells."): (
        lambda c: c.mean(int(c.lineage_sizes.max(initial=0)))
    ),
    **_cell_range("energy", "energy", ONE),
    **_cell_range("age", "ticks", 1),
    **_cell_mean("generation"),
    **_cell_mean("attack"),
    **_cell_mean("defense"),
    **_cell_mean("optimal_enval", ONE),
    Statistic("mean_enzymes", "The mean number of enzymes in a cell."): lambda c: c.mean(sum(c.census["enzymes"])),
    **{
        Statistic(f"{name}s", f"{name.capitalize()}s in living cells.", "enzymes"): _census_item("enzymes", index)
        for index, name in enumerate(ENZYME_TYPES)
    },
    Statistic("enval_mean", "The mean enval of the tiles."): lambda c: c.census["enval"] / (c.tiles * ONE),
    Statistic("enval_std", "The standard deviation of the tiles' enval."): Count.enval_std,
    Statistic("enval_min", "The lowest enval of a tile."): lambda c: c.census["min_enval"] / ONE,
    Statistic("enval_max", "The highest enval of a tile."): lambda c: c.census["max_enval"] / ONE,
    Statistic("molecules", "All molecules.", "molecules"): lambda c: c.totals["molecules"],
    Statistic("molecules_in_cells", "Molecules inside cells.", "molecules"): lambda c: c.census["molecules_in_cells"],
    Statistic("atoms", "All atoms.", "atoms"): lambda c: sum(c.census["atoms"]),
    **{
        Statistic(name, f"Atoms of {name[-1].upper()}.", "atoms"): _census_item("atoms", index)
        for index, name in enumerate(ATOMS)
    },
    **{Statistic(name, f"{total.help} A total since tick 0."): _total(name) for name, total in REPORTED_TOTALS.items()},
}

STATISTICS = tuple(_FINISHERS)


def _fold(lanes: NDArray[Any]) -> dict[str, Any]:
    folds: dict[str, Any] = {"min_": np.min, "max_": np.max}
    return {name: folds.get(name[:4], np.sum)(lanes[name], axis=0).tolist() for name in layout.CENSUS.names or ()}


def count(memory: Memory) -> list[Count]:
    device, worlds, totals = memory.device, memory.worlds, memory.totals.read_all()
    lanes = min(_MOST_LANES, -(-memory.tiles // (_SPANS_PER_LANE * device.schedule.span)))
    lineages = 1 + max(world["lineages_founded"] for world in totals)
    censuses = DeviceArray(device, layout.CENSUS, worlds * lanes)
    lineage_sizes = DeviceArray(device, np.uint32, worlds * lineages)
    lineage_sizes.clear()
    memory.kernel("take_census", censuses, lanes, lineage_sizes, lineages).launch_over_items(lanes, worlds)
    read = zip(censuses.read().reshape(worlds, -1), totals, lineage_sizes.read().reshape(worlds, -1), strict=True)
    return [Count(memory.tiles, _fold(census), total, sizes[sizes > 0]) for census, total, sizes in read]


def finish(counted: Count) -> Statistics:
    return {statistic.name: finisher(counted) for statistic, finisher in _FINISHERS.items()}
