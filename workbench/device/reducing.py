"""Reduces a batch's arrays on the device, so that little is read. kernels/common/reducing.cl is the other side."""

import functools
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import DeviceArray, Kernel, Part, kernel_source
from workbench.device.lists import ListReader
from workbench.device.structs import Struct, c_constants, c_struct, numbered

Way = Literal["sum", "least", "most"]
_WAYS: tuple[Way, ...] = ("sum", "least", "most")
_ROWS_PER_FOLD = 64

_SLOT = Struct("Slot", [("owner", "u4"), ("items", "u4")])
"""Of a hash table. Its owner is one more than the place of an item that has its value."""
_HEADER = Struct("Header", [("listed", "u4"), ("overflowed", "u4")])
_COUNTED = Struct("Counted", [("value", "i8"), ("items", "u4"), ("world", "u4")])
_FIRST_SLOTS = 256
_MOST_PROBES = 256
_ITEMS_PER_TILE_OF_A_SPAN = 16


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
            self._passes.append((device.kernel(device.build(source()), "fold_rows", *arguments), folds * columns))
            table, rows = folded, folds
        self._result = table.part()

    def fold(self) -> Part:
        """Enqueues it, and gives what to read: a row for each world, of the table's type."""
        for kernel, items in self._passes:
            kernel.launch_over_items(items, self._worlds)
        return self._result


class Counts(NamedTuple):
    """One world's distinct values, in any order, and how many items have each."""

    values: NDArray[np.int64]
    items: NDArray[Any]


class Marks(NamedTuple):
    """A byte for each item. Those whose byte is in the range are counted."""

    array: DeviceArray
    counted: range


class ValueCounter:
    """Counts each world's distinct values in an array of `u4` or `i8`: those with certain marks, or else all but 0."""

    def __init__(self, values: DeviceArray, worlds: int, marks: Marks | None = None) -> None:
        self._values, self._worlds, self._marks = values, worlds, marks
        self._length = values.size // worlds
        self._chunk = _ITEMS_PER_TILE_OF_A_SPAN * values.device.schedule.span
        self._reader = ListReader()
        self._make_tables(_FIRST_SLOTS)

    def count(self, *others: Part) -> tuple[list[Counts], list[NDArray[Any]]]:
        """Gives each world's counts, and what it read of `others` in the same wait."""
        device = self._values.device
        while True:
            self._counting.launch_over_items(-(-self._length // self._chunk), self._worlds)
            self._listing.launch_over_items(self._slots, self._worlds)
            likely = self._reader.likely_part(self._list)
            header, beginning, *also_read = device.read_together(self._header.part(), likely, *others)
            listed, overflowed = header.item()
            if not overflowed:
                break
            self._make_tables(8 * self._slots)
        counts = self._by_world(self._reader.completed(beginning, listed))
        most = max(len(own.values) for own in counts)
        if 2 * most > self._slots:  # A crowded table is slow.
            self._make_tables(4 * most)
        return counts, also_read

    def _by_world(self, entries: NDArray[Any]) -> list[Counts]:
        if self._worlds == 1:
            return [Counts(entries["value"], entries["items"])]
        entries = entries[np.argsort(entries["world"])]
        parts = np.split(entries, np.searchsorted(entries["world"], np.arange(1, self._worlds)))
        return [Counts(part["value"], part["items"]) for part in parts]

    def _make_tables(self, slots: int) -> None:
        values, device = self._values, self._values.device
        self._slots = slots = min(slots, 2 * self._length)
        tables = DeviceArray(device, _SLOT, self._worlds * slots)
        tables.clear()
        self._header = device.upload(np.zeros(1, _HEADER))
        self._list = DeviceArray(device, _COUNTED, self._worlds * min(slots, self._length))
        shared = values, values.dtype.itemsize == 8, self._length, tables, slots, self._header
        probes = slots if slots == 2 * self._length else _MOST_PROBES  # The largest table must never give up.
        marks, counted = self._marks or (values, range(0))
        chosen = self._marks is not None, marks, counted.start, counted.stop - 1
        program = device.build(source())
        self._counting = device.kernel(program, "count_values", *shared, probes, self._chunk, *chosen)
        self._listing = device.kernel(program, "list_counts", *shared, self._list)


def counter_bytes(length: int) -> list[int]:
    """The most that a ValueCounter's arrays can take, for this many items in all."""
    return [2 * length * _SLOT.dtype.itemsize, length * _COUNTED.dtype.itemsize]
