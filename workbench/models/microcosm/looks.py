"""How Microcosm is drawn, and what each thing that is drawn means."""

from workbench.models.microcosm.tables import ELEMENTS, ENZYME_SLOTS
from workbench.sdk.columns import TILE
from workbench.sdk.fields import Switch, Whole, by_name
from workbench.sdk.looks import ALWAYS, BODIES, MARKS, MOLECULES, ORGANELLES, Looks, Shape, Symbol

MARK_TICKS = 40
"""How long a mark takes to fade."""
HALF_SIZE_ENERGY = 2
"""A cell with this much energy has about half of the greatest area."""
HALF_ARMOUR_LEVEL = 150
"""At this level of attack or defence, spikes or a wall are half as large as they can be."""
MOST_SHOWN = 8
"""The molecules that are drawn on one tile, and in one cell."""
MOST_ATOMS_SHOWN = 12
"""A larger molecule is drawn with this many atoms, in the proportions of its elements."""

ELEMENT_COLOURS = dict(zip(ELEMENTS, ("#dfe6ee", "#4aa8ff", "#ffd23f", "#ff6b57", "#c792ff", "#2fd6a3"), strict=True))
ENZYME_COLOURS = {
    "anabolase": "#7ddc6f",
    "catabolase": "#ffa24d",
    "transmutase": "#d69cff",
    "attackase": "#ff5d5d",
    "defensase": "#a9d6f5",
}

_A_CELL = "#56b4e9"


def _organelle(name: str, shape: Shape, does: str) -> Symbol:
    return Symbol(f"{name.capitalize()}: {does}", shape, ENZYME_COLOURS[name], ORGANELLES, group="Enzymes")


ORGANELLE_SYMBOLS = (
    _organelle("anabolase", "stack", "joins molecules"),
    _organelle("catabolase", "capsule", "splits molecules"),
    _organelle("transmutase", "diamond", "changes an atom"),
    _organelle("attackase", "triangle", "attacks"),
    _organelle("defensase", "shield", "defends"),
)
"""In the order of ENZYME_TYPES."""

ATOM_SYMBOLS = tuple(
    Symbol(element, "ball", colour, MOLECULES, group="Atoms, joined in molecules")
    for element, colour in ELEMENT_COLOURS.items()
)

BIRTH = Symbol("A birth; dots lead to the parent", "bud", "#d8ffe6", MARKS, group="Marks", is_mark=True)
KILL = Symbol("A cell was eaten", "burst", "#ff3b30", MARKS, group="Marks", is_mark=True)
MEAL = Symbol("The meal goes to the predator", "arrow", "#ff3b30", BODIES, group="Marks", is_mark=True)
DEATH = Symbol("Any other death", "cross", "#b9bec7", MARKS, group="Marks", is_mark=True)
GAIN = Symbol("The inspected cell gains by a reaction", "rays", "#ffe45c", BODIES, group="Marks", is_mark=True)
COST = Symbol("It pays for a reaction", "ring", "#8fd0ff", BODIES, group="Marks", is_mark=True)

SYMBOLS = (
    Symbol("A colony of cells", "colony", _A_CELL, ALWAYS, until=BODIES, group="Cells"),
    Symbol("Higher and brighter: more energy", "relief", _A_CELL, ALWAYS, until=BODIES, group="Cells"),
    Symbol("Size: energy", "sizes", _A_CELL, BODIES, group="Cells"),
    Symbol("Spikes: attack", "spiked", ENZYME_COLOURS["attackase"], BODIES, group="Cells"),
    Symbol("A pale coat: defence", "walled", _A_CELL, BODIES, group="Cells"),
    Symbol("A wall that nothing crosses", "bricks", "#7d828c", ALWAYS, group="Ground"),
    *ORGANELLE_SYMBOLS,
    *ATOM_SYMBOLS,
    *(BIRTH, KILL, MEAL, DEATH, GAIN, COST),
)


def _until(what: str) -> Whole:
    help = f"The tick by which the mark of the tile's last {what} has faded."
    return Whole(f"{what}_until", None, help, 0, 2**32 - 1, dtype="u4")


RECENT_COLUMNS = by_name(
    _until("death"),
    _until("reaction"),
    Whole("killer", None, "The place in its 3 × 3 block of the cell that ate it; 4 for none.", 0, 8, dtype="u1"),
    Whole("slot", None, "The place of that reaction's enzyme in the genome.", 0, ENZYME_SLOTS - 1, dtype="u1"),
    Switch("gained", None, "Whether the reaction gave the cell energy.", dtype="u1"),
)

LOOKS = Looks(
    symbols=SYMBOLS,
    colonies=True,
    traces_descendants=True,
    smooth_channels=["enval"],
    recent={"tile": TILE, **RECENT_COLUMNS},
)
