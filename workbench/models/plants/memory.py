"""How a batch of worlds lies on the device. The kernels' declarations are generated from this."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Argument, Device, DeviceArray, Kernel
from workbench.device.planes import Planes, Totals, c_planes, c_totals, plane_bytes
from workbench.device.structs import c_constants, c_struct, numbered, struct
from workbench.models.plants import HOME, genes
from workbench.models.plants.bodies import carries_genes, genome_rows
from workbench.models.plants.parameters import PARAMETERS, UNIT
from workbench.models.plants.tables import CELL_FIELDS, EMPTY, GENE_BYTES, LONE, TOTALS, TYPES, WALL
from workbench.sdk.draws import hash_text
from workbench.sdk.fields import Values, encoded
from workbench.sdk.genealogy import ORIGIN, c_origins
from workbench.sdk.programs import program_source
from workbench.sdk.state import State, Table

NEVER = 0xFFFFFFFF
_SPARE_GENOMES = 16_384

_CELL_PLANES = {name: field.dtype for name, field in CELL_FIELDS.items()} | {"slot": "u4"}
"""Stale where there is no cell. A sprout's or seed's slot says where in the store its genome is."""
_PLANES = {
    "organic": "i8",
    "charge": "i8",
    **_CELL_PLANES,
    # Passed from one kernel to a later one within a tick.
    "acting": "u1",  # the tile's type as the first phase left it
    "plan": "u1",  # what the cell has asked for
    "aim": "u1",  # a bit for each direction that the plan concerns
    "success_gene": "u1",
    "fate": "u1",
    "notices": "u4",  # what a neighbour may be doing to the tile
    "captors": "u1",  # a bit for each neighbour that caught the cell
    "share": "i8",  # what each captor, each tile of a scattering or each fed neighbour gets
    "organic_ration": "i8",  # each taker's share of the tile, and later a death's pool
    "charge_ration": "i8",
    "winner": "u1",  # the direction of the claimant that won the tile
    "mutation": "u4",  # the place of a byte above its new value
    "news": "u1",  # what a cell tells those that it is linked to
    "overlap": "u1",  # K, for a marked cell
}
_RULES = struct([("seed", "u8"), *((name, "i8") for name in PARAMETERS)])
_STORE_DESK = struct([("used", "u4"), ("full_at", "u4")])
CENSUS = (*TYPES, "walls", "lone", "energy", "organic", "charge", "organic_poisoned", "charge_poisoned")


@functools.cache
def _source() -> str:
    constants = {
        **numbered(TYPES),
        **{"WALL": WALL, "EMPTY": EMPTY, "LONE": LONE, "UNIT": UNIT, "GENE_BYTES": GENE_BYTES},
        **{"CONDITIONS": len(genes.CONDITIONS), "LIGHT_DIVISOR": PARAMETERS["light_coefficient"].encode(1) // UNIT},
        **{"BODY_COMMANDS": len(genes.BODY_COMMANDS), "LONE_COMMANDS": len(genes.LONE_COMMANDS)},
        **{f"FIRST_{name.upper()}": first for name, first in genes.FIRST_BYTE_OF.items()},
    }
    declarations = c_constants(constants) + c_struct("Parameters", _RULES) + c_struct("StoreDesk", _STORE_DESK)
    declarations += c_planes("PLANES", _PLANES) + c_planes("CELL_PLANES", _CELL_PLANES)
    declarations += c_totals("TOTAL", TOTALS) + c_totals("CENSUS", CENSUS) + c_origins()
    phases = ("conditions", "deciding", "striking", "soil", "placing", "sending", "recycling")
    return program_source(declarations, HOME, "common/spans", "world", *phases, "tick", "census")


def _array_bytes(tiles: int, genomes: int, genes: int) -> list[int]:
    return [*plane_bytes(_PLANES, tiles), (2 * genomes + _SPARE_GENOMES) * genes * GENE_BYTES]


def new_world_bytes(parameters: Values) -> list[int]:
    tiles, spacing = parameters["width"] * parameters["height"], parameters["founder_spacing"]
    return [
        *plane_bytes(_PLANES, tiles),
        (2 * tiles // spacing**2 if spacing else 0) * parameters["genes"] * GENE_BYTES,
    ]


class Memory:
    def __init__(self, device: Device, states: Sequence[State]) -> None:
        self.device, self.worlds = device, len(states)
        self.width, self.height = states[0].parameters["width"], states[0].parameters["height"]
        genomes = [genome_rows(state.tables, state.parameters) for state in states]
        self._lengths, used = [rows.shape[1] for rows in genomes], sum(map(len, genomes))
        self._stride, tiles = max(self._lengths), self.width * self.height
        device.require_memory(
            "this world of plants", _array_bytes(self.worlds * tiles, used, self._stride // GENE_BYTES)
        )
        self._program = device.build(_source())
        self.planes, self.totals = Planes(device, _PLANES, tiles, self.worlds), Totals(device, TOTALS, self.worlds)
        self._store = DeviceArray(device, np.uint8, (2 * used + _SPARE_GENOMES) * self._stride)
        self._origins, self._reported = DeviceArray(device, ORIGIN, 2 * used + _SPARE_GENOMES), used
        """How the genome in each slot began, and the first slot that the host has not heard of."""
        self.desk = device.upload(np.array([(used, NEVER)], _STORE_DESK))
        rules = [(hash_text(state.seed), *encoded(PARAMETERS, state.parameters).values()) for state in states]
        self._rules = device.upload(np.array(rules, _RULES))
        first_slot = 0
        for world, (state, rows) in enumerate(zip(states, genomes, strict=True)):
            self._write(world, state, first_slot)
            self._store.write(np.pad(rows, ((0, 0), (0, self._stride - rows.shape[1]))), first_slot * self._stride)
            first_slot += len(rows)

    def _write(self, world: int, state: State, first_slot: int) -> None:
        tiles, cells = state.tables["tiles"], state.tables["cells"]
        slots = first_slot + np.searchsorted(state.tables["genomes"]["genome"], cells["genome"])
        types = np.where(tiles["wall"], WALL, EMPTY).astype(np.uint8)
        types[cells["tile"]] = cells["type"]
        for name, plane in (("organic", tiles["organic"]), ("charge", tiles["charge"]), ("type", types)):
            self.planes.write(world, name, plane)
        for name in _CELL_PLANES.keys() - {"type"}:
            self.planes.write_at(world, name, cells["tile"], slots if name == "slot" else cells[name])
        self.totals.add(world, state.tables["totals"])

    def kernel(self, name: str, *arguments: Argument) -> Kernel:
        """One that takes WORLD_ARGUMENTS, of which the first is the tick, and then these."""
        shared: list[Argument] = [0, self.width, self.height, *self.planes.arrays.values(), self.totals.array]
        shared += [self._rules, self._store, self._stride, self._store.size // self._stride, self.desk, self._origins]
        return self.device.kernel(self._program, name, *shared, *arguments)

    def launch(self, kernel: Kernel, tick: int) -> None:
        kernel.set(0, tick)
        kernel.launch_over_grid(self.width, self.height, self.worlds)

    def make_room_for_mutants(self) -> int | None:
        """If the store filled up, finishes the tick in which it did, which was the last to run, and returns it."""
        full_at = None
        while (tick := int(self.desk.read()["full_at"][0])) != NEVER:
            self.desk.write(np.array([(self._store.size // self._stride, NEVER)], _STORE_DESK))
            self.device.require_memory("this world's store of genomes", [2 * self._store.size])
            self._store, full_at = self._store.grown(2 * self._store.size), tick
            self._origins = self._origins.grown(2 * self._origins.size)
            self.launch(self.kernel("store_mutants"), tick)
        return full_at

    def take_origins(self) -> NDArray[Any]:
        first, self._reported = self._reported, int(self.desk.read()["used"][0])
        return self._origins.read(first, self._reported - first)

    def genome_at(self, world: int, site: int) -> list[list[int]]:
        slot = int(self.planes.read(world, "slot")[site])
        genes: list[list[int]] = (
            self._store.read(slot * self._stride, self._lengths[world]).reshape(-1, GENE_BYTES).tolist()
        )
        return genes

    def tables(self, world: int) -> dict[str, Table]:
        read = functools.partial(self.planes.read, world)
        types = read("type")
        tiles = np.flatnonzero(types < WALL)
        cells = {"tile": tiles.astype(np.int32), **{name: read(name)[tiles] for name in CELL_FIELDS}}
        carriers = carries_genes(cells["type"])
        identities, first = np.unique(cells["genome"][carriers], return_index=True)
        store = self._store.read(0, int(self.desk.read()["used"][0]) * self._stride).reshape(-1, self._stride)
        return {
            "tiles": {"organic": read("organic"), "charge": read("charge"), "wall": (types == WALL).view(np.uint8)},
            "cells": cells,
            "genomes": {"genome": identities},
            "genome_bytes": {"value": store[read("slot")[tiles[carriers][first]], : self._lengths[world]].ravel()},
            "totals": self.totals.table(world),
        }
