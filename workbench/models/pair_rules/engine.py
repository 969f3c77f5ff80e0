"""Runs a batch of pair-rule worlds on a device."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.errors import InputError
from workbench.models.pair_rules.edits import EDITS
from workbench.models.pair_rules.excerpts import PixelsExcerpt
from workbench.models.pair_rules.memory import Memory
from workbench.models.pair_rules.parameters import BLOCK, type_labels
from workbench.models.pair_rules.statistics import STATISTICS
from workbench.models.pair_rules.stored import misreading_of
from workbench.models.pair_rules.table import CERTAIN, MOST_TYPES
from workbench.models.pair_rules.tables import outcome_table
from workbench.sdk.declarations import Statistics
from workbench.sdk.engine import DescribesSites, GivesNotices
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description, Node
from workbench.sdk.patches import Patch
from workbench.sdk.regions import Sites
from workbench.sdk.showing import ShowsPatches
from workbench.sdk.state import State, Table
from workbench.sdk.table_engine import TableEngine

_TYPES = range(MOST_TYPES)
_AROUND = [offset for offset in itertools.product((-1, 0, 1), repeat=2) if any(offset)]


def _is_another_rule(old: Values, new: Values) -> bool:
    """The same text is, if version 0.2.0 read one of the two."""
    return bool(new["rule"] != old["rule"]) or type(new["rule"]) is not type(old["rule"])


class PairRulesEngine(TableEngine[Memory], DescribesSites, GivesNotices, ShowsPatches):
    edits = EDITS

    def __init__(self, device: Device, states: Sequence[State]) -> None:
        super().__init__(device, states)
        self._told: set[tuple[int, str]] = set()

    def lay_out(self, states: Sequence[State]) -> Memory:
        return Memory(self.device, states)

    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        return {
            "pixels": {"type": memory.read(world, "pixels")},
            "outcomes": dict(memory.outcomes[world]),
            "totals": {"cell_steps": np.array([memory.events[world]], np.int64)},
        }

    def excerpt(self, memory: Memory, world: int, sites: Sites) -> PixelsExcerpt:
        return PixelsExcerpt(memory, world, sites)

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

    def take_notices(self) -> list[tuple[int, str]]:
        misreadings = {(world, misreading_of(header.parameters["rule"])) for world, header in enumerate(self.headers)}
        untold = sorted(misreadings - self._told)
        self._told |= misreadings
        return [
            (world, f"{text}; it runs as it did then, until you next apply a rule") for world, text in untold if text
        ]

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
        return [self._statistics_of(world, sums) for world, sums in enumerate(memory.sums["pairs"].read_all())]

    def _statistics_of(self, world: int, sums: Mapping[str, int]) -> Statistics:
        one_way = np.reshape(list(sums.values()), (MOST_TYPES, MOST_TYPES))
        pairs = (one_way + one_way.T).tolist()
        pixels = self.width * self.height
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
        return self.channel_at(world, name, Patch.whole((self.width, self.height)))

    def channel_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        if name == "type":
            return patch.read(self.memory.arrays["pixels"], world * self.width * self.height).astype(np.float32)
        counts = DeviceArray(self.device, np.uint8, patch.size[0] * patch.size[1])
        arguments = {"chosen_world": world, **patch.arguments}
        self.memory.launch_over_items("count_like_neighbours", counts.size, 1, counts=counts, **arguments)
        return counts.read().reshape(patch.shape).astype(np.float32)

    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        names = [label.name for label in type_labels(self.headers[world].parameters)]
        types = self.memory.read(world, "pixels").reshape(self.height, -1)
        y, x = divmod(site, self.width)
        around = np.bincount([types[(y + dy) % self.height, (x + dx) % self.width] for dy, dx in _AROUND])
        outcomes = self.memory.outcomes[world]
        own = int(types[y, x])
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
