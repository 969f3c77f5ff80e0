"""What a running rule holds: its variables, arrays and objects, and the work that it may still do."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

from workbench.models.pair_rules.first_reader.chances import Unknown, Ways
from workbench.models.pair_rules.javascript.syntax import RuleError

MOST_WORK = 25_000_000
"""In nodes of syntax run, over all pairs and ways. It is no time limit, so a rule that opens once always does."""
LONGEST_ARRAY = 10_000

Value = Any
"""A float, bool or str; None for undefined; NULL; an Unknown; a Box; or a Function."""
NULL = object()
_ABSENT = object()


class Box(dict[Any, Value]):
    """An object, an array (whole-number keys and a length), or the variables of a scope."""

    __slots__ = ("constants", "is_array", "outer", "serial")
    serial: int
    is_array: bool
    outer: Box | None
    constants: frozenset[str]


@dataclass(frozen=True, eq=False)
class Function:
    call: Callable[[list[Value]], Value]
    members: Box | None = None


class Machine:
    def __init__(self) -> None:
        self.ways, self.line = Ways(), 1
        self._work = self._boxes = self._loops = self._lasting = 0
        self._journal: list[tuple[Box, Any, Value]] = []
        """This way's writes, with the values that they replaced."""
        self._written: set[tuple[int, Any]] = set()
        self._relied_on: set[tuple[int, Any]] = set()
        self._altered: dict[tuple[int, Any], int] = {}

    def refuse(self, problem: str) -> NoReturn:
        raise RuleError(self.line, problem)

    def charge(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            self.refuse("this takes too long to work out: a loop may never end, or chance can fall too many ways")

    def draw(self) -> Unknown:
        if not self._lasting:
            self.refuse("Math.random() can be used only while algorithm(x) runs")
        return self.ways.draw()

    # Boxes

    def box(self, outer: Box | None = None, constants: frozenset[str] = frozenset()) -> Box:
        made = Box()
        made.serial, made.is_array, made.outer, made.constants = self._boxes, False, outer, constants
        self._boxes += 1
        return made

    def array(self, items: Iterable[Value]) -> Box:
        made = self.box()
        made.update(enumerate(items))
        self.charge(len(made))
        self.check_length(len(made))
        made.is_array, made["length"] = True, float(len(made))
        return made

    def check_length(self, length: float) -> None:
        if not 0 <= length <= LONGEST_ARRAY:
            self.refuse(f"an array holds at most {LONGEST_ARRAY:,} items")

    def items(self, array: Value) -> list[Value]:
        if not (isinstance(array, Box) and array.is_array):
            self.refuse("an array is needed here")
        self.charge(length := int(self.read(array, "length")))
        return [self.read(array, index) for index in range(length)]

    def keys(self, box: Value) -> Box:
        """As strings, with the whole numbers first."""
        if not isinstance(box, Box):
            self.refuse("an array or an object is needed here")
        if box.is_array:
            self.read(box, "length")
        own = (key for key in box if not (box.is_array and key == "length"))
        return self.array(map(str, sorted(own, key=lambda key: key if isinstance(key, int) else math.inf)))

    def read(self, box: Box, key: Any) -> Value:
        if box.serial < self._lasting and (box.serial, key) not in self._written:
            self._relied_on.add((box.serial, key))
        return box.get(key)

    def write(self, box: Box, key: Any, value: Value) -> None:
        old = box.get(key, _ABSENT)
        if box.serial < self._lasting:
            self._written.add((box.serial, key))
            if not (old is value or (type(old) is type(value) is float and old == value)):
                self._altered.setdefault((box.serial, key), self.line)
        self._journal.append((box, key, old))
        box[key] = value

    # Running the algorithm many times from one start

    def finish_setting_up(self) -> None:
        """What exists now outlasts a call of the algorithm."""
        self._lasting = self._boxes
        self._journal.clear()

    def rewind(self) -> None:
        while self._journal:
            box, key, old = self._journal.pop()
            box.pop(key) if old is _ABSENT else box.update({key: old})
        self._boxes, self._loops = self._lasting, 0
        self._written.clear()

    def refuse_memory(self) -> None:
        """A lasting variable is harmless as long as no call reads what an earlier one could have left in it."""
        for place, self.line in self._altered.items():  # noqa: B020
            if place in self._relied_on:
                what = place[1] if isinstance(place[1], str) and place[1] != "length" else "an array"
                self.refuse(f"a rule has no memory, but this changes {what}, which a later call would read")

    def enter_loop(self) -> Callable[[int], None]:
        """Gives what to call before each turn, with the turn's number if that is hidden from the variables."""
        self._loops += 1
        entry, cuts = (self._loops, self.ways.so_far), self.ways.cuts
        writes, boxes, draws = len(self._journal), self._boxes, len(self.ways.ranges)
        self.charge(cuts)

        def turn(number: int) -> None:
            if self.ways.cuts > cuts:
                self.ways.pass_through(lambda: (entry, number, self._changes_since(writes, boxes, draws)))

        return turn

    def _changes_since(self, writes: int, boxes: int, draws: int) -> Hashable:
        new_boxes: dict[int, int] = {}
        new_draws: dict[int, int] = {}

        def frozen(value: Value) -> Hashable:
            self.charge(1)
            if isinstance(value, Unknown):
                if value.stepped and len(ends := set(self.ways.ends(value))) == 1:
                    return repr(ends.pop())
                draw = value.draw if value.draw < draws else new_draws.setdefault(value.draw, draws + len(new_draws))
                return draw, value.recipe, self.ways.ranges[value.draw]
            if not isinstance(value, Box):
                return repr(value) if isinstance(value, float) else value
            if value.serial < boxes or value.serial in new_boxes:
                return "box", new_boxes.get(value.serial, value.serial)
            new_boxes[value.serial] = boxes + len(new_boxes)
            return "new box", tuple((key, frozen(item)) for key, item in value.items())

        self.charge(len(self._journal) - writes)
        places = {(box.serial, repr(key)): box[key] for box, key, _ in self._journal[writes:] if box.serial < boxes}
        return tuple((place, frozen(places[place])) for place in sorted(places)), tuple(self.ways.ranges[:draws])
