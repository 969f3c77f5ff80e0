"""The size of a world and its rule, with the types that the rule names."""

import re
from collections import Counter
from typing import Any

from tree_sitter import Node

from workbench.errors import InputError
from workbench.models.pair_rules import HOME
from workbench.models.pair_rules.javascript.syntax import part, text_of, tolerant_tree, walk
from workbench.models.pair_rules.labels import Label, labels_of
from workbench.models.pair_rules.stored import EarlierRule, check_stored_or_new, table_of
from workbench.sdk.columns import grouped, sides
from workbench.sdk.declarations import Layer
from workbench.sdk.fields import Document, Field, Values, by_name, plain

_PLAIN = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")

BLOCK = 4
"""The side of the squares that a round cuts the world into."""


class _RuleText(Document):
    """Its numbers are the variables that are declared with a plain number: at the top, or only once."""

    @staticmethod
    def _declared(source: str) -> dict[str, Node]:
        root = tolerant_tree(source)
        declarators = [node for node in walk(root) if node.type == "variable_declarator"]
        counts = Counter(text_of(part(node, "name")) for node in declarators)
        found = {}
        for node in declarators:
            name = text_of(part(node, "name"))
            value = node.child_by_field_name("value")
            holder = node.parent and node.parent.parent
            if not value or not holder or not _PLAIN.fullmatch(text_of(value)):
                continue
            if holder == root or (counts[name] == 1 and holder.type != "for_statement"):
                found[name] = value
        return found

    def meaning(self, value: Any) -> object:
        return table_of(value)

    def numbers(self, value: Any) -> dict[str, float]:
        return {name: float(text_of(node)) for name, node in self._declared(value).items()}

    def with_number(self, value: Any, path: str, number: float) -> Any:
        node = self._declared(value)[path]
        encoded = value.encode()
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


def type_labels(parameters: Values) -> list[Label]:
    return labels_of(parameters["rule"], len(table_of(parameters["rule"]).weights))


def channels(parameters: Values) -> list[Layer]:
    labels = type_labels(parameters)
    names = tuple(label.name for label in labels)
    colours = tuple(label.colour for label in labels)
    return [
        Layer("type", "Type", "The pixel's type.", "categorical", names, colours),
        Layer("same_neighbours", "Like neighbours", "How many of its eight neighbours have its type.", range=(0, 8)),
    ]


def check_parameters(parameters: Values) -> None:
    if parameters["width"] % BLOCK or parameters["height"] % BLOCK:
        raise InputError(f"width and height must be multiples of {BLOCK}")
