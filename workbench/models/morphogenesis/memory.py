"""Writes a batch of organisms to a device, and reads it back."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.device.totals import Totals
from workbench.models.morphogenesis.compiling import compile_genomes
from workbench.models.morphogenesis.coordinates import origin
from workbench.models.morphogenesis.entries import Genome
from workbench.models.morphogenesis.genome import genome_of
from workbench.models.morphogenesis.program import EMPTY, LANES, OUTSIDE, PROGRAM
from workbench.models.morphogenesis.statistics import Census
from workbench.models.morphogenesis.tables import concentrations
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.fields import Values
from workbench.sdk.patches import Patch
from workbench.sdk.state import State, Table


def _lanes(parameters: Values) -> int:
    """Room for the genome's morphogens, in whole groups."""
    return LANES * max(1, math.ceil(len(genome_of(parameters)["morphogens"]) / LANES))


def _type_ids(genome: Genome) -> NDArray[np.int32]:
    return np.array([cell_type["id"] for cell_type in genome["types"]], np.int32)


def new_world_bytes(parameters: Values) -> list[int]:
    """The size of each array of one world."""
    return PROGRAM.array_bytes((parameters["width"] + 2) * (parameters["height"] + 2), lanes=_lanes(parameters))


class Memory:
    """A batch on a device. Its grid has a border there, and a tile's place in that grid is called its site."""

    def __init__(self, device: Device, states: Sequence[State]) -> None:
        self._genomes = [genome_of(state.parameters) for state in states]
        self.passes: int = max(state.parameters["diffusion_steps"] for state in states)
        """Of diffusion, in the world that has the most."""
        self.transports = any(action["kind"] == "transport" for one in self._genomes for action in one["actions"])

        largest = max((state.parameters for state in states), key=_lanes)
        device.require_memory("this organism's grid", [size * len(states) for size in new_world_bytes(largest)])
        self._width, self._height = largest["width"], largest["height"]
        self._lanes = _lanes(largest)
        origin_x, origin_y = origin(largest)
        self.worlds = DeviceWorlds(
            device,
            PROGRAM,
            self._width + 2,
            self._height + 2,
            len(states),
            origin_x=origin_x + 1,
            origin_y=origin_y + 1,
            transports=self.transports,
            lanes=self._lanes,
            **{name: device.upload(array) for name, array in compile_genomes(states).items()},
        )
        self.totals = self.worlds.sums["totals"]
        for world, state in enumerate(states):
            self._write(world, state)
        self.worlds.launch("survey")

    def _sites(self, tiles: NDArray[Any]) -> NDArray[Any]:
        y, x = np.divmod(tiles, self._width)
        return np.asarray((y + 1) * self.worlds.width + x + 1)

    def _write(self, world: int, state: State) -> None:
        cells = state.tables["cells"]
        sites = self._sites(cells["tile"])
        self.worlds.write_at(world, "id", sites, cells["id"])
        self.worlds.write_at(world, "birth_tick", sites, cells["birth_tick"])

        ids = _type_ids(self._genomes[world])
        order = np.argsort(ids)
        types = np.pad(np.full((self._height, self._width), EMPTY, np.uint8), 1, constant_values=OUTSIDE).ravel()
        types[sites] = order[np.searchsorted(ids, cells["type"], sorter=order)]
        self.worlds.write(world, "type", types)

        grouped = np.zeros((self._lanes // LANES, len(types), LANES), np.uint32)
        for place, column in enumerate(concentrations(state.tables, state.parameters).T):
            grouped[place // LANES, sites, place % LANES] = column
        self.worlds.write(world, "now", grouped)
        self.totals.add(world, state.tables["totals"])

    def plane(self, world: int, name: str) -> NDArray[Any]:
        """Its value on each tile, without the border."""
        return self.worlds.read(world, name).reshape(self.worlds.height, -1)[1:-1, 1:-1].ravel()

    def plane_at(self, world: int, name: str, patch: Patch) -> NDArray[Any]:
        """The same on a patch's samples, of which nothing else is read."""
        width, height = self.worlds.width, self.worlds.height
        return patch.read(self.worlds.arrays[name], (world * height + 1) * width + 1, width)

    def concentrations_alone(self, world: int, tiles: NDArray[Any]) -> NDArray[np.uint32]:
        """As `concentrations`, but nothing else is read."""
        sites = self.worlds.width * self.worlds.height
        groups, lanes = np.divmod(np.arange(len(self._genomes[world]["morphogens"])), LANES)
        places = (world * self._lanes + groups * LANES) * sites + self._sites(tiles)[:, None] * LANES + lanes
        return self.worlds.arrays["now"].take(places.ravel()).reshape(places.shape)

    def concentrations(self, world: int, tiles: NDArray[Any]) -> NDArray[np.uint32]:
        """Those stored on these tiles, indexed [tile, morphogen]."""
        grouped = self.worlds.read(world, "now").reshape(self._lanes // LANES, -1, LANES)
        lanes = np.hstack(list(grouped.take(self._sites(tiles), axis=1)))
        return lanes[:, : len(self._genomes[world]["morphogens"])]

    def tables(self, world: int) -> dict[str, Table]:
        """The tables of one world's state."""
        types = self.plane(world, "type")
        tiles = np.flatnonzero(types != EMPTY)
        return {
            "cells": {
                "tile": tiles.astype(np.int32),
                "type": _type_ids(self._genomes[world])[types[tiles]],
                "id": self.plane(world, "id")[tiles],
                "birth_tick": self.plane(world, "birth_tick")[tiles],
            },
            "concentrations": {"value": self.concentrations(world, tiles).ravel()},
            "totals": self.totals.table(world),
        }

    def take_censuses(self) -> list[Census]:
        """Counts every world's cells on the device."""
        types = [f"type {place}" for place in range(max(len(genome["types"]) for genome in self._genomes))]
        morphogens = [f"morphogen {place}" for place in range(self._lanes)]
        # kernels/morphogenesis/census.cl adds to them in this order.
        sums = Totals(self.worlds.device, ["population", "edge_cells", *types, *morphogens], self.worlds.count)
        self.worlds.launch("take_census", type_count=len(types), censuses=sums.array)
        return [
            Census(
                population=own["population"],
                edge_cells=own["edge_cells"],
                types=[own[name] for name in types[: len(genome["types"])]],
                morphogens=[own[name] for name in morphogens[: len(genome["morphogens"])]],
            )
            for genome, own in zip(self._genomes, sums.read_all(), strict=True)
        ]
