"""A taxon of plants is a genome. Its marks are the genome's identity, the mutation that made it, and G."""

import hashlib
from collections.abc import Sequence

import numpy as np

from workbench.models.plants.bodies import carries_genes, genome_rows
from workbench.models.plants.genes import slots
from workbench.models.plants.parameters import MOST_GENES
from workbench.models.plants.tables import GENE_BYTES
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.state import State, Table, row_count, select_rows


def _difference(parent: Sequence[int], child: Sequence[int]) -> str:
    if not 0 < child[2] <= MOST_GENES:
        return "edited by hand"
    (gene, byte), old, new = divmod(child[1] >> 16, GENE_BYTES), child[1] >> 8 & 255, child[1] & 255
    slot = slots(child[2])[byte]
    before, after = slot.meanings[old], slot.meanings[new]
    return f"gene {gene}, {slot.name}: " + (f"still {after}" if before == after else f"{before} → {after}")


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
    genotype=lambda marks: f"genome {marks[0]}",
    difference=_difference,
    contents=_contents,
    barred=lambda state: np.flatnonzero(state.tables["tiles"]["wall"]),
)
