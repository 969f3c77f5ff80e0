"""JavaScript's operators, on known values and on unknown random ones."""

import json
import math
import operator
from collections.abc import Callable, Hashable, Iterable

import numpy as np

from workbench.models.pair_rules.first_reader.chances import Unknown
from workbench.models.pair_rules.first_reader.machine import NULL, Box, Function, Machine, Value
from workbench.sdk.fields import plain

_LONGEST_TEXT = 1000
_LONGEST_RECIPE = 50


def ieee(function: np.ufunc) -> Callable[..., float]:
    """Gives infinity or NaN where Python would raise."""

    def quietly(*numbers: float) -> float:
        with np.errstate(all="ignore"):
            return float(function(*numbers))

    return quietly


def _int32(number: float) -> int:
    return (int(number) + 2**31) % 2**32 - 2**31 if math.isfinite(number) else 0


truncated = ieee(np.trunc)
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": ieee(np.divide),
    "%": ieee(np.fmod),
    "**": ieee(np.power),
}
_BITWISE: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda bits, places: _int32(bits << (places & 31)),
    ">>": lambda bits, places: bits >> (places & 31),
    ">>>": lambda bits, places: bits % 2**32 >> (places & 31),
}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
BINARY = {*_ARITHMETIC, *_BITWISE, *_ORDERS, "==", "!=", "===", "!=="}


def type_name(value: Value) -> str:
    names = {type(None): "undefined", bool: "boolean", str: "string", float: "number", Unknown: "number"}
    return "function" if isinstance(value, Function) else names.get(type(value), "object")


def numeric(machine: Machine, value: Value) -> float | Unknown:
    if isinstance(value, float | Unknown):
        return value
    if isinstance(value, str) and value.isascii() and value.isdecimal():  # as the keys of a for…in loop are
        return float(value)
    if isinstance(value, Box | Function | str):
        machine.refuse(f"a number is needed here, not a value of the type {type_name(value)}")
    return math.nan if value is None else float(value is True)


def known(machine: Machine, value: Value) -> Value:
    """Follows each value that a rounded random number can take."""
    if not isinstance(value, Unknown):
        return value
    if not value.stepped:
        machine.refuse("a random number cannot be tabulated as it is used here; compare it with a number, or round it")
    while (only := machine.ways.halve(value)) is None:
        machine.charge(100)
    return only


def through(
    machine: Machine, value: Unknown, step: Hashable, function: Callable[[float], float], *, rounds: bool = False
) -> Value:
    """For a function that only rises or only falls over the value's range."""
    result = value.then(step, function, rounds=rounds)
    if len(result.recipe) > _LONGEST_RECIPE or not all(map(math.isfinite, machine.ways.ends(result))):
        return function(known(machine, value))
    machine.charge(len(result.recipe))
    return result


def is_true(machine: Machine, value: Value) -> bool:
    if isinstance(value, Unknown):
        return not _equal(machine, value, 0.0, strictly=True)
    return isinstance(value, Box) or (value is not NULL and bool(value) and value == value)


def _one_unknown(machine: Machine, left: Value, right: Value) -> tuple[Value, Value]:
    left, right = numeric(machine, left), numeric(machine, right)
    if not (isinstance(left, Unknown) and isinstance(right, Unknown)):
        return left, right
    if not (left.stepped or right.stepped):
        machine.refuse("two random numbers in one sum or comparison cannot be tabulated; compare each with a number")
    return (known(machine, left), right) if left.stepped else (left, known(machine, right))


def _in_order(machine: Machine, symbol: str, left: Value, right: Value) -> bool:
    test = _ORDERS[symbol]
    if not (isinstance(left, str) and isinstance(right, str)):
        left, right = _one_unknown(machine, left, right)
    if isinstance(left, Unknown):
        return machine.ways.decide(left, lambda number: test(number, right))
    if isinstance(right, Unknown):
        return machine.ways.decide(right, lambda number: test(left, number))
    return bool(test(left, right))


def _equal(machine: Machine, left: Value, right: Value, *, strictly: bool) -> bool:
    absent = [value is None or value is NULL for value in (left, right)]
    if type_name(left) != type_name(right) and (strictly or any(absent)):
        return not strictly and all(absent)
    if type_name(left) == type_name(right) != "number":
        return bool(left == right) if isinstance(left, str) else left is right
    return _in_order(machine, ">=", left, right) and _in_order(machine, "<=", left, right)


def _arithmetic(machine: Machine, symbol: str, left: Value, right: Value) -> Value:
    function = _ARITHMETIC[symbol]
    if symbol == "*" and isinstance(left, Unknown) and left is right:
        symbol, function, right = "**", _ARITHMETIC["**"], 2.0
    left, right = _one_unknown(machine, left, right)
    if symbol == "%" or (symbol == "**" and isinstance(right, Unknown) and left <= 0):
        return function(known(machine, left), known(machine, right))
    # A power, and a quotient's divisor, turn round at 0.
    if isinstance(left, Unknown):
        if symbol == "**":
            _in_order(machine, "<", left, 0.0)
        return through(machine, left, (symbol, right), lambda number: function(number, right))
    if isinstance(right, Unknown):
        if symbol == "/":
            _in_order(machine, "<", right, 0.0)
        return through(machine, right, (left, symbol), lambda number: function(left, number))
    return function(left, right)


def whole(machine: Machine, value: Value) -> int:
    """As the bitwise operators take it."""
    number = numeric(machine, value)
    if isinstance(number, Unknown):
        number = known(machine, through(machine, number, "trunc", truncated, rounds=True))
    assert isinstance(number, float)
    return _int32(number)


def without_fraction(machine: Machine, value: Value) -> Value:
    """As `value | 0` gives it. A random number stays unknown, since it may have very many values."""
    if isinstance(value, Unknown) and max(map(abs, machine.ways.ends(value))) < 2**31:
        return through(machine, value, "|0", lambda number: float(int(number)), rounds=True)
    return float(whole(machine, value))


def joined(machine: Machine, items: Iterable[Value], separator: str = "") -> str:
    if len(text := separator.join(as_text(machine, item) for item in items)) > _LONGEST_TEXT:
        machine.refuse(f"a string has at most {_LONGEST_TEXT:,} characters")
    return text


def as_text(machine: Machine, value: Value, separator: str = ",") -> str:
    value = known(machine, value)
    if isinstance(value, Box) and value.is_array:
        return joined(
            machine, ("" if item is None or item is NULL else item for item in machine.items(value)), separator
        )
    if isinstance(value, Box | Function):
        machine.refuse(f"a string is needed here, not a value of the type {type_name(value)}")
    if isinstance(value, float):
        is_plain = value == 0 or 1e-6 <= abs(value) < 1e21
        return plain(value + 0.0) if is_plain else json.dumps(value).replace("e-0", "e-")
    return (
        value
        if isinstance(value, str)
        else "undefined"
        if value is None
        else json.dumps(None if value is NULL else value)
    )


def binary(machine: Machine, symbol: str, left: Value, right: Value) -> Value:
    if symbol in _ORDERS:
        return _in_order(machine, symbol, left, right)
    if symbol in ("|", "^", "<<", ">>") and type(right) is float and right == 0:
        return without_fraction(machine, left)
    if symbol in _BITWISE:
        return float(_BITWISE[symbol](whole(machine, left), whole(machine, right)))
    if symbol == "+" and (isinstance(left, str) or isinstance(right, str)):
        return joined(machine, (left, right))
    if symbol in _ARITHMETIC:
        return _arithmetic(machine, symbol, left, right)
    return _equal(machine, left, right, strictly=len(symbol) == 3) == (symbol[0] == "=")


def for_known_numbers(symbol: str) -> Callable[[float, float], Value] | None:
    """A short cut for the usual case."""
    equalities = {"==": operator.eq, "===": operator.eq, "!=": operator.ne, "!==": operator.ne}
    shortcuts: dict[str, Callable[[float, float], Value]] = {**_ARITHMETIC, **_ORDERS, **equalities}
    return shortcuts.get(symbol)
