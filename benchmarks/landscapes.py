"""What flow, held enval, walls, dispersal and the genes' steps cost together: `python benchmarks/landscapes.py`.

They soon change what lives in a world, and so what a tick has to do. So each turn starts both sides from the same
tick of the default world, and times only the first ticks.
"""

import time

import workbench
from workbench.models.microcosm.landscape_parameters import OPTIONAL_STEPS

TICKS = (1000, 3000, 6000)
TURNS, WARMING_TICKS, TIMED_TICKS = 5, 5, 60
PARAMETERS = {
    "flow_rate": 0.003,
    "flow_swing": 0.5,
    "dispersal": 0.01,
    **{step.name: 1 for step in OPTIONAL_STEPS},
}


def add_landscape(run):
    run.set(**PARAMETERS)
    run.edit("hold_enval", value=run.channel("enval"), swing=0.01)
    for place in ("0%", "50%"):
        run.edit("build_wall", {"x": place, "y": 0, "width": 1, "height": "100%"})
        run.edit("build_wall", {"x": 0, "y": place, "width": "100%", "height": 1})


def seconds_from(start, *, with_landscape):
    run = workbench.Run(start.history.copy(), start.present, sample_every=0)
    if with_landscape:
        add_landscape(run)
    run.step(WARMING_TICKS).device.finish()
    began = time.process_time()
    run.step(TIMED_TICKS).device.finish()
    return time.process_time() - began


def main():
    run = workbench.new(preset="lively", sample_every=0)
    run.history.keyframe_budget = 0
    for tick in TICKS:
        start = run.step(tick - run.tick).saved()
        turns = [[seconds_from(start, with_landscape=side) for side in (False, True)] for _ in range(TURNS)]
        plain, landscaped = (min(side) * 1000 / TIMED_TICKS for side in zip(*turns, strict=True))
        print(
            f"tick {tick:,}, {start.statistics['population']:,} cells: {plain:.2f} ms a tick without a landscape "
            f"and {landscaped:.2f} with one, which costs {1 - plain / landscaped:.0%} of the speed"
        )


if __name__ == "__main__":
    main()
