"""An open OpenCL device: its programs, arrays and kernels."""

from __future__ import annotations

import copy
import functools
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike, NDArray

from workbench.device.building import build_program
from workbench.device.limits import room_under_limits
from workbench.device.traffic import Traffic
from workbench.errors import DeviceError, DeviceLostError

BATCH_TILES_ON_A_CPU = 2**16
TRANSFER_BYTES = 2**26
"""The most that temporary buffers take while a world is read or written, which is therefore done in pieces."""
_MOST_IN_FLIGHT = 256
_MOST_BYTES_IN_FLIGHT = 2**21
"""The host keeps a copy of each write that it has not waited for."""


@contextmanager
def device_errors() -> Iterator[None]:
    """Turns OpenCL's exceptions into ours."""
    try:
        yield
    except cl.Error as error:
        raise DeviceLostError(f"the OpenCL device failed: {error}") from error


def kernel_source(*paths: str | Path) -> str:
    """Joins files, marked so that a compiler's message names the right line. A relative path is within `kernels/`."""
    shared = Path(str(files("workbench.kernels")))
    full_paths = (shared / path for path in paths)
    return "".join(f'#line 1 "{path.parent.name}/{path.name}"\n{path.read_text("utf-8")}' for path in full_paths)


def name_of(device: cl.Device) -> str:
    return f"{device.name.strip()} ({device.platform.name.strip()})"


def is_llvmpipe(device: cl.Device) -> bool:
    """Mesa's software device. It silently ends a work item's loops after 65,535 turns, so it is only for tests."""
    return "llvmpipe" in device.name


def is_pocl(device: cl.Device) -> bool:
    return "Portable Computing Language" in device.platform.name


@dataclass(frozen=True)
class Schedule:
    """How a grid is dealt out to work items. It changes speed, never results."""

    span: int
    """The neighbouring tiles of a row that one work item owns."""
    group: tuple[int, int]
    """A work-group's spans across and rows down."""

    @staticmethod
    def suiting(device: cl.Device) -> Schedule:
        # llvmpipe is a CPU, but runs work items side by side in vector lanes as a GPU does.
        if device.type & cl.device_type.CPU and not is_llvmpipe(device):
            return Schedule(span=512, group=(1, 1))
        return Schedule(span=1, group=(32, 2))


class Device:
    """An open OpenCL device with one queue, so all that is enqueued on it happens in order."""

    def __init__(self, device: cl.Device, schedule: Schedule | None = None, *, profile: bool = False) -> None:
        self.handle = device
        self.name = name_of(device)
        self.schedule = schedule or Schedule.suiting(device)
        self.has_clang_builtins = is_pocl(device) and self.schedule.span > 1
        """Whether its kernels may use what Clang offers a CPU beyond OpenCL, such as the prefetch instruction."""
        self.is_profiling = profile
        # Mesa 22.3 reuses a load from global memory where it no longer holds, which corrupts linked lists.
        self._preamble = "#define global volatile __global\n" if "rusticl" in device.platform.name else ""
        self.context = cl.Context([device])
        timing = cl.command_queue_properties.PROFILING_ENABLE
        self.queue = cl.CommandQueue(self.context, properties=timing) if profile else cl.CommandQueue(self.context)
        self.kernel_seconds: dict[str, float] = {}
        """With `profile`, the time spent in each kernel up to the last read or wait."""
        self._timed: list[tuple[str, cl.Event]] | None = [] if profile else None
        self._programs: dict[str, cl.Program] = {}
        self._array_kernels: dict[str, Kernel] = {}
        self._array_kernels_lock = threading.Lock()
        self.traffic = Traffic()
        """All that has passed between the host and it so far."""
        self._is_busy = False
        """Whether a kernel has been enqueued since the host last waited."""
        self._in_flight: list[cl.Event] = []
        """Copies that the host has not waited for. pyopencl would wait for each as soon as it was dropped."""
        self._bytes_in_flight = 0

    @property
    def batch_tiles(self) -> int:
        """How many tiles of small worlds it takes to keep it busy."""
        return BATCH_TILES_ON_A_CPU if self.schedule.span > 1 else 2**22

    def build(self, source: str) -> cl.Program:
        """Compiles once per process. Between processes the driver or pyopencl caches the binary."""
        if source not in self._programs:
            options = [
                "-cl-std=CL1.2",
                f"-DSPAN_TILES={self.schedule.span}",
                f"-DPREFETCHES={self.has_clang_builtins:d}",
            ]
            try:
                self._programs[source] = build_program(self.context, self._preamble + source, options)
            except cl.RuntimeError as error:
                if error.code != cl.status_code.BUILD_PROGRAM_FAILURE:
                    raise
                faults = [line for line in str(error).splitlines() if "error" in line] or [str(error)]
                raise DeviceError(f"the kernels do not compile on {self.name}: {'; '.join(faults)}") from error
        return self._programs[source]

    def require_memory(self, what: str, array_bytes: Sequence[int]) -> None:
        """Raises DeviceError if arrays of these sizes would not fit, with the buffers that read and write them.

        `what` names them to the user, as "this world".
        """
        total = sum(array_bytes) + min(TRANSFER_BYTES, 2 * sum(array_bytes))
        for needed, available, where in (
            (total, self.handle.global_mem_size, "in all"),
            (max(array_bytes), self.handle.max_mem_alloc_size, "in one piece"),
        ):
            if needed > available:
                raise DeviceError(
                    f"{what} is too big for {self.name}: it needs {needed / 2**20:,.0f} MiB {where}, "
                    f"and the device offers {available / 2**20:,.0f} MiB; choose a smaller size or another device"
                )
        room = room_under_limits() if self.handle.type & cl.device_type.CPU else None
        if room is not None and total > room.bytes:
            raise DeviceError(
                f"{what} is too big for this process: it needs {total / 2**20:,.0f} MiB, and the limit on "
                f"its memory leaves {room.bytes / 2**20:,.0f} MiB; choose a smaller size, or {room.cure}"
            )

    def upload(self, values: NDArray[Any]) -> DeviceArray:
        """A new flat array on the device, with a copy of these values."""
        array = DeviceArray(self, values.dtype, values.size)
        array.write(values)
        return array

    def kernel(self, program: cl.Program, name: str, *arguments: Argument) -> Kernel:
        """One kernel of a built program, with its first arguments set. A model uses `DeviceWorlds` instead."""
        return Kernel(self, program, name, arguments)

    def launch_array_kernel(self, name: str, items: int, *arguments: Argument) -> None:
        """Enqueues a kernel of common/indexed.cl. They are kept, as making one takes far longer than a launch."""
        with self._array_kernels_lock:  # Runs on several threads may share this device.
            if name not in self._array_kernels:
                self._array_kernels[name] = self.kernel(self.build(kernel_source("common/indexed.cl")), name)
            for place, argument in enumerate(arguments):
                self._array_kernels[name].set(place, argument)
            self._array_kernels[name].launch_over_items(items)

    def note_launch(self, name: str, event: cl.Event) -> None:
        self.traffic.launches += 1
        self._is_busy = True
        if self._timed is not None:
            self._timed.append((name, event))

    def read_together(self, *parts: Part) -> list[NDArray[Any]]:
        """A copy of each of these parts of arrays, for the price of one wait. It waits for earlier launches."""
        copies = [np.empty(part.length, part.array.dtype) for part in parts]
        wanted = [(part, values) for part, values in zip(parts, copies, strict=True) if values.size]
        for number, (part, values) in enumerate(wanted, 1):
            offset, is_last = (part.array.start + part.first) * values.itemsize, number == len(wanted)
            event = cl.enqueue_copy(self.queue, values, part.array.buffer, src_offset=offset, is_blocking=is_last)
            self._in_flight.append(event)
            self.traffic.bytes_read += values.nbytes
        if wanted:
            self.traffic.reads += 1
            self._note_idle()
        return copies

    def write(self, buffer: cl.Buffer, offset: int, values: NDArray[Any]) -> None:
        """Copies contiguous values to this byte of a buffer. A small write does not wait for earlier launches."""
        self.traffic.bytes_written += values.nbytes
        self._bytes_in_flight += values.nbytes
        if self._bytes_in_flight <= _MOST_BYTES_IN_FLIGHT and len(self._in_flight) < _MOST_IN_FLIGHT:
            event = cl.enqueue_copy(self.queue, buffer, values.copy(), dst_offset=offset, is_blocking=False)
            self._in_flight.append(event)
        else:
            cl.enqueue_copy(self.queue, buffer, values, dst_offset=offset)
            self.traffic.waits += 1
            self._note_idle()

    def _note_idle(self) -> None:
        self._is_busy = False
        self._in_flight.clear()
        self._bytes_in_flight = 0
        while self._timed:
            name, event = self._timed.pop()
            seconds = (event.profile.end - event.profile.start) * 1e-9
            self.kernel_seconds[name] = self.kernel_seconds.get(name, 0.0) + seconds

    def finish(self) -> None:
        """Waits for all that has been enqueued."""
        self.traffic.waits += self._is_busy
        self.queue.finish()
        self._note_idle()


class DeviceArray:
    """A flat array of `size` items in device memory. It starts with arbitrary contents. Places count items."""

    def __init__(self, device: Device, dtype: DTypeLike, size: int) -> None:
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
GroupBytes = cl.LocalMemory
"""An argument that gives each work-group so many bytes of local memory."""


@functools.lru_cache
def _padded(size: tuple[int, ...], group: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(-(-length // step) * step for length, step in zip(size, group, strict=True))


class Kernel:
    """A kernel with its arguments set, so that a launch costs microseconds. Numbers are passed as 32 bits."""

    def __init__(self, device: Device, program: cl.Program, name: str, arguments: Sequence[Argument]) -> None:
        self._device = device
        self._name = name
        self._span = device.schedule.span
        self._grid_group = (*device.schedule.group, 1)
        try:
            self._kernel = cl.Kernel(program, name)
        except cl.LogicError as error:
            if error.code != cl.status_code.INVALID_KERNEL_NAME:
                raise
            raise TypeError(f"the program has no kernel named {name}") from error
        # The public method takes longer than a launch to find out that it was given a number.
        self._set_number = getattr(self._kernel, "_set_arg_buf", self._kernel.set_arg)
        self._arguments = list(arguments)  # OpenCL does not keep the buffers alive
        for index, argument in enumerate(arguments):
            self.set(index, argument)

    @property
    def argument_count(self) -> int:
        """How many parameters it has in the source."""
        return int(self._kernel.num_args)

    def set(self, index: int, argument: Argument | GroupBytes) -> None:
        """Changes an argument. The caller keeps an array alive for as long as launches are to use it."""
        if isinstance(argument, DeviceArray):
            if argument.start:
                raise TypeError(
                    f"the kernel {self._name} cannot be given a section of a buffer, such as a packed plane"
                )
            self._kernel.set_arg(index, argument.buffer)
        elif isinstance(argument, GroupBytes):
            self._kernel.set_arg(index, argument)  # type: ignore[arg-type]  # pyopencl's stubs omit it
        else:
            self._set_number(index, int(argument).to_bytes(4, sys.byteorder, signed=True))

    def launch(self, size: tuple[int, ...], group: tuple[int, ...]) -> None:
        """Enqueues it, padded to whole work-groups."""
        event = cl.enqueue_nd_range_kernel(self._device.queue, self._kernel, _padded(size, group), group)
        self._device.note_launch(self._name, event)

    def launch_over_grid(self, width: int, height: int, worlds: int = 1) -> None:
        """Enqueues it with a work item for each span of each row of each world, in dimensions 0, 1 and 2."""
        self.launch((-(-width // self._span), height, worlds), self._grid_group)

    def launcher(self, width: int, height: int, worlds: int, index: int) -> Callable[[bytes], None]:
        """A quicker `launch_over_grid`, for repeating. It is given the bytes of the number that is argument `index`."""
        queue, kernel, name, group = self._device.queue, self._kernel, self._name, self._grid_group
        size = _padded((-(-width // self._span), height, worlds), group)
        set_number, enqueue, note_launch = self._set_number, cl.enqueue_nd_range_kernel, self._device.note_launch

        def launch(number: bytes) -> None:
            set_number(index, number)
            note_launch(name, enqueue(queue, kernel, size, group))

        return launch

    def launch_over_items(self, count: int, worlds: int = 1) -> None:
        """Enqueues it with a work item for each item, in dimension 0, of each world, in dimension 2."""
        if count:
            across, down = self._device.schedule.group
            self.launch((count, 1, worlds), (across * down, 1, 1))
