"""Peak memory of short and long commands, which should match: `python benchmarks/memory.py`. Linux only."""

import os
import subprocess
import sys
import tempfile

WORLD = ["--width=64", "--height=48", "--initial-cells=8", "--set=base_enval=0.05", "--force"]


def peak_mebibytes(arguments):
    process = subprocess.Popen([sys.executable, "-m", "workbench.ui", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as folder:
        jobs = {"run": (["run", "--stats-every=10", f"--csv={folder}/a.csv"], 10_000)}
        for suffix in ("mp4", "webm", "gif"):
            jobs[f"record {suffix}"] = ["record", "--every=1", "--size=256x192", f"--out={folder}/a.{suffix}"], 500
        for name, (flags, steps) in jobs.items():
            # The first of the three may have to compile kernels.
            _, short, long = (peak_mebibytes([*flags, *WORLD, f"--steps={ticks}"]) for ticks in (1, steps, 10 * steps))
            print(f"{name}: {short:.0f} MiB for {steps:,} ticks, {long:.0f} MiB for ten times as many")


if __name__ == "__main__":
    main()
