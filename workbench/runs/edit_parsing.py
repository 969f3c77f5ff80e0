"""Checks an edit against a model's declarations."""

from collections.abc import Mapping
from typing import Any

from workbench.errors import InputError, quoted, unknown
from workbench.sdk.edit import Edit
from workbench.sdk.field_values import parse_changes, parse_record
from workbench.sdk.fields import Document, Values
from workbench.sdk.maps import Map
from workbench.sdk.model import Model
from workbench.sdk.regions import sites_of
from workbench.seeds import check_seed

RESEED = "reseed"
SET_PARAMETERS = "set_parameters"
CHANGE_RULES = "change_rules"
"""Marks where a run that was stored under other rules goes on under these. It changes nothing."""


def make_edit(model: Model, parameters: Values, kind: object, arguments: Values, where: object = None) -> Edit:
    """An edit with every argument checked and spelled out, for a world with these parameters."""
    if kind in (RESEED, SET_PARAMETERS) and where is not None:
        raise InputError(f"{kind} applies to the whole world, so it takes no region")
    if kind == RESEED:
        if arguments.keys() != {"seed"}:
            raise InputError("reseed takes a seed and nothing else")
        return Edit(RESEED, {"seed": check_seed(arguments["seed"])})
    if kind == SET_PARAMETERS:
        values = parse_changes(model.parameters, parameters, arguments)
        for name in values:
            if not model.parameters[name].live:
                raise InputError(f"{name} only shapes a new world, so it cannot change during a run")
        return Edit(SET_PARAMETERS, values)
    if not isinstance(kind, str) or kind not in model.edits:
        raise unknown("edit", kind, [*model.edits, RESEED, SET_PARAMETERS])
    declared, size = model.edits[kind], (parameters["width"], parameters["height"])
    if declared.tool != "brush" and where is not None:
        raise InputError(f"{kind} takes no region")
    values = parse_record(f"argument of {kind}", declared.arguments, arguments)
    for name, field in declared.arguments.items():
        if isinstance(field, Map):
            field.check_fits(values[name], size)
    return Edit(kind, values, sites_of(where, *size, model.lattice_in(parameters)), size)


def edit_from_json(model: Model, parameters: Values, data: object) -> Edit:
    if not isinstance(data, Mapping):
        raise InputError(f"an edit must be a table, not {quoted(data)}")
    arguments: dict[str, Any] = dict(data)
    kind, where = arguments.pop("kind", None), arguments.pop("where", None)
    if not isinstance(where, Mapping | None):
        raise InputError(f"where is a region, such as {{ x = 5, y = 7 }}, not {quoted(where)}")
    return make_edit(model, parameters, kind, arguments, where)


def describe_edit(model: Model, edit: Edit) -> str:
    if edit.sites is not None:
        kind = model.edits[edit.kind]
        return kind.label + f" on {len(edit.sites):,} tile{'s' * (len(edit.sites) != 1)}" * (kind.tool == "brush")
    if edit.kind == CHANGE_RULES:
        return f"Continue under rules version {edit.arguments['version']}"
    return "Set " + ", ".join(_describe_setting(model, name, value) for name, value in edit.arguments.items())


def _describe_setting(model: Model, name: str, value: object) -> str:
    if isinstance(model.parameters.get(name), Document):
        return f"the {name}"
    return f"{name} to nothing" if value is None else f"{name} = {value}"
