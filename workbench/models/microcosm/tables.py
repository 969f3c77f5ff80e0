"""The tables of a Microcosm state, with each gene's and enzyme field's range and storage."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.columns import BIRTH_TICK, ID, LAST_ID, NOBODY, TILE, counter
from workbench.sdk.fields import FRACTION_BITS, TINY, Choice, Letters, Quantity, Real, Switch, Whole, by_name
from workbench.sdk.state import LAST_TICK, Columns, Table, row_count

ELEMENTS = "ABCDEF"
ATOMS = tuple(f"atoms_{element.lower()}" for element in ELEMENTS)
METABOLIC_TYPES = ("anabolase", "catabolase", "transmutase")
COMBAT_TYPES = ("attackase", "defensase")
ENZYME_TYPES = METABOLIC_TYPES + COMBAT_TYPES
HOPS = ("north", "east", "south", "west", "none")

ENZYME_SLOTS = 10
LARGEST_MOLECULE = 65_535
LONGEST_PERIOD = 10_000
MOST_LINEAGES = 2**24
"""A lineage's number must be exact in the float32 that the view draws."""
MOST_ATOMS = 2**31 - 1

# Values saturate at these limits.
ENVAL_LIMIT = 64
ENERGY_LIMIT = 100_000
THRESHOLD_LIMIT = 2000
DECAY_LIMIT = 1_000_000
STRESS_LIMIT = 100
SIGMA_LIMIT = 1000
FLOW_LIMIT = 8
BOND_MULTIPLIER_LIMIT = 16
LEVEL_LIMIT = 6000
MAINTENANCE_LIMIT = 1000


def fraction(name: str, default: float | None, help: str) -> Real:
    return Real(name, default, help, 0, 1, bits=FRACTION_BITS, dtype="u2")


def _gene(name: str, default: float | None, help: str, low: float, high: float, unit: str = "") -> Real:
    return Real(name, default, help, low, high, dtype="i4", unit=unit)


GENES = by_name(
    _gene("optimal_enval", None, "The local enval at which a cell's enzymes work best.", -ENVAL_LIMIT, ENVAL_LIMIT),
    _gene("repro_threshold", None, "The energy above which a cell divides.", TINY, THRESHOLD_LIMIT, "energy"),
    Real("decay_time", None, "A cell dies when its starvation timer passes this.", TINY, DECAY_LIMIT, unit="s"),
    fraction(
        "default_secretion_prob",
        0.15,
        "The secretion_prob that an attackase or a defensase gets if it mutates into a metabolic class.",
    ),
    _gene("mutation_rate", 0.06, "How often children mutate (μ). It scales the chance of most mutations.", 0, 1),
    _gene("post_divide_mortality", 0, "The chance that a cell dies when it divides.", 0, 1),
    Whole(
        "desired_element_reserve", 2, "How many atoms of each element a cell tries to keep (R).", 0, 65_535, dtype="u2"
    ),
    _gene(
        "enval_stress_factor",
        0.02,
        "How much an unsuitable enval speeds up a cell's starvation timer (k).",
        0,
        STRESS_LIMIT,
    ),
    _gene(
        "enval_mutation_floor", 0.03, "The smallest change when a child's optimal enval mutates (ε).", 0, ENVAL_LIMIT
    ),
    _gene(
        "maintenance_cost_per_sec", 0.05, "The energy that a cell pays to stay alive.", 0, MAINTENANCE_LIMIT, "energy/s"
    ),
)

ENZYME_FIELDS = by_name(
    Choice("enzyme_type", None, "The enzyme's class.", ENZYME_TYPES, dtype="u1"),
    Letters("specificity", "ABC", "The elements that the enzyme works on (S).", ELEMENTS, dtype="u1"),
    _gene("enval_sigma", 0.18, "How far from the optimal enval the enzyme still works (σ).", TINY, SIGMA_LIMIT),
    fraction("secretion_prob", 0.15, "The chance that a product which the cell does not need is released."),
    _gene("enval_throughput", None, "The most enval that one reaction takes in (τ).", 0, FLOW_LIMIT),
    fraction("enval_energy_fraction", 2 / 3, "The share of the enval taken in that becomes energy."),
    fraction("enval_release_fraction", 1 / 3, "The share of the enval taken in that is put out again."),
    _gene("enval_pump", 0.3, "The enval that every reaction puts out.", 0, FLOW_LIMIT),
    _gene(
        "bond_multiplier",
        1.18,
        "The energy of an anabolase's product, as a multiple of its atoms' energy (β).",
        TINY,
        BOND_MULTIPLIER_LIMIT,
    ),
    fraction("bond_cost_fraction", 0.7, "The share of the new bond energy that an anabolase pays (λ)."),
    fraction("bond_harvest_fraction", 1, "The share of bond energy that a catabolase gains."),
    fraction("downhill_harvest_fraction", 0.18, "The share of freed energy that a transmutase gains."),
    Whole("combat_level", 100, "What the enzyme adds to its cell's attack or defence.", 1, LEVEL_LIMIT, dtype="u2"),
)

OWN_FRACTIONS = {
    "anabolase": "bond_cost_fraction",
    "catabolase": "bond_harvest_fraction",
    "transmutase": "downhill_harvest_fraction",
}
SHARED_FIELDS = (
    "specificity",
    "enval_sigma",
    "secretion_prob",
    "enval_throughput",
    "enval_energy_fraction",
    "enval_release_fraction",
    "enval_pump",
)
FIELDS_OF_TYPE: dict[str, tuple[str, ...]] = {
    "anabolase": (*SHARED_FIELDS, "bond_multiplier", OWN_FRACTIONS["anabolase"]),
    "catabolase": (*SHARED_FIELDS, OWN_FRACTIONS["catabolase"]),
    "transmutase": (*SHARED_FIELDS, OWN_FRACTIONS["transmutase"]),
    "attackase": ("combat_level",),
    "defensase": ("combat_level",),
}

CELL_FIELDS: Columns = by_name(
    ID,
    Whole("parent", None, "Its parent's id, or −1 for a founder.", NOBODY, LAST_ID),
    Whole("lineage", None, "Its founder's number, from 1.", 1, MOST_LINEAGES, dtype="u4"),
    BIRTH_TICK,
    Whole("generation", None, "The divisions between its founder and itself.", 0, LAST_TICK, dtype="u4"),
    Real("energy", None, "Its store of energy. It dies at 0.", 0, ENERGY_LIMIT),
    Real("timer", None, "Its starvation timer.", 0, DECAY_LIMIT, unit="s"),
    *GENES.values(),
    Whole("enzyme_count", None, "How many rows of the enzyme table are its own.", 1, ENZYME_SLOTS, dtype="u1"),
)

MOLECULE_COLUMNS: Columns = by_name(
    TILE,
    Switch("held", None, "Whether it is inside the tile's cell.", dtype="u1"),
    *(Whole(name, None, f"Its atoms of {name[-1].upper()}.", 0, LARGEST_MOLECULE, dtype="u2") for name in ATOMS),
    _gene(
        "bond_multiplier",
        1,
        "The molecule's energy, as a multiple of its atoms' energy (β).",
        TINY,
        BOND_MULTIPLIER_LIMIT,
    ),
    Whole("wait", None, "The ticks until its next turn to move; 0 inside a cell.", 0, 2 * LONGEST_PERIOD, dtype="u2"),
    Choice("last_hop", None, "The direction of its last hop.", HOPS, dtype="u1"),
)


def _amount(name: str, help: str) -> Quantity:
    return Real(name, None, help, -(2**43), 2**43)


REPORTED_TOTALS = by_name(
    counter("births", "Cells born or placed, founders included."),
    counter("deaths", "Cells that died, eaten ones included."),
    counter("predations", "Cells eaten."),
    counter("enzyme_transfers", "Enzymes passed from prey to predator."),
    *(counter(f"{name}_reactions", f"Successful {name} reactions.") for name in METABOLIC_TYPES),
    counter("molecule_moves", "Hops of molecules."),
    _amount("energy_placed", "Energy given to founders and by edits."),
    _amount("energy_gained", "Energy from reactions that yielded some."),
    _amount("energy_spent", "Energy put into reactions that cost some."),
    _amount("energy_maintenance", "Energy paid for maintenance."),
    _amount("energy_eaten", "Energy passed from prey to predator."),
    _amount("energy_lost", "Energy lost with the dead, or above the limit."),
    _amount("enval_absorbed", "Enval taken in by reactions."),
    _amount("enval_released", "Enval put out by reactions."),
    counter("cell_steps", "Ticks lived, over all cells."),
    counter("saturations", "Times that a value was held at the limit of its number format."),
)

TOTALS = REPORTED_TOTALS | by_name(
    counter("lineages_founded", "The number of the newest lineage."),
    counter("molecules", "How many molecules there must be."),
    _amount("enval_sum", "What the enval of all tiles must add up to."),
    *(counter(f"supplied_{e.lower()}", f"Atoms of {e} from the start and from edits.") for e in ELEMENTS),
    *(counter(f"transmuted_{e.lower()}", f"Atoms of {e} made by transmutases, less those used.") for e in ELEMENTS),
)

TABLES: dict[str, Columns] = {
    # Smoothing's rounding can leave a saturated tile a few millionths over the limit.
    "tiles": by_name(_gene("enval", None, "Each tile's enval, row by row.", -ENVAL_LIMIT - 1, ENVAL_LIMIT + 1)),
    "cells": {"tile": TILE, **CELL_FIELDS},
    "enzymes": ENZYME_FIELDS,
    "molecules": MOLECULE_COLUMNS,
    "totals": TOTALS,
}


def enzyme_owners(cells: Table) -> NDArray[Any]:
    """For each row of the enzyme table, its cell's row."""
    return np.repeat(np.arange(row_count(cells)), cells["enzyme_count"])


def combat_levels(cells: Table, enzymes: Table, enzyme_type: str) -> NDArray[Any]:
    levels = enzymes["combat_level"] * (enzymes["enzyme_type"] == ENZYME_TYPES.index(enzyme_type))
    return np.bincount(enzyme_owners(cells), levels, row_count(cells)).astype(np.uint16)


def molecule_sizes(molecules: Table) -> NDArray[np.int64]:
    return np.asarray(sum(molecules[name].astype(np.int64) for name in ATOMS))
