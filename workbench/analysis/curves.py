"""A measure over time in some of a sweep's runs, with its mean and the mean's interval."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.plans import TREATMENT
from workbench.analysis.summaries import over_seeds
from workbench.analysis.sweep_runs import Row
from workbench.sdk.fields import Values


@dataclass(frozen=True)
class Curves:
    """In the mean, a run that has stopped or died out goes on as it ended. So the mean ends where the summary is, and
    a population's mean is not that of the survivors alone."""

    point: Values
    runs: list[int]
    ticks: NDArray[np.float64]
    values: NDArray[np.float64]
    """Indexed [run, look]. It is NaN where a run has no value, or has ended."""
    mean: NDArray[np.float64]
    margin: NDArray[np.float64]
    """Half the width of the mean's 95% interval, at each look by itself."""
    n: NDArray[np.int64]
    """The seeds that have a value at each look."""
    extinctions: NDArray[np.float64]
    """For each run that died out, that tick and the last value that it had."""

    @property
    def label(self) -> str:
        values = {name: str(value).lower() if isinstance(value, bool) else value for name, value in self.point.items()}
        words = [value if name == TREATMENT else f"{name} = {value}" for name, value in values.items()]
        return ", ".join(words) or "all runs"


def curves_of(
    point: Values,
    rows: Sequence[Row],
    ticks: NDArray[np.float64],
    columns: Sequence[NDArray[np.float64]],
    replicates: int,
) -> Curves:
    """Each row has a column, which holds its values at the first so many of the ticks."""
    values = np.full((len(rows), len(ticks)), np.nan)
    seeds = np.unique([row["run"] % replicates for row in rows], return_inverse=True)[1]
    sums, counts = np.zeros((2, seeds.max() + 1, len(ticks)))
    extinctions = []
    for row, column, seed, own in zip(rows, columns, seeds, values, strict=True):
        own[: len(column)] = column
        held = np.append(column, np.full(len(ticks) - len(column), column[-1]))
        sums[seed] += np.nan_to_num(held)
        counts[seed] += ~np.isnan(held)
        if row["status"] == "extinct":
            known = column[~np.isnan(column)]
            extinctions.append((ticks[len(column) - 1], known[-1] if len(known) else np.nan))
    mean, margin, n = over_seeds(sums / np.where(counts, counts, np.nan))
    runs = [row["run"] for row in rows]
    return Curves(point, runs, ticks, values, mean, margin, n, np.reshape(extinctions, (-1, 2)))
