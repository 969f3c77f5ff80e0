"""Declared quantities: what a user may enter for each, and how it is stored as an integer."""

from __future__ import annotations

import math
import numbers
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted, within

FIXED_BITS = 20
FRACTION_BITS = 15
ONE = 1 << FIXED_BITS
TINY = 1e-6
"""The lower limit of a quantity that must be above 0: one unit of the fixed-point format."""
_NOISE = 1e-12
"""Arithmetic on floats leaves less than this where the true answer is 0, as in sin(pi)."""

Values = Mapping[str, Any]
"""Values by name, as a user gives them: numbers, booleans, text, or None for "not set"."""


@dataclass(frozen=True)
class Field(ABC):
    """Something that a user can enter: a parameter, or an argument of an edit. It also declares a table's column.

    Each kind takes a name, a default and a sentence of help, and then what limits it, as in
    `Real("rain", 0.01, "The chance of a grain.", 0, 1, live=True)`. A column's default is None.
    """

    name: str
    default: Any
    help: str
    _: KW_ONLY
    unit: str = ""
    """What it is measured in, such as tiles."""
    optional: bool = False
    """Whether it may be left unset, as None."""
    live: bool = False
    """Whether a parameter may change during a run."""
    group: str = ""
    """The heading that a parameter stands under."""

    def parse(self, value: object) -> Any:
        """A checked value, from typed text or from a file or program."""
        if self.optional and (value is None or (isinstance(value, str) and not value.strip())):
            return None
        parsed = self._parse(value.item() if isinstance(value, np.generic) else value)
        if parsed is None:
            raise InputError(f"{self.name} must be {self.allowed}, not {quoted(value)}")
        return parsed

    @abstractmethod
    def _parse(self, value: object) -> Any:
        """None if the value is not allowed."""

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The valid values, in words."""


@dataclass(frozen=True)
class Document(Field):
    """A field with a structure of its own, such as a formula or a genome patch."""

    noun: str
    """What a valid value is, in words that can follow "must be"."""
    check: Callable[[object], Any]
    """Returns the value in its standard form as JSON data, or raises InputError."""

    def _parse(self, value: object) -> Any:
        return self.check(value)

    @property
    def allowed(self) -> str:
        return self.noun

    def meaning(self, value: Any) -> object:
        """Equal for two checked values that run alike. Override it if a number in one can be idle."""
        return value

    def numbers(self, value: Any) -> dict[str, float]:
        """Those in it that can be set by themselves, each under its path."""
        members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        found = {
            f"{key}.{path}".rstrip("."): number
            for key, member in members
            for path, number in self.numbers(member).items()
        }
        return {"": value} if type(value) in (int, float) else found

    def with_number(self, value: Any, path: str, number: float) -> Any:
        """A copy of the value, with another number at one of the paths that `numbers` gives."""
        key, _, rest = path.partition(".")
        if isinstance(value, list):
            return [
                self.with_number(member, rest, number) if str(place) == key else member
                for place, member in enumerate(value)
            ]
        return {**value, key: self.with_number(value[key], rest, number)} if key else number


@dataclass(frozen=True)
class Text(Field):
    """One line of text."""

    longest: int = 200

    def _parse(self, value: object) -> str | None:
        if isinstance(value, str) and re.search(r"[\b\t\n\f\r\x1b]", value):
            raise InputError(
                f"{self.name} must be {self.allowed}, not {quoted(value)}; in a file, a backslash within double "
                "quotes stands for a tab, a new line or the like, so write a path with /"
            )
        return value if isinstance(value, str) and len(value) <= self.longest and value.isprintable() else None

    @property
    def allowed(self) -> str:
        return f"one line of at most {self.longest} characters"


@dataclass(frozen=True)
class Colour(Field):
    """A colour, as #rrggbb."""

    def _parse(self, value: object) -> str | None:
        return value.lower() if isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value) else None

    @property
    def allowed(self) -> str:
        return "a colour, written as #rrggbb"


@dataclass(frozen=True)
class Quantity(Field):
    """A field that is stored as one integer: a parameter, a gene, a column of a state."""

    _: KW_ONLY
    dtype: str = "i8"
    """The NumPy type of a column that stores it."""

    @property
    @abstractmethod
    def stored_range(self) -> tuple[int, int]:
        """The least and the greatest integer that may be stored."""

    @property
    def scale(self) -> float:
        """What one stored unit is worth."""
        return 1

    def encode(self, value: Any) -> int:
        """The integer that stores a checked value."""
        return int(value)

    def decode(self, stored: int) -> Any:
        """The value that a stored integer stands for."""
        return int(stored)

    def decode_array(self, stored: NDArray[Any]) -> NDArray[Any]:
        """The values that a stored column stands for."""
        return stored.astype(np.int64)


def finite_number(value: object) -> float | None:
    """The number that this is or spells, or None."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
        return None
    try:
        # Documents and spreadsheets write a true minus sign.
        number = float(value.replace("−", "-") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return number + 0.0 if math.isfinite(number) else None


def _without_noise(number: float, *exact: float) -> float:
    """The first of the exact values that the number misses only through floating-point error, or else itself."""
    return next((float(value) for value in exact if abs(number - value) < _NOISE), number)


def plain(number: float) -> str:
    """A number in full, with no exponent and no trailing zeros."""
    return np.format_float_positional(number, trim="-")


@dataclass(frozen=True)
class Real(Quantity):
    """A number from `low` to `high`. It is stored in fixed point, which kernels know as the type `fixed`."""

    low: float
    high: float
    _: KW_ONLY
    bits: int = FIXED_BITS
    """The binary places that are stored."""
    decimals: int | None = None
    """Given in place of `bits` for a quantity that is stored in decimal fractions."""

    @property
    def _units(self) -> int:
        return 1 << self.bits if self.decimals is None else int(10**self.decimals)

    def _parse(self, value: object) -> float | None:
        number = finite_number(value)
        if number is None:
            return None
        if not self.low <= number <= self.high or not self.encode(number):
            number = _without_noise(number, 0, self.low, self.high)
        if not self.low <= number <= self.high:
            return None
        if number and not self.encode(number):
            raise InputError(f"{self.name} = {number:g} would round to 0: its resolution is {self.scale:.2g}")
        return number

    @property
    def allowed(self) -> str:
        return f"a number from {plain(self.low)} to {plain(self.high)}"

    @property
    def stored_range(self) -> tuple[int, int]:
        return self.encode(self.low), self.encode(self.high)

    @property
    def scale(self) -> float:
        return 1 / self._units

    def encode(self, value: float) -> int:
        return round(value * self._units)

    def decode(self, stored: int) -> float:
        """The shortest decimal that is stored as this, so that an entered 0.3 reads back as 0.3."""
        exact = int(stored) / self._units
        return next((near for digits in range(9) if self.encode(near := round(exact, digits)) == stored), exact)

    def decode_array(self, stored: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(stored / self._units)


@dataclass(frozen=True)
class Whole(Quantity):
    """A whole number from `low` to `high`."""

    low: int
    high: int

    def _parse(self, value: object) -> int | None:
        number = finite_number(value)
        if number is None:
            return None
        number = _without_noise(number, round(number))
        if not number.is_integer() or not self.low <= number <= self.high:
            return None
        # An id has more digits than a float holds.
        return int(value) if isinstance(value, int) or (isinstance(value, str) and value.isdecimal()) else int(number)

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    @property
    def stored_range(self) -> tuple[int, int]:
        return self.low, self.high


@dataclass(frozen=True)
class Named(Whole):
    """A number that stands for something which a world's parameters name, such as a type. Forms list the names."""

    names: Callable[[Values], Mapping[int, str]]


@dataclass(frozen=True)
class Switch(Quantity):
    """True or false, stored as 1 or 0."""

    def _parse(self, value: object) -> bool | None:
        word = str(value).strip().lower()
        return True if word in ("true", "on", "yes", "1") else False if word in ("false", "off", "no", "0") else None

    @property
    def allowed(self) -> str:
        return "true or false"

    @property
    def stored_range(self) -> tuple[int, int]:
        return 0, 1

    def decode(self, stored: int) -> bool:
        return bool(stored)

    def decode_array(self, stored: NDArray[Any]) -> NDArray[Any]:
        return stored.astype(bool)


@dataclass(frozen=True)
class Choice(Quantity):
    """One of some words, stored as its place among the `options`."""

    options: tuple[str, ...]
    _: KW_ONLY
    titles: tuple[str, ...] = ()
    """What a form shows for each option, if the options are symbols that do not explain themselves."""

    def _parse(self, value: object) -> str | None:
        word = str(value).strip().lower()
        return next((option for option in self.options if option.lower() == word), None)

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.options)

    @property
    def stored_range(self) -> tuple[int, int]:
        return 0, len(self.options) - 1

    def encode(self, value: str) -> int:
        return self.options.index(value)

    def decode(self, stored: int) -> str:
        return self.options[stored]

    def decode_array(self, stored: NDArray[Any]) -> NDArray[Any]:
        return np.take(self.options, stored)


@dataclass(frozen=True)
class Letters(Quantity):
    """A set of letters, such as "ABC", stored as a bit for each. A user may not enter an empty one."""

    alphabet: str

    def _parse(self, value: object) -> str | None:
        chosen = set(value.upper()) - set(", ") if isinstance(value, str) else set()
        return "".join(sorted(chosen)) if chosen and chosen <= set(self.alphabet) else None

    @property
    def allowed(self) -> str:
        return f"one or more of the letters {self.alphabet}"

    @property
    def stored_range(self) -> tuple[int, int]:
        return 1, (1 << len(self.alphabet)) - 1

    def encode(self, value: str) -> int:
        return sum(1 << self.alphabet.index(letter) for letter in value)

    def decode(self, stored: int) -> str:
        return "".join(letter for bit, letter in enumerate(self.alphabet) if stored >> bit & 1)

    def decode_array(self, stored: NDArray[Any]) -> NDArray[Any]:
        return np.take([self.decode(bits) for bits in range(1 << len(self.alphabet))], stored)


_Q = TypeVar("_Q", bound=Field)


def by_name(*quantities: _Q) -> dict[str, _Q]:
    """The fields under their names, as `Model.parameters` and each table's columns are given."""
    return {quantity.name: quantity for quantity in quantities}


def listed(name: str, noun: str, most: int, check: Callable[[Any], Any], help: str = "") -> Document:
    """A field that holds a list of such things. A fault in one says which."""

    def check_all(items: object) -> list[Any]:
        if not isinstance(items, list) or len(items) > most:
            raise InputError(f"{name} must be a list of at most {most:,} entries, not {quoted(items)}")
        checked = []
        for place, item in enumerate(items, 1):
            with within(f"{noun} {place}"):
                checked.append(check(item))
        return checked

    return Document(name, [], help, f"a list of {noun}s", check_all)
