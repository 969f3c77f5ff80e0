"""What spoiled files cost to read: `PYTHONPATH=tests python benchmarks/fuzz.py CASES [READER]...`."""

import resource
import sys
import tempfile
import time
import traceback
from pathlib import Path

from support.fuzzing import READERS, is_accepted


def main(cases: int, readers: list[str]) -> None:
    for reader in readers or READERS:
        accepted, faults, slowest = 0, 0, (0.0, 0)
        with tempfile.TemporaryDirectory() as folder:
            for case in range(cases):
                began = time.perf_counter()
                try:
                    accepted += is_accepted(reader, Path(folder), case)
                except Exception:
                    faults += 1
                    print(f"{reader}, case {case}:", *traceback.format_exc().splitlines()[-4:], sep="\n")
                slowest = max(slowest, (time.perf_counter() - began, case))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{reader}: {accepted} of {cases} accepted, {faults} faults; "
            f"slowest {slowest[0]:.1f} s (case {slowest[1]}); peak so far {peak:.0f} MiB",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
