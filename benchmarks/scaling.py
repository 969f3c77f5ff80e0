"""Time and memory for each tile of a large world, against the default's: `python benchmarks/scaling.py`."""

import time

import workbench
from workbench.models.microcosm.model import MICROCOSM

SMALL, LARGE = (320, 240), (2048, 2048)
FOUNDERS_PER_TILE = {"sparse": 32 / (320 * 240), "crowded": 0.4}
SETTLING_TICKS = 30
TURNS, TICKS_PER_TURN = 8, 10


def settled(width, height, density):
    founders = round(density * width * height)
    run = workbench.new(width=width, height=height, initial_cells=founders, base_enval=0.0527, sample_every=0)
    run.history.keyframe_budget = 0
    return run.step(SETTLING_TICKS)


def timed_turn(run):
    run.step()  # The other world has just emptied the caches.
    began = time.perf_counter()
    run.step(TICKS_PER_TURN)
    return time.perf_counter() - began


def compare(name, density):
    runs = [settled(*size, density) for size in (SMALL, LARGE)]
    # By turns, so that both meet the same machine.
    seconds = zip(*([timed_turn(run) for run in runs] for _ in range(TURNS)), strict=True)
    costs = []
    for (width, height), run, turns in zip((SMALL, LARGE), runs, seconds, strict=True):
        tiles = width * height
        nanoseconds = 1e9 * sum(turns) / (TURNS * TICKS_PER_TURN * tiles)
        memory = sum(MICROCOSM.device_bytes(run.history.scenario.parameters)) / tiles
        costs.append((nanoseconds, memory))
        occupancy = run.statistics()["occupancy"]
        print(f"{name}, {width} × {height}, {occupancy:.2%} occupied: {nanoseconds:.1f} ns, {memory:.0f} bytes a tile")
    time_ratio, memory_ratio = (large / small for small, large in zip(*costs, strict=True))
    print(f"{name}: {time_ratio:.2f} times the time for each tile, {memory_ratio:.2f} times the memory")


def main():
    for name, density in FOUNDERS_PER_TILE.items():
        compare(name, density)


if __name__ == "__main__":
    main()
