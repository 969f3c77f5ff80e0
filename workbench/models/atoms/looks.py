"""How atoms are drawn, and what each shape means."""

from workbench.models.atoms.layers import TYPE_COLOURS
from workbench.sdk.looks import ALWAYS, Looks, Symbol

LOOKS = Looks(
    symbols=(
        Symbol("An atom", "bead", TYPE_COLOURS[0], ALWAYS, group="Atoms"),
        Symbol("Its heading, and its handedness", "pointer", TYPE_COLOURS[0], ALWAYS, group="Atoms"),
        Symbol("A bond", "link", "#f2f2f2", ALWAYS, group="Atoms"),
    ),
    backdrops=["grid"],
)
