"""One kernel of a built program, and the ways to launch it. A model uses `DeviceWorlds` instead."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable

import pyopencl as cl

from workbench.device.arrays import Argument, DeviceArray, OpenDevice

GroupBytes = cl.LocalMemory
"""An argument that gives each work-group so many bytes of local memory."""


@functools.lru_cache
def _padded(size: tuple[int, ...], group: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(-(-length // step) * step for length, step in zip(size, group, strict=True))


class Kernel:
    """A kernel with its arguments set, so that a launch costs microseconds. Numbers are passed as 32 bits."""

    def __init__(self, device: OpenDevice, program: cl.Program, name: str, *arguments: Argument) -> None:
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
