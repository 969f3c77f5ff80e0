"""Runs a batch of organisms on a device."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.models.morphogenesis.describing import describe
from workbench.models.morphogenesis.edits import EDITS
from workbench.models.morphogenesis.excerpts import OrganismExcerpt
from workbench.models.morphogenesis.layers import traits
from workbench.models.morphogenesis.memory import Memory
from workbench.models.morphogenesis.program import EMPTY
from workbench.models.morphogenesis.sensing import Senses
from workbench.models.morphogenesis.statistics import statistics_from
from workbench.models.morphogenesis.tables import adapt
from workbench.sdk.declarations import Statistics
from workbench.sdk.engine import DescribesSites, GivesNotices
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description
from workbench.sdk.patches import Patch
from workbench.sdk.regions import Sites
from workbench.sdk.showing import ShowsPatches
from workbench.sdk.state import State, Table, row_count
from workbench.sdk.table_engine import TableEngineWithCells

_ROUNDS_OF_DIVISION = 6
"""A parent that loses a round has one free neighbour fewer, so after these each has a site or is enclosed."""

_AT_THE_EDGE = (
    "the organism has reached the grid's edge, where it cannot grow; "
    "give it room with Run ▸ Enlarge World, or with a larger width and height"
)


def _enqueue_step(memory: Memory, tick: int) -> None:
    worlds = memory.worlds
    worlds.set(tick=tick)

    worlds.launch("act_and_decay")
    worlds.swap("now", "next")

    for turn in range(_ROUNDS_OF_DIVISION):
        worlds.launch("claim_sites", turn=turn)
        worlds.launch("settle_claims", turn=turn)
    worlds.launch("survey")

    for turn in range(memory.passes):
        worlds.launch("count_receivers")
        worlds.launch("diffuse", turn=turn)
        worlds.swap("now", "next")

    worlds.launch("die")
    worlds.launch("survey")

    if memory.transports:
        worlds.launch("weigh_biases")
        worlds.launch("transport")
        worlds.swap("now", "next")


class MorphogenesisEngine(TableEngineWithCells[Memory], DescribesSites, GivesNotices, ShowsPatches):
    """It gives a notice when an organism first has a cell born at the grid's edge."""

    edits = EDITS

    def __init__(self, device: Device, states: Sequence[State]) -> None:
        super().__init__(device, states)
        self._clear_of_edge = {world for world, one in enumerate(states) if not one.tables["totals"]["edge_births"][0]}
        self._reached_edge: list[int] = []

    def lay_out(self, states: Sequence[State]) -> Memory:
        return Memory(self.device, states)

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return memory.tables(world)

    def excerpt(self, memory: Memory, world: int, sites: Sites) -> OrganismExcerpt:
        return OrganismExcerpt(memory, world, sites)

    def adapt(self, tables: dict[str, Table], old: Values, new: Values) -> None:
        adapt(tables, old, new)

    def step(self, ticks: int) -> None:
        memory = self.memory
        for _ in range(ticks):
            self._tick += 1
            _enqueue_step(memory, self._tick)
        self._reached_edge += sorted(self._clear_of_edge & memory.totals.nonzero("edge_births"))
        self._clear_of_edge.difference_update(self._reached_edge)

    def take_notices(self) -> list[tuple[int, str]]:
        reached, self._reached_edge = self._reached_edge, []
        return [(world, _AT_THE_EDGE) for world in reached]

    def statistics(self) -> list[Statistics]:
        return [statistics_from(census, totals) for census, totals in self.memory.take_censuses()]

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        return self.channel_at(world, name, Patch.whole((self.width, self.height)))

    def channel_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        at_a_side, at_an_end = (np.isin(patch.along(axis), (0, patch.world[axis] - 1)) for axis in (0, 1))
        return np.asarray(at_an_end[:, None] | at_a_side, np.float32)

    def trait_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        memory = self.memory
        read = functools.cache(lambda plane: memory.plane_at(world, plane, patch))
        living = read("type") != EMPTY
        tiles = patch.sites[living]
        senses = Senses(
            self.headers[world].parameters,
            self.tick,
            tiles,
            read=lambda plane: read(plane)[living],
            read_concentrations=lambda: memory.concentrations_alone(world, tiles),
        )
        return patch.of_cells(tiles, senses.column(name))

    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        return self.memory.locate(world, ids)

    def _senses(self, world: int, tiles: NDArray[Any]) -> Senses:
        memory = self.memory
        return Senses(
            self.headers[world].parameters,
            self.tick,
            tiles,
            read=functools.cache(lambda name: memory.plane(world, name)[tiles]),
            read_concentrations=lambda: memory.concentrations(world, tiles),
        )

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        senses = self._senses(world, np.flatnonzero(self.memory.plane(world, "type") != EMPTY))
        if names is None:
            names = ["id", "q", "r", "birth_tick", *(trait.name for trait in traits(senses.parameters))]
        return {"tile": senses.tiles, **{name: senses.column(name) for name in names}}

    def has_cell_on(self, world: int, sites: Sites) -> bool:
        return row_count(self.memory.tables_on(world, sites)["cells"]) > 0

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        senses = self._senses(world, np.array([site]))
        return describe(senses, occupied=senses.read("type")[0] != EMPTY)
