"""Plants' genomes along a line of descent: the bytes that changed, and genomes with one put back or a gene silenced."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from workbench.errors import InputError
from workbench.models.plants import genes
from workbench.models.plants.bodies import carries_genes
from workbench.models.plants.genomes import ByteChange
from workbench.sdk.fields import Values
from workbench.sdk.heredity import Alignment, Ancestor, Difference, HeredityOfTaxa, Specimen
from workbench.sdk.inspection import Change
from workbench.sdk.regions import Sites
from workbench.sdk.state import State


def silencing(gene: int) -> list[ByteChange]:
    """Leaves the gene with no condition and nothing to grow."""
    return [ByteChange(gene=gene, byte=place, value=255) for place in (*genes.GROWTH_PLACES, *genes.CONDITION_PLACES)]


def _patched(specimen: Specimen, patch: Sequence[ByteChange]) -> Specimen:
    """It shares the genes that stay the same, as a long line has thousands of genomes."""
    genome = list(specimen["genes"])
    for change in patch:
        genome[change["gene"]] = gene = list(genome[change["gene"]])
        gene[change["byte"]] = change["value"]
    return {**specimen, "genes": genome}


def _acts_alike(one: Specimen, other: Specimen, gene: int) -> bool:
    """Whether a gene means the same in both, in every byte that it uses."""
    slots = genes.slots(len(one["genes"]))
    first, second = (
        {place: slots[place].meanings[stored[place]] for place in genes.used_places(stored)}
        for stored in (one["genes"][gene], other["genes"][gene])
    )
    return first == second


class _Bytes(Alignment):
    """A difference's values are those of one byte."""

    def __init__(self, ancestors: Sequence[Ancestor]) -> None:
        self._last = ancestors[-1].specimen
        self._slots = genes.slots(len(self._last["genes"]))
        self._places: dict[str, tuple[int, int]] = {}
        """The gene and the byte of each locus."""
        self.differences = found = []
        for ancestor, (old, new) in enumerate(pairwise(np.array(one.specimen["genes"]) for one in ancestors), 1):
            for gene, byte in np.argwhere(old != new).tolist():
                values = int(old[gene, byte]), int(new[gene, byte])
                found.append(Difference(ancestor, f"gene {gene}", self._slots[byte].name, *values))
                self._places[found[-1].locus] = gene, byte

    def words(self, difference: Difference) -> str:
        meanings = self._slots[self._places[difference.locus][1]].meanings
        before, after = (meanings[int(value or 0)] for value in (difference.before, difference.after))
        return f"still {after}" if before == after else f"{before} → {after}"

    def reverted(self, difference: Difference) -> Specimen:
        gene, byte = self._places[difference.locus]
        if self._last["genes"][gene][byte] != difference.after:
            raise InputError("it has changed again since")
        specimen = _patched(self._last, [ByteChange(gene=gene, byte=byte, value=int(difference.before or 0))])
        if _acts_alike(specimen, self._last, gene):
            raise InputError("the gene does the same without it")
        return specimen

    def is_amount(self, difference: Difference) -> bool:
        return False


class PlantsHeredity(HeredityOfTaxa):
    # A shot feeds a cell with the shooter's genome and kills any other, so a new identity has an effect of its own.
    sham = Change("", "patch_genome", {"patch": []})

    def mutated(self, specimen: Specimen, marks: Mapping[str, int]) -> Specimen:
        change = ByteChange(gene=marks["mutated_gene"], byte=marks["mutated_byte"], value=marks["new_value"])
        return _patched(specimen, [change])

    def align(self, ancestors: Sequence[Ancestor], parameters: Values) -> Alignment:
        return _Bytes(ancestors)

    def knockouts(self, specimen: Specimen) -> Mapping[str, Specimen | str]:
        silenced = [_patched(specimen, silencing(gene)) for gene in range(len(specimen["genes"]))]
        return {
            f"gene {gene}": "it does nothing as it is" if _acts_alike(without, specimen, gene) else without
            for gene, without in enumerate(silenced)
        }

    def transplant(self, specimen: Specimen, state: State, sites: Sites) -> list[tuple[Change, Sites]]:
        return [(Change("", "patch_genome", {"patch": patch_toward(specimen["genes"])}), sites)]

    def carriers(self, state: State) -> Sites:
        cells = state.tables["cells"]
        return np.asarray(cells["tile"][carries_genes(cells["type"])])


def patch_toward(genome: Sequence[Sequence[int]]) -> list[ByteChange]:
    """The patch that gives any cell this genome."""
    return [
        ByteChange(gene=number, byte=place, value=value)
        for number, gene in enumerate(genome)
        for place, value in enumerate(gene)
    ]
