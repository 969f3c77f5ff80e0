"""A world of pair rules: its parameters, its tables, and how it starts."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from workbench.errors import InputError
from workbench.models.pair_rules import HOME
from workbench.models.pair_rules.javascript.syntax import part, text_of, tolerant_tree, walk
from workbench.models.pair_rules.labels import Label, labels_of
from workbench.models.pair_rules.stored import EarlierRule, check_stored_or_new, table_of
from workbench.models.pair_rules.table import CERTAIN, CHANCE_BITS, MOST_TYPES, PAIR_COLUMNS
from workbench.sdk.columns import counter, grouped, sides
from workbench.sdk.declarations import Layer
from workbench.sdk.draws import Draws
from workbench.sdk.edit_kinds import DENSITY, Draft, Edits
from workbench.sdk.fields import Document, Field, Named, Real, Values, Whole, by_name, plain
from workbench.sdk.state import Columns, State, Table, check_tables, require, row_count

_PLAIN = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")

BLOCK = 4


class _RuleText(Document):
    """Its numbers are the variables that are declared with a plain number: at the top, or only once."""

    @staticmethod
    def _declared(source: str) -> dict[str, Node]:
        root, found = tolerant_tree(source), {}
        declarators = [node for node in walk(root) if node.type == "variable_declarator"]
        counts = Counter(text_of(part(node, "name")) for node in declarators)
        for node in declarators:
            name, value, holder = (
                text_of(part(node, "name")),
                node.child_by_field_name("value"),
                node.parent and node.parent.parent,
            )
            is_plain = value and _PLAIN.fullmatch(text_of(value))
            if (
                value
                and is_plain
                and holder
                and (holder == root or (counts[name] == 1 and holder.type != "for_statement"))
            ):
                found[name] = value
        return found

    def numbers(self, value: Any) -> dict[str, float]:
        return {name: float(text_of(node)) for name, node in self._declared(value).items()}

    def with_number(self, value: Any, path: str, number: float) -> Any:
        node, encoded = self._declared(value)[path], value.encode()
        text = (encoded[: node.start_byte] + plain(number).encode() + encoded[node.end_byte :]).decode()
        if not isinstance(value, EarlierRule):
            return text
        # A stored scenario may schedule this change, and then it must give the table that it gave at the time.
        return value if text == value else EarlierRule.of(text)


_CHAIN = (HOME.presets / "chain.js").read_text("utf-8")
PARAMETERS: dict[str, Field] = {
    **by_name(*grouped("World", *sides(512), live=False)),
    "rule": _RuleText(
        "rule",
        _CHAIN,
        "The rule; Chain by default.",
        "the text of a rule file",
        check_stored_or_new,
        live=True,
        group="Rule",
    ),
}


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


def type_labels(parameters: Values) -> list[Label]:
    return labels_of(parameters["rule"], len(table_of(parameters["rule"]).weights))


def channels(parameters: Values) -> list[Layer]:
    labels = type_labels(parameters)
    names, colours = tuple(label.name for label in labels), tuple(label.colour for label in labels)
    return [
        Layer("type", "Type", "The pixel's type.", "categorical", names, colours),
        Layer("same_neighbours", "Like neighbours", "How many of its eight neighbours have its type.", range=(0, 8)),
    ]


def check_parameters(parameters: Values) -> None:
    if parameters["width"] % BLOCK or parameters["height"] % BLOCK:
        raise InputError(f"width and height must be multiples of {BLOCK}")


def outcome_table(source: str) -> Table:
    rows = np.array(table_of(source).rows())
    return {
        name: rows[:, place].astype(column.dtype) for place, (name, column) in enumerate(TABLES["outcomes"].items())
    }


def _drawn_types(source: str, draws: Draws) -> NDArray[np.uint8]:
    bounds = np.cumsum(table_of(source).weights)
    shares = (draws.bits("type") >> 11) * 2.0**-53
    return np.searchsorted(bounds / bounds[-1], shares, "right").astype(np.uint8)


def create(seed: str, parameters: Values) -> State:
    draws = Draws(seed, 0, np.arange(parameters["width"] * parameters["height"]))
    tables: dict[str, Table] = {
        "pixels": {"type": _drawn_types(parameters["rule"], draws)},
        "outcomes": outcome_table(parameters["rule"]),
        "totals": {"cell_steps": np.zeros(1, np.int64)},
    }
    return State(seed, parameters, 0, 0, tables)


def check_state(state: State) -> None:
    check_tables(TABLES, state.tables)
    pixels, outcomes, types = state.tables["pixels"], state.tables["outcomes"], len(type_labels(state.parameters))
    require(row_count(pixels) == state.parameters["width"] * state.parameters["height"], "the pixels do not fit")
    require(row_count(state.tables["totals"]) == 1, "the totals are not one row")
    used = [pixels["type"], *(outcomes[name] for name in PAIR_COLUMNS)]
    require(all((column < types).all() for column in used), "a type is not one of the rule's")
    sums = np.bincount(outcomes["actor"] * types + outcomes["neighbour"], outcomes["chance"], types**2)
    require((sums == CERTAIN).all(), "a pair's chances do not add up to 1")


EDITS = Edits()


@EDITS.declare(
    "Paint",
    Named(
        "type",
        1,
        "The type to paint.",
        0,
        MOST_TYPES - 1,
        lambda values: dict(enumerate(channels(values)[0].categories)),
    ),
    replace(DENSITY, help="The chance that each pixel is painted."),
)
def paint(draft: Draft, type: int, density: float) -> None:
    """Gives each pixel one type."""
    if type >= (types := len(type_labels(draft.parameters))):
        raise InputError(f"this rule has only the types 0 to {types - 1}")
    draft.tables["pixels"]["type"][draft.thinned(density)] = type


@EDITS.declare("Shuffle")
def shuffle(draft: Draft) -> None:
    """Draws each pixel afresh from the rule's weights."""
    draft.tables["pixels"]["type"][draft.sites] = _drawn_types(draft.parameters["rule"], draft.draws(draft.sites))
