"""The preset of local adaptation."""

import numpy as np
import pytest
from support.studies import SEEDS, batch_of, curves, keep_for_the_manual, replicates, run_to, specimen_on

from workbench.analysis.figures import GREY, Figure, Graph, Line, Rule
from workbench.analysis.intervals import mean_and_margin
from workbench.runs.edit_parsing import make_edit

WIDTH = 64
DISTANCES = (0, 8, 16, 32)
MOVED = 20


def transplant(batch, world):
    """Puts copies of cells from each distance among the locals of the lowest and the highest enval.

    Each copy begins a lineage. Gives the lineages' numbers, by distance.
    """
    random, tiles = np.random.default_rng(world), batch.engine.cells(world, [])["tile"]

    def around(x, count):
        return random.choice(tiles[(tiles - x + 2) % WIDTH <= 4], count, replace=False)

    def edit(kind, where, **arguments):
        batch.edit(world, make_edit(batch.model, batch.headers[world].parameters, kind, arguments, where))

    homes = (0, WIDTH // 2)
    sources = [tile for distance in DISTANCES for home in homes for tile in around(home + distance, MOVED)]
    specimens = [specimen_on(batch, world, tile) for tile in sources]
    places = np.hstack([around(home, len(DISTANCES) * MOVED).reshape(-1, MOVED) for home in homes])
    edit("kill", places.ravel())
    for specimen, place in zip(specimens, places.flat, strict=True):
        edit("place_specimen", [place], specimen=specimen)
    return batch.engine.trait_map(world, "lineage").flat[places]


@pytest.mark.slow
def test_the_optimum_follows_the_held_enval_and_transplanted_cells_lose_to_the_locals():
    batch = run_to(batch_of(replicates("gradient")), 20_000)
    batch.check_invariants()
    held = batch.engine.channel(0, "held_enval")
    optima = np.array([batch.engine.trait_map(world, "optimal_enval") for world in range(SEEDS)])
    correlations = [np.corrcoef(held[np.isfinite(one)], one[np.isfinite(one)])[0, 1] for one in optima]

    moved = [transplant(batch, world) for world in range(SEEDS)]
    run_to(batch, 21_000)
    living = [batch.engine.cells(world, ["lineage"])["lineage"] for world in range(SEEDS)]
    heirs = np.array([[np.isin(living[w], group).sum() / len(group) for group in moved[w]] for w in range(SEEDS)])
    loss, margin = mean_and_margin(heirs[:, :1] - heirs[:, 1:])
    print("r", np.round(correlations, 3), "heirs", *mean_and_margin(heirs), "loss", loss, "±", margin)

    x = np.arange(WIDTH)
    profile = [*curves(x, np.nanmean(optima, axis=1), "optimal_enval"), Line(x, held[0], label="held", colour=GREY)]
    graphs = [
        Graph("x", "enval at tick 20,000", profile),
        Graph("tiles that the cell was moved along x", "descendants of each", [Rule(y=1), *curves(DISTANCES, heirs)]),
    ]
    keep_for_the_manual(Figure(graphs, {}, f"Means with 95% intervals; n = {SEEDS} seeds."), "gradient", height=110)
    assert min(correlations) > 0.8
    assert (loss - margin)[1:].min() > 0
