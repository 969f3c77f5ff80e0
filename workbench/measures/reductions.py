"""What sums up the rows of each group. A whole table is one group. No row that arrives here is blank."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Groups:
    """Each method gives a number for each group, which is NaN where too few rows cannot give one."""

    of_row: NDArray[np.intp]
    length: int

    def count(self) -> Numbers:
        return np.bincount(self.of_row, minlength=self.length).astype(np.float64)

    def sum(self, values: Numbers) -> Numbers:
        return np.bincount(self.of_row, values, self.length).astype(np.float64)

    def mean(self, values: Numbers) -> Numbers:
        return self.sum(values) / self.count()

    def min(self, values: Numbers) -> Numbers:
        least = np.full(self.length, np.nan)
        np.fmin.at(least, self.of_row, values)
        return least

    def max(self, values: Numbers) -> Numbers:
        return -self.min(-values)

    def _deviations(self, values: Numbers) -> Numbers:
        # Measured from the least first, so that equal values deviate by exactly 0, however their mean is rounded.
        raised = values - self.min(values)[self.of_row]
        return raised - self.mean(raised)[self.of_row]

    def var(self, values: Numbers) -> Numbers:
        """The rows are a whole population and no sample, so it divides by their number."""
        return self.mean(self._deviations(values) ** 2)

    def std(self, values: Numbers) -> Numbers:
        return np.sqrt(self.var(values))

    def corr(self, one: Numbers, other: Numbers) -> Numbers:
        covariance = self.mean(self._deviations(one) * self._deviations(other))
        return np.clip(covariance / (self.std(one) * self.std(other)), -1, 1)

    def _sorted(self, values: Numbers) -> tuple[NDArray[np.intp], Numbers]:
        """The groups and values of the rows, in order of group and then of value."""
        if self.length == 1:
            return self.of_row, np.sort(values)
        order = np.lexsort((values, self.of_row))
        return self.of_row[order], values[order]

    def quantile(self, values: Numbers, share: float) -> Numbers:
        """It interpolates between the two nearest rows, as NumPy and R do."""
        ordered, counts = self._sorted(values)[1], self.count()
        has_rows = counts > 0
        firsts = (np.cumsum(counts) - counts)[has_rows].astype(np.intp)
        places = share * (counts[has_rows] - 1)
        below = ordered[firsts + np.floor(places).astype(np.intp)]
        above = ordered[firsts + np.ceil(places).astype(np.intp)]
        quantiles = np.full(self.length, np.nan)
        quantiles[has_rows] = below + (above - below) * (places % 1)
        return quantiles

    def median(self, values: Numbers) -> Numbers:
        return self.quantile(values, 0.5)

    def distinct(self, values: Numbers) -> Numbers:
        groups, ordered = self._sorted(values)
        is_first = (np.diff(groups, prepend=-1) != 0) | (np.diff(ordered, prepend=np.nan) != 0)
        return Groups(groups[is_first], self.length).count()


OF_ONE_COLUMN: dict[str, Callable[[Groups, Numbers], Numbers]] = {
    "mean": Groups.mean,
    "median": Groups.median,
    "sum": Groups.sum,
    "min": Groups.min,
    "max": Groups.max,
    "std": Groups.std,
    "var": Groups.var,
    "distinct": Groups.distinct,
}
