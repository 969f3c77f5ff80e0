"""Open the Microcosm Workbench window, with a saved run or a new world."""

import argparse
import os
from typing import TYPE_CHECKING

from workbench.errors import InputError, unknown
from workbench.models.registry import DEFAULT_MODEL, model_named
from workbench.runs.replays import REPLAY_SUFFIX
from workbench.runs.runfile import SUFFIX
from workbench.runs.scenario import is_scenario_name

from ..platforms import require_display
from ..terminal import options as shared
from ..terminal.console import say_plugin_problems

if TYPE_CHECKING:
    from ..window.main_window import MainWindow


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=shared.path, help=f"a {SUFFIX} run, a replay or a scenario"
    )
    parser.add_argument(
        "--safe-mode", action="store_true", help="ignore the stored settings, and leave them as they are"
    )
    shared.add_world_options(parser)


def execute(options: argparse.Namespace) -> None:
    first_model = None
    if options.file:
        if not options.file.suffix and not os.path.lexists(options.file):
            raise unknown("command or file", str(options.file), options.commands)
        if options.preset or options.scenario or options.snapshot_in:
            raise InputError("give a FILE, a --preset, a --scenario or a --snapshot-in, but only one")
        setattr(options, "scenario" if is_scenario_name(options.file) else "snapshot_in", options.file)
    elif not (options.preset or options.scenario or options.snapshot_in):
        first_model = options.model or DEFAULT_MODEL
        options.preset = model_named(first_model).showcase
    if options.file and options.file.suffix.lower() == REPLAY_SUFFIX:
        flags = [flag for flag in ("--model", "--seed") if flag in options.given]
        if given := [*flags, *shared.given_parameters(options)]:
            raise InputError(f"a replay brings its own model, seed and parameters, so {given[0]} cannot be given")
        make_run = None
    else:
        make_run = shared.run_maker(options)
    require_display()
    # Qt takes a while to import, and the other commands do without it.
    from ..window.app import show_window

    def begin(window: "MainWindow") -> None:
        say_plugin_problems()  # Broken panels are found only now.
        if make_run:
            window.session.open(make_run, options.snapshot_in, play=options.snapshot_in is None)
        else:
            window.documents.open(options.file)

    show_window(begin, options.device, safe_mode=options.safe_mode, first_model=first_model)
