"""Run an experiment of many worlds from a plan, on this computer or a Dask cluster."""

import argparse
from collections import Counter
from contextlib import closing

from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_folder import RESULTS, Sweep, check_where, files_of
from workbench.errors import WorkbenchError
from workbench.files import writing
from workbench.outputs import Output, claiming

from ..terminal import options as shared
from ..terminal.console import noting_signals, progress_bar, say


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "plan",
        metavar="PLAN.toml",
        type=shared.path,
        help="the plan, which says what to vary; see Sweeps in the manual",
    )
    add(
        "--out",
        metavar="DIR",
        type=shared.path,
        required=True,
        help="the folder for the results; an unfinished sweep in it is resumed",
    )
    add("--scheduler", metavar="ADDRESS", help="run on the cluster of this Dask scheduler, such as tcp://host:8786")
    add("--device", metavar="D", help=shared.DEVICE_HELP)
    add("--force", action="store_true", help="start again, replacing the sweep that the folder holds")


def execute(options: argparse.Namespace) -> None:
    plan = read_plan(options.plan)
    check_where(plan.scenario.model, options.device, options.scheduler)
    with writing(options.out):
        options.out.mkdir(parents=True, exist_ok=True)
    # Whether the folder's files may be replaced is for the sweep to say, as it knows its own.
    own = [Output(options.out / name, may_exist=True) for name in files_of(plan)]
    with claiming(own):
        _run(options, Sweep.begin(plan, options.out, force=options.force))


def _run(options: argparse.Namespace, sweep: Sweep) -> None:
    rows = closing(sweep.running(options.device, options.scheduler))
    with noting_signals() as signals, progress_bar(len(sweep.unfinished), "run") as bar, rows as running:
        for row in running:
            bar.update(row is not None)
            if row and row["status"] == "failed":
                say(f"run {row['run']} failed: {row['error']}")
            elif row and row["notice"]:
                say(f"run {row['run']}: {row['notice']}")
            if signals:
                break
    counts = Counter(row["status"] for row in sweep.rows.values())
    tally = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
    print(f"{len(sweep.rows):,} of {sweep.plan.runs:,} runs in {sweep.folder / RESULTS}" + f": {tally}" * bool(tally))
    if sweep.unfinished:
        raise WorkbenchError(
            f"{len(sweep.unfinished):,} runs failed or were not reached; the same command tries them again"
        )
