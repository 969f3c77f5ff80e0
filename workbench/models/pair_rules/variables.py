"""The variables of a rule that can be set from outside, and those among them that make no difference."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from tree_sitter import Node

from workbench.errors import InputError
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.syntax import line_of, part, text_of, tolerant_tree, walk
from workbench.models.pair_rules.javascript.values import JsObject, Value
from workbench.models.pair_rules.tabulating import tabulate_on
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Values, plain

_PLAIN = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_TRACER = 0.7390851332151607
"""Stands in for a variable's number, to tell it from other numbers that are held under the same name."""
_SETTING_PART = {"variable_declarator": "name", "assignment_expression": "left"}


def declared_numbers(source: str) -> dict[str, Node]:
    """The numbers of the variables that are declared with a plain one: at the top, or only once."""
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


def with_number(source: str, name: str, number: float) -> str:
    node, encoded = declared_numbers(source)[name], source.encode()
    return (encoded[: node.start_byte] + plain(number).encode() + encoded[node.end_byte :]).decode()


class _TracerReadError(Exception):
    pass


class _TracingMachine(Machine):
    """It stops when the tracer is first read. Up to then, the rule has run just as with its own number."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def read(self, obj: JsObject, key: Any) -> Value:
        value = super().read(obj, key)
        if key == self._name and value == _TRACER:
            raise _TracerReadError
        return value


@functools.lru_cache(maxsize=256)
def _is_read(traced_source: str, name: str) -> bool:
    try:
        tabulate_on(traced_source, _TracingMachine(name))
    except (_TracerReadError, InputError):  # A rule that only version 0.2.0 accepts cannot be judged.
        return True
    return False


def why_idle(source: str, name: str) -> str:
    """Empty if the rule ever reads the number that this variable is declared with."""
    own = declared_numbers(source).get(name)
    if own is None or _is_read(with_number(source, name, _TRACER), name):
        return ""
    reason = f"the rule never reads the number that {name} is given on line {line_of(own)}"
    for node in walk(tolerant_tree(source)):
        sets_it = node.type in _SETTING_PART and text_of(part(node, _SETTING_PART[node.type])) == name
        if sets_it and node.end_byte != own.end_byte:
            return f"{reason}: line {line_of(node)} gives it another value"
    return reason


def idle_parameters(names: Collection[str], worlds: Sequence[Values], _: Iterable[tuple[Edit, bool]]) -> dict[str, str]:
    idle = {}
    for name in names:
        variable = name.removeprefix("rule.")
        if variable != name and all(why_idle(world["rule"], variable) for world in worlds):
            idle[name] = why_idle(worlds[0]["rule"], variable)
    return idle
