"""One way that a run went. This is the only code that changes a branch's end, log, samples or bookmarks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping

from workbench.frozen import FrozenDict
from workbench.runs.edit_parsing import CHANGE_RULES
from workbench.runs.log import Entry, Log, begins_with, count_until, parting_tick
from workbench.runs.series import Series
from workbench.sdk.declarations import Statistics
from workbench.sdk.state import require

NO_RULES = 0
"""The rules version of a branch that no replay could repeat."""


def ticks_due(every: int, after: int, last: int) -> range:
    """The ticks after one and up to another at which a sample is due. There are none if `every` is 0."""
    return range(after + every - after % every, last + 1, every) if every else range(0)


class Branch:
    """It runs from tick 0 to its `end`, and keeps these laws:

    - No edit, sample or bookmark lies beyond the end.
    - A sample shows its tick after all of that tick's edits.
    - A tick that was due a sample has one, or else is `owed` one, which a replay can take.
    """

    def __init__(
        self,
        number: int,
        rules_version: int,
        series: Series,
        log: Log = (),
        end: int = 0,
        bookmarks: Mapping[int, str] = FrozenDict(),
        owed: Iterable[int] = (),
    ) -> None:
        """Raises InputError if these break a law."""
        self._number, self._rules_version = number, rules_version
        self._series, self._owed = series, set(owed)
        self._log, self._end = log, end
        self._bookmarks = FrozenDict(bookmarks)
        self._rules_change = next((entry for entry in reversed(log) if entry.edit.kind == CHANGE_RULES), None)
        latest = max(log[-1].tick if log else 0, series.last_tick, *self._owed, *bookmarks)
        require(latest <= end, f"{self.name} has an edit, a sample or a bookmark beyond its end")

    def __repr__(self) -> str:
        return f"<{self.name}, to tick {self._end}, {len(self._log)} edit(s)>"

    @property
    def number(self) -> int:
        return self._number

    @property
    def name(self) -> str:
        return f"Branch {self._number}"

    @property
    def rules_version(self) -> int:
        return self._rules_version

    @property
    def log(self) -> Log:
        return self._log

    @property
    def rules_change(self) -> Entry | None:
        """Where it last went on under new rules. What came before cannot be replayed."""
        return self._rules_change

    @property
    def start(self) -> int:
        """The earliest tick that can be reached."""
        return self._rules_change.tick if self._rules_change else 0

    @property
    def end(self) -> int:
        """The furthest tick that it has reached."""
        return self._end

    @property
    def bookmarks(self) -> Mapping[int, str]:
        return self._bookmarks

    @property
    def series(self) -> Series:
        """A copy of its samples, which costs no memory until one of the two grows."""
        return self._series.until(self._end)

    @property
    def owed(self) -> list[int]:
        """The ticks whose samples are still to be taken, as after a crash, in rising order."""
        return sorted(tick for tick in self._owed if tick >= self.start)

    def is_part_of(self, other: Branch) -> bool:
        return (
            begins_with(other.log, self._log)
            and self._end <= min(other.end, parting_tick(self._log, other.log))
            and self._bookmarks.items() <= other.bookmarks.items()
            and self._rules_version == other.rules_version
        )

    def until(self, tick: int, log: Log, number: int, rules_version: int) -> Branch:
        """A new branch that ends at this tick. `log` is the beginning of this one's, and may stop within the tick."""
        assert tick <= self._end
        assert begins_with(self._log, log)
        bookmarks = {at: name for at, name in self._bookmarks.items() if at <= tick}
        owed = (at for at in self._owed if at <= tick)
        part = Branch(number, rules_version, self._series.until(tick), log, tick, bookmarks, owed)
        if len(log) < count_until(self._log, tick):
            part._outdate_last_sample()
        return part

    def copy(self) -> Branch:
        return self.until(self._end, self._log, self._number, self._rules_version)

    # Only a History, and the Batch that follows it, call the rest.

    def renumber(self, number: int) -> None:
        self._number = number

    def set_bookmark(self, tick: int, name: str) -> None:
        """An empty name removes it."""
        assert tick <= self._end
        others = {at: old for at, old in self._bookmarks.items() if at != tick}
        self._bookmarks = FrozenDict(others | {tick: name} if name else others)

    def append(self, entry: Entry) -> None:
        assert entry.tick == self._end
        self._log += (entry,)
        if entry.edit.kind == CHANGE_RULES:
            self._rules_change = entry
        self._outdate_last_sample()

    def _outdate_last_sample(self) -> None:
        if self._series.last_tick == self._end:
            self._series.drop_last()
            self._owed.add(self._end)

    def reach(self, tick: int, sample_every: int, measure: Callable[[], Statistics]) -> None:
        """Notes that a world stands at this tick, with all of its edits made. Only this moves the end."""
        if tick < self._end:
            return
        self._owed.update(ticks_due(sample_every, min(self._end, tick - 1), tick))
        self._end = tick
        if tick in self._owed:
            if self._series.last_tick < tick:
                self._series.add(tick, measure())
            self._owed.remove(tick)

    def add_sample(self, tick: int, statistics: Statistics) -> None:
        """Adds one that was not due, unless the series has already got this far."""
        assert tick <= self._end
        if self._series.last_tick < tick:
            self._series.add(tick, statistics)
            self._owed.discard(tick)

    def fill_in(self, samples: Series) -> None:
        """Takes samples that were owed."""
        self._series = self._series.merged(samples)
        self._owed.difference_update(samples.ticks.tolist())

    def forget_columns(self, names: Collection[str]) -> None:
        """Drops the values of measures that have been removed or redefined."""
        self._series = self._series.without_columns(names)

    def fill_columns(self, samples: Series) -> None:
        """Takes the values of measures for samples that were taken without them."""
        self._series = self._series.overlaid(samples)
