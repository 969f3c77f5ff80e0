"""The preset of populations that grow apart."""

import numpy as np
import pytest
from support.studies import SEEDS, batch_of, curves, followed, keep_for_the_manual, replicates

from workbench.analysis.figures import CURVE_COLOURS, Figure, Graph
from workbench.analysis.intervals import mean_and_margin

DISPERSALS = (0, 0.004, 0.04)
GENES = ("repro_threshold", "decay_time", "default_secretion_prob", "enval_stress_factor")


def differentiation(batch, world):
    """The share of a gene's variance that lies between the islands, averaged over those that vary."""
    cells, parameters = batch.engine.cells(world, GENES), batch.headers[world].parameters
    y, x = np.divmod(cells["tile"], parameters["width"])
    islands = np.unique(2 * y // parameters["height"] * 2 + 2 * x // parameters["width"], return_inverse=True)[1]
    means = {gene: np.bincount(islands, cells[gene]) / np.bincount(islands) for gene in GENES}
    return np.mean([means[gene][islands].var() / cells[gene].var() for gene in GENES if np.ptp(cells[gene])])


@pytest.mark.slow
def test_islands_grow_apart_and_less_so_as_dispersal_rises():
    batch = batch_of([one for dispersal in DISPERSALS for one in replicates("islands", dispersal=dispersal)])
    ticks = np.arange(0, 20_001, 1000)
    apart = followed(batch, ticks, differentiation).reshape(len(DISPERSALS), SEEDS, -1)
    batch.check_invariants()
    late = apart[:, :, ticks > 10_000].mean(axis=2).T
    rise, rise_margin = mean_and_margin(late - apart[:, :, 0].T)
    fall, fall_margin = mean_and_margin(-np.diff(late))
    print("at first", apart[0, :, 0].mean(), "late", *mean_and_margin(late), "fall", fall, "±", fall_margin)

    marks = []
    for dispersal, values, colour in zip(DISPERSALS, apart, CURVE_COLOURS, strict=False):
        marks += curves(ticks, values, f"dispersal {dispersal}", colour)[-2:]
    graph = Graph("tick", "share of variance between islands", marks)
    keep_for_the_manual(Figure([graph], {}, f"Means with 95% intervals; n = {SEEDS} seeds."), "islands")
    assert (rise - rise_margin)[:2].min() > 0
    assert (fall - fall_margin).min() > 0
