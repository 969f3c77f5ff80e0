"""How a batch of worlds of atoms lies on the device. The kernels' declarations are generated from this."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device, DeviceArray
from workbench.device.structs import c_constants, c_struct, numbered, struct
from workbench.models.atoms import HOME, reactions
from workbench.models.atoms.reactions import (
    ACTIONS,
    CENTRE,
    OFFSETS,
    PATTERN_OFFSETS,
    RULE_FIELDS,
    TYPES,
    Rule,
    entries,
)
from workbench.models.atoms.state import LONGEST_LIST, PARAMETERS, PLACE_BITS, SPEED_BITS, TABLES, TOTALS
from workbench.sdk.columns import NOBODY
from workbench.sdk.draws import hash_text
from workbench.sdk.fields import Quantity, Values, encoded
from workbench.sdk.programs import program_source
from workbench.sdk.state import State, Table, row_count

LISTS = ("atoms", "bonds", "signals", "propulsions")
"""Each world has the same room for each of these. A step that finds one full is run again with more."""

_EMPTY_CELL, _OUTSIDE = 1 << len(TYPES), 2 << len(TYPES)
_ACCEPTED = {symbol: 1 << place for place, symbol in enumerate(TYPES)}
_ACCEPTED |= {reactions.EMPTY: _EMPTY_CELL, reactions.OCCUPIED: _EMPTY_CELL - 1}

_SCRATCH: dict[str, list[Any]] = {
    "atoms": [
        ("molecule", "i4"),  # the row of its molecule's first atom, which holds what they share
        ("mass", "i4"),
        ("first_bond", "i4"),  # of those to later atoms
        ("propulsions", "i4"),
        # The snapshot.
        ("cell", "i4"),
        ("next_in_cell", "i4"),
        ("seen_x", "i4"),
        ("seen_y", "i4"),
        ("seen_type", "u1"),
        # Used within one phase.
        ("gone", "u1"),
        ("bid", "u4"),
        ("partner", "i4"),
        ("sums", "i8", 4),
    ],
    "bonds": [("next", "i4")],
}
RECORDS = {
    name: struct([*((column.name, column.dtype) for column in TABLES[name].values()), *_SCRATCH.get(name, [])])
    for name in LISTS
}
_CELL = struct([("first_atom", "i4"), ("bid", "u4"), ("holds", "u2")])
_RULE_VALUES = [name for name, field in RULE_FIELDS.items() if isinstance(field, Quantity)]
_RULE = struct(
    [
        *((name, "i4") for name in (*_RULE_VALUES, "number", "old_type", "tests")),
        ("ring_places", "u1", 8),
        ("accepted", "u2", 8),
    ]
)
_PHYSICS = [name for name, field in PARAMETERS.items() if field.live and isinstance(field, Quantity)]
_DESK = struct(
    [
        ("seed", "u8"),
        *((name, "i8") for name in (*TOTALS, *_PHYSICS)),
        *((name, "i4") for name in (*LISTS, "molecules", "full_list")),
        ("first_rule", "i4", len(TYPES) + 1),  # the rules are sorted by their centre's type
        ("of_type", "i4", len(TYPES)),
    ]
)


@functools.cache
def _source() -> str:
    constants = {"PLACE_BITS": PLACE_BITS, "SPEED_BITS": SPEED_BITS, "LONGEST_LIST": LONGEST_LIST}
    constants |= {
        "EMPTY_CELL": _EMPTY_CELL,
        "TYPE_COUNT": len(TYPES),
        "FOOD": TYPES.index("f"),
        "IMMUNE": TYPES.index("4"),
    }
    constants |= {
        "DIAGONAL": round(math.sqrt(0.5) * 2**SPEED_BITS),
        **numbered(ACTIONS),
        **numbered(("none", *LISTS), "LIST_"),
    }
    structs = {name.capitalize().removesuffix("s"): record for name, record in RECORDS.items()}
    structs |= {"Cell": _CELL, "Rule": _RULE, "Desk": _DESK}
    declarations = c_constants(constants) + "".join(c_struct(*pair) for pair in structs.items())
    return program_source(
        declarations, HOME, "world", "molecules", "motion", "matching", "actions", "propulsion", "step"
    )


def _rule_row(number: int, rule: Rule) -> tuple[Any, ...]:
    symbols, target = entries(rule), reactions.target_place(rule)
    ring = [symbols[PATTERN_OFFSETS.index(offset)] for offset in OFFSETS]
    # Types come first, since they fail most often.
    tests = sorted((_ACCEPTED[symbol], place) for place, symbol in enumerate(ring) if symbol != reactions.IGNORED)
    accepted, places = zip(*tests, *[(0, 0)] * (8 - len(tests)), strict=True)
    old_type = NOBODY if target is None else TYPES.find(symbols[target])
    return *encoded(RULE_FIELDS, rule).values(), number, old_type, len(tests), places, accepted


def new_world_bytes(parameters: Values) -> list[int]:
    return [(parameters["width"] + 2) * (parameters["height"] + 2) * _CELL.itemsize]


class Memory:
    def __init__(self, device: Device, states: Sequence[State], least_room: Mapping[str, int]) -> None:
        self.worlds, width, height = len(states), states[0].parameters["width"], states[0].parameters["height"]
        longest = {name: max(row_count(state.tables[name]) for state in states) for name in LISTS}
        self.room = {name: max(least_room.get(name, 256), longest[name] * 5 // 4) for name in LISTS}
        sizes = [2 * self.worlds * self.room[name] * RECORDS[name].itemsize for name in LISTS]
        device.require_memory("this world's atoms and signals", sizes)
        self._arrays = {name: device.upload(self._records(states, name)) for name in LISTS}
        desks = np.zeros(self.worlds, _DESK)
        rules: list[tuple[Any, ...]] = []
        for desk, state in zip(desks, states, strict=True):
            self._fill_desk(desk, state, rules)
        self._arrays["desks"] = device.upload(desks)
        self._spares = {name: DeviceArray(device, array.dtype, array.size) for name, array in self._arrays.items()}
        cells = np.zeros((self.worlds, height + 2, width + 2), _CELL)
        cells["first_atom"], cells["holds"], cells["holds"][:, 1:-1, 1:-1] = NOBODY, _OUTSIDE, _EMPTY_CELL
        shared = [*self._arrays.values(), device.upload(cells), device.upload(np.array(rules, _RULE))]
        self._advance = device.kernel(
            device.build(_source()), "advance", 0, 0, self.worlds, width, height, *self.room.values(), *shared
        )
        self.advance(0, 0)

    def _records(self, states: Sequence[State], name: str) -> NDArray[Any]:
        records = np.zeros((self.worlds, self.room[name]), RECORDS[name])
        for own, state in zip(records, states, strict=True):
            for column, values in state.tables[name].items():
                own[column][: len(values)] = values
        return records

    @staticmethod
    def _fill_desk(desk: Any, state: State, rules: list[tuple[Any, ...]]) -> None:
        stored = encoded(PARAMETERS, state.parameters)
        values = {"seed": hash_text(state.seed), **{name: stored[name] for name in _PHYSICS}}
        values |= {name: row_count(state.tables[name]) for name in LISTS}
        for name, value in (values | {name: total[0] for name, total in state.tables["totals"].items()}).items():
            desk[name] = value
        for place, symbol in enumerate(TYPES):
            desk["first_rule"][place] = len(rules)
            numbered_rules = enumerate(state.parameters["rules"])
            rules += [_rule_row(number, rule) for number, rule in numbered_rules if entries(rule)[CENTRE] == symbol]
        desk["first_rule"][-1] = len(rules)

    def advance(self, first_tick: int, ticks: int) -> None:
        """With no ticks, it only works out the molecules and the census."""
        self._advance.set(0, first_tick)
        self._advance.set(1, ticks)
        self._advance.launch_over_items(self.worlds)

    def keep_a_copy(self) -> None:
        for name, array in self._arrays.items():
            array.copy_to(self._spares[name])

    def return_to_the_copy(self) -> None:
        for name, array in self._arrays.items():
            self._spares[name].copy_to(array)

    def desks(self) -> NDArray[Any]:
        return self._arrays["desks"].read()

    def records(self, world: int, name: str) -> NDArray[Any]:
        count = int(self._arrays["desks"].read(world, 1)[name][0])
        return self._arrays[name].read(world * self.room[name], count)

    def tables(self, world: int) -> dict[str, Table]:
        records = {name: self.records(world, name) for name in LISTS}
        records["bonds"] = np.sort(records["bonds"], order=["one", "other"])
        records["totals"] = self._arrays["desks"].read(world, 1)
        return {name: {column: records[name][column].copy() for column in columns} for name, columns in TABLES.items()}
