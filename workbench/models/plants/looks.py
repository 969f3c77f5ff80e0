"""How plants are drawn, and what each shape means."""

from workbench.models.plants.layers import TYPE_COLOURS
from workbench.sdk.looks import ALWAYS, BODIES, Looks, Shape, Symbol

_MEANINGS: dict[str, tuple[Shape, str]] = {
    "sprout": ("sprout", "Sprout: runs the genome"),
    "leaf": ("leaf", "Leaf: gains from light"),
    "antenna": ("antenna", "Antenna: takes in charge"),
    "root": ("root", "Root: takes in organic matter"),
    "wood": ("knot", "Wood: passes energy on"),
    "seed": ("seed", "Seed: waits or flies, then sprouts"),
}

SYMBOLS = tuple(
    Symbol(_MEANINGS[name][1], _MEANINGS[name][0], colour, BODIES, group="Cells")
    for name, colour in TYPE_COLOURS.items()
)
"""In the order of TYPES."""

LOOKS = Looks(
    symbols=(
        *SYMBOLS,
        Symbol("A stem, from parent to child", "link", TYPE_COLOURS["wood"], BODIES, group="Cells"),
        Symbol("A wall", "bricks", "#7d828c", ALWAYS, group="Ground"),
    )
)
