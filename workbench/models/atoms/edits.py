"""The ways to change a world of atoms by hand."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.errors import InputError
from workbench.models.atoms.meeting import RULES, joined_rules
from workbench.models.atoms.parameters import LONGEST_SIDE, PLACE_BITS
from workbench.models.atoms.reactions import OFFSETS
from workbench.models.atoms.room import nearest_room
from workbench.models.atoms.specimens import Specimen, check_specimen, molecules_of
from workbench.models.atoms.tables import DIRECTION, MIRRORED, PLACE, TABLES, TYPE, tiles_of
from workbench.sdk.columns import ID, NOBODY, placed_ids
from workbench.sdk.edit_kinds import DENSITY, Draft, Edits
from workbench.sdk.fields import Document
from workbench.sdk.state import blank_table, joined, row_count, select_rows

EDITS = Edits()

_CELL = replace(ID, name="cell", help="The atom's id.")
_OTHER = replace(ID, name="other", help="The other atom's id.")
_POINT = replace(PLACE, name="x"), replace(PLACE, name="y", help="The distance from the south wall, in cells.")


def add_atoms(draft: Draft, tiles: NDArray[Any], **columns: ArrayLike) -> None:
    """Adds atoms at rest in the middles of these cells. They are food, unless the stored `columns` say otherwise."""
    total = row_count(draft.tables["atoms"]) + len(tiles)
    if total > draft.parameters["most_atoms"]:
        raise InputError(f"that makes {total:,} atoms, and most_atoms is {draft.parameters['most_atoms']:,}")
    y, x = np.divmod(tiles, draft.parameters["width"])
    atoms = blank_table(TABLES["atoms"], len(tiles))
    atoms["id"][:] = placed_ids(draft.number, tiles)
    atoms["birth_tick"][:] = draft.tick
    atoms["x"][:] = (x << PLACE_BITS) + PLACE.encode(0.5)
    atoms["y"][:] = (y << PLACE_BITS) + PLACE.encode(0.5)
    for name, values in columns.items():
        atoms[name][:] = values
    draft.tables["atoms"] = joined(draft.tables["atoms"], atoms)
    draft.add_to_totals(created=len(tiles))


def vacant(draft: Draft, tiles: NDArray[Any]) -> NDArray[Any]:
    """Those of the cells that hold no atom."""
    return np.asarray(tiles[~np.isin(tiles, tiles_of(draft.tables["atoms"], draft.parameters))])


def _set_bonds(draft: Draft, pairs: set[tuple[int, int]]) -> None:
    one, other = np.array(sorted(pairs), np.int32).reshape(-1, 2).T
    draft.tables["bonds"] = {"one": one.copy(), "other": other.copy()}


def _bonds(draft: Draft) -> set[tuple[int, int]]:
    return set(zip(draft.tables["bonds"]["one"].tolist(), draft.tables["bonds"]["other"].tolist(), strict=True))


def _row_of(draft: Draft, atom: int) -> int:
    rows = np.flatnonzero(draft.tables["atoms"]["id"] == atom)
    if not len(rows):
        raise InputError(f"no atom has the id {atom} now")
    return int(rows[0])


def _pair(draft: Draft, cell: int, other: int) -> tuple[int, int]:
    """The rows of two atoms, the earlier first, as a bond lists them."""
    if cell == other:
        raise InputError("drag from one atom to another")
    one, two = sorted((_row_of(draft, cell), _row_of(draft, other)))
    return one, two


@EDITS.declare("Paint food", replace(DENSITY, help="The chance that each empty cell gets an atom of food."))
def paint_food(draft: Draft, density: float) -> None:
    """Puts a food atom in the middle of each empty cell."""
    add_atoms(draft, vacant(draft, draft.thinned(density)))


@EDITS.declare("Place atoms", replace(TYPE, default="c"), DIRECTION, MIRRORED)
def place_atoms(draft: Draft, type: str, direction: str, mirrored: bool) -> None:
    """Puts an atom in the middle of each empty cell."""
    tiles = vacant(draft, draft.sites)
    add_atoms(draft, tiles, type=TYPE.encode(type), direction=DIRECTION.encode(direction), mirrored=mirrored)


@EDITS.declare("Draw a molecule", replace(TYPE, default="c"), DIRECTION, MIRRORED)
def draw_molecule(draft: Draft, type: str, direction: str, mirrored: bool) -> None:
    """Puts an atom in each empty cell, and bonds it to the atoms around it that are not food."""
    first = row_count(draft.tables["atoms"])
    place_atoms(draft, type, direction, mirrored)
    atoms = draft.tables["atoms"]
    cells = list(zip((atoms["x"] >> PLACE_BITS).tolist(), (atoms["y"] >> PLACE_BITS).tolist(), strict=True))
    is_food = atoms["type"] == TYPE.encode("f")
    rows = {cell: row for row, cell in enumerate(cells) if row >= first or not is_food[row]}
    bonds = _bonds(draft)
    for row, (x, y) in enumerate(cells[first:], first):
        for dx, dy in OFFSETS:
            # Diagonal neighbours need no bond of their own if an atom in the corner between them joins them.
            is_joined = dx and dy and ((x + dx, y) in rows or (x, y + dy) in rows)
            if (other := rows.get((x + dx, y + dy))) is not None and not is_joined:
                bonds.add((min(row, other), max(row, other)))
    _set_bonds(draft, bonds)


@EDITS.declare("Place a Maxwell", *_POINT, tool="pull")
def place_maxwell(draft: Draft, x: float, y: float) -> None:
    """Puts a Maxwell molecule around the cell at a point. Click an open place."""
    width, height = draft.parameters["width"], draft.parameters["height"]
    ring = np.array([(int(y) + dy) * width + int(x) + dx for dx, dy in OFFSETS])
    if not (1 <= x < width - 1 and 1 <= y < height - 1) or len(vacant(draft, ring)) < len(ring):
        raise InputError("a Maxwell molecule needs eight empty cells around its gut")
    first = row_count(draft.tables["atoms"])
    # Sides and corners take turns, and each faces away from the gut.
    add_atoms(draft, ring, type=[TYPE.encode(symbol) for symbol in "scscscsc"], direction=range(8))
    chain = {(row, row + 1) for row in range(first, first + 7)}
    _set_bonds(draft, _bonds(draft) | chain | {(first, first + 7)})


def put(draft: Draft, specimen: Specimen, x: float, y: float) -> None:
    """Adds a specimen's atoms and bonds, at rest, as near to a point as there is room. It adds no rule."""
    width, height = draft.parameters["width"], draft.parameters["height"]
    if x > width or y > height:
        raise InputError(f"the point {x:g}, {y:g} lies outside the world, which has {width} × {height} cells")
    atoms = specimen["atoms"]
    east = np.array([round((atom["x"] + 0.5) * 2**PLACE_BITS) for atom in atoms])
    north = np.array([round((atom["y"] + 0.5) * 2**PLACE_BITS) for atom in atoms])
    occupied = np.zeros((height, width), bool)
    occupied.ravel()[tiles_of(draft.tables["atoms"], draft.parameters)] = True
    column, row = nearest_room(occupied, east >> PLACE_BITS, north >> PLACE_BITS, int(x), int(y))
    places = {"x": east + (column << PLACE_BITS), "y": north + (row << PLACE_BITS)}

    first = row_count(draft.tables["atoms"])
    add_atoms(
        draft,
        tiles_of(places, draft.parameters),
        # Two of its atoms may share a cell, so their ids come from their rows, counted on from the last tile.
        id=placed_ids(draft.number, LONGEST_SIDE**2 + first + np.arange(len(atoms))),
        type=[TYPE.encode(atom["type"]) for atom in atoms],
        direction=[DIRECTION.encode(atom["direction"]) for atom in atoms],
        mirrored=[atom["mirrored"] for atom in atoms],
        **places,
    )
    _set_bonds(draft, _bonds(draft) | {(first + one, first + other) for one, other in specimen["bonds"]})


@EDITS.declare(
    "Place specimen",
    Document("specimen", None, "The molecule, with its rules.", "a specimen", check_specimen),
    *_POINT,
    RULES,
    tool="pull",
    sets=joined_rules,
)
def place_specimen(draft: Draft, specimen: Specimen, x: float, y: float, rules: str) -> None:
    """Click to put a specimen there, or at the nearest place with room for it. It brings its rules with it."""
    put(draft, specimen, x, y)


@EDITS.declare("Drag a molecule", _CELL, *_POINT, tool="pull")
def drag(draft: Draft, cell: int, x: float, y: float) -> None:
    """Drag an atom to move its whole molecule, as far as the walls allow, and leave it at rest."""
    atoms = draft.tables["atoms"]
    row = _row_of(draft, cell)
    members = molecules_of(draft.tables, [row])
    for axis, goal, side in (("x", x, draft.parameters["width"]), ("y", y, draft.parameters["height"])):
        places = atoms[axis][members]
        wanted = PLACE.encode(goal) - atoms[axis][row]
        farthest = (side << PLACE_BITS) - 1
        atoms[axis][members] += np.clip(wanted, -places.min(), farthest - places.max())
        atoms[f"v{axis}"][members] = atoms[f"a{axis}"][members] = 0


@EDITS.declare("Bond", _CELL, _OTHER, tool="pull")
def bond(draft: Draft, cell: int, other: int) -> None:
    """Drag from one atom to another to bond them."""
    atoms = draft.tables["atoms"]
    pair = _pair(draft, cell, other)
    dx, dy = (int(atoms[axis][pair[0]]) - int(atoms[axis][pair[1]]) for axis in "xy")
    longest = draft.parameters["longest_bond"]
    if dx**2 + dy**2 > PLACE.encode(longest) ** 2:
        raise InputError(f"those atoms are too far apart: the longest bond is {longest:g}")
    _set_bonds(draft, _bonds(draft) | {pair})


@EDITS.declare("Unbond", _CELL, _OTHER, tool="pull")
def unbond(draft: Draft, cell: int, other: int) -> None:
    """Drag from one atom to another to break their bond."""
    pair = _pair(draft, cell, other)
    if pair not in _bonds(draft):
        raise InputError("those atoms have no bond")
    _set_bonds(draft, _bonds(draft) - {pair})


@EDITS.declare("Delete atoms", on_cells=True)
def delete_atoms(draft: Draft) -> None:
    """Removes the atoms in each cell, with their bonds."""
    tables = draft.tables
    kept = ~np.isin(tiles_of(tables["atoms"], draft.parameters), draft.sites)
    # One more is added at the end, so that NOBODY, which is −1, stays NOBODY.
    new_rows = np.append(np.where(kept, np.cumsum(kept) - 1, NOBODY), NOBODY).astype(np.int32)
    tables["atoms"] = select_rows(tables["atoms"], kept)
    tables["signals"]["actor"] = new_rows[tables["signals"]["actor"]]
    bonds = {end: new_rows[rows] for end, rows in tables["bonds"].items()}
    tables["bonds"] = select_rows(bonds, (bonds["one"] != NOBODY) & (bonds["other"] != NOBODY))
    propulsions = tables["propulsions"] | {"atom": new_rows[tables["propulsions"]["atom"]]}
    tables["propulsions"] = select_rows(propulsions, propulsions["atom"] != NOBODY)
    draft.add_to_totals(destroyed=(~kept).sum())


@EDITS.declare("Change an atom", _CELL, TYPE, DIRECTION, MIRRORED, tool="pull")
def change_atom(draft: Draft, cell: int, type: str, direction: str, mirrored: bool) -> None:
    """Click an atom to give it this type, direction and mirror flag."""
    atoms = draft.tables["atoms"]
    row = _row_of(draft, cell)
    atoms["type"][row] = TYPE.encode(type)
    atoms["direction"][row] = DIRECTION.encode(direction)
    atoms["mirrored"][row] = mirrored
