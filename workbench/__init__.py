"""Microcosm Workbench: artificial life on OpenCL kernels. See docs/python.md."""

from workbench import outputs
from workbench.analysis.assays import contest, knock_out_each, knockout, revert_each
from workbench.analysis.chronicle import chronicle
from workbench.analysis.descent.line import line_of_descent
from workbench.analysis.places import place_of
from workbench.analysis.sweep_figures import sweep_figure
from workbench.analysis.sweep_folder import Sweep, sweep
from workbench.errors import DeviceError, InputError, InvariantError, OutputError, WorkbenchError
from workbench.films import attach_film, draft_film, film_still, render_film, save_film
from workbench.runs.opening import load, new
from workbench.runs.replays import replay, save_replay
from workbench.runs.run import Run
from workbench.runs.specimens import specimens
from workbench.showing import show

__all__ = [
    "DeviceError",
    "InputError",
    "InvariantError",
    "OutputError",
    "Run",
    "Sweep",
    "WorkbenchError",
    "attach_film",
    "chronicle",
    "contest",
    "draft_film",
    "film_still",
    "knock_out_each",
    "knockout",
    "line_of_descent",
    "load",
    "new",
    "outputs",
    "place_of",
    "render_film",
    "replay",
    "revert_each",
    "save_film",
    "save_replay",
    "show",
    "specimens",
    "sweep",
    "sweep_figure",
]
