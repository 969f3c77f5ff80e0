"""Plants in plain words: what a newcomer is told, and the turning points of a run."""

import numpy as np

from workbench.models.plants.tables import TABLES, TYPES
from workbench.sdk.declarations import Kinship, Noun
from workbench.sdk.narration import Headline, Sites, Snapshot, TurningPoint, lineage_turning_points

CELL = Noun("cell", "cells")
CLAN = Kinship("clan", Noun("clan", "clans"))

INTRODUCTION = (
    "Each dot is one cell of a plant. Leaves gather light, roots and antennas feed on the soil, and wood passes energy "
    "on. Sprouts follow their genes to grow new cells and seeds. Genes mutate, and those that work "
    "spread: a clan is all that descends from one founder. The dead enrich the soil, and too much poisons it."
)

HEADLINES = (
    Headline("population", "living cells", label_for_one="living cell"),
    Headline("organisms", "plants", label_for_one="plant"),
    Headline("clans", "clans left", label_for_one="clan left"),
    Headline("dominant_clan_share", "in the largest clan", is_share=True),
    Headline("occupancy", "of the ground covered", is_share=True),
    Headline("seeds", "seeds", label_for_one="seed"),
)


def _first(cell_type: str, statistic: str) -> TurningPoint:
    def where(_: Snapshot, after: Snapshot) -> Sites:
        return np.asarray(after.cells["tile"][after.cells["type"] == TYPES.index(cell_type)])

    return TurningPoint("first", f"The first {cell_type}", statistic, 1, where=where)


def _poisoning(soil: str, words: str) -> TurningPoint:
    def where(_: Snapshot, after: Snapshot) -> Sites:
        state = after.state
        return np.flatnonzero(
            TABLES["tiles"][soil].decode_array(state.tables["tiles"][soil]) >= state.parameters[f"{soil}_poison"]
        )

    text = f"{words} poisons a tenth of the ground"
    return TurningPoint("poisoning", text, f"{soil}_poisoned", 0.1, again_from=0.05, where=where)


TURNING_POINTS = (
    _first("leaf", "leaves"),
    _first("root", "roots"),
    _first("antenna", "antennas"),
    _first("seed", "seeds"),
    _poisoning("organic", "Organic matter"),
    _poisoning("charge", "Charge"),
    *lineage_turning_points(CLAN, CELL, count="clans", largest_share="dominant_clan_share"),
)
