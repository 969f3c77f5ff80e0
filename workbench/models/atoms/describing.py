"""One atom in words and numbers, with the rules that fire at it, for the inspector."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.atoms.parameters import PLACE_BITS, rules_of
from workbench.models.atoms.reactions import (
    CENTRE,
    DIRECTIONS,
    EMPTY,
    IGNORED,
    OCCUPIED,
    OFFSETS,
    TYPES,
    Rule,
    entries,
    ring_entries,
    rule_sentence,
    type_name,
)
from workbench.models.atoms.tables import DIRECTION, MIRRORED, TABLES, TYPE
from workbench.sdk.fields import Field, Values
from workbench.sdk.inspection import Change, Description, Node

_EDITABLE = (TYPE, DIRECTION, MIRRORED)


def _matching_symbols(atoms: NDArray[Any], row: int, parameters: Values) -> list[set[str]]:
    """For each cell of the atom's ring, from its own north, the symbols of a pattern that it matches."""
    x, y = atoms["x"] >> PLACE_BITS, atoms["y"] >> PLACE_BITS
    sense = -1 if atoms["mirrored"][row] else 1
    ring = []
    for turn in range(8):
        dx, dy = OFFSETS[(int(atoms["direction"][row]) + sense * turn) % 8]
        symbols = {IGNORED}
        if 0 <= x[row] + dx < parameters["width"] and 0 <= y[row] + dy < parameters["height"]:
            held = {TYPES[kind] for kind in atoms["type"][(x == x[row] + dx) & (y == y[row] + dy)]}
            symbols |= {OCCUPIED, *held} if held else {EMPTY}
        ring.append(symbols)
    return ring


def _obstacle(rule: Rule, ring: list[set[str]]) -> str | None:
    """The first entry of the pattern that does not match, in words."""
    for direction, symbol, matching in zip(DIRECTIONS, ring_entries(rule), ring, strict=True):
        if symbol not in matching:
            wanted = {EMPTY: "no atom", OCCUPIED: "an atom"}.get(symbol) or type_name(symbol)
            return f"needs {wanted} to its {direction}"
    return None


def _rule_node(number: int, rule: Rule, ring: list[set[str]]) -> Node:
    obstacle = _obstacle(rule, ring)
    verdict = obstacle or f"fires: {rule_sentence(rule)}"
    title = f"{number}. {rule['name']}".strip()
    return Node(f"{title}:", f"{verdict}.", prose=True, marked=not obstacle)


def describe_atom(atoms: NDArray[Any], row: int, propulsions: NDArray[Any], parameters: Values) -> Description:
    """Of the atom in one row. `atoms` and `propulsions` are a world's records, as the device holds them."""
    atom = {name: column.decode(atoms[name][row]) for name, column in TABLES["atoms"].items()}
    unchanged = {"cell": atom["id"], **{field.name: atom[field.name] for field in _EDITABLE}}

    def editable(field: Field) -> Node:
        def change(value: object) -> Change:
            return Change("", "change_atom", unchanged | {field.name: value})

        return Node(field.name, atom[field.name], field=field, change=change)

    ring = _matching_symbols(atoms, row, parameters)
    rules = [
        _rule_node(number, rule, ring)
        for number, rule in enumerate(rules_of(parameters), 1)
        if entries(rule)[CENTRE] == atom["type"]
    ]
    firing = f"{sum(rule.marked for rule in rules)} of {len(rules)} fire"
    mass = int(atoms["mass"][atoms["molecule"][row]])
    nodes = [
        Node("atom", type_name(atom["type"])),
        *map(editable, _EDITABLE),
        Node("rules", firing, "The rules of its type, as its surroundings stand now.", rules, expanded=True),
        Node("position", f"{atom['x']:.3f}, {atom['y']:.3f}"),
        Node("velocity", f"{atom['vx']:.4f}, {atom['vy']:.4f}"),
        Node("pending force", f"{atom['ax'] * mass:.4f}, {atom['ay'] * mass:.4f}"),
        Node("molecule's mass", mass),
        Node("propulsions", int(np.count_nonzero(propulsions["atom"] == row)), "The entries of its propulsion list."),
    ]
    return Description(nodes, atom["id"])
