"""Writes a batch of organisms to a device, and reads it back."""

import math
from collections.abc import Mapping, Sequence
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
from workbench.sdk.locating import locate_on_device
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
        self._type_sums = [f"type {place}" for place in range(max(len(one["types"]) for one in self._genomes))]
        self._morphogen_sums = [f"morphogen {place}" for place in range(self._lanes)]
        # kernels/morphogenesis/census.cl adds to them in this order.
        census_names = ["population", "edge_cells", *self._type_sums, *self._morphogen_sums]
        self._census_sums = Totals(device, census_names, len(states))
        for world, state in enumerate(states):
            self._write(world, state)
        self.worlds.launch("survey")

    def _sites(self, tiles: NDArray[Any]) -> NDArray[Any]:
        y, x = np.divmod(tiles, self._width)
        return np.asarray((y + 1) * self.worlds.width + x + 1)

    def _lane_places(self, tiles: NDArray[Any], count: int) -> NDArray[Any]:
        """Where the first so many lanes of these tiles are in a world's part of `now`, indexed [tile, lane]."""
        groups, lanes = np.divmod(np.arange(count), LANES)
        sites = groups * self.worlds.width * self.worlds.height + self._sites(tiles)[:, None]
        return np.asarray(sites * LANES + lanes)

    def _type_places(self, world: int, types: NDArray[Any]) -> NDArray[Any]:
        """Where the types with these ids are in the genome's list."""
        ids = _type_ids(self._genomes[world])
        order = np.argsort(ids)
        return np.asarray(order[np.searchsorted(ids, types, sorter=order)])

    def _write(self, world: int, state: State) -> None:
        cells = state.tables["cells"]
        sites = self._sites(cells["tile"])
        self.worlds.write_at(world, "id", sites, cells["id"])
        self.worlds.write_at(world, "birth_tick", sites, cells["birth_tick"])

        types = np.pad(np.full((self._height, self._width), EMPTY, np.uint8), 1, constant_values=OUTSIDE).ravel()
        types[sites] = self._type_places(world, cells["type"])
        self.worlds.write(world, "type", types)

        grouped = np.zeros((self._lanes // LANES, len(types), LANES), np.uint32)
        for place, column in enumerate(concentrations(state.tables, state.parameters).T):
            grouped[place // LANES, sites, place % LANES] = column
        self.worlds.write(world, "now", grouped)
        self.totals.start_from(world, state.tables["totals"])

    def plane(self, world: int, name: str) -> NDArray[Any]:
        """Its value on each tile, without the border."""
        return self.worlds.read(world, name).reshape(self.worlds.height, -1)[1:-1, 1:-1].ravel()

    def plane_at(self, world: int, name: str, patch: Patch) -> NDArray[Any]:
        """The same on a patch's samples, of which nothing else is read."""
        width, height = self.worlds.width, self.worlds.height
        return patch.read(self.worlds.arrays[name], (world * height + 1) * width + 1, width)

    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """The tile of each of these cells, or −1."""
        sites = locate_on_device(self.worlds, world, ids, EMPTY)
        y, x = np.divmod(sites, self.worlds.width)
        return np.where(sites < 0, sites, (y - 1) * self._width + x - 1).astype(np.int32)

    def concentrations_alone(self, world: int, tiles: NDArray[Any]) -> NDArray[np.uint32]:
        """As `concentrations`, but nothing else is read."""
        places = self._lane_places(tiles, len(self._genomes[world]["morphogens"]))
        return self.worlds.take(world, "now", places.ravel()).reshape(places.shape)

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

    def tables_on(self, world: int, tiles: NDArray[Any]) -> dict[str, Table]:
        """As `tables`, with only the cells that are on these tiles."""
        types = self.worlds.take(world, "type", self._sites(tiles))
        living = tiles[types != EMPTY]
        return {
            "cells": {
                "tile": living.astype(np.int32),
                "type": _type_ids(self._genomes[world])[types[types != EMPTY]],
                **{name: self.worlds.take(world, name, self._sites(living)) for name in ("id", "birth_tick")},
            },
            "concentrations": {"value": self.concentrations_alone(world, living).ravel()},
            "totals": self.totals.table(world),
        }

    def replace_cells(self, world: int, tiles: NDArray[Any], tables: Mapping[str, Table]) -> None:
        """Empties these tiles, and puts the cells of these tables on them."""
        cells, morphogens = tables["cells"], len(self._genomes[world]["morphogens"])
        sites = self._sites(cells["tile"])
        self.worlds.put(world, "type", self._sites(tiles), EMPTY)
        self.worlds.put(world, "type", sites, self._type_places(world, cells["type"]))
        for name in ("id", "birth_tick"):
            self.worlds.put(world, name, sites, cells[name])
        amounts = np.zeros((len(sites), self._lanes), np.uint32)
        amounts[:, :morphogens] = tables["concentrations"]["value"].reshape(len(sites), morphogens)
        self.worlds.put(world, "now", self._lane_places(cells["tile"], self._lanes).ravel(), amounts.ravel())
        self.worlds.launch_over_grid("survey_again", self.worlds.width, self.worlds.height, 1, chosen_world=world)

    def take_censuses(self) -> list[tuple[Census, dict[str, int]]]:
        """Counts every world's cells on the device, and reads them with its totals."""
        sums, types, morphogens = self._census_sums, self._type_sums, self._morphogen_sums
        sums.array.clear()
        self.worlds.launch("take_census", type_count=len(types), censuses=sums.array)
        counted, totals = self.worlds.device.read_together(sums.folded(), self.totals.folded())
        censuses = [
            Census(
                population=own["population"],
                edge_cells=own["edge_cells"],
                types=[own[name] for name in types[: len(genome["types"])]],
                morphogens=[own[name] for name in morphogens[: len(genome["morphogens"])]],
            )
            for genome, own in zip(self._genomes, sums.by_name(counted), strict=True)
        ]
        return list(zip(censuses, self.totals.by_name(totals), strict=True))
