"""A measure's mean over some of a sweep's runs.

Every point has the same seeds, so runs that share a seed are not independent. The seed is the unit: its runs are
averaged first, and the interval is over seeds.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.intervals import critical_t, mean_and_margin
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


def value_in(row: Row, measure: str) -> float | None:
    return row["tick"] if measure == "tick" else row["measures"].get(measure)


@np.errstate(over="ignore", invalid="ignore")  # A measure near the largest double has an endless interval.
def over_seeds(values: NDArray[np.float64]) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.int64]]:
    """Over the first axis, leaving out NaN: the means, the half-widths of their intervals, and each one's n."""
    n = (~np.isnan(values)).sum(axis=0)
    mean = np.nansum(values, axis=0) / np.where(n > 0, n, np.nan)
    variance = np.nansum((values - mean) ** 2, axis=0) / np.where(n > 1, n - 1, np.nan)
    counts, places = np.unique(n, return_inverse=True)
    t = np.array([critical_t(count - 1) if count > 1 else np.nan for count in counts.tolist()])
    return mean, t[places].reshape(n.shape) * np.sqrt(variance / n), n


def summarise(point: Values, rows: Sequence[Row], measure: str, replicates: int) -> Summary:
    by_seed: dict[int, list[float]] = {}
    for row in rows:
        if (value := value_in(row, measure)) is not None:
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
