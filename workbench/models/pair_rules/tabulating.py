"""Works out a rule file's table, by following every way that its random numbers can fall."""

import functools
import itertools
import math
import operator
from collections.abc import Hashable

from workbench.errors import InputError, quoted
from workbench.models.pair_rules.javascript.assignments import holder_of
from workbench.models.pair_rules.javascript.builtins import global_scope
from workbench.models.pair_rules.javascript.chances import ENDLESS
from workbench.models.pair_rules.javascript.conversions import as_text, known
from workbench.models.pair_rules.javascript.functions import Compiler
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import filled, slots
from workbench.models.pair_rules.javascript.validity import valid_tree
from workbench.models.pair_rules.javascript.values import Function, JsObject, Unusable, Value, is_array
from workbench.models.pair_rules.table import CERTAIN, MOST_TYPES, Pair, Rule

LONGEST_RULE = 100_000


def _listed(machine: Machine, value: Value) -> list[Value]:
    return [known(machine, filled(item)) for item in slots(machine, value)] if is_array(value) else []


def _call(machine: Machine, scope: JsObject, name: str, *arguments: Value) -> Value:
    """A parameter that is given nothing would quietly be undefined, so reading it is refused."""
    if not isinstance(function := machine.read(holder_of(scope, name), name), Function):
        raise InputError(f"a rule file must define the function {name}")
    given = "only the pair [actor, neighbour]" if arguments else "nothing"
    if arguments and function.surplus:
        text, machine.line = function.surplus
        machine.refuse(f"{name} is given {given}, so {text} would get nothing")
    missing = [
        need and Unusable(f"{name} is given {given}, so its parameter {need[0]} would be undefined", need[1])
        for need in function.needs[len(arguments) :]
    ]
    machine.line = 0
    return function.call(None, [*arguments, *missing])


def _weights(machine: Machine, scope: JsObject) -> tuple[float, ...]:
    weights = _listed(machine, _call(machine, scope, "proportion"))
    if not 1 <= len(weights) <= MOST_TYPES:
        machine.refuse(f"proportion() must return an array of 1 to {MOST_TYPES} weights")
    are_numbers = all(isinstance(weight, float) and weight >= 0 for weight in weights)
    if not are_numbers or not 0 < (total := functools.reduce(operator.add, weights)) < math.inf:
        machine.refuse("each weight must be a number of 0 or more, and not all of them 0")
    if any(0 < weight / total < 1 / CERTAIN for weight in weights):
        machine.refuse(f"a weight is less than {1 / CERTAIN:.1g} of the whole, which would round to 0")
    return tuple(weights)


def _shown(machine: Machine, value: Value) -> str:
    if isinstance(value, JsObject):
        return "an array" if is_array(value) else "an object or a function"
    return f"the string {quoted(value)}" if isinstance(value, str) else as_text(machine, value)


def _outcomes(machine: Machine, scope: JsObject, pair: Pair, types: int) -> dict[Pair, int]:
    def once() -> Hashable:
        machine.rewind()
        result = _listed(machine, _call(machine, scope, "algorithm", machine.array(map(float, pair))))
        if len(result) != 2:
            machine.refuse(f"for x = {list(pair)}, algorithm(x) does not return an array of two types")
        for item in result:
            if not (isinstance(item, float) and item in range(types)):
                machine.refuse(
                    f"for x = {list(pair)}, algorithm(x) can return {_shown(machine, item)}, "
                    f"but proportion() declares only the types 0 to {types - 1}"
                )
        return int(result[0]), int(result[1])

    chances = machine.explorer.chances(once)
    if chances.pop(ENDLESS, 0) > 0.25 / CERTAIN:
        machine.refuse(f"for x = {list(pair)}, a loop may never end, or chance can fall too many ways")
    counts = {end: round(chances[end] * CERTAIN) for end in itertools.product(range(types), repeat=2) if end in chances}
    if not all(counts.values()):
        machine.refuse(f"for x = {list(pair)}, a result has a chance below {1 / CERTAIN:.1g}, which would round to 0")
    counts[max(counts, key=counts.__getitem__)] += CERTAIN - sum(counts.values())
    return {(actor, neighbour): chance for (actor, neighbour), chance in counts.items()}


@functools.lru_cache(maxsize=64)
def tabulate(source: str) -> Rule:
    """Raises InputError, as a RuleError if the fault has a line."""
    machine = Machine()
    try:
        scope = Compiler(machine).program(valid_tree(source), global_scope(machine))
        weights = _weights(machine, scope)
        machine.finish_setting_up()
        pairs = [(actor, neighbour) for actor in range(len(weights)) for neighbour in range(len(weights))]
        outcomes = {pair: _outcomes(machine, scope, pair, len(weights)) for pair in pairs}
    except RecursionError:
        machine.refuse("this is nested too deeply, or calls itself without end")
    machine.check_all_calls()
    return Rule(weights, outcomes)


def check_rule(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"rule must be the text of a rule file, not {quoted(value)}")
    if len(value) > LONGEST_RULE:
        raise InputError(f"a rule file has at most {LONGEST_RULE:,} characters")
    if value.encode(errors="replace").decode() != value:
        raise InputError("the rule is not valid Unicode text")
    tabulate(source := value.replace("\r\n", "\n").replace("\r", "\n"))
    return source
