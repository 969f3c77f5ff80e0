"""Reads single values from a Cellular Swarm file. A fault in one names its key."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TypeVar

from workbench.errors import InputError, quoted, within
from workbench.models.morphogenesis.genome import LAST_ID
from workbench.sdk.fields import Field, Real, Switch, Whole

_LONGEST_NAME = 200
_COLOUR_PART = Whole("", 0, "", 0, 255)

_Option = TypeVar("_Option")


def parse_id(key: str, value: object, low: int = 0) -> int:
    """An id that is at least `low`."""
    return int(Whole(key, None, "", low, LAST_ID).parse(value))


def clamped(key: str, value: object, field: Field, reach: float = math.inf) -> float:
    """The nearest number that the field can hold, and that is no farther from 0 than `reach`."""
    assert isinstance(field, Real | Whole)
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        raise InputError(f"{key} must be a number, not {quoted(value)}")
    within_range = min(max(value, field.low, -reach), field.high, reach)
    number: float = replace(field, name=key).parse(within_range if field.encode(within_range) else 0)
    return number


class FileObject:
    """A JSON object whose keys match in any case. A null is as good as missing."""

    def __init__(self, data: object) -> None:
        if not isinstance(data, dict):
            raise InputError(f"expected an object, not {quoted(data)}")
        self.members: dict[str, object] = {key.lower(): value for key, value in data.items() if value is not None}

    def get(self, key: str, default: object = None) -> object:
        return self.members.get(key.lower(), default)

    def child(self, key: str) -> FileObject:
        with within(key):
            return FileObject(self.get(key, {}))

    def sequence(self, key: str) -> list[object]:
        items = self.get(key, [])
        if not isinstance(items, list):
            raise InputError(f"{key} must be a list, not {quoted(items)}")
        return items

    def option(self, key: str, options: tuple[_Option, ...], default: int | None = 0) -> _Option:
        """One of the options, which the file gives by its number. Without a default, it must be there."""
        return options[int(Whole(key, None, "", 0, len(options) - 1).parse(self.get(key, default)))]

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(Switch(key, False, "").parse(self.get(key, default)))

    def number(self, key: str, field: Field) -> float:
        """The nearest that the field can hold, or else its default."""
        return clamped(key, self.get(key, field.default), field)

    def name(self, key: str) -> str:
        """Any value, as one short line of text."""
        line = " ".join(str(self.get(key, "")).split())
        return "".join(filter(str.isprintable, line))[:_LONGEST_NAME]

    def colour(self, key: str) -> str:
        """As #rrggbb. A missing one is black."""
        parts = self.child(key)
        return "#" + "".join(f"{int(parts.number(part, _COLOUR_PART)):02x}" for part in "RGB")
