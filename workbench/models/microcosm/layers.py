"""What the view can show of a world."""

from workbench.models.microcosm.tables import ELEMENTS, GENES
from workbench.sdk.declarations import Layer

CHANNELS = (
    Layer("enval", "Enval", "The signed field that cells draw energy from.", "diverging"),
    Layer("occupancy", "Occupancy", "1 where there is a cell."),
    Layer("mass", "Molecular mass", "The atoms lying on the tile."),
    Layer("molecules", "Molecule count", "The molecules lying on the tile."),
    Layer("bond_energy", "Bond energy", "The energy in the bonds of the molecules lying on the tile."),
    # The kernel that measures channels expects the elements last.
    *(Layer(f"element_{e.lower()}", f"Element {e}", f"The atoms of {e} lying on the tile.") for e in ELEMENTS),
)

TRAITS = (
    Layer("lineage", "Lineage", "The founder that it descends from.", "categorical"),
    Layer("energy", "Energy", "Its store of energy."),
    Layer("age", "Age", "The ticks since it was born."),
    Layer("generation", "Generation", "The divisions between its founder and itself."),
    Layer("enzyme_count", "Enzyme count", "The enzymes in its genome."),
    Layer("attack", "Attack", "The sum of its attackases' levels."),
    Layer("defense", "Defence", "The sum of its defensases' levels."),
    Layer("timer", "Starvation timer", "It dies when this passes its decay time."),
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
