"""How a batch of worlds lies on the device. The kernels' declarations are generated from this."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.device.structs import Struct
from workbench.models.pair_rules import HOME
from workbench.models.pair_rules.cases import NO_CASES, STEP_BITS, packed_cases
from workbench.models.pair_rules.parameters import BLOCK, MIXING
from workbench.models.pair_rules.places import DX, FIRST_COUNT, PLAIN, Setting
from workbench.models.pair_rules.table import CERTAIN, MOST_TYPES, PAIR_COLUMNS
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.draws import hash_text
from workbench.sdk.fields import Values
from workbench.sdk.kernel_arguments import Number, PerTile, PerWorld, Shared, Sums
from workbench.sdk.patches import PATCH_ARGUMENTS
from workbench.sdk.programs import Program
from workbench.sdk.state import State, Table

_COLUMNS = 64
_COLUMN_CHANCE = CERTAIN // _COLUMNS
_TYPES = range(MOST_TYPES)
_PAIRS = [f"{centre}_{other}" for centre in _TYPES for other in _TYPES]
_SETTING = Struct("Setting", [("has_walls", "u4"), ("mixing", "u4"), ("first_case", "u4")])

_PROGRAM = Program(
    HOME,
    ["common/spans", "sweep", "places", "common/patches", "picture"],
    [
        Number("round", "uint"),
        PerTile("pixels", "u1"),
        PerWorld("aliases", "u8", items=MOST_TYPES**2 * _COLUMNS, read_only=True),
        PerWorld("seed", "u8", read_only=True),
        PerWorld("setting", _SETTING, read_only=True),
        Shared("cases", "u8", read_only=True),
        Sums("pairs", _PAIRS),
        Sums("parted_pairs", _PAIRS),
    ],
    own_arguments={"count_like_neighbours": [Number("chosen_world"), *PATCH_ARGUMENTS, Shared("counts", "u1")]},
    constants={
        "BLOCK": BLOCK,
        "MOST_TYPES": MOST_TYPES,
        "COLUMNS": _COLUMNS,
        "COLUMN_CHANCE": _COLUMN_CHANCE,
        "CERTAIN": CERTAIN,
        "STEP_KINDS": 1 << STEP_BITS,
        "FACT_DX": DX,
        "FIRST_COUNT": FIRST_COUNT,
    },
)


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


class Memory(DeviceWorlds):
    def __init__(self, device: Device, states: Sequence[State]) -> None:
        super().__init__(device, _PROGRAM, states[0].parameters["width"], states[0].parameters["height"], len(states))
        self.rule_tables = [
            {name: table for name, table in state.tables.items() if name in ("outcomes", "place_outcomes")}
            for state in states
        ]
        settings = [Setting.of(state.parameters) for state in states]
        self.has_walls = any(setting.has_walls for setting in settings)
        first_cases = self._lay_out_cases(states)
        self.is_plain = set(settings) == {PLAIN} and not any(first_cases)
        """Whether every world can do without places.cl."""
        self.events = [int(state.tables["totals"]["cell_steps"][0]) for state in states]
        for world, state in enumerate(states):
            self.write(world, "pixels", state.tables["pixels"]["type"])
            self.write(world, "aliases", alias_tables(state.tables["outcomes"]))
            self.write(world, "seed", np.array([hash_text(state.seed)], np.uint64))
            setting = settings[world].has_walls, MIXING.encode(state.parameters["mixing"] or 0), first_cases[world]
            self.write(world, "setting", np.array([setting], _SETTING))

    def _lay_out_cases(self, states: Sequence[State]) -> list[int]:
        """Gives where each world's cases begin. Worlds with one rule share them."""
        rules = [state.parameters["rule"] if "place_outcomes" in state.tables else None for state in states]
        parts = {None: NO_CASES} | {rule: packed_cases(rule) for rule in rules if rule}
        starts = dict(zip(parts, itertools.accumulate(map(len, parts.values()), initial=0), strict=False))
        cases = DeviceArray(self.device, np.uint64, sum(map(len, parts.values())))
        cases.write(np.concatenate(list(parts.values())))
        self.set(cases=cases)
        return [starts[rule] for rule in rules]
