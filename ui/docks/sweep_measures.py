"""What a sweep's results can be plotted by."""

from workbench.analysis.sweep_folder import Sweep
from workbench.runs.statistic_names import own_statistics
from workbench.sdk.declarations import Statistic

from ..view.labels import label_among


def measures_of(sweep: Sweep) -> list[Statistic]:
    """Its world's statistics, labelled as its last edit leaves them, and then what sums up each run."""
    scenario = sweep.plan.scenario
    found = own_statistics(scenario)
    # A varied parameter may give some runs a statistic that the scenario's own world lacks, and gives as blank or 0.
    rows = list(sweep.rows.values())
    for other in scenario.model.statistics:
        if other.name not in found and any(row["measures"].get(other.name) for row in rows):
            found[other.name] = other
    watched = label_among(found.values(), sweep.plan.watch)
    return [
        *found.values(),
        Statistic("tick", "The tick at which a run ended.", label="Last tick"),
        Statistic("peak", "The greatest value of the watched statistic.", label=f"Peak of {watched}"),
        Statistic("booms", "How often the watched statistic boomed.", label=f"Booms of {watched}"),
    ]
