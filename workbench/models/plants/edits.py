"""New worlds, and the ways to change one by hand."""

import functools
from collections.abc import Callable

import numpy as np

from workbench.errors import InputError
from workbench.models.plants.bodies import carries_genes, fell, genome_rows, keep_genomes, sow, stock
from workbench.models.plants.genomes import ENERGY, PATCH, ByteChange, Specimen, check_specimen
from workbench.models.plants.parameters import MOST_SOIL, PARAMETERS, amount
from workbench.models.plants.tables import GENE_BYTES, TABLES
from workbench.sdk.columns import placed_ids
from workbench.sdk.edit import Edit
from workbench.sdk.edit_kinds import DENSITY, Draft, Editor, Edits, ReadTables, UseCheck
from workbench.sdk.field_values import encoded
from workbench.sdk.fields import Document, Field, Values, Whole
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, blank_table

EDITS = Edits()


def _accounted(editor: Editor) -> Editor:
    """Enters what the edit added or took in the ledger."""

    @functools.wraps(editor)
    def edit(draft: Draft, **arguments: object) -> None:
        before = stock(draft.tables, draft.parameters)
        editor(draft, **arguments)
        draft.add_to_totals(energy_supplied=stock(draft.tables, draft.parameters) - before)

    return edit


def _edit(
    label: str, *arguments: Field, genetic: bool = False, on_cells: bool = False, check: UseCheck | None = None
) -> Callable[[Editor], Editor]:
    declare = EDITS.declare(label, *arguments, genetic=genetic, on_cells=on_cells, check=check)
    return lambda editor: declare(_accounted(editor))


def _open_ground(draft: Draft, density: float) -> Sites:
    sites = draft.empty(draft.thinned(density))
    return np.asarray(sites[draft.tables["tiles"]["wall"][draft.rows(sites)] == 0])


_ORGANIC = Whole("organic", 200, "Each tile's new organic matter.", 0, MOST_SOIL)
_CHARGE = amount("charge", 200, "Each tile's new charge.", MOST_SOIL)


@_edit("Set soil", _ORGANIC, _CHARGE)
def set_soil(draft: Draft, organic: int, charge: float) -> None:
    """Sets the organic matter and the charge of each tile."""
    draft.tables["tiles"]["organic"][draft.rows(draft.sites)] = organic
    draft.tables["tiles"]["charge"][draft.rows(draft.sites)] = _CHARGE.encode(charge)


@_edit(
    "Add to soil",
    Whole("organic", 100, "What is added to each tile; it may be negative.", -MOST_SOIL, MOST_SOIL),
    amount("charge", 0, "What is added to each tile; it may be negative.", MOST_SOIL, -MOST_SOIL),
)
def add_soil(draft: Draft, organic: int, charge: float) -> None:
    """Adds to the organic matter and the charge of each tile. Neither falls below 0."""
    rows = draft.rows(draft.sites)
    for name, added in (("organic", organic), ("charge", _CHARGE.encode(charge))):
        soil = draft.tables["tiles"][name]
        soil[rows] = np.maximum(soil[rows] + added, 0)


@_edit("Build wall")
def build_wall(draft: Draft) -> None:
    """Makes each tile a wall, and kills any cell on it."""
    fell(draft, draft.sites)
    draft.tables["tiles"]["wall"][draft.rows(draft.sites)] = 1


@_edit("Remove wall")
def remove_wall(draft: Draft) -> None:
    """Makes each wall open ground again."""
    draft.tables["tiles"]["wall"][draft.rows(draft.sites)] = 0


@_edit("Place founders", DENSITY, genetic=True)
def place_founders(draft: Draft, density: float) -> None:
    """Puts a sprout with a random genome, and a clan of its own, on each empty tile."""
    sow(draft, _open_ground(draft, density), ENERGY.encode(draft.parameters["founder_energy"]), None)


@_edit(
    "Place specimen",
    Document("specimen", None, "The genome to plant.", "a specimen", check_specimen),
    DENSITY,
    genetic=True,
)
def place_specimen(draft: Draft, specimen: Specimen, density: float) -> None:
    """Plants a specimen as a sprout on each empty tile. The sprouts share one new clan."""
    if len(specimen["genes"]) != draft.parameters["genes"]:
        raise InputError(
            f"the specimen has {len(specimen['genes'])} genes, and this world's have {draft.parameters['genes']}"
        )
    genome = np.array(specimen["genes"], np.uint8).reshape(1, -1)
    sow(draft, _open_ground(draft, density), ENERGY.encode(specimen["energy"]), genome)


@_edit("Kill", on_cells=True)
def kill(draft: Draft) -> None:
    """Kills each cell. It leaves its body and its energy on its own tile."""
    fell(draft, draft.sites)


def _check_each_byte_has_one_value(edit: Edit, _: ReadTables | None) -> None:
    values: dict[tuple[int, int], int] = {}
    for change in edit.arguments["patch"]:
        if values.setdefault((change["gene"], change["byte"]), change["value"]) != change["value"]:
            raise InputError(f"the patch gives byte {change['byte']} of gene {change['gene']} two values")


@_edit("Patch genome", PATCH, genetic=True, check=_check_each_byte_has_one_value, on_cells=True)
def patch_genome(draft: Draft, patch: list[ByteChange]) -> None:
    """Sets bytes in the genome of each sprout and seed. Those that shared a genome share the new one."""
    cells = draft.tables["cells"]
    genes = draft.parameters["genes"]
    if any(change["gene"] >= genes for change in patch):
        raise InputError(f"this world's genomes have only the genes 0 to {genes - 1}")
    chosen = np.flatnonzero(np.isin(cells["tile"], draft.sites) & carries_genes(cells["type"]))
    old, first, kind = np.unique(cells["genome"][chosen], return_index=True, return_inverse=True)
    rows = genome_rows(draft.tables, draft.parameters)[np.searchsorted(draft.tables["genomes"]["genome"], old)]
    for change in patch:
        rows[:, change["gene"] * GENE_BYTES + change["byte"]] = change["value"]
    identities = placed_ids(draft.number, cells["tile"][chosen[first]])
    cells["genome"][chosen] = identities[kind]
    keep_genomes(draft, identities, rows)


def create(seed: str, parameters: Values) -> State:
    stored = encoded(PARAMETERS, parameters)
    width = parameters["width"]
    spacing = parameters["founder_spacing"]
    rows = {"tiles": width * parameters["height"], "totals": 1}
    tables = {name: blank_table(columns, rows.get(name, 0)) for name, columns in TABLES.items()}
    tables["tiles"]["organic"][:] = stored["initial_organic"]
    tables["tiles"]["charge"][:] = stored["initial_charge"]
    x, y = (np.arange(spacing // 2, side if spacing else 0, spacing or 1) for side in (width, parameters["height"]))
    draft = Draft(tables, (y[:, None] * width + x).ravel().astype(np.int32), seed, parameters, 0, 0)
    sow(draft, draft.sites, stored["founder_energy"], None)
    draft.add_to_totals(energy_supplied=stock(tables, parameters))
    return State(seed, parameters, 0, 0, tables)
