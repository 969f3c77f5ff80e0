"""Runs a batch of worlds of plants on a device."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.plants.bodies import organisms
from workbench.models.plants.describing import describe
from workbench.models.plants.edits import EDITS
from workbench.models.plants.excerpts import PlantsExcerpt
from workbench.models.plants.memory import Memory
from workbench.models.plants.showing import PlantsShowing
from workbench.models.plants.statistics import measure
from workbench.models.plants.tables import CELL_FIELDS, WALL
from workbench.models.plants.taxa import GENEALOGY
from workbench.sdk.declarations import Statistics
from workbench.sdk.engine import DescribesSites, TracesTaxa
from workbench.sdk.flows import Chosen, CountsFlows, FlowCounter, not_counting
from workbench.sdk.genealogy import Origins
from workbench.sdk.inspection import Description
from workbench.sdk.locating import locate_on_device
from workbench.sdk.patches import Patch
from workbench.sdk.regions import Sites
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


class PlantsEngine(TableEngineWithCells[Memory], TracesTaxa, DescribesSites, PlantsShowing, CountsFlows):
    edits = EDITS
    _origins: Origins | None = None
    _counter: FlowCounter | None = None

    def lay_out(self, states: Sequence[State]) -> Memory:
        memory = Memory(self.device, states)
        if self._counter:
            self._counter.bind(memory)
        return memory

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return memory.tables(world)

    def excerpt(self, memory: Memory, world: int, sites: Sites) -> PlantsExcerpt:
        return PlantsExcerpt(memory, world, sites, self.headers[world].parameters)

    def step(self, ticks: int) -> None:
        goal = self.tick + ticks
        while self.tick < goal:
            memory = self.memory
            memory.launch_ticks(TICK_KERNELS, range(self.tick + 1, goal + 1))
            full_at, origins = memory.finish_ticks(tracing=self._origins is not None)
            self._tick = full_at or goal
            if self._origins:
                self._origins.add(origins)
            if full_at:
                self.lay_out_afresh()  # without the genomes that have died out

    def statistics(self) -> list[Statistics]:
        return measure(self.memory)

    def _plane(self, world: int, name: str) -> NDArray[Any]:
        return self.memory.read(world, name)

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        return self.channel_at(world, name, Patch.whole((self.width, self.height)))

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        tiles = np.flatnonzero(self._plane(world, "type") < WALL)

        def column(name: str) -> NDArray[Any]:
            if name == "organism":
                return organisms(tiles, self._plane(world, "parent")[tiles], self.headers[world].parameters)
            if name == "age":
                return self.tick - self._plane(world, "birth_tick")[tiles].astype(np.int64)
            stored = self._plane(world, name)[tiles]
            return stored.astype(np.int64) if name == "type" else CELL_FIELDS[name].decode_array(stored)

        return {
            "tile": tiles,
            **{name: column(name) for name in ([*CELL_FIELDS, "age", "organism"] if names is None else names)},
        }

    def _occupied(self, world: int, sites: Sites) -> Sites:
        return np.compress(self.memory.take(world, "type", sites) < WALL, sites)

    def has_cell_on(self, world: int, sites: Sites) -> bool:
        return len(self._occupied(world, sites)) > 0

    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        return locate_on_device(self.memory, world, ids, WALL)

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        return describe(self.memory, world, site, self.headers[world].parameters)

    def name_taxa(self, world: int, tiles: NDArray[Any], names: NDArray[np.int64]) -> NDArray[np.int64]:
        """A genome's identity already names its taxon."""
        self._origins = self._origins or Origins(GENEALOGY)
        return self.memory.take(world, "genome", tiles)

    def taxa(self, world: int) -> NDArray[np.int64]:
        return np.compress(self._plane(world, "type") < WALL, self._plane(world, "genome"))

    def genotypes(self, world: int) -> Table:
        cells = self.cells(world, ["id", "clan", "genome"])
        return {"id": cells["id"], "tile": cells["tile"], "kin": cells["clan"], "genome": cells["genome"]}

    def genotypes_for_edit(self, world: int, sites: Sites) -> Table:
        tiles = self._occupied(world, sites)
        ids, clans, genomes = (self.memory.take(world, name, tiles) for name in ("id", "clan", "genome"))
        return {"id": ids, "tile": tiles, "kin": clans, "genome": genomes, "taxon": genomes}

    def count_taxa(self, first_world: int, names: Sequence[NDArray[np.int64]]) -> list[NDArray[Any]]:
        return self.memory.taxon_counter.count(first_world, names)

    def take_origins(self, world: int) -> Table:
        assert self._origins is not None
        return self._origins.take(world)

    def start_counting(self, chosen: Chosen, room: int, period: int) -> FlowCounter:
        self._counter = FlowCounter(self.memory, chosen, room, period)
        return self._counter

    def stop_counting(self) -> None:
        self._counter = None
        self.memory.set(**not_counting(self.device))

    def count_stocks(self) -> None:
        self.memory.launch("count_stocks")
