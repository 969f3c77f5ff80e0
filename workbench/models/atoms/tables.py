"""The tables of a world of atoms, and the laws that they keep.

Bonds, signals and propulsions name an atom by its row in the table of atoms.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.atoms.parameters import LONGEST_SIDE, MOST_ATOMS, PLACE_BITS, SPEED_BITS
from workbench.models.atoms.reactions import ACTIONS, DIRECTIONS, TYPE_NAMES, TYPES
from workbench.sdk.columns import BIRTH_TICK, ID, NOBODY, TILE, counter
from workbench.sdk.fields import Choice, Real, Switch, Values, Whole, by_name
from workbench.sdk.state import LAST_TICK, Columns, State, Table, check_tables, require, row_count

MOST_PROPULSIONS = 256
"""Of one atom."""

PLACE = Real("x", None, "The distance from the west wall, in cells.", 0, LONGEST_SIDE, bits=PLACE_BITS, dtype="i4")
TYPE = Choice("type", "f", "Its type.", tuple(TYPES), titles=TYPE_NAMES, dtype="u1")
DIRECTION = Choice("direction", "N", "The direction that the atom faces.", DIRECTIONS, dtype="u1")
MIRRORED = Switch("mirrored", False, "Whether the atom's rules have left and right swapped.", dtype="u1")


def _vector(prefix: str, help: str, reach: float) -> list[Real]:
    return [Real(prefix + axis, None, help, -reach, reach, bits=SPEED_BITS, dtype="i4") for axis in "xy"]


def _row(name: str, help: str, low: int = 0) -> Whole:
    return Whole(name, None, help, low, MOST_ATOMS, dtype="i4")


_PERIOD = [
    Whole(f"{end}_due", None, f"The {end} step at which it is due.", 0, 2 * LAST_TICK) for end in ("first", "last")
]
TOTALS = by_name(
    counter("food_eaten", "Atoms changed by a rule that scores."),
    counter("created", "Atoms created or placed."),
    counter("destroyed", "Atoms destroyed or deleted."),
    counter("collisions", "Collisions, those with walls included."),
    counter("matches", "Times that a rule's pattern matched."),
    counter("cell_steps", "Steps taken, over all atoms."),
)
TABLES: dict[str, Columns] = {
    "atoms": by_name(
        ID,
        BIRTH_TICK,
        PLACE,
        replace(PLACE, name="y", help="The distance from the south wall, in cells."),
        *_vector("v", "Its molecule's velocity.", 1),
        *_vector("a", "Its molecule's pending force, divided by its mass.", 60),
        TYPE,
        DIRECTION,
        MIRRORED,
    ),
    "bonds": by_name(_row("one", "An atom's row."), _row("other", "A later atom's row.")),
    "signals": by_name(
        *_PERIOD,
        replace(ID, name="sender", help="The actor's id."),
        _row("actor", "The actor's row, or −1 if it is gone.", NOBODY),
        _row("rule", "The rule's place in the list when it was sent."),
        replace(TILE, help="The target cell."),
        replace(TILE, name="destination", help="Where a grapple puts the atom."),
        Choice("action", None, "What it does.", ACTIONS[:-1], dtype="u1"),
        replace(TYPE, help="The type that it applies to."),
        replace(TYPE, name="new_type", help="The type that it makes."),
        replace(DIRECTION, help="The direction that it gives."),
        replace(MIRRORED, help="The mirror flag that it gives."),
        Switch("scores", None, "Whether it counts food eaten.", dtype="u1"),
    ),
    "propulsions": by_name(
        *_PERIOD,
        _row("atom", "The atom's row."),
        *_vector("force_", "The force.", 50),
        Real("weight", None, "Its tendency.", 2**-20, 50, dtype="i4"),
    ),
    "totals": TOTALS,
}


def tiles_of(atoms: Table, parameters: Values) -> NDArray[Any]:
    """The cell that each atom's centre lies in, from the stored `x` and `y`."""
    return np.asarray((atoms["y"] >> PLACE_BITS) * parameters["width"] + (atoms["x"] >> PLACE_BITS))


def check_state(state: State) -> None:
    """Raises InputError for a state that breaks a law of the model."""
    check_tables(TABLES, state.tables)
    atoms, bonds, signals, propulsions, totals = (state.tables[name] for name in TABLES)
    width, height = state.parameters["width"], state.parameters["height"]
    count = row_count(atoms)

    inside = (atoms["x"] >> PLACE_BITS < width) & (atoms["y"] >> PLACE_BITS < height)
    require(inside.all(), "an atom is outside the walls")
    require(len(np.unique(atoms["id"])) == count <= MOST_ATOMS, "two atoms have one id, or there are too many")

    require(((bonds["one"] < bonds["other"]) & (bonds["other"] < count)).all(), "a bond does not join two atoms")
    require((np.diff(bonds["one"].astype(np.int64) * count + bonds["other"]) > 0).all(), "the bonds are out of order")

    require((signals["actor"] < count).all() and (propulsions["atom"] < count).all(), "a signal names no atom")
    require((np.maximum(signals["tile"], signals["destination"]) < width * height).all(), "a signal lies outside")
    require(all((table["last_due"] > state.tick).all() for table in (signals, propulsions)), "a signal is overdue")
    require(propulsions["weight"].all(), "a propulsion has no weight")
    require(np.bincount(propulsions["atom"]).max(initial=0) <= MOST_PROPULSIONS, "a propulsion list is too long")

    require(row_count(totals) == 1, "the totals are not one row")
    remaining = totals["created"][0] - totals["destroyed"][0]
    require(count == remaining, "the atoms are not those created less those destroyed")
