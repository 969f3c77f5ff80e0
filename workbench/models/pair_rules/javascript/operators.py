"""JavaScript's operators, on known values and on unknown random ones."""

import math
import operator
from collections.abc import Callable
from functools import partial

from workbench.models.pair_rules.javascript import elementary
from workbench.models.pair_rules.javascript.chances import Unknown
from workbench.models.pair_rules.javascript.conversions import (
    as_key,
    int32,
    joined,
    known,
    numeric,
    primitive,
    through,
    type_name,
    wrapped,
)
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import ancestors, get, has_member
from workbench.models.pair_rules.javascript.values import NULL, Function, JsObject, Value, is_nullish

_WORK_PER_FUNCTION = 200
_USUAL_BITS = 133


def charged(machine: Machine, function: Callable[..., float], *numbers: float) -> float:
    """For the functions of `elementary`, which are slow, and slower the more digits their arguments call for."""
    key = function, *(number.hex() for number in numbers)  # as text, because 0.0 equals -0.0
    if key not in machine.worked_out:
        bits = _USUAL_BITS + max((abs(math.frexp(number)[1]) for number in numbers), default=0)
        machine.charge(_WORK_PER_FUNCTION * bits**2 // _USUAL_BITS**2)
        machine.worked_out[key] = function(*numbers)
    return machine.worked_out[key]


def _divide(machine: Machine, dividend: float, divisor: float) -> float:
    if divisor:
        return dividend / divisor
    if dividend:
        machine.note_sign_matters(divisor)
    return dividend * math.copysign(math.inf, divisor)


def _remainder(dividend: float, divisor: float) -> float:
    return math.fmod(dividend, divisor) if divisor and math.isfinite(dividend) else math.nan


def _power(machine: Machine, base: float, exponent: float) -> float:
    if exponent < 0:
        machine.note_sign_matters(base)
    return base * base if exponent == 2 else charged(machine, elementary.power, base, exponent)


_PLAIN: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "%": _remainder,
}
_WATCHED = {"/": _divide, "**": _power}
_BITWISE: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda bits, places: wrapped(bits << (places & 31)),
    ">>": lambda bits, places: bits >> (places & 31),
    ">>>": lambda bits, places: bits % 2**32 >> (places & 31),
}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EQUALITIES = {"==": operator.eq, "===": operator.eq, "!=": operator.ne, "!==": operator.ne}
BINARY = frozenset((*_PLAIN, *_WATCHED, *_BITWISE, *_ORDERS, *_EQUALITIES, "in", "instanceof"))
SHORT_CIRCUITS = frozenset(("&&", "||", "??"))


def for_known_numbers(machine: Machine, symbol: str) -> Callable[[float, float], Value] | None:
    """The operator for the usual case."""
    if symbol in _WATCHED:
        return partial(_WATCHED[symbol], machine)
    return _PLAIN.get(symbol) or _ORDERS.get(symbol) or _EQUALITIES.get(symbol)


def is_true(machine: Machine, value: Value) -> bool:
    if isinstance(value, Unknown):
        return not _equal(machine, value, 0.0, strictly=True)
    return isinstance(value, JsObject) or (value is not NULL and bool(value) and value == value)


def needs_right_side(machine: Machine, symbol: str, left: Value) -> bool:
    """Of a short circuit."""
    return is_nullish(left) if symbol == "??" else is_true(machine, left) == (symbol == "&&")


def _one_unknown(machine: Machine, left: Value, right: Value) -> tuple[Value, Value]:
    left, right = numeric(machine, left), numeric(machine, right)
    if not (isinstance(left, Unknown) and isinstance(right, Unknown)):
        return left, right
    if not (left.stepped or right.stepped):
        machine.refuse("two random numbers in one sum or comparison cannot be tabulated; compare each with a number")
    return (known(machine, left), right) if left.stepped else (left, known(machine, right))


def _in_order(machine: Machine, symbol: str, left: Value, right: Value) -> bool:
    test = _ORDERS[symbol]
    left, right = primitive(machine, left), primitive(machine, right)
    if not (isinstance(left, str) and isinstance(right, str)):
        left, right = _one_unknown(machine, left, right)
    if isinstance(left, Unknown):
        return machine.explorer.decide(left, lambda number: test(number, right))
    if isinstance(right, Unknown):
        return machine.explorer.decide(right, lambda number: test(left, number))
    return bool(test(left, right))


def _equal(machine: Machine, left: Value, right: Value, *, strictly: bool) -> bool:
    if is_nullish(left) or is_nullish(right):
        return left is right if strictly else is_nullish(left) and is_nullish(right)
    if isinstance(left, JsObject) and isinstance(right, JsObject):
        return left is right
    if strictly and type_name(left) != type_name(right):
        return False
    left, right = primitive(machine, left), primitive(machine, right)
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    return _in_order(machine, ">=", left, right) and _in_order(machine, "<=", left, right)


def is_same_item(machine: Machine, left: Value, right: Value) -> bool:
    """As `includes`, a Map and a Set compare: strictly, but NaN is itself."""
    if type(left) is float is type(right):
        return left == right or (left != left and right != right)
    return _equal(machine, left, right, strictly=True)


def _arithmetic(machine: Machine, symbol: str, left: Value, right: Value) -> Value:
    if symbol == "*" and isinstance(left, Unknown) and left is right:
        symbol, right = "**", 2.0
    function = for_known_numbers(machine, symbol)
    assert function is not None
    left, right = _one_unknown(machine, left, right)
    if symbol == "%" or (symbol == "**" and isinstance(right, Unknown) and left <= 0):
        return function(known(machine, left), known(machine, right))
    # A power, and a quotient's divisor, turn round at 0.
    if isinstance(left, Unknown):
        if symbol == "**":
            _in_order(machine, "<", left, 0.0)
        return through(machine, left, (symbol, repr(right)), lambda number: function(number, right))
    if isinstance(right, Unknown):
        if symbol == "/":
            _in_order(machine, "<", right, 0.0)
        return through(machine, right, (repr(left), symbol), lambda number: function(left, number))
    return function(left, right)


def without_fraction(machine: Machine, value: Value) -> Value:
    """As `value | 0` gives it. A random number stays unknown, since it may have very many values."""
    if isinstance(value, Unknown) and max(map(abs, machine.explorer.ends(value))) < 2**31:
        return through(machine, value, "|0", lambda number: float(int(number)), rounds=True)
    return float(int32(machine, value))


def _is_instance(machine: Machine, value: Value, maker: Value) -> bool:
    if not isinstance(maker, Function) or not isinstance(prototype := get(machine, maker, "prototype"), JsObject):
        machine.refuse("instanceof needs a class on its right")
    return isinstance(value, JsObject) and any(obj is prototype for obj in ancestors(value.outer))


def _note_unlike_comparison(machine: Machine, left: Value, right: Value) -> None:
    if isinstance(left, JsObject) and type_name(right) == "number":
        machine.on_comparing_with_number(left)
    elif isinstance(right, JsObject) and type_name(left) == "number":
        machine.on_comparing_with_number(right)


def binary(machine: Machine, symbol: str, left: Value, right: Value) -> Value:
    if symbol in _ORDERS or symbol in _EQUALITIES:
        _note_unlike_comparison(machine, left, right)
    if symbol in _ORDERS:
        return _in_order(machine, symbol, left, right)
    if symbol in _EQUALITIES:
        return _equal(machine, left, right, strictly=len(symbol) == 3) == (symbol[0] == "=")
    if symbol == "in":
        if not isinstance(right, JsObject):
            machine.refuse("`in` needs an array or an object on its right")
        return has_member(machine, right, as_key(machine, left))
    if symbol == "instanceof":
        return _is_instance(machine, left, right)
    if symbol in ("|", "^", "<<", ">>") and type(right) is float and right == 0:
        return without_fraction(machine, left)
    if symbol in _BITWISE:
        return float(_BITWISE[symbol](int32(machine, left), int32(machine, right)))
    left, right = primitive(machine, left), primitive(machine, right)
    if symbol == "+" and (isinstance(left, str) or isinstance(right, str)):
        return joined(machine, (left, right))
    return _arithmetic(machine, symbol, left, right)


UNARY: dict[str, Callable[[Machine, Value], Value]] = {
    "!": lambda machine, value: not is_true(machine, value),
    "-": lambda machine, value: binary(machine, "*", value, -1.0),
    "+": numeric,
    "~": lambda machine, value: binary(machine, "-", -1.0, without_fraction(machine, value)),
    "typeof": lambda _, value: type_name(value),
    "void": lambda *_: None,
}
