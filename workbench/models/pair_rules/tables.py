"""The tables of a state of pair rules: how they start, and the laws that they keep."""

import numpy as np
from numpy.typing import NDArray

from workbench.models.pair_rules.parameters import type_labels
from workbench.models.pair_rules.stored import table_of
from workbench.models.pair_rules.table import CERTAIN, CHANCE_BITS, MOST_TYPES, PAIR_COLUMNS
from workbench.sdk.columns import counter
from workbench.sdk.draws import Draws
from workbench.sdk.fields import Real, Values, Whole, by_name
from workbench.sdk.state import Columns, State, Table, check_tables, require, row_count


def _type(name: str, help: str) -> Whole:
    return Whole(name, None, help, 0, MOST_TYPES - 1, dtype="u1")


TABLES: dict[str, Columns] = {
    "pixels": by_name(_type("type", "Row by row.")),
    "outcomes": by_name(
        *(_type(name, f"The {name.replace('new_', 'resulting ')}'s type.") for name in PAIR_COLUMNS),
        Real("chance", None, "The chance of this result of this pair.", 0, 1, bits=CHANCE_BITS),
    ),
    "totals": by_name(counter("cell_steps", "Events run.")),
}


def outcome_table(source: str) -> Table:
    rows = np.array(table_of(source).rows())
    return {
        name: rows[:, place].astype(column.dtype) for place, (name, column) in enumerate(TABLES["outcomes"].items())
    }


def drawn_types(source: str, draws: Draws) -> NDArray[np.uint8]:
    bounds = np.cumsum(table_of(source).weights)
    shares = (draws.bits("type") >> 11) * 2.0**-53
    return np.searchsorted(bounds / bounds[-1], shares, "right").astype(np.uint8)


def create(seed: str, parameters: Values) -> State:
    draws = Draws(seed, 0, np.arange(parameters["width"] * parameters["height"]))
    tables: dict[str, Table] = {
        "pixels": {"type": drawn_types(parameters["rule"], draws)},
        "outcomes": outcome_table(parameters["rule"]),
        "totals": {"cell_steps": np.zeros(1, np.int64)},
    }
    return State(seed, parameters, 0, 0, tables)


def check_state(state: State) -> None:
    check_tables(TABLES, state.tables)
    pixels, outcomes = state.tables["pixels"], state.tables["outcomes"]
    types = len(type_labels(state.parameters))
    require(row_count(pixels) == state.parameters["width"] * state.parameters["height"], "the pixels do not fit")
    require(row_count(state.tables["totals"]) == 1, "the totals are not one row")
    used = [pixels["type"], *(outcomes[name] for name in PAIR_COLUMNS)]
    require(all((column < types).all() for column in used), "a type is not one of the rule's")
    sums = np.bincount(outcomes["actor"] * types + outcomes["neighbour"], outcomes["chance"], types**2)
    require((sums == CERTAIN).all(), "a pair's chances do not add up to 1")
