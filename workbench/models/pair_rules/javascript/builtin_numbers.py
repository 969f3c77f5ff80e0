"""Math, Number, and the functions that read numbers from text."""

import itertools
import math
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from workbench.models.pair_rules.javascript import elementary
from workbench.models.pair_rules.javascript.chances import Unknown
from workbench.models.pair_rules.javascript.conversions import (
    DECIMAL,
    SPACES,
    as_float,
    as_text,
    int32,
    integer,
    known,
    known_number,
    numeric,
    rounding,
    through,
    truncated,
    type_name,
    wrapped,
)
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.operators import binary, charged, is_true
from workbench.models.pair_rules.javascript.registry import builtin
from workbench.models.pair_rules.javascript.values import Value

CONSTANTS = {
    "Math.PI": 3.141592653589793,
    "Math.E": 2.718281828459045,
    "Math.LN2": 0.6931471805599453,
    "Math.LN10": 2.302585092994046,
    "Math.LOG2E": 1.4426950408889634,
    "Math.LOG10E": 0.4342944819032518,
    "Math.SQRT2": 1.4142135623730951,
    "Math.SQRT1_2": 0.7071067811865476,
    "Number.EPSILON": sys.float_info.epsilon,
    "Number.MAX_VALUE": sys.float_info.max,
    "Number.MIN_VALUE": 5e-324,
    "Number.MAX_SAFE_INTEGER": float(2**53 - 1),
    "Number.MIN_SAFE_INTEGER": float(1 - 2**53),
    "Number.POSITIVE_INFINITY": math.inf,
    "Number.NEGATIVE_INFINITY": -math.inf,
    "Number.NaN": math.nan,
    "NaN": math.nan,
    "Infinity": math.inf,
}
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_SMALLEST_PLAIN = 1e-6
"""A smaller number is written with an exponent."""
_LARGEST_PLAIN = 1e21


def _nearest(number: float) -> int:
    below = math.floor(number)
    return below + 1 if number - below >= 0.5 else below


def _as_single(number: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.float32(number))


_ROUNDINGS: dict[str, Callable[[float], float]] = {
    "floor": rounding(math.floor),
    "ceil": rounding(math.ceil),
    "trunc": truncated,
    "round": rounding(_nearest),
    "sign": lambda number: math.copysign(1, number) if abs(number) > 0 else number,
}


def _declare_function_of_one_number(name: str, function: Callable[[float], float]) -> None:
    @builtin(f"Math.{name}")
    def apply(machine: Machine, value: Value) -> Value:
        number = numeric(machine, value)
        evaluate = function if name in _ROUNDINGS or name == "sqrt" else partial(charged, machine, function)
        if isinstance(number, Unknown) and name not in elementary.TURNING:
            return through(machine, number, name, evaluate, rounds=name in _ROUNDINGS)
        return evaluate(known(machine, number))


for _named in (_ROUNDINGS | elementary.MONOTONIC | elementary.TURNING | {"fround": _as_single}).items():
    _declare_function_of_one_number(*_named)


@builtin("Math.random")
def _random(machine: Machine) -> Value:
    return machine.draw()


@builtin("Math.abs")
def _absolute(machine: Machine, value: Value) -> Value:
    number = numeric(machine, value)
    if not isinstance(number, Unknown):
        return abs(number)
    return through(machine, number, ("abs", binary(machine, "<", number, 0.0)), abs)


@builtin("Math.pow")
def _power(machine: Machine, base: Value, exponent: Value) -> Value:
    return binary(machine, "**", base, exponent)


def _extreme(machine: Machine, symbol: str, best: Value, values: tuple[Value, ...]) -> Value:
    for value in values:
        number = numeric(machine, value)
        if any(isinstance(one, Unknown) and one.stepped for one in (number, best)):
            machine.has_zero_of_either_sign |= 0 in (number, best) or type(number) is type(best)
        if isinstance(number, float) and number == 0 == best:
            is_better = binary(machine, symbol, math.copysign(1, number), math.copysign(1, best))
        else:
            is_better = number != number or binary(machine, symbol, number, best)
        if is_better:
            best = number
    return best


@builtin("Math.min")
def _least(machine: Machine, *values: Value) -> Value:
    return _extreme(machine, "<", math.inf, values)


@builtin("Math.max")
def _most(machine: Machine, *values: Value) -> Value:
    return _extreme(machine, ">", -math.inf, values)


@builtin("Math.atan2")
def _angle(machine: Machine, y: Value, x: Value) -> Value:
    sides = known_number(machine, y), known_number(machine, x)
    machine.note_sign_matters(*sides)
    return charged(machine, elementary.atan2, *sides)


@builtin("Math.hypot")
def _hypotenuse(machine: Machine, *sides: Value) -> Value:
    return charged(machine, elementary.hypot, *(known_number(machine, side) for side in sides))


@builtin("Math.imul")
def _whole_product(machine: Machine, one: Value, other: Value) -> Value:
    return float(wrapped(int32(machine, one) * int32(machine, other)))


@builtin("Math.clz32")
def _leading_zeros(machine: Machine, value: Value) -> Value:
    return float(32 - (int32(machine, value) % 2**32).bit_length())


@builtin("Number")
def _to_number(machine: Machine, *values: Value) -> Value:
    return numeric(machine, values[0]) if values else 0.0


@builtin("Boolean")
def _to_boolean(machine: Machine, value: Value) -> Value:
    return is_true(machine, value)


@builtin("Number.isNaN")
def _is_nan(_: Machine, value: Value) -> Value:
    return isinstance(value, float) and math.isnan(value)


@builtin("Number.isFinite")
def _is_finite(_: Machine, value: Value) -> Value:
    return isinstance(value, Unknown) or (isinstance(value, float) and math.isfinite(value))


@builtin("isNaN")
def _converts_to_nan(machine: Machine, value: Value) -> Value:
    return _is_nan(machine, numeric(machine, value))


@builtin("isFinite")
def _converts_to_finite(machine: Machine, value: Value) -> Value:
    return _is_finite(machine, numeric(machine, value))


@builtin("Number.isInteger")
def _is_integer(machine: Machine, value: Value) -> Value:
    return type_name(value) == "number" and known(machine, value).is_integer()


@builtin("parseFloat", "Number.parseFloat")
def _parse_float(machine: Machine, value: Value) -> Value:
    found = DECIMAL.match(as_text(machine, value).lstrip(SPACES))
    return float(found[0]) if found else math.nan


def _is_parsed_by_truncating(machine: Machine, number: Unknown) -> bool:
    """JavaScript writes 0.0000005 as 5e-7, which parseInt reads as 5. That is passed over if it is as rare as it is in
    the idiom `parseInt(Math.random() * n)`: at most one draw in a million."""
    if max(map(abs, machine.explorer.ends(number))) >= _LARGEST_PLAIN:
        return False
    if number.stepped:
        return number.recipe[-1] in (*_ROUNDINGS, "|0")
    return machine.explorer.share_within(number, _SMALLEST_PLAIN) <= 1.001 * _SMALLEST_PLAIN


@builtin("parseInt", "Number.parseInt")
def _parse_int(machine: Machine, value: Value, radix: Value) -> Value:
    base = int32(machine, radix)
    if isinstance(value, Unknown) and base in (0, 10) and _is_parsed_by_truncating(machine, value):
        return through(machine, value, "parseInt", lambda number: truncated(number + 0.0), rounds=True)
    text = as_text(machine, value).lstrip(SPACES)
    sign = -1.0 if text.startswith("-") else 1.0
    if text.startswith(("-", "+")):
        text = text[1:]
    if base in (0, 16) and text.startswith(("0x", "0X")):
        text, base = text[2:], 16
    base = base or 10
    allowed = _DIGITS[:base] + _DIGITS[:base].upper() if 2 <= base <= len(_DIGITS) else ""
    digits = "".join(itertools.takewhile(allowed.__contains__, text))
    return sign * as_float(int(digits, base)) if digits else math.nan


@builtin("Number.prototype.toString")
def _number_to_string(machine: Machine, number: Value, radix: Value) -> Value:
    base = 10 if radix is None else integer(machine, radix)
    number = known(machine, number)
    if base == 10:
        return as_text(machine, number)
    if not (2 <= base <= len(_DIGITS) and number.is_integer() and abs(number) < 2**53):
        machine.refuse("toString can write only a whole number in another base, from 2 to 36")
    return np.base_repr(int(number), base).lower()


@builtin("Number.prototype.toFixed")
def _to_fixed(machine: Machine, number: Value, digits: Value) -> Value:
    places, number = integer(machine, digits), known(machine, number)
    if not 0 <= places <= 100:
        machine.refuse("toFixed takes 0 to 100 digits")
    if not abs(number) < _LARGEST_PLAIN:
        return as_text(machine, number)
    whole, fraction = divmod(math.floor(Fraction(abs(number)) * 10**places + Fraction(1, 2)), 10**places)
    sign = "-" if number < 0 else ""
    return f"{sign}{whole}.{fraction:0{places}}" if places else f"{sign}{whole}"
