"""Making rules that do something, and keeping a rule's parts in step while it is edited."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.models.atoms.reactions import (
    CENTRE,
    EMPTY,
    IGNORED,
    OFFSETS,
    PATTERN_OFFSETS,
    TYPES,
    Action,
    Rule,
    check_rule,
    entries,
    target_entry,
    target_place,
    with_entry,
    with_values,
)
from workbench.models.atoms.scene import Scene
from workbench.models.atoms.verdicts import obstacle_at

_STARTING_VALUES: dict[Action, dict[str, Any]] = {
    "none": {"name": "new rule"},
    "bond": {"name": "stick"},
    "unbond": {"name": "let go"},
    "create": {"name": "grow"},
    "grapple": {"name": "swing", "direction": 1},
    # A signal stays with its cell, so a late one turns only an atom that has stood still, as at a wall.
    "orient": {"name": "turn when stuck", "direction": 3, "delay": 10},
    "type": {"name": "change"},
    "destroy": {"name": "destroy"},
    # With a tendency below 1 the atoms push in turns, so that those of a symmetric molecule do not cancel out.
    "propel": {"name": "swim", "strength": 1, "tendency": 0.1},
}
_HERE = (0, 0)
_AHEAD = OFFSETS[0]
_AROUND = (*OFFSETS[0::2], *OFFSETS[1::2])
_TWO_AWAY = tuple((x, y) for y in range(2, -3, -1) for x in range(-2, 3) if 2 in (abs(x), abs(y)))
_USUAL_ACTOR = "c"
_DIGESTED = "x"


def _another_type(symbol: str) -> str:
    return "c" if symbol == "s" else "s"


def _aimed(rule: Rule, offset: tuple[int, int], symbol: str) -> Rule:
    """With its target at an offset where it is to find this symbol."""
    made = _another_type(entries(rule)[CENTRE] if symbol == EMPTY else symbol)
    kind = made if rule["action"] in ("create", "type") else symbol
    aimed = with_values(rule, {"x": offset[0], "y": offset[1], "type": kind})
    place = target_place(aimed)
    return aimed if place is None else with_entry(aimed, place, symbol)


def _suits(action: Action, symbol: str) -> bool:
    """Whether the action has anything to do in a cell with this symbol."""
    return symbol == EMPTY if action == "create" else symbol in TYPES


def _targets_in_view(rule: Rule, scene: Scene, actors: Sequence[int]) -> Iterator[Rule]:
    """The rule, aimed at each thing that it would act on around one of these atoms, with its conditions kept."""
    action = rule["action"]
    for offset in (*_AROUND, *_TWO_AWAY) if action == "bond" else _AROUND:
        asked = entries(rule)[PATTERN_OFFSETS.index(offset)] if offset in PATTERN_OFFSETS else IGNORED
        for actor in actors:
            symbol = scene.symbol_at(actor, *offset)
            if _suits(action, symbol) and asked in (IGNORED, symbol):
                aimed = _aimed(rule, offset, symbol)
                if not obstacle_at(scene, aimed, actor):
                    yield aimed


def _with_a_target(rule: Rule, scene: Scene, actors: Sequence[int]) -> Rule:
    """Aimed at something that is there now, food before all else, or otherwise at what may come to lie ahead."""
    action, centre = rule["action"], entries(rule)[CENTRE]
    if action in ("none", "propel", "orient", "type"):
        return _aimed(rule, _HERE, centre)
    if found := list(_targets_in_view(rule, scene, actors)):
        return min(found, key=lambda aimed: aimed["type"] != "f")
    return _aimed(rule, _AHEAD, EMPTY if action == "create" else "f")


def _centred_on(scene: Scene, atom: int | None) -> tuple[Rule, list[int]]:
    """A rule with no action for atoms like this one, and those of them that are in its molecule, itself first."""
    if atom is None:
        return with_entry(check_rule({}), CENTRE, _USUAL_ACTOR), []
    kind = scene.type_of(atom)
    alike = [row for row in scene.rows_of_type(kind).tolist() if scene.molecules[row] == scene.molecules[atom]]
    return with_entry(check_rule({}), CENTRE, kind), sorted(alike, key=lambda row: row != atom)


def new_rule(action: Action, scene: Scene, atom: int | None = None) -> Rule:
    """A rule that acts at once, if it can, on the molecule of the atom in this row, or else on the largest."""
    blank, actors = _centred_on(scene, scene.main_atom() if atom is None else atom)
    return _with_a_target(with_values(blank, {"action": action, **_STARTING_VALUES[action]}), scene, actors)


def eating_rules(scene: Scene, rules: Sequence[Rule], atom: int | None = None) -> list[Rule]:
    """What to add to these rules for such an atom to eat the food that lies ahead of it."""
    blank, _ = _centred_on(scene, scene.main_atom() if atom is None else atom)
    eating = _aimed(with_values(blank, {"action": "type"}), _AHEAD, "f")
    eating = with_values(eating, {"name": "eat", "type": _DIGESTED, "scores": True})
    clearing = check_rule({"name": "clear the meal", "pattern": ".../.x./...", "action": "destroy", "type": _DIGESTED})
    is_cleared = any({**rule, "name": ""} == {**clearing, "name": ""} for rule in rules)
    return [eating] if is_cleared else [clearing, eating]


def with_action(rule: Rule, action: Action, scene: Scene) -> Rule:
    """With another action, and with the values and the target that this one needs. Its conditions stay."""
    if action == rule["action"]:
        return rule
    fresh = check_rule({"pattern": rule["pattern"], "action": action, **_STARTING_VALUES[action]})
    if rule["name"] != _STARTING_VALUES[rule["action"]]["name"]:
        fresh["name"] = rule["name"]
    if entries(rule)[CENTRE] not in TYPES:
        return fresh
    target, actors = (rule["x"], rule["y"]), scene.matching(rule)
    if action not in ("propel", "orient") and target != _HERE and _suits(action, target_entry(rule)):
        kept = _aimed(fresh, target, target_entry(rule))
        if not actors or not all(obstacle_at(scene, kept, actor) for actor in actors):
            return kept
    return _with_a_target(fresh, scene, actors)


def _acting_on_its_target(rule: Rule) -> Rule:
    """If its pattern names a type at the target, that is the type to act on."""
    if rule["action"] in ("create", "type") or target_entry(rule) not in TYPES:
        return rule
    return with_values(rule, {"type": target_entry(rule)})


def with_condition(rule: Rule, place: int, symbol: str) -> Rule:
    """With another symbol at one place of its pattern. If that is the target, the rule acts on the new type."""
    changed = with_entry(rule, place, symbol)
    return _acting_on_its_target(changed) if place == target_place(rule) else changed


def with_surroundings(rule: Rule, scene: Scene, atom: int) -> Rule:
    """With a pattern that asks for just what the atom in this row has around it."""
    for place, offset in enumerate(PATTERN_OFFSETS):
        rule = with_condition(rule, place, scene.symbol_at(atom, *offset))
    return rule


def with_fields(rule: Rule, values: Mapping[str, object]) -> Rule:
    """As `with_values`, but the type that it acts on and the type that its pattern has at the target stay the same."""
    changed = with_values(rule, values)
    if (changed["x"], changed["y"]) != (rule["x"], rule["y"]):
        return _acting_on_its_target(changed)
    place = target_place(rule)
    was_in_step = target_entry(rule) == rule["type"] and rule["action"] not in ("create", "type")
    return with_entry(changed, place, changed["type"]) if place is not None and was_in_step else changed
