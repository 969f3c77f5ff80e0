"""Finds out whether one call of the algorithm could see what another left behind.

Every call is followed from the same start. That is true to JavaScript as long as no call reads, before it has written
it, a lasting place that some call changes.
"""

import math
from typing import Any

from workbench.models.pair_rules.javascript.values import ABSENT, Hidden, JsObject, Value

_Place = tuple[int, Any]


class MemoryWatch:
    """It is told only of the objects that outlast a call."""

    def __init__(self) -> None:
        self._written: set[_Place] = set()
        """By this call."""
        self._grown: set[_Place] = set()
        """The lengths that this call has only raised. An earlier call may have left them higher."""
        self._relied_on: set[_Place] = set()
        self._altered: dict[_Place, tuple[str, int]] = {}
        self._shortest_seen: dict[_Place, float] = {}
        self._longest: dict[_Place, float] = {}

    def begin_call(self) -> None:
        self._written.clear()
        self._grown.clear()

    def note_read(self, obj: JsObject, key: Any) -> None:
        place = obj.serial, key
        if place in self._written:
            return
        if place in self._grown:
            self._shortest_seen[place] = min(float(obj[key]), self._shortest_seen.get(place, math.inf))
        else:
            self._relied_on.add(place)

    def note_write(self, obj: JsObject, key: Any, value: Value, line: int, *, at_least: bool) -> None:
        place, old = (obj.serial, key), obj.get(key, ABSENT)
        (self._grown if at_least else self._written).add(place)
        if old is value or (type(old) is type(value) and isinstance(old, float | str) and repr(old) == repr(value)):
            return
        what = "an array" if obj.kind == "Array" else key if isinstance(key, str) else "an object"
        self._altered.setdefault(place, (what, line))
        if old is ABSENT or value is ABSENT:
            self._altered.setdefault((obj.serial, Hidden.SHAPE), (what, line))
        if obj.kind == "Array" and key == "length":
            self._longest[place] = max(float(value), self._longest.get(place, 0))

    def remembered(self) -> tuple[str, int] | None:
        """What is changed, and at which line, if the rule has a memory."""
        for place, change in self._altered.items():
            is_left_longer = place in self._shortest_seen and self._shortest_seen[place] < self._longest[place]
            if place in self._relied_on or is_left_longer:
                return change
        return None
