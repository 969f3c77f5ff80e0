"""A scenario: all that defines a run before anyone touches it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli_w

from workbench.errors import InputError, quoted, unknown, within
from workbench.files import PathLike, parse_toml, read_text, write_text
from workbench.models.contract import Model
from workbench.models.edit import Edit
from workbench.models.quantities import Values, Whole, defaults, parse_changes
from workbench.models.registry import DEFAULT_MODEL, MODELS, model_named
from workbench.models.state import LAST_TICK
from workbench.runs.edits import RESEED, edit_from_json
from workbench.runs.seeds import DEFAULT_SEED, check_seed

MOST_SCHEDULED = 10_000

_KEYS = ("model", "title", "description", "seed", "parameters", "edits")
_TICK = Whole("tick", 0, "", 0, LAST_TICK)
_EVERY = Whole("every", None, "", 1, LAST_TICK, optional=True)
_UNTIL = Whole("until", LAST_TICK, "", 0, LAST_TICK)


@dataclass(frozen=True)
class Scheduled:
    """An edit that is made on reaching `tick`, and again every so many ticks if `every` is set."""

    data: Mapping[str, Any]
    """The edit as written. Its region is worked out when it is due, so that the world's size can change first."""
    tick: int = 0
    every: int | None = None
    until: int = LAST_TICK

    def next_from(self, tick: int) -> int | None:
        """The first tick at or after this one at which it is due."""
        if tick <= self.tick:
            return self.tick
        due = tick + (self.tick - tick) % self.every if self.every else None
        return due if due is not None and due <= self.until else None

    def to_json(self) -> dict[str, Any]:
        repeat = {"every": self.every} if self.every else {}
        return {"tick": self.tick, **repeat, **({"until": self.until} if self.until < LAST_TICK else {}), **self.data}

    @staticmethod
    def from_json(data: object) -> Scheduled:
        if not isinstance(data, Mapping):
            raise InputError(f"an edit must be a table, not {quoted(data)}")
        rest = dict(data)
        tick, every, until = (field.parse(rest.pop(field.name, field.default)) for field in (_TICK, _EVERY, _UNTIL))
        if until < tick or (until < LAST_TICK and not every):
            raise InputError("until ends an edit that repeats: it needs `every`, and must not come before `tick`")
        return Scheduled(rest, tick, every, until)


@dataclass(frozen=True)
class Scenario:
    model: Model
    seed: str
    parameters: Values
    """Every one of the model's."""
    schedule: tuple[Scheduled, ...] = ()
    title: str = ""
    description: str = ""
    notices: tuple[str, ...] = ()
    """About the file that it was read from."""

    def __post_init__(self) -> None:
        self.model.check_parameters(self.parameters)
        for position, scheduled in enumerate(self.schedule, 1):
            with within(f"edit {position}"):
                if self.edit_of(scheduled).kind == RESEED:
                    raise InputError("a scenario cannot reseed: all its replicates would then share one seed")

    def edit_of(self, scheduled: Scheduled) -> Edit:
        return edit_from_json(self.model, self.parameters, scheduled.data)

    def changed(self, seed: object = None, parameters: Values | None = None) -> Scenario:
        values = {**self.parameters, **parse_changes(self.model.parameters, self.parameters, parameters or {})}
        return replace(self, seed=self.seed if seed is None else check_seed(seed), parameters=values)

    def to_json(self) -> dict[str, Any]:
        texts = {key: text for key, text in (("title", self.title), ("description", self.description)) if text}
        schedule = {"edits": [scheduled.to_json() for scheduled in self.schedule]} if self.schedule else {}
        return {"model": self.model.name, **texts, "seed": self.seed, "parameters": dict(self.parameters), **schedule}

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Scenario:
        model = model_named(data.get("model", DEFAULT_MODEL))
        for key in data:
            if key in model.parameters:
                raise InputError(f"{key} is a parameter: put it below a [parameters] line")
            if key not in _KEYS:
                raise unknown("key", key, _KEYS)
        usual = defaults(model.parameters.values())
        given = parse_changes(model.parameters, usual, data.get("parameters", {}))
        edits = data.get("edits", [])
        if not isinstance(edits, list) or len(edits) > MOST_SCHEDULED:
            raise InputError(f"edits must be at most {MOST_SCHEDULED:,} tables, each below an [[edits]] line")
        schedule = []
        for position, edit in enumerate(edits, 1):
            with within(f"edit {position}"):
                schedule.append(Scheduled.from_json(edit))
        seed, parameters = check_seed(data.get("seed", DEFAULT_SEED)), usual | given
        return Scenario(
            model, seed, parameters, tuple(schedule), str(data.get("title", "")), str(data.get("description", ""))
        )

    def save(self, path: PathLike) -> None:
        """Writes TOML that names only the parameters that differ from the defaults."""
        usual = defaults(self.model.parameters.values())
        unusual = {name: value for name, value in self.parameters.items() if value != usual[name]}
        write_text(path, tomli_w.dumps(self.to_json() | {"parameters": unusual}, multiline_strings=True))


def scenario_kinds() -> dict[str, str]:
    """The suffixes of the files that open as scenarios, with what they are called."""
    own_files = [model.own_file for model in MODELS.values() if model.own_file]
    return {".toml": "Scenarios", **{suffix: kind.label for kind in own_files for suffix in kind.suffixes}}


def read_scenario(path: PathLike) -> Scenario:
    """From TOML, or from a model's own kind of file."""
    with within(path):
        for model in MODELS.values():
            if model.own_file and Path(path).suffix.lower() in model.own_file.suffixes:
                imported = model.own_file.read(Path(path))
                scenario = Scenario.from_json({"model": model.name, "parameters": imported.parameters})
                return replace(scenario, title=Path(path).stem, notices=imported.notices)
        if not (data := parse_toml(read_text(path))):
            raise InputError("the scenario is empty")
        return Scenario.from_json(data)


def presets_folder(model: Model) -> Path:
    return Path(str(files("workbench.resources") / "presets" / model.name))


def _read_preset(model: Model, path: Path) -> Scenario:
    """A scenario, on top of the model's own file of the same name if there is one."""
    data = parse_toml(read_text(path))
    if model.own_file and (own := path.with_suffix(model.own_file.suffixes[0])).exists():
        data["parameters"] = {**model.own_file.read(own).parameters, **data.get("parameters", {})}
    return Scenario.from_json(data)


def presets(model: Model) -> dict[str, Scenario]:
    return {path.stem: _read_preset(model, path) for path in sorted(presets_folder(model).glob("*.toml"))}


def choose_scenario(model: str | None = None, preset: str | None = None, path: PathLike | None = None) -> Scenario:
    """From a file, a preset or the model's defaults."""
    if path is not None:
        if preset is not None:
            raise InputError("give a preset or a scenario file, not both")
        scenario = read_scenario(path)
        if model is not None and model_named(model) is not scenario.model:
            raise InputError(f"{path} is a scenario of {scenario.model.name}, not of {model}")
        return scenario
    chosen = model_named(DEFAULT_MODEL if model is None else model)
    if preset is None:
        return Scenario.from_json({"model": chosen.name})
    known = presets(chosen)
    if preset not in known:
        owners = [other.name for other in MODELS.values() if preset in presets(other)]
        if owners:
            raise InputError(f"{preset} is a preset of the model {owners[0]}, not of {chosen.name}")
        raise unknown("preset", preset, known)
    return known[preset]
