"""Microcosm Workbench: artificial life on OpenCL kernels. See docs/python.md."""

from workbench.errors import DeviceError, InputError, InvariantError, OutputError, WorkbenchError
from workbench.runs.replays import replay, save_replay
from workbench.runs.run import Run, load, new

__all__ = [
    "DeviceError",
    "InputError",
    "InvariantError",
    "OutputError",
    "Run",
    "WorkbenchError",
    "load",
    "new",
    "replay",
    "save_replay",
]
