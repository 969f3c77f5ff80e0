"""The rules that can have no effect on a world from now on, unless someone edits it."""

from collections.abc import Sequence

import numpy as np

from workbench.models.atoms.faults import fault_of, subject_of, weakness_of, why_nothing_moves
from workbench.models.atoms.parameters import rules_of
from workbench.models.atoms.reactions import ACTIONS, TYPES, Rule, entries, rule_title, type_name
from workbench.models.atoms.scene import Scene
from workbench.models.atoms.verdicts import obstacle_at, verdict_on
from workbench.sdk.edit import Edit
from workbench.sdk.idle_entries import IdleEntry, Outlook
from workbench.sdk.state import State, row_count

_BRING_NOTHING = ("drag", "bond", "unbond", "delete_atoms", "reseed")


def _types_brought(edits: Sequence[Edit]) -> set[str] | None:
    """The types of atom that these edits may add. None if they may also change the rules or the physics."""
    brought: set[str] = set()
    for edit in edits:
        if edit.kind == "paint_food":
            brought.add("f")
        elif edit.kind == "place_maxwell":
            brought.update("cs")
        elif edit.kind in ("place_atoms", "draw_molecule", "change_atom"):
            brought.add(edit.arguments["type"])
        elif edit.kind not in _BRING_NOTHING:
            return None
    return brought


def _types_needed(rule: Rule) -> list[str]:
    """Those that must exist for it to act."""
    in_pattern = [symbol for symbol in entries(rule) if symbol in TYPES]
    return in_pattern if rule["action"] == "create" else [*in_pattern, subject_of(rule)]


def _possible_types(state: State, rules: Sequence[Rule], brought: set[str]) -> set[str]:
    """Those that the world holds or may come to hold."""
    signals = state.tables["signals"]
    making = np.isin(signals["action"], [ACTIONS.index("create"), ACTIONS.index("type")])
    types = brought | {TYPES[kind] for kind in np.union1d(state.tables["atoms"]["type"], signals["new_type"][making])}
    makers = [rule for rule in rules if rule["action"] in ("create", "type") and not fault_of(rule)]
    while made := {rule["type"] for rule in makers if types.issuperset(_types_needed(rule))} - types:
        types |= made
    return types


def _has_company(rule: Rule, sound: Sequence[Rule], state: State) -> bool:
    """Of a rule with a weakness: whether anything else could make it matter.

    A push of strength 0 dilutes other pushes. A change to the same type can win against another change. An atom of
    type 4 can be destroyed in the step in which its type is changed.
    """
    if rule["action"] == "propel":
        pushes = any(other["action"] == "propel" and other["strength"] for other in sound)
        return pushes or _has_waiting_pushes(state)
    subject, signals = subject_of(rule), state.tables["signals"]
    changes = [other for other in sound if other["action"] == "type" and subject_of(other) == subject != other["type"]]
    waiting = (signals["action"] == ACTIONS.index("type")) & (signals["type"] == TYPES.index(subject))
    return bool(changes or (waiting & (signals["new_type"] != signals["type"])).any())


def _has_waiting_pushes(state: State) -> bool:
    return any(state.tables["propulsions"][name].any() for name in ("force_x", "force_y"))


def _stands_still(state: State, scene: Scene) -> bool:
    """Whether no step would move or change any atom or bond. Then neither would any step after it."""
    is_moving = _has_waiting_pushes(state) or any(scene.atoms[name].any() for name in ("vx", "vy", "ax", "ay"))
    if row_count(state.tables["signals"]) or (is_moving and not why_nothing_moves(state.parameters)):
        return False
    if not all(scene.can_bond(*bond) for bond in scene.bonds):
        return False
    return all(obstacle_at(scene, rule, row) for rule in rules_of(state.parameters) for row in scene.matching(rule))


def _reasons_in(state: State, brought: set[str]) -> list[str | None]:
    rules = rules_of(state.parameters)
    types = _possible_types(state, rules, brought)
    sound = [rule for rule in rules if not fault_of(rule) and types.issuperset(_types_needed(rule))]

    def reason_for(rule: Rule) -> str | None:
        if fault := fault_of(rule):
            return fault
        if missing := [symbol for symbol in _types_needed(rule) if symbol not in types]:
            return f"the world holds no {type_name(missing[0])} atom, and no rule can come to make one"
        if (weakness := weakness_of(rule)) and not _has_company(rule, sound, state):
            return weakness
        return why_nothing_moves(state.parameters) if rule["action"] == "propel" else None

    return [reason_for(rule) for rule in rules]


def _reasons(outlook: Outlook) -> list[str | None]:
    rules = rules_of(outlook.parameters)
    brought = _types_brought(outlook.coming_edits)
    if brought is None or not rules:
        return [fault_of(rule) for rule in rules]
    state = outlook.read_state()
    reasons = _reasons_in(state, brought)
    scene = Scene(state.tables, state.parameters)
    if outlook.coming_edits or not _stands_still(state, scene):
        return reasons
    return [
        reason or f"the world stands still, and {verdict_on(scene, rule).words}"
        for rule, reason in zip(rules, reasons, strict=True)
    ]


def idle_rules(outlook: Outlook) -> list[IdleEntry]:
    rules = rules_of(outlook.parameters)
    return [
        IdleEntry("rules", place, rule_title(place, rules[place]), reason)
        for place, reason in enumerate(_reasons(outlook))
        if reason
    ]
