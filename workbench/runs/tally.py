"""Keeps the flows that an engine counts as it steps, and the device's table of them large enough."""

from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.sdk.engine import Engine
from workbench.sdk.flow_tables import Counted
from workbench.sdk.flows import FLOW, LOG_TICKS, Chosen, CountsFlows, Flows, TableFullError, joined, merged

_PERIODS = 2
"""A span of the last so many ticks moves on in this many steps. Each costs a count of all the molecules."""
_ROWS_PER_FLOW = 3
"""A table that is fuller than this is slow, and may soon overflow."""
_FIRST_WAIT = 16
"""The table is emptied soon at first, and then ever later, so that it can grow before it overflows."""


class Capacity(NamedTuple):
    """How many flows can wait on the device, and for how long."""

    most_bytes: int
    """The table grows beyond this only if the flows of a single tick need it."""
    room: int = 2**14
    ticks: int = 500

    def doubled(self) -> "Capacity":
        if 2 * self.room * FLOW.dtype.itemsize > self.most_bytes and self.ticks > 1:
            return self._replace(ticks=self.ticks // 2)
        return self._replace(room=2 * self.room)


def period_of(last: int | None) -> int:
    return max(1, last // _PERIODS) if last else 0


def start_of_last(last: int, tick: int) -> int:
    """Where a span of at least this many ticks up to `tick` begins. It may be negative."""
    return (tick - last) // period_of(last) * period_of(last)


@dataclass
class _Period:
    start: int
    stocks: Flows
    pieces: list[Flows] = field(default_factory=list)

    def add(self, flows: Flows) -> None:
        self.pieces.append(flows)
        # Merging only once the rest outweighs the first piece keeps a long span's work linear.
        if sum(map(len, self.pieces)) > 3 * len(self.pieces[0]):
            self.pieces = [merged(joined(self.pieces))]


class Tally:
    """Counts from the engine's present tick on, or only the `last` so many ticks. A `Batch` calls it as it steps.

    A tick's edits count with the ticks before them, as in the run's statistics. So a period is closed, and the first is
    opened, only as the world steps on.
    """

    def __init__(self, engine: Engine, chosen: Chosen, last: int | None, capacity: Capacity) -> None:
        self._engine, self._counts = engine, CountsFlows.of(engine)
        self._last, self._period = last, period_of(last)
        self.capacity = capacity
        self.is_counting = True
        """False once it has been stopped or abandoned, or has stopped itself because its table overflowed."""
        self.start = self._taken_at = engine.tick
        self._wait = min(_FIRST_WAIT, capacity.ticks)
        self._periods: list[_Period] = []
        self._counter = self._counts.start_counting(chosen, capacity.room, self._period)
        self._counter.forget_until(self.start)

    def stop(self) -> None:
        if self.is_counting:
            self.is_counting = False
            self._counts.stop_counting()

    def abandon(self) -> None:
        """Lets go of an engine that is being closed, so that its memory is freed."""
        self.is_counting = False
        del self._engine, self._counts, self._counter

    def ticks_to_stop_at(self) -> list[int]:
        """Those at which `before_step` must be called next."""
        if not self.is_counting:
            return []
        tick = self._engine.tick
        periods = filter(None, [self._period, LOG_TICKS if self._counter.has_log else 0])
        return [max(self._taken_at + self._wait, tick + 1), *(tick + period - tick % period for period in periods)]

    def before_step(self) -> None:
        if not self.is_counting:
            return
        tick = self._engine.tick
        if not self._periods or (self._period and tick % self._period == 0):
            if self._take():
                self._periods.append(_Period(tick, self._counter.take_stocks(self._counts.count_stocks)))
                self._drop_old_periods()
        elif tick >= self._taken_at + self._wait:
            self._take()
        elif self._counter.has_log and tick % LOG_TICKS == 0:
            self._counter.empty_log()

    def counted(self) -> Counted | None:
        """Up to the present tick, or None if it is not counting."""
        if not self._take():
            return None
        self._drop_old_periods()
        stocks = self._counter.take_stocks(self._counts.count_stocks)
        during = joined(piece for period in self._periods for piece in period.pieces)
        before = self._periods[0].stocks if self._periods else stocks
        return Counted(self.start, self._engine.tick, before, during, stocks)

    def _drop_old_periods(self) -> None:
        if self._last and self.start < (start := start_of_last(self._last, self._engine.tick)):
            self._periods = [period for period in self._periods if period.start >= start]
            self.start = start
            self._counter.forget_until(start)

    def _take(self) -> bool:
        """Empties the device's table, and says whether nothing has been missed."""
        if not self.is_counting:
            return False
        try:
            flows = self._counter.take()
        except TableFullError:
            self.capacity = self.capacity.doubled().doubled()
            self.stop()
            return False
        if self._periods:
            self._periods[-1].add(flows)
        if len(flows) * _ROWS_PER_FLOW > self.capacity.room:
            self.capacity = self.capacity.doubled()
            self._counter.resize(self.capacity.room)
        waited = self._engine.tick - self._taken_at
        self._taken_at, self._wait = self._engine.tick, min(max(self._wait, 2 * waited), self.capacity.ticks)
        return True
