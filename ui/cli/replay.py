"""Rebuild a run from a replay file, checking its digests on the way."""

import argparse
from functools import partial

from workbench.outputs import claiming
from workbench.runs.replays import replay

from ..terminal import options as shared
from ..terminal.console import print_result, progress_bar, say, show_progress, summary


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=shared.path)
    parser.add_argument("--snapshot-out", metavar="FILE", type=shared.path, help="save the run as a .microcosm file")
    parser.add_argument("--device", metavar="D", help="the device to rebuild it on")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    shared.add_force_option(parser)


def execute(options: argparse.Namespace) -> None:
    with claiming([options.snapshot_out], [options.file], force=options.force), progress_bar(0) as bar:
        run = replay(options.file, device=options.device, progress=partial(show_progress, bar))
        if options.snapshot_out:
            run.save(options.snapshot_out)
    for notice in run.take_notices():
        say(notice)
    saved = run.saved()
    print_result(summary(run.model.name, saved.present.state, saved.statistics), as_json=options.json)
