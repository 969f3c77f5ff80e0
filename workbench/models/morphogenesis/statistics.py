"""An organism's statistics. `type_3` and `morphogen_3` are of whatever is in place 3 of the genome's list, from 0."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.models.morphogenesis.genome import genome_of, names_in
from workbench.models.morphogenesis.tables import CONCENTRATION, TOTALS
from workbench.sdk.declarations import Statistic, Statistics
from workbench.sdk.fields import Values

_USUAL_PLACES = 8
"""Every world has statistics for this many types and morphogens. A genome with more adds its own, after the rest."""


@dataclass(frozen=True)
class Census:
    """What the device has counted of one world's living cells."""

    population: int
    edge_cells: int
    types: Sequence[int]
    """The cells of each of the genome's types."""
    morphogens: Sequence[int]
    """The sum of each of its morphogens, as stored."""


def _of_type(place: int) -> Statistic:
    help = f"Cells of the type in place {place} of the genome's list."
    return Statistic(f"type_{place}", help, "cells", label=f"Type in place {place}")


def _of_morphogen(place: int) -> Statistic:
    help = f"The sum of the morphogen in place {place} of the list."
    return Statistic(f"morphogen_{place}", help, label=f"Morphogen in place {place}")


def _total(name: str, label: str) -> Statistic:
    return Statistic(name, f"{TOTALS[name].help} A total since tick 0.", label=label)


_COUNTS = (
    Statistic("population", "Living cells.", "cells", label="Population"),
    Statistic("edge_cells", "Cells at the grid's edge.", "cells", label="Cells at the edge"),
)
_TOTALS = (
    _total("births", "Births"),
    _total("deaths", "Deaths"),
    _total("edge_births", "Births at the edge"),
    _total("cell_steps", "Cell steps"),
)
STATISTICS = (*_COUNTS, *map(_of_type, range(_USUAL_PLACES)), *map(_of_morphogen, range(_USUAL_PLACES)), *_TOTALS)


def world_statistics(parameters: Values) -> list[Statistic]:
    """With one for each type and morphogen of this genome, by its name. A name that is shared also says which it is."""
    genome = genome_of(parameters)
    type_names = list(names_in(genome, "types").values())
    morphogen_names = list(names_in(genome, "morphogens").values())
    uses = Counter([*type_names, *morphogen_names, *(statistic.label for statistic in (*_COUNTS, *_TOTALS))])

    def named(statistic: Statistic, name: str, colour: str | None = None) -> Statistic:
        label = name if uses[name] == 1 else f"{name} ({statistic.name.replace('_', ' ')})"
        return replace(statistic, label=label, colour=colour)

    types = [named(_of_type(place), name, genome["types"][place]["colour"]) for place, name in enumerate(type_names)]
    morphogens = [named(_of_morphogen(place), name) for place, name in enumerate(morphogen_names)]
    return [*_COUNTS, *types, *morphogens, *_TOTALS]


def statistics_from(census: Census, totals: Mapping[str, int]) -> Statistics:
    """All of STATISTICS in order, with None for a place that the genome does not fill, and then any further places."""
    values: Statistics = dict.fromkeys(statistic.name for statistic in STATISTICS)
    values |= {"population": census.population, "edge_cells": census.edge_cells, **totals}
    values |= {f"type_{place}": cells for place, cells in enumerate(census.types)}
    values |= {f"morphogen_{place}": stored * CONCENTRATION.scale for place, stored in enumerate(census.morphogens)}
    return values
