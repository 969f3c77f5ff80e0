"""What tracing a line of descent costs beside the run itself, and how often an assay's interval misses a null."""

import time

import numpy as np

import workbench
from workbench.analysis.intervals import mean_and_margin

WORLDS = {
    "chemostat": ({"preset": "chemostat"}, 20_000),
    "arms-race": ({"preset": "arms-race", "width": 96, "height": 72}, 3000),
    "meadow": ({"model": "plants", "preset": "meadow", "width": 64, "height": 64}, 1500),
}


def cost_of_tracing(name, world, ticks):
    run = workbench.new(**world).step(1)
    began = time.process_time()
    cells = run.step(ticks).cells()
    ran = time.process_time()
    line = workbench.line_of_descent(run, cells["id"][cells["birth_tick"].argmax()])
    ratio = (time.process_time() - ran) / (ran - began)
    generations = line.ancestors[-1].generation
    print(f"{name}: {generations} generations and {len(line.changes)} changes, in {ratio:.2f} times the run's CPU time")


def misses_of_a_null(assays=80, pairs=12):
    """A nudge of the held enval is gone in a few ticks. It favours nobody, but sends each fork its own way."""
    run = workbench.new(preset="chemostat").step(1000)
    lineage = np.bincount(run.cells()["lineage"]).argmax()
    outcome = workbench.knockout(run, lineage, "add_enval", amount=0.01).run(400, assays * pairs)
    means, margins = mean_and_margin(outcome.selections().reshape(pairs, assays))
    differing = np.count_nonzero(outcome.selections())
    misses = (abs(means) > margins).sum()
    print(f"null: {misses} of {assays} intervals miss 0; {differing} of {assays * pairs} pairs differ")


if __name__ == "__main__":
    for name, (world, ticks) in WORLDS.items():
        cost_of_tracing(name, world, ticks)
    misses_of_a_null()
