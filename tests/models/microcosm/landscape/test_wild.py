"""The preset with predators, in a smaller world. benchmarks/wild_hour.py follows one seed of it at full size."""

import numpy as np
import pytest
from support import wild
from support.studies import batch_of, followed, replicates

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def outcomes():
    """For each seed: whether hunters and prey coexist from tick 10,000 on, and the replacements in the last third."""
    batch, ticks = batch_of(replicates("wild", width=96, height=72), traces=True), np.arange(0, 60_001, 1000)
    prey, hunters, origins, _ = np.moveaxis(followed(batch, ticks, wild.look), 2, 0)
    batch.check_invariants()
    fewest_prey, fewest_hunters = (cells[:, ticks >= 10_000].min(axis=1) for cells in (prey, hunters))
    replaced = wild.replacements(origins)[:, ticks > 40_000].sum(axis=1)
    print("fewest prey", fewest_prey, "fewest hunters", fewest_hunters, "replacements in the last third", replaced)
    print("hunters at tick 10,000", hunters[:, ticks == 10_000].ravel())
    return (fewest_prey > 0) & (fewest_hunters > 0), replaced


def test_hunters_and_prey_coexist_in_most_seeds_and_new_clades_still_take_over_there(outcomes):
    coexist, replaced = outcomes
    assert coexist.mean() > 0.5
    assert replaced[coexist].all()


@pytest.mark.xfail(
    strict=True, reason="in so small a world the hunters die out in 3 seeds, and 2 more turn over slowly"
)
def test_they_coexist_with_three_replacements_in_9_of_10_seeds(outcomes):
    coexist, replaced = outcomes
    assert (coexist & (replaced >= 3)).sum() >= 9
