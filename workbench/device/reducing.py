"""Reduces a batch's arrays on the device, so that little is read. kernels/common/reducing.cl is the other side."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray, OpenDevice, Part
from workbench.device.device import kernel_source
from workbench.device.kernel import Kernel
from workbench.device.lists import ListReader
from workbench.device.structs import Struct, c_constants, c_struct, numbered

Way = Literal["sum", "least", "most"]
_WAYS: tuple[Way, ...] = ("sum", "least", "most")
_ROWS_PER_FOLD = 64

_SLOT = Struct("Slot", [("value", "u4"), ("items", "u4")])
_HEADER = Struct("Header", [("listed", "u4"), ("overflowed", "u4")])
_COUNTED = Struct("Counted", [("world", "u4"), ("value", "u4"), ("items", "u4")])
_FIRST_SLOTS = 256
_MOST_PROBES = 256
_ITEMS_PER_TILE_OF_A_SPAN = 16
_FIRST_WORLD_ARGUMENT = 4


@functools.cache
def source() -> str:
    """The whole of its OpenCL C."""
    structs = "".join(c_struct(one.name, one.dtype) for one in (_SLOT, _HEADER, _COUNTED))
    return c_constants(numbered(_WAYS, "FOLD_")) + structs + kernel_source("common/reducing.cl")


class RowFolder:
    """Folds each world's rows of 64-bit numbers into one. `ways` says what is wanted of each column."""

    def __init__(self, table: DeviceArray, worlds: int, rows: int, ways: Sequence[Way]) -> None:
        device, columns = table.device, len(ways)
        numbered_ways = device.upload(np.array([_WAYS.index(way) for way in ways], np.uint8))
        self._worlds = worlds
        self._passes: list[tuple[Kernel, int]] = []
        while rows > 1:
            folds = -(-rows // _ROWS_PER_FOLD)
            folded = DeviceArray(device, table.dtype, worlds * folds * columns * 8 // table.dtype.itemsize)
            arguments = table, folded, numbered_ways, columns, rows, folds
            self._passes.append((Kernel(device, device.build(source()), "fold_rows", *arguments), folds * columns))
            table, rows = folded, folds
        self._result = table.part()

    def fold(self) -> Part:
        """Enqueues it, and gives what to read: a row for each world, of the table's type."""
        for kernel, items in self._passes:
            kernel.launch_over_items(items, self._worlds)
        return self._result


def _chunk(device: OpenDevice) -> int:
    """The neighbouring items that a work item counts."""
    return _ITEMS_PER_TILE_OF_A_SPAN * device.schedule.span


class ValueCounter:
    """Counts how often each value but 0 occurs in each world's part of an array of `u4`."""

    def __init__(self, values: DeviceArray, worlds: int) -> None:
        self._values, self._worlds = values, worlds
        self._length = values.size // worlds
        self._reader = ListReader()
        self._make_tables(_FIRST_SLOTS)

    def count(self, *others: Part) -> tuple[list[dict[int, int]], list[NDArray[Any]]]:
        """Gives each world's count for each of its values, and what it read of `others` in the same wait."""
        device = self._values.device
        while True:
            self._counting.launch_over_items(-(-self._length // _chunk(device)), self._worlds)
            self._listing.launch_over_items(self._slots, self._worlds)
            likely = self._reader.likely_part(self._list)
            header, beginning, *also_read = device.read_together(self._header.part(), likely, *others)
            listed, overflowed = header.item()
            if not overflowed:
                break
            self._make_tables(8 * self._slots)
        counts: list[dict[int, int]] = [{} for _ in range(self._worlds)]
        for world, value, items in self._reader.completed(beginning, listed).tolist():
            counts[world][value] = items
        if 2 * (most := max(map(len, counts))) > self._slots:  # A crowded table is slow.
            self._make_tables(4 * most)
        return counts, also_read

    def _make_tables(self, slots: int) -> None:
        device, program = self._values.device, self._values.device.build(source())
        self._slots = slots = min(slots, 2 * self._length)
        tables = DeviceArray(device, _SLOT, self._worlds * slots)
        tables.clear()
        self._header = device.upload(np.zeros(1, _HEADER))
        self._list = DeviceArray(device, _COUNTED, self._worlds * slots)
        probes = slots if slots == 2 * self._length else _MOST_PROBES  # The largest table must never give up.
        shared = tables, slots, self._header
        self._counting = Kernel(
            device, program, "count_values", *shared, self._values, self._length, _chunk(device), probes
        )
        self._listing = Kernel(device, program, "list_counts", *shared, self._list)


def census_bytes(kinds: int) -> list[int]:
    """The most that counting this many taxa takes: the arrays of a NameCounter, and a size for as many lineages."""
    room = kinds * 5 // 4
    return [8 * room, 8 * room, 4 * room, 4 * kinds]


class NameCounter:
    """Counts the items that bear each of some names, such as the cells of each taxon, with one read.

    `borne` is an array of `i8` with an equal part for each world. An item counts if its byte in `marks` is `counted`.
    """

    def __init__(self, borne: DeviceArray, worlds: int, marks: DeviceArray, counted: range) -> None:
        self._device = device = borne.device
        self._length = borne.size // worlds
        self._items = borne, self._length, _chunk(device), marks, counted.start, counted.stop - 1
        self._bounds = DeviceArray(device, np.uint32, worlds + 1)
        self._make_room(0)

    def count(self, first_world: int, names: Sequence[NDArray[np.int64]]) -> list[NDArray[np.uint32]]:
        """`names` are distinct ones for each world from this one on. It gives a count for each, in their order."""
        bounds = [0, *itertools.accumulate(map(len, names))]
        if bounds[-1] > self._names.size:
            self._make_room(bounds[-1] * 5 // 4)
        self._bounds.write(np.array(bounds))
        self._names.write(names[0] if len(names) == 1 else np.concatenate(names))
        self._tables.section(0, 2 * bounds[-1], np.uint32).clear()
        self._indexing.launch_over_items(max(map(len, names)), len(names))
        self._counting.set(_FIRST_WORLD_ARGUMENT, first_world)
        self._counting.launch_over_items(-(-self._length // _chunk(self._device)), len(names))
        counts = self._counts.read(0, bounds[-1])
        return [counts[first:end] for first, end in itertools.pairwise(bounds)]

    def _make_room(self, names: int) -> None:
        device, program = self._device, self._device.build(source())
        self._names = DeviceArray(device, np.int64, names)
        self._tables = DeviceArray(device, np.uint32, 2 * names)
        self._counts = DeviceArray(device, np.uint32, names)
        shared = self._bounds, self._names, self._tables, self._counts
        self._indexing = Kernel(device, program, "index_names", *shared)
        self._counting = Kernel(device, program, "count_names", *shared, 0, *self._items)
