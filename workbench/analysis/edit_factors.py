"""A factor that is an argument of an edit, such as `edits.add_enval.amount`.

Where a run has several edits of a kind, `edits.add_enval.2.amount` is about the second.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.errors import InputError, quoted, unknown
from workbench.runs.edit_parsing import SET_PARAMETERS
from workbench.sdk.fields import Field, Whole, by_name
from workbench.sdk.model import Model
from workbench.sdk.state import LAST_TICK

PREFIX = "edits."
TIMING = by_name(
    Whole("tick", 0, "", 0, LAST_TICK), Whole("every", None, "", 1, LAST_TICK), Whole("until", None, "", 0, LAST_TICK)
)

WrittenEdit = Mapping[str, Any]
"""As a scenario has it, with its timing."""


def _with_value(data: Any, path: Sequence[str], value: object) -> Any:
    if not path:
        return value
    if isinstance(data, list) and path[0] in map(str, range(len(data))):
        place = int(path[0])
        return [*data[:place], _with_value(data[place], path[1:], value), *data[place + 1 :]]
    if not isinstance(data, Mapping) or (len(path) > 1 and path[0] not in data):
        raise InputError(f"the edit has no {quoted(path[0])} there to vary")
    return {**data, path[0]: _with_value(data.get(path[0]), path[1:], value)}


@dataclass(frozen=True)
class EditFactor:
    kind: str
    ordinal: int | None
    """Which of a run's edits of this kind, from 1."""
    path: tuple[str, ...]
    """The argument, and then any keys within it."""

    @staticmethod
    def named(name: str) -> EditFactor | None:
        """None for a factor that is a parameter."""
        if not name.startswith(PREFIX):
            return None
        kind, *path = name.removeprefix(PREFIX).split(".")
        ordinal = int(path.pop(0)) if path and path[0].isdecimal() and len(path[0]) < 9 else None
        if not path or kind.isdecimal():
            raise InputError(f"{name} must name a kind of edit and its argument, as edits.add_enval.amount does")
        return EditFactor(kind, ordinal, tuple(path))

    def field(self, model: Model) -> Field | None:
        """Its declaration, unless it lies within an argument."""
        if self.kind != SET_PARAMETERS and self.kind not in model.edits:
            raise unknown("edit", self.kind, [*model.edits, SET_PARAMETERS])
        arguments = model.parameters if self.kind == SET_PARAMETERS else model.edits[self.kind].arguments
        return {**arguments, **TIMING}.get(".".join(self.path))

    def place_in(self, edits: Sequence[WrittenEdit]) -> int | None:
        """None if its edit is not among these, as in a control."""
        places = [place for place, edit in enumerate(edits) if edit.get("kind") == self.kind]
        if self.ordinal is not None:
            return places[self.ordinal - 1] if 1 <= self.ordinal <= len(places) else None
        if len(places) > 1:
            example = ".".join((PREFIX + self.kind, "2", *self.path))
            raise InputError(f"a run has {len(places)} {self.kind} edits; say which is varied, as {example} does")
        return places[0] if places else None

    def applied(self, edit: WrittenEdit, value: object) -> WrittenEdit:
        if self.path[0] == "kind":
            raise InputError("an edit's kind cannot be varied; give each kind a treatment")
        # A number within a parameter has a name with dots.
        is_within_a_parameter = self.kind == SET_PARAMETERS and not isinstance(edit.get(self.path[0]), Mapping)
        changed: WrittenEdit = _with_value(edit, [".".join(self.path)] if is_within_a_parameter else self.path, value)
        return changed


def with_factors(edits: Sequence[WrittenEdit], point: Mapping[str, Any]) -> list[WrittenEdit]:
    """The edits, with the values that a point gives to their arguments. One that it leaves alone is the same object."""
    changed = list(edits)
    seen: dict[object, str] = {}
    for name, value in point.items():
        if (factor := EditFactor.named(name)) and (place := factor.place_in(edits)) is not None:
            if (other := seen.setdefault((place, factor.path), name)) != name:
                raise InputError(f"{name} and {other} vary the same argument")
            changed[place] = factor.applied(changed[place], value)
    return changed


def parameters_among(point: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in point.items() if not name.startswith(PREFIX)}
