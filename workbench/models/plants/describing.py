"""One tile and its cell in words and numbers, for the inspector."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.models.plants import genes
from workbench.models.plants.tables import CELL_FIELDS, DIRECTIONS
from workbench.sdk.fields import Choice, Field, Values, Whole
from workbench.sdk.inspection import Change, Description, Node


@functools.cache
def _field(slot: genes.Slot) -> Field:
    if slot.meanings[0].isdecimal():
        return Whole(slot.name, None, "The condition's parameter.", 0, 255)
    return Choice(slot.name, None, "", tuple(dict.fromkeys(slot.meanings)))


def _byte_node(gene: int, place: int, slot: genes.Slot, value: int) -> Node:
    def change(meaning: object) -> Change:
        return Change(
            "", "patch_genome", {"patch": [{"gene": gene, "byte": place, "value": slot.meanings.index(str(meaning))}]}
        )

    return Node(slot.name, slot.meanings[value], field=_field(slot), change=change)


def _silencing(gene: int) -> Change:
    """With no condition and nothing to grow."""
    patch = [{"gene": gene, "byte": place, "value": 255} for place in (0, 1, 2, 3, 5)]
    return Change(f"Knock out gene {gene}", "patch_genome", {"patch": patch})


def _genome_node(genome: Sequence[Sequence[int]], active: int) -> Node:
    slots = genes.slots(len(genome))
    nodes = [
        Node(
            f"Gene {number}:",
            genes.sentence(gene, slots),
            children=[_byte_node(number, place, slots[place], gene[place]) for place in genes.used_places(gene)],
            knockout=_silencing(number),
            prose=True,
            marked=number == active,
        )
        for number, gene in enumerate(genome)
    ]
    return Node("genome", f"gene {active} is active", "Open a gene to change it.", nodes, expanded=True)


def describe(
    tile: Node, cell: Mapping[str, Any] | None, genome: list[list[int]] | None, parameters: Values
) -> Description:
    if cell is None:
        return Description([tile])
    values = dict(cell)
    for mask in ("children", "feed"):
        values[mask] = ", ".join(name for bit, name in enumerate(DIRECTIONS) if cell[mask] >> bit & 1) or "none"
    facts = [Node(name, values[name], field.help) for name, field in CELL_FIELDS.items()]
    summary = Node("cell", f"{cell['type']} of clan {cell['clan']}", children=facts, expanded=genome is None)
    if genome is None:
        note = Node("genome:", "Only sprouts and seeds carry the genes. Click one at a tip of the plant.", prose=True)
        return Description([note, summary, tile], cell["id"])
    patch = [{"gene": g, "byte": b, "value": value} for g, gene in enumerate(genome) for b, value in enumerate(gene)]
    specimen = {"energy": parameters["founder_energy"], "genes": genome}
    return Description([summary, tile, _genome_node(genome, cell["gene"])], cell["id"], None, specimen, patch)
