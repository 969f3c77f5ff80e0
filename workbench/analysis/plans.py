"""A sweep's plan: its worlds, what varies among them, what is measured, and when each run ends.

Runs are numbered through the replicates of a point, then the points of a treatment, and then the treatments.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from workbench.analysis.factors import BOUND, MOST_RUNS, SAMPLES, TABLES, Factors, read_factors
from workbench.analysis.idle_numbers import check_numbers_take_effect
from workbench.analysis.idle_settings import check_settings_take_effect
from workbench.analysis.plan_reading import resolved
from workbench.analysis.treatments import Worlds
from workbench.errors import InputError, quoted, unknown, within
from workbench.files import PathLike, parse_toml, read_text, user_path
from workbench.measures.definitions import as_statistics, checked_measures, expressions_among
from workbench.runs.history import History
from workbench.runs.scenario import Scenario
from workbench.runs.statistic_names import worlds_of
from workbench.sdk.declarations import Statistic
from workbench.sdk.field_values import parse_record, parse_values, settings_in
from workbench.sdk.fields import Real, Text, Values, Whole, by_name
from workbench.sdk.model import Model
from workbench.sdk.state import LAST_TICK
from workbench.seeds import entered_seed, replicate_seed

TREATMENT = "treatment"
SUMMARIES = ("tick", "peak", "booms")
SETTINGS = by_name(
    Whole("steps", None, "The most ticks that a run takes.", 1, LAST_TICK),
    Whole("replicates", 8, "The runs at each point, each with a seed of its own.", 1, MOST_RUNS),
    Whole("every", 100, "The ticks between looks at a run, for its curves, its stop and its booms.", 1, LAST_TICK),
    Text("watch", "", "The statistic whose peak and booms are recorded; the model's first by default."),
)
COMPARISONS = ("at_most", "at_least")

_WORLD_KEYS = ("model", "preset", "scenario", "start", "seed", "parameters", "edits", "treatments")
_KEYS = (*_WORLD_KEYS, *SETTINGS, SAMPLES.name, *TABLES, "stop", "control", "measures")
_STOP = by_name(
    Text("statistic", None, ""), *(Real(name, None, "", BOUND.low, BOUND.high, bits=40) for name in COMPARISONS)
)
_OTHER_COLUMNS = (
    *("run", "point", "replicate", TREATMENT, "status", "notice", "error", *SUMMARIES),
    *("model", "rules_version", "format_version", "digest", "seal", "command", "measures", "looks"),
)
"""Of the results and of their journal."""


class Place(NamedTuple):
    """Where a run stands in its plan."""

    treatment: str | None
    point: int
    replicate: int


def _control(data: Mapping[str, Any], treatments: Sequence[str]) -> str | None:
    if "control" in data and not treatments:
        raise InputError("control names one of the treatments, and there are none")
    control = data.get("control", treatments[0] if treatments else None)
    if isinstance(control, int | float):  # [treatments.0] is named by a text, which control = 0 also means
        control = str(control)
    if treatments and control not in treatments:
        with within("control"):
            raise unknown(TREATMENT, control, treatments)
    return None if control is None else str(control)


def _stop(data: Mapping[str, Any]) -> dict[str, Any]:
    with within("stop"):
        stop = parse_values("key", _STOP, data.get("stop", {}))
        if stop and ("statistic" not in stop or len(stop) < 2):
            raise InputError("it needs a statistic, and at_most or at_least")
        return stop


@dataclass(frozen=True)
class Plan(Factors):
    worlds: Worlds
    steps: int
    replicates: int
    every: int
    watch: str
    stop: Mapping[str, Any]
    control: str | None
    """The treatment that the others are compared with."""
    measures: Mapping[str, str]

    @staticmethod
    def from_json(scenario: Scenario, data: Mapping[str, Any]) -> Plan:
        return read_plan({**data, "scenario": scenario})

    @staticmethod
    def as_stored(worlds: Worlds, data: Mapping[str, Any]) -> Plan:
        """For a plan that was accepted when its runs were made, though it might be refused now."""
        if "steps" not in data:
            raise InputError("a plan needs steps, the most ticks that a run takes")
        settings = parse_record("key", SETTINGS, {key: data[key] for key in SETTINGS if key in data})
        settings["watch"] = settings["watch"] or worlds.scenario.model.statistics[0].name
        if not isinstance(measures := data.get("measures", {}), Mapping) or expressions_among(measures) != measures:
            raise InputError('measures must be a table of expressions in quotes, as in size = "count(cells)"')
        plan = Plan(
            **read_factors(data),
            **settings,
            worlds=worlds,
            stop=_stop(data),
            control=_control(data, list(worlds.treatments)),
            measures=measures,
        )
        if plan.runs > MOST_RUNS:
            raise InputError(f"that makes {plan.runs:,} runs, and a sweep has at most {MOST_RUNS:,}")
        plan._check_kinds(plan.model)
        return plan

    def check(self) -> None:
        """Refuses a plan of which any run could not start, or any part would have no effect."""
        if self.last_tick > LAST_TICK:
            raise InputError(f"a run cannot go past tick {LAST_TICK:,}")
        self._check_ranges(self.model)
        for name in self.varied:
            self.worlds.check_factor(name)
        self.check_points()
        first = self.worlds.parameters_of(self.worlds.names[0], self.points[0])[0]
        self._check_grid(self.model, first, self.points[0])
        check_numbers_take_effect(self.worlds, self.points)
        for name in (self.watch, self.stop.get("statistic", self.watch)):
            if name not in self.sampled:
                raise unknown("statistic", name, self.sampled)
        # A stop on a statistic that this world never has, such as a ninth type's share, would never come.
        if self.stop and self.stop["statistic"] not in self.statistics:
            raise InputError(f"stop: this world has no {self.stop['statistic']}")
        if self.stop.get("at_most", -math.inf) >= self.stop.get("at_least", math.inf):
            raise InputError(
                "stop: a run stops when either bound is met, so at_most must be below at_least; "
                "as it is, every run would stop at once"
            )

    def check_points(self) -> None:
        """Refuses a point that its world would not take, or would override."""
        entered_seed(self.seed_of(self.replicates - 1))
        for treatment in self.worlds.names:
            for point in self.points:
                where = [f"treatment {treatment}"] if treatment else []
                where += [f"{name} = {quoted(value)}" for name, value in point.items()]
                with within(", ".join(where)) if where else nullcontext():
                    self.worlds.check(treatment, point, self.steps)

    def to_json(self) -> dict[str, Any]:
        """It names the files of its `worlds`."""
        tables = {key: dict(table) for key in (*TABLES, "stop", "measures") if (table := getattr(self, key))}
        drawn = {SAMPLES.name: self.samples} if self.random or self.log_random else {}
        control = {"control": self.control} if self.control else {}
        return {
            **self.worlds.to_json(),
            **{name: getattr(self, name) for name in SETTINGS},
            **drawn,
            **control,
            **tables,
        }

    # Its runs

    @property
    def scenario(self) -> Scenario:
        return self.worlds.scenario

    @property
    def model(self) -> Model:
        return self.scenario.model

    @property
    def first_tick(self) -> int:
        return self.worlds.start.state.tick if self.worlds.start else 0

    @property
    def last_tick(self) -> int:
        return self.first_tick + self.steps

    @cached_property
    def points(self) -> list[dict[str, Any]]:
        return self._points(self.model, self.scenario.seed)

    @cached_property
    def runs(self) -> int:
        return len(self.worlds.names) * self.point_count * self.replicates

    @property
    def factors(self) -> list[str]:
        """What its runs can be grouped by."""
        return [TREATMENT, *self.varied] if self.worlds.treatments else self.varied

    def levels(self, factor: str) -> Sequence[Any]:
        """A factor that is drawn has none."""
        return list(self.worlds.treatments) if factor == TREATMENT else self.grid.get(factor, [])

    def place_of(self, run: int) -> Place:
        group, replicate = divmod(run, self.replicates)
        treatment, point = divmod(group, len(self.points))
        return Place(self.worlds.names[treatment], point, replicate)

    def values_of(self, run: int) -> dict[str, Any]:
        """Of each of the `factors`."""
        treatment, point, _ = self.place_of(run)
        return ({TREATMENT: treatment} if treatment else {}) | self.points[point]

    def seed_of(self, run: int) -> str:
        """Every treatment and every point has the same seeds."""
        return replicate_seed(self.scenario.seed, run % self.replicates)

    def history_of(self, run: int) -> History:
        """It is to be followed from the start's keyframe, or else from tick 0."""
        treatment, point, _ = self.place_of(run)
        return self.worlds.history(treatment, self.points[point], self.seed_of(run))

    # What is seen of them

    @cached_property
    def _parameters(self) -> list[Values]:
        """Those that its worlds have in turn, as far as they decide which statistics there are."""
        worlds = self.worlds
        # An old plan's points may be refused now, and it must still open.
        if worlds.start or worlds.edits or worlds.treatments:
            in_turn = [one for name in worlds.names for one in worlds.parameters_of(name, self.points[0])]
        else:
            in_turn = worlds_of(self.scenario)
        return [*in_turn, *self._with_unset_factors(in_turn[-1])]

    def _with_unset_factors(self, parameters: Values) -> Iterator[Values]:
        """A factor that sets an optional parameter may bring statistics, as flow_rate brings those of the flow."""
        for name in self.varied:
            if name in parameters and parameters[name] is None:
                values = (self.model.parameters[name].parse(point[name]) for point in self.points)
                yield {**parameters, name: next((value for value in values if value is not None), None)}

    @cached_property
    def expressions(self) -> dict[str, str]:
        """The `measures`, checked and in their standard form."""
        taken = (*_OTHER_COLUMNS, *self.varied)
        return expressions_among(checked_measures(self.measures, self.model, self._parameters, taken))

    @cached_property
    def statistics(self) -> dict[str, Statistic]:
        """Its measures, and then the statistics that mean something in its worlds, labelled as in the last."""
        own = [one for parameters in self._parameters for one in self.model.statistics_in(parameters)]
        return {one.name: one for one in (*as_statistics(self.expressions), *own)}

    @cached_property
    def sampled(self) -> list[str]:
        """The columns of each look: the model's statistics, any others of its worlds, and the measures."""
        others = [name for name in self.statistics if name not in self.measures]
        return list(dict.fromkeys([*(one.name for one in self.model.statistics), *others, *self.measures]))

    def stops_at(self, statistics: Mapping[str, Any]) -> bool:
        value = statistics.get(self.stop["statistic"]) if self.stop else None
        if value is None:
            return False
        return not self.stop.get("at_most", -math.inf) < value < self.stop.get("at_least", math.inf)


def checked_keys(data: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in data:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    return data


def _plan_of(given: Mapping[str, Any], folder: Path) -> Plan:
    data = resolved(checked_keys(given), folder)
    plan = Plan.as_stored(Worlds.from_json(data), data)
    fixed = settings_in(plan.model.parameters, data["parameters"])
    for name in fixed:
        if name in plan.varied:
            raise InputError(f"{name} is varied, so its value under [parameters] would have no effect; remove that")
    plan.check()
    check_settings_take_effect(plan.worlds, plan.points, fixed)
    return plan


def read_plan(plan: PathLike | Mapping[str, Any]) -> Plan:
    """From a file or a dict, whose paths are relative to the file or to the working folder."""
    if isinstance(plan, Mapping):
        return _plan_of(plan, Path())
    with within(plan):
        return _plan_of(parse_toml(read_text(plan)), user_path(plan).parent)
