"""A measure's mean over some of a sweep's runs.

Every point has the same seeds, so runs that share a seed are not independent. The seed is the unit: its runs are
averaged first, and the interval is over seeds.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.intervals import mean_and_margin
from workbench.analysis.sweep_runs import Row
from workbench.sdk.fields import Values


@dataclass(frozen=True)
class Summary:
    """Failed runs, and blanks such as a mean over no cells, are left out of the mean."""

    point: Values
    n: int
    """The seeds that have a value."""
    mean: float
    margin: float
    blanks: int
    """The runs that have none."""
    statuses: Counter[str]
    runs: list[int]


def summarise(point: Values, rows: Sequence[Row], measure: str, replicates: int) -> Summary:
    by_seed: dict[int, list[float]] = {}
    for row in rows:
        value = row["tick"] if measure == "tick" else row["measures"].get(measure)
        if value is not None:
            by_seed.setdefault(row["run"] % replicates, []).append(value)
    mean, margin = mean_and_margin(np.array([sum(values) / len(values) for values in by_seed.values()], float))
    return Summary(
        point=point,
        n=len(by_seed),
        mean=float(mean),
        margin=float(margin),
        blanks=len(rows) - sum(map(len, by_seed.values())),
        statuses=Counter(row["status"] for row in rows),
        runs=[row["run"] for row in rows],
    )
