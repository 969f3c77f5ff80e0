"""The worlds of a plan: the one that they share, and how each treatment differs from it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.analysis.edit_factors import EditFactor, WrittenEdit, parameters_among, with_factors
from workbench.analysis.starts import Start
from workbench.errors import InputError, quoted, unknown, within
from workbench.runs.edit_parsing import RESEED, SET_PARAMETERS, edit_from_json
from workbench.runs.history import History
from workbench.runs.scenario import MOST_SCHEDULED, Scenario, Scheduled
from workbench.runs.statistic_names import worlds_of
from workbench.sdk.field_values import settings_in
from workbench.sdk.fields import Text, Values
from workbench.seeds import check_seed

SCENARIO, START = "scenario.toml", "start.microcosm"
TREATMENT_KEYS = ("preset", "scenario", "parameters", "edits")
MOST_TREATMENTS = 1000
_NAME = Text("a treatment's name", None, "", 60)


def edits_in(data: Mapping[str, Any]) -> list[WrittenEdit]:
    edits = data.get("edits", [])
    if not isinstance(edits, list) or len(edits) > MOST_SCHEDULED or not all(isinstance(one, Mapping) for one in edits):
        raise InputError('edits must be a list of tables, as in edits = [{ kind = "kill", tick = 100 }]')
    return edits


def treatments_in(data: Mapping[str, Any]) -> Mapping[str, Mapping[str, Any]]:
    tables = data.get("treatments", {})
    if not isinstance(tables, Mapping) or not all(isinstance(table, Mapping) for table in tables.values()):
        raise InputError("each treatment must be a table, below a line such as [treatments.NAME]")
    if len(tables) > MOST_TREATMENTS:
        raise InputError(f"a plan has at most {MOST_TREATMENTS:,} treatments")
    for name, table in tables.items():
        if not _NAME.parse(name).strip():
            raise InputError("a treatment's name is blank")
        with within(f"treatment {name}"):
            for key in table:
                if key not in TREATMENT_KEYS:
                    raise unknown("key", key, TREATMENT_KEYS)
    return tables


def _file_of(position: int) -> str:
    """A treatment's own name may be no name for a file."""
    return f"scenario-{position}.toml"


@dataclass(frozen=True)
class Treatment:
    scenario: Scenario | None = None
    """In place of the plan's. It has the plan's seed and parameters."""
    parameters: Values = field(default_factory=dict)
    edits: Sequence[WrittenEdit] = ()


@dataclass(frozen=True)
class Worlds:
    """Without treatments, the name of the only world is None."""

    scenario: Scenario
    """With the plan's seed. For a plan with a start, it is that run's."""
    start: Start | None
    parameters: Values
    """Those that are set at the start. A scenario has its own already."""
    edits: Sequence[WrittenEdit]
    """Those that every run makes, beside its scenario's."""
    treatments: Mapping[str, Treatment]

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Worlds:
        """From a plan's keys, in which each file's name has been replaced by its Scenario or Start."""
        start: Start | None = data.get("start")
        scenario = replace(start.saved.history.scenario, seed=check_seed(data["seed"])) if start else data["scenario"]
        treatments = {}
        for name, table in treatments_in(data).items():
            with within(f"treatment {name}"):
                parameters = settings_in(scenario.model.parameters, table.get("parameters", {}))
                treatments[name] = Treatment(table.get("scenario"), parameters, edits_in(table))
        parameters = settings_in(scenario.model.parameters, data.get("parameters", {})) if start else {}
        return Worlds(scenario, start, parameters, edits_in(data), treatments)

    @staticmethod
    def as_stored(data: Mapping[str, Any], read: Callable[[str], Scenario | Start]) -> Worlds:
        """From what `to_json` gave. `read` gives one of its `files`."""
        treatments = {
            name: {**table, "scenario": read(_file_of(position))} if "scenario" in table else table
            for position, (name, table) in enumerate(treatments_in(data).items(), 1)
        }
        if "start" in data and "seed" not in data:
            raise InputError("it lacks its seed")
        world = {"start": read(START)} if "start" in data else {"scenario": read(SCENARIO)}
        return Worlds.from_json({**data, **world, "treatments": treatments})

    def files(self) -> dict[str, Scenario | Start]:
        """What `to_json` names."""
        own = enumerate((treatment.scenario for treatment in self.treatments.values()), 1)
        shared: dict[str, Scenario | Start] = {START: self.start} if self.start else {SCENARIO: self.scenario}
        return shared | {_file_of(position): scenario for position, scenario in own if scenario}

    def to_json(self) -> dict[str, Any]:
        def changes(one: Treatment | Worlds) -> dict[str, Any]:
            written = {"parameters": dict(one.parameters), "edits": list(one.edits)}
            return {key: value for key, value in written.items() if value}

        treatments = {
            name: ({"scenario": _file_of(position)} if treatment.scenario else {}) | changes(treatment)
            for position, (name, treatment) in enumerate(self.treatments.items(), 1)
        }
        world = {"start": START, "seed": self.scenario.seed} if self.start else {"scenario": SCENARIO}
        return world | changes(self) | ({"treatments": treatments} if treatments else {})

    @property
    def names(self) -> Sequence[str | None]:
        return list(self.treatments) or [None]

    def _treatment(self, name: str | None) -> Treatment:
        return Treatment() if name is None else self.treatments[name]

    def written_edits(self, name: str | None) -> list[WrittenEdit]:
        """Those whose arguments can be varied. A saved run's own are part of its past."""
        treatment = self._treatment(name)
        schedule = () if self.start else (treatment.scenario or self.scenario).schedule
        return [*(scheduled.to_json() for scheduled in schedule), *self.edits, *treatment.edits]

    def history(self, name: str | None, point: Values, seed: str) -> History:
        """Of one run, before its first step."""
        treatment, parameters = self._treatment(name), parameters_among(point)
        has_own_edits = bool(self.edits or treatment.edits or len(parameters) < len(point))
        edits = with_factors(self.written_edits(name), point) if has_own_edits else []
        schedule = tuple(map(Scheduled.from_json, edits))
        if self.start:
            return self.start.history(seed, {**self.parameters, **treatment.parameters, **parameters}, schedule)
        scenario = treatment.scenario or self.scenario
        if has_own_edits:
            own, added = schedule[: len(scenario.schedule)], schedule[len(scenario.schedule) :]
            # A treatment's later edit may change the treatment's own parameter.
            scenario = replace(scenario, schedule=own).changed(None, treatment.parameters)
            scenario = replace(scenario, schedule=scenario.schedule + added)
        else:
            scenario = scenario.changed(None, treatment.parameters)
        return History(scenario.changed(seed, parameters))

    def parameters_of(self, name: str | None, point: Values) -> list[Values]:
        """Those that one run's world has in turn, from its start."""
        history = self.history(name, point, self.scenario.seed)
        scenario, tick = history.scenario, history.branch.end
        if self.start is None:
            return [scenario.starting_parameters(), *worlds_of(scenario)]
        present = dict(self.start.state.parameters)
        for entry in history.branch.log[len(self.start.keyframe.log) :]:
            if entry.edit.kind == SET_PARAMETERS:
                present |= entry.edit.arguments
        later = [scenario.edit_of(one) for one in scenario.schedule if one.next_from(tick + 1) is not None]
        return [present, *({**present, **edit.arguments} for edit in later if edit.kind == SET_PARAMETERS)]

    def check(self, name: str | None, point: Values, steps: int) -> None:
        """Refuses a run that could not start, or in which something that the plan gives would have no effect."""
        treatment, written = self._treatment(name), self.written_edits(name)
        first_added = len(written) - len(self.edits) - len(treatment.edits)
        edits = enumerate(with_factors(written, point))
        if planned := [edit for place, edit in edits if place >= first_added or edit is not written[place]]:
            parameters = self._parameters_before_edits(treatment, point)
            for edit in planned:
                with within(f"the edit {quoted(edit['kind'])}" if "kind" in edit else "an edit has no kind"):
                    self._check_edit(scheduled := Scheduled.from_json(edit), parameters, steps)
                    self._check_settings(scheduled, treatment, point)
        self.history(name, point, self.scenario.seed)

    def _parameters_before_edits(self, treatment: Treatment, point: Values) -> Values:
        if self.start:
            return self.start.state.parameters
        given = {**treatment.parameters, **parameters_among(point)}
        return (treatment.scenario or self.scenario).starting_with(given).parameters

    def _check_edit(self, scheduled: Scheduled, parameters: Values, steps: int) -> None:
        edit = edit_from_json(self.scenario.model, parameters, scheduled.data)
        if edit.kind == RESEED:
            raise InputError("a plan cannot reseed: all its replicates would then share one seed")
        self.scenario.model.edits.check_arguments_are_used(edit)
        if scheduled.tick > steps:
            raise InputError(f"runs of {steps:,} steps never reach tick {scheduled.tick:,}")

    def _check_settings(self, scheduled: Scheduled, treatment: Treatment, point: Values) -> None:
        for name in scheduled.settings(self.scenario.model):
            if name in point:
                raise InputError(f"{name} is varied, so an edit cannot set it too")
            if name in treatment.parameters and scheduled.tick == 0:
                raise InputError(f"{name} is given twice for tick 0, as a parameter and by an edit")

    def check_factor(self, name: str) -> None:
        """Refuses a factor that no run has, or that a value of the same name contradicts."""
        factor = EditFactor.named(name)
        if factor and all(factor.place_in(self.written_edits(one)) is None for one in self.names):
            raise InputError(f"{name} is varied, but no treatment and no scenario has such an edit")
        for title, treatment in self.treatments.items():
            if name in treatment.parameters:
                raise InputError(f"{name} is varied, so its value in the treatment {title} would have no effect")
