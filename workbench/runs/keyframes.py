"""States that are kept so that a replay can start near its goal, and the choice of which are worth keeping."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.frozen import frozen
from workbench.lineage.ancestry import Ancestry
from workbench.runs.branch import Branch
from workbench.runs.edit_parsing import CHANGE_RULES
from workbench.runs.log import Log, begins_with, parting_tick
from workbench.sdk.state import State, Table

RECENT = 8
"""This many of the newest are kept whatever they save, since an undo or a step back is likely to want them."""
LEAST_SECONDS_SAVED = 0.6
"""Any other stays, and any is stored in a file, only if it spares a replay this long."""


@dataclass(frozen=True, eq=False)
class Keyframe:
    state: State
    log: Log
    """The edits that led to it."""
    ancestry: Ancestry | None = None
    """The family tree up to it, if that was traced."""
    seconds: float | None = None
    """The computing that led to it, if that was timed. Only the difference from an earlier one means anything."""
    recent: Table | None = None
    """The events of the last few ticks, whose marks are still to be seen."""

    def __post_init__(self) -> None:
        state = replace(self.state, parameters=frozen(self.state.parameters), tables=frozen(self.state.tables))
        object.__setattr__(self, "state", state)
        object.__setattr__(self, "ancestry", frozen(self.ancestry))
        object.__setattr__(self, "recent", frozen(self.recent))

    @cached_property
    def nbytes(self) -> int:
        tables = [*self.state.tables.values(), *(self.ancestry or {}).values(), self.recent or {}]
        return sum(column.nbytes for table in tables for column in table.values())

    @property
    def place(self) -> tuple[int, int]:
        """Orders the keyframes of one branch."""
        return self.state.tick, len(self.log)

    @property
    def is_origin(self) -> bool:
        """Whether it is where new rules took over, which no replay could reach again."""
        return bool(self.log) and self.log[-1].edit.kind == CHANGE_RULES and self.log[-1].tick == self.state.tick

    def leads_to(self, log: Log, tick: int) -> bool:
        """Whether a replay from here that follows the log can reach the tick."""
        return self.state.tick <= tick and begins_with(log, self.log) and self.state.tick <= parting_tick(self.log, log)

    def lies_on(self, branch: Branch) -> bool:
        """Whether the branch has passed through it. One beyond the branch's end belongs to another branch."""
        change = branch.rules_change
        is_under_its_rules = change is None or (bool(self.log) and self.log[-1].number >= change.number)
        return is_under_its_rules and self.leads_to(branch.log, branch.end)

    def saves_time_over(self, earlier: Sequence[Keyframe]) -> bool:
        """Whether it spares enough of a replay from the last of these that leads to it."""
        if self.seconds is None or self.is_origin:
            return True
        leading = (other.seconds or 0 for other in reversed(earlier) if other.leads_to(self.log, self.state.tick))
        return self.seconds - next(leading, 0) >= LEAST_SECONDS_SAVED


def with_newest(keyframes: Sequence[Keyframe], newest: Keyframe) -> list[Keyframe]:
    """Adds one, and drops the one that is no longer recent if it saves too little time."""
    kept = [*keyframes, newest]
    if len(kept) > RECENT and not kept[-RECENT - 1].saves_time_over(kept[: -RECENT - 1]):
        del kept[-RECENT - 1]
    return kept


def worth_storing(keyframes: Iterable[Keyframe]) -> list[Keyframe]:
    kept: list[Keyframe] = []
    for keyframe in sorted(keyframes, key=lambda keyframe: keyframe.place):
        if keyframe.saves_time_over(kept):
            kept.append(keyframe)
    return kept


def thinned(keyframes: Sequence[Keyframe], budget: int, now: int) -> list[Keyframe]:
    """Drops keyframes until they fit, leaving them densest near `now`. The last one given always stays."""
    kept = sorted(keyframes, key=lambda keyframe: keyframe.state.tick)
    while sum(keyframe.nbytes for keyframe in kept) > budget:
        ticks = [0, *(keyframe.state.tick for keyframe in kept), max(now, kept[-1].state.tick)]
        losses = {
            index: (ticks[index + 2] - ticks[index]) / (1 + abs(now - keyframe.state.tick)) ** 0.5
            for index, keyframe in enumerate(kept)
            if keyframe is not keyframes[-1] and not keyframe.is_origin
        }
        if not losses:
            break
        del kept[min(losses, key=losses.__getitem__)]
    survivors = set(kept)
    return [keyframe for keyframe in keyframes if keyframe in survivors]
