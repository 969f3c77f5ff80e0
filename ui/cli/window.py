"""Open the Microcosm Workbench window, with a saved run or a new world."""

import argparse

from workbench.errors import InputError, unknown
from workbench.models.registry import DEFAULT_MODEL, model_named
from workbench.runs.history import History
from workbench.runs.run import Run
from workbench.runs.runfile import SUFFIX, resumable

from ..platforms import require_display
from . import options as shared


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", type=shared.path, help=f"a {SUFFIX} run or a TOML scenario")
    shared.add_world_options(parser)


def execute(options: argparse.Namespace) -> None:
    if options.file:
        if not options.file.suffix and not options.file.exists():
            raise unknown("command or file", str(options.file), options.commands)
        if options.preset or options.scenario or options.snapshot_in:
            raise InputError("give a FILE, a --preset, a --scenario or a --snapshot-in, but only one")
        setattr(options, "scenario" if options.file.suffix.lower() == ".toml" else "snapshot_in", options.file)
    elif not (options.preset or options.scenario or options.snapshot_in):
        options.preset = model_named(options.model or DEFAULT_MODEL).showcase
    if options.snapshot_in:
        saved = shared.snapshot_of(options, with_keyframes=True)
        history, edits = (
            saved.history,
            shared.edits_on_resuming(options, saved.history.scenario, saved.present.state, options.seed),
        )
    else:
        saved, history, edits = None, History(shared.scenario_of(options)), []

    def make_run() -> Run:
        run = Run(history, resumable(saved) if saved else None, options.device)
        for edit in edits:
            run.apply(edit)
        return run

    require_display()
    # Qt takes a while to import, and the other commands do without it.
    from ..window.app import show_window

    show_window(make_run, options.snapshot_in, options.device)
