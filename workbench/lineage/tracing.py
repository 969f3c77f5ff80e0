"""Follows a world's taxa as it runs. It only watches: nothing here is part of the state or its digest."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.lineage import trees
from workbench.sdk.columns import NOBODY, placed_ids
from workbench.sdk.engine import Engine, TracesTaxa
from workbench.sdk.fields import Choice, Switch, Whole, by_name
from workbench.sdk.genealogy import CAUSES, MARKS
from workbench.sdk.state import (
    LAST_TICK,
    Columns,
    Table,
    blank_table,
    check_tables,
    joined,
    require,
    row_count,
    select_rows,
)

CENSUS_EVERY = 100
COMMON_SHARE, FEWEST_COMMON = 0.02, 5
"""A clade is common when it has this share of the cells, and this many."""
MOST_EXTINCT, MOST_SAMPLES = 20_000, 256

ROOT = 0
"""The number of the taxon that stands over the founders, and has no row."""

Ancestry = Mapping[str, Table]


def _whole(name: str, help: str, low: int = 0, high: int = LAST_TICK, dtype: str = "i4") -> Whole:
    return Whole(name, None, help, low, high, dtype=dtype)


_MOST_TAXA = 2**53
_TAXON = _whole("taxon", "The name that the engine has for it.", 0, 2**63 - 1, "i8")
_ASKED_NUMBER = Whole("a taxon's number", None, "", ROOT, _MOST_TAXA)
ANCESTRY: dict[str, Columns] = {
    "taxa": by_name(
        _TAXON,
        _whole("number", "What users call it: its place, from 1, among all that have begun.", 1, _MOST_TAXA, "i8"),
        _whole("parent", "Its parent's row, which is earlier, or −1 for a founder.", NOBODY),
        _whole("donor", "The row of the prey's taxon, if predation began it, or −1.", NOBODY),
        Choice("cause", None, "How it began.", CAUSES, dtype="u1"),
        _whole("origin", "The tick at which it began."),
        _whole("end", "The first census at which it had no cell, or −1.", NOBODY),
        _whole("kin", "Its lineage or clan."),
        _whole("peak", "The most cells that it has had at a census."),
        Switch("common", None, "Whether its clade has ever been common.", dtype="u1"),
        _whole("skipped", "The pruned taxa between it and its parent."),
        *MARKS.values(),
    ),
    "samples": by_name(
        _whole("tick", "A census."),
        _whole("row", "A clade that was common then, or −1 for all the rest.", NOBODY),
        _whole("cells", "Its cells, less those of the common clades within it."),
    ),
    "living": by_name(_TAXON),
    "numbering": by_name(
        _whole("last", "The last number that was given, perhaps to a taxon since pruned.", 0, _MOST_TAXA, "i8"),
        Switch("provisional", None, "Whether it began in a tree that was stored without numbers.", dtype="u1"),
    ),
}
UNNUMBERED_ANCESTRY: dict[str, Columns] = {
    table: {name: column for name, column in columns.items() if name != "number"}
    for table, columns in ANCESTRY.items()
    if table != "numbering"
}
"""As version 0.2.0 stored it."""


def _numbering(last: int, *, provisional: bool) -> Table:
    return {"last": np.array([last], np.int64), "provisional": np.array([provisional], np.uint8)}


def with_numbers(unnumbered: Ancestry) -> Ancestry:
    """Numbers the taxa by their rows, as version 0.2.0 did. Only a replay could count those that were pruned."""
    count = row_count(unnumbered["taxa"])
    taxa = unnumbered["taxa"] | {"number": np.arange(1, count + 1, dtype=np.int64)}
    return {**unnumbered, "taxa": taxa, "numbering": _numbering(count, provisional=True)}


def is_provisional(ancestry: Ancestry | None) -> bool:
    """Whether a replay from tick 0 might give its taxa other numbers."""
    return ancestry is not None and bool(ancestry["numbering"]["provisional"][0])


def check_ancestry(ancestry: Ancestry, cells: int) -> None:
    check_tables(ANCESTRY, ancestry)
    taxa, samples, living = ancestry["taxa"], ancestry["samples"], ancestry["living"]["taxon"]
    in_order = (taxa["parent"] < np.arange(row_count(taxa))).all() and (np.diff(samples["tick"]) >= 0).all()
    known = all((rows < row_count(taxa)).all() for rows in (taxa["donor"], samples["row"]))
    require(in_order and known and len(np.unique(taxa["taxon"])) == row_count(taxa), "the family tree is broken")
    last = ancestry["numbering"]["last"]
    rising = (np.diff(taxa["number"], prepend=ROOT) > 0).all()
    require(rising and len(last) == 1 and (taxa["number"] <= last).all(), "the family tree's numbers are out of order")
    require(len(living) == cells and np.isin(living, taxa["taxon"]).all(), "a cell is not in the family tree")


def _distinct(*columns: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The first row of each distinct combination, and each row's combination."""
    _, first, group = np.unique(
        np.stack(columns, axis=1, dtype=np.int64), axis=0, return_index=True, return_inverse=True
    )
    return first, group.ravel()


class Tracer:
    """Its tables are replaced, never changed, so keyframes can share them."""

    def __init__(self, engine: Engine, world: int, ancestry: Ancestry | None) -> None:
        self._engine, self._world = TracesTaxa.of(engine), world
        self._tick: Callable[[], int] = lambda: engine.tick
        self.taxa = ancestry["taxa"] if ancestry else blank_table(ANCESTRY["taxa"], 0)
        self.samples = ancestry["samples"] if ancestry else blank_table(ANCESTRY["samples"], 0)
        self._last_number = int(ancestry["numbering"]["last"][0]) if ancestry else ROOT
        self.provisional = is_provisional(ancestry)
        if ancestry:
            self._engine.name_taxa(world, self._engine.cells(world, [])["tile"], ancestry["living"]["taxon"])
        else:
            self.note_edit(None, 0)
            self.take_census()

    def rows_of(self, ids: NDArray[Any]) -> NDArray[Any]:
        order = np.argsort(self.taxa["taxon"], kind="stable")
        return np.where(
            ids == NOBODY, NOBODY, np.append(order, NOBODY)[np.searchsorted(self.taxa["taxon"], ids, sorter=order)]
        )

    def _add(self, origins: Table) -> None:
        """They name their parents and donors as the engine does, and come in the same order in every replay."""
        new = blank_table(ANCESTRY["taxa"], count := row_count(origins))
        new |= {name: origins[name] for name in ("taxon", "cause", "origin", "kin", *MARKS)}
        new["end"] = np.full(count, NOBODY)
        new["number"] = self._last_number + np.arange(1, count + 1)
        self._last_number += count
        self.taxa = joined(self.taxa, new)
        rows = self.rows_of(np.concatenate([origins["parent"], origins["donor"]]))
        self.taxa["parent"][-count:], self.taxa["donor"][-count:] = rows[:count], rows[count:]

    def catch_up(self) -> None:
        if row_count(origins := self._engine.take_origins(self._world)):
            self._add(origins)

    def before_edit(self) -> Table:
        self.catch_up()
        return self._engine.genotypes(self._world) | {"taxon": self._engine.taxa(self._world)}

    def note_edit(self, before: Table | None, number: int) -> None:
        """Gives a taxon to each cell that is new, or whose genotype has changed."""
        cells = self._engine.genotypes(self._world)
        parents, changed = np.full(row_count(cells), NOBODY), np.ones(row_count(cells), bool)
        if before:
            _, old, now = np.intersect1d(before["id"], cells["id"], assume_unique=True, return_indices=True)
            parents[now], changed[now] = (
                before["taxon"][old],
                np.any([before[mark][old] != cells[mark][now] for mark in MARKS], axis=0),
            )
        cells = select_rows(cells | {"parent": parents}, changed)
        first, group = _distinct(*(cells[name] for name in ("parent", "kin", *MARKS)))
        names = self._engine.name_taxa(self._world, cells["tile"], placed_ids(number, cells["tile"][first])[group])
        if count := len(first):
            causes = np.where(
                cells["parent"][first] == NOBODY, CAUSES.index("placed" if before else "founder"), CAUSES.index("edit")
            )
            fixed = {"origin": np.full(count, self._tick()), "donor": np.full(count, NOBODY)}
            self._add(select_rows(cells | {"taxon": names}, first) | fixed | {"cause": causes})

    def counted(self) -> tuple[Table, Table]:
        """The taxa and samples of a Phylogeny: copies, in which `taxon` is the number that users know."""
        taxa, samples = self._count()
        taxa["taxon"] = taxa.pop("number")
        return {name: column.copy() for name, column in taxa.items()}, samples

    def _count(self) -> tuple[Table, Table]:
        """The taxa with their `cells` and `clade_cells`, and the samples with one of now. It keeps neither."""
        self.catch_up()
        taxa, tick = dict(self.taxa), self._tick()
        living, counts = np.unique(self._engine.taxa(self._world), return_counts=True)
        taxa["cells"] = np.zeros(row_count(taxa), np.int64)
        taxa["cells"][self.rows_of(living)] = counts
        taxa["clade_cells"] = trees.clade_sums(taxa["parent"], taxa["cells"])
        common = taxa["clade_cells"] >= max(FEWEST_COMMON, COMMON_SHARE * counts.sum())
        taxa["common"], taxa["peak"] = (
            taxa["common"] | common,
            np.maximum(taxa["peak"], taxa["cells"], dtype=np.int32, casting="unsafe"),
        )
        taxa["end"] = np.where((taxa["cells"] == 0) & (taxa["end"] == NOBODY), np.int32(tick), taxa["end"])
        lumped = np.bincount(trees.nearest(taxa["parent"], common) + 1, taxa["cells"], 1)
        rows = np.append(NOBODY, np.flatnonzero(lumped[1:]))
        sample = {"tick": np.full(len(rows), tick), "row": rows, "cells": lumped[rows + 1]}
        return taxa, joined(select_rows(self.samples, self.samples["tick"] < tick), sample)

    def take_census(self) -> None:
        """What it prunes depends on the tick alone, so a replay grows the same tree."""
        taxa, samples = self._count()
        alive, tick = taxa["cells"] > 0, self._tick()
        kept = (taxa["clade_cells"] > 0) | (taxa["common"] == 1)
        if len(extinct := np.flatnonzero(kept & ~alive)) > MOST_EXTINCT:
            lasting = np.lexsort((taxa["peak"][extinct], taxa["common"][extinct], taxa["parent"][extinct] == NOBODY))
            kept[extinct[lasting[: -MOST_EXTINCT * 3 // 4]]] = False
        # Each row that goes hands its children, gifts and samples to its nearest ancestor that stays.
        heirs = np.append(np.cumsum(kept) - 1, NOBODY)[np.append(trees.nearest(taxa["parent"], kept), NOBODY)].astype(
            np.int32
        )
        among_dropped = np.where(np.append(kept, True)[taxa["parent"]], NOBODY, taxa["parent"])
        taxa["skipped"] = trees.path_sums(among_dropped, taxa["skipped"] + ~kept).astype(np.int32)
        taxa["parent"], taxa["donor"], samples["row"] = (
            heirs[taxa["parent"]],
            heirs[taxa["donor"]],
            heirs[samples["row"]],
        )
        self.taxa = {name: taxa[name][kept] for name in ANCESTRY["taxa"]}
        stride = CENSUS_EVERY << (tick // (CENSUS_EVERY * MOST_SAMPLES)).bit_length()
        self.samples = select_rows(samples, (samples["tick"] % stride == 0) | (samples["tick"] == samples["tick"][0]))

    def in_clade(self, taxon: int) -> NDArray[np.bool_]:
        """For each cell, whether it is in the clade of the taxon with this number. Refuses one not in the tree."""
        number, tick = _ASKED_NUMBER.parse(taxon), self._tick()
        self.catch_up()
        if number > self._last_number:
            raise InputError(f"there is no taxon {number}: {self._last_number:,} have arisen by tick {tick:,}")
        heads = self.taxa["parent"] == NOBODY if number == ROOT else self.taxa["number"] == number
        if number != ROOT and not heads.any():
            raise InputError(f"taxon {number} has died out, and is pruned from the tree of tick {tick:,}")
        members = trees.nearest(self.taxa["parent"], heads) != NOBODY
        return np.isin(self._engine.taxa(self._world), self.taxa["taxon"][members])

    def ancestry(self) -> Ancestry:
        self.catch_up()
        return {
            "taxa": self.taxa,
            "samples": self.samples,
            "living": {"taxon": self._engine.taxa(self._world)},
            "numbering": _numbering(self._last_number, provisional=self.provisional),
        }
