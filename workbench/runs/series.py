"""Statistics over time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.frozen import read_only
from workbench.sdk.declarations import Statistics
from workbench.sdk.state import LAST_TICK, Table, require


class Series:
    """A column for `tick` and for each statistic, with NaN for a blank.

    A sample that has been given out is never overwritten, so the arrays that it gives stay true, on any thread.
    """

    def __init__(self, names: Iterable[str], samples: NDArray[np.float64] | None = None) -> None:
        self._names = list(names)
        self._samples = np.empty((1 + len(self._names), 0)) if samples is None else samples
        self._count: int = self._samples.shape[1]
        self._shared = self._count
        """How many of the samples in this memory others may be looking at."""

    @staticmethod
    def from_columns(names: Iterable[str], columns: Mapping[str, NDArray[Any]]) -> Series:
        """It has these names and any others that the columns have. Raises InputError unless the ticks are in order."""
        names = [name for name in dict.fromkeys([*names, *columns]) if name != "tick"]
        ticks = np.asarray(columns["tick"], np.float64)
        in_order = (np.diff(ticks, prepend=-1, append=LAST_TICK + 1) > 0).all()
        require(in_order and not (ticks % 1).any(), "the samples are out of order")
        blank = np.full(len(ticks), np.nan)
        return Series(names, np.array([columns.get(name, blank) for name in ("tick", *names)], np.float64))

    def __len__(self) -> int:
        return self._count

    @property
    def ticks(self) -> NDArray[np.int64]:
        return self._samples[0, : self._count].astype(np.int64)

    @property
    def last_tick(self) -> int:
        return int(self._samples[0, self._count - 1]) if self._count else -1

    def add(self, tick: int, statistics: Statistics) -> None:
        """A statistic that is new to the series, as of a type that a genome has gained, is blank until now."""
        assert tick > self.last_tick
        self._widen(statistics)
        if self._count == self._samples.shape[1] or self._count < self._shared:
            larger = np.empty((len(self._samples), self._count * 3 // 2 + 64))
            larger[:, : self._count] = self._samples[:, : self._count]
            self._samples, self._shared = larger, 0
        self._samples[:, self._count] = [tick, *map(statistics.get, self._names)]
        self._count += 1

    def _widen(self, names: Iterable[str]) -> None:
        known = set(self._names)
        if new := [name for name in names if name not in known]:
            self._samples = np.vstack([self._samples, np.full((len(new), self._samples.shape[1]), np.nan)])
            self._names, self._shared = [*self._names, *new], 0

    def drop_last(self) -> None:
        self._count -= 1

    def _share(self, count: int) -> NDArray[np.float64]:
        self._shared = max(self._shared, count)
        return self._samples[:, :count]

    def columns(self) -> Table:
        return dict(zip(("tick", *self._names), map(read_only, self._share(self._count)), strict=True))

    def until(self, tick: int) -> Series:
        """A series of its own with the samples up to this tick. They are shared until it grows."""
        return Series(self._names, self._share(int(np.searchsorted(self._samples[0, : self._count], tick, "right"))))

    def without(self, ticks: Iterable[int]) -> Series:
        return Series(self._names, np.compress(~np.isin(self.ticks, list(ticks)), self._share(self._count), axis=1))

    def without_columns(self, names: Collection[str]) -> Series:
        return Series.from_columns((), {name: column for name, column in self.columns().items() if name not in names})

    def overlaid(self, other: Series) -> Series:
        """The same samples, with the other's columns laid over them at the ticks that both have."""
        columns, blank = self.columns(), np.full(self._count, np.nan)
        _, ours, theirs = np.intersect1d(self.ticks, other.ticks, return_indices=True)
        for name, column in other.columns().items():
            columns[name] = columns.get(name, blank).copy()
            columns[name][ours] = column[theirs]
        return Series.from_columns((), columns)

    def merged(self, other: Series) -> Series:
        """The samples of both. Where both have a tick, the other's counts."""
        names = list(dict.fromkeys([*self._names, *other._names]))
        both = np.hstack([Series.from_columns(names, series.columns())._samples for series in (other, self)])
        return Series(names, both.take(np.unique(both[0], return_index=True)[1], axis=1))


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
