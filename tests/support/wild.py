"""What is measured of the preset `wild`, in its slow test and in benchmarks/wild_hour.py."""

import numpy as np

from workbench.analysis.figures import CURVE_COLOURS, Axis, Figure, Graph, Line

HUNTERS_ATTACK = 20_000
SHARES = (0.25, 0.05)


def look(batch, world):
    """The prey, the hunters, and for each of the SHARES the origin of the youngest clade with so much of the prey."""
    cells = batch.engine.cells(world, ["attack", "lineage"])
    is_hunter = cells["attack"] > HUNTERS_ATTACK
    prey, taxa = (~is_hunter).sum(), batch.tracer(world).counted()[0]
    sizes = np.where(np.isin(taxa["kin"], cells["lineage"][is_hunter]), 0, taxa["clade_cells"])
    return prey, is_hunter.sum(), *(taxa["origin"][sizes > share * prey].max(initial=0) for share in SHARES)


def replacements(origins):
    """At each look, whether a clade has reached the share that is younger than any that had it before."""
    return np.diff(np.maximum.accumulate(origins, axis=-1), prepend=0) > 0


def figure(ticks, looks):
    prey, hunters, *origins = np.transpose(looks)
    counts = [
        Line(ticks, prey, label="prey", colour=CURVE_COLOURS[2]),
        Line(ticks, hunters, label="hunters", colour=CURVE_COLOURS[4]),
    ]
    clades = [
        Line(ticks, own, label=f"{share:.0%} of the prey", colour=colour, steps=True)
        for share, own, colour in zip(SHARES, origins, CURVE_COLOURS, strict=False)
    ]
    graphs = [
        Graph("tick", Axis("cells", range=(0, None)), counts),
        Graph("tick", "origin of the youngest such clade", clades),
    ]
    return Figure(graphs, {}, "The preset's own seed, at full size; n = 1.")
