"""What verifying the device adds to a launch: `python benchmarks/first_launch.py [MODEL...]`. Linux only.

A first launch has no verdict and no compiled kernel. The job opens the model's showcase, runs it and saves it, as a
first sitting would. Each figure is the lesser of two, in seconds of CPU time for all processes, on one thread.
"""

import os
import resource
import subprocess
import sys
import tempfile

from workbench.models.registry import BUILT_IN

REPEATS = 2


def seconds_of(model, folder, trials):
    job = ["run", f"--model={model.name}", f"--preset={model.showcase}", "--steps=10", "--force"]
    places = {"MICROCOSM_HOME": folder, "XDG_CACHE_HOME": folder, "POCL_CACHE_DIR": f"{folder}/pocl"}
    environment = os.environ | places | {"MICROCOSM_TRIALS": trials, "POCL_MAX_PTHREAD_COUNT": "1"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "workbench.ui", *job, f"--snapshot-out={folder}/a.microcosm"]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    for name in sys.argv[1:] or BUILT_IN:
        first, later = {"off": [], "on": []}, {"off": [], "on": []}
        for _ in range(REPEATS):
            for trials in first:
                with tempfile.TemporaryDirectory() as folder:
                    first[trials].append(seconds_of(BUILT_IN[name], folder, trials))
                    later[trials].append(seconds_of(BUILT_IN[name], folder, trials))
        for launch, seconds in (("first", first), ("later", later)):
            plain, verified = min(seconds["off"]), min(seconds["on"])
            print(f"{name}, a {launch} launch: {plain:.2f} s unverified, and {verified - plain:+.2f} s verified")


if __name__ == "__main__":
    main()
