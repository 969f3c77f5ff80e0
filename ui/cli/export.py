"""Write a saved run's statistics, cells, fields, family tree or replay."""

import argparse
from collections.abc import Callable
from pathlib import Path

from workbench.analysis.phylogeny import check_phylogeny_path
from workbench.errors import InputError
from workbench.runs.exports import write_cells, write_fields, write_own_file, write_phylogeny
from workbench.runs.replays import write_replay
from workbench.runs.run import Run
from workbench.runs.runfile import read_run, resumable
from workbench.runs.tabular import write_csv

from . import options as shared


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=shared.path)
    parser.add_argument("--csv", metavar="F.csv", type=shared.path, help="the statistics over time")
    parser.add_argument("--cells", metavar="F.csv", type=shared.path, help="a row for each living cell")
    parser.add_argument("--fields", metavar="F.npz", type=shared.path, help="an array for each channel")
    parser.add_argument("--replay", metavar="F.replay", type=shared.path, help="the scenario and edits alone")
    parser.add_argument("--phylogeny", metavar="F.csv|F.nwk", type=shared.path, help="the family tree")
    parser.add_argument("--own", metavar="F", type=shared.path, help="the model's own file: a .js rule or a .csim")
    parser.add_argument("--device", metavar="D", help="the device that works out cells and fields")
    shared.add_force_option(parser)


def execute(options: argparse.Namespace) -> None:
    outputs = [options.csv, options.cells, options.fields, options.phylogeny, options.replay, options.own]
    if not any(outputs):
        raise InputError("give at least one of --csv, --cells, --fields, --phylogeny, --replay and --own")
    shared.check_outputs(outputs, [options.file], options.force)
    if options.phylogeny:
        check_phylogeny_path(options.phylogeny)
    saved = read_run(options.file, with_keyframes=bool(options.replay))
    if options.replay:
        write_replay(options.replay, saved)
    if options.csv:
        write_csv(options.csv, saved.history.seeded_series())
    writers: dict[Path | None, Callable[[Run, Path], None]] = {
        options.cells: write_cells,
        options.fields: write_fields,
        options.own: write_own_file,
        options.phylogeny: write_phylogeny,
    }
    if any(writers):
        run = Run(saved.history, resumable(saved), options.device)
        for path in filter(None, writers):
            writers[path](run, path)
