"""A rule file as the table that version 0.2.0 made of it."""

import functools
import itertools
import math
from collections.abc import Hashable

from workbench.errors import InputError
from workbench.models.pair_rules.first_reader.builtins import global_scope
from workbench.models.pair_rules.first_reader.chances import ENDLESS
from workbench.models.pair_rules.first_reader.machine import Box, Function, Machine, Value
from workbench.models.pair_rules.first_reader.operators import as_text, known
from workbench.models.pair_rules.first_reader.statements import Compiler
from workbench.models.pair_rules.javascript.syntax import checked_tree
from workbench.models.pair_rules.table import CERTAIN, MOST_TYPES, Pair, Rule


def _listed(machine: Machine, value: Value) -> list[Value]:
    return [known(machine, item) for item in machine.items(value)] if isinstance(value, Box) and value.is_array else []


def _call(machine: Machine, scope: Box, name: str, *arguments: Value) -> Value:
    if not isinstance(function := scope.get(name), Function):
        raise InputError(f"a rule file must define the function {name}")
    machine.line = 0
    return function.call(list(arguments))


def _weights(machine: Machine, scope: Box) -> tuple[float, ...]:
    weights = _listed(machine, _call(machine, scope, "proportion"))
    if not 1 <= len(weights) <= MOST_TYPES:
        machine.refuse(f"proportion() must return an array of 1 to {MOST_TYPES} weights")
    if not all(isinstance(weight, float) and weight >= 0 for weight in weights) or not 0 < sum(weights) < math.inf:
        machine.refuse("each weight must be a number of 0 or more, and not all of them 0")
    if any(0 < weight / sum(weights) < 1 / CERTAIN for weight in weights):
        machine.refuse(f"a weight is less than {1 / CERTAIN:.1g} of the whole, which would round to 0")
    return tuple(weights)


def _outcomes(machine: Machine, scope: Box, pair: Pair, types: int) -> dict[Pair, int]:
    def once() -> Hashable:
        machine.rewind()
        result = _listed(machine, _call(machine, scope, "algorithm", machine.array(map(float, pair))))
        if len(result) != 2:
            machine.refuse(f"for x = {list(pair)}, algorithm(x) does not return an array of two types")
        for item in result:
            if not (isinstance(item, float) and item in range(types)):
                machine.refuse(
                    f"for x = {list(pair)}, algorithm(x) can return {as_text(machine, item)[:20]}, "
                    f"but proportion() declares only the types 0 to {types - 1}"
                )
        return int(result[0]), int(result[1])

    chances = machine.ways.chances(once)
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
    scope = global_scope(machine)
    try:
        Compiler(machine).program(checked_tree(source), scope)
        weights = _weights(machine, scope)
        machine.finish_setting_up()
        pairs = [(actor, neighbour) for actor in range(len(weights)) for neighbour in range(len(weights))]
        outcomes = {pair: _outcomes(machine, scope, pair, len(weights)) for pair in pairs}
    except RecursionError:
        machine.refuse("this is nested too deeply, or calls itself without end")
    machine.refuse_memory()
    return Rule(weights, outcomes)
