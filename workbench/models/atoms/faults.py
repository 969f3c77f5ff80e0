"""Why a rule could never act, as far as the rule itself and the laws of physics tell.

Each reason here, as in `verdicts` and `idle`, is in words that can follow "because".
"""

from workbench.models.atoms.reactions import (
    CENTRE,
    EMPTY,
    IGNORED,
    TYPES,
    Rule,
    entries,
    target_entry,
)
from workbench.sdk.fields import Values


def is_immediate(rule: Rule) -> bool:
    """Whether its signal meets the target cell just as the pattern found it. A propulsion is always handed over so."""
    return rule["action"] == "propel" or (rule["delay"] == 0 and rule["duration"] == 1)


def subject_of(rule: Rule) -> str:
    """The symbol of the atoms that it acts on. A change of type takes that from its pattern."""
    return target_entry(rule) if rule["action"] == "type" else rule["type"]


def fault_of(rule: Rule) -> str | None:
    """Why it has no effect in any world, whatever other rules there are."""
    action, at_target = rule["action"], target_entry(rule)
    if entries(rule)[CENTRE] not in TYPES:
        return "the middle of its pattern is not a type of atom"
    if action == "none":
        return "its action is to do nothing"
    if action in ("create", "type") and rule["type"] == "f":
        return "no rule can make food"
    if action == "type" and at_target not in TYPES:
        return "its pattern does not say which type to change: choose a type for the target's cell"
    if action == "propel" and rule["tendency"] <= 0:
        return "its tendency is not above 0, so its push is never picked"
    if not is_immediate(rule):
        return None
    if action == "create" and at_target not in (EMPTY, IGNORED):
        return "it can create an atom only in an empty cell, and its pattern asks for an atom at the target"
    if action != "create" and at_target == EMPTY:
        return "its pattern asks for the target to be empty, which leaves nothing to act on"
    return None


def why_nothing_moves(parameters: Values) -> str | None:
    """Why no push can move a molecule under these parameters."""
    if parameters["speed_cap"] == 0:
        return "the parameter speed_cap is 0, so no push moves anything"
    if parameters["viscosity"] == 1:
        return "the parameter viscosity is 1, so no push moves anything"
    return None


def weakness_of(rule: Rule) -> str | None:
    """Why it changes nothing by itself. It may still get in the way of another rule, or be helped by one."""
    if rule["action"] == "propel" and rule["strength"] == 0:
        return "its strength is 0"
    if rule["action"] == "type" and rule["type"] == subject_of(rule):
        return "it changes the atom to the type that it has already"
    if rule["action"] == "destroy" and rule["type"] == "4":
        return "type 4 cannot be destroyed"
    return None
