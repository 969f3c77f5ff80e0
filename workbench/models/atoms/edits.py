"""A trial's world, and the ways to change one by hand."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.atoms.reactions import OFFSETS, TYPES
from workbench.models.atoms.state import DIRECTION, MIRRORED, PLACE, PLACE_BITS, TABLES, TYPE, tiles_of
from workbench.sdk.columns import ID, NOBODY, placed_ids
from workbench.sdk.draws import Draws
from workbench.sdk.edit_kinds import DENSITY, Draft, Edits
from workbench.sdk.fields import Values
from workbench.sdk.state import State, blank_table, joined, row_count, select_rows

EDITS = Edits()

_CELL = replace(ID, name="cell", help="The atom's id.")
_OTHER = replace(ID, name="other", help="The other atom's id.")
_POINT = replace(PLACE, name="x"), replace(PLACE, name="y", help="Northward.")


def _add_atoms(draft: Draft, tiles: NDArray[Any], **fields: Any) -> None:
    """At rest, in the middles of these cells."""
    if (total := row_count(draft.tables["atoms"]) + len(tiles)) > draft.parameters["most_atoms"]:
        raise InputError(f"that makes {total:,} atoms, and most_atoms is {draft.parameters['most_atoms']:,}")
    y, x = np.divmod(tiles, draft.parameters["width"])
    places = {"x": (2 * x + 1) << PLACE_BITS - 1, "y": (2 * y + 1) << PLACE_BITS - 1}
    atoms = blank_table(TABLES["atoms"], len(tiles))
    for name, values in {"id": placed_ids(draft.number, tiles), "birth_tick": draft.tick, **places, **fields}.items():
        atoms[name][:] = values
    draft.tables["atoms"] = joined(draft.tables["atoms"], atoms)
    draft.add_to_totals(created=len(tiles))


def _vacant(draft: Draft, tiles: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(tiles[~np.isin(tiles, tiles_of(draft.tables["atoms"], draft.parameters))])


def _set_bonds(draft: Draft, pairs: set[tuple[int, int]]) -> None:
    one, other = np.array(sorted(pairs), np.int32).reshape(-1, 2).T
    draft.tables["bonds"] = {"one": one.copy(), "other": other.copy()}


def _bonds(draft: Draft) -> set[tuple[int, int]]:
    return set(zip(draft.tables["bonds"]["one"].tolist(), draft.tables["bonds"]["other"].tolist(), strict=True))


def _row_of(draft: Draft, atom: int) -> int:
    for row in np.flatnonzero(draft.tables["atoms"]["id"] == atom):
        return int(row)
    raise InputError(f"no atom has the id {atom} now")


def _pair(draft: Draft, cell: int, other: int) -> tuple[int, int]:
    if cell == other:
        raise InputError("drag from one atom to another")
    one, two = sorted((_row_of(draft, cell), _row_of(draft, other)))
    return one, two


@EDITS.declare("Paint food", DENSITY)
def paint_food(draft: Draft, density: float) -> None:
    """Puts a food atom in the middle of each empty cell."""
    _add_atoms(draft, _vacant(draft, draft.thinned(density)))


@EDITS.declare("Place atoms", replace(TYPE, default="c"), DIRECTION, MIRRORED)
def place_atoms(draft: Draft, type: str, direction: str, mirrored: bool) -> None:
    """Puts an atom in the middle of each empty cell."""
    fields = {"type": TYPE.encode(type), "direction": DIRECTION.encode(direction), "mirrored": mirrored}
    _add_atoms(draft, _vacant(draft, draft.sites), **fields)


@EDITS.declare("Place a Maxwell", *_POINT, tool="pull")
def place_maxwell(draft: Draft, x: float, y: float) -> None:
    """Puts a Maxwell molecule around the cell at a point. Click an open place."""
    width, first = draft.parameters["width"], row_count(draft.tables["atoms"])
    ring = np.array([(int(y) + dy) * width + int(x) + dx for dx, dy in OFFSETS])
    if not (1 <= x < width - 1 and 1 <= y < draft.parameters["height"] - 1) or len(_vacant(draft, ring)) < len(ring):
        raise InputError("a Maxwell molecule needs eight empty cells around its gut")
    _add_atoms(draft, ring, type=[TYPES.index("sc"[place % 2]) for place in range(8)], direction=range(8))
    _set_bonds(draft, _bonds(draft) | {(first + place, first + place + 1) for place in range(7)} | {(first, first + 7)})


@EDITS.declare("Drag a molecule", _CELL, *_POINT, tool="pull")
def drag(draft: Draft, cell: int, x: float, y: float) -> None:
    """Drag an atom to move its whole molecule, as far as the walls allow, and leave it at rest."""
    atoms, row, bonds = draft.tables["atoms"], _row_of(draft, cell), draft.tables["bonds"]
    members = np.arange(row_count(atoms)) == row
    while (crossing := members[bonds["one"]] != members[bonds["other"]]).any():
        members[bonds["one"][crossing]] = members[bonds["other"][crossing]] = True
    for axis, goal, side in (("x", x, draft.parameters["width"]), ("y", y, draft.parameters["height"])):
        places = atoms[axis][members]
        atoms[axis][members] += np.clip(
            PLACE.encode(goal) - atoms[axis][row], -places.min(), (side << PLACE_BITS) - 1 - places.max()
        )
        atoms[f"v{axis}"][members] = atoms[f"a{axis}"][members] = 0


@EDITS.declare("Bond", _CELL, _OTHER, tool="pull")
def bond(draft: Draft, cell: int, other: int) -> None:
    """Drag from one atom to another to bond them."""
    pair, atoms = _pair(draft, cell, other), draft.tables["atoms"]
    square = sum((int(atoms[axis][pair[0]]) - int(atoms[axis][pair[1]])) ** 2 for axis in "xy")
    if square > PLACE.encode(longest := draft.parameters["longest_bond"]) ** 2:
        raise InputError(f"those atoms are too far apart: the longest bond is {longest:g}")
    _set_bonds(draft, _bonds(draft) | {pair})


@EDITS.declare("Unbond", _CELL, _OTHER, tool="pull")
def unbond(draft: Draft, cell: int, other: int) -> None:
    """Drag from one atom to another to break their bond."""
    if (pair := _pair(draft, cell, other)) not in _bonds(draft):
        raise InputError("those atoms have no bond")
    _set_bonds(draft, _bonds(draft) - {pair})


@EDITS.declare("Delete atoms")
def delete_atoms(draft: Draft) -> None:
    """Removes the atoms in each cell, with their bonds."""
    tables = draft.tables
    kept = ~np.isin(tiles_of(tables["atoms"], draft.parameters), draft.sites)
    rows = np.append(np.where(kept, np.cumsum(kept) - 1, NOBODY), NOBODY).astype(np.int32)
    tables["atoms"], tables["signals"]["actor"] = select_rows(tables["atoms"], kept), rows[tables["signals"]["actor"]]
    for name, columns in (("bonds", ("one", "other")), ("propulsions", ("atom",))):
        renumbered = {column: rows[tables[name][column]] for column in columns}
        tables[name] = select_rows(tables[name] | renumbered, np.min(list(renumbered.values()), axis=0) != NOBODY)
    draft.add_to_totals(destroyed=(~kept).sum())


@EDITS.declare("Change an atom", _CELL, TYPE, DIRECTION, MIRRORED, tool="pull")
def change_atom(draft: Draft, cell: int, type: str, direction: str, mirrored: bool) -> None:
    """Click an atom to give it this type, direction and mirror flag."""
    atoms, row = draft.tables["atoms"], _row_of(draft, cell)
    atoms["type"][row], atoms["direction"][row] = TYPE.encode(type), DIRECTION.encode(direction)
    atoms["mirrored"][row] = mirrored


def create(seed: str, parameters: Values) -> State:
    width, height = parameters["width"], parameters["height"]
    tables = {name: blank_table(columns, int(name == "totals")) for name, columns in TABLES.items()}
    draft, once = Draft(tables, np.empty(0, np.int32), seed, parameters, 0, 0), Draws(seed, 0, np.arange(1))
    if parameters["maxwell"]:
        place_maxwell(draft, once.between("gut x", 1, width - 1)[0], once.between("gut y", 1, height - 1)[0])
    count = once.between("patches", parameters["patches_min"], parameters["patches_max"] + 1)[0]
    each, covered = Draws(seed, 0, np.arange(count)), np.zeros((height, width), bool)
    radii = each.between("radius", 1, parameters["patch_radius"] + 1)
    for x, y, radius in zip(each.between("x", 0, width), each.between("y", 0, height), radii, strict=True):
        rows, columns = (
            np.arange(max(0, at - radius), min(side, at + radius + 1)) for at, side in ((y, height), (x, width))
        )
        covered[np.ix_(rows, columns)] |= abs(rows - y)[:, None] + abs(columns - x) <= radius
    _add_atoms(draft, _vacant(draft, np.flatnonzero(covered)))
    return State(seed, parameters, 0, 0, tables)
