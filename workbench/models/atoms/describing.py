"""One atom in words and numbers, with the rules that fire at it, for the inspector."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.atoms import reactions
from workbench.models.atoms.reactions import (
    CENTRE,
    DIRECTIONS,
    OFFSETS,
    PATTERN_OFFSETS,
    TYPE_NAMES,
    TYPES,
    Rule,
    entries,
)
from workbench.models.atoms.state import DIRECTION, MIRRORED, PLACE_BITS, TABLES, TYPE
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Change, Description, Node


def _surroundings(atoms: NDArray[Any], row: int, parameters: Values) -> list[set[str] | None]:
    """The types in each cell of the atom's ring, from its own north. None is outside the walls."""
    x, y, atom = atoms["x"] >> PLACE_BITS, atoms["y"] >> PLACE_BITS, atoms[row]
    ring: list[set[str] | None] = []
    for place in range(8):
        dx, dy = OFFSETS[(int(atom["direction"]) + (-place if atom["mirrored"] else place)) % 8]
        inside = 0 <= x[row] + dx < parameters["width"] and 0 <= y[row] + dy < parameters["height"]
        ring.append(
            {TYPES[kind] for kind in atoms["type"][(x == x[row] + dx) & (y == y[row] + dy)]} if inside else None
        )
    return ring


def _obstacle(rule: Rule, ring: list[set[str] | None]) -> str | None:
    """The first entry of the pattern that does not match."""
    for name, offset, held in zip(DIRECTIONS, OFFSETS, ring, strict=True):
        symbol = entries(rule)[PATTERN_OFFSETS.index(offset)]
        wanted = {reactions.EMPTY: "no atom", reactions.OCCUPIED: "an atom"}.get(symbol) or TYPE_NAMES[
            TYPES.find(symbol)
        ]
        fits = held is not None and (symbol in held or symbol == (reactions.OCCUPIED if held else reactions.EMPTY))
        if symbol != reactions.IGNORED and not fits:
            return f"needs {wanted} to its {name}"
    return None


def describe_atom(atoms: NDArray[Any], row: int, propulsions: NDArray[Any], parameters: Values) -> Description:
    values = {name: column.decode(atoms[name][row]) for name, column in TABLES["atoms"].items()}
    mass, ring = int(atoms["mass"][atoms["molecule"][row]]), _surroundings(atoms, row, parameters)
    own = {"cell": values["id"], **{field.name: values[field.name] for field in (TYPE, DIRECTION, MIRRORED)}}

    def editable(field: Any) -> Node:
        return Node(
            field.name,
            values[field.name],
            field=field,
            change=lambda new: Change("", "change_atom", own | {field.name: new}),
        )

    rules = []
    for number, rule in enumerate(parameters["rules"], 1):
        if entries(rule)[CENTRE] == values["type"]:
            obstacle = _obstacle(rule, ring)
            verdict = obstacle or f"fires: {reactions.rule_sentence(rule)}"
            rules.append(
                Node(f"{number}. {rule['name']}".strip() + ":", f"{verdict}.", prose=True, marked=not obstacle)
            )
    firing = f"{sum(rule.marked for rule in rules)} of {len(rules)} fire"
    nodes = [
        Node("atom", TYPE_NAMES[TYPES.index(values["type"])]),
        *map(editable, (TYPE, DIRECTION, MIRRORED)),
        Node("rules", firing, "The rules of its type, as its surroundings stand now.", rules, expanded=True),
        Node("position", f"{values['x']:.3f}, {values['y']:.3f}"),
        Node("velocity", f"{values['vx']:.4f}, {values['vy']:.4f}"),
        Node("pending force", f"{values['ax'] * mass:.4f}, {values['ay'] * mass:.4f}"),
        Node("molecule's mass", mass),
        Node("propulsions", int(np.count_nonzero(propulsions["atom"] == row)), "The entries of its propulsion list."),
    ]
    return Description(nodes, values["id"])
