"""A taxon of plants is a genome. Its marks are the genome's identity, the mutation that made it, and G."""

from collections.abc import Sequence

from workbench.models.genealogy import Genealogy
from workbench.models.plants.columns import GENE_BYTES
from workbench.models.plants.genes import slots
from workbench.models.plants.parameters import MOST_GENES


def _difference(parent: Sequence[int], child: Sequence[int]) -> str:
    if not 0 < child[2] <= MOST_GENES:
        return "edited by hand"
    (gene, byte), old, new = divmod(child[1] >> 16, GENE_BYTES), child[1] >> 8 & 255, child[1] & 255
    slot = slots(child[2])[byte]
    before, after = slot.meanings[old], slot.meanings[new]
    return f"gene {gene}, {slot.name}: " + (f"still {after}" if before == after else f"{before} → {after}")


GENEALOGY = Genealogy(lambda marks: f"genome {marks[0]}", _difference)
