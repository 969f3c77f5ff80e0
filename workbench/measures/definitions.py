"""Named measures, and taking them of a world."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

from workbench.errors import DeviceError, InputError, quoted, within
from workbench.measures.expressions import checked_expression, number_of
from workbench.measures.sources import Living
from workbench.measures.world import World
from workbench.sdk.declarations import Statistic, Statistics
from workbench.sdk.fields import Values
from workbench.sdk.model import Model

MOST_MEASURES = 50
_LONGEST_NAME = 60

Definition = str | Callable[[World], Any]
"""An expression, or a function from the user's own Python."""
Measures = Mapping[str, Definition]


def check_name(name: object, taken: Collection[str] = ()) -> str:
    if not isinstance(name, str) or not name.isidentifier() or len(name) > _LONGEST_NAME:
        raise InputError(
            f"a measure's name is up to {_LONGEST_NAME} letters, digits and _, and begins with a letter, "
            f"as mean_breadth does, not {quoted(name)}"
        )
    if name in ("tick", "seed") or name in taken:
        raise InputError(f"{name} already names a statistic or a column; give the measure another name")
    return name


def checked_measures(
    given: object, model: Model, worlds: Sequence[Values], taken: Collection[str] = ()
) -> dict[str, Definition]:
    """Raises InputError for one that has no meaning for worlds with these parameters, or whose name is taken."""
    if not isinstance(given, Mapping):
        raise InputError(f"expected the names of measures with their definitions, not {quoted(given)}")
    if len(given) > MOST_MEASURES:
        raise InputError(f"there are at most {MOST_MEASURES} measures")
    statistics = [*model.statistics, *(statistic for world in worlds for statistic in model.statistics_in(world))]
    names = {*taken, *(statistic.name for statistic in statistics)}
    checked: dict[str, Definition] = {}
    for name, definition in given.items():
        check_name(name, names)
        with within(f"the measure {name}"):
            checked[name] = definition if callable(definition) else checked_expression(definition, model, worlds)
    return checked


def expressions_among(measures: Measures) -> dict[str, str]:
    """Those that a file can hold."""
    return {name: definition for name, definition in measures.items() if isinstance(definition, str)}


def as_statistics(measures: Measures) -> list[Statistic]:
    return [
        Statistic(name, definition if isinstance(definition, str) else "A function in Python.", label=name)
        for name, definition in measures.items()
    ]


def _called(function: Callable[[World], Any], world: World) -> int | float | None:
    try:
        value = function(world)
    except (DeviceError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"its function raised {type(error).__name__}: {error}") from error
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is not None and not isinstance(value, numbers.Real):
        raise InputError(f"its function must give a number or None, not {quoted(value)}")
    if value is None or not math.isfinite(value):
        return None
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def take_measures(
    measures: Measures, world: World, on_failure: Callable[[str, InputError], None] | None = None
) -> Statistics:
    """One that fails raises InputError, or is blank if there is an `on_failure` to tell its name and the error."""
    source, values = Living(world), Statistics()
    for name, definition in measures.items():
        try:
            with within(f"the measure {name}"):
                if isinstance(definition, str):
                    values[name] = number_of(definition, source)
                else:
                    values[name] = _called(definition, world)
        except InputError as error:
            if on_failure is None:
                raise
            on_failure(name, error)
            values[name] = None
    return values
