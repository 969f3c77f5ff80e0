"""New worlds and new founders."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.microcosm.genomes import class_defaults
from workbench.models.microcosm.parameters import BASE_ENVAL, SOUP, stored
from workbench.models.microcosm.tables import (
    ATOMS,
    ELEMENTS,
    ENZYME_FIELDS,
    GENES,
    HOPS,
    LEVEL_LIMIT,
    METABOLIC_TYPES,
    TABLES,
)
from workbench.sdk.columns import NOBODY, placed_ids
from workbench.sdk.draws import Draws
from workbench.sdk.fields import FIXED_BITS, ONE, Values
from workbench.sdk.state import State, Table, blank_table, row_count

FOUNDER_ENZYMES = ("anabolase", "catabolase", "defensase")


def _founder_enzymes(count: int, parameters: Values, draws: Draws) -> Table:
    values = stored(parameters)
    enzymes = blank_table(TABLES["enzymes"], count * len(FOUNDER_ENZYMES))
    for slot, enzyme_type in enumerate(FOUNDER_ENZYMES):
        rows = slice(slot, None, len(FOUNDER_ENZYMES))
        for name, value in class_defaults(enzyme_type, parameters).items():
            enzymes[name][rows] = ENZYME_FIELDS[name].encode(value)
        if enzyme_type in METABOLIC_TYPES:
            enzymes["secretion_prob"][rows] = values[f"{enzyme_type}_secretion_prob"]
            sigmas = values["enval_sigma_min"], values["enval_sigma_max"]
            enzymes["enval_sigma"][rows] = draws.between(f"sigma {slot}", *sigmas)
        else:
            level = values["combat_level_mean"] + (values["combat_level_sd"] * draws.gaussian("level") >> FIXED_BITS)
            enzymes["combat_level"][rows] = np.clip((level + ONE // 2) >> FIXED_BITS, 1, LEVEL_LIMIT)
    return enzymes


def founders(
    tiles: NDArray[Any], seed: str, parameters: Values, *, tick: int, edit: int, first_lineage: int, mean_enval: int
) -> tuple[Table, Table]:
    """The cells and enzymes of a founder on each tile, each with a lineage of its own."""
    values = stored(parameters)
    draws = Draws(seed, edit, tiles)
    cells = blank_table(TABLES["cells"], len(tiles))
    cells["tile"][:] = tiles
    cells["id"][:] = placed_ids(edit, tiles)
    cells["parent"][:] = NOBODY
    cells["lineage"][:] = first_lineage + np.arange(len(tiles))
    cells["birth_tick"][:] = tick
    cells["enzyme_count"][:] = len(FOUNDER_ENZYMES)
    for name in GENES.keys() & values.keys():
        cells[name][:] = values[name]
    for name, prefix in {
        "energy": "founder_energy",
        "repro_threshold": "repro_threshold",
        "decay_time": "decay_time",
    }.items():
        cells[name][:] = draws.between(name, values[f"{prefix}_min"], values[f"{prefix}_max"])
    spread = values["optimal_enval_spread"]
    optimum = mean_enval + draws.between("optimal_enval", -spread, spread)
    cells["optimal_enval"][:] = np.clip(optimum, *GENES["optimal_enval"].stored_range)
    return cells, _founder_enzymes(len(tiles), parameters, draws)


def turn_period(atoms: NDArray[Any], values: dict[str, int]) -> int:
    """As `turn_period` in the kernels."""
    size = int(atoms.sum())
    polarity = sum(int(count) * values[f"polarity_{e.lower()}"] for e, count in zip(ELEMENTS, atoms, strict=True))
    pairs = size * (size + 1)
    bonus = (((polarity * values["diffusion_polarity"] + ONE // 2) >> FIXED_BITS) + pairs // 2) // pairs
    rate = min(values["diffusion_max"], values["diffusion_base"] + bonus)
    return (ONE + rate // 2) // rate


def loose_molecules(
    tiles: NDArray[Any], kinds: NDArray[Any], formulas: NDArray[Any], seed: str, parameters: Values, edit: int
) -> Table:
    """A molecule with β = 1 on each of `tiles`, whose atoms are the row of `formulas` that `kinds` picks."""
    values = stored(parameters)
    molecules = blank_table(TABLES["molecules"], len(tiles))
    molecules["tile"][:] = tiles
    for name, counts in zip(ATOMS, formulas.astype(np.uint16).T, strict=True):
        molecules[name][:] = counts[kinds]
    molecules["bond_multiplier"][:] = ONE
    molecules["last_hop"][:] = HOPS.index("none")
    periods = np.array([turn_period(formula, values) for formula in formulas])
    phases = Draws(seed, edit, np.arange(len(tiles))).unit("first turn")
    molecules["wait"][:] = 1 + (phases * periods[kinds] >> FIXED_BITS)
    return molecules


def _soup(seed: str, parameters: Values, draws: Draws) -> Table:
    values = stored(parameters)
    present = np.stack([draws.unit(kind) < values[f"initial_{kind.lower()}"] for kind in SOUP], axis=1)
    formulas = np.array([[kind.count(element) for element in ELEMENTS] for kind in SOUP])
    tiles, kinds = np.nonzero(present)
    return loose_molecules(tiles, kinds, formulas, seed, parameters, edit=0)


def atom_totals(molecules: Table) -> list[int]:
    return [int(molecules[name].sum(dtype=np.int64)) for name in ATOMS]


def supply(molecules: Table) -> dict[str, int]:
    """What bringing these molecules into a world adds to its totals."""
    atoms = zip(ELEMENTS.lower(), atom_totals(molecules), strict=True)
    return {"molecules": row_count(molecules), **{f"supplied_{element}": count for element, count in atoms}}


def create(seed: str, parameters: Values) -> State:
    tile_count = parameters["width"] * parameters["height"]
    count = parameters["initial_cells"]
    draws = Draws(seed, 0, np.arange(tile_count))
    if parameters["base_enval"] is None:
        spread = stored(parameters)["base_enval_spread"]
        drawn = Draws(seed, 0, np.zeros(1)).between("base_enval", -spread, spread)[0]
        parameters = {**parameters, "base_enval": BASE_ENVAL.decode(drawn)}
    enval = stored(parameters)["base_enval"]

    places = np.sort(np.argpartition(draws.bits("founders"), count - 1)[:count])
    cells, enzymes = founders(places, seed, parameters, tick=0, edit=0, first_lineage=1, mean_enval=enval)
    molecules = _soup(seed, parameters, draws)

    totals = blank_table(TABLES["totals"], 1)
    totals["births"][:] = totals["lineages_founded"][:] = row_count(cells)
    totals["energy_placed"][:] = cells["energy"].sum()
    totals["enval_sum"][:] = enval * tile_count
    for name, amount in supply(molecules).items():
        totals[name][:] = amount
    tiles = {"enval": np.full(tile_count, enval, np.int32)}
    tables = {"tiles": tiles, "cells": cells, "enzymes": enzymes, "molecules": molecules, "totals": totals}
    return State(seed, parameters, tick=0, edits=0, tables=tables)
