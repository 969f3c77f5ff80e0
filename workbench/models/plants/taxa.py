"""A taxon of plants is a genome. One that a mutation began also keeps that mutation."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from workbench.models.plants.bodies import carries_genes, genome_rows
from workbench.models.plants.genes import slots
from workbench.models.plants.heredity import PlantsHeredity
from workbench.models.plants.parameters import MOST_GENES
from workbench.models.plants.tables import CELL_FIELDS, GENE_BYTES
from workbench.sdk.fields import Whole, by_name
from workbench.sdk.genealogy import Genealogy, Marks
from workbench.sdk.state import State, Table, row_count, select_rows

_MUTATION = by_name(
    Whole("genes", None, "G, if a mutation began it, and otherwise 0.", 0, MOST_GENES, dtype="u1"),
    Whole("mutated_gene", None, "The gene that the mutation changed.", 0, MOST_GENES - 1, dtype="u1"),
    Whole("mutated_byte", None, "The byte of that gene.", 0, GENE_BYTES - 1, dtype="u1"),
    Whole("old_value", None, "What that byte was.", 0, 255, dtype="u1"),
    Whole("new_value", None, "What it became.", 0, 255, dtype="u1"),
)


def _difference(_: Marks, child: Marks) -> str:
    if not child["genes"]:
        return "edited by hand"
    slot = slots(child["genes"])[child["mutated_byte"]]
    before, after = slot.meanings[child["old_value"]], slot.meanings[child["new_value"]]
    change = f"still {after}" if before == after else f"{before} → {after}"
    return f"gene {child['mutated_gene']}, {slot.name}: {change}"


def _unpack_marks(genome: NDArray[np.int64], mutation: NDArray[np.int64], genes: NDArray[np.int64]) -> Table:
    """A mutation was packed as its place in the genome, above a byte each for the old value and the new."""
    gene, byte = np.divmod(mutation >> 16, GENE_BYTES)
    return {
        "genome": genome,
        "genes": genes,
        "mutated_gene": gene,
        "mutated_byte": byte,
        "old_value": mutation >> 8 & 255,
        "new_value": mutation & 255,
    }


def _contents(state: State) -> list[Table]:
    """A genome counts by its bytes, since a patch gives it a new identity even if it changes none of them."""
    tiles, cells = state.tables["tiles"], state.tables["cells"]
    carriers = select_rows(cells, carries_genes(cells["type"]))
    genomes = genome_rows(state.tables, state.parameters)
    hashes = np.frombuffer(b"".join(hashlib.sha256(genome.tobytes()).digest()[:8] for genome in genomes), np.int64)
    places = np.searchsorted(state.tables["genomes"]["genome"], carriers["genome"])
    return [
        tiles | {"tile": np.arange(row_count(tiles))},
        {name: column for name, column in cells.items() if name != "genome"},
        {"tile": carriers["tile"], "genes": hashes[places]},
    ]


GENEALOGY = Genealogy(
    marks=by_name(CELL_FIELDS["genome"]),
    origin_marks=_MUTATION,
    genotype=lambda marks: f"genome {marks['genome']}",
    difference=_difference,
    contents=_contents,
    barred=lambda state: np.flatnonzero(state.tables["tiles"]["wall"]),
    heredity=PlantsHeredity(),
    unpack_marks=_unpack_marks,
)
