"""The globals and array methods that a rule may use. None of them reaches outside the rule."""

import math
from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from workbench.models.pair_rules.first_reader.chances import Unknown
from workbench.models.pair_rules.first_reader.machine import Box, Function, Machine, Value
from workbench.models.pair_rules.first_reader.operators import (
    as_text,
    binary,
    ieee,
    is_true,
    known,
    numeric,
    through,
    truncated,
    whole,
)
from workbench.models.pair_rules.javascript.syntax import RuleError

_floor = ieee(np.floor)
_ROUNDINGS: dict[str, Callable[[float], float]] = {
    "floor": _floor,
    "ceil": ieee(np.ceil),
    "trunc": truncated,
    "round": lambda number: _floor(number + 0.5),
    "sign": ieee(np.sign),
}
_RISING = {name: ieee(getattr(np, name)) for name in ("sqrt", "cbrt", "exp", "log", "log2", "log10", "tanh")}
_WAVES = {name: ieee(getattr(np, name)) for name in ("sin", "cos", "tan")}


def _nth(arguments: list[Value], place: int) -> Value:
    return arguments[place] if place < len(arguments) else None


def _of_one_number(machine: Machine, name: str, arguments: list[Value]) -> Value:
    number, function = numeric(machine, _nth(arguments, 0)), (_ROUNDINGS | _RISING | _WAVES)[name]
    if isinstance(number, Unknown) and name not in _WAVES:
        return through(machine, number, name, function, rounds=name in _ROUNDINGS)
    return function(known(machine, number))


def _absolute(machine: Machine, arguments: list[Value]) -> Value:
    number = _nth(arguments, 0)
    return binary(machine, "*", number, -1.0 if binary(machine, "<", number, 0.0) else 1.0)


def _extreme(machine: Machine, symbol: str, start: float, arguments: list[Value]) -> Value:
    def better(best: Value, number: Value) -> Value:
        return number if number != number or binary(machine, symbol, number, best) else best

    return reduce(better, (numeric(machine, argument) for argument in arguments), start)


def _new_array(machine: Machine, arguments: list[Value]) -> Box:
    if len(arguments) != 1:
        return machine.array(arguments)
    machine.check_length(length := whole(machine, arguments[0]))
    return machine.array([None] * length)


def _array_from(machine: Machine, arguments: list[Value]) -> Value:
    source = _nth(arguments, 0)
    is_a_length = isinstance(source, Box) and not source.is_array
    array = (
        _new_array(machine, [machine.read(source, "length")]) if is_a_length else machine.array(machine.items(source))
    )
    return call_array_method(machine, array, "map", arguments[1:2]) if arguments[1:] else array


def _freeze(arguments: list[Value]) -> Value:
    if isinstance(box := _nth(arguments, 0), Box):
        box.constants = frozenset(box)
    return box


def global_scope(machine: Machine) -> Box:
    def holding(functions: dict[str, Callable[[list[Value]], Value]], **constants: Value) -> Box:
        (box := machine.box()).update({name: Function(call) for name, call in functions.items()}, **constants)
        return box

    mathematics: dict[str, Callable[[list[Value]], Value]] = {
        **{name: partial(_of_one_number, machine, name) for name in _ROUNDINGS | _RISING | _WAVES},
        "random": lambda _: machine.draw(),
        "abs": partial(_absolute, machine),
        "pow": lambda arguments: binary(machine, "**", _nth(arguments, 0), _nth(arguments, 1)),
        "min": partial(_extreme, machine, "<", math.inf),
        "max": partial(_extreme, machine, ">", -math.inf),
    }
    return holding(
        {
            "String": lambda arguments: as_text(machine, _nth(arguments, 0)),
            "Number": lambda arguments: numeric(machine, _nth(arguments, 0)),
            "parseInt": partial(_of_one_number, machine, "trunc"),
        },
        Array=Function(partial(_new_array, machine), holding({"from": partial(_array_from, machine)})),
        Object=holding({"freeze": _freeze, "keys": lambda arguments: machine.keys(_nth(arguments, 0))}),
        module=holding({}),
        Math=holding(mathematics, PI=math.pi, E=math.e, LN2=math.log(2), SQRT2=math.sqrt(2)),
        console=holding({"log": lambda _: None}),
        NaN=math.nan,
        Infinity=math.inf,
    )


def _rewrite(machine: Machine, array: Box, items: list[Value]) -> Box:
    machine.check_length(len(items))
    for index in range(max(len(items), int(array["length"]))):
        machine.write(array, index, _nth(items, index))
    machine.write(array, "length", float(len(items)))
    return array


def call_function(machine: Machine, function: Value, arguments: list[Value]) -> Value:
    if not isinstance(function, Function):
        machine.refuse("what is called here is not a function that a rule can use")
    return function.call(arguments)


def call_array_method(machine: Machine, array: Box, name: object, arguments: list[Value]) -> Value:
    items, first = machine.items(array), _nth(arguments, 0)

    def visit(index: int, *before: Value) -> Value:
        return call_function(machine, first, [*before, machine.read(array, index), float(index), array])

    places = range(len(items))
    passing = (index for index in places if is_true(machine, visit(index)))
    equal = (index for index in places if binary(machine, "===", items[index], first))
    match name, len(arguments):
        case "push", _:
            return _rewrite(machine, array, items + arguments)["length"]
        case "pop", _:
            _rewrite(machine, array, items[:-1])
            return items[-1] if items else None
        case "shift", _:
            _rewrite(machine, array, items[1:])
            return _nth(items, 0)
        case (("join" | "toString"), _):
            return as_text(machine, array, as_text(machine, first) if name == "join" and first is not None else ",")
        case "reverse", _:
            return _rewrite(machine, array, items[::-1])
        case "fill", 1:
            return _rewrite(machine, array, [first] * len(items))
        case "slice", _:
            start, end = (None if (bound := _nth(arguments, i)) is None else whole(machine, bound) for i in (0, 1))
            return machine.array(items[start:end])
        case "concat", _:
            joined = (machine.items(one) if isinstance(one, Box) else [one] for one in arguments)
            return machine.array(items + [item for more in joined for item in more])
        case "includes", 1:
            return next(equal, None) is not None
        case "indexOf", 1:
            return float(next(equal, -1))
        case "findIndex", 1:
            return float(next(passing, -1))
        case "some", 1:
            return next(passing, None) is not None
        case "every", 1:
            return all(is_true(machine, visit(index)) for index in places)
        case "filter", 1:
            return machine.array([items[index] for index in passing])
        case (("map" | "forEach"), 1):
            results = [visit(index) for index in places]
            return machine.array(results) if name == "map" else None
        case "reduce", 1 | 2:
            total, rest = (arguments[1], places) if len(arguments) == 2 else (_nth(items, 0), places[1:])
            return reduce(lambda so_far, index: visit(index, so_far), rest, total)
    raise RuleError(machine.line, f"a rule cannot use the array method {name} in this way")
