"""A million ticks of small worlds, with invariants on. Linux only.

PYTHONPATH=tests python benchmarks/long_runs.py [--ticks N] [WORLD]...

Each run keeps its family tree. Keyframes and samples, which have budgets of their own, are off.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from support.heap import memory_in_words

import workbench

CHECK_EVERY = 1000
REPORTED = ("population", "types", "births", "food_eaten", "saturations")
LANDSCAPE_LEDGER = ("atoms_fed", "atoms_washed", "cells_washed", "enval_held", "migrants")
STEPPED_GENES = (
    "mutation_rate",
    "post_divide_mortality",
    "desired_element_reserve",
    "enval_mutation_floor",
    "maintenance_cost_per_sec",
)
EVERY_MECHANISM = {
    "preset": "islands",
    "width": 32,
    "height": 24,
    "feed": "A + 0.5 B + 0.3 C + 0.2 BC@1.2",
    "flow_swing": 0.5,
    "enval_swing": 0.1,
    "hold_rate_swing": -0.5,
    "season_length": 3000,
    "dispersal": 0.01,
    "predation": True,
    "breakdown_prob": 0.001,
    "mutation_rate_step": 0.2,
    "post_divide_mortality_step": 0.01,
    "element_reserve_step": 1,
    "enval_mutation_floor_step": 0.2,
    "maintenance_cost_step": 0.1,
}
JOSTLING = {
    "model": "pair-rules",
    "width": 32,
    "height": 24,
    "walls": True,
    "mixing": 0.1,
    "rule": """
        function proportion() { return [1, 1, 1]; }
        function algorithm(x, place) {
            const [actor, other] = x;
            const sinks = (actor - other) * place.dy > 0;
            return sinks || Math.random() < (1 + place.around[other]) / 40 ? [other, actor] : x;
        }""",
}
"""Its pixels only ever change places."""


def keep_every_pixel(run: workbench.Run) -> None:
    """Two events that both took one distant partner would make a pixel or lose one."""
    assert (np.sort(run.channel("type"), axis=None) == _first_pixels()).all(), "a pixel was made or lost"


@cache
def _first_pixels() -> np.ndarray:
    return np.sort(workbench.new(**JOSTLING).channel("type"), axis=None)


def sow_again(run: workbench.Run) -> None:
    """So small a plot dies out."""
    if run.statistics()["population"] < 50:
        run.edit("set_soil")
        run.edit("place_founders", density=0.2)


def repaint(run: workbench.Run) -> None:
    """Paints a disc in one of the landscape's ways, so that walls, flows and feeds come and go under the cells."""
    random = Random(run.tick)
    disc = {"x": random.randrange(32), "y": random.randrange(24), "radius": random.randrange(1, 5)}
    kind, arguments = random.choice(
        [
            ("build_wall", {}),
            ("remove_wall", {}),
            ("remove_wall", {}),
            ("reset_landscape", {}),
            ("set_flow", {"rate": random.uniform(0, 0.02)}),
            ("set_feed", {"feed": random.choice(["none", "3 A + B", "AB + 2 CD@1.5"]), "strength": random.random()}),
            ("hold_enval", {"value": random.uniform(0, 0.6), "rate": random.random(), "swing": 0.1}),
        ]
    )
    run.edit(kind, disc, **arguments)
    if run.statistics()["population"] < 20:
        run.edit("place_founders", density=0.2)


@dataclass(frozen=True)
class World:
    options: dict
    tend: Callable[[workbench.Run], None] = lambda run: None
    """Is called before each stretch of ticks."""
    must_count: tuple[str, ...] = ()
    """Statistics that would be 0 at the end if a mechanism had never worked."""
    must_evolve: tuple[str, ...] = ()
    """Genes that the founders share, and that some cell must come to have otherwise."""
    counts_chemistry: bool = False


WORLDS = {
    "microcosm": World({"model": "microcosm", "preset": "succession"}),
    "landscape": World(EVERY_MECHANISM, must_count=LANDSCAPE_LEDGER, must_evolve=STEPPED_GENES),
    "repainted": World(EVERY_MECHANISM, repaint, LANDSCAPE_LEDGER, STEPPED_GENES, counts_chemistry=True),
    "plants": World({"model": "plants", "preset": "meadow", "width": 64, "height": 64}, sow_again),
    "pair-rules": World({"model": "pair-rules", "preset": "pasture", "width": 96, "height": 96}),
    "places": World(JOSTLING, keep_every_pixel, must_count=("cell_steps",)),
    "morphogenesis": World({"model": "morphogenesis", "preset": "spots", "width": 24, "height": 24}),
    "atoms": World({"model": "atoms", "preset": "ingestion"}),
}


def long_run(name: str, ticks: int) -> None:
    world, began = WORLDS[name], time.process_time()
    run = workbench.new(sample_every=0, **world.options)
    run.history.keyframe_budget = 0
    unchanged = set(world.must_evolve)
    watch = run.watch_chemistry(last=CHECK_EVERY) if world.counts_chemistry else None
    for share in (0.1, 0.5, 1):
        while run.tick < share * ticks:
            world.tend(run)
            run.step(CHECK_EVERY).check_invariants()
            assert watch is None or watch.read().table("molecules")["count"].sum() == run.statistics()["molecules"]
            unchanged = {gene for gene in unchanged if len(set(run.cells()[gene])) <= 1}
        print(f"{name}, tick {run.tick:,}, {time.process_time() - began:.0f} s of CPU: {memory_in_words()}", flush=True)
    statistics = run.statistics()
    ending = {key: value for key, value in statistics.items() if key in (*REPORTED, *world.must_count)}
    print(f"    {ending}", *run.take_notices(), sep="\n    ", flush=True)
    for gene in world.must_evolve:
        print(f"    {gene} is from {run.cells()[gene].min():.3g} to {run.cells()[gene].max():.3g}", flush=True)
    idle = [*unchanged, *(key for key in world.must_count if not statistics[key])]
    assert not idle, f"the run never reached {idle}"
    run.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", metavar="WORLD", help=", ".join(WORLDS))
    parser.add_argument("--ticks", type=int, default=1_000_000)
    arguments = parser.parse_intermixed_args()
    for chosen in arguments.worlds or WORLDS:
        long_run(chosen, arguments.ticks)
