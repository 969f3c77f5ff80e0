"""What flow, held enval, walls, dispersal and the genes' steps cost together: `python benchmarks/landscapes.py`.

They soon change what lives in a world, and so what a tick has to do. So each turn starts both sides from one state,
and times only the first ticks. That state is of the default world, as it is when closed and as it is with a landscape.
"""

import time

import workbench
from workbench.models.microcosm.landscape_parameters import OPTIONAL_STEPS

TURNS, WARMING_TICKS, TIMED_TICKS = 4, 2, 20
PARAMETERS = {
    "flow_rate": 0.003,
    "flow_swing": 0.5,
    "dispersal": 0.01,
    **{step.name: 1 if step.name == "element_reserve_step" else 0.1 for step in OPTIONAL_STEPS},
}


def add_landscape(run):
    run.set(**PARAMETERS)
    run.edit("hold_enval", value=run.channel("enval"), swing=0.01)
    for place in ("0%", "50%"):
        run.edit("build_wall", {"x": place, "y": 0, "width": 1, "height": "100%"})
        run.edit("build_wall", {"x": 0, "y": place, "width": "100%", "height": 1})
    return run


def remove_landscape(run):
    run.set(**dict.fromkeys(PARAMETERS))
    run.edit("reset_landscape")
    run.edit("remove_wall")
    return run


def resumed(saved):
    return workbench.Run(saved.history.copy(), saved.present, sample_every=0)


def milliseconds_a_tick(saved):
    run = resumed(saved).step(WARMING_TICKS)
    run.device.finish()
    began = time.process_time()
    run.engine.step(TIMED_TICKS)
    run.device.finish()
    return (time.process_time() - began) * 1000 / TIMED_TICKS


def compare(name, plain, landscaped):
    turns = [[milliseconds_a_tick(side) for side in (plain, landscaped)] for _ in range(TURNS)]
    without, with_all = map(min, zip(*turns, strict=True))
    print(
        f"{name}, tick {plain.present.state.tick:,}, {plain.statistics['population']:,} cells: {without:.2f} ms a tick "
        f"without a landscape and {with_all:.2f} with one, which costs {1 - without / with_all:.0%} of the speed"
    )


def main():
    run = workbench.new(preset="lively", sample_every=0)
    for tick in (1000, 3000, 6000):
        closed = run.step(tick - run.tick).saved()
        compare("closed until now", closed, add_landscape(resumed(closed)).saved())
    run = add_landscape(workbench.new(preset="lively", sample_every=0, initial_cells=10_000))
    living = run.step(2000).saved()
    compare("with a landscape from the start", remove_landscape(run).saved(), living)


if __name__ == "__main__":
    main()
