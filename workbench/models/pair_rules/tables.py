"""The tables of a state of pair rules: how they start, and the laws that they keep."""

import functools

import numpy as np
from numpy.typing import NDArray

from workbench.models.pair_rules.parameters import type_labels
from workbench.models.pair_rules.places import FIRST_COUNT, NEIGHBOURS
from workbench.models.pair_rules.stored import table_of
from workbench.models.pair_rules.table import CERTAIN, CHANCE_BITS, MOST_TYPES, PAIR_COLUMNS, cases_in
from workbench.models.pair_rules.tabulating import tabulate
from workbench.sdk.columns import counter
from workbench.sdk.draws import Draws
from workbench.sdk.fields import Real, Values, Whole, by_name
from workbench.sdk.state import Columns, State, Table, check_tables, require, row_count


def _type(name: str, help: str) -> Whole:
    return Whole(name, None, help, 0, MOST_TYPES - 1, dtype="u1")


_ANY = NEIGHBOURS + 1
"""Is stored for a fact that makes no difference."""
_FACTS = by_name(
    *(
        Whole(name, None, f"{help} It is blank, and stored as {_ANY}, if it makes no difference.", -1, _ANY, dtype="i1")
        for name, help in (
            ("dx", "The partner's offset to the right."),
            ("dy", "The partner's offset downward."),
            *((f"around_{number}", f"The actor's neighbours of type {number}.") for number in range(MOST_TYPES)),
        )
    )
)

TABLES: dict[str, Columns] = {
    "pixels": by_name(_type("type", "Row by row.")),
    "outcomes": by_name(
        *(_type(name, f"The {name.replace('new_', 'resulting ')}'s type.") for name in PAIR_COLUMNS),
        Real("chance", None, "The chance of this result of this pair.", 0, 1, bits=CHANCE_BITS),
    ),
    "totals": by_name(counter("cell_steps", "Events run.")),
}


OPTIONAL_TABLES: dict[str, Columns] = {"place_outcomes": {**TABLES["outcomes"], **_FACTS}}
"""The pairs whose results depend on the place are here, and not in `outcomes`."""


def _table(columns: Columns, rows: list[tuple[int, ...]]) -> Table:
    values = np.array(rows, np.int64).reshape(-1, len(columns))
    return {name: values[:, place].astype(column.dtype) for place, (name, column) in enumerate(columns.items())}


def outcome_table(source: str) -> Table:
    return _table(TABLES["outcomes"], table_of(source).rows())


@functools.lru_cache(maxsize=64)
def _place_outcome_table(source: str) -> Table:
    rows = [
        (*pair, *end, chance, *(facts.get(fact, _ANY) for fact in range(FIRST_COUNT + MOST_TYPES)))
        for pair, question in tabulate(source).questions.items()
        for facts, chances in cases_in(question, {})
        for end, chance in chances.items()
    ]
    return _table(OPTIONAL_TABLES["place_outcomes"], rows)


def rule_tables(source: str) -> dict[str, Table]:
    """Those of a state's tables that its rule gives."""
    tables = {"outcomes": outcome_table(source)}
    if table_of(source).questions:
        tables["place_outcomes"] = {name: column.copy() for name, column in _place_outcome_table(source).items()}
    return tables


def present_table(name: str, table: Table, _: State) -> Table:
    if name != "place_outcomes":
        return table
    return table | {fact: np.where(table[fact] == _ANY, np.nan, table[fact]) for fact in _FACTS}


def drawn_types(source: str, draws: Draws) -> NDArray[np.uint8]:
    bounds = np.cumsum(table_of(source).weights)
    shares = (draws.bits("type") >> 11) * 2.0**-53
    return np.searchsorted(bounds / bounds[-1], shares, "right").astype(np.uint8)


def create(seed: str, parameters: Values) -> State:
    draws = Draws(seed, 0, np.arange(parameters["width"] * parameters["height"]))
    tables: dict[str, Table] = {
        "pixels": {"type": drawn_types(parameters["rule"], draws)},
        **rule_tables(parameters["rule"]),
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
    questions = table_of(state.parameters["rule"]).questions
    expected = [0 if divmod(pair, types) in questions else CERTAIN for pair in range(types**2)]
    require((sums == expected).all(), "a pair's chances do not add up to 1")
    placed = state.tables.get("place_outcomes", {})
    own = _place_outcome_table(state.parameters["rule"]) if questions else {}
    is_the_rules = placed.keys() == own.keys() and all(np.array_equal(placed[name], own[name]) for name in own)
    require(is_the_rules, "the table place_outcomes is not the one that the rule gives")
