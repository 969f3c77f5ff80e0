"""One atom in words and numbers, with the rules that fire at it, for the inspector."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.atoms.parameters import rules_of
from workbench.models.atoms.reactions import CENTRE, Rule, entries, rule_sentence, type_name
from workbench.models.atoms.scene import Scene
from workbench.models.atoms.tables import DIRECTION, MIRRORED, TABLES, TYPE
from workbench.models.atoms.verdicts import cancelling, lack_at, obstacle_at
from workbench.sdk.fields import Field, Values
from workbench.sdk.inspection import Change, Description, Node

_EDITABLE = (TYPE, DIRECTION, MIRRORED)


def _rule_node(number: int, rule: Rule, scene: Scene, row: int) -> Node:
    title = f"{number}. {rule['name']}".strip()
    if lack := lack_at(scene, rule, row):
        return Node(f"{title}:", f"{lack}.", prose=True)
    if obstacle := obstacle_at(scene, rule, row) or cancelling(scene, rule):
        return Node(f"{title}:", f"matches, but {obstacle}.", prose=True)
    return Node(f"{title}:", f"fires: {rule_sentence(rule)}.", prose=True, marked=True)


def describe_atom(
    atoms: NDArray[Any], row: int, bonds: NDArray[Any], propulsions: NDArray[Any], parameters: Values
) -> Description:
    """Of the atom in one row. `atoms`, `bonds` and `propulsions` are a world's records, as the device holds them."""
    atom = {name: column.decode(atoms[name][row]) for name, column in TABLES["atoms"].items()}
    unchanged = {"cell": atom["id"], **{field.name: atom[field.name] for field in _EDITABLE}}

    def editable(field: Field) -> Node:
        def change(value: object) -> Change:
            return Change("", "change_atom", unchanged | {field.name: value})

        return Node(field.name, atom[field.name], field=field, change=change)

    records = {"atoms": atoms, "bonds": bonds}
    scene = Scene(
        {name: {column: rows[column] for column in TABLES[name]} for name, rows in records.items()}, parameters
    )
    rules = [
        _rule_node(number, rule, scene, row)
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
