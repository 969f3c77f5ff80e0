"""Compute a run again from a replay file or a sweep's folder, and check that it matches."""

import argparse
from functools import partial

from workbench.analysis.sweep_folder import Sweep
from workbench.errors import InputError
from workbench.outputs import claiming
from workbench.runs.playhead import Progress
from workbench.runs.replays import replay
from workbench.runs.run import Run

from ..terminal import options as shared
from ..terminal.console import print_result, progress_bar, say, show_progress, summary


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=shared.path, help="a .replay file, or a sweep's folder")
    parser.add_argument(
        "--run", metavar="N", type=shared.count_from(0), help="for a sweep, the run's number in results.csv"
    )
    parser.add_argument("--snapshot-out", metavar="FILE", type=shared.path, help="save the run as a .microcosm file")
    parser.add_argument("--device", metavar="D", help=shared.DEVICE_HELP)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    shared.add_force_option(parser)


def _rebuilt(options: argparse.Namespace, progress: Progress) -> Run:
    if options.file.is_dir() != (options.run is not None):
        raise InputError("give a replay file alone, or a sweep's folder with --run")
    if options.run is not None:
        return Sweep.load(options.file).repeat(options.run, options.device, progress)
    return replay(options.file, device=options.device, progress=progress)


def execute(options: argparse.Namespace) -> None:
    with claiming([options.snapshot_out], [options.file], force=options.force), progress_bar(0) as bar:
        run = _rebuilt(options, partial(show_progress, bar))
        if options.snapshot_out:
            run.save(options.snapshot_out)
    for notice in run.take_notices():
        say(notice)
    saved = run.saved()
    print_result(summary(run.model.name, saved.present.state, saved.statistics), as_json=options.json)
