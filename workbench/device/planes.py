"""Arrays that a batch of worlds shares, a stretch for each world. kernels/common/planes.cl is their other side."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device, DeviceArray
from workbench.device.structs import c_constants, c_scalar, numbered

STRIPES = 16
"""Rows add to different copies of a total, so that a GPU's work items do not all queue at one address."""


class Planes:
    """An array for each quantity, with an item for each tile. They start as zeros."""

    def __init__(self, device: Device, types: Mapping[str, str], tiles: int, worlds: int) -> None:
        self._tiles = tiles
        self.arrays = {name: DeviceArray(device, dtype, worlds * tiles) for name, dtype in types.items()}
        for array in self.arrays.values():
            array.clear()

    def read(self, world: int, name: str) -> NDArray[Any]:
        return self.arrays[name].read(world * self._tiles, self._tiles)

    def write(self, world: int, name: str, values: NDArray[Any]) -> None:
        self.arrays[name].write(values, world * self._tiles)

    def write_at(self, world: int, name: str, tiles: NDArray[Any], values: NDArray[Any], elsewhere: int = 0) -> None:
        plane = np.full(self._tiles, elsewhere, self.arrays[name].dtype)
        plane[tiles] = values
        self.write(world, name, plane)


def plane_bytes(types: Mapping[str, str], tiles: int) -> list[int]:
    return [tiles * np.dtype(dtype).itemsize for dtype in types.values()]


def c_planes(macro: str, types: Mapping[str, str]) -> str:
    """A macro that applies its argument to each plane's type and name."""
    return f"#define {macro}(X) " + " ".join(f"X({c_scalar(np.dtype(t))}, {name})" for name, t in types.items()) + "\n"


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

    def read(self, world: int) -> dict[str, int]:
        """The sums of one world, by name."""
        size = STRIPES * len(self._names)
        return self._sums(self.array.read(world * size, size))[0]

    def any(self, name: str) -> bool:
        """Whether any world has added to a total that only grows."""
        return bool(self.array.read()[self._names.index(name) :: len(self._names)].any())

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
