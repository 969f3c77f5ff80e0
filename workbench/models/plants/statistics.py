"""The statistics: counted in integers on the device, and finished here."""

import math
from collections.abc import Mapping

import numpy as np

from workbench.device.arrays import DeviceArray
from workbench.models.plants.memory import CLAN_MEASURES, Memory
from workbench.models.plants.parameters import UNIT
from workbench.models.plants.tables import REPORTED_TOTALS, TYPES
from workbench.sdk.declarations import Statistic, Statistics

_MOST_LANES = 4096
_PLURALS = dict(zip(TYPES, ("sprouts", "leaves", "antennas", "roots", "wood", "seeds"), strict=True))
_TOTAL_LABELS = {
    "births": "Births",
    "deaths": "Deaths",
    "eaten": "Cells eaten",
    "mutations": "Mutations",
    "cell_steps": "Ticks lived",
    "energy_supplied": "Energy supplied",
    "energy_from_light": "Energy from light",
    "energy_forgiven": "Debts of energy forgiven",
    "energy_upkeep": "Energy spent on upkeep",
    "energy_work": "Energy spent on growing",
    "energy_shot": "Energy lost in shots",
    "energy_rounded": "Energy lost to rounding",
}

STATISTICS = (
    Statistic("population", "Living cells.", "cells", label="Population"),
    Statistic("occupancy", "The share of tiles with a cell.", label="Occupancy"),
    Statistic("organisms", "Cells with no parent: each is the base of a plant, or alone.", label="Organisms"),
    Statistic("clans", "Clans with a living cell.", label="Clans"),
    Statistic("dominant_clan_share", "The largest clan's share of the cells.", label="Largest clan's share"),
    *(
        Statistic(plural, f"Cells of the type {name}.", "cells", label=plural.capitalize())
        for name, plural in _PLURALS.items()
    ),
    Statistic("walls", "Tiles that are walls.", label="Walls"),
    Statistic("mean_energy", "The mean energy of the cells.", "energy", label="Mean energy"),
    Statistic("mean_organic", "The mean organic of the tiles.", label="Mean organic matter"),
    Statistic("mean_charge", "The mean charge of the tiles.", label="Mean charge"),
    Statistic(
        "organic_poisoned", "The share of tiles that organic poisons.", "share", label="Poisoned by organic matter"
    ),
    Statistic("charge_poisoned", "The share of tiles that charge poisons.", "share", label="Poisoned by charge"),
    *(
        Statistic(name, f"{total.help} A total since tick 0.", label=_TOTAL_LABELS[name])
        for name, total in REPORTED_TOTALS.items()
    ),
)


def measure(memory: Memory) -> list[Statistics]:
    """The statistics of each world."""
    device, totals, census = memory.device, memory.sums["totals"], memory.sums["census"]
    clans = 1 + memory.most_clans
    clan_sizes = DeviceArray(device, np.uint32, memory.count * clans)
    measures = DeviceArray(device, CLAN_MEASURES, memory.count)
    for array in (clan_sizes, measures, census.array):
        array.clear()
    memory.launch("take_census", clan_sizes=clan_sizes, clans=clans)
    lanes = min(clans, math.ceil(_MOST_LANES / device.schedule.span))
    memory.launch_over_items(
        "measure_clans", lanes, memory.count, clan_sizes=clan_sizes, clans=clans, lanes=lanes, measures=measures
    )
    counted, measured, summed = device.read_together(census.folded(), measures.part(), totals.folded())
    worlds = zip(census.by_name(counted), measured, totals.by_name(summed), strict=True)
    return [_finish(memory.width * memory.height, *world) for world in worlds]


def _finish(tiles: int, census: Mapping[str, int], clans: np.void, totals: Mapping[str, int]) -> Statistics:
    population = sum(census[name] for name in TYPES)
    return {
        "population": population,
        "occupancy": population / tiles,
        "organisms": census["lone"],
        "clans": int(clans["living"]),
        "dominant_clan_share": int(clans["largest"]) / population if population else None,
        **{plural: census[name] for name, plural in _PLURALS.items()},
        "walls": census["walls"],
        "mean_energy": census["energy"] / (population * UNIT) if population else None,
        "mean_organic": census["organic"] / tiles,
        "mean_charge": census["charge"] / (tiles * UNIT),
        **{name: census[name] / tiles for name in ("organic_poisoned", "charge_poisoned")},
        **{name: total.decode(totals[name]) for name, total in REPORTED_TOTALS.items()},
    }
