"""Runs a batch of Microcosm worlds on a device."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.device.reducing import NameCounter
from workbench.models.microcosm import invariants, layout, statistics, taxa
from workbench.models.microcosm.census import CensusTaker
from workbench.models.microcosm.counting_engine import CountsChemistry
from workbench.models.microcosm.describing import describe
from workbench.models.microcosm.edits import EDITS, Target
from workbench.models.microcosm.events import EventCollector
from workbench.models.microcosm.genesis import atom_totals
from workbench.models.microcosm.landscape import Landscape
from workbench.models.microcosm.landscape_tables import device_totals, totals_tables
from workbench.models.microcosm.layers import TRAITS
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.showing import MicrocosmShowing
from workbench.models.microcosm.tables import CELL_FIELDS
from workbench.models.microcosm.ticking import launcher_for
from workbench.sdk.columns import ID_PLACED
from workbench.sdk.declarations import Statistics
from workbench.sdk.edit import Edit
from workbench.sdk.engine import ChecksCaches, DescribesSites, Engine, GivesNotices, ReportsEvents, TracesTaxa
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description
from workbench.sdk.patches import Patch
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, Table

SATURATED = (
    "a value has reached the limit of its number format and is held there, so the run no longer follows the model "
    "exactly; the statistic saturations counts each time"
)


class MicrocosmEngine(
    Engine, CountsChemistry, MicrocosmShowing, TracesTaxa, DescribesSites, GivesNotices, ReportsEvents, ChecksCaches
):
    def __init__(self, device: Device, states: Sequence[State]) -> None:
        size = states[0].parameters["width"], states[0].parameters["height"]
        atoms = sum(sum(atom_totals(state.tables["molecules"])) for state in states)
        self._memory = memory = Memory(device, *size, len(states), atoms, states[0].tick)
        self._events = EventCollector(memory)
        self._landscape = Landscape(memory)
        self._unsaturated = {world for world, one in enumerate(states) if not one.tables["totals"]["saturations"][0]}
        self._settings: dict[int, tuple[str, Values]] = {}
        for world, state in enumerate(states):
            tables = state.tables
            self._landscape.load(world, state)
            self.configure(world, state.seed, state.parameters)
            memory.write(world, "enval", tables["tiles"]["enval"])
            memory.write_cells(world, tables["cells"], tables["enzymes"])
            memory.add_molecules(world, tables["molecules"])
            memory.totals.start_from(world, device_totals(tables))
        self._launcher = launcher_for(memory, self._landscape)
        device.finish()

    @cached_property
    def _census_taker(self) -> CensusTaker:
        return CensusTaker(self._memory)

    @cached_property
    def _taxon_counter(self) -> NameCounter:
        arrays = self._memory.arrays
        return NameCounter(arrays["taxon"], self._memory.count, arrays["occupied"], counted=range(1, 2))

    @property
    def tick(self) -> int:
        return self._memory.tick

    def step(self, ticks: int) -> None:
        last = self.tick + ticks
        while stretch := min(self._events.stretch, last - self.tick):
            self._launcher.launch(range(self.tick + 1, self.tick + stretch + 1))
            halt = self._events.collect(stretch)
            while halt:
                self._launcher.launch(range(halt.tick, halt.tick + 1), halt.kernel)
                halt = self._events.collect()

    def take_notices(self) -> list[tuple[int, str]]:
        saturated = sorted(self._unsaturated & self._events.saturated)
        self._unsaturated.difference_update(saturated)
        return [(world, SATURATED) for world in saturated]

    def configure(self, world: int, seed: str, parameters: Values) -> None:
        self._landscape.configure(world, parameters)
        self._memory.write(world, "parameters", layout.parameter_record(seed, parameters))
        self._settings[world] = seed, parameters

    def apply(self, world: int, edit: Edit, number: int) -> None:
        assert edit.sites is not None
        EDITS.editors[edit.kind](
            Target(self._memory, self._landscape, world, edit.sites, *self._settings[world], number), **edit.arguments
        )
        self._count_placed(edit.sites, number)
        self._events.collect()

    def statistics(self) -> list[Statistics]:
        tiles, counts = self._memory.tiles, enumerate(self._census_taker.take())
        return [statistics.finish(counted, tiles, self._settings[world][1]) for world, counted in counts]

    def tables(self, world: int) -> dict[str, Table]:
        memory = self._memory
        cells, enzymes = memory.read_cells(world, np.flatnonzero(memory.read(world, "lineage")))
        return {
            "tiles": {"enval": memory.read(world, "enval")},
            "cells": cells,
            "enzymes": enzymes,
            "molecules": memory.read_molecules(world, np.arange(memory.tiles, dtype=np.int32)),
            **totals_tables(memory.totals.table(world)),
            **self._landscape.tables(world),
        }

    def tables_for(self, world: int, name: str) -> dict[str, Table]:
        memory = self._memory
        if name == "tiles":
            return {"tiles": {"enval": memory.read(world, "enval")}}
        if name in ("cells", "enzymes"):
            cells, enzymes = memory.read_cells(world, np.flatnonzero(memory.read(world, "lineage")))
            return {"cells": cells, "enzymes": enzymes}
        return self.tables(world)

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        return self.channel_at(world, name, Patch.whole((self._memory.width, self._memory.height)))

    def _trait(self, world: int, name: str) -> NDArray[Any]:
        """As stored, for every tile. It is stale where there is no cell."""
        memory = self._memory
        return memory.tick - memory.read(world, "birth_tick") if name == "age" else memory.read(world, name)

    def trait_map(self, world: int, name: str) -> NDArray[np.float32]:
        return self.trait_at(world, name, Patch.whole((self._memory.width, self._memory.height)))

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        tiles = np.flatnonzero(self._memory.read(world, "lineage"))
        table: Table = {"tile": tiles}
        for name in {**CELL_FIELDS, **{trait.name: trait for trait in TRAITS}} if names is None else names:
            stored = self._trait(world, name)[tiles]
            table[name] = CELL_FIELDS[name].decode_array(stored) if name in CELL_FIELDS else stored.astype(np.int64)
        return table

    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        # Cells never move, and an id ends in its tile.
        memory = self._memory
        tiles = np.minimum(ids & (ID_PLACED - 1), memory.tiles - 1)
        alive = (memory.take(world, "id", tiles) == ids) & (memory.take(world, "lineage", tiles) != 0)
        return np.where(alive, tiles, -1).astype(np.int32)

    def _occupied(self, world: int, sites: Sites) -> Sites:
        return np.compress(self._memory.take(world, "occupied", sites), sites)

    def has_cell_on(self, world: int, sites: Sites) -> bool:
        return len(self._occupied(world, sites)) > 0

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        return describe(self._memory, self._landscape.terrains[world], world, site, self._settings[world][1])

    def listen(self, *, lives: bool, watched: Sequence[int]) -> None:
        self._events.listen(lives=lives, watched=watched)

    def take_events(self) -> dict[str, Table]:
        return self._events.take()

    def name_taxa(self, world: int, tiles: NDArray[Any], names: NDArray[np.int64]) -> NDArray[np.int64]:
        self._memory.put(world, "taxon", tiles, names)
        self._events.trace()
        return names

    def taxa(self, world: int) -> NDArray[np.int64]:
        return np.compress(self._memory.read(world, "occupied").view(bool), self._memory.read(world, "taxon"))

    def genotypes(self, world: int) -> Table:
        return taxa.genotypes(*self._memory.read_cells(world, np.flatnonzero(self._memory.read(world, "occupied"))))

    def genotypes_for_edit(self, world: int, sites: Sites) -> Table:
        memory, tiles = self._memory, self._occupied(world, sites)
        return taxa.genotypes(*memory.read_cells(world, tiles)) | {"taxon": memory.take(world, "taxon", tiles)}

    def count_taxa(self, first_world: int, names: Sequence[NDArray[np.int64]]) -> list[NDArray[Any]]:
        return self._taxon_counter.count(first_world, names)

    def take_origins(self, world: int) -> Table:
        return self._events.origins.take(world)

    def check_caches(self, world: int, state: State) -> None:
        invariants.check_caches(self._memory, world, state)
