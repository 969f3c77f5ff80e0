"""The preset with predators, in a smaller world. benchmarks/wild_hour.py follows one seed of it at full size."""

import numpy as np
import pytest
from support import wild
from support.studies import batch_of, followed, replicates


@pytest.mark.slow
def test_hunters_and_prey_coexist_and_clades_keep_replacing_one_another_in_9_of_10_seeds():
    batch, ticks = batch_of(replicates("wild", width=96, height=72), traces=True), np.arange(0, 60_001, 1000)
    prey, hunters, origins, _ = np.moveaxis(followed(batch, ticks, wild.look), 2, 0)
    batch.check_invariants()
    fewest_prey, fewest_hunters = (cells[:, ticks >= 10_000].min(axis=1) for cells in (prey, hunters))
    replaced = wild.replacements(origins)[:, ticks > 40_000].sum(axis=1)
    print("fewest prey", fewest_prey, "fewest hunters", fewest_hunters, "replacements in the last third", replaced)
    assert ((fewest_prey > 0) & (fewest_hunters > 0) & (replaced >= 3)).sum() >= 9
