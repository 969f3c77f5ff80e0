"""Follows a world's taxa as it runs. It only watches: nothing here is part of the state or its digest."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.lineage import trees
from workbench.lineage.ancestry import MOST_TAXA, ROOT, Ancestry, ancestry_tables, is_provisional, numbering
from workbench.sdk.columns import NOBODY, placed_ids
from workbench.sdk.edit import Edit
from workbench.sdk.engine import Engine, TracesTaxa
from workbench.sdk.fields import Whole
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.state import Table, blank_table, joined, row_count, select_rows

CENSUS_EVERY = 100
COMMON_SHARE, FEWEST_COMMON = 0.02, 5
"""A clade is common when it has this share of the cells, and this many."""
MOST_EXTINCT, MOST_SAMPLES = 20_000, 256

_ASKED_NUMBER = Whole("a taxon's number", None, "", ROOT, MOST_TAXA)


def _distinct(*columns: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The first row of each distinct combination, and each row's combination."""
    _, first, group = np.unique(
        np.stack(columns, axis=1, dtype=np.int64), axis=0, return_index=True, return_inverse=True
    )
    return first, group.ravel()


def _pruned(taxa: Table, samples: Table, kept: NDArray[np.bool_]) -> tuple[Table, Table]:
    """Each row that goes hands its children, gifts and samples to its nearest ancestor that stays."""
    parents, staying = taxa["parent"], np.flatnonzero(kept)
    new_rows = np.full(len(kept) + 1, NOBODY, np.int32)
    new_rows[staying] = np.arange(len(staying))
    heirs = new_rows.take(np.append(trees.nearest(parents, kept), NOBODY))
    among_dropped = np.where(np.append(kept, True).take(parents), NOBODY, parents)
    taxa = taxa | {
        "skipped": trees.path_sums(among_dropped, taxa["skipped"] + ~kept).astype(np.int32),
        "parent": heirs.take(parents),
        "donor": heirs.take(taxa["donor"]),
    }
    return {name: column.take(staying) for name, column in taxa.items()}, samples | {"row": heirs.take(samples["row"])}


def _thinned(samples: Table, tick: int) -> Table:
    """The first, and those at multiples of a stride that doubles as the run grows."""
    stride = CENSUS_EVERY << (tick // (CENSUS_EVERY * MOST_SAMPLES)).bit_length()
    ticks = samples["tick"]
    kept = (ticks // stride * stride == ticks) | (ticks == ticks[0])  # NumPy's % is several times slower.
    return samples if kept.all() else select_rows(samples, np.flatnonzero(kept))


class Tracer:
    """Its tables are replaced, never changed, so keyframes can share them."""

    def __init__(self, engine: Engine, genealogy: Genealogy, world: int, ancestry: Ancestry | None) -> None:
        self._engine = TracesTaxa.of(engine)
        self._genealogy = genealogy
        self._world = world
        self._tables = ancestry_tables(genealogy)
        self._tick: Callable[[], int] = lambda: engine.tick
        self.taxa = ancestry["taxa"] if ancestry else blank_table(self._tables["taxa"], 0)
        self.samples = ancestry["samples"] if ancestry else blank_table(self._tables["samples"], 0)
        self._last_number = int(ancestry["numbering"]["last"][0]) if ancestry else ROOT
        self.provisional = is_provisional(ancestry)
        if ancestry:
            self._engine.name_taxa(world, self._engine.cells(world, [])["tile"], ancestry["living"]["taxon"])
        else:
            self._name_changed_cells(None, self._engine.genotypes(world), 0)
            self.take_census(self._cells())

    def rows_of(self, ids: NDArray[Any]) -> NDArray[Any]:
        order = np.argsort(self.taxa["taxon"], kind="stable")
        return np.where(
            ids == NOBODY, NOBODY, np.append(order, NOBODY)[np.searchsorted(self.taxa["taxon"], ids, sorter=order)]
        )

    def _add(self, origins: Table) -> None:
        """They name their parents and donors as the engine does, and come in the same order in every replay."""
        count = row_count(origins)
        new = blank_table(self._tables["taxa"], count)
        new |= {name: origins[name] for name in ("taxon", "cause", "origin", "kin", *self._genealogy.all_marks)}
        new["end"] = np.full(count, NOBODY)
        new["number"] = self._last_number + np.arange(1, count + 1)
        self._last_number += count
        self.taxa = joined(self.taxa, new)
        rows = self.rows_of(np.concatenate([origins["parent"], origins["donor"]]))
        self.taxa["parent"][-count:], self.taxa["donor"][-count:] = rows[:count], rows[count:]

    def catch_up(self) -> None:
        if row_count(origins := self._engine.take_origins(self._world)):
            self._add(origins)

    @contextmanager
    def following_edit(self, edit: Edit, number: int) -> Iterator[None]:
        """Goes around the making of an edit that may begin taxa."""
        assert edit.sites is not None
        self.catch_up()
        before = self._engine.genotypes_for_edit(self._world, edit.sites)
        yield
        self._name_changed_cells(before, self._engine.genotypes_for_edit(self._world, edit.sites), number)

    def _name_changed_cells(self, before: Table | None, cells: Table, number: int) -> None:
        """Gives a taxon to each cell that is new, or whose genotype has changed."""
        marks = self._genealogy.marks
        parents = np.full(row_count(cells), NOBODY)
        changed = np.ones(row_count(cells), bool)
        if before:
            _, old, now = np.intersect1d(before["id"], cells["id"], assume_unique=True, return_indices=True)
            parents[now] = before["taxon"][old]
            changed[now] = np.any([before[mark][old] != cells[mark][now] for mark in marks], axis=0)
        cells = select_rows(cells | {"parent": parents}, changed)
        first, group = _distinct(*(cells[name] for name in ("parent", "kin", *marks)))
        names = self._engine.name_taxa(self._world, cells["tile"], placed_ids(number, cells["tile"][first])[group])
        count = len(first)
        if not count:
            return
        origins = select_rows(cells | {"taxon": names}, first) | blank_table(self._genealogy.origin_marks, count)
        cause = self._genealogy.causes.index
        origins["cause"] = np.where(
            origins["parent"] == NOBODY, cause("placed" if before else "founder"), cause("edit")
        )
        origins["origin"] = np.full(count, self._tick())
        origins["donor"] = np.full(count, NOBODY)
        self._add(origins)

    def counted(self) -> tuple[Table, Table]:
        """The taxa and samples of a Phylogeny: copies, in which `taxon` is the number that users know."""
        taxa, samples = self._count(self._cells())
        taxa["taxon"] = taxa.pop("number")
        return {name: column.copy() for name, column in taxa.items()}, samples

    def names(self) -> NDArray[np.int64]:
        """What the engine calls each taxon of the tree as it is now."""
        self.catch_up()
        return self.taxa["taxon"]

    def _cells(self) -> NDArray[Any]:
        return self._engine.count_taxa(self._world, [self.names()])[0]

    def _count(self, cells: NDArray[Any]) -> tuple[Table, Table]:
        """The taxa with their `cells` and `clade_cells`, and the samples with one of now. It keeps neither."""
        taxa = dict(self.taxa)
        tick = self._tick()
        taxa["cells"] = cells.astype(np.int64)
        taxa["clade_cells"] = trees.clade_sums(taxa["parent"], cells)
        population = int(taxa["cells"].sum())
        common = taxa["clade_cells"] >= max(FEWEST_COMMON, math.ceil(COMMON_SHARE * population))
        taxa["common"] = taxa["common"] | common
        taxa["peak"] = np.maximum(taxa["peak"], cells, dtype=np.int32, casting="unsafe")
        taxa["end"] = np.where((cells == 0) & (taxa["end"] == NOBODY), np.int32(tick), taxa["end"])
        # An ancestor of a common clade is common too, so each one's own cells are its clade's less its children's.
        rows = np.flatnonzero(common)
        lumped = np.append(population, taxa["clade_cells"][rows])
        np.subtract.at(lumped, np.searchsorted(rows, taxa["parent"][rows], "right"), taxa["clade_cells"][rows])
        listed = np.append(True, lumped[1:] > 0)
        sample = {"tick": np.full(listed.sum(), tick), "row": np.append(NOBODY, rows)[listed], "cells": lumped[listed]}
        earlier = slice(np.searchsorted(self.samples["tick"], np.int32(tick)))
        return taxa, joined(select_rows(self.samples, earlier), sample)

    def take_census(self, cells: NDArray[Any]) -> None:
        """`cells` are what the engine has counted for each of `names`.

        What it prunes depends on the tick alone, so a replay grows the same tree.
        """
        taxa, samples = self._count(cells)
        kept = (taxa["clade_cells"] > 0) | (taxa["common"] == 1)
        if len(extinct := np.flatnonzero(kept & (cells == 0))) > MOST_EXTINCT:
            lasting = np.lexsort((taxa["peak"][extinct], taxa["common"][extinct], taxa["parent"][extinct] == NOBODY))
            kept[extinct[lasting[: -MOST_EXTINCT * 3 // 4]]] = False
        taxa = {name: taxa[name] for name in self._tables["taxa"]}
        self.taxa, samples = (taxa, samples) if kept.all() else _pruned(taxa, samples, kept)
        self.samples = _thinned(samples, self._tick())

    def in_clade(self, taxon: int) -> NDArray[np.bool_]:
        """For each cell, whether it is in the clade of the taxon with this number. Refuses one not in the tree."""
        names = self.names_in_clade(taxon)
        return np.isin(self._engine.taxa(self._world), names)

    def names_in_clade(self, taxon: int) -> NDArray[np.int64]:
        """What the engine calls the taxa of that clade."""
        number = _ASKED_NUMBER.parse(taxon)
        tick = self._tick()
        self.catch_up()
        if number > self._last_number:
            raise InputError(f"there is no taxon {number}: {self._last_number:,} have arisen by tick {tick:,}")
        heads = self.taxa["parent"] == NOBODY if number == ROOT else self.taxa["number"] == number
        if number != ROOT and not heads.any():
            raise InputError(f"taxon {number} has died out, and is pruned from the tree of tick {tick:,}")
        members = trees.nearest(self.taxa["parent"], heads) != NOBODY
        return np.asarray(self.taxa["taxon"][members])

    def ancestry(self) -> Ancestry:
        self.catch_up()
        return {
            "taxa": self.taxa,
            "samples": self.samples,
            "living": {"taxon": self._engine.taxa(self._world)},
            "numbering": numbering(self._last_number, provisional=self.provisional),
        }
