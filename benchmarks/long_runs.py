"""A million ticks of a small world of each model, with invariants on: `python benchmarks/long_runs.py [MODEL]...`.

Each run keeps its family tree. Keyframes and samples, which have budgets of their own, are off.
"""

import sys
import time

import psutil

import workbench

WORLDS = {
    "microcosm": {"preset": "succession"},
    "plants": {"preset": "meadow", "width": 64, "height": 64},
    "pair-rules": {"preset": "pasture", "width": 96, "height": 96},
    "morphogenesis": {"preset": "spots", "width": 24, "height": 24},
    "atoms": {"preset": "ingestion"},
}
REPORTED = ("population", "types", "births", "food_eaten", "saturations")
TICKS, CHECK_EVERY = 1_000_000, 1000


def long_run(model: str) -> None:
    run, began, mebibytes = workbench.new(model=model, sample_every=0, **WORLDS[model]), time.perf_counter(), []
    run.history.keyframe_budget = 0
    while run.tick < TICKS:
        if model == "plants" and run.statistics()["population"] < 50:  # so small a plot dies out
            run.edit("set_soil")
            run.edit("place_founders", density=0.2)
        run.step(CHECK_EVERY).check_invariants()
        if run.tick in (TICKS // 10, TICKS // 2, TICKS):
            mebibytes.append(f"{psutil.Process().memory_info().rss / 2**20:.0f}")
    ending = {name: value for name, value in run.statistics().items() if name in REPORTED}
    print(
        f"{model}: {time.perf_counter() - began:.0f} s; MiB at a tenth, half and all: {', '.join(mebibytes)}; {ending}"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or WORLDS:
        long_run(name)
