"""One tile and its cell in words and numbers, for the inspector."""

import functools
from collections.abc import Mapping, Sequence

from workbench.models.plants import genes
from workbench.models.plants.genomes import ByteChange, Specimen
from workbench.models.plants.heredity import patch_toward, silencing
from workbench.models.plants.memory import Memory
from workbench.models.plants.parameters import UNIT
from workbench.models.plants.tables import CELL_FIELDS, DIRECTIONS, SEED, SPROUT, WALL
from workbench.sdk.fields import Choice, Field, Values, Whole
from workbench.sdk.inspection import Change, Description, Node


@functools.cache
def _field(slot: genes.Slot) -> Field:
    if slot.meanings[0].isdecimal():
        return Whole(slot.name, None, "The condition's parameter.", 0, 255)
    return Choice(slot.name, None, "", tuple(dict.fromkeys(slot.meanings)))


def _byte_node(gene: int, place: int, slot: genes.Slot, value: int) -> Node:
    def change(meaning: object) -> Change:
        patch = [ByteChange(gene=gene, byte=place, value=slot.meanings.index(str(meaning)))]
        return Change("", "patch_genome", {"patch": patch})

    return Node(slot.name, slot.meanings[value], field=_field(slot), change=change)


def _genome_node(genome: Sequence[Sequence[int]], active: int) -> Node:
    slots = genes.slots(len(genome))
    nodes = [
        Node(
            f"Gene {number}:",
            genes.sentence(gene, slots),
            children=[_byte_node(number, place, slots[place], gene[place]) for place in genes.used_places(gene)],
            knockout=Change(f"Knock out gene {number}", "patch_genome", {"patch": silencing(number)}),
            prose=True,
            marked=number == active,
        )
        for number, gene in enumerate(genome)
    ]
    return Node(
        "genome", f"gene {active} is active", "Open a gene to change it, or use the Plant panel.", nodes, expanded=True
    )


def _cell_node(stored: Mapping[str, int], *, expanded: bool) -> Node:
    values = {name: field.decode(stored[name]) for name, field in CELL_FIELDS.items()}
    for mask in ("children", "feed"):
        values[mask] = ", ".join(name for bit, name in enumerate(DIRECTIONS) if stored[mask] >> bit & 1) or "none"
    facts = [Node(name, values[name], field.help) for name, field in CELL_FIELDS.items()]
    return Node("cell", f"{values['type']} of clan {values['clan']}", children=facts, expanded=expanded)


def describe(memory: Memory, world: int, site: int, parameters: Values) -> Description:
    def on_site(name: str) -> int:
        return int(memory.read_item(world, name, site))

    kind = on_site("type")
    y, x = divmod(site, memory.width)
    soil = [Node("organic", on_site("organic"), "O."), Node("charge", on_site("charge") / UNIT, "C.")]
    tile = Node("tile", f"{x}, {y} (wall)" if kind == WALL else f"{x}, {y}", children=soil, expanded=kind >= WALL)
    if kind >= WALL:
        return Description([tile])

    cell = {name: on_site(name) for name in CELL_FIELDS}
    if kind not in (SPROUT, SEED):
        note = Node(
            "genome:", "Only sprouts and seeds carry the genes. The Plant panel shows this plant's.", prose=True
        )
        return Description([note, _cell_node(cell, expanded=True), tile], cell["id"])

    genome = memory.genome_at(world, site)
    nodes = [_cell_node(cell, expanded=False), tile, _genome_node(genome, cell["gene"])]
    specimen = Specimen(energy=parameters["founder_energy"], genes=genome)
    return Description(nodes, cell["id"], specimen=specimen, patch=patch_toward(genome))
