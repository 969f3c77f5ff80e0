"""The preset of repeated boom and bust."""

from itertools import pairwise

import numpy as np
import pytest

from workbench.analysis.sweep_runs import Booms
from workbench.device.discovery import open_device
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario
from workbench.seeds import replicate_seed


def commonest_at_booms(populations, commonest):
    booms, taxa, start = Booms(), [], 0
    for sample, population in enumerate(populations):
        counted = booms.count
        booms.see(population)
        if booms.count > counted:
            while start < sample and populations[start + 1] < populations[start]:  # the last bust
                start += 1
            taxa.append(commonest[start + np.argmax(populations[start:sample])])
            start = sample
    return taxa


@pytest.mark.slow
def test_life_booms_and_turns_over_in_at_least_8_of_10_seeds():
    preset = choose_scenario(preset="succession")
    histories = [History(preset.changed(replicate_seed(preset.seed, replicate))) for replicate in range(10)]
    batch, samples, sustained = Batch(open_device(), histories, traces=True), [], 0
    while batch.tick < 100_000:
        batch.step(200)
        censuses = [tracer.counted()[0] for tracer in batch.tracers]
        samples.append(
            [(taxa["cells"].sum(), taxa["taxon"][taxa["cells"].argmax()], taxa["cells"].max()) for taxa in censuses]
        )
    for populations, commonest, sizes in np.transpose(samples, (1, 2, 0)):
        taxa = commonest_at_booms(populations, commonest)
        repeats = sum(one == following for one, following in pairwise(taxa))
        sustained += populations[-1] > 0 and len(taxa) >= 3 and not repeats
        print(f"{len(taxa)} booms, {repeats} repeats; the commonest taxon has {np.median(sizes / populations):.1%}")
    assert sustained >= 8
