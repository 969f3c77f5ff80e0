"""Runs a batch of Microcosm worlds on a device."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.models.contract import Statistics
from workbench.models.microcosm import invariants, layout, statistics
from workbench.models.microcosm.columns import CELL_FIELDS
from workbench.models.microcosm.events import EventCollector
from workbench.models.microcosm.genesis import atom_totals
from workbench.models.microcosm.layers import CHANNELS
from workbench.models.microcosm.memory import Memory
from workbench.models.quantities import Values
from workbench.models.state import State, Table

TICK_KERNELS = ("diffuse_and_survey", "land_and_live", "divide", "settle_and_hunt", "feed_and_smooth")


class MicrocosmEngine:
    def __init__(self, device: Device, states: Sequence[State]) -> None:
        size = states[0].parameters["width"], states[0].parameters["height"]
        atoms = sum(sum(atom_totals(state.tables["molecules"])) for state in states)
        self._memory = memory = Memory(device, *size, len(states), atoms, states[0].tick)
        self._events = EventCollector(memory)
        for world, state in enumerate(states):
            tables = state.tables
            self.configure(world, state.seed, state.parameters)
            memory.planes["enval"].write(tables["tiles"]["enval"], world * memory.tiles)
            memory.write_cells(world, tables["cells"], tables["enzymes"])
            memory.add_molecules(world, tables["molecules"])
            memory.add_to_totals(world, {name: column[0] for name, column in tables["totals"].items()})
        # Drivers finish compiling a kernel at its first launch. One over no rows does that now, and nothing else.
        for name in TICK_KERNELS:
            kernel = memory.kernel(name)
            kernel.set(2, 0)
            kernel.launch_over_grid(memory.width, memory.height)
        device.finish()

    @property
    def tick(self) -> int:
        return self._memory.tick

    def step(self, ticks: int) -> None:
        memory = self._memory
        kernels = [memory.kernel(name) for name in TICK_KERNELS]
        for done in range(1, ticks + 1):
            memory.tick += 1
            for kernel in kernels:
                kernel.set(0, memory.tick)
                kernel.launch_over_grid(memory.width, memory.height, memory.worlds)
            if done % self._events.safe_ticks == 0:
                self._events.collect()
        self._events.collect()
        memory.device.finish()

    def configure(self, world: int, seed: str, parameters: Values) -> None:
        self._memory.rules.write(layout.rules_record(seed, parameters), world)

    def statistics(self) -> list[Statistics]:
        return [statistics.finish(counted) for counted in statistics.count(self._memory)]

    def tables(self, world: int) -> dict[str, Table]:
        memory = self._memory
        cells, enzymes = memory.read_cells(world, np.flatnonzero(memory.plane(world, "lineage")))
        return {
            "tiles": {"enval": memory.plane(world, "enval")},
            "cells": cells,
            "enzymes": enzymes,
            "molecules": memory.read_molecules(world, np.arange(memory.tiles, dtype=np.int32)),
            "totals": {name: np.array([total], np.int64) for name, total in memory.totals()[world].items()},
        }

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        memory = self._memory
        number = [channel.name for channel in CHANNELS].index(name)
        memory.kernel("measure_channel", world, number).launch_over_grid(memory.width, memory.height)
        return memory.plane(world, "share").view(np.float32).reshape(memory.height, memory.width)

    def trait_map(self, world: int, name: str) -> NDArray[np.float32]:
        memory = self._memory
        lineages = memory.plane(world, "lineage")
        if name == "age":
            stored = memory.tick - memory.plane(world, "birth_tick")
        else:
            stored = lineages if name == "lineage" else memory.plane(world, name)
        values = stored.astype(np.float32) * np.float32(CELL_FIELDS[name].scale if name in CELL_FIELDS else 1)
        values[lineages == 0] = np.nan
        return values.reshape(memory.height, memory.width)

    def listen(self, *, lives: bool, watched: Sequence[int]) -> None:
        self._events.listen(lives=lives, watched=watched)

    def take_events(self) -> dict[str, Table]:
        return self._events.take()

    def check_invariants(self, world: int, state: State) -> None:
        invariants.check_world(self._memory, world, state)
