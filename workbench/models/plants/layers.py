"""What the view can show of a world."""

from workbench.models.plants.tables import TYPES
from workbench.sdk.declarations import Layer

CHANNELS = (
    Layer(
        "poison",
        "Poison",
        "Poisoned tiles, and walls.",
        "categorical",
        ("clean", "organic poison", "charge poison", "both poisons", "wall"),
        ("#f6f3ec", "#ffe0c9", "#ccccff", "#e6c0e0", "#8a6a4a"),
    ),
    Layer("organic", "Organic matter", "O, which feeds roots and lights leaves."),
    Layer("charge", "Charge", "C, which feeds antennas and lone sprouts."),
)

TRAITS = (
    Layer(
        "type",
        "Cell type",
        "What kind of cell it is.",
        "categorical",
        TYPES,
        ("#fffdb7", "#00ff00", "#0000ff", "#ff0000", "#3c3c3c", "#eae8b6"),
    ),
    Layer("clan", "Clan", "The founder that it descends from.", "categorical"),
    Layer("energy", "Energy", "Its store of energy."),
    Layer("age", "Age", "The ticks since it was born."),
    Layer("level", "Level", "Its depth in the plant."),
    Layer("life", "Life", "The hungry ticks that it has left."),
    Layer("organism", "Organism", "The tile of the cell at the base of its plant.", "categorical"),
)
