"""What each rule does in a world as it stands, and if nothing, why not.

A verdict takes the rule by itself, with every atom where it now is. It may change with the next step.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.models.atoms.faults import fault_of, subject_of, weakness_of, why_nothing_moves
from workbench.models.atoms.parameters import PLACE_BITS
from workbench.models.atoms.reactions import (
    CENTRE,
    DIRECTIONS,
    EMPTY,
    OCCUPIED,
    OFFSETS,
    Rule,
    entries,
    ring_entries,
    type_name,
)
from workbench.models.atoms.scene import Cell, Scene
from workbench.sdk.declarations import Noun

_ATOMS = Noun("atom", "atoms")
_WITHIN_A_CELL = (1 << PLACE_BITS) - 1


@dataclass(frozen=True)
class Verdict:
    """How one rule fares in a world as it stands."""

    matches: int
    """The number of atoms at which its pattern matches."""
    acts: bool
    """Whether it changes anything."""
    words: str
    """Such as "it matches at 2 atoms, but its target holds no food"."""

    def __str__(self) -> str:
        return f"As the world stands, {self.words}."


def _wanted(symbol: str) -> str:
    return {EMPTY: "no atom", OCCUPIED: "an atom"}.get(symbol) or type_name(symbol)


def lack_at(scene: Scene, rule: Rule, row: int) -> str | None:
    """The first entry of the pattern that does not match at an atom, such as "needs food to its N"."""
    (unmet,) = scene.unmet(rule, np.array([row]))
    if not unmet.any():
        return None
    place = int(unmet.argmax())
    return f"needs {_wanted(ring_entries(rule)[place])} to its {DIRECTIONS[place]}"


def _subjects(scene: Scene, rule: Rule, actor: int) -> list[int]:
    """The atoms that the rule's signal would act on."""
    rows = scene.rows_in(scene.cell_at(actor, rule["x"], rule["y"]))
    return [row for row in rows if scene.type_of(row) == subject_of(rule)]


def _is_held_at(scene: Scene, row: int, actor: int, cell: Cell) -> bool:
    """Whether the atom stands where a grapple would put it, which is in that cell as the actor is in its own."""
    within = [place & _WITHIN_A_CELL for place in scene.place_of(actor)]
    return scene.place_of(row) == ((cell[0] << PLACE_BITS) + within[0], (cell[1] << PLACE_BITS) + within[1])


def _obstacle_between(scene: Scene, rule: Rule, actor: int, others: Sequence[int]) -> str | None:
    """Of a bond, an unbond or a grapple."""
    if not others:
        return f"an atom cannot {rule['action']} itself"
    loose = [row for row in others if not scene.are_bonded(actor, row)]
    gains_a_bond = any(scene.can_bond(actor, row) for row in loose)
    if rule["action"] == "unbond":
        return "it has no bond to the atom at its target" if loose == others else None
    if rule["action"] == "grapple":
        destination = scene.cell_at(actor, rule["x"], rule["y"], rule["direction"])
        if not scene.is_inside(destination):
            return "it would move the atom at its target beyond the wall"
        if gains_a_bond or not all(_is_held_at(scene, row, actor, destination) for row in others):
            return None
        return "the atom at its target is where it would put it already"
    if gains_a_bond:
        return None
    return "the bond would be longer than longest_bond" if loose else "it is bonded to the atom at its target already"


def _obstacle_to_turning(scene: Scene, rule: Rule, actor: int, subjects: Sequence[int]) -> str | None:
    atoms = scene.atoms
    wanted = scene.world_direction(actor, rule["direction"]), bool(atoms["mirrored"][actor]) != rule["mirror"]
    if all((atoms["direction"][row], bool(atoms["mirrored"][row])) == wanted for row in subjects):
        return "the atom at its target faces that way already"
    return None


def obstacle_at(scene: Scene, rule: Rule, actor: int) -> str | None:
    """Why the rule changes nothing from an atom at which it matches."""
    action = rule["action"]
    if reason := fault_of(rule) or weakness_of(rule):
        return reason
    target = scene.cell_at(actor, rule["x"], rule["y"])
    if not scene.is_inside(target):
        return "its target lies beyond the wall"
    if action == "create":
        if scene.rows_in(target):
            return "its target is not empty"
        is_full = len(scene.atoms["id"]) >= scene.parameters["most_atoms"]
        return "the world holds as many atoms as most_atoms allows" if is_full else None
    subjects = _subjects(scene, rule, actor)
    if not subjects:
        return f"it acts on {type_name(subject_of(rule))}, and its target holds none"
    if action in ("bond", "unbond", "grapple"):
        return _obstacle_between(scene, rule, actor, [row for row in subjects if row != actor])
    if action == "orient":
        return _obstacle_to_turning(scene, rule, actor, subjects)
    return why_nothing_moves(scene.parameters) if action == "propel" else None


_Pushes = dict[int, set[int]]
"""The directions in which each pushed atom of a molecule is pushed."""


def _pushes_by_molecule(scene: Scene, rule: Rule) -> dict[int, _Pushes]:
    pushes: dict[int, _Pushes] = defaultdict(lambda: defaultdict(set))
    for actor in scene.matching(rule):
        for row in _subjects(scene, rule, actor):
            pushes[int(scene.molecules[row])][row].add(scene.world_direction(actor, rule["direction"]))
    return pushes


def _cancel_out(pushes: _Pushes) -> bool:
    """Whether they add up to nothing, if every atom picks one. A diagonal push can only cancel other diagonals."""
    if any(len(directions) > 1 for directions in pushes.values()):
        return False
    directions = [direction for (direction,) in pushes.values()]
    straight = [OFFSETS[direction] for direction in directions if direction % 2 == 0]
    diagonal = [OFFSETS[direction] for direction in directions if direction % 2 == 1]
    return not np.sum(straight, axis=0).any() and not np.sum(diagonal, axis=0).any()


def _meet_a_wall(scene: Scene, molecule: int, pushes: _Pushes) -> bool:
    """Whether, along each axis of each push, the molecule is in the last cell before the wall."""
    cells = [scene.cell_of(row) for row in np.flatnonzero(scene.molecules == molecule).tolist()]
    offsets = {OFFSETS[direction] for directions in pushes.values() for direction in directions}
    steps = {step for x, y in offsets for step in ((x, 0), (0, y))} - {(0, 0)}
    return all(any(not scene.is_inside((x + dx, y + dy)) for x, y in cells) for dx, dy in steps)


def cancelling(scene: Scene, rule: Rule) -> str | None:
    """Of a rule that finds something to push: why the pushes move nothing, if they cancel out on every molecule."""
    if rule["action"] != "propel" or rule["tendency"] < 1:
        return None
    if all(map(_cancel_out, _pushes_by_molecule(scene, rule).values())):
        return "its pushes cancel out; with a tendency below 1 the atoms would take turns"
    return None


def _deed(scene: Scene, rule: Rule) -> str:
    """Of a rule that acts."""
    if rule["action"] != "propel":
        return "acts after its delay if the target is unchanged by then" if rule["delay"] else "acts"
    if all(_meet_a_wall(scene, molecule, pushes) for molecule, pushes in _pushes_by_molecule(scene, rule).items()):
        return "pushes against a wall; a rule that turns the atoms would help"
    return "pushes"


def _why_it_matches_nowhere(scene: Scene, rule: Rule) -> str:
    centre = entries(rule)[CENTRE]
    rows = scene.rows_of_type(centre)
    if not len(rows):
        return f"it matches nowhere, as the world holds no {type_name(centre)} atom"
    closest = int(rows[scene.unmet(rule, rows).sum(axis=1).argmin()])
    return f"it matches nowhere: the {type_name(centre)} atom that comes closest {lack_at(scene, rule, closest)}"


def verdict_on(scene: Scene, rule: Rule) -> Verdict:
    actors = scene.matching(rule)
    if not actors:
        fault = fault_of(rule)
        return Verdict(0, False, f"it does nothing, as {fault}" if fault else _why_it_matches_nowhere(scene, rule))
    matching = f"it matches at {_ATOMS.counted(len(actors))}"
    if all(obstacle_at(scene, rule, actor) for actor in actors):
        return Verdict(len(actors), False, f"{matching}, but {obstacle_at(scene, rule, actors[0])}")
    if reason := cancelling(scene, rule):
        return Verdict(len(actors), False, f"{matching}, but {reason}")
    return Verdict(len(actors), True, f"{matching}, and {_deed(scene, rule)}")
