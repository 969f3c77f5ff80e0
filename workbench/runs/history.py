"""What has happened in a run: its branches, their logs of edits, and keyframes to replay from."""

from __future__ import annotations

import copy
from bisect import bisect_right
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.analysis.tracing import Ancestry
from workbench.errors import InputError, unknown
from workbench.models.edit import Edit
from workbench.models.state import LAST_TICK, State, Table
from workbench.runs.edits import CHANGE_RULES, RESEED
from workbench.runs.scenario import Scenario
from workbench.runs.series import Series

KEYFRAME_BUDGET = 512 * 2**20


@dataclass(frozen=True, eq=False)
class Entry:
    """An edit that was made, after the tick's own work and its scheduled edits."""

    number: int
    """Unique within the run, across branches."""
    tick: int
    edit: Edit


Log = tuple[Entry, ...]


def log_until(log: Log, tick: int) -> Log:
    return log[: bisect_right(log, tick, key=lambda entry: entry.tick)]


def parting_tick(one: Log, other: Log) -> int:
    """The first tick at which the two logs differ; past every tick if they do not."""
    shared = next((i for i, pair in enumerate(zip(one, other, strict=False)) if pair[0] is not pair[1]), None)
    shared = min(len(one), len(other)) if shared is None else shared
    return min((log[shared].tick for log in (one, other) if shared < len(log)), default=LAST_TICK + 1)


@dataclass(eq=False)
class Branch:
    """One way that the run went, from tick 0."""

    number: int
    rules_version: int
    series: Series
    log: Log = ()
    end: int = 0
    """The furthest tick that it has reached."""
    bookmarks: dict[int, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"Branch {self.number}"

    @property
    def rules_change(self) -> Entry | None:
        """Where it last went on under new rules. What came before cannot be replayed."""
        return next((entry for entry in reversed(self.log) if entry.edit.kind == CHANGE_RULES), None)

    @property
    def start(self) -> int:
        """The earliest tick that can be reached."""
        return self.rules_change.tick if self.rules_change else 0

    def forget_samples_from(self, tick: int) -> None:
        """A sample shows its tick after all that tick's edits, so one more or one fewer outdates it."""
        if self.series.last_tick >= tick:
            self.series = self.series.until(tick - 1)

    def is_part_of(self, other: Branch) -> bool:
        return (
            self.log == other.log[: len(self.log)]
            and self.end <= min(other.end, parting_tick(self.log, other.log))
            and self.bookmarks.items() <= other.bookmarks.items()
            and self.rules_version == other.rules_version
        )


@dataclass(frozen=True, eq=False)
class Keyframe:
    state: State
    log: Log
    """The edits that led to it."""
    ancestry: Ancestry | None = None
    """The family tree up to it, if that was traced."""

    @property
    def nbytes(self) -> int:
        tables = [*self.state.tables.values(), *(self.ancestry or {}).values()]
        return sum(column.nbytes for table in tables for column in table.values())

    def lies_on(self, branch: Branch) -> bool:
        return (
            self.log == branch.log[: len(self.log)]
            and self.state.tick <= parting_tick(self.log, branch.log)
            and (branch.rules_change is None or branch.rules_change in self.log)
        )

    @property
    def is_origin(self) -> bool:
        """Whether it is where new rules took over, which no replay could reach again."""
        return bool(self.log) and self.log[-1].edit.kind == CHANGE_RULES and self.log[-1].tick == self.state.tick


class History:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        model = scenario.model
        self.branch = Branch(1, model.rules_version, Series(statistic.name for statistic in model.statistics))
        self.branches = [self.branch]
        self.keyframes: list[Keyframe] = []
        self.keyframe_budget = KEYFRAME_BUDGET
        self.entries_made = 0

    def copy(self) -> History:
        """One that can go its own way. Entries, keyframes and past samples never change, so they are shared."""
        twin = copy.copy(self)
        twin.branches = [
            replace(branch, series=branch.series.until(LAST_TICK), bookmarks=dict(branch.bookmarks))
            for branch in self.branches
        ]
        twin.branch = twin.branches[self.branches.index(self.branch)]
        return twin

    def beside(self, branch: Branch) -> History:
        """For a second run, which follows and extends another of these branches."""
        twin = copy.copy(self)
        twin.branch, twin.keyframe_budget = branch, self.keyframe_budget // 4
        twin.keyframes = [keyframe for keyframe in self.keyframes if keyframe.lies_on(branch)]
        return twin

    def branch_numbered(self, number: int) -> Branch:
        for branch in self.branches:
            if branch.number == number:
                return branch
        raise unknown("branch", number, (str(branch.number) for branch in self.branches))

    def replayable(self, number: int) -> Branch:
        branch = self.branch_numbered(number)
        if branch.rules_version != self.scenario.model.rules_version:
            raise InputError(f"{branch.name} ran under other rules, and cannot be replayed")
        return branch

    def seeded_series(self) -> Table:
        """The present branch's samples, each led by the seed that was in force."""
        columns = self.branch.series.columns()
        reseeds = [entry for entry in self.branch.log if entry.edit.kind == RESEED]
        seeds = np.array([self.scenario.seed, *(entry.edit.arguments["seed"] for entry in reseeds)], object)
        return {"seed": seeds[np.searchsorted([entry.tick for entry in reseeds], columns["tick"], "right")], **columns}

    def fork(self, log: Log, tick: int) -> None:
        """Goes on in a new branch, which has this much of the present one's past."""
        old = self.branch
        bookmarks = {at: name for at, name in old.bookmarks.items() if at <= tick}
        self.switch(Branch(0, self.scenario.model.rules_version, old.series.until(tick), log, tick, bookmarks))

    def take_back(self, log: Log) -> None:
        """Goes on in a branch without the log's last edit, from that edit's tick."""
        old, tick = self.branch, log[-1].tick
        others = [branch for branch in self.branches if branch is not old]
        self.fork(log[:-1], tick)
        self.branch.forget_samples_from(tick)
        # A branch is worth listing only for the ticks that it alone has run.
        if (old.end == tick and old.bookmarks == self.branch.bookmarks) or any(map(old.is_part_of, others)):
            self.branches = [self.branch if branch is old else branch for branch in self.branches[:-1]]
            self.branch.number = old.number

    def switch(self, branch: Branch) -> None:
        """Makes a branch the present one, adding it if it is new."""
        if branch not in self.branches:
            taken = {other.number for other in self.branches}
            if not branch.number or branch.number in taken:
                branch.number = max(taken, default=0) + 1
            self.branches = sorted([*self.branches, branch], key=lambda other: other.number)
        self.branch = branch

    def record(self, tick: int, edit: Edit) -> None:
        """Logs an edit. One made in the past starts a branch, so that the old future is kept."""
        if tick < self.branch.end:
            self.fork(log_until(self.branch.log, tick), tick)
        if edit.sites is not None:
            self.branch.forget_samples_from(tick)
        self.entries_made += 1
        self.branch.log += (Entry(self.entries_made, tick, edit),)

    def adopt_present_rules(self, state: State) -> None:
        """Goes on from a state that was stored under other rules, in a marked branch."""
        self.fork(log_until(self.branch.log, state.tick), state.tick)
        self.record(state.tick, Edit(CHANGE_RULES, {"version": self.branch.rules_version}))
        self.keyframes = [Keyframe(state, self.branch.log)]

    def keyframe_before(self, branch: Branch, tick: int) -> Keyframe | None:
        """The latest keyframe from which a replay of the branch reaches the tick."""
        usable = (keyframe for keyframe in self.keyframes if keyframe.state.tick <= tick and keyframe.lies_on(branch))
        return max(usable, key=lambda keyframe: (keyframe.state.tick, len(keyframe.log)), default=None)

    def keep(self, keyframe: Keyframe) -> None:
        self.keyframes = thinned([*self.keyframes, keyframe], self.keyframe_budget, keyframe.state.tick)


def thinned(keyframes: list[Keyframe], budget: int, now: int) -> list[Keyframe]:
    """Drops keyframes until they fit, leaving them densest near `now`. The last one given always stays."""
    newest, kept = keyframes[-1:], sorted(keyframes, key=lambda keyframe: keyframe.state.tick)
    while sum(keyframe.nbytes for keyframe in kept) > budget:
        ticks = [0, *(keyframe.state.tick for keyframe in kept), max(now, kept[-1].state.tick)]
        losses = {
            index: (ticks[index + 2] - ticks[index]) / (1 + abs(now - keyframe.state.tick)) ** 0.5
            for index, keyframe in enumerate(kept)
            if keyframe not in newest and not keyframe.is_origin
        }
        if not losses:
            break
        del kept[min(losses, key=losses.__getitem__)]
    return kept
