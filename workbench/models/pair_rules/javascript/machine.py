"""What a running rule holds: its variables, arrays and objects, and the work that it may still do."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NoReturn

from workbench.models.pair_rules.javascript.chances import Unknown, Ways
from workbench.models.pair_rules.javascript.memory import MemoryWatch
from workbench.models.pair_rules.javascript.syntax import RuleError
from workbench.models.pair_rules.javascript.values import ABSENT, Box, Function, Kind, Unusable, Value, characters

MOST_WORK = 30_000_000
"""In nodes of syntax run, over all pairs and ways. It is no time limit, so a rule that opens once always does."""
LONGEST_ARRAY = 10_000

_NO_CONSTANTS: frozenset[str] = frozenset()


class Machine:
    def __init__(self) -> None:
        self.ways = Ways()
        self.line = 1
        self.prototypes: dict[str, Box] = {}
        """Of the built-in kinds of value, by name."""
        self.worked_out: dict[Hashable, float] = {}
        """The results of slow functions, which each way would otherwise work out again."""
        self.has_zero_of_either_sign = False
        """Whether a rounded random number, which may be 0 or -0, was taken as one value."""
        self.line_that_tells_zeros_apart: int | None = None
        self._work = self._boxes = self._loops = self._lasting = 0
        self._journal: list[tuple[Box, Any, Value]] = []
        """This way's writes, with the values that they replaced."""
        self._memory = MemoryWatch()

    def refuse(self, problem: str, line: int | None = None) -> NoReturn:
        raise RuleError(line or self.line or 1, characters(problem, "replace"))

    def charge(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            self.refuse("this takes too long to work out: a loop may never end, or chance can fall too many ways")

    def draw(self) -> Unknown:
        if not self._lasting:
            self.refuse("Math.random() can be used only while algorithm(x) runs")
        return self.ways.draw()

    def note_sign_matters(self, *numbers: Value) -> None:
        """For the few operations that tell 0 from -0."""
        if 0 in numbers:
            self.line_that_tells_zeros_apart = self.line

    # Boxes

    def scope(self, outer: Box | None, constants: frozenset[str] = _NO_CONSTANTS) -> Box:
        return self._numbered(Box(), "scope", outer, constants)

    def box(self, kind: Kind = "Object") -> Box:
        return self._numbered(Box(), kind, self.prototypes.get(kind), _NO_CONSTANTS)

    def function(self, call: Callable[[Value, list[Value]], Value], *captured: Value) -> Function:
        made = Function()
        self._numbered(made, "Function", self.prototypes["Function"], _NO_CONSTANTS)
        made.call = call
        made.captured = captured
        made.construct = None
        made.needs = ()
        return made

    def _numbered(self, box: Box, kind: Kind, outer: Box | None, constants: frozenset[str]) -> Box:
        box.serial = self._boxes
        box.kind = kind
        box.outer = outer
        box.constants = constants
        self._boxes += 1
        return box

    def array(self, items: Iterable[Value]) -> Box:
        """An ABSENT item leaves a hole."""
        listed = list(items)
        self.charge(len(listed))
        self.check_length(len(listed))
        made = self.box("Array")
        made.update((index, item) for index, item in enumerate(listed) if item is not ABSENT)
        made["length"] = float(len(listed))
        return made

    def check_length(self, length: float) -> None:
        if not 0 <= length <= LONGEST_ARRAY:
            self.refuse(f"an array holds at most {LONGEST_ARRAY:,} items")

    def has(self, box: Box, key: Any) -> bool:
        if box.serial < self._lasting:
            self._memory.note_read(box, key)
        return key in box

    def read(self, box: Box, key: Any) -> Value:
        """The box's own value, or ABSENT."""
        if box.serial < self._lasting:
            self._memory.note_read(box, key)
        value = box.get(key, ABSENT)
        if type(value) is Unusable:
            self.refuse(value.problem, value.line)
        return value

    def write(self, box: Box, key: Any, value: Value, *, at_least: bool = False) -> None:
        """Writing ABSENT deletes. `at_least` is for a length that grows because an item is set beyond it."""
        old = box.get(key, ABSENT)
        if box.serial < self._lasting:
            self._memory.note_write(box, key, value, self.line, at_least=at_least)
        self._journal.append((box, key, old))
        if value is ABSENT:
            box.pop(key, None)
        else:
            box[key] = value

    # Running the algorithm many times from one start

    def finish_setting_up(self) -> None:
        """What exists now outlasts a call of the algorithm."""
        self._lasting = self._boxes
        self._journal.clear()

    def rewind(self) -> None:
        while self._journal:
            box, key, old = self._journal.pop()
            if old is ABSENT:
                box.pop(key, None)
            else:
                box[key] = old
        self._boxes = self._lasting
        self._loops = 0
        self._memory.begin_call()

    def check_all_calls(self) -> None:
        """Refuses what shows only once every way of every pair has been followed."""
        if remembered := self._memory.remembered():
            what, line = remembered
            self.refuse(f"a rule has no memory, but this changes {what}, which a later call would read", line)
        if self.has_zero_of_either_sign and self.line_that_tells_zeros_apart:
            problem = "this tells 0 from -0, as dividing by 0 does, and a rounded random number can be either"
            self.refuse(problem, self.line_that_tells_zeros_apart)

    def enter_loop(self) -> Callable[[bool], None]:
        """Gives what to call before each turn, with whether that is the first."""
        self._loops += 1
        entry, cuts = (self._loops, self.ways.so_far), self.ways.cuts
        writes, boxes, draws = len(self._journal), self._boxes, len(self.ways.ranges)
        self.charge(cuts)

        def turn(is_first: bool) -> None:
            if self.ways.cuts > cuts:
                self.ways.pass_through(lambda: (entry, is_first, self._changes_since(writes, boxes, draws)))

        return turn

    def _changes_since(self, writes: int, boxes: int, draws: int) -> Hashable:
        """Equal for two ways through a loop only if all that follows is the same for both."""
        new_boxes: dict[int, int] = {}
        new_draws: dict[int, int] = {}

        def frozen(value: Value) -> Hashable:
            self.charge(1)
            if isinstance(value, Unknown):
                if value.stepped and len(ends := set(self.ways.ends(value))) == 1:
                    self.has_zero_of_either_sign |= self.ways.changes_sign(value)
                    return frozen(ends.pop())
                draw = value.draw if value.draw < draws else new_draws.setdefault(value.draw, draws + len(new_draws))
                return draw, value.recipe, self.ways.ranges[value.draw]
            if isinstance(value, float):
                return float, repr(value)
            if not isinstance(value, Box):
                return value  # type: ignore[no-any-return]
            if value.serial < boxes or value.serial in new_boxes:
                return Box, new_boxes.get(value.serial, value.serial)
            new_boxes[value.serial] = boxes + len(new_boxes)
            held = tuple((key, frozen(value[key])) for key in sorted(value, key=repr))
            captured = tuple(map(frozen, value.captured)) if isinstance(value, Function) else ()
            return value.kind, held, captured, value.constants, frozen(value.outer)

        self.charge(len(self._journal) - writes)
        places = {
            (box.serial, repr(key)): box.get(key, ABSENT)
            for box, key, _ in self._journal[writes:]
            if box.serial < boxes
        }
        return tuple((place, frozen(places[place])) for place in sorted(places)), tuple(self.ways.ranges[:draws])
