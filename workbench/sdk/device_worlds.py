"""The host's side of a `Program`: the arrays of a batch of worlds, and the kernels that are bound to them by name."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import Argument, DeviceArray
from workbench.device.device import Device
from workbench.device.kernel import GroupBytes, Kernel
from workbench.device.totals import Totals
from workbench.sdk.kernel_arguments import Array, Number, PerWorld, Shared, Sums
from workbench.sdk.packs import PLANE_SPACING, plane_spacing
from workbench.sdk.programs import Program


class DeviceWorlds:
    """A batch of worlds of one size on a device, laid out as a program declares.

        worlds = DeviceWorlds(device, PROGRAM, width, height, len(states))
        worlds.write(0, "grains", grains)
        worlds.set(tick=1)
        worlds.launch("topple")
        grains = worlds.read(0, "grains")

    It builds the program, and makes every `PerTile`, `PerWorld` and `Sums` that is not among the `given` arguments.
    A `Shared` array must be given, or `set` before the first launch. A mistake in a name or type raises TypeError.
    """

    def __init__(
        self, device: Device, program: Program, width: int, height: int, count: int, /, **given: Argument
    ) -> None:
        self.device = device
        self.width, self.height = width, height
        self.count = count
        """How many worlds there are."""
        self.arrays: dict[str, DeviceArray] = {}
        """Each array of the whole batch, by its name. Replace one only through `set`."""
        self.sums: dict[str, Totals] = {}
        """Each of the program's `Sums`, by its name."""
        self._program = program
        self._bound_program = program.for_a_gpu if device.schedule.span == 1 else program
        """The one that is built, and whose arguments the kernels have."""
        self._built = device.build(self._bound_program.source)
        self._places = {name: place for place, name in enumerate(self._bound_program.arguments)}
        self.numbers = {name: 0 for name, one in program.arguments.items() if isinstance(one, Number)}
        """The value of each `Number`, `tick` among them, by its name. Change one only through `set`."""
        self._kernels: dict[str, Kernel] = {}
        self._packs = self._make_packs() if self._bound_program is not program else {}

        self.set(width=width, height=height, **given)
        for name, declared in program.arguments.items():
            if isinstance(declared, Sums):
                self.sums[name] = Totals(device, declared.names, count)
                self.arrays[name] = self.sums[name].array
            elif isinstance(declared, PerWorld) and name not in given:
                if name not in self.arrays:
                    self.arrays[name] = DeviceArray(device, declared.dtype, count * self._length(name))
                if declared.fill is not None:
                    self.arrays[name].clear(declared.fill)

    def _make_packs(self) -> dict[str, Argument]:
        """Gives the arguments that stand for the packed planes, and puts each of those among the `arrays`."""
        tiles = self.count * self.width * self.height
        spacing = plane_spacing(tiles)
        arguments: dict[str, Argument] = {PLANE_SPACING.name: spacing}
        for pack, planes in self._program.packs.items():
            arguments[pack.name] = whole = DeviceArray(self.device, pack.dtype, spacing * len(planes))
            for place, plane in enumerate(planes):
                self.arrays[plane.name] = whole.section(spacing * place, tiles, plane.dtype)
        return arguments

    def set(self, **values: Argument) -> None:
        """Changes numbers, or replaces arrays, for every later launch of every kernel, as in `set(tick=5)`."""
        for name, value in values.items():
            if name in self.numbers and type(value) is int:  # as at every tick, so it is kept short
                self.numbers[name] = value
            else:
                self._keep(name, value)
            place = self._places[name]
            for kernel in self._kernels.values():
                kernel.set(place, value)

    def swap(self, one: str, other: str) -> None:
        """Exchanges two arrays of the same type, such as the plane that a tick reads and the one that it writes."""
        self.set(**{one: self.arrays[other], other: self.arrays[one]})

    def read(self, world: int, name: str) -> NDArray[Any]:
        """A copy of one world's part of a `PerTile` or `PerWorld` array, flat. It waits for earlier launches."""
        length = self._length(name)
        return self.arrays[name].read(world * length, length)

    def read_item(self, world: int, name: str, place: int) -> Any:
        """One item of that part, such as the value on one tile."""
        return self.arrays[name].read(world * self._length(name) + place, 1)[0]

    def write(self, world: int, name: str, values: NDArray[Any]) -> None:
        """Replaces one world's part of a `PerTile` or `PerWorld` array, with values that are cast to its type."""
        length = self._length(name)
        if values.size != length:
            raise TypeError(f"a world has {length} items of {name}, not {values.size}")
        self.arrays[name].write(values, world * length)

    def write_at(self, world: int, name: str, places: NDArray[Any], values: NDArray[Any], elsewhere: int = 0) -> None:
        """Replaces that part with these values at these places, such as the tiles of cells, and `elsewhere` else."""
        whole = np.full(self._length(name), elsewhere, self.arrays[name].dtype)
        whole[places] = values
        self.write(world, name, whole)

    def take(self, world: int, name: str, places: NDArray[Any]) -> NDArray[Any]:
        """The items at these places of that part, such as on some tiles. Only they leave the device."""
        return self.arrays[name].take(self._in_batch(world, name, places))

    def put(self, world: int, name: str, places: NDArray[Any], values: NDArray[Any] | int) -> None:
        """Sets the items at these distinct places of that part, and leaves the rest."""
        self.arrays[name].put(self._in_batch(world, name, places), values)

    def launch(self, kernel: str, /, **own: Argument) -> None:
        """Enqueues a kernel over every span of every world, as OPEN_SPAN expects, and returns at once.

        Give all of the kernel's `own_arguments`, if the program declares any. Launches run in their order.
        """
        self._bound(kernel, own).launch_over_grid(self.width, self.height, self.count)

    def launch_over_grid(self, kernel: str, width: int, height: int, worlds: int, /, **own: Argument) -> None:
        """As `launch`, but over the spans of a grid of another size, such as that of a world's blocks."""
        self._bound(kernel, own).launch_over_grid(width, height, worlds)

    def launch_ticks(self, kernels: Sequence[str], ticks: range, rows: int | None = None) -> None:
        """Launches these kernels in turn for each of these ticks, and leaves `tick` at the last.

        It costs the host less than `set` and `launch` do. `rows` is the grid's height, if that is not the world's.
        """
        grid = self.width, rows or self.height, self.count
        launchers = [self._bound(kernel, {}).launcher(*grid, self._places["tick"]) for kernel in kernels]
        for tick in ticks:
            number = tick.to_bytes(4, sys.byteorder)
            for launch in launchers:
                launch(number)
        if ticks:
            self.set(tick=ticks[-1])

    def launch_over_items(self, kernel: str, items: int, worlds: int = 1, /, **own: Argument) -> None:
        """As `launch`, but over the items of a list. `get_global_id(0)` is the item, and may lie beyond the last."""
        self._bound(kernel, own).launch_over_items(items, worlds)

    def _keep(self, name: str, value: Argument) -> None:
        declared = self._program.arguments.get(name)
        _check(name, declared, value)
        if name in self._program.packed_planes:
            raise TypeError(f"{name} is one of the packed planes, so it cannot be replaced")
        if not isinstance(value, DeviceArray):
            self.numbers[name] = value
        elif isinstance(declared, PerWorld) and value.size < self.count * self._length(name):
            raise TypeError(f"{name} needs {self.count * self._length(name)} items, not {value.size}")
        else:
            self.arrays[name] = value

    def _in_batch(self, world: int, name: str, places: NDArray[Any]) -> NDArray[np.int64]:
        """A `Shared` array is taken to have an equal part for each world, as a plane that is made on demand has."""
        is_shared = isinstance(self._program.arguments.get(name), Shared)
        length = self.arrays[name].size // self.count if is_shared else self._length(name)
        return world * length + places.astype(np.int64)

    def _length(self, name: str) -> int:
        declared = self._program.arguments.get(name)
        if not isinstance(declared, PerWorld):
            raise TypeError(f"the program declares no PerTile or PerWorld array called {name}")
        return declared.length(self.width * self.height, self.numbers)

    def _bound(self, name: str, own: dict[str, Argument]) -> Kernel:
        kernel = self._kernels.get(name) or self._make_kernel(name)
        declared = self._program.own_arguments.get(name, ())
        if own or declared:
            names = [argument.name for argument in declared]
            if own.keys() != set(names):
                raise TypeError(f"the kernel {name} takes {names} of its own, but was given {list(own)}")
            for place, argument in enumerate(declared, len(self._places)):
                _check(argument.name, argument, own[argument.name])
                kernel.set(place, own[argument.name])
        return kernel

    def _make_kernel(self, name: str) -> Kernel:
        if name not in self._built.kernel_names.split(";"):
            raise TypeError(f"the program has no kernel called {name}")
        values: dict[str, Argument] = {**self.numbers, **self.arrays, **self._packs}
        if missing := [argument for argument in self._places if argument not in values]:
            raise TypeError(f"the kernel {name} cannot be launched before {', '.join(missing)} is set")
        kernel = Kernel(self.device, self._built, name)
        declared = len(self._places) + len(self._program.own_arguments.get(name, ()))
        if kernel.argument_count != declared + self._program.shares_world:
            raise TypeError(f"the kernel {name} must be written as {name}({self._program.macro_of(name)})")
        for argument, place in self._places.items():
            kernel.set(place, values[argument])
        if self._program.shares_world:
            kernel.set(declared, GroupBytes(self._bound_program.world_bytes))
        self._kernels[name] = kernel
        return kernel


def _check(name: str, declared: Number | Shared | PerWorld | Sums | None, value: Argument) -> None:
    if isinstance(declared, Number):
        if isinstance(value, DeviceArray):
            raise TypeError(f"{name} is a number, not an array")
    elif not isinstance(declared, Array):
        raise TypeError(f"the program declares no number or array called {name}")
    elif not isinstance(value, DeviceArray) or value.dtype != declared.dtype:
        raise TypeError(f"{name} must be a DeviceArray of {declared.dtype}")
