"""Microcosm in plain words: what a newcomer is told, and the turning points of a run."""

import numpy as np

from workbench.models.microcosm.tables import ENZYME_TYPES, enzyme_owners
from workbench.sdk.declarations import Kinship, Noun
from workbench.sdk.narration import Headline, Sites, Snapshot, TurningPoint, lineage_turning_points

CELL = Noun("cell", "cells")
LINEAGE = Kinship("lineage", Noun("lineage", "lineages"))

INTRODUCTION = (
    "Each dot is a living cell, coloured by its lineage: the founder that it descends from. Cells feed on molecules, "
    "divide and mutate, and some come to eat others. The background is enval, a value of the environment that is "
    "rather like temperature. Each cell works best at its own enval, and changes the enval around it as it feeds."
)

HEADLINES = (
    Headline("population", "living cells", label_for_one="living cell"),
    Headline("lineages", "lineages left", label_for_one="lineage left"),
    Headline("dominant_lineage_share", "in the largest lineage", is_share=True),
    Headline("mean_generation", "generations deep", label_for_one="generation deep"),
    Headline("mean_enzymes", "enzymes in a cell", label_for_one="enzyme in a cell"),
    Headline("predations", "cells eaten so far", label_for_one="cell eaten so far"),
)


def _armed(_: Snapshot, after: Snapshot) -> Sites:
    return np.asarray(after.cells["tile"][after.cells["attack"] > 0])


def _killer(before: Snapshot, after: Snapshot) -> Sites:
    """A predator takes its prey's enzymes, so it is the armed cell that has gained most."""
    earlier = dict(zip(before.cells["id"].tolist(), before.cells["enzyme_count"].tolist(), strict=True))
    usual = np.median(before.cells["enzyme_count"]) if earlier else 0
    cells, armed = after.cells, np.flatnonzero(after.cells["attack"] > 0).tolist()

    def gain(row: int) -> float:
        return float(
            cells["enzyme_count"][row] - earlier.get(cells["id"][row], earlier.get(cells["parent"][row], usual))
        )

    return np.asarray(cells["tile"][sorted(armed, key=gain)[-1:]])


def _transmuting(_: Snapshot, after: Snapshot) -> Sites:
    cells, enzymes = after.state.tables["cells"], after.state.tables["enzymes"]
    is_transmutase = enzymes["enzyme_type"] == ENZYME_TYPES.index("transmutase")
    return np.asarray(cells["tile"][enzyme_owners(cells)[is_transmutase]])


TURNING_POINTS = (
    TurningPoint("first", "The first cell that can attack", "attackases", 1, where=_armed),
    TurningPoint("first", "The first predator eats another cell", "predations", 1, where=_killer),
    TurningPoint(
        "first", "The first cell that can turn one element into another", "transmutases", 1, where=_transmuting
    ),
    *lineage_turning_points(LINEAGE, CELL, count="lineages", largest_share="dominant_lineage_share"),
)
