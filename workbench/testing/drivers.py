"""Other OpenCL drivers, for the contract tests. Each is used in a process of its own."""

import os
import subprocess
import sys
from collections.abc import Sequence

from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.runs.opening import new
from workbench.runs.runfile import read_run

# Oclgrind cannot run what its own optimiser emits, and must not be given a cached binary.
OCLGRIND = ("oclgrind", "--data-races", "--uniform-writes", "--build-options", "-cl-opt-disable")
OCLGRIND_ENVIRONMENT = {"MICROCOSM_DEVICE": "oclgrind", "PYOPENCL_NO_CACHE": "1"}
RUSTICL_ENVIRONMENT = {"RUSTICL_ENABLE": "llvmpipe"}
TICKS_BEFORE_THE_EDITS = 9
_LONGEST_SECONDS = 600


def python(*arguments: str, prefix: Sequence[str] = (), **environment: str) -> subprocess.CompletedProcess[str]:
    """Runs this Python in a new process, with more variables in its environment."""
    command = [*prefix, sys.executable, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | environment, timeout=_LONGEST_SECONDS
    )


def microcosm(*arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    """Runs the command line in a new process."""
    return python("-m", "workbench.ui", *arguments, prefix=(), **environment)


def exercise(path: str) -> None:
    """Repeats a saved run's edits under a GPU's schedule and a CPU's, and prints all that can be read after them."""
    history = read_run(path).history
    for schedule in Schedule(1, (4, 2)), Schedule(512, (1, 1)):
        run = new(history.scenario, device=Device(open_device().handle, schedule), sample_every=0)
        if run.model.events:
            run.listen(lives=True, watched=run.cells()["id"][:8])
        run.step(TICKS_BEFORE_THE_EDITS)
        for entry in history.branch.log:
            run.apply(entry.edit)
        run.step(4).check_invariants()
        channels = [run.channel(layer.name).sum() for layer in run.channels]
        print(run.digest(), run.statistics(), channels, run.take_events())
