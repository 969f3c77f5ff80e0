"""The columns that a table of statistics needs, where it must be headed before its worlds have run."""

from collections.abc import Iterable

from workbench.runs.edit_parsing import SET_PARAMETERS
from workbench.runs.scenario import Scenario
from workbench.sdk.fields import Values


def own_statistic_names(scenario: Scenario, later: Iterable[Values] = ()) -> list[str]:
    """Those that mean something in the scenario's world at any time, or in one with the `later` parameters."""
    worlds = [scenario.parameters, *later]
    for scheduled in scenario.schedule:
        if scheduled.data["kind"] == SET_PARAMETERS:
            worlds.append({**scenario.parameters, **scenario.edit_of(scheduled).arguments})
    return list(dict.fromkeys(one.name for world in worlds for one in scenario.model.statistics_in(world)))


def statistic_names(scenario: Scenario, later: Iterable[Values] = ()) -> list[str]:
    """The model's, which every table has, and then any others of those."""
    usual = [statistic.name for statistic in scenario.model.statistics]
    return list(dict.fromkeys([*usual, *own_statistic_names(scenario, later)]))
