"""What the kernels take: the records of a world of atoms as the device holds them, and their constants."""

import math
from collections.abc import Iterable

from workbench.device.structs import Struct, numbered
from workbench.models.atoms import HOME
from workbench.models.atoms.parameters import PHYSICS, PLACE_BITS, SPEED_BITS
from workbench.models.atoms.reactions import ACTIONS, RULE_FIELDS, TYPES
from workbench.models.atoms.tables import MOST_PROPULSIONS, TABLES, TOTALS
from workbench.sdk.fields import Quantity
from workbench.sdk.kernel_arguments import TICK_KEY, Derived, Number, ParameterRecords, PerWorld, Shared
from workbench.sdk.programs import Program


def _record(name: str, table: str, scratch: Iterable[tuple[str, str] | tuple[str, str, int]] = ()) -> Struct:
    """The columns of a table, and what the kernels keep beside them."""
    return Struct(name, [*((column.name, column.dtype) for column in TABLES[table].values()), *scratch])


_ATOM = _record(
    "Atom",
    "atoms",
    [
        ("molecule", "i4"),  # the row of its molecule's first atom, which holds what they share
        ("mass", "i4"),
        ("first_bond", "i4"),  # of those to later atoms
        ("propulsions", "i4"),
        # The snapshot, on which all of a step's rules are matched.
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
)
LISTS = {
    "atoms": _ATOM,
    "bonds": _record("Bond", "bonds", [("next", "i4")]),
    "signals": _record("Signal", "signals"),
    "propulsions": _record("Propulsion", "propulsions"),
}
"""The tables that grow. Each world has the same room for each. A step that finds one full is run again with more."""

CELL = Struct("Cell", [("first_atom", "i4"), ("bid", "u4"), ("holds", "u2")])
"""A cell of the grid. `holds` has a bit for each type that lies in it, or else is EMPTY_CELL or OUTSIDE."""
EMPTY_CELL = 1 << len(TYPES)
OUTSIDE = 2 << len(TYPES)

RULE = Struct(
    "Rule",
    [
        *((name, "i4") for name, field in RULE_FIELDS.items() if isinstance(field, Quantity)),
        ("number", "i4"),  # its place in the world's list
        ("old_type", "i4"),  # the type that its pattern has at the target, or NOBODY
        # The entries of its ring that ask for something: how many, where each is, and the bits that satisfy it.
        ("tests", "i4"),
        ("ring_places", "u1", 8),
        ("accepted", "u2", 8),
    ],
)

COUNTS = Struct(
    "Counts",
    [
        *((name, "i8") for name in TOTALS),
        *((name, "i4") for name in LISTS),  # the rows in use
        ("full_list", "i4"),  # one that had no room, or NOBODY
        ("molecules", "i4"),
        ("of_type", "i4", len(TYPES)),
    ],
)

PARAMETER_RECORDS = ParameterRecords(PHYSICS)

PROGRAM = Program(
    HOME,
    ["world", "molecules", "motion", "matching", "actions", "propulsion", "step"],
    [
        *(Number(f"room_for_{name}") for name in LISTS),
        *(PerWorld(name, record, items=f"room_for_{name}") for name, record in LISTS.items()),
        PerWorld("counts", COUNTS),
        Number("cell_count"),  # with a border of one cell all round
        PerWorld("cells", CELL, items="cell_count"),
        PARAMETER_RECORDS.argument,
        # A world's rules are sorted by their centre's type. Those of one type end where the next type's begin.
        Shared("rules", RULE, read_only=True),
        PerWorld("first_rule", "i4", items=len(TYPES) + 1, read_only=True),
        TICK_KEY,
        Derived("regroups", "bool", "false"),  # whether atoms or bonds have come or gone in this step
    ],
    own_arguments={"advance": [Number("worlds"), Number("ticks")], "prepare": [Number("worlds")]},
    constants={
        "PLACE_BITS": PLACE_BITS,
        "SPEED_BITS": SPEED_BITS,
        "DIAGONAL": round(math.sqrt(0.5) * 2**SPEED_BITS),
        "MOST_PROPULSIONS": MOST_PROPULSIONS,
        "EMPTY_CELL": EMPTY_CELL,
        "TYPE_COUNT": len(TYPES),
        "FOOD": TYPES.index("f"),
        "IMMUNE": TYPES.index("4"),
        **numbered(ACTIONS, "ACTION_"),
        **numbered(LISTS, "LIST_"),
    },
)
