"""Sums that many work items add to at once. kernels/common/totals.cl is their other side."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device, DeviceArray
from workbench.device.structs import c_constants, numbered

STRIPES = 16
"""Rows add to different copies of a total, so that a GPU's work items do not all queue at one address."""


class Totals:
    """Named 64-bit sums for each world, which kernels add to."""

    def __init__(self, device: Device, names: Iterable[str], worlds: int) -> None:
        self._names = list(names)
        self.array = DeviceArray(device, np.int64, worlds * STRIPES * len(self._names))
        self.array.clear()

    def _sums(self, stripes: NDArray[Any]) -> list[dict[str, int]]:
        sums = stripes.reshape(-1, STRIPES, len(self._names)).sum(axis=1)
        return [dict(zip(self._names, row, strict=True)) for row in sums.tolist()]

    def read_all(self) -> list[dict[str, int]]:
        """The sums of each world, by name."""
        return self._sums(self.array.read())

    def nonzero(self, name: str) -> set[int]:
        """The worlds in which a sum that only grows has been added to. It is quick even for thousands of worlds."""
        stripes = self.array.read().reshape(-1, STRIPES, len(self._names))[:, :, self._names.index(name)]
        return set(np.flatnonzero(stripes.any(axis=1)).tolist())

    def read(self, world: int) -> dict[str, int]:
        """The sums of one world, by name."""
        size = STRIPES * len(self._names)
        return self._sums(self.array.read(world * size, size))[0]

    def table(self, world: int) -> dict[str, NDArray[Any]]:
        """One world's sums as a table of one row, for a state."""
        return {name: np.array([total], np.int64) for name, total in self.read(world).items()}

    def add(self, world: int, amounts: Mapping[str, Any]) -> None:
        """Adds to one world's sums. Each amount is a number, or a column of one, as in `table`."""
        added = np.hstack([amounts.get(name, 0) for name in self._names], dtype=np.int64, casting="unsafe")
        first = world * STRIPES * len(added)
        self.array.write(self.array.read(first, len(added)) + added, first)


def c_totals(prefix: str, names: Iterable[str]) -> str:
    """Numbers the totals as PREFIX_NAME, with PREFIX_COUNT."""
    numbers = numbered(names, f"{prefix}_")
    return c_constants({**numbers, f"{prefix}_COUNT": len(numbers)})
