"""The statistics: counted in integers on the device, and finished here."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from workbench.models.microcosm.census import Counted
from workbench.models.microcosm.landscape_parameters import LANDSCAPE
from workbench.models.microcosm.landscape_tables import EXCHANGES
from workbench.models.microcosm.tables import ELEMENTS, ENZYME_TYPES, METABOLIC_TYPES, REPORTED_TOTALS
from workbench.sdk.declarations import Statistic, Statistics
from workbench.sdk.fields import ONE, Quantity, Values


@dataclass(frozen=True)
class Span:
    """The sum and the extremes of a quantity, as stored. The extremes mean nothing if there is nothing to count."""

    total: int
    least: int
    most: int


@dataclass(frozen=True)
class Count:
    """One world's integer sums."""

    tiles: int
    population: int
    enval: Span
    enval_squares: int
    energy: Span
    age: Span
    generation: int
    attack: int
    defense: int
    optimal_enval: int
    molecules_in_cells: int
    atoms: list[int]
    """By element."""
    enzymes: list[int]
    """By class."""
    totals: dict[str, int]
    lineages_by_size: dict[int, int]
    """How many living lineages have each number of cells."""

    def mean(self, total: int, unit: int = 1) -> float | None:
        return total / (self.population * unit) if self.population else None

    def extreme(self, value: int, unit: int = 1) -> float | None:
        if not self.population:
            return None
        return value if unit == 1 else value / unit

    def enval_std(self) -> float:
        return math.sqrt(self.tiles * self.enval_squares - self.enval.total**2) / (self.tiles * ONE)

    def lineage_entropy(self) -> float:
        population = self.population
        terms = (n * size / population * math.log(population / size) for size, n in self.lineages_by_size.items())
        # Rounded, because the last digit of a logarithm differs between maths libraries.
        return round(math.fsum(terms), 10)


_Finish = Callable[[Count], int | float | None]


def _cell_range(name: str, unit_name: str, unit: int, span: Callable[[Count], Span]) -> dict[Statistic, _Finish]:
    mean = Statistic(f"mean_{name}", f"The mean {name} of the cells.", unit_name, label=f"Mean {name}")
    least = Statistic(f"min_{name}", f"The least {name} of a cell.", unit_name, label=f"Lowest {name}")
    most = Statistic(f"max_{name}", f"The most {name} of a cell.", unit_name, label=f"Highest {name}")
    return {
        mean: lambda c: c.mean(span(c).total, unit),
        least: lambda c: c.extreme(span(c).least, unit),
        most: lambda c: c.extreme(span(c).most, unit),
    }


def _cell_mean(name: str, words: str) -> Statistic:
    return Statistic(f"mean_{name}", f"The mean {words} of the cells.", label=f"Mean {words}")


def _enzyme_count(enzyme_type: str) -> tuple[Statistic, _Finish]:
    label = f"{enzyme_type.capitalize()}s"
    statistic = Statistic(f"{enzyme_type}s", f"{label} in living cells.", "enzymes", label=label)
    return statistic, lambda c: c.enzymes[ENZYME_TYPES.index(enzyme_type)]


def _atom_count(element: str) -> tuple[Statistic, _Finish]:
    statistic = Statistic(f"atoms_{element.lower()}", f"Atoms of {element}.", "atoms", label=f"Atoms of {element}")
    return statistic, lambda c: c.atoms[ELEMENTS.index(element)]


def _total(total: Quantity) -> tuple[Statistic, _Finish]:
    statistic = Statistic(total.name, f"{total.help} A total since tick 0.", label=_TOTAL_LABELS[total.name])
    return statistic, lambda c: c.totals[total.name] * total.scale


def _carried_atoms(way: str, words: str) -> tuple[Statistic, _Finish]:
    statistic = Statistic(f"atoms_{way}", f"Atoms {words} by the flow. A total since tick 0.", label=f"Atoms {words}")
    return statistic, lambda c: sum(c.totals[f"{way}_{element}"] for element in ELEMENTS.lower())


_TOTAL_LABELS = {
    "births": "Births",
    "deaths": "Deaths",
    "predations": "Cells eaten",
    "enzyme_transfers": "Enzymes taken from prey",
    **{f"{name}_reactions": f"{name.capitalize()} reactions" for name in METABOLIC_TYPES},
    "molecule_moves": "Hops of molecules",
    "energy_placed": "Energy placed",
    "energy_gained": "Energy from reactions",
    "energy_spent": "Energy spent on reactions",
    "energy_maintenance": "Energy spent on maintenance",
    "energy_eaten": "Energy taken from prey",
    "energy_lost": "Energy lost",
    "enval_absorbed": "Enval absorbed",
    "enval_released": "Enval released",
    "cell_steps": "Ticks lived",
    "saturations": "Saturations",
    "cells_washed": "Cells washed out",
    "energy_washed": "Energy washed out",
    "enval_held": "Enval added by holding",
    "migrants": "Migrants",
}

_FINISHERS: dict[Statistic, _Finish] = {
    Statistic("population", "Living cells.", "cells", label="Population"): lambda c: c.population,
    Statistic("occupancy", "The share of tiles with a cell.", label="Occupancy"): lambda c: c.population / c.tiles,
    Statistic("lineages", "Lineages with a living cell.", label="Lineages"): lambda c: sum(c.lineages_by_size.values()),
    Statistic(
        "lineage_entropy", "−Σ p ln p over the lineages' shares of the cells.", "nats", label="Lineage entropy"
    ): (Count.lineage_entropy),
    Statistic("dominant_lineage_share", "The largest lineage's share of the cells.", label="Largest lineage's share"): (
        lambda c: c.mean(max(c.lineages_by_size, default=0))
    ),
    **_cell_range("energy", "energy", ONE, lambda c: c.energy),
    **_cell_range("age", "ticks", 1, lambda c: c.age),
    _cell_mean("generation", "generation"): lambda c: c.mean(c.generation),
    _cell_mean("attack", "attack"): lambda c: c.mean(c.attack),
    _cell_mean("defense", "defence"): lambda c: c.mean(c.defense),
    _cell_mean("optimal_enval", "optimal enval"): lambda c: c.mean(c.optimal_enval, ONE),
    Statistic("mean_enzymes", "The mean number of enzymes in a cell.", label="Enzymes per cell"): (
        lambda c: c.mean(sum(c.enzymes))
    ),
    **dict(map(_enzyme_count, ENZYME_TYPES)),
    Statistic("enval_mean", "The mean enval of the tiles.", label="Mean enval"): (
        lambda c: c.enval.total / (c.tiles * ONE)
    ),
    Statistic("enval_std", "The standard deviation of the tiles' enval.", label="Spread of enval"): Count.enval_std,
    Statistic("enval_min", "The lowest enval of a tile.", label="Lowest enval"): lambda c: c.enval.least / ONE,
    Statistic("enval_max", "The highest enval of a tile.", label="Highest enval"): lambda c: c.enval.most / ONE,
    Statistic("molecules", "All molecules.", "molecules", label="Molecules"): lambda c: c.totals["molecules"],
    Statistic("molecules_in_cells", "Molecules inside cells.", "molecules", label="Molecules in cells"): (
        lambda c: c.molecules_in_cells
    ),
    Statistic("atoms", "All atoms.", "atoms", label="Atoms"): lambda c: sum(c.atoms),
    **dict(map(_atom_count, ELEMENTS)),
    **dict(map(_total, REPORTED_TOTALS.values())),
}

_LANDSCAPE_FINISHERS: dict[Statistic, _Finish] = {
    **dict(_total(EXCHANGES[name]) for name in ("cells_washed", "energy_washed", "enval_held", "migrants")),
    **dict([_carried_atoms("fed", "fed"), _carried_atoms("washed", "washed out")]),
}

STATISTICS = tuple(_FINISHERS)


def _finishers(parameters: Values) -> dict[Statistic, _Finish]:
    """A world that sets none of the landscape's parameters keeps the columns of a closed one."""
    has_landscape = any(parameters[field.name] is not None for field in LANDSCAPE)
    return _FINISHERS | _LANDSCAPE_FINISHERS if has_landscape else _FINISHERS


def world_statistics(parameters: Values) -> list[Statistic]:
    return list(_finishers(parameters))


def _count_of(counted: Counted, tiles: int) -> Count:
    census = counted.census

    def span(name: str) -> Span:
        return Span(census[name], census[f"min_{name}"], census[f"max_{name}"])

    return Count(
        tiles=tiles,
        population=census["population"],
        enval=span("enval"),
        enval_squares=(census["enval_squares_high"] << 32) + census["enval_squares_low"],
        energy=span("energy"),
        age=span("age"),
        generation=census["generation"],
        attack=census["attack"],
        defense=census["defense"],
        optimal_enval=census["optimal_enval"],
        molecules_in_cells=census["molecules_in_cells"],
        atoms=census["atoms"].tolist(),
        enzymes=census["enzymes"].tolist(),
        totals=counted.totals,
        lineages_by_size=counted.lineages_by_size,
    )


def finish(counted: Counted, tiles: int, parameters: Values) -> Statistics:
    count = _count_of(counted, tiles)
    return {statistic.name: finisher(count) for statistic, finisher in _finishers(parameters).items()}
