"""The laws that every world of plants keeps."""

import numpy as np

from workbench.models.plants.bodies import beside, carries_genes, organisms, stock
from workbench.models.plants.tables import GAINS, GENE_BYTES, LONE, LOSSES, MOST_CLANS, TABLES
from workbench.sdk.state import State, check_tables, require, row_count


def _check_links(state: State) -> None:
    cells, parameters = state.tables["cells"], state.parameters
    children = np.zeros(parameters["width"] * parameters["height"], np.uint8)
    attached = cells["parent"] != LONE
    toward = cells["parent"][attached]
    np.add.at(children, beside(cells["tile"][attached], toward, parameters), 1 << (toward + 2) % 4)
    require(np.array_equal(children[cells["tile"]], cells["children"]), "a cell and its child disagree")
    children[cells["tile"]] = 0
    require(not children.any(), "a cell's parent is not alive")
    require(not (cells["feed"] & ~(cells["children"] | 1 << cells["parent"])).any(), "a cell feeds a stranger")
    bases = np.searchsorted(cells["tile"], organisms(cells["tile"], cells["parent"], parameters))
    require(not attached[bases].any(), "a cell is its own ancestor")
    require(not cells["children"][carries_genes(cells["type"])].any(), "a sprout or seed has a child")


def check_state(state: State) -> None:
    check_tables(TABLES, state.tables)
    tiles, cells, parameters = state.tables["tiles"], state.tables["cells"], state.parameters
    require(row_count(tiles) == parameters["width"] * parameters["height"], "the soil does not fit the world")
    require(row_count(state.tables["totals"]) == 1, "the totals are not one row")
    totals = {name: int(column[0]) for name, column in state.tables["totals"].items()}
    in_order = (np.diff(cells["tile"]) > 0).all() and (cells["tile"] < row_count(tiles)).all()
    require(in_order and not tiles["wall"][cells["tile"]].any(), "a cell has no tile of its own")
    require(len(np.unique(cells["id"])) == row_count(cells), "two cells have one id")
    require(cells["clan"].max(initial=0) <= totals["clans_founded"] <= MOST_CLANS, "a clan was never founded")
    require((cells["gene"] < parameters["genes"]).all(), "a cell's active gene does not exist")
    _check_links(state)
    genomes = np.unique(cells["genome"][carries_genes(cells["type"])])
    require(np.array_equal(genomes, state.tables["genomes"]["genome"]), "the genomes do not match the cells")
    size = len(genomes) * GENE_BYTES * parameters["genes"]
    require(row_count(state.tables["genome_bytes"]) == size, "a genome has the wrong length")
    require(row_count(cells) == totals["births"] - totals["deaths"], "the population is not births less deaths")
    surplus = (
        stock(state.tables, parameters) - sum(map(totals.__getitem__, GAINS)) + sum(map(totals.__getitem__, LOSSES))
    )
    require(surplus == 0, f"soil and cells hold {surplus} ten-thousandths more than the ledger says")
