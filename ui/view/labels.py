"""What people see of a statistic. Files, options and settings keep its name."""

from collections.abc import Iterable

from workbench.sdk.declarations import Statistic


def label_of(statistic: Statistic) -> str:
    return statistic.label or statistic.name


def label_among(statistics: Iterable[Statistic], name: str) -> str:
    """The label of the first with this name, or the name itself if there is none."""
    return next((label_of(statistic) for statistic in statistics if statistic.name == name), name)


def help_of(statistic: Statistic) -> str:
    """Its help, with the name that a program or a CSV file knows it by."""
    return f"{statistic.help} Files call it {statistic.name}."
