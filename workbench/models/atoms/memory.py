"""Writes a batch of worlds of atoms to a device, runs its kernels, and reads it back."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.models.atoms.parameters import rules_of
from workbench.models.atoms.program import CELL, COUNTS, EMPTY_CELL, LISTS, OUTSIDE, PARAMETER_RECORDS, PROGRAM, RULE
from workbench.models.atoms.reactions import (
    CENTRE,
    EMPTY,
    IGNORED,
    OCCUPIED,
    RULE_FIELDS,
    TYPES,
    Rule,
    entries,
    ring_entries,
    target_entry,
)
from workbench.models.atoms.tables import TABLES, TOTALS
from workbench.sdk.columns import NOBODY
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.field_values import encoded
from workbench.sdk.fields import Values
from workbench.sdk.state import State, Table, row_count

_LEAST_ROOM = 256

_TYPE_BITS = {symbol: 1 << place for place, symbol in enumerate(TYPES)}
_ACCEPTED = {**_TYPE_BITS, EMPTY: EMPTY_CELL, OCCUPIED: sum(_TYPE_BITS.values())}
"""For each symbol of a pattern, the bits of a cell's `holds` of which it needs one."""


def _rule_record(number: int, rule: Rule) -> tuple[object, ...]:
    # Types come first, since they fail most often.
    tests = sorted((_ACCEPTED[symbol], place) for place, symbol in enumerate(ring_entries(rule)) if symbol != IGNORED)
    unused = [(0, 0)] * (8 - len(tests))
    accepted, ring_places = zip(*tests, *unused, strict=True)
    at_target = target_entry(rule)
    old_type = TYPES.index(at_target) if at_target in TYPES else NOBODY
    return *encoded(RULE_FIELDS, rule).values(), number, old_type, len(tests), ring_places, accepted


def _rule_arrays(states: Sequence[State]) -> dict[str, NDArray[Any]]:
    records: list[tuple[object, ...]] = []
    first_rule = []
    for state in states:
        rules = list(enumerate(rules_of(state.parameters)))
        for symbol in TYPES:
            first_rule.append(len(records))
            records += [_rule_record(number, rule) for number, rule in rules if entries(rule)[CENTRE] == symbol]
        first_rule.append(len(records))
    return {"rules": np.array(records, RULE), "first_rule": np.array(first_rule, np.int32)}


def _list_records(states: Sequence[State], name: str, room: int) -> NDArray[Any]:
    records = np.zeros((len(states), room), LISTS[name])
    for own, state in zip(records, states, strict=True):
        for column, values in state.tables[name].items():
            own[column][: len(values)] = values
    return records


def _counts(states: Sequence[State]) -> NDArray[Any]:
    counts = np.zeros(len(states), COUNTS)
    for name in TOTALS:
        counts[name] = [state.tables["totals"][name][0] for state in states]
    for name in LISTS:
        counts[name] = [row_count(state.tables[name]) for state in states]
    counts["full_list"] = NOBODY
    return counts


def _empty_cells(worlds: int, width: int, height: int) -> NDArray[Any]:
    cells = np.zeros((worlds, height + 2, width + 2), CELL)
    cells["first_atom"] = NOBODY
    cells["holds"] = OUTSIDE
    cells["holds"][:, 1:-1, 1:-1] = EMPTY_CELL
    return cells


def new_world_bytes(parameters: Values) -> list[int]:
    """Only the grid counts here. The lists are checked when their lengths are known."""
    return [(parameters["width"] + 2) * (parameters["height"] + 2) * CELL.dtype.itemsize]


class Memory:
    """A batch on a device, with at least `least_room` rows for each of the lists that it names."""

    def __init__(self, device: Device, states: Sequence[State], least_room: Mapping[str, int]) -> None:
        width, height = states[0].parameters["width"], states[0].parameters["height"]
        longest = {name: max(row_count(state.tables[name]) for state in states) for name in LISTS}
        self.room = {name: max(least_room.get(name, _LEAST_ROOM), longest[name] * 5 // 4) for name in LISTS}
        with_copies = [2 * len(states) * self.room[name] * record.dtype.itemsize for name, record in LISTS.items()]
        device.require_memory("this world's atoms and signals", with_copies)

        arrays = {
            **{name: _list_records(states, name, room) for name, room in self.room.items()},
            **_rule_arrays(states),
            "counts": _counts(states),
            "cells": _empty_cells(len(states), width, height),
            "parameters": np.stack([PARAMETER_RECORDS.record(state.seed, state.parameters) for state in states]),
        }
        self._worlds = DeviceWorlds(
            device,
            PROGRAM,
            width,
            height,
            len(states),
            cell_count=(width + 2) * (height + 2),
            **{f"room_for_{name}": room for name, room in self.room.items()},
            **{name: device.upload(array) for name, array in arrays.items()},
        )
        self._copies = {name: DeviceArray(device, arrays[name].dtype, arrays[name].size) for name in (*LISTS, "counts")}
        self._worlds.launch_over_items("prepare", len(states), worlds=len(states))

    def advance(self, first_tick: int, ticks: int) -> None:
        """Enqueues these steps. A world that finds a list full stops there, and is of no further use."""
        self._worlds.set(tick=first_tick)
        self._worlds.launch_over_items("advance", self._worlds.count, worlds=self._worlds.count, ticks=ticks)

    def full_lists(self) -> list[str]:
        """The names of the lists in which some world has found no room."""
        full = self.counts()["full_list"].tolist()
        return [name for number, name in enumerate(LISTS) if number in full]

    def keep_a_copy(self) -> None:
        """Of all that steps change, so that they can be run again."""
        for name, copy in self._copies.items():
            self._worlds.arrays[name].copy_to(copy)

    def return_to_the_copy(self) -> None:
        for name, copy in self._copies.items():
            copy.copy_to(self._worlds.arrays[name])

    def counts(self) -> NDArray[Any]:
        """Each world's record of COUNTS."""
        return self._worlds.arrays["counts"].read()

    def records(self, world: int, name: str) -> NDArray[Any]:
        """The rows in use of one of the LISTS."""
        rows = int(self._worlds.read_item(world, "counts", 0)[name])
        return self._worlds.arrays[name].read(world * self.room[name], rows)

    def first_atoms(self, count: int) -> NDArray[Any]:
        """The first rows of every world's atoms, in one read. A row that is not in use has the id NOBODY."""
        atoms = self._worlds.arrays["atoms"].read().reshape(self._worlds.count, -1)[:, :count]
        atoms["id"][np.arange(count) >= self.counts()["atoms"][:, None]] = NOBODY
        return atoms

    def tables(self, world: int) -> dict[str, Table]:
        """The tables of one world's state."""
        records = {name: self.records(world, name) for name in LISTS}
        records["bonds"] = np.sort(records["bonds"], order=["one", "other"])
        records["totals"] = self._worlds.read(world, "counts")
        return {name: {column: records[name][column].copy() for column in columns} for name, columns in TABLES.items()}
