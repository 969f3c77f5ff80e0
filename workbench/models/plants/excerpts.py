"""Reading and writing only the tiles that an edit concerns."""

import numpy as np

from workbench.models.plants.bodies import beside, carries_genes, genome_rows
from workbench.models.plants.memory import Memory
from workbench.models.plants.tables import CELL_FIELDS, EMPTY, LONE, WALL
from workbench.sdk.excerpts import Excerpt
from workbench.sdk.fields import Values
from workbench.sdk.regions import Sites

_SOIL = ("organic", "charge")


class PlantsExcerpt(Excerpt):
    """It has the sites' four neighbours too, since a death cuts the links to them."""

    def __init__(self, memory: Memory, world: int, sites: Sites, parameters: Values) -> None:
        self._memory, self._world, self._parameters = memory, world, parameters
        self.tiles = np.unique([beside(sites, direction, parameters) for direction in range(LONE + 1)]).astype(np.int32)
        types = memory.take(world, "type", self.tiles)
        occupied = self.tiles[types < WALL]
        cells = {"tile": occupied, **{name: memory.take(world, name, occupied) for name in CELL_FIELDS}}
        carriers = carries_genes(cells["type"])
        self._identities, first = np.unique(cells["genome"][carriers], return_index=True)
        self._slots = memory.take(world, "slot", occupied[carriers][first])
        self._totals = memory.sums["totals"].read(world)
        soil = {name: memory.take(world, name, self.tiles) for name in _SOIL}
        self.tables = {
            "tiles": {**soil, "wall": (types == WALL).view(np.uint8)},
            "cells": cells,
            "genomes": {"genome": self._identities},
            "genome_bytes": {"value": memory.take_genomes(world, self._slots).ravel()},
            "totals": {name: np.array([total], np.int64) for name, total in self._totals.items()},
        }

    def write_back(self) -> bool:
        memory, world, tiles, cells = self._memory, self._world, self.tables["tiles"], self.tables["cells"]
        identities = self.tables["genomes"]["genome"]
        is_new = ~np.isin(identities, self._identities)
        if is_new.sum() > memory.free_slots:
            return False
        slots = np.empty(len(identities), np.uint32)
        slots[~is_new] = self._slots[np.searchsorted(self._identities, identities[~is_new])]
        slots[is_new] = memory.add_genomes(genome_rows(self.tables, self._parameters)[is_new])
        carriers = carries_genes(cells["type"])
        memory.put(
            world, "slot", cells["tile"][carriers], slots[np.searchsorted(identities, cells["genome"][carriers])]
        )

        for name in _SOIL:
            memory.put(world, name, self.tiles, tiles[name])
        memory.put(world, "type", self.tiles, np.where(tiles["wall"], WALL, EMPTY))
        for name in CELL_FIELDS:
            memory.put(world, name, cells["tile"], cells[name])

        totals = self.tables["totals"]
        memory.sums["totals"].add(world, {name: totals[name] - before for name, before in self._totals.items()})
        memory.most_clans = max(memory.most_clans, int(totals["clans_founded"][0]))
        return True
