"""Atoms in plain words: what a newcomer is told, and the turning points of a run."""

import numpy as np

from workbench.models.atoms.reactions import TYPE_NAMES
from workbench.sdk.narration import Headline, Sites, Snapshot, TurningPoint

INTRODUCTION = (
    "Each disc is an atom, coloured by its type, and bonded atoms move together as a molecule. An atom reacts when its "
    "neighbours match a pattern. With the right reactions, a molecule swims about, finds food and digests it."
)

HEADLINES = (
    Headline("population", "atoms", label_for_one="atom"),
    Headline("food", "atoms of food left", label_for_one="atom of food left"),
    Headline("food_eaten", "eaten so far"),
)

_FOOD = TYPE_NAMES.index("food")


def _eaten(before: Snapshot, after: Snapshot) -> Sites:
    """Where the atoms stood that are food no longer."""
    still_food = after.cells["id"][after.cells["type"] == _FOOD]
    was_food = before.cells["type"] == _FOOD
    return np.asarray(before.cells["tile"][was_food & ~np.isin(before.cells["id"], still_food)])


TURNING_POINTS = (
    TurningPoint("meal", "The first food is eaten", "food_eaten", 1, where=_eaten),
    *(
        TurningPoint("meal", f"{count:,} atoms of food have been eaten", "food_eaten", count, where=_eaten)
        for count in (10, 30, 100, 300, 1000)
    ),
    TurningPoint("famine", "The food runs out", "food", 0, falling=True, again_from=1, where=_eaten),
)
