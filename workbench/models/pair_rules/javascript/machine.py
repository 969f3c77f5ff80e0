"""What a running rule holds: its variables, arrays and objects, and the work that it may still do."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NoReturn

from workbench.models.pair_rules.javascript.chances import PathExplorer, Unknown
from workbench.models.pair_rules.javascript.memory import MemoryWatch
from workbench.models.pair_rules.javascript.syntax import RuleError
from workbench.models.pair_rules.javascript.values import (
    ABSENT,
    Function,
    JsObject,
    Kind,
    Undecided,
    Unusable,
    Value,
    characters,
)

MOST_WORK = 30_000_000
"""In nodes of syntax run, over all pairs and paths. It is no time limit, so a rule that opens once always does."""
LONGEST_ARRAY = 10_000

_NO_CONSTANTS: frozenset[str] = frozenset()


class UndecidedError(Exception):
    """The rule has read a fact of its place that has no value yet."""

    def __init__(self, fact: int) -> None:
        self.fact = fact


class Machine:
    def __init__(self) -> None:
        self.explorer = PathExplorer()
        self.line = 1
        self.prototypes: dict[str, JsObject] = {}
        """Of the built-in kinds of value, by name."""
        self.worked_out: dict[Hashable, float] = {}
        """The results of slow functions, which each path would otherwise work out again."""
        self.has_zero_of_either_sign = False
        """Whether a rounded random number, which may be 0 or -0, was taken as one value."""
        self.line_that_tells_zeros_apart: int | None = None
        self.on_missing_member: Callable[[Value, int | str], None] = lambda _owner, _key: None
        """Is told when a rule reads a member that does not exist, which JavaScript takes as undefined."""
        self.on_comparing_with_number: Callable[[JsObject], None] = lambda _: None
        """Is told when a rule compares an array or an object with a number."""
        self.conditions: set[tuple[int, bool]] = set()
        """The line of each `if` and `? :` that has run, with whether its condition was true or left to chance."""
        self._work = self._objects = self._loops = self._lasting = 0
        self._journal: list[tuple[JsObject, Any, Value]] = []
        """This path's writes, with the values that they replaced."""
        self._memory = MemoryWatch()

    def refuse(self, problem: str, line: int | None = None) -> NoReturn:
        raise RuleError(line or self.line or 1, characters(problem, "replace"))

    def charge(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            self.refuse("this takes too long to work out: a loop may never end, or chance can fall too many ways")

    @property
    def is_exhausted(self) -> bool:
        return self._work > MOST_WORK

    def draw(self) -> Unknown:
        if not self._lasting:
            self.refuse("Math.random() can be used only while algorithm(x) runs")
        return self.explorer.draw()

    def note_sign_matters(self, *numbers: Value) -> None:
        """For the few operations that tell 0 from -0."""
        if 0 in numbers:
            self.line_that_tells_zeros_apart = self.line

    # Objects

    def scope(self, outer: JsObject | None, constants: frozenset[str] = _NO_CONSTANTS) -> JsObject:
        return self._numbered(JsObject(), "scope", outer, constants)

    def empty_object(self, kind: Kind = "Object") -> JsObject:
        return self._numbered(JsObject(), kind, self.prototypes.get(kind), _NO_CONSTANTS)

    def function(self, call: Callable[[Value, list[Value]], Value], *captured: Value) -> Function:
        made = Function()
        self._numbered(made, "Function", self.prototypes["Function"], _NO_CONSTANTS)
        made.call = call
        made.captured = captured
        made.construct = None
        made.parameters, made.surplus = (), None
        return made

    def _numbered(self, obj: JsObject, kind: Kind, outer: JsObject | None, constants: frozenset[str]) -> JsObject:
        obj.serial = self._objects
        obj.kind = kind
        obj.outer = outer
        obj.constants = constants
        self._objects += 1
        return obj

    def array(self, items: Iterable[Value]) -> JsObject:
        """An ABSENT item leaves a hole."""
        listed = list(items)
        self.charge(len(listed))
        self.check_length(len(listed))
        made = self.empty_object("Array")
        made.update((index, item) for index, item in enumerate(listed) if item is not ABSENT)
        made["length"] = float(len(listed))
        return made

    def check_length(self, length: float) -> None:
        if not 0 <= length <= LONGEST_ARRAY:
            self.refuse(f"an array holds at most {LONGEST_ARRAY:,} items")

    def has(self, obj: JsObject, key: Any) -> bool:
        if obj.serial < self._lasting:
            self._memory.note_read(obj, key)
        return key in obj

    def read(self, obj: JsObject, key: Any) -> Value:
        """The object's own value, or ABSENT."""
        if obj.serial < self._lasting:
            self._memory.note_read(obj, key)
        value = obj.get(key, ABSENT)
        if type(value) is Unusable:
            self.refuse(value.problem, value.line)
        if type(value) is Undecided:
            raise UndecidedError(value.fact)
        return value

    def write(self, obj: JsObject, key: Any, value: Value, *, at_least: bool = False) -> None:
        """Writing ABSENT deletes. `at_least` is for a length that grows because an item is set beyond it."""
        old = obj.get(key, ABSENT)
        if obj.serial < self._lasting:
            self._memory.note_write(obj, key, value, self.line, at_least=at_least)
        self._journal.append((obj, key, old))
        if value is ABSENT:
            obj.pop(key, None)
        else:
            obj[key] = value

    # Running the algorithm many times from one start

    def finish_setting_up(self) -> None:
        """What exists now outlasts a call of the algorithm."""
        self._lasting = self._objects
        self._journal.clear()

    def rewind(self) -> None:
        while self._journal:
            obj, key, old = self._journal.pop()
            if old is ABSENT:
                obj.pop(key, None)
            else:
                obj[key] = old
        self._objects = self._lasting
        self._loops = 0
        self._memory.begin_call()

    def check_all_calls(self) -> None:
        """Refuses what shows only once every path of every pair has been followed."""
        if remembered := self._memory.remembered():
            what, line = remembered
            self.refuse(f"a rule has no memory, but this changes {what}, which a later call would read", line)
        if self.has_zero_of_either_sign and self.line_that_tells_zeros_apart:
            problem = "this tells 0 from -0, as dividing by 0 does, and a rounded random number can be either"
            self.refuse(problem, self.line_that_tells_zeros_apart)

    def enter_loop(self) -> Callable[[bool], None]:
        """Gives what to call before each turn, with whether that is the first."""
        self._loops += 1
        entry, cuts = (self._loops, self.explorer.so_far), self.explorer.cuts
        writes, objects, draws = len(self._journal), self._objects, len(self.explorer.ranges)
        self.charge(cuts)

        def turn(is_first: bool) -> None:
            if self.explorer.cuts > cuts:
                self.explorer.pass_through(lambda: (entry, is_first, self._changes_since(writes, objects, draws)))

        return turn

    def _changes_since(self, writes: int, objects: int, draws: int) -> Hashable:
        """Equal for two paths through a loop only if all that follows is the same for both."""
        new_objects: dict[int, int] = {}
        new_draws: dict[int, int] = {}

        def frozen(value: Value) -> Hashable:
            self.charge(1)
            if isinstance(value, Unknown):
                if value.stepped and len(ends := set(self.explorer.ends(value))) == 1:
                    self.has_zero_of_either_sign |= self.explorer.changes_sign(value)
                    return frozen(ends.pop())
                draw = value.draw if value.draw < draws else new_draws.setdefault(value.draw, draws + len(new_draws))
                return draw, value.recipe, self.explorer.ranges[value.draw]
            if isinstance(value, float):
                return float, repr(value)
            if not isinstance(value, JsObject):
                return value  # type: ignore[no-any-return]
            if value.serial < objects or value.serial in new_objects:
                return JsObject, new_objects.get(value.serial, value.serial)
            new_objects[value.serial] = objects + len(new_objects)
            held = tuple((key, frozen(value[key])) for key in sorted(value, key=repr))
            captured = tuple(map(frozen, value.captured)) if isinstance(value, Function) else ()
            return value.kind, held, captured, value.constants, frozen(value.outer)

        self.charge(len(self._journal) - writes)
        places = {
            (obj.serial, repr(key)): obj.get(key, ABSENT)
            for obj, key, _ in self._journal[writes:]
            if obj.serial < objects
        }
        return tuple((place, frozen(places[place])) for place in sorted(places)), tuple(self.explorer.ranges[:draws])
