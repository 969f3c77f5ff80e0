"""The options of `microcosm export` that write a run's chemistry and food web."""

import argparse
from functools import partial
from pathlib import Path

from workbench.errors import InputError
from workbench.runs.run import Run
from workbench.sdk.model import Model
from workbench.sdk.state import Table, select_rows
from workbench.tabular import write_csv

from ..terminal import options as shared
from ..terminal.console import progress_bar, show_progress

_TABLES = {
    "molecules": "how many molecules have each formula, on tiles and in cells",
    "metabolism": "the molecules that each enzyme ate and made",
    "reactions": "each enzyme's reactions, and their energy",
    "energy": "where the cells' energy came from and went",
    "food_web": "who ate whom, by lineage",
    "cross_feeding": "who ate molecules that another made, by lineage",
}
_PRESENT_MOLECULES = ("formula", "count", "lying", "held")


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "chemistry", "Except for --molecules, these tables are counted by replaying the run."
    )
    for name, words in _TABLES.items():
        group.add_argument(_option(name), metavar="F.csv", type=shared.path, help=words)
    group.add_argument("--since", metavar="TICK", type=shared.count_from(0), help="count only the ticks after this")
    whose = group.add_mutually_exclusive_group()
    whose.add_argument(
        "--lineage", metavar="N", type=shared.count_from(1), help="count only this lineage, or this clan of plants"
    )
    whose.add_argument(
        "--clade", metavar="N", type=shared.count_from(0), help="count only this taxon and its descendants"
    )


def paths_of(options: argparse.Namespace) -> dict[str, Path]:
    """Of the tables that are asked for, by name."""
    return {name: path for name in _TABLES if (path := getattr(options, name))}


def check_options(options: argparse.Namespace) -> None:
    for name in ("since", "lineage", "clade"):
        if getattr(options, name) is not None and not paths_of(options):
            raise InputError(f"{_option(name)} is for the tables of the chemistry, such as --food-web; give one")


def check_offered(options: argparse.Namespace, model: Model) -> None:
    for name in paths_of(options):
        if name not in (table.name for table in model.flow_tables):
            raise InputError(f"{_option(name)}: the model {model.name} has no such table")


def _present_molecules(molecules: Table) -> Table:
    return select_rows({name: molecules[name] for name in _PRESENT_MOLECULES}, molecules["count"] > 0)


def write_tables(run: Run, options: argparse.Namespace) -> None:
    """Without --since, the molecules are only those of the present tick, which need no replay."""
    paths, since = paths_of(options), options.since
    needs_replay = since is not None or paths.keys() != {"molecules"}
    with progress_bar(run.tick) as bar:
        chemistry = run.chemistry(
            (since or 0) if needs_replay else run.tick,
            lineage=options.lineage,
            clade=options.clade,
            progress=partial(show_progress, bar),
        )
    for name, path in paths.items():
        table = chemistry.table(name)
        write_csv(path, _present_molecules(table) if name == "molecules" and since is None else table)
