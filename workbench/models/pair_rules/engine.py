"""Runs a batch of pair-rule worlds on a device."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.errors import InputError
from workbench.models.pair_rules import HOME
from workbench.models.pair_rules.state import BLOCK, EDITS, outcome_table, type_labels
from workbench.models.pair_rules.statistics import STATISTICS
from workbench.models.pair_rules.stored import misreading_of
from workbench.models.pair_rules.table import CERTAIN, MOST_TYPES, PAIR_COLUMNS
from workbench.sdk.declarations import Statistics
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.draws import hash_text
from workbench.sdk.engine import DescribesSites, GivesNotices
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description, Node
from workbench.sdk.kernel_arguments import Number, PerTile, PerWorld, Sums
from workbench.sdk.programs import Program
from workbench.sdk.state import State, Table
from workbench.sdk.table_engine import TableEngine

_COLUMNS = 64
_COLUMN_CHANCE = CERTAIN // _COLUMNS
_TYPES = range(MOST_TYPES)
_PAIRS = [f"{centre}_{other}" for centre in _TYPES for other in _TYPES]
_AROUND = [offset for offset in itertools.product((-1, 0, 1), repeat=2) if any(offset)]


def alias_tables(outcomes: Table) -> NDArray[np.uint64]:
    """Deals each pair's chances out to equally likely columns of at most two outcomes each (Walker's method)."""
    tables = np.zeros((MOST_TYPES, MOST_TYPES, _COLUMNS), np.uint64)
    rows = sorted(zip(*(outcomes[name].tolist() for name in (*PAIR_COLUMNS, "chance")), strict=True))
    for pair, members in itertools.groupby(rows, lambda row: row[:2]):
        left = [[chance, actor << 4 | neighbour] for *_, actor, neighbour, chance in members]
        for column in range(_COLUMNS):
            left = sorted(entry for entry in left if entry[0])
            rarest, commonest = left[0], left[-1]
            threshold = min(rarest[0], _COLUMN_CHANCE)
            tables[pair][column] = threshold << 16 | rarest[1] << 8 | commonest[1]
            rarest[0] -= threshold
            commonest[0] -= _COLUMN_CHANCE - threshold
    return tables


def device_bytes(parameters: Values) -> list[int]:
    return _PROGRAM.array_bytes(parameters["width"] * parameters["height"])


def _is_another_rule(old: Values, new: Values) -> bool:
    """The same text is, if version 0.2.0 read one of the two."""
    return bool(new["rule"] != old["rule"]) or type(new["rule"]) is not type(old["rule"])


_PROGRAM = Program(
    HOME,
    ["common/spans", "sweep"],
    [
        Number("round", "uint"),
        PerTile("pixels", "u1"),
        PerWorld("aliases", "u8", items=MOST_TYPES**2 * _COLUMNS, read_only=True),
        PerWorld("seed", "u8", read_only=True),
        Sums("pairs", _PAIRS),
    ],
    constants={"BLOCK": BLOCK, "MOST_TYPES": MOST_TYPES, "COLUMNS": _COLUMNS, "COLUMN_CHANCE": _COLUMN_CHANCE},
)


class Memory(DeviceWorlds):
    def __init__(self, device: Device, states: Sequence[State]) -> None:
        super().__init__(device, _PROGRAM, states[0].parameters["width"], states[0].parameters["height"], len(states))
        self.outcomes = [state.tables["outcomes"] for state in states]
        self.events = [int(state.tables["totals"]["cell_steps"][0]) for state in states]
        for world, state in enumerate(states):
            self.write(world, "pixels", state.tables["pixels"]["type"])
            self.write(world, "aliases", alias_tables(state.tables["outcomes"]))
            self.write(world, "seed", np.array([hash_text(state.seed)], np.uint64))


class PairRulesEngine(TableEngine[Memory], DescribesSites, GivesNotices):
    edits = EDITS

    def __init__(self, device: Device, states: Sequence[State]) -> None:
        super().__init__(device, states)
        self._told: set[str] = set()

    def lay_out(self, states: Sequence[State]) -> Memory:
        return Memory(self.device, states)

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return {
            "pixels": {"type": memory.read(world, "pixels")},
            "outcomes": dict(memory.outcomes[world]),
            "totals": {"cell_steps": np.array([memory.events[world]], np.int64)},
        }

    def adapt(self, tables: dict[str, Table], old: Values, new: Values) -> None:
        before, after = len(type_labels(old)), len(type_labels(new))
        if before != after:
            raise InputError(f"the rule has {after} types and this world has {before}, so it needs a new world")
        if _is_another_rule(old, new):
            tables["outcomes"] = outcome_table(new["rule"])

    def configure(self, world: int, seed: str, parameters: Values) -> None:
        old = self.headers[world]
        if parameters == old.parameters and _is_another_rule(old.parameters, parameters):
            self._change(world, lambda tables: self.adapt(tables, old.parameters, parameters))
            self.headers[world] = replace(old, parameters=parameters)
        super().configure(world, seed, parameters)

    def take_notices(self) -> list[str]:
        untold = {misreading_of(header.parameters["rule"]) for header in self.headers} - self._told - {""}
        self._told |= untold
        return [f"{one}; it runs as it did then, until you next apply a rule" for one in sorted(untold)]

    def step(self, ticks: int) -> None:
        memory = self.memory
        for _ in range(ticks):
            self._tick += 1
            memory.set(tick=self._tick)
            for number in range(BLOCK * BLOCK):
                memory.set(round=number)
                memory.launch_over_grid("run_round", self.width // BLOCK, self.height // BLOCK, memory.count)
        memory.events = [events + ticks * self.width * self.height for events in memory.events]
        self.device.finish()

    def statistics(self) -> list[Statistics]:
        memory = self.memory
        memory.arrays["pairs"].clear()
        memory.launch("count_pairs")
        return [self._statistics_of(world) for world in range(len(self.headers))]

    def _statistics_of(self, world: int) -> Statistics:
        one_way = np.reshape(list(self.memory.sums["pairs"].read(world).values()), (MOST_TYPES, MOST_TYPES))
        pairs, pixels = (one_way + one_way.T).tolist(), self.width * self.height
        counts = [sum(around) // len(_AROUND) for around in pairs]
        values: list[float | None] = [
            *(count / pixels for count in counts),
            sum(pairs[i][i] for i in _TYPES) / pixels,
            sum(map(bool, counts)),
            *(len(_AROUND) * count / pixels for count in counts),
            *(pairs[i][j] / counts[i] if counts[i] else None for i in _TYPES for j in _TYPES),
            self.memory.events[world],
        ]
        return {statistic.name: value for statistic, value in zip(STATISTICS, values, strict=True)}

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        types = self.memory.read(world, "pixels").reshape(self.height, self.width)
        if name == "type":
            return types.astype(np.float32)
        return np.asarray(
            sum((np.roll(types, offset, (0, 1)) == types).view(np.uint8) for offset in _AROUND), np.float32
        )

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        names = [label.name for label in type_labels(self.headers[world].parameters)]
        types, (y, x) = self.memory.read(world, "pixels").reshape(self.height, -1), divmod(site, self.width)
        around = np.bincount([types[(y + dy) % self.height, (x + dx) % self.width] for dy, dx in _AROUND])
        outcomes, own = self.memory.outcomes[world], int(types[y, x])
        effects = [
            Node(
                f"on {names[other]}:",
                f"becomes {names[actor]} beside {names[neighbour]}, with chance {chance / CERTAIN:.6g}",
                prose=True,
            )
            for acting, other, actor, neighbour, chance in zip(
                *(column.tolist() for column in outcomes.values()), strict=True
            )
            if acting == own and (actor, neighbour) != (own, other)
        ]
        neighbours = [Node(name, int(count)) for name, count in zip(names, around, strict=False) if count]
        return Description(
            [
                Node("pixel", f"{x}, {y}"),
                Node("type", f"{own} ({names[own]})"),
                Node("neighbours", "", "Its eight neighbours, by type.", neighbours, expanded=True),
                Node("as the actor", "" if effects else "changes nothing", children=effects, expanded=True),
            ]
        )
