"""Write a saved run's statistics, cells, fields, family tree, chemistry or replay."""

import argparse
from collections.abc import Callable
from pathlib import Path

from workbench.errors import InputError
from workbench.lineage.phylogeny import check_phylogeny_path
from workbench.outputs import claiming
from workbench.runs.exports import (
    check_own_suffix,
    write_cells,
    write_fields,
    write_own_file,
    write_phylogeny,
    write_statistics,
)
from workbench.runs.opening import verified
from workbench.runs.replays import save_replay, write_replay
from workbench.runs.run import Run
from workbench.runs.runfile import Saved, read_run, resumable
from workbench.sdk.engine import TracesTaxa
from workbench.tabular import write_csv

from ..terminal import options as shared
from . import export_chemistry as chemistry


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=shared.path, help="a run that was saved as a .microcosm file")
    parser.add_argument("--csv", metavar="F.csv", type=shared.path, help="the statistics over time")
    parser.add_argument("--cells", metavar="F.csv", type=shared.path, help="a row for each living cell")
    parser.add_argument(
        "--fields", metavar="F.npz", type=shared.path, help="the tiles' values, as a NumPy array for each channel"
    )
    parser.add_argument(
        "--replay", metavar="F.replay", type=shared.path, help="a small file from which the run can be computed again"
    )
    parser.add_argument("--phylogeny", metavar="F.csv|F.nwk", type=shared.path, help="the family tree")
    parser.add_argument("--own", metavar="F", type=shared.path, help="the model's own file: a .js rule or a .csim")
    parser.add_argument("--device", metavar="D", help="the device that rebuilds the world, where that is needed")
    shared.add_force_option(parser)
    chemistry.add_options(parser)


def _from_the_world(options: argparse.Namespace) -> list[tuple[Path, Callable[[Run, Path], None]]]:
    """The outputs that need a device, each with what writes it."""
    writers: list[tuple[Path, Callable[[Run, Path], None]]] = [
        (options.cells, write_cells),
        (options.fields, write_fields),
        (options.own, write_own_file),
        (options.phylogeny, write_phylogeny),
    ]
    return [(path, write) for path, write in writers if path]


def check_options(options: argparse.Namespace) -> None:
    if not (options.csv or options.replay or _from_the_world(options) or chemistry.paths_of(options)):
        raise InputError(
            "give at least one of --csv, --cells, --fields, --phylogeny, --replay and --own, "
            "or a table of the chemistry such as --molecules or --food-web"
        )
    chemistry.check_options(options)
    if options.phylogeny:
        check_phylogeny_path(options.phylogeny)


def _check_offered(options: argparse.Namespace, saved: Saved) -> None:
    """Refuses what the model does not have before anything is written."""
    model = saved.history.scenario.model
    if options.cells and not model.traits(saved.present.state.parameters):
        raise InputError(f"--cells: the model {model.name} has no cells; export its fields instead")
    if options.phylogeny and model.genealogy is None:
        raise InputError(f"--phylogeny: {TracesTaxa.lacking}")
    if options.own and model.own_file is None:
        raise InputError(f"--own: the model {model.name} has no kind of file of its own")
    if options.own and model.own_file:
        check_own_suffix(model, options.own)
    chemistry.check_offered(options, model)


def execute(options: argparse.Namespace) -> None:
    writers = _from_the_world(options)
    table_paths = chemistry.paths_of(options)
    outputs = [options.csv, options.replay, *(path for path, _ in writers), *table_paths.values()]
    with claiming(outputs, [options.file], force=options.force):
        saved = read_run(options.file, with_keyframes=bool(options.replay or options.csv or options.since))
        _check_offered(options, saved)
        saved = verified(saved, options.device)
        # The tables come first, since a lineage or a tick that the run lacks is refused before anything is written.
        run = Run(saved.history, resumable(saved), options.device) if table_paths else None
        if run:
            chemistry.write_tables(run, options)
        # A machine with no device can still export what the file holds as it is.
        if options.replay and (options.device or not saved.is_at_the_end):
            writers.append((options.replay, save_replay))
        elif options.replay:
            write_replay(options.replay, saved)
        if options.csv and (options.device or saved.history.branch.owed):
            writers.append((options.csv, write_statistics))
        elif options.csv:
            write_csv(options.csv, saved.history.seeded_series())
        if writers:
            run = run or Run(saved.history, resumable(saved), options.device)
            for path, write in writers:
                write(run, path)
