"""How JavaScript's values are held."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, TypeGuard

Value = Any
"""A float, bool or str; None for undefined; NULL; an Unknown; or a JsObject. A str holds UTF-16 code units."""
NULL = object()
ABSENT = object()
"""What is read from a place that does not exist, such as a hole in an array."""

Kind = Literal["scope", "Object", "Array", "Function", "Map", "Set", "Iterator", "prototype"]


class Hidden(Enum):
    """The keys of what an object holds out of a rule's sight."""

    ORDER = auto()
    """An object's enumerable keys other than whole numbers, oldest first."""
    SHAPE = auto()
    """Never stored: it stands for which keys an object has, when a rule is checked for memory."""
    FROZEN = auto()
    KEYS = auto()
    VALUES = auto()
    SOURCE = auto()
    POSITION = auto()
    YIELDS = auto()
    TURN = auto()


@dataclass(frozen=True)
class Unusable:
    """Stands in a place that exists in JavaScript, but that a rule may not read."""

    problem: str
    line: int | None = None
    may_be_set: bool = True


@dataclass(frozen=True)
class Undecided:
    """Stands for a fact about a rule's place that has not been given a value yet."""

    fact: int


@dataclass(frozen=True)
class Parameter:
    text: str
    line: int
    has_default: bool


class JsObject(dict[Any, Value]):
    """An object, an array (whole-number keys and a length), or the variables of a scope. Compare objects with `is`."""

    __slots__ = ("constants", "kind", "outer", "serial")
    serial: int
    kind: Kind
    outer: JsObject | None
    """Where a missing key is looked for: a scope's outer scope, or an object's prototype."""
    constants: frozenset[str]


class Function(JsObject):
    __slots__ = ("call", "captured", "construct", "parameters", "surplus")
    call: Callable[[Value, list[Value]], Value]
    """Takes `this` and the arguments."""
    construct: Callable[[list[Value]], Value] | None
    captured: tuple[Hashable, ...]
    """All that its behaviour depends on: which code it is, and the values and scope that it holds."""
    parameters: tuple[Parameter, ...]
    """All but one that takes the rest."""
    surplus: Parameter | None
    """A parameter that asks for more than a pair, as in `([a, b, c])` or `(x, ...rest)`."""


def is_array(value: Value) -> TypeGuard[JsObject]:
    return isinstance(value, JsObject) and value.kind == "Array"


def is_nullish(value: Value) -> bool:
    return value is None or value is NULL


def code_units(text: str) -> str:
    """Splits each character beyond U+FFFF into two, as JavaScript does."""
    return "".join(
        letter if (offset := ord(letter) - 0x10000) < 0 else chr(0xD800 + (offset >> 10)) + chr(0xDC00 + offset % 1024)
        for letter in text
    )


def characters(units: str, errors: str = "surrogatepass") -> str:
    """Undoes `code_units`."""
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", errors)
