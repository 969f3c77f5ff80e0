"""The preset `wild` for an hour at the window's pace: `PYTHONPATH=tests python benchmarks/wild_hour.py [TICKS]`.

It draws the manual's figure if MANUAL_FIGURES names a folder.
"""

import sys

import numpy as np
from support import wild
from support.studies import batch_of, keep_for_the_manual, replicates, run_to

from workbench.models.microcosm.model import MICROCOSM

LAST_TICK = int(sys.argv[1]) if sys.argv[1:] else 3600 * MICROCOSM.pace
TICKS = np.arange(0, LAST_TICK + 1, 1000)


def main():
    batch, looks = batch_of(replicates("wild", 1), traces=True), []
    for tick in TICKS:
        looks.append(wild.look(run_to(batch, tick), 0))
        line = "tick {}: {} prey, {} hunters, clades of ticks {} and {}, {} saturations"
        print(line.format(tick, *looks[-1], batch.statistics()[0]["saturations"]), flush=True)
    batch.check_invariants()
    prey, hunters, *origins = np.transpose(looks)
    settled = TICKS >= 10_000
    print(f"From tick 10,000: {prey[settled].min():,} to {prey[settled].max():,} prey", end=", ")
    print(f"and {hunters[settled].min():,} to {hunters[settled].max():,} hunters.")
    for share, own in zip(wild.SHARES, origins, strict=True):
        thirds = [int(third.sum()) for third in np.array_split(wild.replacements(own), 3)]
        print(f"New clades with {share:.0%} of the prey, in each third: {thirds}")
    print(f"The mean generation is {batch.statistics()[0]['mean_generation']:,.0f}.")
    keep_for_the_manual(wild.figure(TICKS, looks), "wild", height=110)


if __name__ == "__main__":
    main()
