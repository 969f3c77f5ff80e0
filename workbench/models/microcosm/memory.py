"""A batch's arrays on the device, and moving cells and molecules between them and the host's tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import Argument, DeviceArray
from workbench.device.device import Device
from workbench.device.reducing import census_bytes
from workbench.errors import InputError
from workbench.models.microcosm import counting, landscape_layout, layout
from workbench.models.microcosm.spares import Spares
from workbench.models.microcosm.tables import (
    ATOMS,
    CELL_FIELDS,
    ELEMENTS,
    ENZYME_SLOTS,
    ENZYME_TYPES,
    HOPS,
    MOST_ATOMS,
    combat_levels,
    enzyme_owners,
    molecule_sizes,
)
from workbench.models.microcosm.taxa import GENEALOGY
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.state import Table, row_count, select_rows

_ROWS_AT_ONCE = 1 << 19
"""Molecules cross in pieces, so that a large world needs little memory beyond its own."""


def _require_room(
    device: Device, width: int, height: int, worlds: int, atoms: int, old_pool: Sequence[int] = ()
) -> None:
    if atoms > MOST_ATOMS:
        raise InputError(f"that makes {atoms:,} atoms, and the most that can be held is {MOST_ATOMS:,}")
    what = f"a {width} × {height} world with {atoms:,} atoms"
    tiles = worlds * width * height
    device.require_memory(what, [*layout.array_bytes(tiles, atoms), *census_bytes(tiles), *old_pool])


class Memory(DeviceWorlds):
    def __init__(self, device: Device, width: int, height: int, worlds: int, atoms: int, tick: int) -> None:
        _require_room(device, width, height, worlds, atoms)
        super().__init__(device, layout.PROGRAM, width, height, worlds)
        self.set(
            tick=tick,
            molecules=DeviceArray(device, layout.MOLECULE, atoms),
            bodies=DeviceArray(device, layout.BODY, atoms),
            counters=device.upload(np.zeros(1, layout.EVENT_COUNTERS)),
            life_events=DeviceArray(device, layout.LIFE_EVENT, 0),
            reaction_events=DeviceArray(device, layout.REACTION_EVENT, 0),
            origins=DeviceArray(device, GENEALOGY.origin, 0),
            **landscape_layout.empty_arrays(device),
            **counting.idle_arguments(device),
        )
        self.tiles = width * height
        self.totals = self.sums["totals"]
        self._records_used = self._records_abandoned = 0
        self.spares = Spares(device)
        # The tick before this one, in 16 bits, is the furthest turn that there can be.
        self.arrays["next_turn"].write(np.full(worlds * self.tiles, (tick - 1) & 0xFFFF, np.uint16))

    @property
    def tick(self) -> int:
        return self.numbers["tick"]

    @property
    def is_counting(self) -> bool:
        """Whether its chemistry is being counted."""
        return bool(self.numbers["flow_room"])

    def run_on_tiles(self, kernel: str, world: int, tiles: NDArray[Any], **more: Argument) -> None:
        """Launches one of the kernels in exchange.cl, with a work item for each of these tiles."""
        chosen = self.device.upload(np.asarray(tiles, np.int32))
        self.launch_over_items(kernel, len(tiles), chosen_world=world, tiles=chosen, tile_count=len(tiles), **more)

    def lying_atoms(self, world: int) -> NDArray[Any]:
        """By element, then by tile."""
        return self.read(world, "atoms").reshape(len(ELEMENTS), -1)

    def _enzyme_places(self, world: int, cells: Table) -> Iterator[tuple[DeviceArray, NDArray[Any], NDArray[Any]]]:
        """Each array of enzymes' parts, with the rows of the table of enzymes that it holds, and their places in it."""
        owners = enzyme_owners(cells)
        slots = np.arange(len(owners)) - np.searchsorted(owners, owners)
        tiles = world * self.tiles + cells["tile"][owners].astype(np.int64)
        for name, held in {"enzyme_kinds": range(ENZYME_SLOTS), **layout.TUNING_SLOTS}.items():
            rows = np.flatnonzero((slots >= held.start) & (slots < held.stop))
            if len(rows):
                yield self.arrays[name], rows, tiles[rows] * len(held) + slots[rows] - held.start

    def read_cells(self, world: int, tiles: NDArray[Any]) -> tuple[Table, Table]:
        """The cells on these occupied tiles, and their enzymes."""
        cells = {"tile": tiles.astype(np.int32), **{name: self.take(world, name, tiles) for name in CELL_FIELDS}}
        count = int(cells["enzyme_count"].sum())
        kinds, tunings = np.empty(count, layout.ENZYME_KIND), np.empty(count, layout.ENZYME_TUNING)
        for array, rows, places in self._enzyme_places(world, cells):
            part = kinds if array.dtype == kinds.dtype else tunings
            part[rows] = array.take(places)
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
        own_numbers = np.sum([enzymes[name] for name in set(layout.OWN_NUMBERS.values())], axis=0)
        fields = {**enzymes, "own_number": own_numbers}
        for array, rows, places in self._enzyme_places(world, cells):
            records = np.zeros(len(places), array.dtype)
            for name in array.dtype.names or ():
                records[name] = fields[name][rows]
            array.put(places, records)
        self.put(world, "occupied", tiles, 1)
        self.put(world, "attack", tiles, combat_levels(cells, enzymes, "attackase"))
        self.put(world, "defense", tiles, combat_levels(cells, enzymes, "defensase"))
        self.put(world, "ready", tiles, layout.ALL_SLOTS)

    def _molecule_rows(self, world: int, tiles: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """How many molecules each tile has, and all their rows."""
        counts = np.empty(len(tiles), np.uint32)
        for first in range(0, len(tiles), _ROWS_AT_ONCE):
            piece = slice(first, first + _ROWS_AT_ONCE)
            counted = DeviceArray(self.device, np.uint32, len(tiles[piece]))
            self.run_on_tiles("count_molecules", world, tiles[piece], counts=counted)
            counts[piece] = counted.read()
        starts = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        rows = np.empty(starts[-1], layout.MOLECULE_ROW)
        full_at = np.searchsorted(starts, range(0, len(rows), _ROWS_AT_ONCE)).tolist()
        for first, end in pairwise(sorted({*full_at, *range(0, len(tiles), _ROWS_AT_ONCE), len(tiles)})):
            packed = DeviceArray(self.device, layout.MOLECULE_ROW, int(starts[end] - starts[first]))
            own_starts = self.device.upload((starts[first:end] - starts[first]).astype(np.uint32))
            self.run_on_tiles("read_molecules", world, tiles[first:end], starts=own_starts, rows=packed)
            rows[starts[first] : starts[end]] = packed.read()
        return counts, rows

    def read_molecules(self, world: int, tiles: NDArray[Any]) -> Table:
        """For each of these tiles in turn, the molecules on it and then those in its cell."""
        counts, rows = self._molecule_rows(world, tiles)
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
            self.arrays["atoms"].put((world * len(ELEMENTS) + element) * self.tiles + tiles.astype(np.int64), 0)
        self._records_abandoned += int(molecule_sizes(lying).sum())
        return lying

    @contextmanager
    def _keeping_makers(self) -> Iterator[None]:
        """Goes around a change of the molecules' records that keeps the order of every list."""
        if not self.is_counting:
            yield
            return
        counted = DeviceArray(self.device, np.uint32, self.tiles)
        self.run_on_tiles("count_molecules", 0, np.arange(self.tiles), counts=counted)
        counts = counted.read()
        starts = self.device.upload(np.cumsum(counts, dtype=np.uint32) - counts)
        kept = DeviceArray(self.device, counting.MAKER, int(counts.sum()))
        self.launch("carry_makers", starts=starts, kept=kept, restores=0)
        yield
        self.launch("carry_makers", starts=starts, kept=kept, restores=1)

    def _repack(self) -> None:
        """Lays the pool out afresh, without the records of cleared molecules."""
        worlds = [self.read_molecules(world, np.arange(self.tiles)) for world in range(self.count)]
        self.arrays["atoms"].clear()
        for name in ("lying", "held", "held_atoms"):
            self.arrays[name].clear(0xFF if name in layout.FULL_WHEN_EMPTY else 0)
        self._records_used = self._records_abandoned = 0
        self.spares = Spares(self.device)
        for world, molecules in enumerate(worlds):
            self.add_molecules(world, molecules)

    def reserve_records(self, atoms: int) -> None:
        """Makes room in the pool for this many more atoms, or refuses with the worlds unchanged."""
        if self._records_abandoned > self._records_used // 4:
            with self._keeping_makers():
                self._repack()
        self._grow_pool(atoms)

    @property
    def pool_size(self) -> int:
        return self.arrays["molecules"].size

    def claim_records(self, atoms: int) -> int:
        """Sets so many unused records aside, and returns the first. No molecule moves, so a tick may be under way."""
        self._grow_pool(atoms)
        self._records_used += atoms
        return self._records_used - atoms

    def _grow_pool(self, atoms: int) -> None:
        needed = self._records_used + atoms
        if needed > self.arrays["molecules"].size:
            # The old pool stays until the new one has been filled from it.
            old_pool = [self.arrays[name].buffer.size for name in ("molecules", "bodies")]
            _require_room(self.device, self.width, self.height, self.count, needed, old_pool)
            self.set(molecules=self.arrays["molecules"].grown(needed), bodies=self.arrays["bodies"].grown(needed))
            if self.is_counting:
                self.set(makers=self.arrays["makers"].grown(needed))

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
            self.run_on_tiles(
                "add_molecules", world, tiles, starts=self.device.upload(starts), rows=self.device.upload(rows)
            )
            self.device.finish()
