"""Sums that many work items add to at once. kernels/common/totals.cl is their other side."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray, Part
from workbench.device.device import Device
from workbench.device.reducing import RowFolder
from workbench.device.structs import c_constants, numbered

STRIPES = 16
"""Rows add to different copies of a total, so that work-groups do not all queue at one address."""


class Totals:
    """Named 64-bit sums for each world, which kernels add to."""

    def __init__(self, device: Device, names: Iterable[str], worlds: int) -> None:
        self._names = list(names)
        self._worlds = worlds
        self.array = DeviceArray(device, np.int64, worlds * STRIPES * len(self._names))
        self.array.clear()

    @functools.cached_property
    def _folder(self) -> RowFolder:
        return RowFolder(self.array, self._worlds, STRIPES, ["sum"] * len(self._names))

    def folded(self) -> Part:
        """Adds up the stripes on the device, and gives every world's sums to read with `Device.read_together`."""
        return self._folder.fold()

    def by_name(self, folded: NDArray[Any]) -> list[dict[str, int]]:
        """The sums of each world, from what was read of `folded`."""
        return [dict(zip(self._names, row, strict=True)) for row in folded.reshape(-1, len(self._names)).tolist()]

    def nonzero_in(self, folded: NDArray[Any], name: str) -> set[int]:
        """The worlds in which one of those sums is not 0. It is quick even for thousands of worlds."""
        return set(folded[self._names.index(name) :: len(self._names)].nonzero()[0].tolist())

    def nonzero(self, name: str) -> set[int]:
        """The same, with a read of its own."""
        return self.nonzero_in(self.array.device.read_together(self.folded())[0], name)

    def read_all(self) -> list[dict[str, int]]:
        """The sums of each world, by name."""
        return self.by_name(*self.array.device.read_together(self.folded()))

    def read(self, world: int) -> dict[str, int]:
        """The sums of one world, by name."""
        size = STRIPES * len(self._names)
        return self.by_name(self.array.read(world * size, size).reshape(STRIPES, -1).sum(axis=0))[0]

    def table(self, world: int) -> dict[str, NDArray[Any]]:
        """One world's sums as a table of one row, for a state."""
        return {name: np.array([total], np.int64) for name, total in self.read(world).items()}

    def start_from(self, world: int, amounts: Mapping[str, Any]) -> None:
        """As `add`, for a world that nothing has been added to yet. It needs no read."""
        self.array.write(self._row(amounts), world * STRIPES * len(self._names))

    def add(self, world: int, amounts: Mapping[str, Any]) -> None:
        """Adds to one world's sums. Each amount is a number, or a column of one, as in `table`."""
        first = world * STRIPES * len(self._names)
        self.array.write(self.array.read(first, len(self._names)) + self._row(amounts), first)

    def _row(self, amounts: Mapping[str, Any]) -> NDArray[np.int64]:
        return np.hstack([amounts.get(name, 0) for name in self._names], dtype=np.int64, casting="unsafe")


def c_totals(prefix: str, names: Iterable[str]) -> str:
    """Numbers the totals as PREFIX_NAME, with PREFIX_COUNT."""
    numbers = numbered(names, f"{prefix}_")
    return c_constants({**numbers, f"{prefix}_COUNT": len(numbers)})
