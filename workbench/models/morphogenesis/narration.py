"""Morphogenesis in plain words: what a newcomer is told, and the turning points of a run."""

import numpy as np

from workbench.models.morphogenesis.genome import genome_of, names_in
from workbench.sdk.fields import Values
from workbench.sdk.narration import Headline, Sites, Snapshot, TurningPoint, departed

INTRODUCTION = (
    "Each hexagon is a cell of one growing body, and all have the same genes. Cells make morphogens: chemical signals "
    "that seep to their neighbours and switch genes on and off. That is how a cell knows when to divide or change its "
    "type."
)

HEADLINES = (
    Headline("population", "living cells", label_for_one="living cell"),
    Headline("births", "born so far"),
    Headline("deaths", "died so far"),
)


def _at_the_edge(_: Snapshot, after: Snapshot) -> Sites:
    tiles, width, height = after.cells["tile"], after.state.parameters["width"], after.state.parameters["height"]
    return np.asarray(tiles[np.isin(tiles % width, (1, width - 2)) | np.isin(tiles // width, (1, height - 2))])


def _of_type(place: int, identity: int, name: str) -> list[TurningPoint]:
    def now(_: Snapshot, after: Snapshot) -> Sites:
        cells = after.state.tables["cells"]
        return np.asarray(cells["tile"][cells["type"] == identity])

    def last_stand(before: Snapshot, after: Snapshot) -> Sites:
        return now(after, before)

    count, gone = f"type_{place}", f"No cell of the type “{name}” is left"
    return [
        TurningPoint("first", f"The first cell of the type “{name}”", count, 1, where=now),
        TurningPoint("extinction", gone, count, 0, falling=True, again_from=5, where=last_stand),
    ]


def turning_points(parameters: Values) -> list[TurningPoint]:
    types = names_in(genome_of(parameters), "types").items()
    return [
        *(point for place, (identity, name) in enumerate(types) for point in _of_type(place, identity, name)),
        TurningPoint("first", "The first cell dies", "deaths", 1, where=departed),
        TurningPoint("edge", "The body reaches the edge of the grid", "edge_cells", 1, where=_at_the_edge),
        TurningPoint("extinction", "The body dies", "population", 0, falling=True, again_from=1, where=departed),
    ]
