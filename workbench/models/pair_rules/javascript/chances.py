"""Random numbers that stay unknown, and the exact chance of each result of a program that draws them.

A comparison cuts a draw's range in two, and the program is run again for the other side. Where a loop comes round to
a state that another path has reached already, the two paths merge, so that many turns need not mean countless runs.
"""

from __future__ import annotations

import math
import operator
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import reduce

_POINTS = 2**52
_SLIVER = 4
"""So few points are what rounding leaves between two comparisons, or the one value that equals a constant."""
_NEGLIGIBLE = 2.0**-100
_START = "start"
ENDLESS = "endless"
"""The result of the paths that never end, or were given up."""


@dataclass(frozen=True, eq=False)
class Unknown:
    """A function of one draw that only rises or only falls."""

    draw: int
    of: Callable[[float], float] = float
    recipe: tuple[Hashable, ...] = ()
    """Equal for equal functions."""
    stepped: bool = False
    """Whether it has been rounded, so that it takes few values."""

    def then(self, step: Hashable, function: Callable[[float], float], *, rounds: bool = False) -> Unknown:
        inner = self.of
        return Unknown(self.draw, lambda u: function(inner(u)), (*self.recipe, step), self.stepped or rounds)

    def at(self, point: int) -> float:
        return self.of((point + 0.5) / _POINTS)


class _PathEndsError(Exception):
    def __init__(self, at: Hashable) -> None:
        self.at = at


class PathExplorer:
    """Follows a program down each path that its draws can take, and keeps the chance of each."""

    def __init__(self) -> None:
        self.ranges: list[tuple[int, int]] = []
        """The first and last point that each draw can still be."""
        self._turns: list[tuple[int, bool]] = []
        """This path's cuts, and whether it went above each."""
        self._taken = 0
        self._state: Hashable = _START
        self._since_state = self._since_start = 1.0
        self._waiting: list[tuple[list[tuple[int, bool]], Hashable, float, float]] = []
        self._moves: dict[Hashable, dict[Hashable, float]] = {}

    def draw(self) -> Unknown:
        self.ranges.append((0, _POINTS - 1))
        return Unknown(len(self.ranges) - 1)

    def ends(self, value: Unknown) -> tuple[float, float]:
        first, last = self.ranges[value.draw]
        return value.at(first), value.at(last)

    def changes_sign(self, value: Unknown) -> bool:
        """Whether it has both signs, where -0 counts as negative."""
        first, last = self.ranges[value.draw]
        return math.copysign(1, value.at(first + _SLIVER)) != math.copysign(1, value.at(last - _SLIVER))

    def share_within(self, value: Unknown, bound: float) -> float:
        """The share of all draws for which the value lies this near to 0."""
        first, last = self.ranges[value.draw]
        points = range(first, last + 1) if value.at(first) <= value.at(last) else range(last, first - 1, -1)
        return (bisect_left(points, bound, key=value.at) - bisect_left(points, -bound, key=value.at)) / _POINTS

    def decide(self, value: Unknown, test: Callable[[float], bool]) -> bool:
        """For a test whose answer changes at most once over the value's range."""
        first, last = self.ranges[value.draw]
        below, above = test(value.at(first + _SLIVER)), test(value.at(last - _SLIVER))
        if below == above or last - first < 2 * _SLIVER:
            return below
        if self._taken == len(self._turns):
            cut = first + bisect_left(range(first, last + 1), True, key=lambda point: test(value.at(point)) == above)
            upper, lower = (last + 1 - cut) / (last + 1 - first), (cut - first) / (last + 1 - first)
            other = [*self._turns, (cut, True)], self._state, self._since_state * upper, self._since_start * upper
            self._waiting.append(other)
            self._turns.append((cut, False))
            self._since_state, self._since_start = self._since_state * lower, self._since_start * lower
        cut, went_above = self._turns[self._taken]
        self._taken += 1
        self.ranges[value.draw] = (cut, last) if went_above else (first, cut - 1)
        return above if went_above else below

    def halve(self, value: Unknown) -> float | None:
        """Gives a rounded value if it can be only one. Otherwise it follows half of those that it can be."""
        first, last = self.ranges[value.draw]
        start, middle, end = map(value.at, (first + _SLIVER, (first + last) // 2, last - _SLIVER))
        if start == end or middle != middle or last - first < 2 * _SLIVER:
            return middle
        self.decide(value, end.__eq__ if middle == end else middle.__lt__ if end > start else middle.__gt__)
        return None

    @property
    def so_far(self) -> Hashable:
        return tuple(self._turns[: self._taken])

    @property
    def cuts(self) -> int:
        return self._taken

    def pass_through(self, state: Callable[[], Hashable]) -> None:
        """Says that all that follows depends on this state alone."""
        if self._taken < len(self._turns):
            return
        if self._since_start < _NEGLIGIBLE:
            raise _PathEndsError(ENDLESS)
        if (reached := state()) in self._moves:
            raise _PathEndsError(reached)
        self._moves[self._state][reached] += self._since_state
        self._moves[reached], self._state, self._since_state = defaultdict(float), reached, 1.0

    def chances(self, program: Callable[[], Hashable]) -> dict[Hashable, float]:
        self._moves, self._waiting = {_START: defaultdict(float)}, [([], _START, 1.0, 1.0)]
        while self._waiting:
            self._turns, self._state, self._since_state, self._since_start = self._waiting.pop()
            self.ranges, self._taken = [], 0
            try:
                end = program()
            except _PathEndsError as ended:
                end = ended.at
            self._moves[self._state][end] += self._since_state
        return _absorbed(self._moves)


def _absorbed(moves: dict[Hashable, dict[Hashable, float]]) -> dict[Hashable, float]:
    """Where a Markov chain ends, by taking out one state after another. Nothing is subtracted, so no digit is lost."""
    sources: dict[Hashable, dict[Hashable, None]] = defaultdict(dict)
    for state, onward in moves.items():
        for target in onward:
            sources[target][state] = None
    while len(moves) > 1:
        state, onward = moves.popitem()
        onward.pop(state, None)
        onward = onward or {ENDLESS: 1.0}
        leaving = reduce(operator.add, onward.values())  # `sum` rounds otherwise from Python 3.12 on
        for source in filter(moves.__contains__, sources[state]):
            arriving = moves[source].pop(state)
            for target, chance in onward.items():
                moves[source][target] += arriving * chance / leaving
                sources[target][source] = None
    return dict(moves[_START])
