"""What spoiled files cost to read: `PYTHONPATH=tests python benchmarks/fuzz.py CASES [READER]...`.

It exits with 1 if a reader fails in any other way than by a refusal with a short message.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from support.fuzzing import READERS, is_accepted


def fuzz(reader: str, cases: range, folder: Path) -> int:
    """Gives the number of faults, and prints the first that arises at each line."""
    outcomes, slowest, began = Counter(), (0.0, 0), time.process_time()
    told = set()
    for case in cases:
        case_began = time.process_time()
        try:
            outcomes["accepted" if is_accepted(reader, folder, case) else "refused"] += 1
        except Exception as error:
            outcomes["faults"] += 1
            place = traceback.extract_tb(error.__traceback__)[-1][:2]
            if place not in told:
                told.add(place)
                print(f"{reader}, case {case}:", traceback.format_exc(limit=-5)[-2500:], sep="\n")
        slowest = max(slowest, (time.process_time() - case_began, case))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{reader}: {outcomes['accepted']} accepted, {outcomes['refused']} refused, {outcomes['faults']} faults in "
        f"{time.process_time() - began:.0f} s; slowest {slowest[0]:.1f} s (case {slowest[1]}); "
        f"peak so far {peak:.0f} MiB",
        flush=True,
    )
    return outcomes["faults"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=int, metavar="CASES")
    parser.add_argument("readers", nargs="*", metavar="READER", help=", ".join(READERS))
    parser.add_argument("--first", type=int, default=0, help="the number of the first case, which is also its seed")
    arguments = parser.parse_intermixed_args()
    chosen = range(arguments.first, arguments.first + arguments.cases)
    with tempfile.TemporaryDirectory() as home:
        os.environ["MICROCOSM_HOME"] = home
        faults = [fuzz(reader, chosen, Path(home)) for reader in arguments.readers or READERS]
    sys.exit(any(faults))
