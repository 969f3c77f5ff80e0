"""Microcosm Workbench: artificial life on OpenCL kernels. See docs/python.md."""

from workbench import outputs
from workbench.analysis.assays import contest, knockout
from workbench.analysis.chronicle import chronicle
from workbench.analysis.places import place_of
from workbench.analysis.sweep_folder import sweep
from workbench.errors import DeviceError, InputError, InvariantError, OutputError, WorkbenchError
from workbench.runs.opening import load, new
from workbench.runs.replays import replay, save_replay
from workbench.runs.run import Run

__all__ = [
    "DeviceError",
    "InputError",
    "InvariantError",
    "OutputError",
    "Run",
    "WorkbenchError",
    "chronicle",
    "contest",
    "knockout",
    "load",
    "new",
    "outputs",
    "place_of",
    "replay",
    "save_replay",
    "sweep",
]
