"""The names that conditions and actions get from what they do, for as long as the user has not named them."""

import re
from collections.abc import Container
from itertools import chain, count

from workbench.models.morphogenesis.entries import Action, Condition, Genome, ListName
from workbench.models.morphogenesis.genome import amounts_of, by_id, names_in

_LONGEST = 100
"""A name that is made from others is cut to this, which leaves room for a number."""
_OF_NEIGHBOURS = {("below", 6): "At the rim", ("above", 5): "Enclosed", ("below", 7): "Alive"}
_OF_COMPARISON = {"above": "Much", "below": "Little", "equal to": "Exact"}
_VERBS = {"change morphogens": ("Make", "Use up"), "transport": ("Push", "Pull")}
"""For a positive amount, and for a negative one."""


def free_name(name: str, taken: Container[str]) -> str:
    """With a number after it, if it is taken."""
    name = name[:_LONGEST]
    candidates = chain([name], (f"{name} {number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _condition_name(genome: Genome, condition: Condition) -> str:
    if condition["kind"] == "type":
        name = f"Is {names_in(genome, 'types')[condition['type']]}"
    elif condition["kind"] == "neighbours":
        name = _OF_NEIGHBOURS.get((condition["comparison"], condition["neighbours"]), "Neighbours")
    else:
        name = f"{_OF_COMPARISON[condition['comparison']]} {names_in(genome, 'morphogens')[condition['morphogen']]}"
    return f"Not “{name}”" if condition["negated"] else name


def _action_name(genome: Genome, action: Action) -> str:
    if action["kind"] == "change type":
        return f"Become {names_in(genome, 'types')[action['type']]}"
    amounts = amounts_of(action)
    if action["kind"] not in _VERBS or len(amounts) != 1:
        return action["kind"].capitalize()
    ((morphogen, amount),) = amounts.items()
    giving, taking = _VERBS[action["kind"]]
    return f"{taking if amount < 0 else giving} {names_in(genome, 'morphogens')[morphogen]}"


def usual_names(genome: Genome, list_name: ListName) -> dict[int, str]:
    """Such as "Much Signal" or "Become Blue", under the id of each condition or of each action."""
    if list_name == "conditions":
        return {one["id"]: _condition_name(genome, one)[:_LONGEST] for one in genome["conditions"]}
    return {one["id"]: _action_name(genome, one)[:_LONGEST] for one in genome["actions"]}


def outdated_names(old: Genome, new: Genome, list_name: ListName) -> dict[int, str]:
    """The new usual name of each entry that bore its usual name, perhaps with a number, and now does something else."""
    before = usual_names(old, list_name)
    entries = by_id(new[list_name])
    return {
        identity: name
        for identity, name in usual_names(new, list_name).items()
        if name != before[identity]
        and re.fullmatch(rf"{re.escape(before[identity])}( \d+)?", entries[identity]["name"])
    }
