"""What is measured of the preset `wild`, in its slow test and in benchmarks/wild_hour.py."""

import numpy as np

from workbench.analysis.figures import CURVE_COLOURS, Axis, Figure, Graph, Line

HUNTERS_ATTACK = 20_000
LEADING_SHARE = 0.25


def look(batch, world):
    """The prey, the hunters, and the tick at which the youngest clade arose that has a quarter of the prey."""
    cells = batch.engine.cells(world, ["attack", "lineage"])
    is_hunter = cells["attack"] > HUNTERS_ATTACK
    prey, taxa = (~is_hunter).sum(), batch.tracer(world).counted()[0]
    leads = (taxa["clade_cells"] > LEADING_SHARE * prey) & ~np.isin(taxa["kin"], cells["lineage"][is_hunter])
    return prey, is_hunter.sum(), taxa["origin"][leads].max(initial=0)


def replacements(origins):
    """At each look, whether a clade has come to lead that is younger than any that led before."""
    return np.diff(np.maximum.accumulate(origins, axis=-1), prepend=0) > 0


def figure(ticks, looks):
    prey, hunters, origins = np.transpose(looks)
    counts = [
        Line(ticks, prey, label="prey", colour=CURVE_COLOURS[2]),
        Line(ticks, hunters, label="hunters", colour=CURVE_COLOURS[4]),
    ]
    graphs = [
        Graph("tick", Axis("cells", range=(0, None)), counts),
        Graph("tick", "origin of the leading clade", [Line(ticks, origins, steps=True)]),
    ]
    return Figure(graphs, {}, "The preset's own seed, at full size; n = 1.")
