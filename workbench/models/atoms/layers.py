"""What the view can colour the cells and the atoms by."""

from workbench.models.atoms.reactions import DIRECTIONS, TYPE_NAMES
from workbench.sdk.declarations import Layer

TYPE_COLOURS = ("#4fb86a", "#999999", "#e69f00", "#56b4e9", "#dddddd", "#cc79a7", "#d55e00", "#aa4499")
_TYPE_CATEGORIES = tuple(name.removeprefix("type ") for name in TYPE_NAMES)
"""A key is headed "Type" already, and on a small screen it has no room to repeat that."""

CHANNELS = (
    Layer(
        "grid",
        "Grid",
        "The squares of the grid, which rules' patterns refer to.",
        "categorical",
        ("even", "odd"),
        ("#15171b", "#1d2026"),
    ),
    Layer("atoms", "Atoms in the cell", "The atoms whose centres lie in the cell."),
)
TRAITS = (
    Layer("type", "Type", "The atom's type.", "categorical", _TYPE_CATEGORIES, TYPE_COLOURS),
    Layer(
        "molecule",
        "Molecule",
        "A number that the atoms of one molecule share: its first atom's row, from 1.",
        "categorical",
    ),
    Layer("speed", "Speed", "The atom's speed, in cells per step."),
    Layer("mass", "Molecule's mass", "The atoms in its molecule."),
    Layer("age", "Age", "The steps since it was made."),
    Layer("direction", "Direction", "The direction that the atom faces.", "categorical", DIRECTIONS),
)
