"""What has happened in a run: its branches, and keyframes to replay them from."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from workbench.errors import InputError, unknown
from workbench.frozen import FrozenDict, frozen
from workbench.lineage.ancestry import is_provisional
from workbench.measures.definitions import MOST_MEASURES, Definition, Measures
from workbench.runs.branch import NO_RULES, Branch
from workbench.runs.edit_parsing import CHANGE_RULES, RESEED
from workbench.runs.filmed_branches import filmed_branches
from workbench.runs.keyframes import Keyframe, thinned, with_newest
from workbench.runs.log import Entry, Log, log_until
from workbench.runs.scenario import Scenario
from workbench.runs.series import Series
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Whole
from workbench.sdk.state import LAST_TICK, State, Table, require

KEYFRAME_BUDGET = 512 * 2**20
SAMPLE_EVERY = Whole("sample_every", None, "", 0, LAST_TICK)

_BUDGET = Whole("keyframe_budget", None, "", 0, 2**53)


def empty_series(scenario: Scenario) -> Series:
    return Series(statistic.name for statistic in scenario.model.statistics)


class History:
    """A scenario and every way that it went. All that it gives out is frozen or a copy.

    It holds no world. A `Batch` follows its present branch, and tells that branch how far it has come.
    """

    def __init__(
        self, scenario: Scenario, branches: Sequence[Branch] = (), present: int = 1, sample_every: int = 0
    ) -> None:
        """A new history, or one with these branches, of which the one numbered `present` is the present one."""
        self._scenario = scenario
        self._branches = tuple(branches) or (Branch(1, scenario.model.rules_version, empty_series(scenario)),)
        require(len({branch.number for branch in self._branches}) == len(self._branches), "two branches share a number")
        self._branch = self.branch_numbered(present)
        self._entries_made = max(branch.log[-1].number if branch.log else 0 for branch in self._branches)
        self._keyframes: tuple[Keyframe, ...] = ()
        self._keyframe_budget = KEYFRAME_BUDGET
        self.sample_every = sample_every
        self._measures: dict[str, Definition] = {}
        self._attachments: Mapping[str, Any] = FrozenDict()
        self.last_deleted = 0
        """The highest number that a deleted branch had."""

    @property
    def scenario(self) -> Scenario:
        return self._scenario

    @property
    def sample_every(self) -> int:
        """The ticks between the samples that a growing branch is due. With 0 it is due none."""
        return self._sample_every

    @sample_every.setter
    def sample_every(self, ticks: int) -> None:
        self._sample_every: int = SAMPLE_EVERY.parse(ticks)

    @property
    def measures(self) -> Measures:
        """What the user has added to each sample, beside the model's statistics."""
        return FrozenDict(self._measures)

    @measures.setter
    def measures(self, measures: Measures) -> None:
        require(len(measures) <= MOST_MEASURES, f"there are at most {MOST_MEASURES} measures")
        # In place, since a history `beside` this one samples the same branches.
        self._measures.clear()
        self._measures.update(measures)

    @property
    def attachments(self) -> Mapping[str, Any]:
        """What the user has made of the run, such as a film, as JSON data by name. It is saved with the run.

        None of it affects the world. It may come from a file, so whoever reads one must check it.
        """
        return self._attachments

    @attachments.setter
    def attachments(self, attachments: Mapping[str, Any]) -> None:
        self._attachments = frozen({name: data for name, data in attachments.items() if data is not None})

    def attach(self, name: str, data: object) -> None:
        """In place of any with this name. None removes it."""
        self.attachments = {**self._attachments, name: data}

    # Copies

    def copy(self) -> History:
        """One that can go its own way. Entries, keyframes and past samples never change, so they are shared."""
        twin = copy.copy(self)
        twin._branches = tuple(branch.copy() for branch in self._branches)
        twin._branch = twin.branch_numbered(self._branch.number)
        twin._measures = dict(self._measures)
        return twin

    def beside(self, branch: Branch) -> History:
        """For a second run, which follows and extends one of these branches, and makes no edit."""
        twin = copy.copy(self)
        twin._branches, twin._branch = (branch,), branch
        twin._keyframe_budget = self._keyframe_budget // 4
        twin._keyframes = tuple(keyframe for keyframe in self._keyframes if keyframe.lies_on(branch))
        return twin

    def ending_at(self, keyframe: Keyframe) -> History:
        """For a world that goes its own way from a keyframe of the present branch, and keeps no samples."""
        branch = Branch(1, self._branch.rules_version, empty_series(self._scenario), keyframe.log, keyframe.state.tick)
        return History(self._scenario, [branch])

    # Branches

    @property
    def branches(self) -> tuple[Branch, ...]:
        """In order of their numbers."""
        return self._branches

    @property
    def branch(self) -> Branch:
        """The present one."""
        return self._branch

    def branch_numbered(self, number: int) -> Branch:
        for branch in self._branches:
            if branch.number == number:
                return branch
        raise unknown("branch", number, (str(branch.number) for branch in self._branches))

    def can_replay(self, branch: Branch) -> bool:
        has_a_start = branch.rules_change is None or self.keyframe_before(branch, branch.start) is not None
        return has_a_start and branch.rules_version == self._scenario.model.rules_version

    def replayable(self, number: int) -> Branch:
        branch = self.branch_numbered(number)
        if not self.can_replay(branch):
            raise InputError(f"{branch.name} ran under other rules, and cannot be replayed")
        return branch

    def seeded_series(self) -> Table:
        """The present branch's samples, each led by the seed that was in force."""
        columns = self._branch.series.columns()
        reseeds = [entry for entry in self._branch.log if entry.edit.kind == RESEED]
        seeds = np.array([self._scenario.seed, *(entry.edit.arguments["seed"] for entry in reseeds)], object)
        return {"seed": seeds[np.searchsorted([entry.tick for entry in reseeds], columns["tick"], "right")], **columns}

    def switch(self, branch: Branch) -> None:
        """Makes a branch the present one, adding it if it is not listed."""
        if branch not in self._branches:
            if any(other.number == branch.number for other in self._branches):
                branch.renumber(self._next_number())
            self._branches = tuple(sorted([*self._branches, branch], key=lambda other: other.number))
        self._branch = branch

    def _next_number(self) -> int:
        """Never one that a film may still name, whether that is the run's own or in a file."""
        listed = (branch.number for branch in self._branches)
        return max(*listed, *filmed_branches(self._attachments), self.last_deleted) + 1

    def _unlist(self, branch: Branch) -> None:
        self._branches = tuple(other for other in self._branches if other is not branch)

    def delete(self, branch: Branch) -> None:
        if branch is self._branch:
            raise InputError("the present branch cannot be deleted")
        if keys := filmed_branches(self._attachments).get(branch.number):
            which = f"key {keys[0]}" if len(keys) == 1 else f"{len(keys)} keys, from key {keys[0]} on"
            raise InputError(f"the film shows {branch.name} in {which}; change the film first, or keep the branch")
        self._unlist(branch)
        self.last_deleted = max(self.last_deleted, branch.number)

    def fork(self, log: Log, tick: int) -> None:
        """Goes on in a new branch, which has this much of the present one's past."""
        self.switch(self._branch.until(tick, log, self._next_number(), self._scenario.model.rules_version))

    def take_back(self, log: Log) -> None:
        """Goes on in a branch without the log's last edit, from that edit's tick."""
        old, tick = self._branch, log[-1].tick
        shorter = old.until(tick, log[:-1], old.number, old.rules_version)
        # A branch is worth listing only for the ticks that it alone has run.
        if old.end == tick or any(old.is_part_of(other) for other in self._branches if other is not old):
            self._unlist(old)
        self.switch(shorter)

    def put_back(self, branch: Branch) -> None:
        """Returns to a branch that `take_back` left. The present one goes, unless it has something of its own."""
        if self._branch.is_part_of(branch):
            self._unlist(self._branch)
        self.switch(branch)

    def record(self, tick: int, edit: Edit) -> None:
        """Logs an edit. One made in the past starts a branch, so that the old future is kept."""
        if tick < self._branch.end:
            self.fork(log_until(self._branch.log, tick), tick)
        self._entries_made += 1
        self._branch.append(Entry(self._entries_made, tick, edit))

    def without_replays(self) -> History:
        """The same branches and samples, marked as having run under other rules, so that none is replayed."""
        branches = [branch.until(branch.end, branch.log, branch.number, NO_RULES) for branch in self._branches]
        marked = History(self._scenario, branches, self._branch.number, self._sample_every)
        marked.measures = self._measures
        marked.attachments = self._attachments
        marked.last_deleted = self.last_deleted
        return marked

    def adopt_present_rules(self, state: State) -> Keyframe:
        """Goes on from a state that was stored under other rules, in a marked branch. Gives its first keyframe."""
        self.fork(log_until(self._branch.log, state.tick), state.tick)
        self.record(state.tick, Edit(CHANGE_RULES, {"version": self._branch.rules_version}))
        self._keyframes = (Keyframe(state, self._branch.log),)
        return self._keyframes[0]

    # Keyframes

    @property
    def keyframes(self) -> tuple[Keyframe, ...]:
        """Of all branches, oldest first."""
        return self._keyframes

    @property
    def keyframe_budget(self) -> int:
        """The bytes that keyframes may take. With 0, no more are taken."""
        return self._keyframe_budget

    @keyframe_budget.setter
    def keyframe_budget(self, budget: int) -> None:
        self._keyframe_budget = _BUDGET.parse(budget)
        if self._keyframes:
            self._keyframes = tuple(thinned(self._keyframes, self._keyframe_budget, self._keyframes[-1].state.tick))

    def keyframe_before(self, branch: Branch, tick: int) -> Keyframe | None:
        """The latest keyframe from which a replay of the branch reaches the tick."""
        usable = (keyframe for keyframe in self._keyframes if keyframe.state.tick <= tick and keyframe.lies_on(branch))
        return max(usable, key=lambda keyframe: keyframe.place, default=None)

    def forget_provisional_keyframes(self) -> None:
        """Those whose taxa a replay would number otherwise."""
        self._keyframes = tuple(one for one in self._keyframes if one.is_origin or not is_provisional(one.ancestry))

    def keep(self, keyframe: Keyframe) -> None:
        if keyframe not in self._keyframes:
            kept = with_newest(self._keyframes, keyframe)
            self._keyframes = tuple(thinned(kept, self._keyframe_budget, keyframe.state.tick))
