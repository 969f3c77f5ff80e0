"""What a plan varies, and the points that it makes of that."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.analysis.edit_factors import EditFactor, parameters_among
from workbench.errors import InputError, quoted, within
from workbench.runs.overriding import value_of
from workbench.sdk.draws import Draws
from workbench.sdk.field_values import flattened, parse_changes
from workbench.sdk.fields import Document, Field, Quantity, Real, Values, Whole
from workbench.sdk.model import Model

MOST_RUNS = 100_000
TABLES = ("grid", "random", "log_random")
SAMPLES = Whole("samples", 20, "The random points to draw.", 1, MOST_RUNS)
BOUND = Real("a bound", None, "", -1e15, 1e15, bits=40)


def field_of(model: Model, name: str) -> Field | None:
    """A factor's declaration. A number within a document has none."""
    factor = EditFactor.named(name)
    return factor.field(model) if factor else model.parameters.get(name)


def _lists(data: Mapping[str, Any], key: str) -> dict[str, list[Any]]:
    if not isinstance(table := data.get(key, {}), Mapping):
        raise InputError(f"{key} must be a table, below a [{key}] line")
    for name, values in (lists := flattened(table)).items():
        if not isinstance(values, list) or not values or (key != "grid" and len(values) != 2):
            wanted = "a list of values" if key == "grid" else "[lowest, highest]"
            raise InputError(f"{key}: {name} must be {wanted}, not {quoted(values)}")
    return lists


def read_factors(data: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of `Factors`, from a plan's keys."""
    tables = {key: _lists(data, key) for key in TABLES}
    for key in ("random", "log_random"):
        for name, ends in tables[key].items():
            with within(f"{key}: {name}"):
                low, high = tables[key][name] = [BOUND.parse(end) for end in ends]
                if not (0 if key == "log_random" else -math.inf) < low <= high:
                    raise InputError("the lowest must not pass the highest, and on a log scale must be above 0")
    is_drawn = bool(tables["random"] or tables["log_random"])
    if SAMPLES.name in data and not is_drawn:
        raise InputError("samples needs a [random] or [log_random] table")
    return {**tables, "samples": SAMPLES.parse(data.get(SAMPLES.name, SAMPLES.default)) if is_drawn else 1}


@dataclass(frozen=True)
class Factors:
    grid: Mapping[str, Sequence[Any]]
    random: Mapping[str, Sequence[float]]
    log_random: Mapping[str, Sequence[float]]
    samples: int

    @property
    def varied(self) -> list[str]:
        return [*self.grid, *self.random, *self.log_random]

    @property
    def point_count(self) -> int:
        return self.samples * math.prod(map(len, self.grid.values()))

    def _drawn(self, model: Model, seed: str, name: str) -> list[Any]:
        shares = (Draws(seed, 0, np.arange(self.samples)).bits(name) >> 11) * 2.0**-53
        low, high = {**self.random, **self.log_random}[name]
        is_whole = isinstance(field_of(model, name), Whole)
        reach = high + is_whole
        values = low * (reach / low) ** shares if name in self.log_random else low + (reach - low) * shares
        # Short, so that a row can be typed in again, and the same whatever the last digit of a power is.
        return [math.floor(value) if is_whole else min(high, max(low, float(f"{value:.4g}"))) for value in values]

    def _points(self, model: Model, seed: str) -> list[dict[str, Any]]:
        columns = [self._drawn(model, seed, name) for name in (*self.random, *self.log_random)]
        drawn = list(zip(*columns, strict=True)) or [()]
        combinations = itertools.product(itertools.product(*self.grid.values()), drawn)
        return [dict(zip(self.varied, (*fixed, *chance), strict=True)) for fixed, chance in combinations]

    def _check_kinds(self, model: Model) -> None:
        for name in self.varied:
            if self.varied.count(name) > 1:
                raise InputError(f"{name} is varied twice")
            field = field_of(model, name)
            if isinstance(field, Document) and not EditFactor.named(name):
                raise InputError(f"{name} cannot be varied whole; vary a number in it, as {name}.NAME")
            if any(isinstance(value, Mapping | list) for value in self.grid.get(name, ())):
                raise InputError(f"grid: {name} takes numbers or words; to compare whole tables, use treatments")
            if field and name not in self.grid and not isinstance(field, Real | Whole):
                raise InputError(f"{name} is not a number, so it cannot be drawn; list its values under [grid]")

    def _check_ranges(self, model: Model) -> None:
        for name, (low, high) in {**self.random, **self.log_random}.items():
            is_whole = isinstance(field_of(model, name), Whole)
            if is_whole and (low % 1 or high % 1):
                raise InputError(f"{name} is a whole number, so its lowest and highest must be whole too")
            if not is_whole and 0 < high - low < abs(high) / 100:
                raise InputError(
                    f"{name} is drawn to four digits, so its lowest and highest must differ by a hundredth or more; "
                    "list closer values under [grid]"
                )

    def _check_grid(self, model: Model, start: Values, point: Values) -> None:
        """Two spellings of one value, or two values that are stored alike, would be one point under two labels."""
        declared = model.parameters
        for name, values in self.grid.items():
            field, seen = field_of(model, name), dict[Any, Any]()
            for value in values:
                if not EditFactor.named(name):
                    changes = parse_changes(declared, start, parameters_among(point) | {name: value})
                    held = value_of(declared, changes, name)
                else:
                    held = field.parse(value) if isinstance(field, Quantity) else value
                stored = field.encode(held) if isinstance(field, Quantity) and held is not None else held
                if stored in seen:
                    raise InputError(
                        f"grid: {name} has a value twice, as {quoted(seen[stored])} and {quoted(value)}; "
                        "set replicates to repeat a point"
                    )
                seen[stored] = value
