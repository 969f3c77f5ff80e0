"""Whether a sweep's time and memory stay linear at ten times the runs and looks: `python benchmarks/sweeps.py`.

The worlds are tiny and are looked at every tick, so that nearly all the work is the sweep's own.
"""

import tempfile
import time
import tracemalloc

from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_folder import Sweep

RUNS, LOOKS = 20, 20
MOST_GROWTH = 1.5
"""Of the cost of one look at one run."""


def sweep_and_read(runs, looks, traced=False):
    """If it is `traced`, which slows it down, it gives the most bytes that Python and NumPy held at once."""
    plan = {
        "steps": looks - 1,
        "every": 1,
        "replicates": runs // 2,
        "parameters": {"width": 8, "height": 8, "initial_cells": 16, "base_enval": 0.05, "maintenance_cost_per_sec": 0},
        "treatments": {"constant": {}, "shocked": {"edits": [{"kind": "add_enval", "amount": 0.1, "tick": 5}]}},
        "measures": {"warmth": "mean(tiles.enval)"},
    }
    with tempfile.TemporaryDirectory() as folder:
        sweep = Sweep.begin(read_plan(plan), folder)
        # Reading a plan takes a large buffer, which would hide the rest.
        if traced:
            tracemalloc.start()
        for _ in sweep.running():
            pass
        curves = sweep.curves("warmth", ["treatment"])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (sum(one.values.size for one in curves), Sweep.load(folder).unfinished) == (runs * looks, [])
    return peak


def costs(runs, looks):
    """Seconds of CPU, and bytes."""
    began = time.process_time()
    sweep_and_read(runs, looks)
    return time.process_time() - began, sweep_and_read(runs, looks, traced=True)


def main():
    sweep_and_read(RUNS, LOOKS)  # compiles the kernels
    seconds, peak = costs(RUNS, LOOKS)
    print(f"{RUNS} runs of {LOOKS} looks: {seconds:.2f} s, {peak / 2**20:.1f} MiB")
    worst = 0
    for runs, looks in ((10 * RUNS, LOOKS), (RUNS, 10 * LOOKS), (10 * RUNS, 10 * LOOKS)):
        more_seconds, more_bytes = costs(runs, looks)
        size, ratios = runs * looks / (RUNS * LOOKS), (more_seconds / seconds, more_bytes / peak)
        print(
            f"{runs} runs of {looks} looks, {size:.0f} times as many: time × {ratios[0]:.1f}, memory × {ratios[1]:.1f}"
        )
        worst = max(worst, max(ratios) / size)
    if worst > MOST_GROWTH:
        raise SystemExit(f"a look at a run costs {worst:.1f} times as much in a larger sweep")


if __name__ == "__main__":
    main()
