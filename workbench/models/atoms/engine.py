"""Runs a batch of worlds of atoms on a device, a work item for each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.models.atoms.describing import describe_atom
from workbench.models.atoms.edits import EDITS
from workbench.models.atoms.memory import Memory
from workbench.models.atoms.reactions import OFFSETS
from workbench.models.atoms.statistics import statistics_from
from workbench.models.atoms.tables import TABLES, tiles_of
from workbench.sdk.declarations import Statistics
from workbench.sdk.engine import DescribesSites, DrawsFigures
from workbench.sdk.figures import Discs
from workbench.sdk.inspection import Description, Node
from workbench.sdk.state import State, Table
from workbench.sdk.table_engine import TableEngineWithCells

_HEADINGS = np.array(OFFSETS, np.float32) / np.hypot(*np.array(OFFSETS, np.float32).T)[:, None]
"""A unit vector for each direction."""


class AtomsEngine(TableEngineWithCells[Memory], DescribesSites, DrawsFigures):
    """Its "cells" are the atoms, and its sites the cells of the grid, each of which may hold several."""

    edits = EDITS

    def __init__(self, device: Device, states: Sequence[State]) -> None:
        self._least_room: dict[str, int] = {}
        super().__init__(device, states)

    def lay_out(self, states: Sequence[State]) -> Memory:
        return Memory(self.device, states, self._least_room)

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return memory.tables(world)

    def step(self, ticks: int) -> None:
        if not ticks:
            return
        while full := self._try_steps(ticks):
            self.memory.return_to_the_copy()
            self._least_room |= {name: 4 * self.memory.room[name] for name in full}
            self.lay_out_afresh()
        self._tick += ticks

    def _try_steps(self, ticks: int) -> list[str]:
        """Gives the lists that were too short for them."""
        # A GPU's work item is slow, and a long launch would freeze the desktop.
        at_once = ticks if self.device.schedule.span > 1 else 1
        memory = self.memory
        memory.keep_a_copy()
        for done in range(0, ticks, at_once):
            memory.advance(self.tick + done + 1, at_once)
        return memory.full_lists()

    def statistics(self) -> list[Statistics]:
        return [statistics_from(counts) for counts in self.memory.counts()]

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        if name == "grid":
            return np.asarray((np.arange(self.height)[:, None] + np.arange(self.width)) % 2, np.float32)
        counts = np.bincount(self.cells(world, [])["tile"], minlength=self.width * self.height)
        return counts.astype(np.float32).reshape(self.height, self.width)

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        atoms = self.memory.records(world, "atoms")
        table = {name: column.decode_array(atoms[name]) for name, column in TABLES["atoms"].items()}
        table |= {
            "type": atoms["type"].astype(np.int64),
            "direction": atoms["direction"].astype(np.int64),
            "molecule": atoms["molecule"] + 1,
            "mass": atoms["mass"][atoms["molecule"]],
            "speed": np.hypot(table["vx"], table["vy"]),
            "age": self.tick - table["birth_tick"],
        }
        tiles = tiles_of({axis: atoms[axis] for axis in "xy"}, self.headers[world].parameters)
        return {"tile": tiles, **{name: table[name] for name in (table if names is None else names)}}

    def figures(self, world: int) -> Discs:
        atoms = self.cells(world)
        bonds = self.memory.records(world, "bonds")
        places = np.stack([atoms["x"], atoms["y"]], axis=1, dtype=np.float32)
        pairs = np.stack([bonds["one"], bonds["other"]], axis=1)
        return Discs(atoms["id"], places, _HEADINGS[atoms["direction"]], atoms["mirrored"], pairs)

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        atoms = self.memory.records(world, "atoms")
        rows = np.flatnonzero(atoms["id"] == cell)
        if len(rows):
            bonds, propulsions = (self.memory.records(world, name) for name in ("bonds", "propulsions"))
            return describe_atom(atoms, int(rows[0]), bonds, propulsions, self.headers[world].parameters)
        y, x = divmod(site, self.width)
        here = int(self.channel(world, "atoms")[y, x])
        return Description([Node("cell", f"{x}, {y}"), Node("atoms", here, "The atoms whose centres lie in it.")])
