"""How a batch of worlds lies on the device. The kernels' declarations are generated from this."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.device.lists import ListReader
from workbench.device.reducing import NameCounter, census_bytes
from workbench.device.structs import Struct, c_list, numbered
from workbench.models.plants import HOME, genes
from workbench.models.plants.bodies import carries_genes, genome_rows
from workbench.models.plants.layers import CHANNELS
from workbench.models.plants.opcodes import BODY_COMMANDS, CONDITIONS, LONE_COMMANDS
from workbench.models.plants.parameters import PARAMETERS, UNIT
from workbench.models.plants.store import SHELVES, GenomeStore, store_bytes
from workbench.models.plants.tables import CELL_FIELDS, DIRECTIONS, EMPTY, GENE_BYTES, LONE, TOTALS, TYPES, WALL
from workbench.models.plants.taxa import GENEALOGY
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.fields import Values
from workbench.sdk.flows import COMMON_KINDS, FLOW_MEMBERS, flow_constants, not_counting
from workbench.sdk.kernel_arguments import TICK_KEY, Number, ParameterRecords, Shared, Sums, planes
from workbench.sdk.patches import PATCH_ARGUMENTS
from workbench.sdk.programs import Program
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
    "mutated_place": "u2",  # the byte of a new sprout's genome that mutates
    "mutated_value": "u1",
    "news": "u1",  # what a cell tells those that it is linked to
    "overlap": "u1",  # K, for a marked cell
}
_PARAMETER_RECORDS = ParameterRecords(PARAMETERS)
_STORE_COUNTERS = Struct("StoreCounters", [("used", "u4"), ("full_at", "u4")])
"""The slots of the store that are in use, and the tick in which none was left, or NEVER."""
_CENSUS = (*TYPES, "walls", "lone", "energy", "organic", "charge", "organic_poisoned", "charge_poisoned")
_CLAN_SIZES = (Shared("clan_sizes", "u4"), Number("clans"))
CLAN_MEASURES = Struct("ClanMeasures", [("living", "u4"), ("largest", "u4")])
_PHASES = ("conditions", "commands", "deciding", "striking", "soil", "placing", "sending", "recycling", "mutants")

_PROGRAM = Program(
    HOME,
    ["common/spans", "common/flows", "world", "meals", *_PHASES, "tick", "census", "common/patches", "picture"],
    [
        *planes(_PLANES),
        Sums("totals", tuple(TOTALS), "TOTAL"),
        Sums("census", _CENSUS),
        _PARAMETER_RECORDS.argument,
        *(Shared(name, "u1") for name in SHELVES),  # the store, which has the genomes of the whole batch
        Number("stride"),  # the bytes of one slot of the store
        Number("slots", "uint"),
        Shared("counters", _STORE_COUNTERS),
        Number("first_new_slot", "uint"),  # those before it were filled when the batch was laid out
        Shared("origins", GENEALOGY.origin),  # how the genome in each new slot began
        *FLOW_MEMBERS,
        TICK_KEY,
    ],
    own_arguments={
        "sample_poison": [Number("chosen_world"), *PATCH_ARGUMENTS, Shared("categories", "u1")],
        "take_census": _CLAN_SIZES,
        "measure_clans": [*_CLAN_SIZES, Number("lanes"), Shared("measures", CLAN_MEASURES)],
    },
    constants={
        **numbered(TYPES),
        "WALL": WALL,
        "EMPTY": EMPTY,
        "WALL_CATEGORY": CHANNELS[0].categories.index("wall"),
        **numbered(DIRECTIONS),
        "LONE": LONE,
        "UNIT": UNIT,
        "LIGHT_DIVISOR": PARAMETERS["light_coefficient"].encode(1) // UNIT,
        "GENE_BYTES": GENE_BYTES,
        **{place.name: place.value for place in genes.Place},
        "ON_SUCCESS": genes.ON_SUCCESS,
        "ON_FAILURE": genes.ON_FAILURE,
        **{f"FIRST_{name.upper()}": first for name, first in genes.FIRST_BYTE_OF.items()},
        **CONDITIONS.constants,
        **BODY_COMMANDS.constants,
        **LONE_COMMANDS.constants,
        **GENEALOGY.constants,
        **flow_constants(COMMON_KINDS),
    },
    declarations=c_list("CELL_PLANES", _CELL_PLANES),
)


def _slots_for(genomes: int) -> int:
    """With more to spare, the origins of short genomes could be over a quarter of a world's memory."""
    return genomes * 7 // 4 + _SPARE_GENOMES


def _growing_bytes(slots: int, first_new_slot: int, stride: int) -> list[int]:
    """The sizes of the arrays that grow with the store."""
    return [*store_bytes(slots, stride), (slots - first_new_slot) * GENEALOGY.origin.dtype.itemsize]


def new_world_bytes(parameters: Values) -> list[int]:
    tiles = parameters["width"] * parameters["height"]
    spacing = parameters["founder_spacing"]
    founders = tiles // spacing**2 if spacing else 0
    stride = parameters["genes"] * GENE_BYTES
    return [*_PROGRAM.array_bytes(tiles), *_growing_bytes(_slots_for(founders), founders, stride)]


class Memory(DeviceWorlds):
    def __init__(self, device: Device, states: Sequence[State]) -> None:
        width, height = states[0].parameters["width"], states[0].parameters["height"]
        genomes = [genome_rows(state.tables, state.parameters) for state in states]
        self._lengths = [rows.shape[1] for rows in genomes]
        self._stride = stride = max(self._lengths)
        self._first_new_slot = first_new_slot = sum(map(len, genomes))
        slots = _slots_for(first_new_slot)
        self._used = 0
        """The slots that were in use when the device last stopped."""
        self._origin_reader = ListReader()
        self.most_clans = max(int(state.tables["totals"]["clans_founded"][0]) for state in states)
        """The clans that have been founded, in the world that has the most."""

        sizes = [*_PROGRAM.array_bytes(len(states) * width * height), *_growing_bytes(slots, first_new_slot, stride)]
        device.require_memory("this world of plants", [*sizes, *census_bytes(min(slots, len(states) * width * height))])
        super().__init__(device, _PROGRAM, width, height, len(states))
        self._store = GenomeStore(device, slots, stride)
        self.set(
            tick=states[0].tick,
            **self._store.arrays,
            stride=stride,
            slots=slots,
            counters=DeviceArray(device, _STORE_COUNTERS, 1),
            first_new_slot=first_new_slot,
            origins=DeviceArray(device, GENEALOGY.origin, slots - first_new_slot),
            **not_counting(device),
        )
        for world, (state, rows) in enumerate(zip(states, genomes, strict=True)):
            self._write_world(world, state, first_slot=self._used)
            self.add_genomes(rows)

    def _write_world(self, world: int, state: State, first_slot: int) -> None:
        tiles, cells = state.tables["tiles"], state.tables["cells"]
        slots = first_slot + np.searchsorted(state.tables["genomes"]["genome"], cells["genome"])
        types = np.where(tiles["wall"], WALL, EMPTY).astype(np.uint8)
        types[cells["tile"]] = cells["type"]
        for name, plane in (("organic", tiles["organic"]), ("charge", tiles["charge"]), ("type", types)):
            self.write(world, name, plane)
        for name in _CELL_PLANES.keys() - {"type"}:
            self.write_at(world, name, cells["tile"], slots if name == "slot" else cells[name])
        self.write(world, "parameters", _PARAMETER_RECORDS.record(state.seed, state.parameters))
        self.sums["totals"].start_from(world, state.tables["totals"])

    def finish_ticks(self, *, tracing: bool) -> tuple[int | None, NDArray[Any]]:
        """Waits for the ticks that were launched. Gives the tick in which the store filled up, and the new origins.

        If it did fill up, that tick was the last to run, and is finished here. The origins are read only if `tracing`.
        """
        counters, origins = self.arrays["counters"], self.arrays["origins"]
        first = self._used
        first_origin = first - self._first_new_slot
        likely = self._origin_reader.likely_part(origins, first_origin) if tracing else origins.part(0, 0)
        counted, beginning = self.device.read_together(counters.part(), likely)
        self._used, full_at = counted.item()
        if full_at == NEVER:
            return None, self._origin_reader.completed(beginning, self._used - first) if tracing else beginning
        self._store_waiting_mutants(full_at)
        return full_at, self.arrays["origins"].read(first_origin, self._used - first if tracing else 0)

    def _store_waiting_mutants(self, tick: int) -> None:
        full_at = tick
        while full_at != NEVER:
            slots = self.numbers["slots"]
            self.arrays["counters"].write(np.array([(slots, NEVER)], _STORE_COUNTERS))
            # The old arrays stay until the new ones have been filled from them.
            held = [array.nbytes for array in self.arrays.values()]
            larger = _growing_bytes(2 * slots, self._first_new_slot, self._stride)
            self.device.require_memory("this world's store of genomes", [*held, *larger])
            self._store.grow(2 * slots)
            self.set(
                tick=tick,
                slots=2 * slots,
                origins=self.arrays["origins"].grown(2 * slots - self._first_new_slot),
                **self._store.arrays,
            )
            self.launch("store_mutants")
            self._used, full_at = self.arrays["counters"].read().item()

    @property
    def free_slots(self) -> int:
        return self.numbers["slots"] - self._used

    def add_genomes(self, rows: NDArray[np.uint8]) -> NDArray[Any]:
        """Puts genomes in free slots of the store, and gives those slots."""
        first = self._used
        self._store.write(first, rows)
        self._used += len(rows)
        self.arrays["counters"].write(np.array([(self._used, NEVER)], _STORE_COUNTERS))
        return np.arange(first, self._used)

    def take_genomes(self, world: int, slots: NDArray[Any]) -> NDArray[np.uint8]:
        """The bytes of the genome in each of these slots."""
        return self._store.take(slots)[:, : self._lengths[world]]

    @functools.cached_property
    def taxon_counter(self) -> NameCounter:
        """A genome's identity names its taxon."""
        return NameCounter(self.arrays["genome"], self.count, self.arrays["type"], counted=range(WALL))

    def genome_at(self, world: int, site: int) -> list[list[int]]:
        genome = self.take_genomes(world, np.array([self.read_item(world, "slot", site)]))
        return [gene.tolist() for gene in genome.reshape(-1, GENE_BYTES)]

    def tables(self, world: int) -> dict[str, Table]:
        read = functools.partial(self.read, world)
        types = read("type")
        tiles = np.flatnonzero(types < WALL)
        cells = {"tile": tiles.astype(np.int32), **{name: read(name)[tiles] for name in CELL_FIELDS}}
        carriers = carries_genes(cells["type"])
        identities, first = np.unique(cells["genome"][carriers], return_index=True)
        return {
            "tiles": {"organic": read("organic"), "charge": read("charge"), "wall": (types == WALL).view(np.uint8)},
            "cells": cells,
            "genomes": {"genome": identities},
            "genome_bytes": {"value": self.take_genomes(world, read("slot")[tiles[carriers][first]]).ravel()},
            "totals": self.sums["totals"].table(world),
        }
