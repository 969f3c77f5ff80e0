"""The part of a world that a picture shows, and reading only that part from a device."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.device import kernel_source
from workbench.device.kernel import Kernel
from workbench.sdk.kernel_arguments import Number

PATCH_ARGUMENTS = tuple(Number(name) for name in ("patch_left", "patch_top", "columns", "rows", "patch_stride"))
"""What a kernel that begins with OPEN_PATCH, of common/patches.cl, takes among its own arguments."""


@dataclass(frozen=True)
class Patch:
    """A rectangle of samples of a world. A sample is a site whose column and row are multiples of the stride.

    The rectangle may run over the world's last column or row, and then goes on from the first.
    """

    world: tuple[int, int]
    """The world's width and height."""
    first: tuple[int, int]
    """The column and row of its first corner, counted in samples."""
    size: tuple[int, int]
    """Its columns and rows of samples."""
    stride: int = 1

    @staticmethod
    def whole(world: tuple[int, int], stride: int = 1) -> Patch:
        """All the samples of a world."""
        return Patch(world, (0, 0), (-(-world[0] // stride), -(-world[1] // stride)), stride)

    @property
    def period(self) -> tuple[int, int]:
        """The columns and rows of samples in the whole world."""
        return Patch.whole(self.world, self.stride).size

    @property
    def shape(self) -> tuple[int, int]:
        """That of an array with an item for each of its samples, indexed [row, column]."""
        return self.size[1], self.size[0]

    @property
    def arguments(self) -> dict[str, int]:
        """The values of PATCH_ARGUMENTS."""
        values = *self.first, *self.size, self.stride
        return {argument.name: value for argument, value in zip(PATCH_ARGUMENTS, values, strict=True)}

    def along(self, axis: int) -> NDArray[np.int64]:
        """The x of each of its columns, for axis 0, or the y of each of its rows."""
        return (self.first[axis] + np.arange(self.size[axis])) % self.period[axis] * self.stride

    @cached_property
    def sites(self) -> NDArray[np.int64]:
        """The site of each sample."""
        return self.along(1)[:, None] * self.world[0] + self.along(0)

    def of(self, whole: NDArray[Any]) -> NDArray[Any]:
        """Its part of an array that has an item for each of the world's sites."""
        return np.reshape(whole, self.world[::-1])[np.ix_(self.along(1), self.along(0))]

    def places_of(self, sites: NDArray[Any]) -> NDArray[np.int64]:
        """For each site, its place among the samples, row by row, or −1 if it is not one of them."""
        y, x = np.divmod(sites, self.world[0])
        column = (x // self.stride - self.first[0]) % self.period[0]
        row = (y // self.stride - self.first[1]) % self.period[1]
        is_sample = (x % self.stride == 0) & (y % self.stride == 0) & (column < self.size[0]) & (row < self.size[1])
        return np.where(is_sample, row * self.size[0] + column, -1).astype(np.int64)

    def of_cells(self, tiles: NDArray[Any], values: NDArray[Any] | float) -> NDArray[np.float32]:
        """The values of the cells on these tiles, laid out on its samples, with NaN where there is no cell."""
        places, laid_out = self.places_of(tiles), np.full(self.shape, np.nan, np.float32)
        laid_out.ravel()[places[places >= 0]] = np.broadcast_to(values, places.shape)[places >= 0]
        return laid_out

    def read(self, plane: DeviceArray, start: int = 0, row_length: int | None = None) -> NDArray[Any]:
        """Its part of a plane on a device, of which nothing else is read.

        `start` is the place in the array of the world's first site, and `row_length` the items from one row to the
        next, if the plane has a border.
        """
        device = plane.device
        packed = DeviceArray(device, plane.dtype, self.size[0] * self.size[1])
        program = device.build(kernel_source("common/patches.cl"))
        layout = plane.dtype.itemsize, plane.start + start, row_length or self.world[0], *self.world
        kernel = Kernel(device, program, "take_patch", plane.whole, packed, *layout, *self.arguments.values())
        kernel.launch_over_items(packed.size)
        return packed.read().reshape(self.shape)
