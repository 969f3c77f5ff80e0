"""An open OpenCL device: its queue, its programs, and all that passes to and from it."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from workbench.device import arrays
from workbench.device.arrays import Argument, DeviceArray, Part
from workbench.device.building import build_program
from workbench.device.kernel import Kernel
from workbench.device.limits import room_under_limits
from workbench.device.schedule import Schedule
from workbench.device.traffic import Traffic
from workbench.errors import DeviceError, DeviceLostError

BATCH_TILES_ON_A_CPU = 2**16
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


def _schedule_suiting(device: cl.Device) -> Schedule:
    # llvmpipe is a CPU, but runs work items side by side in vector lanes as a GPU does.
    if device.type & cl.device_type.CPU and not is_llvmpipe(device):
        return Schedule(span=512, group=(1, 1))
    return Schedule(span=1, group=(32, 2))


class Device:
    """An open OpenCL device with one queue, so all that is enqueued on it happens in order."""

    def __init__(self, device: cl.Device, schedule: Schedule | None = None, *, profile: bool = False) -> None:
        self.handle = device
        self.name = name_of(device)
        self.schedule = schedule or _schedule_suiting(device)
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
        total = sum(array_bytes) + min(arrays.TRANSFER_BYTES, 2 * sum(array_bytes))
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

    def launch_array_kernel(self, name: str, items: int, *arguments: Argument) -> None:
        """Enqueues a kernel of common/indexed.cl. They are kept, as making one takes far longer than a launch."""
        with self._array_kernels_lock:  # Runs on several threads may share this device.
            if name not in self._array_kernels:
                self._array_kernels[name] = Kernel(self, self.build(kernel_source("common/indexed.cl")), name)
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
