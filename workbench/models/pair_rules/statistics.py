"""The statistics of pair rules, which are labelled with the names that a rule gives its types."""

import itertools
from collections.abc import Sequence

from workbench.models.pair_rules.parameters import type_labels
from workbench.models.pair_rules.table import MOST_TYPES
from workbench.sdk.declarations import Statistic
from workbench.sdk.fields import Values


def _statistics(names: Sequence[str], colours: Sequence[str | None]) -> list[Statistic]:
    """For a rule whose types have these names and colours."""
    types = range(len(names))
    shares = [
        Statistic(f"share_{i}", f"The share of pixels of type {i}.", "share", label=names[i], colour=colours[i])
        for i in types
    ]
    neighbours = [
        Statistic(
            f"neighbours_{i}",
            f"The mean number of neighbours of type {i}.",
            "neighbours",
            label=f"Neighbours that are {names[i]}",
        )
        for i in types
    ]
    pairs = [
        Statistic(
            f"neighbours_{i}_{j}",
            f"Around a pixel of type {i}, the mean number of type {j}.",
            "neighbours",
            label=f"{names[j]} around {names[i]}",
        )
        for i, j in itertools.product(types, repeat=2)
    ]
    return [
        *shares,
        Statistic(
            "same_neighbours",
            "The mean number of a pixel's neighbours that have its type.",
            "neighbours",
            label="Neighbours of the same type",
        ),
        Statistic("types", "How many types are present in the world.", label="Types present"),
        *neighbours,
        *pairs,
        Statistic("cell_steps", "Meetings of two pixels. A total since tick 0.", label="Events"),
    ]


STATISTICS = tuple(_statistics([f"type {number}" for number in range(MOST_TYPES)], [None] * MOST_TYPES))


def statistics_of(parameters: Values) -> list[Statistic]:
    labels = type_labels(parameters)
    return _statistics([label.name for label in labels], [label.colour for label in labels])
