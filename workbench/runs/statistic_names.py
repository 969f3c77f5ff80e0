"""The columns that a table of statistics needs, where it must be headed before its worlds have run."""

from collections.abc import Iterable

from workbench.runs.edit_parsing import SET_PARAMETERS
from workbench.runs.scenario import Scenario
from workbench.sdk.declarations import Statistic
from workbench.sdk.fields import Values


def worlds_of(scenario: Scenario, later: Iterable[Values] = ()) -> list[Values]:
    """The parameters that the scenario's world has in turn, and then the `later` ones."""
    worlds = [scenario.parameters]
    for scheduled in sorted(scenario.schedule, key=lambda scheduled: scheduled.tick):
        if scheduled.data["kind"] == SET_PARAMETERS:
            worlds.append({**worlds[-1], **scenario.edit_of(scheduled).arguments})
    return [*worlds, *later]


def own_statistics(scenario: Scenario, later: Iterable[Values] = ()) -> dict[str, Statistic]:
    """By name, those that mean something in the scenario's world at any time, or in one with the `later` parameters.

    Each is labelled as in the last world that has it.
    """
    return {one.name: one for world in worlds_of(scenario, later) for one in scenario.model.statistics_in(world)}


def statistic_names(scenario: Scenario, later: Iterable[Values] = ()) -> list[str]:
    """The model's, which every table has, and then any others of those."""
    usual = [statistic.name for statistic in scenario.model.statistics]
    return list(dict.fromkeys([*usual, *own_statistics(scenario, later)]))
