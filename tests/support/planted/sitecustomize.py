"""With this folder on PYTHONPATH, device 0 has a faulty driver in every Python process.

PLANTED_FAULT names the fault. Only the program of pair rules is spoiled, so the device still multiplies, and runs the
other models. Each process that builds the spoiled program adds its id to the file PLANTED_LOG.
"""

import os
from pathlib import Path

from workbench.device.device import Device
from workbench.device.discovery import list_devices
from workbench.runs.verification import verdicts

ROUND = "kernel void run_round(WORLD_ARGUMENTS) {"
COUNT = "counts[own + below[x]]++;"
SPOILED = {
    "none": (ROUND, ROUND),
    "wrong digest": (ROUND, ROUND + "if (tick == 33 && get_global_id(2) == 1) return;"),
    "wrong statistic": (COUNT, ""),
    "build error": (ROUND, ROUND + "int broken = no_such_name;"),
    "crash": (ROUND, ROUND + "((volatile global int *)8)[tick] = 1;"),
    "hang": (ROUND, ROUND + "while (*(volatile global const ulong *)seed) {}"),
}


def build(device, source, build_soundly=Device.build):
    if ROUND in source and device.handle == list_devices()[0]:
        sound, spoiled = SPOILED[os.environ["PLANTED_FAULT"]]
        assert sound in source
        source = source.replace(sound, spoiled)
        with Path(os.environ["PLANTED_LOG"]).open("a") as log:
            print(os.getpid(), file=log)
    return build_soundly(device, source)


Device.build = build
if os.environ["PLANTED_FAULT"] == "hang":
    verdicts.TRIAL_SECONDS = verdicts.COMPILING_SECONDS = 4
