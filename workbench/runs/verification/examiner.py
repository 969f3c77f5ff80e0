"""The process that tries one device with one model. `verdicts` starts it.

It reads its request as a line of JSON. It writes a word whenever it has got further, and at last a line of JSON.
"""

import json
import os
import signal
import sys
import textwrap
import threading
import time
from collections.abc import Callable
from typing import Any

import pyopencl as cl

from workbench.device.device import Device
from workbench.device.discovery import identity_of, list_devices, open_tested
from workbench.errors import DeviceError, WorkbenchError
from workbench.models.registry import model_named
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import presets
from workbench.runs.verification.trials import trials_of
from workbench.runs.verification.verdicts import COMPILING, RUNNING
from workbench.sdk.model import Model

_LONGEST_CAUSE = 400
"""A compiler may report hundreds of errors."""
_TIMED_TICKS = 500
_MOST_TIMED_SECONDS = 2
_SIGNS_OF_A_BUSY_DEVICE = (
    cl.status_code.DEVICE_NOT_AVAILABLE,
    cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE,
    cl.status_code.OUT_OF_HOST_MEMORY,
)


class _WatchedDevice(Device):
    """It says when it is compiling, which may take far longer than a trial."""

    def __init__(self, device: cl.Device, note_progress: Callable[[str], None]) -> None:
        super().__init__(device)
        self._note_progress = note_progress

    def build(self, source: str) -> cl.Program:
        self._note_progress(COMPILING)
        program = super().build(source)
        self._note_progress(RUNNING)
        return program


def _speed(model: Model, device: Device) -> dict[str, Any]:
    """On the first ticks of the world that the window opens."""
    scenario = presets(model)[model.showcase]
    batch = Batch(device, [History(scenario)])
    batch.step(1)
    began = time.perf_counter()
    for _ in batch.advance(1 + _TIMED_TICKS):
        if time.perf_counter() - began > _MOST_TIMED_SECONDS:
            break
    ticks = batch.tick - 1
    size = {side: scenario.parameters[side] for side in ("width", "height")}
    return {"preset": model.showcase, **size, "ticks": ticks, "ticks_per_second": ticks / (time.perf_counter() - began)}


def _is_the_devices_fault(error: Exception) -> bool:
    cause = error.__cause__
    return not isinstance(error, MemoryError) and not (
        isinstance(cause, cl.Error) and cause.code in _SIGNS_OF_A_BUSY_DEVICE
    )


def _examine(request: dict[str, Any], note_progress: Callable[[str], None]) -> dict[str, Any]:
    """The members of a Verdict."""
    try:
        model = model_named(request["model"]) if request["model"] else None
        trials = trials_of(model) if model else []
    except WorkbenchError as error:
        return {"problem": f"it could not be tried: {error}", "lasts": False}
    try:
        matching = [one for one in list_devices() if identity_of(one) == request["device"]]
        if not matching:
            return {"problem": "a new process does not find it", "lasts": False}
        open_tested(matching[0])
        device = _WatchedDevice(matching[0], note_progress)
        for trial in trials:
            note_progress(RUNNING)
            if fault := trial.fault_in(trial.run(device)):
                return {"problem": f"it gave {fault}"}
        note_progress(RUNNING)
        return {"trials": len(trials), "speed": _speed(model, device) if model and request["timed"] else None}
    except Exception as error:  # What a faulty device gives back can break the host's code in any way.
        cause = str(error) if isinstance(error, DeviceError) else f"a trial ended in {type(error).__name__}: {error}"
        return {"problem": textwrap.shorten(cause, _LONGEST_CAUSE), "lasts": _is_the_devices_fault(error)}


def _end_with_the_parent() -> None:
    """The parent holds our input open for as long as it lives, and a hung kernel must not outlive it."""
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Whatever a driver or a plug-in prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_the_parent, daemon=True).start()

    def answer(line: str) -> None:
        print(line, file=answers, flush=True)

    answer(RUNNING)
    answer(json.dumps(_examine(request, answer)))
    os._exit(0)  # Some drivers hang or crash as they shut down.
