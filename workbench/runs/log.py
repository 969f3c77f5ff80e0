"""A log: the edits that a branch has had, in order.

Branches share the entries of their common past, and an entry always follows the same one. So two logs that have an
entry in common are the same up to it.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace

from workbench.frozen import frozen
from workbench.sdk.edit import Edit
from workbench.sdk.state import LAST_TICK


@dataclass(frozen=True, eq=False)
class Entry:
    """An edit that was made, after the tick's own work and its scheduled edits."""

    number: int
    """Unique within the run, across branches."""
    tick: int
    edit: Edit
    """A frozen copy of the one that was given."""

    def __post_init__(self) -> None:
        sites = None if self.edit.sites is None else frozen(self.edit.sites.copy())
        object.__setattr__(self, "edit", replace(self.edit, arguments=frozen(self.edit.arguments), sites=sites))


Log = tuple[Entry, ...]


def count_until(log: Log, tick: int) -> int:
    """How many of its edits were made at or before the tick."""
    return bisect_right(log, tick, key=lambda entry: entry.tick)


def log_until(log: Log, tick: int) -> Log:
    return log[: count_until(log, tick)]


def begins_with(log: Log, beginning: Log) -> bool:
    return len(beginning) <= len(log) and (not beginning or log[len(beginning) - 1] is beginning[-1])


def parting_tick(one: Log, other: Log) -> int:
    """The first tick at which the two logs differ; past every tick if they do not."""
    places = range(min(len(one), len(other)))
    shared = bisect_left(places, True, key=lambda place: one[place] is not other[place])
    return min((log[shared].tick for log in (one, other) if shared < len(log)), default=LAST_TICK + 1)
