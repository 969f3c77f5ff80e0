"""A specimen of atoms: one or more molecules, with the rules that make them go. It is JSON data."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted
from workbench.models.atoms.parameters import LONGEST_SIDE, PLACE_BITS, rules_of
from workbench.models.atoms.reactions import CENTRE, MOST_RULES, TYPES, Rule, check_rule, entries
from workbench.models.atoms.tables import DIRECTION, MIRRORED, PLACE, TYPE
from workbench.sdk.declarations import Noun
from workbench.sdk.field_values import parse_record
from workbench.sdk.fields import Real, Whole, by_name, listed
from workbench.sdk.state import State, Table, row_count

MOST_SPECIMEN_ATOMS = 5000
_MOST_BONDS = 50_000
_FOOD = "f"
_DECIMALS = 5
"""Enough to give a stored place back exactly."""


class Atom(TypedDict):
    x: float
    y: float
    """In cells, eastward and northward from the middle of the cell where the specimen is placed."""
    type: str
    direction: str
    mirrored: bool


class Specimen(TypedDict):
    atoms: list[Atom]
    bonds: list[list[int]]
    """Pairs of places in `atoms`, from 0."""
    rules: list[Rule]


_ATOM_FIELDS = by_name(
    *(Real(axis, 0, "", -LONGEST_SIDE, LONGEST_SIDE, bits=PLACE_BITS) for axis in "xy"),
    replace(TYPE, default=None),
    DIRECTION,
    MIRRORED,
)
_END = Whole("an atom's place", None, "", 0, MOST_SPECIMEN_ATOMS - 1)


def _check_atom(given: object) -> dict[str, Any]:
    return parse_record("key", _ATOM_FIELDS, given)


def _check_bond(given: object) -> list[int]:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError(f"a bond is the places of two atoms in the list, as in [0, 1], not {quoted(given)}")
    one, other = sorted(_END.parse(end) for end in given)
    if one == other:
        raise InputError("an atom cannot be bonded to itself")
    return [one, other]


_FIELDS = by_name(
    listed("atoms", "atom", MOST_SPECIMEN_ATOMS, _check_atom),
    listed("bonds", "bond", _MOST_BONDS, _check_bond),
    listed("rules", "rule", MOST_RULES, check_rule),
)


def check_specimen(given: object) -> Specimen:
    """The whole specimen, with a default for each key that is not given. Raises InputError for a faulty one."""
    specimen = cast(Specimen, parse_record("key of a specimen", _FIELDS, given))
    count = len(specimen["atoms"])
    if not count:
        raise InputError("a specimen needs at least one atom")
    for number, (_, other) in enumerate(specimen["bonds"], 1):
        if other >= count:
            raise InputError(f"bond {number} names the place {other}, and the atoms have the places 0 to {count - 1}")
    return specimen


def molecules_of(tables: Mapping[str, Table], rows: Sequence[int] | NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each atom is in a molecule with one of the atoms in these rows."""
    one, other = tables["bonds"]["one"], tables["bonds"]["other"]
    members = np.isin(np.arange(row_count(tables["atoms"])), rows)
    while (crossing := members[one] != members[other]).any():
        members[one[crossing]] = members[other[crossing]] = True
    return np.asarray(members)


def _concerns(rule: Rule, types: Collection[str]) -> bool:
    """Food lies about in every world, so a rule of food belongs to the types that it looks for or acts on."""
    centre = entries(rule)[CENTRE]
    if centre != _FOOD:
        return centre in types
    looked_for = (set(entries(rule)) & set(TYPES)) - {_FOOD}
    return _FOOD in types or any(symbol in types for symbol in looked_for or [rule["type"]])


def rules_for(types: Collection[str], rules: Sequence[Rule]) -> list[Rule]:
    """The rules of atoms of these types, and of the types that those rules make, in their order."""
    # Food that a molecule happens to hold must not bring the rules of every other molecule that eats.
    own = set(types) - {_FOOD} or {_FOOD}
    while True:
        found = [rule for rule in rules if _concerns(rule, own)]
        made = {rule["type"] for rule in found if rule["action"] in ("create", "type")} - {_FOOD}
        if made <= own:
            return found
        own |= made


def _offsets(places: NDArray[Any]) -> list[float]:
    """From the middle of the middle cell, so that each atom keeps its place within its own cell."""
    cells = places >> PLACE_BITS
    middle = (int(cells.min()) + int(cells.max())) // 2 + 0.5
    return [round(place - middle, _DECIMALS) for place in PLACE.decode_array(places).tolist()]


def specimen_of(state: State, ids: Sequence[int]) -> Specimen:
    """The whole molecules of the atoms with these ids, with the world's rules that concern them."""
    members = molecules_of(state.tables, np.flatnonzero(np.isin(state.tables["atoms"]["id"], ids)))
    if members.sum() > MOST_SPECIMEN_ATOMS:
        raise InputError(f"that is {members.sum():,} atoms, and a specimen holds at most {MOST_SPECIMEN_ATOMS:,}")
    stored = {name: column[members] for name, column in state.tables["atoms"].items()}
    columns: dict[str, list[Any]] = {axis: _offsets(stored[axis]) for axis in "xy"}
    for field in (TYPE, DIRECTION, MIRRORED):
        columns[field.name] = [field.decode(value) for value in stored[field.name]]
    atoms = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]

    pairs = np.stack([state.tables["bonds"]["one"], state.tables["bonds"]["other"]], axis=1)
    places = np.cumsum(members) - 1
    bonds = places[pairs[members[pairs[:, 0]]]].tolist()
    rules = rules_for(columns["type"], rules_of(state.parameters))
    return check_specimen({"atoms": atoms, "bonds": bonds, "rules": rules})


def summary(specimen: Mapping[str, Any]) -> str:
    atoms = Noun("atom", "atoms").counted(len(specimen["atoms"]))
    return f"{atoms} and {Noun('rule', 'rules').counted(len(specimen['rules']))}"
