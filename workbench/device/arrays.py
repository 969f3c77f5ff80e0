"""Arrays in a device's memory."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike, NDArray

from workbench.device.schedule import Schedule

TRANSFER_BYTES = 2**26
"""The most that temporary buffers take while a world is read or written, which is therefore done in pieces."""


class OpenDevice(Protocol):
    """What arrays and kernels need of the `Device` that they are on."""

    context: cl.Context
    queue: cl.CommandQueue
    schedule: Schedule

    def build(self, source: str) -> cl.Program: ...

    def upload(self, values: NDArray[Any]) -> DeviceArray: ...

    def launch_array_kernel(self, name: str, items: int, *arguments: Argument) -> None: ...

    def note_launch(self, name: str, event: cl.Event) -> None: ...

    def read_together(self, *parts: Part) -> list[NDArray[Any]]: ...

    def write(self, buffer: cl.Buffer, offset: int, values: NDArray[Any]) -> None: ...


class DeviceArray:
    """A flat array of `size` items in device memory. It starts with arbitrary contents. Places count items."""

    def __init__(self, device: OpenDevice, dtype: DTypeLike, size: int) -> None:
        self.device = device
        self.dtype = np.dtype(dtype)
        self.size = size
        self.buffer = cl.Buffer(device.context, cl.mem_flags.READ_WRITE, max(1, size) * self.dtype.itemsize)
        self.start = 0
        """The items that come before it in the buffer, if it is a `section`."""

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def section(self, first: int, size: int, dtype: DTypeLike) -> DeviceArray:
        """Some of its items as an array of their own, of a type of the same size. It must begin at a whole `long`.

        A kernel cannot be given it, but only its `whole` and its `start`.
        """
        section = copy.copy(self)
        section.dtype = np.dtype(dtype)
        section.size = size
        section.start += first
        return section

    @property
    def whole(self) -> DeviceArray:
        """All of its buffer."""
        return self.section(-self.start, self.buffer.size // self.dtype.itemsize, self.dtype) if self.start else self

    def clear(self, byte: int = 0) -> None:
        """Fills every byte with this value."""
        stretches, more_bytes = divmod(self.nbytes, 8 * self.device.schedule.span)
        first_long = self.start * self.dtype.itemsize // 8
        self.device.launch_array_kernel(
            "fill_bytes", stretches + 1, self.whole, first_long, byte, stretches, more_bytes
        )

    def read(self, first: int = 0, count: int | None = None) -> NDArray[Any]:
        """A copy of `count` items from `first`, or of all that follow it. It waits for earlier launches."""
        return self.device.read_together(self.part(first, count))[0]

    def part(self, first: int = 0, count: int | None = None) -> Part:
        """The same items, to give to `Device.read_together`."""
        return Part(self, first, self.size - first if count is None else count)

    def write(self, values: NDArray[Any], first: int = 0) -> None:
        """Overwrites items from `first` with these values, which are cast to its type."""
        if values.size:
            offset = (self.start + first) * self.dtype.itemsize
            self.device.write(self.buffer, offset, np.ascontiguousarray(values, self.dtype))

    def take(self, indices: NDArray[Any]) -> NDArray[Any]:
        """A copy of the items at these indices. Only they leave the device."""
        taken = np.empty(len(indices), self.dtype)
        for piece in self._pieces(len(indices)):
            packed = DeviceArray(self.device, self.dtype, len(indices[piece]))
            self._move("take_items", packed, indices[piece])
            taken[piece] = packed.read()
        return taken

    def put(self, indices: NDArray[Any], values: NDArray[Any] | int) -> None:
        """Sets items at distinct indices."""
        packed = np.broadcast_to(np.asarray(values, self.dtype), len(indices))
        for piece in self._pieces(len(indices)):
            self._move("put_items", self.device.upload(packed[piece]), indices[piece])

    def as_rows(self, length: int) -> DeviceArray:
        """The same buffer, with each `length` items as one. What is read of it has a type of raw bytes."""
        assert not self.start
        rows = copy.copy(self)
        rows.dtype = np.dtype((np.void, length * self.dtype.itemsize))
        rows.size = self.size // length
        return rows

    def copy_to(self, other: DeviceArray) -> None:
        """Copies it over the start of another array, which must be at least as long."""
        if self.size:
            source, target = (array.start * array.dtype.itemsize for array in (self, other))
            queue = self.device.queue
            cl.enqueue_copy(
                queue, other.buffer, self.buffer, byte_count=self.nbytes, src_offset=source, dst_offset=target
            )

    def grown(self, size: int) -> DeviceArray:
        """A longer array that begins with a copy of this one. The rest is arbitrary."""
        larger = DeviceArray(self.device, self.dtype, size)
        self.copy_to(larger)
        return larger

    def _move(self, name: str, packed: DeviceArray, indices: NDArray[Any]) -> None:
        places = self.device.upload(np.asarray(indices, np.int64) + self.start)
        self.device.launch_array_kernel(
            name, len(indices), self.whole, packed, places, self.dtype.itemsize, len(indices)
        )

    def _pieces(self, count: int) -> list[slice]:
        """Of a list of items and their indices. A piece may still be in use while the next is made."""
        at_once = TRANSFER_BYTES // 4 // (self.dtype.itemsize + np.dtype(np.int64).itemsize)
        return [slice(first, first + at_once) for first in range(0, count, at_once)]


class Part(NamedTuple):
    """Neighbouring items of an array on the device."""

    array: DeviceArray
    first: int
    length: int


Argument = DeviceArray | int
