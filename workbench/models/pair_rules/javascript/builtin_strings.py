"""String and its methods."""

from workbench.models.pair_rules.javascript.conversions import (
    SPACES,
    as_text,
    int32,
    integer,
    joined,
    position,
    short_enough,
)
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.registry import builtin
from workbench.models.pair_rules.javascript.values import JsObject, Value


def _bound(machine: Machine, text: str, value: Value, otherwise: int) -> int:
    """Unlike a bound of a slice, a negative one is 0."""
    return otherwise if value is None else max(0, min(integer(machine, value), len(text)))


@builtin("String")
def _to_string(machine: Machine, *values: Value) -> str:
    return as_text(machine, values[0]) if values else ""


@builtin("String.prototype.toString", "Boolean.prototype.toString")
def _itself(machine: Machine, value: Value) -> str:
    return as_text(machine, value)


@builtin("String.fromCharCode")
def _from_codes(machine: Machine, *codes: Value) -> str:
    return joined(machine, [chr(int32(machine, code) % 2**16) for code in codes])


@builtin("String.prototype.charAt")
def _character_at(machine: Machine, text: str, index: Value) -> str:
    place = integer(machine, index)
    return text[place] if 0 <= place < len(text) else ""


@builtin("String.prototype.charCodeAt")
def _code_at(machine: Machine, text: str, index: Value) -> float:
    character = _character_at(machine, text, index)
    return float(ord(character)) if character else float("nan")


@builtin("String.prototype.indexOf")
def _index_of(machine: Machine, text: str, wanted: Value, start: Value) -> float:
    return float(text.find(as_text(machine, wanted), _bound(machine, text, start, 0)))


@builtin("String.prototype.includes")
def _includes(machine: Machine, text: str, wanted: Value, start: Value) -> bool:
    return _index_of(machine, text, wanted, start) >= 0


@builtin("String.prototype.startsWith")
def _starts_with(machine: Machine, text: str, wanted: Value, start: Value) -> bool:
    return text.startswith(as_text(machine, wanted), _bound(machine, text, start, 0))


@builtin("String.prototype.endsWith")
def _ends_with(machine: Machine, text: str, wanted: Value, end: Value) -> bool:
    return text.endswith(as_text(machine, wanted), 0, _bound(machine, text, end, len(text)))


@builtin("String.prototype.slice")
def _slice(machine: Machine, text: str, start: Value, end: Value) -> str:
    return text[position(machine, start, len(text), 0) : position(machine, end, len(text), len(text))]


@builtin("String.prototype.substring")
def _substring(machine: Machine, text: str, start: Value, end: Value) -> str:
    first, last = sorted((_bound(machine, text, start, 0), _bound(machine, text, end, len(text))))
    return text[first:last]


@builtin("String.prototype.split")
def _split(machine: Machine, text: str, separator: Value, limit: Value) -> JsObject:
    if separator is None:
        pieces = [text]
    else:
        between = as_text(machine, separator)
        pieces = text.split(between) if between else list(text)
    return machine.array(pieces if limit is None else pieces[: int32(machine, limit) % 2**32])


@builtin("String.prototype.concat")
def _concat(machine: Machine, *pieces: Value) -> str:
    return joined(machine, pieces)


@builtin("String.prototype.trim")
def _trim(_: Machine, text: str) -> str:
    return text.strip(SPACES)


@builtin("String.prototype.repeat")
def _repeat(machine: Machine, text: str, count: Value) -> str:
    if (times := integer(machine, count)) < 0:
        machine.refuse("a string cannot be repeated a negative number of times")
    short_enough(machine, max(1, len(text)) * times)
    return text * times


def _padding(machine: Machine, text: str, length: Value, filler: Value) -> str:
    short_enough(machine, wanted := integer(machine, length))
    missing = max(0, wanted - len(text))
    return ((" " if filler is None else as_text(machine, filler)) * missing)[:missing]


@builtin("String.prototype.padStart")
def _pad_start(machine: Machine, text: str, length: Value, filler: Value) -> str:
    return _padding(machine, text, length, filler) + text


@builtin("String.prototype.padEnd")
def _pad_end(machine: Machine, text: str, length: Value, filler: Value) -> str:
    return text + _padding(machine, text, length, filler)


def _ascii(machine: Machine, text: str) -> str:
    """The cases of other letters depend on the version of Unicode that Python has."""
    if not text.isascii():
        machine.refuse("a rule can change the case only of ASCII text")
    return text


@builtin("String.prototype.toLowerCase")
def _lower(machine: Machine, text: str) -> str:
    return _ascii(machine, text).lower()


@builtin("String.prototype.toUpperCase")
def _upper(machine: Machine, text: str) -> str:
    return _ascii(machine, text).upper()


def _replaced(machine: Machine, text: str, old: Value, new: Value, count: int) -> str:
    if "$" in (replacement := as_text(machine, new)):
        machine.refuse("a rule cannot use $ in a replacement")
    return joined(machine, [text.replace(as_text(machine, old), replacement, count)])


@builtin("String.prototype.replace")
def _replace(machine: Machine, text: str, old: Value, new: Value) -> str:
    return _replaced(machine, text, old, new, 1)


@builtin("String.prototype.replaceAll")
def _replace_all(machine: Machine, text: str, old: Value, new: Value) -> str:
    return _replaced(machine, text, old, new, -1)
