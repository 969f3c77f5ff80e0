"""An organism's tables, how it starts, and the ways to change it by hand."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.morphogenesis.genome import LAST_ID, Entry, amount, by_id, places_in, reference, titled
from workbench.models.morphogenesis.parameters import axial, starting_tiles
from workbench.sdk.columns import BIRTH_TICK, ID, TILE, counter, placed_ids
from workbench.sdk.edit_kinds import DENSITY, Draft, Edits
from workbench.sdk.fields import Named, Values, Whole, by_name
from workbench.sdk.state import (
    Columns,
    State,
    Table,
    blank_table,
    check_tables,
    joined,
    require,
    row_count,
    select_rows,
)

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


def concentrations(tables: Mapping[str, Table], parameters: Values) -> NDArray[np.uint32]:
    """By cell and morphogen."""
    shape = row_count(tables["cells"]), len(parameters["genome"]["morphogens"])
    return tables["concentrations"]["value"].reshape(shape)


def _ceiling(parameters: Values) -> int:
    return CONCENTRATION.encode(parameters["max_concentration"])


def adapt(tables: dict[str, Table], old: Values, new: Values) -> None:
    """Carries the cells over to another genome and ceiling."""
    for identity, entry in by_id(old, "types").items():
        if identity not in by_id(new, "types") and (count := int((tables["cells"]["type"] == identity).sum())):
            raise InputError(f"{titled('types', entry)} is used by {count:,} living cell{'s' * (count > 1)}")
    before, places = concentrations(tables, old), places_in(old, "morphogens")
    after = np.zeros((len(before), len(new["genome"]["morphogens"])), np.uint32)
    for identity, place in places_in(new, "morphogens").items():
        if identity in places:
            after[:, place] = np.minimum(before[:, places[identity]], _ceiling(new))
    tables["concentrations"] = {"value": after.ravel()}


def _keep(draft: Draft, cells: Table, amounts: NDArray[np.uint32], rows: NDArray[Any]) -> None:
    draft.tables["cells"], draft.tables["concentrations"] = select_rows(cells, rows), {"value": amounts[rows].ravel()}


def _remove(draft: Draft, tiles: NDArray[Any]) -> None:
    kept = ~np.isin(draft.tables["cells"]["tile"], tiles)
    _keep(draft, draft.tables["cells"], concentrations(draft.tables, draft.parameters), kept)
    draft.add_to_totals(deaths=(~kept).sum())


def _put(draft: Draft, tiles: NDArray[Any], kinds: Sequence[Entry]) -> None:
    """Puts a cell on each tile, in place of any that is there: all of one kind, or each of its own."""
    places = places_in(draft.parameters, "morphogens")
    own = np.zeros((len(kinds), len(places)), np.uint32)
    for row, kind in enumerate(kinds):
        for key, value in kind["amounts"].items():
            own[row, places[int(key)]] = min(CONCENTRATION.encode(value), _ceiling(draft.parameters))
    _remove(draft, tiles)
    new = blank_table(TABLES["cells"], len(tiles))
    new["tile"][:], new["id"][:], new["birth_tick"][:] = tiles, placed_ids(draft.number, tiles), draft.tick
    new["type"][:] = [kind["type"] for kind in kinds]
    amounts = [concentrations(draft.tables, draft.parameters), np.broadcast_to(own, (len(tiles), len(places)))]
    cells = joined(draft.tables["cells"], new)
    _keep(draft, cells, np.concatenate(amounts), np.argsort(cells["tile"]))
    draft.add_to_totals(births=len(tiles))


def _place_of(draft: Draft, table: str, identity: int) -> int:
    if identity not in (places := places_in(draft.parameters, table)):
        raise InputError(f"none of the genome's {table} has the id {identity}")
    return places[identity]


EDITS = Edits()


@EDITS.declare("Cut")
def cut(draft: Draft) -> None:
    """Removes each cell, with its contents."""
    _remove(draft, draft.sites)


@EDITS.declare("Paint empty cells", reference("type", "types", "Their type.", 0), DENSITY)
def paint_cells(draft: Draft, type: int, density: float) -> None:
    """Puts a cell with no morphogens on each empty site."""
    _place_of(draft, "types", type)
    q, r = axial(draft.sites, draft.parameters)  # which stay the same when the world is enlarged
    _put(draft, draft.empty(draft.thinned(density, (q % 2**15) << 15 | r % 2**15)), [{"type": type, "amounts": {}}])


def _palette_names(parameters: Values) -> dict[int, str]:
    return {place: cell["name"] or f"cell {place}" for place, cell in enumerate(parameters["palette"])}


@EDITS.declare("Paint from the palette", Named("entry", 0, "Its place in the palette.", 0, LAST_ID, _palette_names))
def paint_palette(draft: Draft, entry: int) -> None:
    """Puts a cell from the palette on each site, in place of any that is there."""
    if entry >= len(palette := draft.parameters["palette"]):
        raise InputError(f"the palette has {len(palette)} cells; add one in the Genome panel")
    _put(draft, draft.sites, [palette[entry]])


@EDITS.declare("Set type", reference("type", "types", "Their new type.", 0))
def set_type(draft: Draft, type: int) -> None:
    """Changes the type of each cell."""
    _place_of(draft, "types", type)
    draft.tables["cells"]["type"][np.isin(draft.tables["cells"]["tile"], draft.sites)] = type


@EDITS.declare(
    "Set morphogen",
    reference("morphogen", "morphogens", "The morphogen to set.", 0),
    amount("concentration", 100, "Its new concentration, up to the ceiling."),
)
def set_morphogen(draft: Draft, morphogen: int, concentration: float) -> None:
    """Sets one morphogen in each cell."""
    chosen, place = np.isin(draft.tables["cells"]["tile"], draft.sites), _place_of(draft, "morphogens", morphogen)
    concentrations(draft.tables, draft.parameters)[chosen, place] = min(
        CONCENTRATION.encode(concentration), _ceiling(draft.parameters)
    )


def create(seed: str, parameters: Values) -> State:
    tables = {name: blank_table(columns, int(name == "totals")) for name, columns in TABLES.items()}
    tiles = starting_tiles(parameters).astype(np.int32)
    _put(Draft(tables, tiles, seed, parameters, 0, 0), tiles, parameters["cells"])
    return State(seed, parameters, 0, 0, tables)


def as_starting_cells(tables: Mapping[str, Table], parameters: Values) -> list[Entry]:
    """The living cells, as the parameter `cells` lists them."""
    keys = [str(morphogen["id"]) for morphogen in parameters["genome"]["morphogens"]]
    q, r = (axis.tolist() for axis in axial(tables["cells"]["tile"], parameters))
    amounts = CONCENTRATION.decode_array(concentrations(tables, parameters)).round(5).tolist()
    return [
        {"q": q, "r": r, "type": kind, "amounts": {key: value for key, value in zip(keys, own, strict=True) if value}}
        for q, r, kind, own in zip(q, r, tables["cells"]["type"].tolist(), amounts, strict=True)
    ]


def check_state(state: State) -> None:
    check_tables(TABLES, state.tables)
    cells, parameters, amounts = state.tables["cells"], state.parameters, state.tables["concentrations"]["value"]
    in_grid = (cells["tile"] < parameters["width"] * parameters["height"]).all()
    require(in_grid and (np.diff(cells["tile"]) > 0).all(), "a cell has no site of its own")
    require(len(np.unique(cells["id"])) == row_count(cells), "two cells have one id")
    require(np.isin(cells["type"], list(by_id(parameters, "types"))).all(), "a cell's type is not in the genome")
    require(len(amounts) == row_count(cells) * len(parameters["genome"]["morphogens"]), "the morphogens do not fit")
    require((amounts <= _ceiling(parameters)).all(), "a concentration is above the ceiling")
    totals = state.tables["totals"]
    require(row_count(totals) == 1, "the totals are not one row")
    require(row_count(cells) == totals["births"][0] - totals["deaths"][0], "the population is not births less deaths")
