"""A batch's arrays on the device, and moving cells and molecules between them and the host's tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Argument, Device, DeviceArray, Kernel
from workbench.device.planes import Totals
from workbench.errors import InputError
from workbench.models.microcosm import layout
from workbench.models.microcosm.tables import (
    ATOMS,
    CELL_FIELDS,
    ELEMENTS,
    ENZYME_SLOTS,
    ENZYME_TYPES,
    HOPS,
    MOST_ATOMS,
    TOTALS,
)
from workbench.sdk.genealogy import ORIGIN
from workbench.sdk.state import Table, row_count, select_rows

_ROWS_AT_ONCE = 1 << 20
"""Molecules cross in pieces, so that a large world needs little memory beyond its own."""


def enzyme_owners(cells: Table) -> NDArray[Any]:
    """For each row of the enzyme table, its cell's row."""
    return np.repeat(np.arange(row_count(cells)), cells["enzyme_count"])


def combat_levels(cells: Table, enzymes: Table, enzyme_type: str) -> NDArray[Any]:
    levels = enzymes["combat_level"] * (enzymes["enzyme_type"] == ENZYME_TYPES.index(enzyme_type))
    return np.bincount(enzyme_owners(cells), levels, row_count(cells)).astype(np.uint16)


def molecule_sizes(molecules: Table) -> NDArray[np.int64]:
    return np.asarray(sum(molecules[name].astype(np.int64) for name in ATOMS))


class Memory:
    def __init__(self, device: Device, width: int, height: int, worlds: int, atoms: int, tick: int) -> None:
        self.device, self.width, self.height, self.worlds, self.tick = device, width, height, worlds, tick
        self.tiles = width * height
        self._require_room(atoms)
        self._program = device.build(layout.source())
        self.planes = {name: DeviceArray(device, dtype, worlds * self.tiles) for name, dtype in layout.PLANES.items()}
        self.atoms = DeviceArray(device, layout.ATOM_COUNT, worlds * len(ELEMENTS) * self.tiles)
        self.enzyme_kinds = DeviceArray(device, layout.ENZYME_KIND, worlds * self.tiles * ENZYME_SLOTS)
        self.enzyme_tunings = DeviceArray(device, layout.ENZYME_TUNING, worlds * self.tiles * ENZYME_SLOTS)
        self.molecules = DeviceArray(device, layout.MOLECULE, atoms)
        self.bodies = DeviceArray(device, layout.BODY, atoms)
        self._records_used = self._records_abandoned = 0
        self.totals = Totals(device, TOTALS, worlds)
        self.rules = DeviceArray(device, layout.RULES, worlds)
        self.desk = DeviceArray(device, layout.EVENT_COUNTERS, 1)
        self.life_events = DeviceArray(device, layout.LIFE_EVENT, 0)
        self.reaction_events = DeviceArray(device, layout.REACTION_EVENT, 0)
        self.origins = DeviceArray(device, ORIGIN, 0)

        self.desk.clear()
        self.atoms.clear()
        for name, plane in self.planes.items():
            plane.clear(0xFF if name in layout.FULL_WHEN_EMPTY else 0)
        # The tick before this one, in 16 bits, is the furthest turn that there can be.
        self.planes["next_turn"].write(np.full(worlds * self.tiles, (tick - 1) & 0xFFFF, np.uint16))

    def _require_room(self, atoms: int) -> None:
        if atoms > MOST_ATOMS:
            raise InputError(f"that makes {atoms:,} atoms, and the most that can be held is {MOST_ATOMS:,}")
        what = f"a {self.width} × {self.height} world with {atoms:,} atoms"
        self.device.require_memory(what, layout.array_bytes(self.worlds * self.tiles, atoms))

    def kernel(self, name: str, *arguments: Argument) -> Kernel:
        """A kernel that takes WORLD_ARGUMENTS and then these. It is stale once an array is replaced."""
        shared: list[Argument] = [self.tick, self.width, self.height, *self.planes.values(), self.atoms]
        shared += [self.enzyme_kinds, self.enzyme_tunings, self.molecules, self.bodies]
        shared += [self.totals.array, self.rules, self.desk, self.life_events, self.reaction_events, self.origins]
        return self.device.kernel(self._program, name, *shared, *arguments)

    def run_on_tiles(self, name: str, world: int, tiles: NDArray[Any], *arguments: Argument) -> None:
        chosen = self.device.upload(np.asarray(tiles, np.int32))
        self.kernel(name, world, chosen, len(tiles), *arguments).launch_over_items(len(tiles))

    def plane(self, world: int, name: str) -> NDArray[Any]:
        return self.planes[name].read(world * self.tiles, self.tiles)

    def take(self, world: int, name: str, tiles: NDArray[Any]) -> NDArray[Any]:
        return self.planes[name].take(world * self.tiles + tiles.astype(np.int64))

    def put(self, world: int, name: str, tiles: NDArray[Any], values: NDArray[Any] | int) -> None:
        self.planes[name].put(world * self.tiles + tiles.astype(np.int64), values)

    def lying_atoms(self, world: int) -> NDArray[Any]:
        """By element, then by tile."""
        size = len(ELEMENTS) * self.tiles
        return self.atoms.read(world * size, size).reshape(len(ELEMENTS), -1)

    def _enzyme_places(self, world: int, cells: Table) -> NDArray[Any]:
        owners = enzyme_owners(cells)
        slots = np.arange(len(owners)) - np.searchsorted(owners, owners)
        return np.asarray((world * self.tiles + cells["tile"][owners].astype(np.int64)) * ENZYME_SLOTS + slots)

    def read_cells(self, world: int, tiles: NDArray[Any]) -> tuple[Table, Table]:
        """The cells on these occupied tiles, and their enzymes."""
        cells = {"tile": tiles.astype(np.int32), **{name: self.take(world, name, tiles) for name in CELL_FIELDS}}
        places = self._enzyme_places(world, cells)
        kinds, tunings = self.enzyme_kinds.take(places), self.enzyme_tunings.take(places)
        enzymes = {name: kinds[name].copy() for name in layout.KIND_MEMBERS}
        enzymes |= {name: tunings[name].copy() for name in layout.TUNING_MEMBERS}
        for name in dict.fromkeys(layout.OWN_NUMBERS.values()):
            has_it = np.array([layout.OWN_NUMBERS[enzyme_type] == name for enzyme_type in ENZYME_TYPES])
            enzymes[name] = tunings["own_number"] * has_it[kinds["enzyme_type"]]
        return cells, enzymes

    def write_cells(self, world: int, cells: Table, enzymes: Table) -> None:
        """Places or overwrites cells. The molecules that they hold are left alone."""
        tiles = cells["tile"]
        for name in CELL_FIELDS:
            self.put(world, name, tiles, cells[name])
        places = self._enzyme_places(world, cells)
        fields = {**enzymes, "own_number": sum(enzymes[name] for name in set(layout.OWN_NUMBERS.values()))}
        for array in (self.enzyme_kinds, self.enzyme_tunings):
            records = np.zeros(len(places), array.dtype)
            for name in array.dtype.names or ():
                records[name] = fields[name]
            array.put(places, records)
        self.put(world, "occupied", tiles, 1)
        self.put(world, "attack", tiles, combat_levels(cells, enzymes, "attackase"))
        self.put(world, "defense", tiles, combat_levels(cells, enzymes, "defensase"))
        self.put(world, "ready", tiles, layout.ALL_SLOTS)

    def read_molecules(self, world: int, tiles: NDArray[Any]) -> Table:
        """For each of these tiles in turn, the molecules on it and then those in its cell."""
        counted = DeviceArray(self.device, np.uint32, len(tiles))
        self.run_on_tiles("count_molecules", world, tiles, counted)
        counts = counted.read()
        starts = np.cumsum(counts, dtype=np.uint32) - counts
        packed = DeviceArray(self.device, layout.MOLECULE_ROW, int(counts.sum()))
        self.run_on_tiles("read_molecules", world, tiles, self.device.upload(starts), packed)
        rows = packed.read()
        held = rows["last_hop"] == layout.HELD
        return {
            "tile": np.repeat(tiles.astype(np.int32), counts),
            "held": held.astype(np.uint8),
            **{name: rows["atoms"][:, element].copy() for element, name in enumerate(ATOMS)},
            "bond_multiplier": rows["bond_multiplier"].copy(),
            "wait": (rows["turn"] - np.uint16(self.tick & 0xFFFF)) * ~held,
            "last_hop": np.minimum(rows["last_hop"], HOPS.index("none")),
        }

    def clear_tiles(self, world: int, tiles: NDArray[Any]) -> Table:
        """Removes the molecules lying on these tiles, and returns them."""
        molecules = self.read_molecules(world, tiles)
        lying = select_rows(molecules, molecules["held"] == 0)
        self.put(world, "lying", tiles, layout.NO_RECORD)
        for element in range(len(ELEMENTS)):
            self.atoms.put((world * len(ELEMENTS) + element) * self.tiles + tiles.astype(np.int64), 0)
        self._records_abandoned += int(molecule_sizes(lying).sum())
        return lying

    def _repack(self) -> None:
        """Lays the pool out afresh, without the records of cleared molecules."""
        worlds = [self.read_molecules(world, np.arange(self.tiles)) for world in range(self.worlds)]
        self.atoms.clear()
        for name in ("lying", "held", "held_atoms"):
            self.planes[name].clear(0xFF if name in layout.FULL_WHEN_EMPTY else 0)
        self._records_used = self._records_abandoned = 0
        for world, molecules in enumerate(worlds):
            self.add_molecules(world, molecules)

    def reserve_records(self, atoms: int) -> None:
        """Makes room in the pool for this many more atoms, or refuses with the worlds unchanged."""
        if self._records_abandoned > self._records_used // 4:
            self._repack()
        needed = self._records_used + atoms
        if needed > self.molecules.size:
            self._require_room(needed)
            self.molecules, self.bodies = self.molecules.grown(needed), self.bodies.grown(needed)

    def add_molecules(self, world: int, molecules: Table) -> None:
        """Adds molecules, sorted by tile, in front of those already there. Their records must be reserved."""
        # Backward, so that a tile whose molecules fall into two pieces keeps their order.
        for first in reversed(range(0, row_count(molecules), _ROWS_AT_ONCE)):
            piece = select_rows(molecules, slice(first, first + _ROWS_AT_ONCE))
            sizes = molecule_sizes(piece)
            rows = np.zeros(len(sizes), layout.MOLECULE_ROW)
            for element, name in enumerate(ATOMS):
                rows["atoms"][:, element] = piece[name]
            rows["bond_multiplier"] = piece["bond_multiplier"]
            rows["turn"] = piece["wait"] + np.uint16(self.tick & 0xFFFF)
            rows["last_hop"] = np.where(piece["held"], layout.HELD, piece["last_hop"])
            rows["record"] = self._records_used + np.cumsum(sizes) - sizes
            self._records_used += int(sizes.sum())
            starts = np.flatnonzero(np.diff(piece["tile"], prepend=-1, append=-1)).astype(np.uint32)
            tiles = piece["tile"][starts[:-1]]
            self.run_on_tiles("add_molecules", world, tiles, self.device.upload(starts), self.device.upload(rows))
            self.device.finish()
