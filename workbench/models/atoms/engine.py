"""Runs a batch of worlds of atoms on a device, a work item for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.models.atoms.describing import describe_atom
from workbench.models.atoms.edits import EDITS
from workbench.models.atoms.memory import LISTS, Memory
from workbench.models.atoms.reactions import DIRECTIONS, OFFSETS, TYPE_NAMES
from workbench.models.atoms.state import TABLES, TOTALS, tiles_of
from workbench.sdk.declarations import Layer, Statistic, Statistics
from workbench.sdk.engine import DescribesSites, DrawsFigures
from workbench.sdk.figures import Discs
from workbench.sdk.inspection import Description, Node
from workbench.sdk.state import State, Table
from workbench.sdk.table_engine import TableEngineWithCells

_COLOURS = ("#4fb86a", "#999999", "#e69f00", "#56b4e9", "#dddddd", "#cc79a7", "#d55e00", "#aa4499")
_HEADINGS = np.array(OFFSETS, np.float32) / np.hypot(*np.array(OFFSETS, np.float32).T)[:, None]

CHANNELS = (
    Layer("grid", "Grid", "The cells that patterns read.", "categorical", ("even", "odd"), ("#15171b", "#1d2026")),
    Layer("atoms", "Atoms in the cell", "The atoms whose centres lie in the cell."),
)
TRAITS = (
    Layer("type", "Type", "The atom's type.", "categorical", TYPE_NAMES, _COLOURS),
    Layer("molecule", "Molecule", "The row of its molecule's first atom, from 1.", "categorical"),
    Layer("speed", "Speed", "In cells a step."),
    Layer("mass", "Molecule's mass", "The atoms in its molecule."),
    Layer("age", "Age", "The steps since it was made."),
    Layer("direction", "Direction", "Where it faces.", "categorical", DIRECTIONS),
)
STATISTICS = (
    Statistic("population", "Atoms.", "atoms"),
    Statistic("molecules", "Connected sets of atoms, lone ones included."),
    *(Statistic(name.replace(" ", "_"), f"Atoms of the type {kind}.", "atoms") for kind, name in enumerate(TYPE_NAMES)),
    *(Statistic(name, f"The {name} that there are now.") for name in LISTS[1:]),
    *(Statistic(name, f"{total.help} A total since tick 0.") for name, total in TOTALS.items()),
)


class AtomsEngine(TableEngineWithCells[Memory], DescribesSites, DrawsFigures):
    edits = EDITS

    def __init__(self, device: Device, states: Sequence[State]) -> None:
        self._least_room: dict[str, int] = {}
        super().__init__(device, states)

    def lay_out(self, states: Sequence[State]) -> Memory:
        return Memory(self.device, states, self._least_room)

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return memory.tables(world)

    def step(self, ticks: int) -> None:
        # A GPU's work item is slow, and a long launch would freeze the desktop.
        at_once = ticks if self.device.schedule.span > 1 else 1
        while ticks:
            memory = self.memory
            memory.keep_a_copy()
            for done in range(0, ticks, at_once):
                memory.advance(self.tick + done + 1, at_once)
            full = {LISTS[number - 1] for number in memory.desks()["full_list"].tolist() if number}
            if not full:
                self._tick += ticks
                return
            memory.return_to_the_copy()
            self._least_room |= {name: 4 * memory.room[name] for name in full}
            self.lay_out_afresh()

    def statistics(self) -> list[Statistics]:
        def values(desk: Any) -> list[Any]:
            return [desk["atoms"], desk["molecules"], *desk["of_type"], *(desk[name] for name in (*LISTS[1:], *TOTALS))]

        return [
            {one.name: int(value) for one, value in zip(STATISTICS, values(desk), strict=True)}
            for desk in self.memory.desks()
        ]

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        if name == "grid":
            return np.asarray((np.arange(self.height)[:, None] + np.arange(self.width)) % 2, np.float32)
        counts = np.bincount(self.cells(world, [])["tile"], minlength=self.width * self.height)
        return counts.astype(np.float32).reshape(self.height, self.width)

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        atoms = self.memory.records(world, "atoms")
        table = {name: column.decode_array(atoms[name]) for name, column in TABLES["atoms"].items()}
        table |= {name: atoms[name].astype(np.int64) for name in ("type", "direction")}
        table |= {"molecule": atoms["molecule"] + 1, "mass": atoms["mass"][atoms["molecule"]]}
        table |= {"speed": np.hypot(table["vx"], table["vy"]), "age": self.tick - table["birth_tick"]}
        tiles = tiles_of({axis: atoms[axis] for axis in "xy"}, self.headers[world].parameters)
        return {"tile": tiles, **{name: table[name] for name in (table if names is None else names)}}

    def figures(self, world: int) -> Discs:
        atoms, bonds = self.cells(world), self.memory.records(world, "bonds")
        places = np.stack([atoms["x"], atoms["y"]], axis=1, dtype=np.float32)
        pairs = np.stack([bonds["one"], bonds["other"]], axis=1)
        return Discs(atoms["id"], places, _HEADINGS[atoms["direction"]], atoms["mirrored"], pairs)

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        atoms, propulsions = (self.memory.records(world, name) for name in ("atoms", "propulsions"))
        for row in np.flatnonzero(atoms["id"] == cell):
            return describe_atom(atoms, int(row), propulsions, self.headers[world].parameters)
        (y, x), here = divmod(site, self.width), int(self.channel(world, "atoms").flat[site])
        return Description([Node("cell", f"{x}, {y}"), Node("atoms", here, "The atoms whose centres lie in it.")])
