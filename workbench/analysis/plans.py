"""A sweep's plan: a world, the parameters to vary, and when each run ends."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from workbench.errors import InputError, quoted, unknown, within
from workbench.files import PathLike, parse_toml, read_text, user_path
from workbench.runs.overriding import value_of
from workbench.runs.scenario import Scenario, choose_scenario
from workbench.runs.statistic_names import own_statistics, statistic_names
from workbench.sdk.draws import Draws
from workbench.sdk.fields import (
    Document,
    Quantity,
    Real,
    Text,
    Whole,
    by_name,
    flattened,
    parse_changes,
    parse_record,
    parse_values,
    settings_in,
)
from workbench.sdk.state import LAST_TICK
from workbench.seeds import replicate_seed

MOST_RUNS = 100_000

SETTINGS = by_name(
    Whole("steps", None, "The most ticks that a run takes.", 1, LAST_TICK),
    Whole("replicates", 8, "The runs at each point, each with a seed of its own.", 1, MOST_RUNS),
    Whole("every", 100, "The ticks between looks at a run, for its stop condition and its booms.", 1, LAST_TICK),
    Text("watch", "", "The statistic whose peak and booms are recorded; the model's first by default."),
)
SAMPLES = Whole("samples", 20, "The random points to draw.", 1, MOST_RUNS)
_WORLD_KEYS = ("model", "preset", "scenario", "seed", "parameters")
_KEYS = (*_WORLD_KEYS, *SETTINGS, SAMPLES.name, "grid", "random", "log_random", "stop")
BOUND = Real("a bound", None, "", -1e15, 1e15, bits=40)
COMPARISONS = ("at_most", "at_least")
_STOP = by_name(
    Text("statistic", None, ""), *(Real(name, None, "", BOUND.low, BOUND.high, bits=40) for name in COMPARISONS)
)


def _lists(data: Mapping[str, Any], key: str) -> dict[str, list[Any]]:
    if not isinstance(table := data.get(key, {}), Mapping):
        raise InputError(f"{key} must be a table, below a [{key}] line")
    for name, values in (lists := flattened(table)).items():
        if not isinstance(values, list) or not values or (key != "grid" and len(values) != 2):
            wanted = "a list of values" if key == "grid" else "[lowest, highest]"
            raise InputError(f"{key}: {name} must be {wanted}, not {quoted(values)}")
    return lists


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    steps: int
    replicates: int
    every: int
    watch: str
    grid: Mapping[str, Sequence[Any]]
    samples: int
    random: Mapping[str, Sequence[float]]
    log_random: Mapping[str, Sequence[float]]
    stop: Mapping[str, Any]

    @staticmethod
    def from_json(scenario: Scenario, data: Mapping[str, Any]) -> Plan:
        """Refuses a plan of which any run could not start, or any part would have no effect."""
        # The world of a stored run may hold values as an earlier version read them, and a new sweep must not.
        afresh = Scenario.from_json(scenario.model.archive().afresh(scenario.to_json()))
        plan = Plan.as_stored(replace(afresh, notices=scenario.notices), data)
        plan._check_statistics()
        plan._check_ranges()
        plan.check_points()
        plan._check_grid()
        return plan

    @staticmethod
    def as_stored(scenario: Scenario, data: Mapping[str, Any]) -> Plan:
        """For a plan that was accepted when its runs were made, though it might be refused now."""
        if "steps" not in data:
            raise InputError("a plan needs steps, the most ticks that a run takes")
        settings = parse_record("key", SETTINGS, {key: data[key] for key in SETTINGS if key in data})
        statistics = statistic_names(scenario)
        settings["watch"] = settings["watch"] or statistics[0]
        with within("stop"):
            stop = parse_values("key", _STOP, data.get("stop", {}))
            if stop and ("statistic" not in stop or len(stop) < 2):
                raise InputError("it needs a statistic, and at_most or at_least")
        for name in (settings["watch"], stop.get("statistic", statistics[0])):
            if name not in statistics:
                raise unknown("statistic", name, statistics)
        varied: dict[str, Any] = {key: _lists(data, key) for key in ("grid", "random", "log_random")}
        for key in ("random", "log_random"):
            for name, ends in varied[key].items():
                with within(f"{key}: {name}"):
                    low, high = varied[key][name] = [BOUND.parse(end) for end in ends]
                    if not (0 if key == "log_random" else -math.inf) < low <= high:
                        raise InputError("the lowest must not pass the highest, and on a log scale must be above 0")
        if SAMPLES.name in data and not varied["random"] | varied["log_random"]:
            raise InputError("samples needs a [random] or [log_random] table")
        samples = (
            SAMPLES.parse(data.get(SAMPLES.name, SAMPLES.default)) if varied["random"] | varied["log_random"] else 1
        )
        plan = Plan(scenario, **settings, samples=samples, stop=stop, **varied)
        plan._check_factors()
        return plan

    def _check_factors(self) -> None:
        for name in self.varied:
            if self.varied.count(name) > 1:
                raise InputError(f"{name} is varied twice")
        if (runs := self.replicates * self.samples * math.prod(map(len, self.grid.values()))) > MOST_RUNS:
            raise InputError(f"that makes {runs:,} runs, and a sweep has at most {MOST_RUNS:,}")
        for name in self.varied:
            if isinstance(self.scenario.model.parameters.get(name), Document):
                raise InputError(f"{name} cannot be varied whole; vary a number in it, as {name}.NAME")
            field = self.scenario.model.parameters.get(name)
            if field and name not in self.grid and not isinstance(field, Real | Whole):
                raise InputError(f"{name} is not a number, so it cannot be drawn; list its values under [grid]")

    def _check_statistics(self) -> None:
        """A stop on a statistic that this world never has, such as a ninth type's share, would never come."""
        if self.stop and self.stop["statistic"] not in own_statistics(self.scenario):
            raise InputError(f"stop: this world has no {self.stop['statistic']}")

    def _check_ranges(self) -> None:
        if self.stop.get("at_most", -math.inf) >= self.stop.get("at_least", math.inf):
            raise InputError(
                "stop: a run stops when either bound is met, so at_most must be below at_least; "
                "as it is, every run would stop at once"
            )
        for name, ends in {**self.random, **self.log_random}.items():
            if isinstance(self.scenario.model.parameters.get(name), Whole) and any(end % 1 for end in ends):
                raise InputError(f"{name} is a whole number, so its lowest and highest must be whole too")
            low, high = ends
            if not isinstance(self.scenario.model.parameters.get(name), Whole) and 0 < high - low < abs(high) / 100:
                raise InputError(
                    f"{name} is drawn to four digits, so its lowest and highest must differ by a hundredth or more; "
                    "list closer values under [grid]"
                )

    def check_points(self) -> None:
        """Refuses a point that its world would not take, or would override."""
        self.scenario.changed(replicate_seed(self.scenario.seed, self.replicates - 1))
        for point in self.points:
            with within(", ".join(f"{name} = {quoted(value)}" for name, value in point.items())):
                self.scenario.changed(None, point)

    def _check_grid(self) -> None:
        """Two spellings of one value, or two values that are stored alike, would be one treatment under two labels."""
        declared, start = self.scenario.model.parameters, self.scenario.starting_parameters()
        for name, values in self.grid.items():
            field, seen = declared.get(name), dict[Any, Any]()
            for value in values:
                held = value_of(declared, parse_changes(declared, start, self.points[0] | {name: value}), name)
                stored = field.encode(held) if isinstance(field, Quantity) and held is not None else held
                if stored in seen:
                    raise InputError(
                        f"grid: {name} has a value twice, as {quoted(seen[stored])} and {quoted(value)}; "
                        "set replicates to repeat a point"
                    )
                seen[stored] = value

    def to_json(self) -> dict[str, Any]:
        """Without the world."""
        tables = {key: dict(table) for key in ("grid", "random", "log_random", "stop") if (table := getattr(self, key))}
        drawn = {SAMPLES.name: self.samples} if self.random or self.log_random else {}
        return {**{name: getattr(self, name) for name in SETTINGS}, **drawn, **tables}

    @property
    def varied(self) -> list[str]:
        return [*self.grid, *self.random, *self.log_random]

    def _drawn(self, name: str) -> list[Any]:
        shares = (Draws(self.scenario.seed, 0, np.arange(self.samples)).bits(name) >> 11) * 2.0**-53
        low, high = {**self.random, **self.log_random}[name]
        is_whole = isinstance(self.scenario.model.parameters.get(name), Whole)
        reach = high + is_whole
        values = low * (reach / low) ** shares if name in self.log_random else low + (reach - low) * shares
        # Short, so that a row can be typed in again, and the same whatever the last digit of a power is.
        return [math.floor(value) if is_whole else min(high, max(low, float(f"{value:.4g}"))) for value in values]

    @cached_property
    def points(self) -> list[dict[str, Any]]:
        drawn = list(zip(*map(self._drawn, [*self.random, *self.log_random]), strict=True)) or [()]
        combinations = itertools.product(itertools.product(*self.grid.values()), drawn)
        return [dict(zip(self.varied, (*fixed, *chance), strict=True)) for fixed, chance in combinations]

    @property
    def runs(self) -> int:
        return len(self.points) * self.replicates

    def scenario_of(self, run: int) -> Scenario:
        """Every point has the same seeds."""
        point, replicate = divmod(run, self.replicates)
        return self.scenario.changed(replicate_seed(self.scenario.seed, replicate), self.points[point])

    def stops_at(self, statistics: Mapping[str, Any]) -> bool:
        value = statistics.get(self.stop["statistic"]) if self.stop else None
        return value is not None and not self.stop.get("at_most", -math.inf) < value < self.stop.get(
            "at_least", math.inf
        )


def _read_keys(path: PathLike) -> dict[str, Any]:
    data: dict[str, Any] = parse_toml(read_text(path))
    for key in data:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    return data


def _world_name(data: Mapping[str, Any], key: str) -> str | None:
    name: str | None = Text(key, None, "", 1000, optional=True).parse(data.get(key))
    if name is None and key in data:
        raise InputError(f"{key} is blank; name one, or leave the line out")
    return name


def read_plan(path: PathLike) -> Plan:
    with within(path):
        data = _read_keys(path)
        model, preset, file = (_world_name(data, key) for key in ("model", "preset", "scenario"))
        world = choose_scenario(model, preset, file and Path(path).parent / user_path(file))
        fixed = data.get("parameters", {})
        plan = Plan.from_json(world.changed(data.get("seed"), fixed), data)
        for name in settings_in(world.model.parameters, fixed):
            if name in plan.varied:
                raise InputError(f"{name} is varied, so its value under [parameters] would have no effect; remove that")
        return plan


def read_stored_plan(path: PathLike, world: Scenario) -> Plan:
    """From a sweep's own copy."""
    with within(path):
        return Plan.as_stored(world, _read_keys(path))
