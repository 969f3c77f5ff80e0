"""What flow, held enval, walls, dispersal and the genes' steps cost together: `python benchmarks/landscapes.py`.

They soon change what lives in a world, and so what a tick has to do. So each turn starts both sides from one state,
and times only the first ticks. The states are taken all along a run of the default world with a landscape, and then
from a closed world, whose starved cells are suddenly fed.
"""

import time

import numpy as np

import workbench
from workbench.models.microcosm.landscape_parameters import OPTIONAL_STEPS

TURNS, WARMING_TICKS, TIMED_TICKS = 4, 2, 20
ALONG_THE_RUN = range(250, 6000, 500)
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


def report(name, without, with_all):
    print(f"{name}: {without:.2f} ms a tick without them and {with_all:.2f} with them", end=", ")
    print(f"which costs {1 - without / with_all:.0%} of the speed", flush=True)


def compare(name, plain, landscaped):
    turns = [[milliseconds_a_tick(side) for side in (plain, landscaped)] for _ in range(TURNS)]
    times = np.min(turns, axis=0)
    report(f"{name}, tick {plain.present.state.tick:,}, {plain.statistics['population']:,} cells", *times)
    return times


def main():
    # The usual 32 founders hardly outgrow this flow.
    run = add_landscape(workbench.new(preset="lively", sample_every=0, initial_cells=10_000))
    times = []
    for tick in ALONG_THE_RUN:
        living = run.step(tick - run.tick).saved()
        times.append(compare("With a landscape", remove_landscape(resumed(living)).saved(), living))
    report("The whole run", *np.mean(times, axis=0))
    run = workbench.new(preset="lively", sample_every=0)
    for tick in (1000, 3000, 6000):
        closed = run.step(tick - run.tick).saved()
        compare("Closed until now", closed, add_landscape(resumed(closed)).saved())


if __name__ == "__main__":
    main()
