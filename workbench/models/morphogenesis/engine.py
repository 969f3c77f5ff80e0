"""Runs a batch of organisms on a device."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.planes import Totals
from workbench.models.morphogenesis.memory import CENSUS, COUNTED, EMPTY, Memory
from workbench.models.morphogenesis.sensing import Senses, describe, traits
from workbench.models.morphogenesis.state import CONCENTRATION, EDITS, TOTALS, adapt
from workbench.sdk.declarations import Layer, Statistic, Statistics
from workbench.sdk.engine import DescribesSites, GivesNotices
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description
from workbench.sdk.state import State, Table
from workbench.sdk.table_engine import TableEngineWithCells

_ROUNDS = 6

CHANNELS = (
    Layer("grid", "Grid", "The grid, and its edge.", "categorical", ("inside", "edge"), ("#434b57", "#7a4a42")),
)
STATISTICS = (
    Statistic("population", "Living cells.", "cells"),
    Statistic("edge_cells", "Cells at the grid's edge.", "cells"),
    *(Statistic(f"type_{i}", f"Cells of the type in place {i} of the genome's list.", "cells") for i in range(COUNTED)),
    *(Statistic(f"morphogen_{i}", f"The sum of the morphogen in place {i} of the list.") for i in range(COUNTED)),
    *(Statistic(name, f"{total.help} A total since tick 0.") for name, total in TOTALS.items()),
)


class MorphogenesisEngine(TableEngineWithCells[Memory], DescribesSites, GivesNotices):
    edits = EDITS
    _reached_edge = False

    def lay_out(self, states: Sequence[State]) -> Memory:
        self._untouched = [world for world, state in enumerate(states) if not state.tables["totals"]["edge_births"][0]]
        return Memory(self.device, states)

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return memory.tables(world)

    def adapt(self, tables: dict[str, Table], old: Values, new: Values) -> None:
        adapt(tables, old, new)

    def step(self, ticks: int) -> None:
        memory = self.memory
        for _ in range(ticks):
            self._tick += 1
            launch = functools.partial(memory.launch, tick=self._tick)
            launch("act_and_decay", swaps=True)
            for turn in range(_ROUNDS):
                launch("claim_sites", turn=turn)
                launch("settle_claims", turn=turn)
            launch("survey")
            for turn in range(memory.passes):
                launch("count_receivers", turn=turn)
                launch("diffuse", turn=turn, swaps=True)
            launch("die")
            launch("survey")
            if memory.transports:
                launch("weigh_biases")
                launch("transport", swaps=True)
        self.device.finish()
        untouched = [world for world in self._untouched if not memory.totals.read(world)["edge_births"]]
        self._reached_edge |= untouched != self._untouched
        self._untouched = untouched

    def take_notices(self) -> list[str]:
        reached, self._reached_edge = self._reached_edge, False
        advice = "give it room with Run ▸ Enlarge World, or with a larger width and height"
        return [
            f"by tick {self.tick:,} the organism has reached the grid's edge, where it cannot grow; {advice}"
        ] * reached

    def statistics(self) -> list[Statistics]:
        memory = self.memory
        census = Totals(self.device, CENSUS, memory.worlds)
        memory.launch(memory.kernel("take_census", census.array), self.tick)
        return [self._finish(world, census.read(world)) for world in range(memory.worlds)]

    def _finish(self, world: int, census: dict[str, int]) -> Statistics:
        genome = self.headers[world].parameters["genome"]
        values: Statistics = {**census, **self.memory.totals.read(world)}
        for place in range(COUNTED):
            total = census[f"morphogen_{place}"] * CONCENTRATION.scale
            values[f"morphogen_{place}"] = total if place < len(genome["morphogens"]) else None
            values[f"type_{place}"] = census[f"type_{place}"] if place < len(genome["types"]) else None
        return values

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        return np.pad(np.zeros((self.height - 2, self.width - 2), np.float32), 1, constant_values=1)

    def _senses(self, world: int, tiles: NDArray[Any]) -> Senses:
        memory = self.memory
        read = functools.cache(lambda name: memory.plane(world, name).ravel()[tiles])
        return Senses(
            self.headers[world].parameters, self.tick, tiles, read, lambda: memory.concentrations(world, tiles)
        )

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        senses = self._senses(world, np.flatnonzero(self.memory.plane(world, "type") != EMPTY))
        if names is None:
            names = ["id", "q", "r", "birth_tick", *(trait.name for trait in traits(senses.parameters))]
        return {"tile": senses.tiles, **{name: senses.column(name) for name in names}}

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        senses = self._senses(world, np.array([site]))
        return describe(senses, occupied=senses.read("type")[0] != EMPTY)
