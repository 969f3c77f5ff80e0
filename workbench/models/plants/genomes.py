"""Genomes as JSON data: specimens, and patches."""

from collections.abc import Mapping
from typing import TypedDict

from workbench.errors import InputError, quoted
from workbench.models.plants.parameters import MOST_GENES, MOST_SOIL, amount
from workbench.models.plants.tables import GENE_BYTES
from workbench.sdk.field_values import parse_record
from workbench.sdk.fields import Document, Whole, by_name, listed


class Specimen(TypedDict):
    energy: float
    genes: list[list[int]]
    """The bytes of each gene."""


class ByteChange(TypedDict):
    """A patch is a list of these."""

    gene: int
    byte: int
    value: int


_BYTE = Whole("a gene's byte", None, "", 0, 255)
ENERGY = amount("energy", 500, "The sprout's energy.", MOST_SOIL)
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


def check_specimen(specimen: object) -> Specimen:
    if not isinstance(specimen, Mapping):
        raise InputError(
            "a plant's specimen is a table of its energy and its genes, as genome.specimen() and library.read(name) "
            f"give, not {quoted(specimen)}"
        )
    if specimen.get("energy") is None:
        specimen = {**specimen, "energy": ENERGY.default}
    given = parse_record("key of a specimen", by_name(ENERGY, Document("genes", None, "", "", _check_genes)), specimen)
    return Specimen(energy=given["energy"], genes=given["genes"])


PATCH = listed(
    "patch",
    "change",
    MOST_GENES * GENE_BYTES,
    lambda change: parse_record("key of a change", _CHANGE, change),
    "Each has a gene, a byte of it, and that byte's new value.",
)
