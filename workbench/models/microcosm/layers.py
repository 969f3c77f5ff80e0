"""What the view can show of a world."""

from workbench.models.microcosm.tables import ELEMENTS, GENES
from workbench.sdk.declarations import Layer

CHANNELS = (
    Layer(
        "enval", "Enval", "A value of the environment, rather like temperature. Cells draw energy from it.", "diverging"
    ),
    Layer("occupancy", "Occupancy", "1 where there is a cell."),
    Layer("mass", "Molecular mass", "The atoms lying on the tile."),
    Layer("molecules", "Molecule count", "The molecules lying on the tile."),
    Layer("bond_energy", "Bond energy", "The energy in the bonds of the molecules lying on the tile."),
    # The kernel that measures channels expects the landscape's next, from the walls on, and the elements last.
    Layer("wall", "Walls", "1 where there is a wall.", range=(0, 1)),
    Layer("flow_rate", "Flow rate", "The chance that the tile is washed out in this tick."),
    Layer("feed", "Feed", "The atoms that a refill of the tile brings, on average, or 0 if it has no flow."),
    Layer("held_enval", "Held enval", "The target of the tile's enval in this tick, or 0 if it has none.", "diverging"),
    Layer("hold_rate", "Hold rate", "The share of the way to its target that the tile's enval moves in this tick."),
    *(Layer(f"element_{e.lower()}", f"Element {e}", f"The atoms of {e} lying on the tile.") for e in ELEMENTS),
)

TRAITS = (
    Layer("lineage", "Lineage", "The founder that the cell descends from.", "categorical"),
    Layer("energy", "Energy", "The cell's store of energy."),
    Layer("age", "Age", "The ticks since the cell was born."),
    Layer("generation", "Generation", "The number of divisions between the cell and its founder."),
    Layer("enzyme_count", "Enzyme count", "The number of enzymes in the cell's genome."),
    Layer("attack", "Attack", "The sum of its attackases' levels."),
    Layer("defense", "Defence", "The sum of its defensases' levels."),
    Layer(
        "timer",
        "Starvation timer",
        "It rises while the cell starves or is stressed. The cell dies when it passes decay_time.",
    ),
    *(
        Layer(
            name,
            name.replace("_", " ").capitalize(),
            gene.help,
            "diverging" if name == "optimal_enval" else "sequential",
        )
        for name, gene in GENES.items()
    ),
)
