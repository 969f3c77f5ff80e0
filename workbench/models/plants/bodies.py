"""Work on the tables of cells and genomes: who is linked to whom, and adding and removing cells."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.plants.parameters import UNIT
from workbench.models.plants.tables import GENE_BYTES, LONE, MOST_CLANS, SEED, SPROUT, STEPS, TABLES
from workbench.sdk.columns import placed_ids
from workbench.sdk.edit_kinds import Draft
from workbench.sdk.fields import Values
from workbench.sdk.state import Table, blank_table, joined, row_count, select_rows, sorted_by


def beside(tiles: NDArray[Any], directions: NDArray[Any] | int, parameters: Values) -> NDArray[Any]:
    """The tile one step away, or the same one for the direction LONE."""
    width, height = parameters["width"], parameters["height"]
    y, x = np.divmod(tiles, width)
    steps = np.array([*STEPS, (0, 0)])[directions]
    return np.asarray((y + steps[..., 1]) % height * width + (x + steps[..., 0]) % width)


def organisms(tiles: NDArray[Any], parents: NDArray[Any], parameters: Values) -> NDArray[Any]:
    """For each cell, the tile of the lone cell at the base of its plant."""
    above = np.searchsorted(tiles, beside(tiles, parents, parameters))
    for _ in range(len(tiles).bit_length()):
        above, before = above[above], above
        if np.array_equal(above, before):
            break
    return np.asarray(tiles[above])


def carries_genes(types: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray((types == SPROUT) | (types == SEED))


def genome_rows(tables: Mapping[str, Table], parameters: Values) -> NDArray[np.uint8]:
    return tables["genome_bytes"]["value"].reshape(-1, GENE_BYTES * parameters["genes"])


def keep_genomes(draft: Draft, identities: NDArray[Any], rows: NDArray[np.uint8]) -> None:
    """Adds these genomes, and drops any that no sprout or seed has."""
    tables, cells = draft.tables, draft.tables["cells"]
    identities = np.concatenate([tables["genomes"]["genome"], identities])
    old = genome_rows(tables, draft.parameters)
    rows = np.concatenate([old, rows.reshape(-1, old.shape[1])])
    order = np.argsort(identities)
    kept = order[np.isin(identities[order], cells["genome"][carries_genes(cells["type"])])]
    tables["genomes"] = {"genome": identities[kept]}
    tables["genome_bytes"] = {"value": rows[kept].ravel()}


def stock(tables: Mapping[str, Table], parameters: Values) -> int:
    """All that the ledger counts, in stored units."""
    tiles, cells = tables["tiles"], tables["cells"]
    whole_units = int(tiles["organic"].sum()) + row_count(cells) * parameters["body_cost"]
    return int(whole_units * UNIT + tiles["charge"].sum() + cells["energy"].sum() + cells["inbox"].sum())


def sow(draft: Draft, tiles: NDArray[Any], energy: int, genome: NDArray[np.uint8] | None) -> None:
    """Puts lone sprouts on empty tiles: one clan with this genome, or each a clan of its own with random bytes."""
    parameters = draft.parameters
    draws = draft.draws(tiles)
    count = len(tiles)
    kinds = count if genome is None else min(count, 1)
    founded = int(draft.tables["totals"]["clans_founded"][0])
    if founded + kinds > MOST_CLANS:
        raise InputError(f"a run can found at most {MOST_CLANS:,} clans")
    if genome is None:
        words = [draws.bits(f"genome {word}") for word in range(-(-GENE_BYTES * parameters["genes"] // 8))]
        genome = np.stack(words, axis=1).astype("<u8").view(np.uint8)[:, : GENE_BYTES * parameters["genes"]]
    kind = np.arange(count) % max(1, kinds)
    cells = blank_table(TABLES["cells"], count)
    cells["tile"][:] = tiles
    cells["id"][:] = placed_ids(draft.number, tiles)
    cells["birth_tick"][:] = draft.tick
    cells["energy"][:] = energy
    cells["life"][:] = parameters["life"]
    cells["parent"][:] = LONE
    cells["facing"][:] = draws.bits("facing") >> 62
    cells["genome"][:] = cells["id"][kind]
    cells["clan"][:] = founded + 1 + kind
    draft.tables["cells"] = sorted_by(joined(draft.tables["cells"], cells), "tile")
    keep_genomes(draft, cells["id"][:kinds], genome[:kinds])
    draft.add_to_totals(births=count, clans_founded=kinds)


def fell(draft: Draft, tiles: NDArray[Any]) -> None:
    """Kills the cells on these tiles. Each leaves its body and its energy on its own tile."""
    tables, parameters = draft.tables, draft.parameters
    dying = np.isin(tables["cells"]["tile"], tiles)
    dead, cells = select_rows(tables["cells"], dying), select_rows(tables["cells"], ~dying)
    tables["tiles"]["organic"][draft.rows(dead["tile"])] += parameters["body_cost"]
    tables["tiles"]["charge"][draft.rows(dead["tile"])] += np.maximum(dead["energy"] + dead["inbox"], 0)
    for direction in range(LONE):
        cut = np.isin(beside(cells["tile"], direction, parameters), dead["tile"])
        for mask in ("children", "feed"):
            cells[mask][cut] &= 15 ^ 1 << direction
        cells["parent"][cut & (cells["parent"] == direction)] = LONE
    tables["cells"] = cells
    keep_genomes(draft, np.empty(0, np.int64), np.empty(0, np.uint8))
    draft.add_to_totals(deaths=row_count(dead))
