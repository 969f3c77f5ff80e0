"""How a batch of organisms lies on the device. The kernels' declarations are generated from this."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Argument, Device, Kernel
from workbench.device.planes import Planes, Totals, c_planes, c_totals, plane_bytes
from workbench.device.structs import c_constants, c_struct, numbered, struct
from workbench.models.morphogenesis import HOME
from workbench.models.morphogenesis.genome import (
    ACTION_KINDS,
    ACTION_VALUES,
    COMPARISONS,
    CONDITION_KINDS,
    MOST,
    SHARE_BITS,
    Entry,
    by_id,
    places_in,
)
from workbench.models.morphogenesis.parameters import PARAMETERS, place_of
from workbench.models.morphogenesis.state import CONCENTRATION, TOTALS, concentrations
from workbench.sdk.draws import hash_text
from workbench.sdk.fields import Values, encoded
from workbench.sdk.programs import program_source
from workbench.sdk.state import State, Table

LANES = 4
"""Morphogens are stored, and diffused, in groups of this many."""
EMPTY, OUTSIDE = 254, 255
COUNTED = 8
"""Statistics cover this many types and morphogens."""
CENSUS = (
    "population",
    "edge_cells",
    *(f"{what}_{place}" for what in ("type", "morphogen") for place in range(COUNTED)),
)

_PLANES = {
    "type": "u1",  # its place in the genome's list, or EMPTY; OUTSIDE on a border of one site all round
    "id": "i8",
    "birth_tick": "u4",
    "touching": "u1",  # a cache: a bit for each neighbour that is a cell
    # Passed from one kernel to a later one within a step.
    "marks": "u1",
    "choice": "u1",  # one more than the direction that a parent claims
}
_GROUPED_PLANES = dict.fromkeys(("even", "odd", "shares", "biases", "rates"), "u4")
"""With LANES items for each group and site. The concentrations pass back and forth between the first two."""

_STRUCTS = {
    "Condition": struct((name, "i4") for name in ("kind", "negated", "subject", "comparison", "threshold")),
    "Term": struct([("morphogen", "i4"), ("value", "i4")]),
    "Action": struct((name, "i4") for name in ("number", "kind", "type", "first_term", "end_term")),
    "Gene": struct(
        (name, "i4")
        for name in (
            "first_activator",
            "first_inhibitor",
            "end_inhibitor",
            "any_activator",
            "any_inhibitor",
            "first_action",
            "end_action",
        )
    ),
    "Parameters": struct(
        [
            ("seed", "u8"),
            *((name, "u4") for name in ("ceiling", "threshold", "passes", "first_gene", "end_gene")),
            ("kept", "u4", MOST["morphogens"]),  # 1 - λ
            ("flow_rates", "u4", MOST["morphogens"] * 8),  # G D / (k + 1) for each k, in 32 fractional bits
        ]
    ),
}


@functools.cache
def _source() -> str:
    constants = {"LANES": LANES, "EMPTY": EMPTY, "OUTSIDE": OUTSIDE, "COUNTED": COUNTED, "SHARE_BITS": SHARE_BITS}
    constants["MOST_ACTIONS"] = MOST["actions"]
    for prefix, names in (("TESTS_", CONDITION_KINDS), ("", COMPARISONS), ("", ACTION_KINDS)):
        constants |= numbered((name.replace(" ", "_") for name in names), prefix)
    declarations = c_constants(constants) + "".join(c_struct(*pair) for pair in _STRUCTS.items())
    declarations += c_planes("PLANES", _PLANES) + c_totals("TOTAL", TOTALS) + c_totals("CENSUS", CENSUS)
    return program_source(declarations, HOME, "common/spans", "world", "genes", "division", "flows", "step")


def _groups(parameters: Values) -> int:
    return max(1, -(-len(parameters["genome"]["morphogens"]) // LANES))


def new_world_bytes(parameters: Values) -> list[int]:
    sites = (parameters["width"] + 2) * (parameters["height"] + 2)
    return [*plane_bytes(_PLANES, sites), *plane_bytes(_GROUPED_PLANES, sites * LANES * _groups(parameters))]


class _Genomes:
    """The batch's genomes as rows of the kernels' structs. A gene's lists are stretches of these."""

    def __init__(self, states: Sequence[State]) -> None:
        self.rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in _STRUCTS}
        for state in states:
            self._add_world(state.seed, state.parameters)

    def _add_world(self, seed: str, parameters: Values) -> None:
        places = {table: places_in(parameters, table) for table in ("morphogens", "types")}
        conditions = {key: self._condition(entry, places) for key, entry in by_id(parameters, "conditions").items()}
        entries = enumerate(parameters["genome"]["actions"])
        actions = {entry["id"]: self._action(number, entry, places) for number, entry in entries}
        rows, first_gene = self.rows, len(self.rows["Gene"])
        for gene in parameters["genome"]["genes"]:
            bounds = np.cumsum([len(rows["Condition"]), len(gene["activators"]), len(gene["inhibitors"])])
            own_actions = len(rows["Action"]), len(rows["Action"]) + len(gene["actions"])
            rows["Gene"].append((*bounds, gene["any_activator"], gene["any_inhibitor"], *own_actions))
            rows["Condition"] += [conditions[member] for member in gene["activators"] + gene["inhibitors"]]
            rows["Action"] += [actions[member] for member in gene["actions"]]
        stored, whole = encoded(PARAMETERS, parameters), 1 << SHARE_BITS
        kept, rates = np.zeros(MOST["morphogens"]), np.zeros((MOST["morphogens"], 8))
        for place, morphogen in enumerate(parameters["genome"]["morphogens"]):
            kept[place] = whole - round(morphogen["decay"] * whole)
            flow = stored["diffusion_factor"] * round(morphogen["diffusion"] * whole) << 32
            # Rounded up, because flows are rounded down: 70 then gives seven equal parts of 10.
            rates[place, 1:] = [-(-flow // (whole * whole * (k + 1))) for k in range(1, 8)]
        limits = (stored[name] for name in ("max_concentration", "diffusion_threshold", "diffusion_steps"))
        rows["Parameters"].append((hash_text(seed), *limits, first_gene, len(rows["Gene"]), kept, rates.ravel()))

    @staticmethod
    def _condition(entry: Entry, places: dict[str, dict[int, int]]) -> tuple[int, ...]:
        kind = CONDITION_KINDS.index(entry["kind"]), entry["negated"]
        if entry["kind"] == "type":
            return *kind, 0, COMPARISONS.index("equal to"), places["types"][entry["type"]]
        comparison = COMPARISONS.index(entry["comparison"])
        if entry["kind"] == "neighbours":
            return *kind, 0, comparison, entry["neighbours"]
        return *kind, places["morphogens"][entry["morphogen"]], comparison, CONCENTRATION.encode(entry["threshold"])

    def _action(self, number: int, entry: Entry, places: dict[str, dict[int, int]]) -> tuple[int, ...]:
        terms, first = self.rows["Term"], len(self.rows["Term"])
        for key, value in entry.get("amounts", {}).items():
            terms.append((places["morphogens"][int(key)], ACTION_VALUES[entry["kind"]].encode(value)))
        return (
            number,
            ACTION_KINDS.index(entry["kind"]),
            places["types"].get(entry.get("type", -1), 0),
            first,
            len(terms),
        )


class Memory:
    def __init__(self, device: Device, states: Sequence[State]) -> None:
        self.worlds, self._parameters = len(states), [state.parameters for state in states]
        self.width, self.height = self._parameters[0]["width"], self._parameters[0]["height"]
        largest = max(self._parameters, key=_groups)
        device.require_memory("this organism's grid", [size * self.worlds for size in new_world_bytes(largest)])
        self._groups, sites = _groups(largest), (self.width + 2) * (self.height + 2)
        self._device, self._program = device, device.build(_source())
        self.planes, self.totals = Planes(device, _PLANES, sites, self.worlds), Totals(device, TOTALS, self.worlds)
        self._grouped = Planes(device, _GROUPED_PLANES, sites * LANES * self._groups, self.worlds)
        self._genomes = [device.upload(np.array(rows, _STRUCTS[name])) for name, rows in _Genomes(states).rows.items()]
        self.passes = max(parameters["diffusion_steps"] for parameters in self._parameters)
        actions = (action for parameters in self._parameters for action in parameters["genome"]["actions"])
        self.transports = any(action["kind"] == "transport" for action in actions)
        self.odd = False
        """Which plane holds the concentrations."""
        self._kernels: dict[str, Kernel] = {}
        for world, state in enumerate(states):
            self._write(world, state)
        self.launch("survey", 0)

    def _sites(self, tiles: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(tiles + 2 * (tiles // self.width) + self.width + 3)

    def _write(self, world: int, state: State) -> None:
        cells, ids = state.tables["cells"], np.array(list(places_in(state.parameters, "types")))
        sites, order = self._sites(cells["tile"]), np.argsort(ids)
        types = np.pad(np.full((self.height, self.width), EMPTY, np.uint8), 1, constant_values=OUTSIDE).ravel()
        types[sites] = order[np.searchsorted(ids, cells["type"], sorter=order)]
        self.planes.write(world, "type", types)
        for name in ("id", "birth_tick"):
            self.planes.write_at(world, name, sites, cells[name])
        grouped = np.zeros((self._groups, len(types), LANES), np.uint32)
        for place, column in enumerate(concentrations(state.tables, state.parameters).T):
            grouped[place // LANES, sites, place % LANES] = column
        self._grouped.write(world, "even", grouped)
        self.totals.add(world, state.tables["totals"])

    def kernel(self, name: str, *arguments: Argument) -> Kernel:
        shared: list[Argument] = [0, 0, 0, self.width + 2, self.height + 2, *place_of(0, 0, self._parameters[0])]
        shared += [self._groups, self.transports, *self.planes.arrays.values(), *self._grouped.arrays.values()]
        return self._device.kernel(self._program, name, *shared, *self._genomes, self.totals.array, *arguments)

    def launch(self, kernel: str | Kernel, tick: int, turn: int = 0, *, swaps: bool = False) -> None:
        """`swaps` says that it writes the concentrations to the other plane."""
        if isinstance(kernel, str):
            kernel = self._kernels.get(kernel) or self._kernels.setdefault(kernel, self.kernel(kernel))
        for place, value in enumerate((tick, turn, self.odd)):
            kernel.set(place, value)
        kernel.launch_over_grid(self.width + 2, self.height + 2, self.worlds)
        self.odd ^= swaps

    def plane(self, world: int, name: str) -> NDArray[Any]:
        """Without its border."""
        return self.planes.read(world, name).reshape(self.height + 2, -1)[1:-1, 1:-1]

    def concentrations(self, world: int, tiles: NDArray[Any]) -> NDArray[np.uint32]:
        grouped = self._grouped.read(world, "odd" if self.odd else "even").reshape(self._groups, -1, LANES)
        own = np.hstack(list(grouped.take(self._sites(tiles), axis=1)))
        return own[:, : len(self._parameters[world]["genome"]["morphogens"])]

    def tables(self, world: int) -> dict[str, Table]:
        types = self.plane(world, "type").ravel()
        tiles, ids = (
            np.flatnonzero(types != EMPTY),
            np.array(list(places_in(self._parameters[world], "types")), np.int32),
        )
        own = {name: self.plane(world, name).ravel()[tiles] for name in ("id", "birth_tick")}
        return {
            "cells": {"tile": tiles.astype(np.int32), "type": ids[types[tiles]], **own},
            "concentrations": {"value": self.concentrations(world, tiles).ravel()},
            "totals": self.totals.table(world),
        }
