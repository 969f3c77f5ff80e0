"""Runs a batch of worlds of plants on a device."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import DeviceArray
from workbench.device.planes import Totals
from workbench.models.plants.bodies import carries_genes, organisms
from workbench.models.plants.describing import describe
from workbench.models.plants.edits import EDITS
from workbench.models.plants.layers import CHANNELS
from workbench.models.plants.memory import CENSUS, Memory
from workbench.models.plants.parameters import PARAMETERS, UNIT
from workbench.models.plants.tables import CELL_FIELDS, REPORTED_TOTALS, TYPES, WALL, WOOD
from workbench.sdk.declarations import Statistic, Statistics
from workbench.sdk.engine import DescribesSites, DrawsFigures, TracesTaxa
from workbench.sdk.fields import encoded
from workbench.sdk.figures import Stems
from workbench.sdk.genealogy import MARKS, Origins
from workbench.sdk.inspection import Description, Node
from workbench.sdk.state import State, Table
from workbench.sdk.table_engine import TableEngineWithCells

TICK_KERNELS = (
    "decide",
    "bite",
    "shoot",
    "withdraw",
    "deposit_and_award",
    "place",
    "send",
    "link",
    "recycle",
    "store_mutants",
)
_PLURALS = dict(zip(TYPES, ("sprouts", "leaves", "antennas", "roots", "wood", "seeds"), strict=True))

STATISTICS = (
    Statistic("population", "Living cells.", "cells"),
    Statistic("occupancy", "The share of tiles with a cell."),
    Statistic("organisms", "Cells with no parent: each is the base of a plant, or alone."),
    Statistic("clans", "Clans with a living cell."),
    Statistic("dominant_clan_share", "The largest clan's share of the cells."),
    *(Statistic(plural, f"Cells of the type {name}.", "cells") for name, plural in _PLURALS.items()),
    Statistic("walls", "Tiles that are walls."),
    Statistic("mean_energy", "The mean energy of the cells.", "energy"),
    *(Statistic(f"mean_{soil}", f"The mean {soil} of the tiles.") for soil in ("organic", "charge")),
    *(
        Statistic(f"{soil}_poisoned", f"The share of tiles that {soil} poisons.", "share")
        for soil in ("organic", "charge")
    ),
    *(Statistic(name, f"{total.help} A total since tick 0.") for name, total in REPORTED_TOTALS.items()),
)


class PlantsEngine(TableEngineWithCells[Memory], TracesTaxa, DescribesSites, DrawsFigures):
    edits = EDITS
    _origins: Origins | None = None

    def lay_out(self, states: Sequence[State]) -> Memory:
        memory = Memory(self.device, states)
        self._tick_kernels = [memory.kernel(name) for name in TICK_KERNELS]
        return memory

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return memory.tables(world)

    def step(self, ticks: int) -> None:
        goal = self.tick + ticks
        while self.tick < goal:
            memory = self.memory
            for tick in range(self.tick + 1, goal + 1):
                for kernel in self._tick_kernels:
                    memory.launch(kernel, tick)
            full_at = memory.make_room_for_mutants()
            self._tick = full_at or goal
            if self._origins:
                self._origins.add(memory.take_origins())
            if full_at:
                self.lay_out_afresh()  # without the genomes that have died out
        self.device.finish()

    def statistics(self) -> list[Statistics]:
        memory = self.memory
        totals = memory.totals.read_all()
        clans = 1 + max(total["clans_founded"] for total in totals)
        census, sizes = (
            Totals(self.device, CENSUS, memory.worlds),
            DeviceArray(self.device, np.uint32, memory.worlds * clans),
        )
        sizes.clear()
        memory.launch(memory.kernel("take_census", census.array, sizes, clans), self.tick)
        by_world = enumerate(sizes.read().reshape(memory.worlds, -1))
        return [self._finish(census.read(world), own_sizes, totals[world]) for world, own_sizes in by_world]

    def _finish(self, census: dict[str, int], clan_sizes: NDArray[Any], totals: dict[str, int]) -> Statistics:
        population, tiles = sum(census[name] for name in TYPES), self.width * self.height
        return {
            "population": population,
            "occupancy": population / tiles,
            "organisms": census["lone"],
            "clans": int(np.count_nonzero(clan_sizes)),
            "dominant_clan_share": int(clan_sizes.max()) / population if population else None,
            **{plural: census[name] for name, plural in _PLURALS.items()},
            "walls": census["walls"],
            "mean_energy": census["energy"] / (population * UNIT) if population else None,
            "mean_organic": census["organic"] / tiles,
            "mean_charge": census["charge"] / (tiles * UNIT),
            **{name: census[name] / tiles for name in ("organic_poisoned", "charge_poisoned")},
            **{name: total.decode(totals[name]) for name, total in REPORTED_TOTALS.items()},
        }

    def _plane(self, world: int, name: str) -> NDArray[Any]:
        return self.memory.planes.read(world, name)

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        if name == "poison":
            rules = encoded(PARAMETERS, self.headers[world].parameters)
            organic, charge = (self._plane(world, soil) >= rules[f"{soil}_poison"] for soil in ("organic", "charge"))
            values = organic.view(np.uint8) + 2 * charge.view(np.uint8)
            values[self._plane(world, "type") == WALL] = CHANNELS[0].categories.index("wall")
        else:
            values = self._plane(world, name) / (UNIT if name == "charge" else 1)
        return np.asarray(values, np.float32).reshape(self.height, self.width)

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        tiles = np.flatnonzero(self._plane(world, "type") < WALL)

        def column(name: str) -> NDArray[Any]:
            if name == "organism":
                return organisms(tiles, self._plane(world, "parent")[tiles], self.headers[world].parameters)
            if name == "age":
                return np.asarray(self.tick - column("birth_tick"))
            stored = self._plane(world, name)[tiles]
            return stored.astype(np.int64) if name == "type" else CELL_FIELDS[name].decode_array(stored)

        return {
            "tile": tiles,
            **{name: column(name) for name in ([*CELL_FIELDS, "age", "organism"] if names is None else names)},
        }

    def figures(self, world: int) -> Stems:
        types, toward_parent = self._plane(world, "type"), 1 << self._plane(world, "parent") & 15
        bits = (self._plane(world, "children") | toward_parent | (types == WOOD).view(np.uint8) << 4) * (types < WALL)
        return Stems(bits.reshape(self.height, self.width))

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        def stored(name: str) -> int:
            return int(self.memory.planes.arrays[name].read(world * self.width * self.height + site, 1)[0])

        kind, (y, x) = stored("type"), divmod(site, self.width)
        soil = [Node("organic", stored("organic"), "O."), Node("charge", stored("charge") / UNIT, "C.")]
        tile = Node("tile", f"{x}, {y}" + " (wall)" * (kind == WALL), children=soil, expanded=kind >= WALL)
        fields = {name: field.decode(stored(name)) for name, field in CELL_FIELDS.items()} if kind < WALL else None
        genome = self.memory.genome_at(world, site) if carries_genes(np.array(kind)) else None
        return describe(tile, fields, genome, self.headers[world].parameters)

    def name_taxa(self, world: int, tiles: NDArray[Any], names: NDArray[np.int64]) -> NDArray[np.int64]:
        """A genome's identity already names its taxon."""
        self._origins = self._origins or Origins()
        return np.asarray(self._plane(world, "genome")[tiles])

    def taxa(self, world: int) -> NDArray[np.int64]:
        return np.compress(self._plane(world, "type") < WALL, self._plane(world, "genome"))

    def genotypes(self, world: int) -> Table:
        cells = self.cells(world, ["id", "clan", "genome"])
        marks = dict.fromkeys(MARKS, 0 * cells["genome"]) | {"mark_a": cells["genome"]}
        return {"id": cells["id"], "tile": cells["tile"], "kin": cells["clan"], **marks}

    def take_origins(self, world: int) -> Table:
        assert self._origins is not None
        return self._origins.take(world)
