"""Molecules that break down by themselves, and the preset whose booms they sustain."""

from itertools import pairwise

from workbench.analysis.sweeping import Booms
from workbench.runs.batch import Batch
from workbench.runs.history import History


def commonest_at_booms(device, scenarios, ticks):
    """For each world, its last population, and the commonest taxon at the peak of each boom."""
    batch = Batch(device, [History(scenario) for scenario in scenarios], traces=True)
    booms, since_boom, commonest = ([make() for _ in scenarios] for make in (Booms, list, list))
    while batch.tick < ticks:
        batch.step(200)
        for world, tracer in enumerate(batch.tracers):
            taxa, counted = tracer.counted()[0], booms[world].count
            booms[world].see(population := taxa["cells"].sum())
            since_boom[world].append((population, taxa["taxon"][taxa["cells"].argmax()] if population else None))
            if booms[world].count > counted:
                populations = [cells for cells, _ in since_boom[world]]
                trough = next((n for n, pair in enumerate(pairwise(populations)) if pair[0] <= pair[1]), 0)
                commonest[world].append(max(since_boom[world][trough:], key=lambda sample: sample[0])[1])
                since_boom[world] = []
    return [(values["population"], taxa) for values, taxa in zip(batch.statistics(), commonest, strict=True)]
