"""What the view can show of a world."""

from workbench.models.plants.tables import TYPES
from workbench.sdk.declarations import Layer

TYPE_COLOURS = dict(zip(TYPES, ("#ffe93d", "#55b84e", "#5aa7f7", "#e0664a", "#94764f", "#f3e9ff"), strict=True))

CHANNELS = (
    Layer(
        "poison",
        "Poison",
        "Poisoned tiles, and walls.",
        "categorical",
        ("clean", "organic poison", "charge poison", "both poisons", "wall"),
        ("#1b1916", "#57291c", "#1f2f5e", "#4f2657", "#7d828c"),
    ),
    Layer(
        "organic",
        "Organic matter",
        "The organic matter in the soil. Roots feed on it, and leaves gain more where it is rich.",
    ),
    Layer("charge", "Charge", "The charge in the soil. Antennas and lone sprouts feed on it."),
)

TRAITS = (
    Layer(
        "type",
        "Cell type",
        "What kind of cell it is.",
        "categorical",
        TYPES,
        tuple(TYPE_COLOURS.values()),
    ),
    Layer("clan", "Clan", "The founder that it descends from.", "categorical"),
    Layer("energy", "Energy", "Its store of energy."),
    Layer("age", "Age", "The ticks since it was born."),
    Layer("level", "Level", "Its depth in the plant."),
    Layer("life", "Life", "How many more ticks of hunger would kill the cell."),
    Layer("organism", "Organism", "The tile of the cell at the base of its plant.", "categorical"),
)
