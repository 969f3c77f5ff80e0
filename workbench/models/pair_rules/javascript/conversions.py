"""JavaScript's conversions between types, for known values and for unknown random ones."""

import math
import re
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal

from workbench.models.pair_rules.javascript.chances import Unknown
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.values import ABSENT, NULL, Function, JsObject, Value, is_array, is_nullish

LONGEST_TEXT = 1000
SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
DECIMAL = re.compile(r"[+-]?(Infinity|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)")

_OTHER_BASE = re.compile(r"0([xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")
_INDEX = re.compile(r"0|[1-9][0-9]{0,9}")
_INDICES = 2**32 - 1
_LONGEST_RECIPE = 50
_TYPE_NAMES = {type(None): "undefined", bool: "boolean", str: "string", float: "number", Unknown: "number"}


def type_name(value: Value) -> str:
    return "function" if isinstance(value, Function) else _TYPE_NAMES.get(type(value), "object")


def known(machine: Machine, value: Value) -> Value:
    """Follows each value that a rounded random number can take."""
    if not isinstance(value, Unknown):
        return value
    if not value.stepped:
        machine.refuse("a random number cannot be tabulated as it is used here; compare it with a number, or round it")
    while (only := machine.explorer.halve(value)) is None:
        machine.charge(100)
    if only == 0 and machine.explorer.changes_sign(value):
        machine.has_zero_of_either_sign = True
    return only


def through(
    machine: Machine, value: Unknown, step: Hashable, function: Callable[[float], float], *, rounds: bool = False
) -> Value:
    """For a function that only rises or only falls over the value's range."""
    result = value.then(step, function, rounds=rounds)
    if len(result.recipe) > _LONGEST_RECIPE or not all(map(math.isfinite, machine.explorer.ends(result))):
        return function(known(machine, value))
    machine.charge(len(result.recipe))
    return result


def primitive(machine: Machine, value: Value) -> Value:
    if is_array(value):
        return joined_items(machine, value, ",")
    if isinstance(value, Function):
        machine.refuse("a number or a string is needed here, not a function; to call it, put () after its name")
    if isinstance(value, JsObject):
        machine.refuse(f"a number or a string is needed here, not a value of the type {type_name(value)}")
    return value


# Numbers


def as_float(number: int) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf


def number_in(text: str) -> float:
    text = text.strip(SPACES)
    if _OTHER_BASE.fullmatch(text):
        return as_float(int(text, 0))
    if DECIMAL.fullmatch(text):
        return float(text)
    return math.nan if text else 0.0


def numeric(machine: Machine, value: Value) -> float | Unknown:
    if isinstance(value, float | Unknown):
        return value
    if isinstance(value := primitive(machine, value), str):
        return number_in(value)
    return math.nan if value is None else float(value is True)


def known_number(machine: Machine, value: Value) -> float:
    return float(known(machine, numeric(machine, value)))


def rounding(to_whole: Callable[[float], int]) -> Callable[[float], float]:
    """It keeps the sign of 0, infinities and NaN."""
    return lambda number: math.copysign(to_whole(number), number) if math.isfinite(number) else number


truncated = rounding(math.trunc)


def _without_fraction(machine: Machine, value: Value) -> float:
    number = numeric(machine, value)
    if isinstance(number, Unknown):
        return float(known(machine, through(machine, number, "trunc", truncated, rounds=True)))
    return truncated(number)


def integer(machine: Machine, value: Value) -> int:
    """As a position or a count is taken. Infinity becomes a number beyond any array."""
    number = _without_fraction(machine, value)
    return 0 if math.isnan(number) else int(max(-_INDICES, min(number, _INDICES)))


def position(machine: Machine, value: Value, length: int, otherwise: int) -> int:
    """A bound of a slice: it counts from the end if it is negative."""
    if value is None:
        return otherwise
    place = integer(machine, value)
    return max(0, length + place) if place < 0 else min(place, length)


def wrapped(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def int32(machine: Machine, value: Value) -> int:
    """As the bitwise operators take it."""
    number = _without_fraction(machine, value)
    return wrapped(int(number)) if math.isfinite(number) else 0


# Strings


def short_enough(machine: Machine, length: int) -> None:
    if length > LONGEST_TEXT:
        machine.refuse(f"a string has at most {LONGEST_TEXT:,} characters")


def joined(machine: Machine, items: Iterable[Value], separator: str = "") -> str:
    text = separator.join([as_text(machine, item) for item in items])
    short_enough(machine, len(text))
    return text


def joined_items(machine: Machine, array: JsObject, separator: str) -> str:
    machine.charge(length := int(machine.read(array, "length")))
    items = (machine.read(array, index) for index in range(length))
    return joined(machine, ("" if item is ABSENT or is_nullish(item) else item for item in items), separator)


def _number_as_text(number: float) -> str:
    if not math.isfinite(number):
        return str(Decimal(repr(number)))
    if number == 0:
        return "0"
    if 1e-6 <= abs(number) < 1e21:
        return format(Decimal(repr(number)), "f").removesuffix(".0")
    return repr(number).replace("e-0", "e-")


def as_text(machine: Machine, value: Value) -> str:
    value = primitive(machine, known(machine, value))
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return _number_as_text(value)
    return {None: "undefined", NULL: "null", True: "true", False: "false"}[value]


def as_key(machine: Machine, value: Value) -> int | str:
    """An array's index is an int, and any other key a str."""
    value = known(machine, value)
    if type(value) is float and value.is_integer() and 0 <= value < _INDICES:
        return int(value)
    text = as_text(machine, value)
    if text == "__proto__":
        machine.refuse("a rule cannot use __proto__")
    return int(text) if text[:1].isdecimal() and _INDEX.fullmatch(text) and int(text) < _INDICES else text
