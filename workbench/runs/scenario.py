"""A scenario: all that defines a run before anyone touches it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from workbench.errors import InputError, quoted, unknown, within
from workbench.files import LARGEST_TEXT_FILE, PathLike, parse_toml, read_text, user_path, write_text
from workbench.frozen import frozen
from workbench.models.registry import DEFAULT_MODEL, MODELS, check_plugins_with, model_named
from workbench.runs.edit_parsing import RESEED, SET_PARAMETERS, edit_from_json
from workbench.runs.lessons import KEYS as LESSON_KEYS
from workbench.runs.lessons import Lesson
from workbench.runs.map_files import self_contained
from workbench.runs.overriding import overridden, value_of, with_given
from workbench.sdk.archive import Archive
from workbench.sdk.edit import Edit
from workbench.sdk.field_values import defaults, parse_changes, settings_in
from workbench.sdk.fields import Switch, Values, Whole
from workbench.sdk.model import Model
from workbench.sdk.regions import check_resized
from workbench.sdk.state import LAST_TICK
from workbench.seeds import DEFAULT_SEED, check_seed, entered_seed

MOST_SCHEDULED = 10_000

_KEYS = ("model", "title", "description", "seed", "parameters", "edits", *LESSON_KEYS)
_NO_LESSON = Lesson()
_TICK = Whole("tick", 0, "", 0, LAST_TICK)
_EVERY = Whole("every", None, "", 1, LAST_TICK, optional=True)
_UNTIL = Whole("until", LAST_TICK, "", 0, LAST_TICK)
_EXACT_SEED = Switch("exact_seed", False, "Whether the seed's accents are taken as they are spelled.")


@dataclass(frozen=True)
class Scheduled:
    """An edit that is made on reaching `tick`, and again every so many ticks if `every` is set."""

    data: Mapping[str, Any]
    """The edit as written. Its region is worked out when it is due, so that the world's size can change first."""
    tick: int = 0
    every: int | None = None
    until: int = LAST_TICK

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", frozen(self.data))

    def next_from(self, tick: int) -> int | None:
        """The first tick at or after this one at which it is due."""
        if tick <= self.tick:
            return self.tick
        due = tick + (self.tick - tick) % self.every if self.every else None
        return due if due is not None and due <= self.until else None

    def settings(self, model: Model) -> dict[str, Any]:
        """What it sets, as written, if it sets parameters."""
        if self.data.get("kind") != SET_PARAMETERS:
            return {}
        arguments = {name: value for name, value in self.data.items() if name not in ("kind", "where")}
        return settings_in(model.parameters, arguments)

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
    lesson: Lesson = _NO_LESSON
    """Its notes, how the window opens it, and its sliders."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "parameters", frozen(self.parameters))
        self.model.check_parameters(self.parameters)
        for position, scheduled in enumerate(self.schedule, 1):
            with within(f"edit {position}"):
                if self.edit_of(scheduled).kind == RESEED:
                    raise InputError("a scenario cannot reseed: all its replicates would then share one seed")

    def edit_of(self, scheduled: Scheduled) -> Edit:
        return edit_from_json(self.model, self.parameters, scheduled.data)

    def changed(self, seed: object = None, parameters: Values | None = None) -> Scenario:
        """With another seed, and with parameters that hold for the whole run.

        An edit at tick 0 that sets one of them gets the given value. A later one that would override it is refused.
        """
        scenario = self
        if parameters is not None and parameters != {}:
            self.check_not_overridden(parameters, self.starting_parameters(), after=0)
            scenario = self.starting_with(parameters)
        return scenario if seed is None else replace(scenario, seed=entered_seed(seed, self.seed))

    def starting_parameters(self) -> Values:
        """As they are once the edits of tick 0 have been made."""
        values = dict(self.parameters)
        for position, scheduled in enumerate(self.schedule, 1):
            if scheduled.tick == 0:
                with within(f"edit {position}"):
                    values |= parse_changes(self.model.parameters, values, scheduled.settings(self.model))
        return values

    def starting_with(self, parameters: Values) -> Scenario:
        """With parameters that hold once the edits of tick 0 have been made. Later edits may still change them."""
        declared = self.model.parameters
        given = self._checked(parameters, self.starting_parameters())
        self._check_not_replaced(given, self.starting_parameters(), [one.tick == 0 for one in self.schedule])
        schedule = []
        for scheduled in self.schedule:
            settings = scheduled.settings(self.model) if scheduled.tick == 0 else {}
            changed = with_given(declared, settings, given)
            if changed != settings:
                schedule.append(Scheduled({"kind": SET_PARAMETERS, **changed}))
                if (again := scheduled.next_from(1)) is not None:
                    schedule.append(replace(scheduled, tick=again))
            else:
                schedule.append(scheduled)
        values = with_given(declared, self.parameters, given)
        self._check_regions((values["width"], values["height"]))
        return replace(self, parameters=values, schedule=tuple(schedule))

    def check_not_overridden(self, parameters: Values, present: Values, *, after: int) -> None:
        """Refuses values for a world with the `present` parameters, if an edit after this tick would change one."""
        given = self._checked(parameters, present)
        for position, scheduled in enumerate(self.schedule, 1):
            due = scheduled.next_from(after + 1)
            if due is not None and (name := overridden(self.model.parameters, scheduled.settings(self.model), given)):
                raise InputError(
                    f"{name} cannot be given, as the scenario's edit {position} would override it at tick {due}; "
                    "change or remove that edit"
                )
        self._check_not_replaced(given, present, [one.next_from(after + 1) is not None for one in self.schedule])

    def _check_not_replaced(self, given: Values, present: Values, are_due: Sequence[bool]) -> None:
        """An edit that `sets` parameters may add to a given document, but must not change a given number in it."""
        declared = self.model.parameters
        numbers = [name for name, value in given.items() if isinstance(value, int | float)]
        for position, (scheduled, is_due) in enumerate(zip(self.schedule, are_due, strict=True), 1):
            kind = self.model.edits.get(scheduled.data["kind"])
            if not (numbers and is_due and kind and kind.sets):
                continue
            before = {**present, **parse_changes(declared, present, given)}
            with within(f"edit {position}"):
                after = {**before, **kind.sets(self.edit_of(scheduled).arguments, before)}
            for name in numbers:
                if value_of(declared, after, name) != given[name]:
                    raise InputError(
                        f"{name} cannot be given, as the scenario's edit {position} would replace it; "
                        "change or remove that edit"
                    )

    def _checked(self, parameters: Values, present: Values) -> dict[str, Any]:
        """Each value in its standard form, under the name by which it was given."""
        declared = self.model.parameters
        changes = parse_changes(declared, present, parameters)
        return {name: value_of(declared, changes, name) for name in settings_in(declared, parameters)}

    def _check_regions(self, size: tuple[int, int]) -> None:
        own = self.parameters["width"], self.parameters["height"]
        if size == own:
            return
        for position, scheduled in enumerate(self.schedule, 1):
            try:
                if region := scheduled.data.get("where"):
                    check_resized(region, own, size, self.model.lattice_in(self.parameters))
                elif "x" in scheduled.data and "y" in scheduled.data:
                    point = self.edit_of(scheduled).arguments
                    if point["x"] >= size[0] or point["y"] >= size[1]:
                        raise InputError("its point lies outside the world")
            except InputError as error:
                cure = 'write the region in percent, as height = "50%"' if region else "move the point"
                raise InputError(
                    f"the scenario's edit {position} is for a width and height of {own[0]} × {own[1]}, and at "
                    f"{size[0]} × {size[1]} {error}; keep the size, or {cure}"
                ) from error

    def to_json(self) -> dict[str, Any]:
        texts = {key: text for key, text in (("title", self.title), ("description", self.description)) if text}
        schedule = {"edits": [scheduled.to_json() for scheduled in self.schedule]} if self.schedule else {}
        world = {"seed": self.seed, "parameters": dict(self.parameters), **schedule}
        return {"model": self.model.name, **texts, **self.lesson.to_json(), **world}

    @staticmethod
    def from_json(data: Mapping[str, Any], folder: Path | None = None) -> Scenario:
        return Scenario.of_model(model_named(data.get("model", DEFAULT_MODEL)), data, folder)

    @staticmethod
    def of_model(model: Model, data: Mapping[str, Any], folder: Path | None = None) -> Scenario:
        """From JSON that need not name its model. Its edits may name images and arrays only if a folder is given."""
        if data.get("model", model.name) != model.name:
            raise InputError(f"it is a scenario of {data['model']}, not of {model.name}")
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
                schedule.append(Scheduled.from_json(self_contained(model, edit, folder)))
        seed, parameters = check_seed(data.get("seed", DEFAULT_SEED)), usual | given
        title, description = str(data.get("title", "")), str(data.get("description", ""))
        lesson = Lesson.from_json({key: data[key] for key in LESSON_KEYS if key in data})
        return Scenario(model, seed, parameters, tuple(schedule), title, description, lesson=lesson)

    def save(self, path: PathLike) -> None:
        """Writes TOML that names only the parameters that differ from the defaults."""
        usual = defaults(self.model.parameters.values())
        unusual = {name: value for name, value in self.parameters.items() if value != usual[name]}
        data: dict[str, Any] = self.to_json() | {"parameters": for_toml(unusual)}
        if self.schedule:
            data["edits"] = [for_toml(scheduled.to_json()) for scheduled in self.schedule]
        if entered_seed(self.seed) != self.seed:
            data[_EXACT_SEED.name] = True
        text = tomli_w.dumps(data, multiline_strings=True)
        if len(text.encode()) > LARGEST_TEXT_FILE:
            raise InputError(
                f"its edits make the scenario larger than {LARGEST_TEXT_FILE >> 20} MiB, too large to open"
            )
        write_text(path, text)


def archive_for(scenario: Mapping[str, Any]) -> Archive:
    """For a file that holds this scenario, which is still JSON."""
    return model_named(scenario.get("model", DEFAULT_MODEL)).archive()


def for_toml(values: Values) -> dict[str, Any]:
    """TOML has no null. A value that is not set is written as "", and a null within a document is left out."""
    return {name: "" if value is None else _without_nulls(value) for name, value in values.items()}


def _without_nulls(data: Any) -> Any:
    if isinstance(data, Mapping):
        return {key: _without_nulls(value) for key, value in data.items() if value is not None}
    return [_without_nulls(item) for item in data] if isinstance(data, list | tuple) else data


def scenario_kinds() -> dict[str, str]:
    """The suffixes of the files that open as scenarios, with what they are called."""
    own_files = [model.own_file for model in MODELS.values() if model.own_file]
    return {".toml": "Scenarios", **{suffix: kind.label for kind in own_files for suffix in kind.suffixes}}


def is_scenario_name(path: Path) -> bool:
    """Whether a file is to be opened as a scenario. An editor may have added .txt to its name."""
    return Path(path.name.lower().removesuffix(".txt")).suffix in scenario_kinds()


def _check_name(path: Path) -> None:
    meant = Path(path.stem)
    if path.suffix.lower() == ".txt" and is_scenario_name(meant) and meant.suffix.lower() != ".toml":
        raise InputError(f"an editor has added .txt to its name, which hides its kind; rename it to {meant}")
    if path.suffix.lower() in (".microcosm", ".replay"):
        raise InputError("this is a stored run, not a scenario; open it, or give it to --snapshot-in or `replay`")


def _read_toml(path: PathLike) -> Any:
    text = read_text(path)
    try:
        return parse_toml(text)
    except InputError as error:
        if Path(path).suffix.lower() == ".toml":
            raise
        others = " or ".join(suffix for suffix in scenario_kinds() if suffix != ".toml")
        raise InputError(f"{error}; if it is a model's own file, rename it to end in {others}") from error


def read_scenario(path: PathLike, *, exact_seed: bool = False) -> Scenario:
    """From TOML, or from a model's own kind of file. Give `exact_seed` for one that stored results came from."""
    with within(path):
        for model in MODELS.values():
            if model.own_file and Path(path).suffix.lower() in model.own_file.suffixes:
                imported = model.own_file.read(Path(path))
                scenario = Scenario.from_json({"model": model.name, "parameters": imported.parameters})
                return replace(scenario, title=Path(path).stem, notices=imported.notices)
        _check_name(Path(path))
        if not (data := _read_toml(path)):
            raise InputError("the scenario is empty")
        is_exact = _EXACT_SEED.parse(data.pop(_EXACT_SEED.name, exact_seed))
        scenario = Scenario.from_json(data, user_path(path).parent)
        seed = scenario.seed if is_exact else entered_seed(scenario.seed)
        problems = scenario.lesson.problems(scenario.model, scenario.parameters)
        return replace(scenario, seed=seed, notices=(*_unused_arguments(scenario), *problems))


def _unused_arguments(scenario: Scenario) -> Iterator[str]:
    """They are named and not refused, as a scenario that was saved from a run may hold them and must still open."""
    for position, scheduled in enumerate(scenario.schedule, 1):
        try:
            scenario.model.edits.check_arguments_are_used(scenario.edit_of(scheduled))
        except InputError as error:
            yield f"the scenario's edit {position}: {error}"


def _read_preset(model: Model, path: Path) -> Scenario:
    """A scenario, on top of the model's own file of the same name if there is one."""
    with within(f"the preset {path.name}"):
        data = parse_toml(read_text(path))
        if model.own_file and (own := path.with_suffix(model.own_file.suffixes[0])).exists():
            data["parameters"] = {**model.own_file.read(own).parameters, **data.get("parameters", {})}
        return Scenario.of_model(model, data, path.parent)


def _preset_files(model: Model) -> dict[str, Path]:
    return {path.stem: path for path in sorted(model.home.presets.glob("*.toml"))}


def presets(model: Model) -> dict[str, Scenario]:
    """The scenarios that come with a model, by name."""
    return {name: _read_preset(model, path) for name, path in _preset_files(model).items()}


def _check_presets(model: Model) -> None:
    if model.showcase not in presets(model):
        raise InputError(f"its showcase, {model.showcase}.toml, is not in {model.home.presets}")


check_plugins_with(_check_presets)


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
    known = _preset_files(chosen)
    if preset not in known:
        owners = [other.name for other in MODELS.values() if preset in _preset_files(other)]
        if owners:
            raise InputError(f"{preset} is a preset of the model {owners[0]}, not of {chosen.name}")
        raise unknown("preset", preset, known)
    return _read_preset(chosen, known[preset])
