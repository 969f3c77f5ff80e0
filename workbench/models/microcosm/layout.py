"""How a world lies in device memory. The kernels' declarations are generated from this."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.schedule import Schedule
from workbench.device.structs import Struct, c_list, numbered
from workbench.models.microcosm import HOME, counting, landscape_layout, picture_layout, tables
from workbench.models.microcosm.genesis import turn_period
from workbench.models.microcosm.landscape_tables import EXCHANGES
from workbench.models.microcosm.layers import CHANNELS
from workbench.models.microcosm.parameters import PARAMETERS, SOUP, stored
from workbench.models.microcosm.tables import CELL_FIELDS, ELEMENTS, ENZYME_SLOTS, METABOLIC_TYPES, OWN_FRACTIONS
from workbench.models.microcosm.taxa import GENEALOGY
from workbench.sdk.draws import hash_text
from workbench.sdk.fields import FIXED_BITS, ONE, Values
from workbench.sdk.kernel_arguments import TICK_KEY, Derived, Number, PerTile, PerWorld, Shared, Sums
from workbench.sdk.programs import Program

NO_RECORD = 0xFFFFFFFF
HELD = len(tables.HOPS)
"""The `last_hop` of a molecule inside a cell."""
ALL_SLOTS = (1 << ENZYME_SLOTS) - 1
CPU_BAND_ROWS = 16
"""The rows that a work item of a tick's kernels owns, unless its span is a single tile."""
TICK_KERNELS = ("diffuse_and_survey", "land_and_live", "divide", "settle_and_hunt", "feed_and_smooth")
MOST_SUBSTRATES, MOST_PRODUCTS = 3, 2
MOST_WATCHED = 16
LIFE_EVENT_KINDS = ("born", "out_of_energy", "decayed", "died_dividing", "eaten", "killed", "washed_out")

REPEATS = 1 << len(ELEMENTS)
"""Set in a molecule's `recipe` if it has two or more atoms of an element. Otherwise the recipe is its whole formula."""
BONDED = REPEATS << 1
"""Set in the recipe unless the bond multiplier is 1."""

# A record of the pool is in two arrays, so that a walk along a list reads only the small part.
MOLECULE = Struct(
    "Molecule",
    [
        ("next", "u4"),
        ("turn", "u2"),
        ("last_hop", "u1"),
        ("recipe", "u1"),  # a bit for each element that it contains, REPEATS and BONDED
    ],
)
BODY = Struct("Body", [("atoms", "u2", len(ELEMENTS)), ("bond_multiplier", "i4"), ("spare", "u4")])
MOLECULE_ROW = Struct(
    "MoleculeRow",
    [("atoms", "u2", len(ELEMENTS)), ("bond_multiplier", "i4"), ("record", "u4"), ("turn", "u2"), ("last_hop", "u1")],
)
"""A molecule on its way to or from the host."""

# A class has one number of its own, a fraction or a combat level, so these share a field.
OWN_NUMBERS = {**OWN_FRACTIONS, **dict.fromkeys(tables.COMBAT_TYPES, "combat_level")}
# An enzyme is in two arrays. Its kind is enough to tell whether it has substrates, which it seldom has.
KIND_MEMBERS = ["enzyme_type", "specificity"]
TUNING_MEMBERS = [name for name in tables.ENZYME_FIELDS if name not in (*KIND_MEMBERS, *OWN_NUMBERS.values())]


def _enzyme_part(name: str, members: list[str], *more: tuple[str, str]) -> Struct:
    fields = [*more, *((member, tables.ENZYME_FIELDS[member].dtype) for member in members)]
    # The widest go first, to leave no padding.
    return Struct(name, sorted(fields, key=lambda field: -np.dtype(field[1]).itemsize))


ENZYME_KIND = _enzyme_part("EnzymeKind", KIND_MEMBERS)
ENZYME_TUNING = _enzyme_part("EnzymeTuning", TUNING_MEMBERS, ("own_number", "u2"))
ENZYME = _enzyme_part("Enzyme", [*KIND_MEMBERS, *TUNING_MEMBERS, "combat_level"], ("own_fraction", "u2"))
"""Both parts, as a kernel works on them."""
_TUNING_RUN = 4
TUNING_SLOTS = {
    "first_tunings": range(_TUNING_RUN),
    "middle_tunings": range(_TUNING_RUN, 2 * _TUNING_RUN),
    "last_tunings": range(2 * _TUNING_RUN, ENZYME_SLOTS),
}
"""The slots whose tunings each array holds. One array would be half a world, and a GPU allows a buffer a quarter."""

LISTS = ("lying", "held", "hop_inbox", "product_inbox")
"""Planes that hold the first record of a list of molecules."""
FULL_WHEN_EMPTY = (*LISTS, "claim")
"""Planes whose bits are all set where they hold nothing."""

PLANES = {
    "enval": "i4",
    **dict.fromkeys(LISTS, "u4"),
    # The cell on the tile. Its lineage is 0 where there is none, and the rest is then stale.
    **{name: field.dtype for name, field in CELL_FIELDS.items()},
    # Caches, which follow from the state.
    "next_turn": "u2",  # no molecule on the tile has a turn before this
    "occupied": "u1",  # 1 where there is a cell
    "held_atoms": "u4",
    "attack": "u2",
    "defense": "u2",
    "ready": "u2",  # a bit for each enzyme that may have substrates
    "taxon": "i8",  # outside the state, and kept only while taxa are traced
    # Passed from one kernel to the next within a tick.
    "has_products": "u1",  # 1 where `product_inbox` is not empty
    "row_vacancies": "u1",  # a bit for each empty tile among five in a row
    "claim": "u4",  # the best bid of a parent, and later of a predator
    "birthplace": "u1",  # 1 + the place that a parent bid for
    "quarry": "u1",  # a bit for each neighbour that a predator bid for
    "share": "i4",  # the enval that smoothing hands to each neighbour
}
_BORROWED_PLANES = (
    Derived("has_hops", "global uchar *", "w->birthplace"),  # 1 where `hop_inbox` is not empty
    Derived("sensed", "global int *", "w->share"),  # enval summed over a cell's block, with its own deposits
)
"""These are done with, in each tick, before the plane whose memory they use is needed."""

_PARAMETER_ARRAYS = {
    "element_energy": [f"energy_{element.lower()}" for element in ELEMENTS],
    "element_polarity": [f"polarity_{element.lower()}" for element in ELEMENTS],
    "own_fraction": list(OWN_FRACTIONS.values()),
    **{suffix: [f"{name}_{suffix}" for name in METABOLIC_TYPES] for suffix in ("rate", "cost", "throughput")},
}
PARAMETER_RECORD = Struct(
    "Parameters",
    [
        ("seed", "u8"),
        ("share_weight", "i4"),  # enval_smoothing / 9, in 32 fractional bits
        ("turn_periods", "u2", REPEATS),  # for each recipe without repeats
        ("has_optional_steps", "i4"),
        *((name, "i8") for name in PARAMETERS),
        *((name, "i8", len(members)) for name, members in _PARAMETER_ARRAYS.items()),
    ],
)

_CELL_SUMS = ("population", "energy", "age", "generation", "attack", "defense", "optimal_enval", "molecules_in_cells")
_TILE_SUMS = ("enval", "enval_squares_high", "enval_squares_low")
CENSUS = Struct(
    "Census",
    [
        *((name, "i8") for name in _CELL_SUMS + _TILE_SUMS),
        *((f"{end}_{name}", "i8") for name in ("enval", "energy", "age") for end in ("min", "max")),
        ("atoms", "i8", len(ELEMENTS)),
        ("enzymes", "i8", len(tables.ENZYME_TYPES)),
    ],
)

EVENT_COUNTERS = Struct(
    "EventCounters",
    [
        ("watched", "i8", MOST_WATCHED),
        *((name, "u4") for name in ("watching", "recording", "life_events", "reaction_events")),
        ("origin_room", "u4"),  # 0 unless taxa are traced
        ("origins", "u4"),
        ("reserved", "u4"),  # the births and meals that have asked for room
        ("halt", "u4", len(TICK_KERNELS)),
        ("halted_tick", "u4"),  # 0 unless the room ran out
        ("halted_kernel", "u4"),
        ("smoothed_tick", "u4"),  # a halted tick that has only meals left
    ],
)
PROGRESS = Struct("Progress", [("count", "u4"), ("padding", "u4", 31)])
"""A count of bands in a crew's launch, with a cache line to itself."""
_EVENT_HEADER = [("cell", "i8"), ("world", "u4"), ("tick", "u4"), ("tile", "i4")]
LIFE_EVENT = Struct("LifeEvent", [*_EVENT_HEADER, ("enzymes_passed", "u2"), ("kind", "u1"), ("other", "i8")])
REACTION_EVENT = Struct(
    "ReactionEvent",
    [
        *_EVENT_HEADER,
        ("slot", "u1"),
        ("enzyme_type", "u1"),
        ("energy", "i8"),
        ("enval", "i8"),
        ("substrates", "u2", MOST_SUBSTRATES * len(ELEMENTS)),
        ("products", "u2", MOST_PRODUCTS * len(ELEMENTS)),
    ],
)


def band_rows(schedule: Schedule) -> int:
    """As BAND_ROWS in the kernels."""
    return CPU_BAND_ROWS if schedule.span > 1 else 1


def parameter_record(seed: str, parameters: Values) -> NDArray[Any]:
    values = stored(parameters)
    record = np.zeros(1, PARAMETER_RECORD)
    record["seed"] = hash_text(seed)
    record["share_weight"] = (values["enval_smoothing"] << 32 - FIXED_BITS) // 9
    formulas = np.arange(1, REPEATS)[:, None] >> np.arange(len(ELEMENTS)) & 1
    record["turn_periods"][0, 1:] = [turn_period(formula, values) for formula in formulas]
    for name, value in (values | landscape_layout.derived_parameters(parameters)).items():
        record[name] = value
    for name, members in _PARAMETER_ARRAYS.items():
        record[name] = [values[member] for member in members]
    return record


def origin_room(tiles: int) -> int:
    """The new taxa that can wait on the device."""
    return max(4096, tiles // 8)


def array_bytes(tiles: int, atoms: int) -> list[int]:
    """The sizes of the arrays that grow with a world."""
    pool = [atoms * part.dtype.itemsize for part in (MOLECULE, BODY)]
    return [*PROGRAM.array_bytes(tiles), *pool, origin_room(tiles) * GENEALOGY.origin.dtype.itemsize]


def new_world_bytes(parameters: Values) -> list[int]:
    tiles = parameters["width"] * parameters["height"]
    return array_bytes(tiles, round(tiles * sum(len(kind) * parameters[f"initial_{kind.lower()}"] for kind in SOUP)))


def _constants() -> dict[str, int]:
    real_limits = ("ENVAL", "ENERGY", "THRESHOLD", "DECAY", "STRESS", "SIGMA", "FLOW", "BOND_MULTIPLIER", "MAINTENANCE")
    return {
        **{f"{name}_LIMIT": getattr(tables, f"{name}_LIMIT") * ONE for name in real_limits},
        "LEVEL_LIMIT": tables.LEVEL_LIMIT,
        "LARGEST_MOLECULE": tables.LARGEST_MOLECULE,
        "NO_CELL": 0,
        "NO_HOP": tables.HOPS.index("none"),
        "HELD": HELD,
        "REPEATS": REPEATS,
        "BONDED": BONDED,
        "ENZYME_SLOTS": ENZYME_SLOTS,
        "ALL_SLOTS": ALL_SLOTS,
        "TUNING_RUN": _TUNING_RUN,
        "MOST_SUBSTRATES": MOST_SUBSTRATES,
        "MOST_PRODUCTS": MOST_PRODUCTS,
        "CPU_BAND_ROWS": CPU_BAND_ROWS,
        "ELEMENT_COUNT": len(ELEMENTS),
        "ENZYME_TYPE_COUNT": len(tables.ENZYME_TYPES),
        "TICK_KERNEL_COUNT": len(TICK_KERNELS),
        **numbered(TICK_KERNELS, "KERNEL_"),
        **numbered(ELEMENTS, "ELEMENT_"),
        **numbered(tables.ENZYME_TYPES),
        **numbered(LIFE_EVENT_KINDS),
        **numbered((channel.name for channel in CHANNELS), "CHANNEL_"),
        **GENEALOGY.constants,
        **landscape_layout.CONSTANTS,
        **counting.CONSTANTS,
        **picture_layout.CONSTANTS,
    }


_BASIC_FILES = (
    "world",
    "walls",
    "common/flows",
    "makers",
    "molecules",
    "chemistry",
    "bands",
    "recent",
    "events",
    "cells",
    "taxa",
)
_RULE_FILES = (
    "diffusion",
    "quick_turns",
    "enval",
    "quick_enval",
    "reactions",
    "metabolism",
    "mutation",
    "optional_mutation",
    "dispersal",
    "division",
    "prefetching",
    "physiology",
    "predation",
)
_CHOSEN_TILES = (Number("chosen_world"), Shared("tiles", "i4", read_only=True), Number("tile_count"))
_STARTS = Shared("starts", "u4", read_only=True)
"""Where the rows of each chosen tile begin."""

PROGRAM = Program(
    HOME,
    [
        *_BASIC_FILES,
        *_RULE_FILES,
        "spares",
        "landscape",
        "quick_holding",
        "tick",
        "crew",
        "census",
        "exchange",
        "stocks",
        "common/patches",
        "picture",
    ],
    [
        *(PerTile(name, item, fill=0xFF if name in FULL_WHEN_EMPTY else 0) for name, item in PLANES.items()),
        PerTile("atoms", "i4", items=len(ELEMENTS)),  # a cache, with a plane for each element: its atoms that lie there
        PerTile("enzyme_kinds", ENZYME_KIND, items=ENZYME_SLOTS, fill=None),  # tile by tile
        *(PerTile(name, ENZYME_TUNING, items=len(slots), fill=None) for name, slots in TUNING_SLOTS.items()),
        Shared("molecules", MOLECULE),  # one pool for the whole batch
        Shared("bodies", BODY),
        Sums("totals", (*tables.TOTALS, *EXCHANGES), "TOTAL"),
        PerWorld("parameters", PARAMETER_RECORD, read_only=True),
        Shared("counters", EVENT_COUNTERS),
        Shared("life_events", LIFE_EVENT),
        Shared("reaction_events", REACTION_EVENT),
        Shared("origins", GENEALOGY.origin),
        *counting.MEMBERS,
        *picture_layout.MEMBERS,
        *landscape_layout.MEMBERS,
        *_BORROWED_PLANES,
        TICK_KEY,
        # Only a member of a crew sets these. See `is_sheltered`.
        *(Derived(name, "int", "0") for name in ("shelter_first", "shelter_end", "owns_totals")),
    ],
    own_arguments={
        **landscape_layout.OWN_ARGUMENTS,
        "run_ticks": [
            *(Number(name, "uint") for name in ("ticks", "first_kernel", "worlds", "crew")),
            Shared("progress", PROGRESS),
            *landscape_layout.OWN_ARGUMENTS[landscape_layout.KERNEL],
        ],
        "take_census": [Shared("censuses", CENSUS), Number("lanes"), Shared("lineage_sizes", "u4"), Number("lineages")],
        "count_molecules": [*_CHOSEN_TILES, Shared("counts", "u4")],
        "read_molecules": [*_CHOSEN_TILES, _STARTS, Shared("rows", MOLECULE_ROW)],
        "add_molecules": [*_CHOSEN_TILES, _STARTS, Shared("rows", MOLECULE_ROW, read_only=True)],
        "count_placed": [*_CHOSEN_TILES, Number("edit", "uint")],
        "carry_makers": [_STARTS, Shared("kept", counting.MAKER), Number("restores")],
        "count_formula": [*_CHOSEN_TILES, Shared("formula", "u2"), Number("inside"), Shared("counts", "i4")],
        "count_enzyme": [*_CHOSEN_TILES, Number("wanted_type"), Number("specificity"), Shared("counts", "i4")],
        "kill_cells": [*_CHOSEN_TILES, Number("edit", "uint")],
        **picture_layout.OWN_ARGUMENTS,
    },
    constants=_constants(),
    structs=[ENZYME],
    shares_world=True,
    packed_planes=PLANES.keys() - {"taxon", "occupied"},  # The census of taxa is given these two.
    declarations=f"#define NO_RECORD {NO_RECORD}u\n" + c_list("GENES", tables.GENES) + c_list("TUNING", TUNING_MEMBERS),
)
