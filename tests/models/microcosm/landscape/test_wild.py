"""The preset with predators, at a quarter of its area. benchmarks/wild_hour.py follows one seed of it at full size."""

import numpy as np
import pytest
from support import wild
from support.studies import batch_of, followed, replicates

import workbench


def test_the_hunters_optimal_enval_does_not_drift_toward_its_limit():
    run = workbench.new(preset="wild", width=128, height=96, sample_every=0).step(1000)
    for _ in range(5):
        cells = run.step(500).cells()
        assert (cells["attack"] > wild.HUNTERS_ATTACK).sum() > 100
        assert np.abs(cells["optimal_enval"]).max() < 10
    assert run.statistics()["saturations"] == 0


@pytest.mark.slow
def test_in_9_of_10_seeds_hunters_and_prey_coexist_and_clades_keep_replacing_one_another():
    batch, ticks = batch_of(replicates("wild", width=160, height=120), traces=True), np.arange(0, 60_001, 1000)
    prey, hunters, *origins = np.moveaxis(followed(batch, ticks, wild.look), 2, 0)
    batch.check_invariants()
    saturations = [statistics["saturations"] for statistics in batch.statistics()]
    fewest_prey, fewest_hunters = (cells[:, ticks >= 10_000].min(axis=1) for cells in (prey, hunters))
    large, small = (wild.replacements(own) for own in origins)
    large_after_settling, small_in_last_third = large[:, ticks > 10_000].sum(1), small[:, ticks > 40_000].sum(1)
    print("From tick 10,000, the fewest prey were", fewest_prey, "and the fewest hunters", fewest_hunters)
    print("New clades reached a quarter of the prey", large_after_settling, "times after tick 10,000")
    print("and", large[:, ticks > 40_000].sum(1), "in the last third, and there 5% of them", small_in_last_third)
    coexist = (fewest_prey > 0) & (fewest_hunters > 0)
    assert (coexist & (large_after_settling >= 3) & (small_in_last_third >= 3)).sum() >= 9
    assert not any(saturations)
