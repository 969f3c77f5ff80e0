"""Statistics over time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.contract import Statistics
from workbench.models.state import Table


class Series:
    """A column for `tick` and for each statistic, with NaN for a blank.

    Samples are only ever appended, so the arrays that it gives out stay true, on any thread.
    """

    def __init__(self, names: Iterable[str], samples: NDArray[np.float64] | None = None) -> None:
        self._rows = {name: row for row, name in enumerate(["tick", *names])}
        self._samples = np.empty((len(self._rows), 0)) if samples is None else samples
        self._count: int = self._samples.shape[1]

    @staticmethod
    def from_columns(names: Iterable[str], columns: Mapping[str, NDArray[Any]]) -> Series:
        """A statistic that the columns lack is blank."""
        names, blank = list(names), np.full(len(columns["tick"]), np.nan)
        return Series(names, np.array([columns.get(name, blank) for name in ("tick", *names)], np.float64))

    def __len__(self) -> int:
        return self._count

    @property
    def last_tick(self) -> int:
        return int(self._samples[0, self._count - 1]) if self._count else -1

    def add(self, tick: int, statistics: Statistics) -> None:
        """Appends a sample, unless the series has already got this far."""
        if tick <= self.last_tick:
            return
        if self._count == self._samples.shape[1]:
            larger = np.empty((len(self._rows), self._count * 3 // 2 + 64))
            larger[:, : self._count] = self._samples
            self._samples = larger
        self._samples[:, self._count] = [tick, *(statistics[name] for name in list(self._rows)[1:])]
        self._count += 1

    def columns(self) -> Table:
        samples = self._samples[:, : self._count]
        samples.flags.writeable = False
        return {name: samples[row] for name, row in self._rows.items()}

    def until(self, tick: int) -> Series:
        """A series of its own with the samples up to this tick. They are shared until it grows."""
        count = np.searchsorted(self._samples[0, : self._count], tick, "right")
        return Series(list(self._rows)[1:], self._samples[:, :count])


def envelope(
    x: NDArray[Any], y: NDArray[Any], span: Sequence[float], columns: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The samples within `span`, cut down to the least and greatest in each column of pixels."""
    first, last = np.searchsorted(x, span)
    x, y = (values[max(0, first - 1) : last + 1] for values in (x, y))
    if len(x) <= 2 * columns:
        return x, y
    starts = np.linspace(0, len(x), columns, endpoint=False).astype(int)
    extremes = np.stack([np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)], axis=1)
    return np.append(np.repeat(x[starts], 2), x[-1]), np.append(extremes, y[-1])
