"""Runs the forks of an assay or a screen in batches, and opens any one of them as a run.

For each seed there is a control and a fork for each change that is tested. All get the same number of edits, so that
later scheduled edits draw the same numbers in each.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.assays.groups import DescendantCount, LineageCount, lineage_of
from workbench.analysis.assays.outcomes import Outcome
from workbench.device.device import Device
from workbench.errors import InputError, within
from workbench.runs.batch import Batch
from workbench.runs.edit_parsing import RESEED, make_edit
from workbench.runs.log import log_until
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.watching import WatchedBatch
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Whole
from workbench.sdk.inspection import Change
from workbench.sdk.regions import Sites
from workbench.sdk.state import LAST_TICK, State

PAIRS = Whole("pairs", 12, "The forks that get the change, each with a control on its seed.", 2, 1000)
TICKS = Whole("ticks", 1000, "How long each fork runs.", 1, 10_000_000)

CONTROL = 0
TREATED = 1
"""The numbers of the control and of the first change among a seed's forks."""

_SAMPLES = 40


@dataclass(frozen=True)
class SetUp:
    """How one fork begins."""

    edits: Sequence[tuple[Change, Sites]]
    counted: Sites
    """The cells that stand here after the edits are counted, with their descendants."""
    by_lineage: bool
    """Whether they are whole lineages, which are quicker to count."""
    rivals: Sites | None = None
    """Where the lineages stand that they are compared with, if not with all other cells."""


Design = Callable[[State, str, int], SetUp]
"""From the state at the start, a fork's seed, and the number of its change or CONTROL."""


class Forks:
    """It copies what it needs of the run, which can then go its own way."""

    def __init__(self, run: Run, design: Design) -> None:
        self.model, self.device, self._design = run.model, run.device, design
        saved = run.saved()
        self._run_history, self._traced_start = saved.history, saved.present
        self._start = replace(saved.present, ancestry=None)
        self._history = run.history.ending_at(self._start)

    @property
    def start(self) -> State:
        return self._start.state

    def _seed(self, pair: int) -> str:
        return f"{self.start.seed[:900]}-assay{pair + 1}"

    def _edits(self, pair: int, set_up: SetUp) -> list[tuple[str, Edit]]:
        """Each with the label of its change."""
        reseed = Change("", RESEED, {"seed": self._seed(pair)}), None
        return [
            (change.label, make_edit(self.model, self.start.parameters, change.kind, change.arguments, sites))
            for change, sites in (reseed, *set_up.edits)
        ]

    def _set_up(self, batch: Batch, world: int, pair: int, change: int) -> SetUp:
        set_up = self._design(self.start, self._seed(pair), change)
        for label, edit in self._edits(pair, set_up):
            with within(label) if label else nullcontext():
                batch.edit(world, edit)
        return set_up

    def tried(self, change: int) -> State:
        """The first fork with this change, as it begins."""
        batch = Batch(self.device, [self._history.copy()], [self._start])
        self._set_up(batch, 0, 0, change)
        return batch.state(0)

    def outcomes(
        self, ticks: int, pairs: int, changed: Sequence[int], device: Device
    ) -> Generator[tuple[float, list[Outcome]], None, None]:
        """Often gives the share that is done, and each change's outcome on the seeds that have finished, if any have.

        `changed` has, for each change, the cells in which its forks differ from the controls.
        """
        ticks, pairs, state = TICKS.parse(ticks), PAIRS.parse(pairs), self.start
        if state.tick + ticks > LAST_TICK:
            raise InputError(f"ticks would take the forks past tick {LAST_TICK:,}")
        sampled = state.tick + np.unique(np.linspace(0, ticks, _SAMPLES + 1).astype(np.int64))
        per_seed = 1 + len(changed)
        total = pairs * per_seed
        counts = np.zeros((total, 2, len(sampled)), np.int64)
        together = max(1, device.batch_tiles // (state.parameters["width"] * state.parameters["height"]))
        outcomes: list[Outcome] = []
        notice = ""
        for first in range(0, total, together):
            forks = [divmod(fork, per_seed) for fork in range(first, min(total, first + together))]
            counters = _Counters()
            histories = [self._history.copy() for _ in forks]
            batch = WatchedBatch(device, histories, [self._start] * len(forks), counters.watch)
            set_ups = []
            for world, (pair, change) in enumerate(forks):
                yield first / total, outcomes
                set_ups.append(self._set_up(batch, world, pair, change))
            counters.begin(batch, set_ups)
            for sample, tick in enumerate(sampled.tolist()):
                for _ in batch.advance(tick):
                    yield (first + len(forks) * (batch.tick - state.tick) / ticks) / total, outcomes
                counts[first : first + len(forks), :, sample] = [counter.count() for counter in counters]
            notice = notice or next(iter(batch.first_notices.values()), "")
            if done := (first + len(forks)) // per_seed:
                seeds = [self._seed(pair) for pair in range(done)]
                by_change = counts[: done * per_seed].reshape(done, per_seed, 2, -1).transpose(1, 2, 0, 3)
                outcomes = [
                    Outcome.of(seeds, sampled, treated, by_change[CONTROL], cells, notice)
                    for treated, cells in zip(by_change[1:], changed, strict=True)
                ]
            yield (first + len(forks)) / total, outcomes

    def can_branch_off(self, run: Run) -> bool:
        """Whether the run still holds the tick at which the forks began, as it was then."""
        return self._branch_in(run) is not None

    def _branch_in(self, run: Run) -> int | None:
        if run.history.scenario is not self._run_history.scenario:
            return None
        for branch in (run.history.branch, *run.history.branches):
            if self._start.lies_on(branch) and log_until(branch.log, self.start.tick) == self._start.log:
                return branch.number
        return None

    def branch_off(self, run: Run, pair: int, change: int) -> None:
        """Takes a run that `can_branch_off` to the start of one fork, in a new branch."""
        number = self._branch_in(run)
        assert number is not None
        run.history.keep(self._traced_start)
        if number != run.history.branch.number:
            run.switch_branch(number)
        run.seek(self.start.tick).fork()
        for _, edit in self._edits(pair, self._design(self.start, self._seed(pair), change)):
            run.apply(edit)

    def reopened(self, device: DeviceChoice) -> Run:
        """The run as it was when the forks began."""
        return Run(self._run_history.copy(), self._traced_start, device)

    def fork(self, pair: int, change: int) -> Run:
        pair = Whole("pair", None, "", 0, PAIRS.high - 1).parse(pair)
        run = self.reopened(self.device)
        self.branch_off(run, pair, change)
        return run


class _Counters(list[LineageCount | DescendantCount]):
    """One for each fork of a batch, once all have been set up."""

    def begin(self, batch: Batch, set_ups: Sequence[SetUp]) -> None:
        for world, set_up in enumerate(set_ups):
            if set_up.by_lineage:
                trait = lineage_of(batch.model).trait
                self.append(LineageCount(batch.engine, world, trait, set_up.counted, set_up.rivals))
            else:
                self.append(DescendantCount(batch.engine, world, set_up.counted))

    def watch(self, _: Batch, world: int, is_genetic: bool) -> AbstractContextManager[object]:
        counter = self[world] if self else None
        return counter.through_edit() if is_genetic and isinstance(counter, DescendantCount) else nullcontext()
