"""Finds the arguments of an edit that change nothing, for the contract tests."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.errors import InputError
from workbench.runs.edit_parsing import make_edit
from workbench.runs.run import Run
from workbench.sdk.fields import Choice, Field, Letters, Named, Real, Switch, Values, Whole


def outcome(run: Run, kind: str, where: object, arguments: Values) -> str:
    """The digest after an edit, which is then undone, or the message that refuses it."""
    try:
        run.edit(kind, where, **arguments)
    except InputError as error:
        return str(error)
    digest = run.digest()
    run.undo()
    return digest


def _alternatives(run: Run, field: Field, value: Any, given: Mapping[str, Any]) -> Sequence[Any]:
    if field.name in given:
        return [given[field.name]]
    if isinstance(field, Named):
        return list(field.names(run.parameters))
    if field.name in ("cell", "other"):
        return list(run.cells()["id"][-3:].tolist())
    if isinstance(field, Switch):
        return [not value]
    if isinstance(field, Choice):
        return field.options
    if isinstance(field, Letters):
        return [field.alphabet[-1]]
    if isinstance(field, Real | Whole):
        near = (field.low, field.high) if value is None else (value + 1, value // 2)
        return [number for number in near if field.low <= number <= field.high]
    raise AssertionError(f"give another value for the argument {field.name} in `other_values`")


def idle_arguments(run: Run, kind: str, where: object, given: Values, other_values: Mapping[str, Any]) -> list[str]:
    """The names of those for which no other value changes the edit's outcome. The run is left as it was."""
    arguments = copy.deepcopy(dict(make_edit(run.model, run.parameters, kind, given, where).arguments))
    usual = outcome(run, kind, where, arguments)
    return [
        name
        for name, field in run.model.edits[kind].arguments.items()
        if all(
            outcome(run, kind, where, arguments | {name: other}) == usual
            for other in _alternatives(run, field, arguments[name], other_values)
        )
    ]
