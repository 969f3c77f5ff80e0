"""What counting the chemistry costs while it is wanted: `python benchmarks/chemistry.py [JOB...]`.

Each watch covers the last 1,000 ticks, as the panels do at first, and all its tables are read every 1,000 ticks. The
runs step by turns, and each is timed by the CPU time of the process, so this is for a CPU device.
"""

import sys
import time

import workbench

JOBS = {
    "standard": ({"base_enval": 0.0527}, 6000),
    "arms-race": ({"preset": "arms-race"}, 6000),
    "plants": ({"model": "plants", "preset": "quick-start"}, 3000),
}
SUBJECTS = ("nobody", "the world", "a clade")
WARM_UP, TURN, READ_EVERY = 500, 100, 1000


def watch_of(run, subject):
    if subject == "nobody":
        return None
    taxa = run.phylogeny().taxa
    largest = int(taxa["taxon"][taxa["clade_cells"].argmax()])
    return run.watch_chemistry(last=1000, clade=largest if subject == "a clade" else None)


def measure(world, ticks):
    runs = {subject: workbench.new(**world) for subject in SUBJECTS}
    for run in runs.values():
        run.history.keyframe_budget = 0  # Keyframes go by the clock, so they would differ.
        run.step(WARM_UP)
    watches = {subject: watch_of(run, subject) for subject, run in runs.items()}
    seconds = dict.fromkeys(SUBJECTS, 0.0)
    for _ in range((ticks - WARM_UP) // TURN):
        for subject, run in runs.items():
            began = time.process_time()
            run.step(TURN)
            if watches[subject] and run.tick % READ_EVERY == 0:
                chemistry = watches[subject].read()
                for name in chemistry.names:
                    chemistry.table(name)
            seconds[subject] += time.process_time() - began
    assert len({run.digest() for run in runs.values()}) == 1
    return seconds


if __name__ == "__main__":
    for job in sys.argv[1:] or JOBS:
        seconds = measure(*JOBS[job])
        plain = seconds.pop("nobody")
        costs = ", ".join(f"{subject} {taken / plain - 1:+.1%}" for subject, taken in seconds.items())
        print(f"{job}: {plain:.2f} s; counting for {costs}")
