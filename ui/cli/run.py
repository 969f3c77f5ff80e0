"""Run a world, or replicates of it, with no window."""

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from workbench.errors import InputError, OutputError, quoted
from workbench.measures.definitions import checked_measures
from workbench.outputs import Output, claiming
from workbench.runs.batch import Batch
from workbench.runs.runfile import STORED_KEYFRAME_BUDGET, Saved, write_run
from workbench.runs.statistic_names import statistic_names, worlds_of
from workbench.runs.tracking import change_measures
from workbench.runs.verification.choosing import device_for
from workbench.sdk.state import LAST_TICK
from workbench.seeds import entered_seed, replicate_seed
from workbench.tabular import GrowingCsv

from ..terminal import options as shared
from ..terminal.console import noting_signals, print_fields, progress_bar, say, stop_if_signalled, summary

MOST_REPLICATES = 100_000
BATCH_TILES = 2**20
"""Replicates run together up to this many tiles. It is fixed, so that a CSV's order is the same on every device."""
_KEYFRAMES, _KEYFRAME_TICKS = 8, 500
"""A snapshot gets about this many keyframes, at least this far apart, so that it rewinds quickly."""


def add_options(parser: argparse.ArgumentParser) -> None:
    shared.add_world_options(parser)
    count, positive = shared.count_from(0), shared.count_from(1)
    add = parser.add_argument
    add(
        "--steps", metavar="N", type=count, required=True, help="how many ticks to run; a saved run gets this many more"
    )
    add(
        "--stats-every",
        metavar="N",
        type=count,
        default=100,
        help="sample the statistics every N ticks, or with 0 only at the start and the end (default: 100)",
    )
    add("--csv", metavar="FILE", type=shared.path, help="write the statistics, with a row for each seed and sample")
    add(
        "--measure",
        metavar="NAME=EXPRESSION",
        action="append",
        default=[],
        help="add a statistic of your own, such as 'oldest=max(cells.age)'; can be given several times",
    )
    add("--json", action="store_true", help="print each replicate's result as a line of JSON")
    add("--replicates", metavar="N", type=positive, default=1, help="run N worlds, each with a seed of its own")
    add("--snapshot-out", metavar="FILE", type=shared.path, help="save the run as a .microcosm file")
    add("--checkpoint-every", metavar="N", type=positive, help="also save to --snapshot-out every N ticks")
    add(
        "--check-invariants",
        action="store_true",
        help="at each sample, check the model's laws, such as that atoms are conserved",
    )
    add("--check-invariants-every", metavar="N", type=positive, help="check the model's laws every N ticks")
    shared.add_force_option(parser)


def _snapshot_path(options: argparse.Namespace, replicate: int) -> Path:
    path: Path = options.snapshot_out
    return path.parent / (replicate_seed(path.stem, replicate) + path.suffix) if replicate else path


def _outputs(options: argparse.Namespace) -> Iterator[Output]:
    if options.csv:
        yield Output(options.csv, streamed=True)
    if options.snapshot_out:
        yield Output(options.snapshot_out, continues=options.snapshot_in)
        yield from (Output(_snapshot_path(options, replicate)) for replicate in range(1, options.replicates))


def _measures(options: argparse.Namespace) -> dict[str, str]:
    measures: dict[str, str] = {}
    for given in options.measure:
        name, equals, expression = (part.strip() for part in given.partition("="))
        if not equals:
            raise InputError(f"--measure takes NAME=EXPRESSION, not {quoted(given)}")
        if measures.setdefault(name, expression) != expression:
            raise InputError(f"two measures are named {name}")
    return measures


class _Job:
    def __init__(self, options: argparse.Namespace, signals: list[int]) -> None:
        self._options, self._signals = options, signals
        self._csv: GrowingCsv | None = None
        self._names: list[str] = []
        self._said: set[str] = set()
        if options.snapshot_in:
            self._saved = shared.snapshot_to_go_on_from(options, with_keyframes=bool(options.snapshot_out))
            self._scenario, state = self._saved.history.scenario, self._saved.present.state
            self._seed = state.seed if options.seed is None else entered_seed(options.seed, state.seed)
            if state.tick + options.steps > LAST_TICK:
                raise InputError(f"a run cannot go past tick {LAST_TICK:,}")
        else:
            self._scenario = shared.scenario_of(options)
            self._seed = self._scenario.seed
        later = [self._saved.present.state.parameters] if options.snapshot_in else []
        self._measures = checked_measures(_measures(options), self._scenario.model, worlds_of(self._scenario, later))
        entered_seed(replicate_seed(self._seed, options.replicates - 1))  # the longest of them

    def _say_notices(self, batch: Batch) -> None:
        """Each is said once, however many replicates give it."""
        while batch.notices:
            if (notice := batch.notices.pop(0)) not in self._said:
                self._said.add(notice)
                say(notice)

    def _open(self, replicates: range) -> Batch:
        options, seeds = self._options, [replicate_seed(self._seed, replicate) for replicate in replicates]
        start = self._saved if options.snapshot_in else self._scenario
        device = device_for(self._scenario.model, options.device)
        batch = shared.open_batch(options, device, start, seeds, traces=bool(options.snapshot_out))
        for world, history in enumerate(batch.histories if self._measures else ()):
            change_measures(batch, history.branches, self._measures, world)
        return batch

    def _sample(self, batch: Batch, files: ExitStack) -> None:
        options = self._options
        if options.check_invariants:
            batch.check_invariants()
        if not options.csv and not options.snapshot_out:
            return
        statistics = batch.statistics()
        if options.snapshot_out:
            for history, values in zip(batch.histories, statistics, strict=True):
                history.branch.add_sample(batch.tick, values)
        if options.csv:
            if self._csv is None:
                self._names = statistic_names(self._scenario, [header.parameters for header in batch.headers])
                self._names += batch.histories[0].measures
                self._csv = files.enter_context(closing(GrowingCsv(options.csv, ["seed", "tick", *self._names])))
            rows = zip(batch.headers, statistics, strict=True)
            self._csv.add([header.seed, batch.tick, *map(values.get, self._names)] for header, values in rows)

    def _save(self, batch: Batch, replicates: range) -> None:
        if self._options.snapshot_out:
            statistics = batch.statistics()
            for world, replicate in enumerate(replicates):
                saved = Saved(batch.histories[world], batch.keyframe(world), statistics[world])
                write_run(_snapshot_path(self._options, replicate), saved)

    def _advance(self, batch: Batch, replicates: range, files: ExitStack, bar: Any) -> None:
        options, goal = self._options, batch.tick + self._options.steps
        periods = [options.stats_every, options.checkpoint_every, options.check_invariants_every]
        periods.append(max(_KEYFRAME_TICKS, options.steps // _KEYFRAMES) if options.snapshot_out else 0)
        self._sample(batch, files)
        self._say_notices(batch)
        reached = batch.tick
        for _ in batch.advance(goal, periods):
            bar.update((batch.tick - reached) * len(replicates))
            reached = batch.tick
            self._say_notices(batch)
            ended = batch.tick == goal or bool(self._signals)
            samples, saves, checks, keeps = (period and batch.tick % period == 0 for period in periods)
            if checks or (ended and options.check_invariants_every):
                batch.check_invariants()
            if samples or ended:
                self._sample(batch, files)
            if keeps and not ended:
                for world, history in enumerate(batch.histories):
                    history.keyframe_budget = STORED_KEYFRAME_BUDGET // len(replicates)
                    history.keep(batch.keyframe(world))
            if ended:
                return
            if saves:
                self._save(batch, replicates)

    def _report(self, batch: Batch) -> None:
        for world, statistics in enumerate(batch.statistics()):
            result = summary(self._scenario.model.name, batch.state(world), statistics)
            if self._options.json:
                print(json.dumps(result))
            elif self._options.replicates == 1:
                print_fields(result)
            else:
                print(f"seed {result['seed']}  tick {result['tick']}  digest {result['digest']}")

    def run(self) -> None:
        options, parameters = self._options, self._scenario.parameters
        together = max(1, BATCH_TILES // (parameters["width"] * parameters["height"]))
        with ExitStack() as files, progress_bar(options.steps * options.replicates) as bar:
            for first in range(0, options.replicates, together):
                replicates = range(first, min(first + together, options.replicates))
                with closing(self._open(replicates)) as batch:
                    try:
                        self._advance(batch, replicates, files, bar)
                    except OutputError:
                        # The snapshot may be on another disk than the CSV.
                        with suppress(OutputError):
                            self._save(batch, replicates)
                        raise
                    try:
                        self._save(batch, replicates)
                    finally:
                        bar.clear()
                        self._report(batch)
                stop_if_signalled(self._signals, batch.tick)


def check_options(options: argparse.Namespace) -> None:
    if options.checkpoint_every and not options.snapshot_out:
        raise InputError("--checkpoint-every needs --snapshot-out")
    if options.given.get("--stats-every") and not (options.csv or options.snapshot_out or options.check_invariants):
        raise InputError("--stats-every needs --csv, --snapshot-out or --check-invariants, which use the samples")
    if options.replicates > MOST_REPLICATES:
        raise InputError(f"--replicates is at most {MOST_REPLICATES:,}")


def execute(options: argparse.Namespace) -> None:
    inputs = [options.snapshot_in, options.scenario]
    with noting_signals() as signals, claiming(_outputs(options), inputs, force=options.force):
        _Job(options, signals).run()
        if options.check_invariants or options.check_invariants_every:
            say("every invariant held")
