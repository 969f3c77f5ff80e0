"""The ways to change an organism by hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.morphogenesis.coordinates import axial
from workbench.models.morphogenesis.entries import Cell, ListName
from workbench.models.morphogenesis.genome import LAST_ID, amount, genome_of, places_in, reference
from workbench.models.morphogenesis.parameters import palette_of
from workbench.models.morphogenesis.tables import CONCENTRATION, TABLES, ceiling, concentrations
from workbench.sdk.columns import placed_ids
from workbench.sdk.edit_kinds import DENSITY, Draft, Edits
from workbench.sdk.fields import Named, Values
from workbench.sdk.state import Table, blank_table, joined, select_rows

EDITS = Edits()


def _keep_rows(draft: Draft, cells: Table, amounts: NDArray[np.uint32], rows: NDArray[Any]) -> None:
    draft.tables["cells"] = select_rows(cells, rows)
    draft.tables["concentrations"] = {"value": amounts[rows].ravel()}


def _remove_cells(draft: Draft, tiles: NDArray[Any]) -> None:
    kept = ~np.isin(draft.tables["cells"]["tile"], tiles)
    _keep_rows(draft, draft.tables["cells"], concentrations(draft.tables, draft.parameters), kept)
    draft.add_to_totals(deaths=(~kept).sum())


def _stored_amounts(cells: Sequence[Cell], parameters: Values) -> NDArray[np.uint32]:
    """Indexed [cell, morphogen]."""
    places = places_in(genome_of(parameters)["morphogens"])
    amounts = np.zeros((len(cells), len(places)), np.uint32)
    for row, cell in enumerate(cells):
        for morphogen, value in cell["amounts"].items():
            amounts[row, places[int(morphogen)]] = CONCENTRATION.encode(value)
    return amounts.clip(max=ceiling(parameters))


def put_cells(draft: Draft, tiles: NDArray[Any], cells: Sequence[Cell]) -> None:
    """Puts a cell on each tile, in place of any that is there. `cells` has one for each tile, or one for them all."""
    _remove_cells(draft, tiles)
    new = blank_table(TABLES["cells"], len(tiles))
    new["tile"][:] = tiles
    new["type"][:] = [cell["type"] for cell in cells]
    new["id"][:] = placed_ids(draft.number, tiles)
    new["birth_tick"][:] = draft.tick
    old_amounts = concentrations(draft.tables, draft.parameters)
    new_amounts = np.broadcast_to(_stored_amounts(cells, draft.parameters), (len(tiles), old_amounts.shape[1]))
    together = joined(draft.tables["cells"], new)
    _keep_rows(draft, together, np.concatenate([old_amounts, new_amounts]), np.argsort(together["tile"]))
    draft.add_to_totals(births=len(tiles))


def _check_known(draft: Draft, list_name: ListName, identity: int) -> None:
    if identity not in places_in(genome_of(draft.parameters)[list_name]):
        raise InputError(f"none of the genome's {list_name} has the id {identity}")


def _touched_rows(draft: Draft) -> NDArray[np.bool_]:
    return np.isin(draft.tables["cells"]["tile"], draft.sites)


@EDITS.declare("Cut", on_cells=True)
def cut(draft: Draft) -> None:
    """Removes each cell, with its contents."""
    _remove_cells(draft, draft.sites)


@EDITS.declare("Paint empty cells", reference("type", "types", "Their type.", 0), DENSITY)
def paint_cells(draft: Draft, type: int, density: float) -> None:
    """Puts a cell with no morphogens on each empty site."""
    _check_known(draft, "types", type)
    # The draws follow from axial coordinates, so that they stay the same when the world is enlarged.
    q, r = axial(draft.sites, draft.parameters)
    chosen = draft.thinned(density, keys=(q % 2**15) << 15 | r % 2**15)
    put_cells(draft, draft.empty(chosen), [Cell(type=type, amounts={})])


def _palette_names(parameters: Values) -> dict[int, str]:
    return {place: cell["name"] or f"cell {place}" for place, cell in enumerate(palette_of(parameters))}


@EDITS.declare("Paint from the palette", Named("entry", 0, "Its place in the palette.", 0, LAST_ID, _palette_names))
def paint_palette(draft: Draft, entry: int) -> None:
    """Puts a cell from the palette on each site, in place of any that is there."""
    palette = palette_of(draft.parameters)
    if entry >= len(palette):
        raise InputError(f"the palette has {len(palette)} cells; add one in the Genome panel")
    put_cells(draft, draft.sites, [palette[entry]])


@EDITS.declare("Set type", reference("type", "types", "Their new type.", 0), on_cells=True)
def set_type(draft: Draft, type: int) -> None:
    """Changes the type of each cell."""
    _check_known(draft, "types", type)
    draft.tables["cells"]["type"][_touched_rows(draft)] = type


@EDITS.declare(
    "Set morphogen",
    reference("morphogen", "morphogens", "The morphogen to set.", 0),
    amount("concentration", 100, "Its new concentration, up to the ceiling."),
    on_cells=True,
)
def set_morphogen(draft: Draft, morphogen: int, concentration: float) -> None:
    """Sets one morphogen in each cell."""
    _check_known(draft, "morphogens", morphogen)
    place = places_in(genome_of(draft.parameters)["morphogens"])[morphogen]
    stored = min(CONCENTRATION.encode(concentration), ceiling(draft.parameters))
    concentrations(draft.tables, draft.parameters)[_touched_rows(draft), place] = stored
