"""Turns a plan as a user gives it, in a file or a dict, into plain data with its scenarios and its start read."""

import numbers
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.analysis.starts import Start
from workbench.analysis.treatments import edits_in, treatments_in
from workbench.errors import InputError, quoted, within
from workbench.files import user_path
from workbench.runs.map_files import self_contained
from workbench.runs.run import Run
from workbench.runs.runfile import Saved, read_run
from workbench.runs.scenario import Scenario, choose_scenario, for_toml
from workbench.sdk.fields import Text
from workbench.sdk.model import Model
from workbench.seeds import entered_seed

_OWN_WORLD = ("preset", "scenario")


def _plain(data: Any) -> Any:
    """Python's and NumPy's other sequences and numbers, as the lists and numbers that a file would give."""
    if isinstance(data, np.ndarray | np.generic):
        return _plain(data.tolist())
    if isinstance(data, Mapping):
        # A file's keys are text, even where they are ids, such as those of an action's morphogens.
        if not all(isinstance(key, str | numbers.Integral) for key in data):
            raise InputError(f"a plan's names are text or whole numbers, and {quoted(list(data))} are not all so")
        table = {str(key): _plain(value) for key, value in data.items()}
        if len(table) < len(data):
            raise InputError(f"a name is given both as a number and as text, among {quoted(list(data))}")
        return table
    if isinstance(data, list | tuple | range):
        return [_plain(item) for item in data]
    if isinstance(data, numbers.Real) and not isinstance(data, int):
        return float(data)
    return os.fspath(data) if isinstance(data, os.PathLike) else data


def _name(data: Mapping[str, Any], key: str) -> str | None:
    name: str | None = Text(key, None, "", 1000, optional=True).parse(_plain(data.get(key)))
    if name is None and key in data:
        raise InputError(f"{key} is blank; name one, or leave the line out")
    return name


def _scenario(data: Mapping[str, Any], model: str | None, folder: Path) -> Scenario:
    given = data.get("scenario")
    if not isinstance(given, Scenario):
        file = _name(data, "scenario")
        return choose_scenario(model, _name(data, "preset"), file and folder / user_path(file))
    if "preset" in data:
        raise InputError("give a preset or a scenario, not both")
    if model not in (None, given.model.name):
        raise InputError(f"that is a scenario of {given.model.name}, not of {model}")
    # The world of a stored run may hold values as an earlier version read them, and a new sweep must not.
    return replace(Scenario.from_json(given.model.archive().afresh(given.to_json())), notices=given.notices)


def _start(data: Mapping[str, Any], folder: Path) -> Start:
    if any(key in table for key in _OWN_WORLD for table in (data, *treatments_in(data).values())):
        raise InputError("a plan with a start goes on from that run, so it takes no preset and no scenario")
    given = data["start"].saved() if isinstance(data["start"], Run) else data["start"]
    start = Start.at(given if isinstance(given, Saved) else read_run(folder / user_path(_name(data, "start") or "")))
    own, model = start.saved.history.scenario.model.name, _name(data, "model")
    if model not in (None, own):
        raise InputError(f"the start is a run of {own}, not of {model}")
    return start


def _with_mask_as_region(edit: Mapping[str, Any]) -> Mapping[str, Any]:
    where = edit.get("where")
    return {**edit, "where": {"array": where}} if isinstance(where, np.ndarray) and where.dtype == bool else edit


def _changes(data: Mapping[str, Any], model: Model, folder: Path) -> dict[str, Any]:
    """The parameters and edits of a plan or a treatment, as its folder will store them."""
    parameters = _plain(data.get("parameters", {}))
    edits = [for_toml(_plain(self_contained(model, _with_mask_as_region(edit), folder))) for edit in edits_in(data)]
    return {"parameters": for_toml(parameters) if isinstance(parameters, dict) else parameters, "edits": edits}


def _own_scenarios(data: Mapping[str, Any], model: str | None, folder: Path) -> dict[str, Scenario]:
    scenarios = {}
    for name, table in treatments_in(data).items():
        if any(key in table for key in _OWN_WORLD):
            with within(f"treatment {name}"):
                scenarios[name] = _scenario(table, model, folder)
                model = scenarios[name].model.name
    return scenarios


def resolved(given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """For `Worlds.from_json`. The files that it names lie relative to the folder."""
    data = {key: value for key, value in given.items() if value is not None}
    own: dict[str, Scenario] = {}
    if "start" in data:
        start = _start(data, folder)
        world, present = start.saved.history.scenario, start.state.seed
        shared = {"start": start, "seed": entered_seed(data.get("seed", present), present)}
    else:
        has_world = any(key in data for key in _OWN_WORLD)
        world = _scenario(data, _name(data, "model"), folder)
        own = _own_scenarios(data, world.model.name if has_world else _name(data, "model"), folder)
        if own and not has_world:
            first = next(iter(own.values()))
            world = first if len(own) == len(treatments_in(data)) else choose_scenario(first.model.name)
        fixed = _plain(data.get("parameters", {}))
        world = world.changed(data.get("seed"), fixed)
        for name, scenario in own.items():
            with within(f"treatment {name}"):
                own[name] = replace(scenario.changed(None, fixed), seed=world.seed)
        shared = {"scenario": world}
    treatments = {}
    for name, table in treatments_in(data).items():
        with within(f"treatment {name}"):
            treatments[name] = {"scenario": own.get(name), **_changes(table, world.model, folder)}
    others: dict[str, Any] = _plain(
        {key: value for key, value in data.items() if key not in (*shared, "treatments", "edits")}
    )
    if isinstance(grid := others.get("grid"), dict):
        for name, values in grid.items():
            grid[name] = ["" if one is None else one for one in values] if isinstance(values, list) else values
    return others | shared | _changes(data, world.model, folder) | {"treatments": treatments}
