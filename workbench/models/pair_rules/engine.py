"""Runs a batch of pair-rule worlds on a device."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.errors import InputError
from workbench.models.pair_rules.describing import describe_pixel
from workbench.models.pair_rules.edits import EDITS
from workbench.models.pair_rules.excerpts import PixelsExcerpt
from workbench.models.pair_rules.memory import Memory
from workbench.models.pair_rules.parameters import BLOCK, type_labels
from workbench.models.pair_rules.places import NEIGHBOURS
from workbench.models.pair_rules.remarks import idleness
from workbench.models.pair_rules.statistics import STATISTICS
from workbench.models.pair_rules.stored import misreading_of, table_of
from workbench.models.pair_rules.table import MOST_TYPES
from workbench.models.pair_rules.tables import rule_tables
from workbench.sdk.declarations import Statistics
from workbench.sdk.engine import DescribesSites, GivesNotices
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description
from workbench.sdk.patches import Patch
from workbench.sdk.regions import Sites
from workbench.sdk.showing import ShowsPatches
from workbench.sdk.state import State, Table
from workbench.sdk.table_engine import TableEngine

_TYPES = range(MOST_TYPES)


def _warning_about(parameters: Values) -> str:
    rule = parameters["rule"]
    if misreading := misreading_of(rule):
        return f"{misreading}; it runs as it did then, until you next apply a rule"
    return f"the rule has a mistake at {slip}" if (slip := table_of(rule).slip) else idleness(parameters)


def _both_ways(sums: Mapping[str, int]) -> NDArray[np.int64]:
    """The kernels count each pair of pixels from one end."""
    one_way = np.reshape(list(sums.values()), (MOST_TYPES, MOST_TYPES))
    return np.asarray(one_way + one_way.T)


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
            **{name: dict(table) for name, table in memory.rule_tables[world].items()},
            "totals": {"cell_steps": np.array([memory.events[world]], np.int64)},
        }

    def excerpt(self, memory: Memory, world: int, sites: Sites) -> PixelsExcerpt:
        return PixelsExcerpt(memory, world, sites)

    def adapt(self, tables: dict[str, Table], old: Values, new: Values) -> None:
        before, after = len(type_labels(old)), len(type_labels(new))
        if before != after:
            raise InputError(f"the rule has {after} types and this world has {before}, so it needs a new world")
        if _is_another_rule(old, new):
            tables.pop("place_outcomes", None)
            tables.update(rule_tables(new["rule"]))

    def configure(self, world: int, seed: str, parameters: Values) -> None:
        old = self.headers[world]
        if parameters == old.parameters and _is_another_rule(old.parameters, parameters):
            self._change(world, lambda tables: self.adapt(tables, old.parameters, parameters))
            self.headers[world] = replace(old, parameters=parameters)
        super().configure(world, seed, parameters)

    def take_notices(self) -> list[tuple[int, str]]:
        warnings = {(world, _warning_about(header.parameters)) for world, header in enumerate(self.headers)}
        untold = sorted(warnings - self._told)
        self._told |= warnings
        return [(world, text) for world, text in untold if text]

    def step(self, ticks: int) -> None:
        memory = self.memory
        kernel = "run_round" if memory.is_plain else "run_placed_round"
        for _ in range(ticks):
            self._tick += 1
            memory.set(tick=self._tick)
            for number in range(BLOCK * BLOCK):
                memory.set(round=number)
                memory.launch_over_grid(kernel, self.width // BLOCK, self.height // BLOCK, memory.count)
        memory.events = [events + ticks * self.width * self.height for events in memory.events]
        self.device.finish()

    def statistics(self) -> list[Statistics]:
        memory = self.memory
        memory.arrays["pairs"].clear()
        memory.launch("count_pairs")
        pairs = [_both_ways(sums) for sums in memory.sums["pairs"].read_all()]
        # On the torus every pixel has eight neighbours, so its pairs also count the pixels.
        counts = [(own.sum(axis=1) // NEIGHBOURS).tolist() for own in pairs]
        if memory.has_walls:
            memory.arrays["parted_pairs"].clear()
            memory.launch("count_parted_pairs")
            for own, parted in zip(pairs, memory.sums["parted_pairs"].read_all(), strict=True):
                own -= _both_ways(parted)
        return [self._statistics_of(world, counts[world], own.tolist()) for world, own in enumerate(pairs)]

    def _statistics_of(self, world: int, counts: list[int], pairs: list[list[int]]) -> Statistics:
        pixels = self.width * self.height
        values: list[float | None] = [
            *(count / pixels for count in counts),
            sum(pairs[i][i] for i in _TYPES) / pixels,
            sum(map(bool, counts)),
            *(sum(around) / pixels for around in pairs),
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
        y, x = divmod(site, self.width)
        types = self.memory.read(world, "pixels").reshape(self.height, -1)
        return describe_pixel(types, x, y, self.headers[world].parameters)
