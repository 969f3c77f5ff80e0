"""Calls a rule file's two functions, and checks what they return."""

import functools
import itertools
import math
import operator
import re
from collections.abc import Hashable

from workbench.errors import InputError, quoted
from workbench.models.pair_rules.javascript.assignments import holder_of
from workbench.models.pair_rules.javascript.builtins import global_scope
from workbench.models.pair_rules.javascript.chances import ENDLESS
from workbench.models.pair_rules.javascript.conversions import as_text, known
from workbench.models.pair_rules.javascript.functions import Compiler
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import Key, filled, new_object, slots
from workbench.models.pair_rules.javascript.validity import valid_tree
from workbench.models.pair_rules.javascript.values import Function, JsObject, Undecided, Unusable, Value, is_array
from workbench.models.pair_rules.places import DX, DY, FIRST_COUNT, Facts
from workbench.models.pair_rules.table import CERTAIN, MOST_TYPES, Chances, Pair

_WORDS_OF_PLACE = re.compile(r"\b(place|dx|dy|around)\b")
_WORK_PER_PLACE = 500
"""About what it costs to set up one call with a place, and to follow one draw in it."""


def _listed(machine: Machine, value: Value) -> list[Value]:
    return [known(machine, filled(item)) for item in slots(machine, value)] if is_array(value) else []


def _shown(machine: Machine, value: Value) -> str:
    if isinstance(value, JsObject):
        return "an array" if is_array(value) else "an object or a function"
    return f"the string {quoted(value)}" if isinstance(value, str) else as_text(machine, value)


def _member(owner: str, key: Key) -> str:
    return f"{owner}.{key}" if isinstance(key, str) and key.isidentifier() else f"{owner}[{key}]"


class RuleFile:
    """A file whose top level and `proportion` have run. Its `algorithm` can now be followed for any pair."""

    def __init__(self, source: str, machine: Machine) -> None:
        self.slip = ""
        """The first mistake that `Rule.slip` is for."""
        self._machine = machine
        self._scope = Compiler(machine).program(valid_tree(source), global_scope(machine))
        self.weights = self._weights()
        self._x: JsObject | None = None
        self._place: JsObject | None = None
        self._around: JsObject | None = None
        machine.on_missing_member = self._note_missing
        machine.on_comparing_with_number = self._check_comparison
        machine.finish_setting_up()

    def _function(self, name: str) -> Function:
        if not isinstance(function := self._machine.read(holder_of(self._scope, name), name), Function):
            raise InputError(f"a rule file must define the function {name}")
        return function

    def _call(self, function: Function, arguments: list[Value], gift: str) -> Value:
        """A parameter that is given nothing would quietly be undefined, so reading it is refused."""
        missing = [
            None if one.has_default else Unusable(f"{gift}, so its parameter {one.text} would be undefined", one.line)
            for one in function.parameters[len(arguments) :]
        ]
        self._machine.line = 0
        return function.call(None, [*arguments, *missing])

    def _weights(self) -> tuple[float, ...]:
        machine = self._machine
        weights = _listed(machine, self._call(self._function("proportion"), [], "proportion is given nothing"))
        if not 1 <= len(weights) <= MOST_TYPES:
            machine.refuse(f"proportion() must return an array of 1 to {MOST_TYPES} weights")
        are_numbers = all(isinstance(weight, float) and weight >= 0 for weight in weights)
        if not are_numbers or not 0 < (total := functools.reduce(operator.add, weights)) < math.inf:
            machine.refuse("each weight must be a number of 0 or more, and not all of them 0")
        if any(0 < weight / total < 1 / CERTAIN for weight in weights):
            machine.refuse(f"a weight is less than {1 / CERTAIN:.1g} of the whole, which would round to 0")
        return tuple(weights)

    def _note_slip(self, line: int, problem: str) -> None:
        self.slip = self.slip or f"line {line}: {problem}"

    def _note_missing(self, owner: Value, key: Key) -> None:
        machine = self._machine
        if owner is self._x:
            problem = f"{_member('x', key)} does not exist: x holds only the actor, x[0], and its partner, x[1]"
            if self._place is not None:
                machine.refuse(problem)
            self._note_slip(machine.line, problem)
        elif self._place is not None and owner is self._place:
            machine.refuse(f"{_member('place', key)} does not exist: place has only dx, dy and around")
        elif self._around is not None and owner is self._around:
            last = len(self.weights) - 1
            machine.refuse(f"{_member('place.around', key)} does not exist: it has a count for each type, 0 to {last}")

    def _check_comparison(self, compared: JsObject) -> None:
        if compared is self._place:
            self._machine.refuse("algorithm's second parameter is the place, not a number; it has dx, dy and around")
        if compared is self._around:
            self._machine.refuse("place.around is not a number; place.around[t] counts the neighbours of type t")

    def _new_place(self, facts: Facts) -> JsObject:
        def value(fact: int) -> Value:
            return float(facts[fact]) if fact in facts else Undecided(fact)

        self._around = self._machine.array(value(FIRST_COUNT + number) for number in range(len(self.weights)))
        self._place = new_object(self._machine, [("dx", value(DX)), ("dy", value(DY)), ("around", self._around)])
        return self._place

    def _run_algorithm(self, pair: Pair, facts: Facts) -> Value:
        machine, algorithm = self._machine, self._function("algorithm")
        gift = "algorithm is given only the pair [actor, neighbour] and the place"
        if algorithm.surplus:
            machine.refuse(f"{gift}, so {algorithm.surplus.text} would get nothing", algorithm.surplus.line)
        self._x = machine.array(map(float, pair))
        arguments = [self._x]
        for second in algorithm.parameters[1:2]:
            # Before there were places, a rule could keep a setting of its own in a default.
            if not second.has_default:
                arguments.append(self._new_place(facts))
            elif _WORDS_OF_PLACE.search(second.text):
                self._note_slip(second.line, "a parameter with a default is not given the place; remove the default")
        if facts:
            machine.charge(_WORK_PER_PLACE)
        return self._call(algorithm, arguments, gift)

    def _result(self, pair: Pair, facts: Facts) -> Hashable:
        machine, types = self._machine, len(self.weights)
        machine.rewind()
        if (returned := self._run_algorithm(pair, facts)) is None:
            machine.refuse(f"for x = {list(pair)}, algorithm(x) returns nothing; to change nothing, it must return x")
        result = _listed(machine, returned)
        if len(result) != 2:
            machine.refuse(f"for x = {list(pair)}, algorithm(x) does not return an array of two types")
        for item in result:
            if not (isinstance(item, float) and item in range(types)):
                machine.refuse(
                    f"for x = {list(pair)}, algorithm(x) can return {_shown(machine, item)}, "
                    f"but proportion() declares only the types 0 to {types - 1}"
                )
        return int(result[0]), int(result[1])

    def chances(self, pair: Pair, facts: Facts) -> Chances:
        """Raises UndecidedError if the rule reads a fact of its place that is not among these."""
        machine, for_pair = self._machine, f"for x = {list(pair)}"
        chances = machine.explorer.chances(lambda: self._result(pair, facts))
        if chances.pop(ENDLESS, 0) > 0.25 / CERTAIN:
            machine.refuse(f"{for_pair}, a loop may never end, or chance can fall too many ways")
        ends = itertools.product(range(len(self.weights)), repeat=2)
        counts = {end: round(chances[end] * CERTAIN) for end in ends if end in chances}
        if not all(counts.values()):
            machine.refuse(f"{for_pair}, a result has a chance below {1 / CERTAIN:.1g}, which would round to 0")
        counts[max(counts, key=counts.__getitem__)] += CERTAIN - sum(counts.values())
        return {(actor, neighbour): chance for (actor, neighbour), chance in counts.items()}
