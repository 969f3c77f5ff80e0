"""How a model turns the flows that were counted over a span of ticks into tables for people."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.flows import LIVING, MEAL, Flows, merged
from workbench.sdk.state import Table, select_rows

KIND, GROUP, ABOUT = 0, 1, 2
"""The places of a flow's key. The last of them runs to its end."""
_KIND_MASK = 0xFF


@dataclass(frozen=True, eq=False)
class Counted:
    """The flows of the ticks after `start` up to `end`, and the stocks at both, for every group of cells.

    They are in no order, and a key may have several rows until they are `merged`.
    """

    start: int
    end: int
    before: Flows
    during: Flows
    after: Flows
    lineage: int | None = None
    """The lineage that is asked about, if one is."""
    has_chosen: bool = False
    """Whether a clade or some cells are asked about."""

    def concerns(self, groups: NDArray[Any]) -> NDArray[np.bool_]:
        """Whether each of these groups is among the cells that are asked about."""
        if self.has_chosen:
            return np.asarray(groups % 2 == 1)
        return np.full(len(groups), True) if self.lineage is None else np.asarray(groups // 2 == self.lineage)

    @property
    def found_nobody(self) -> bool:
        """Whether no cell that is asked about was alive at either end, or took part in anything between."""
        meals = of_kind(self.during, MEAL)["key"]
        groups = [meals[:, ABOUT], *(flows["key"][:, GROUP] for flows in (self.before, self.during, self.after))]
        return not any(self.concerns(some[some != 0]).any() for some in groups)

    def own(self, flows: Flows, kind: int) -> Flows:
        """Those of one kind whose group is asked about."""
        keys = flows["key"]
        return np.compress((keys[:, KIND] & _KIND_MASK == kind) & self.concerns(keys[:, GROUP]), flows)

    def group_columns(self, name: str, groups: NDArray[Any]) -> Table:
        """The groups' lineages under this name, and whether each is the chosen part of its lineage, if any can be."""
        columns: Table = {name: groups.astype(np.int64) // 2}
        return columns | {f"{name}_chosen": groups % 2 == 1} if self.has_chosen else columns


@dataclass(frozen=True)
class FlowTable:
    """One of the tables of `Run.chemistry`."""

    name: str
    help: str
    """What a row stands for, beginning in lower case."""
    make: Callable[[Counted], Table]


def of_kind(flows: Flows, kind: int) -> Flows:
    """A kind is the lowest byte of its word, and the model may use the rest."""
    return np.compress(flows["key"][:, KIND] & _KIND_MASK == kind, flows)


def summed_without(flows: Flows, *places: int) -> Flows:
    """Adds together the flows whose keys differ only at these places."""
    flows = flows.copy()
    flows["key"][:, list(places)] = 0
    return merged(flows)


def largest_first(table: Table, column: str) -> Table:
    return select_rows(table, np.argsort(-table[column], kind="stable"))


def between_groups(counted: Counted, flows: Flows, names: tuple[str, str], sums: Mapping[str, NDArray[Any]]) -> Table:
    """A row for each of the flows from one group to another, if either is asked about. The largest come first."""
    one, other = flows["key"][:, GROUP], flows["key"][:, ABOUT]
    groups = counted.group_columns(names[0], one) | counted.group_columns(names[1], other)
    table = {name: groups.pop(name) for name in names} | dict(sums) | groups
    return largest_first(select_rows(table, counted.concerns(one) | counted.concerns(other)), next(iter(sums)))


def food_web_tables(energy_unit: int) -> tuple[FlowTable, FlowTable]:
    """The two that every model which counts flows has. It stores one unit of energy as this number."""

    def food_web(counted: Counted) -> Table:
        meals = merged(of_kind(counted.during, MEAL))
        sums = {"meals": meals["count"], "energy": meals["energy"] / energy_unit}
        return between_groups(counted, meals, ("predator", "prey"), sums)

    def living(counted: Counted) -> Table:
        stocks = merged(of_kind(counted.after, LIVING))
        sums = {"cells": stocks["count"], "energy": stocks["energy"] / energy_unit}
        return largest_first(counted.group_columns("lineage", stocks["key"][:, GROUP]) | sums, "cells")

    return (
        FlowTable("food_web", "who ate whom, by lineage", food_web),
        FlowTable("living", "the cells of every lineage at the end", living),
    )
