"""Asks a model which of the parameters that a user gives can have no effect on a run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from workbench.runs.log import Log
from workbench.runs.scenario import Scenario
from workbench.runs.statistic_names import worlds_of
from workbench.sdk.fields import Values


def idle_parameters(
    names: Collection[str], scenario: Scenario, log: Log, tick: int, worlds: Sequence[Values]
) -> Mapping[str, str]:
    """Each with the reason, for a run that stands at this tick and whose world then has these parameters in turn."""
    scheduled = ((scenario.edit_of(one), one.tick <= tick) for one in scenario.schedule)
    logged = ((entry.edit, entry.tick <= tick) for entry in log)
    return scenario.model.idle_parameters(names, worlds, chain(scheduled, logged))


def names_set_in(settings: Values) -> list[str]:
    """To leave a parameter unset asks for no effect."""
    return [name for name, value in settings.items() if not isinstance(value, str | None) or value]


def idle_notices(settings: Values, scenario: Scenario, log: Log, tick: int, worlds: Sequence[Values]) -> list[str]:
    """In a single run they are named and not refused, as the next edit may give them their effect."""
    idle = idle_parameters(names_set_in(settings), scenario, log, tick, worlds)
    return [f"{name} has no effect for now, as {reason}" for name, reason in idle.items()]


def changed_by_user(scenario: Scenario, seed: object, parameters: Values) -> Scenario:
    """As `Scenario.changed`, with a notice of each parameter that has no effect."""
    changed = scenario.changed(seed, parameters)
    if notices := parameters and idle_notices(parameters, changed, (), 0, worlds_of(changed)):
        return replace(changed, notices=(*changed.notices, *notices))
    return changed
