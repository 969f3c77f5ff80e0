"""An organism's tables, the laws that they keep, and how they follow a new genome. Cells are in order of tile."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.morphogenesis.coordinates import axial
from workbench.models.morphogenesis.entries import StartingCell
from workbench.models.morphogenesis.genome import LAST_ID, amount, by_id, genome_of, places_in, titled
from workbench.sdk.columns import BIRTH_TICK, ID, TILE, counter
from workbench.sdk.declarations import Noun
from workbench.sdk.fields import Values, Whole, by_name
from workbench.sdk.state import Columns, State, Table, check_tables, require, row_count

CONCENTRATION = amount("value", 0, "For each cell in turn, each morphogen in the genome's order.")
TOTALS = by_name(
    counter("births", "Cells born or placed."),
    counter("deaths", "Cells that died or were cut."),
    counter("edge_births", "Cells born at the grid's edge."),
    counter("cell_steps", "Steps lived, over all cells."),
)
TABLES: dict[str, Columns] = {
    "cells": by_name(TILE, Whole("type", None, "Its type's id.", 0, LAST_ID, dtype="i4"), ID, BIRTH_TICK),
    "concentrations": by_name(CONCENTRATION),
    "totals": TOTALS,
}

_LIVING_CELL = Noun("living cell", "living cells")


def concentrations(tables: Mapping[str, Table], parameters: Values) -> NDArray[np.uint32]:
    """A view of the stored concentrations, indexed [cell, morphogen]."""
    shape = row_count(tables["cells"]), len(genome_of(parameters)["morphogens"])
    return tables["concentrations"]["value"].reshape(shape)


def ceiling(parameters: Values) -> int:
    """The highest concentration, as it is stored."""
    return CONCENTRATION.encode(parameters["max_concentration"])


def adapt(tables: dict[str, Table], old: Values, new: Values) -> None:
    """Carries the cells over to another genome and ceiling. Raises InputError if it lacks a type that they have."""
    old_genome, new_genome = genome_of(old), genome_of(new)
    remaining = by_id(new_genome["types"])
    for cell_type in old_genome["types"]:
        if cell_type["id"] not in remaining and (count := int((tables["cells"]["type"] == cell_type["id"]).sum())):
            raise InputError(f"{titled('types', cell_type)} is used by {_LIVING_CELL.counted(count)}")
    before = concentrations(tables, old)
    after = np.zeros((len(before), len(new_genome["morphogens"])), np.uint32)
    old_places = places_in(old_genome["morphogens"])
    for identity, place in places_in(new_genome["morphogens"]).items():
        if identity in old_places:
            after[:, place] = np.minimum(before[:, old_places[identity]], ceiling(new))
    tables["concentrations"] = {"value": after.ravel()}


def as_starting_cells(state: State) -> list[StartingCell]:
    """The living cells, as the parameter `cells` lists them."""
    cells = state.tables["cells"]
    keys = [str(morphogen["id"]) for morphogen in genome_of(state.parameters)["morphogens"]]
    all_q, all_r = axial(cells["tile"], state.parameters)
    amounts = CONCENTRATION.decode_array(concentrations(state.tables, state.parameters)).round(5)
    rows = zip(all_q.tolist(), all_r.tolist(), cells["type"].tolist(), amounts.tolist(), strict=True)
    return [
        {"q": q, "r": r, "type": kind, "amounts": {key: value for key, value in zip(keys, own, strict=True) if value}}
        for q, r, kind, own in rows
    ]


def check_state(state: State) -> None:
    """Raises InputError for a state that breaks a law of the model."""
    check_tables(TABLES, state.tables)
    genome = genome_of(state.parameters)

    cells = state.tables["cells"]
    in_grid = (cells["tile"] < state.parameters["width"] * state.parameters["height"]).all()
    require(in_grid and (np.diff(cells["tile"]) > 0).all(), "a cell has no site of its own")
    require(len(np.unique(cells["id"])) == row_count(cells), "two cells have one id")
    require(np.isin(cells["type"], list(by_id(genome["types"]))).all(), "a cell's type is not in the genome")

    amounts = state.tables["concentrations"]["value"]
    require(len(amounts) == row_count(cells) * len(genome["morphogens"]), "the morphogens do not fit")
    require((amounts <= ceiling(state.parameters)).all(), "a concentration is above the ceiling")

    totals = state.tables["totals"]
    require(row_count(totals) == 1, "the totals are not one row")
    require(row_count(cells) == totals["births"][0] - totals["deaths"][0], "the population is not births less deaths")
