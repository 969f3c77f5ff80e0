"""Plants, morphogenesis and atoms: `python benchmarks/other_models.py [plants|organism|experiment]`."""

import sys
import time

import workbench
from workbench.device.discovery import open_device
from workbench.models.atoms.experiment import Experiment


def ticks_a_second(run: workbench.Run, ticks: int) -> float:
    run.history.keyframe_budget, began = 0, time.perf_counter()
    run.step(ticks)
    return ticks / (time.perf_counter() - began)


def plants() -> None:
    run = workbench.new(model="plants", preset="quick-start", sample_every=0)
    while run.statistics()["occupancy"] < 1 / 3:
        run.step(50)
    print(f"plants, a third of 512 × 512 covered at tick {run.tick}: {ticks_a_second(run, 200):.0f} ticks/s")


def organism() -> None:
    """Every cell tests four morphogens and makes some, and all four diffuse in three passes."""
    each = range(4)
    genome = {
        "types": [{"id": 0}],
        "morphogens": [{"id": one} for one in each],
        "conditions": [{"id": one, "morphogen": one, "comparison": "below", "threshold": 20} for one in each],
        "actions": [{"id": one, "kind": "change morphogens", "amounts": {one: 3 + one}} for one in each],
        "genes": [{"id": one, "activators": [one], "actions": [one]} for one in each],
    }
    run = workbench.new(model="morphogenesis", genome=genome, width=400, height=350, sample_every=0)
    run.edit("paint_cells", {"x": 200, "y": 175, "radius": 167})
    cells = run.step(20).statistics()["population"]
    print(f"morphogenesis, {cells:,} cells: {ticks_a_second(run, 200):.0f} steps/s")


def experiment() -> None:
    state, began = Experiment.begin("hill-climb", "42"), time.perf_counter()
    while state.generation < 500:
        state = state.advanced(open_device())
    print(f"atoms, 500 generations of hill-climbing: {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    for benchmark in (plants, organism, experiment):
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            benchmark()
