"""New worlds, and the ways to change one by hand."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from workbench.errors import InputError, quoted
from workbench.models.plants.bodies import carries_genes, fell, genome_rows, keep_genomes, sow, stock
from workbench.models.plants.parameters import MOST_GENES, MOST_SOIL, PARAMETERS, amount
from workbench.models.plants.tables import GENE_BYTES, TABLES
from workbench.sdk.columns import placed_ids
from workbench.sdk.edit import Edit
from workbench.sdk.edit_kinds import DENSITY, Draft, Editor, Edits, ReadTables, UseCheck
from workbench.sdk.fields import Document, Field, Values, Whole, by_name, encoded, listed, parse_record
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, blank_table

EDITS = Edits()

_BYTE = Whole("a gene's byte", None, "", 0, 255)
_ENERGY = amount("energy", 500, "The sprout's energy.", MOST_SOIL)
_CHANGE = by_name(
    Whole("gene", None, "", 0, MOST_GENES - 1),
    Whole("byte", None, "", 0, GENE_BYTES - 1),
    Whole("value", None, "", 0, 255),
)


def _check_genes(genes: object) -> list[list[int]]:
    if not isinstance(genes, list) or not 1 <= len(genes) <= MOST_GENES:
        raise InputError(f"genes must be a list of 1 to {MOST_GENES} genes, not {quoted(genes)}")
    for number, gene in enumerate(genes):
        if not isinstance(gene, list) or len(gene) != GENE_BYTES:
            raise InputError(f"gene {number} must be a list of {GENE_BYTES} bytes, not {quoted(gene)}")
    return [[_BYTE.parse(value) for value in gene] for gene in genes]


def _check_specimen(specimen: object) -> dict[str, Any]:
    if isinstance(specimen, Mapping) and specimen.get("energy") is None:
        specimen = {**specimen, "energy": _ENERGY.default}
    return parse_record("key of a specimen", by_name(_ENERGY, Document("genes", None, "", "", _check_genes)), specimen)


_PATCH = listed(
    "patch",
    "change",
    MOST_GENES * GENE_BYTES,
    lambda change: parse_record("key of a change", _CHANGE, change),
    "Each has a gene, a byte of it, and that byte's new value.",
)


def _accounted(editor: Editor) -> Editor:
    """Enters what the edit added or took in the ledger."""

    @functools.wraps(editor)
    def edit(draft: Draft, **arguments: object) -> None:
        before = stock(draft.tables, draft.parameters)
        editor(draft, **arguments)
        draft.add_to_totals(energy_supplied=stock(draft.tables, draft.parameters) - before)

    return edit


def _edit(
    label: str, *arguments: Field, genetic: bool = False, check: UseCheck | None = None
) -> Callable[[Editor], Editor]:
    return lambda editor: EDITS.declare(label, *arguments, genetic=genetic, check=check)(_accounted(editor))


def _open_ground(draft: Draft, density: float) -> Sites:
    sites = draft.empty(draft.thinned(density))
    return np.asarray(sites[draft.tables["tiles"]["wall"][sites] == 0])


_ORGANIC = Whole("organic", 200, "Each tile's new organic matter.", 0, MOST_SOIL)
_CHARGE = amount("charge", 200, "Each tile's new charge.", MOST_SOIL)


@_edit("Set soil", _ORGANIC, _CHARGE)
def set_soil(draft: Draft, organic: int, charge: float) -> None:
    """Sets the organic matter and the charge of each tile."""
    draft.tables["tiles"]["organic"][draft.sites] = organic
    draft.tables["tiles"]["charge"][draft.sites] = _CHARGE.encode(charge)


@_edit(
    "Add to soil",
    Whole("organic", 100, "What is added to each tile; it may be negative.", -MOST_SOIL, MOST_SOIL),
    amount("charge", 0, "What is added to each tile; it may be negative.", MOST_SOIL, -MOST_SOIL),
)
def add_soil(draft: Draft, organic: int, charge: float) -> None:
    """Adds to the organic matter and the charge of each tile. Neither falls below 0."""
    for name, added in (("organic", organic), ("charge", _CHARGE.encode(charge))):
        soil = draft.tables["tiles"][name]
        soil[draft.sites] = np.maximum(soil[draft.sites] + added, 0)


@_edit("Build wall")
def build_wall(draft: Draft) -> None:
    """Makes each tile a wall, and kills any cell on it."""
    fell(draft, draft.sites)
    draft.tables["tiles"]["wall"][draft.sites] = 1


@_edit("Remove wall")
def remove_wall(draft: Draft) -> None:
    """Makes each wall open ground again."""
    draft.tables["tiles"]["wall"][draft.sites] = 0


@_edit("Place founders", DENSITY, genetic=True)
def place_founders(draft: Draft, density: float) -> None:
    """Puts a sprout with a random genome, and a clan of its own, on each empty tile."""
    sow(draft, _open_ground(draft, density), _ENERGY.encode(draft.parameters["founder_energy"]), None)


@_edit(
    "Place specimen",
    Document("specimen", None, "The genome to plant.", "a specimen", _check_specimen),
    DENSITY,
    genetic=True,
)
def place_specimen(draft: Draft, specimen: Mapping[str, Any], density: float) -> None:
    """Plants a specimen as a sprout on each empty tile. The sprouts share one new clan."""
    if len(specimen["genes"]) != draft.parameters["genes"]:
        raise InputError(
            f"the specimen has {len(specimen['genes'])} genes, and this world's have {draft.parameters['genes']}"
        )
    genome = np.array(specimen["genes"], np.uint8).reshape(1, -1)
    sow(draft, _open_ground(draft, density), _ENERGY.encode(specimen["energy"]), genome)


@_edit("Kill")
def kill(draft: Draft) -> None:
    """Kills each cell. It leaves its body and its energy on its own tile."""
    fell(draft, draft.sites)


def _check_each_byte_has_one_value(edit: Edit, _: ReadTables | None) -> None:
    values: dict[tuple[int, int], int] = {}
    for change in edit.arguments["patch"]:
        if values.setdefault((change["gene"], change["byte"]), change["value"]) != change["value"]:
            raise InputError(f"the patch gives byte {change['byte']} of gene {change['gene']} two values")


@_edit("Patch genome", _PATCH, genetic=True, check=_check_each_byte_has_one_value)
def patch_genome(draft: Draft, patch: list[dict[str, int]]) -> None:
    """Sets bytes in the genome of each sprout and seed. Those that shared a genome share the new one."""
    cells, genes = draft.tables["cells"], draft.parameters["genes"]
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
    rules, width, spacing = encoded(PARAMETERS, parameters), parameters["width"], parameters["founder_spacing"]
    rows = {"tiles": width * parameters["height"], "totals": 1}
    tables = {name: blank_table(columns, rows.get(name, 0)) for name, columns in TABLES.items()}
    tables["tiles"]["organic"][:], tables["tiles"]["charge"][:] = rules["initial_organic"], rules["initial_charge"]
    x, y = (np.arange(spacing // 2, side if spacing else 0, spacing or 1) for side in (width, parameters["height"]))
    draft = Draft(tables, (y[:, None] * width + x).ravel().astype(np.int32), seed, parameters, 0, 0)
    sow(draft, draft.sites, rules["founder_energy"], None)
    draft.add_to_totals(energy_supplied=stock(tables, parameters))
    return State(seed, parameters, 0, 0, tables)
