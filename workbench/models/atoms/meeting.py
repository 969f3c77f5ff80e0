"""What becomes of a specimen's rules in a world that has rules of its own.

A world has one list of rules, which every atom of a type obeys, whichever molecule it is in. So a specimen's rules
join that list. One that the world has already, under whatever name, is not added again, as it would then act twice.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.errors import InputError
from workbench.models.atoms.parameters import rules_of
from workbench.models.atoms.reactions import CENTRE, MOST_RULES, Rule, entries, rule_sentence, type_name
from workbench.sdk.declarations import Noun
from workbench.sdk.fields import Choice, Values
from workbench.sdk.specimens import Arrival

RULES = Choice(
    "rules",
    "add",
    "add: the world gains the rules that it lacks, and a rule of which it has another version is refused. "
    "overwrite: such a rule replaces the world's version. leave: the world's rules stay as they are.",
    ("add", "overwrite", "leave"),
)

_RULE = Noun("rule", "rules")
_MOST_NAMED = 3


@dataclass(frozen=True)
class Meeting:
    """How a specimen's rules compare with a world's."""

    new: list[Rule]
    """Those that the world lacks."""
    rivals: dict[int, Rule]
    """Those of which the world has another version, by that version's place in its list."""


def _effect(rule: Rule) -> tuple[object, ...]:
    return tuple(value for key, value in sorted(rule.items()) if key != "name")


def _purpose(rule: Rule) -> tuple[str, str, str]:
    """Two rules that agree in this are versions of one rule."""
    return rule["name"], entries(rule)[CENTRE], rule["action"]


def meeting(brought: Sequence[Rule], present: Sequence[Rule]) -> Meeting:
    """Each of the world's rules answers for at most one of the specimen's."""
    effects = {place: _effect(rule) for place, rule in enumerate(present)}
    lacking = []
    for rule in brought:
        effect = _effect(rule)
        twin = next((place for place, other in effects.items() if other == effect), None)
        if twin is None:
            lacking.append(rule)
        else:
            del effects[twin]

    purposes = {place: _purpose(present[place]) for place in effects}
    found = Meeting([], {})
    for rule in lacking:
        purpose = _purpose(rule)
        version = next((place for place, other in purposes.items() if other == purpose), None)
        if version is None:
            found.new.append(rule)
        else:
            del purposes[version]
            found.rivals[version] = rule
    return found


def _rivals_in_words(found: Meeting) -> str:
    names = [f"{place + 1} ({rule['name'] or rule_sentence(rule)})" for place, rule in sorted(found.rivals.items())]
    others = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    noun = _RULE.one if len(names) == 1 else _RULE.many
    return f"another version of this world's {noun} {', '.join(names[:_MOST_NAMED])}{others}"


def joined_rules(arguments: Values, parameters: Values) -> Values:
    """The parameters that change when a specimen is placed with these arguments."""
    if arguments["rules"] == "leave":
        return {}
    present = rules_of(parameters)
    found = meeting(arguments["specimen"]["rules"], present)
    if found.rivals and arguments["rules"] == "add":
        raise InputError(
            f"the specimen has {_rivals_in_words(found)}; set rules to overwrite for the specimen's version, "
            "or to leave for the world's rules alone"
        )
    rules = [*(found.rivals.get(place, rule) for place, rule in enumerate(present)), *found.new]
    if len(rules) > MOST_RULES:
        raise InputError(f"the specimen's rules would make {len(rules):,}, and a world has at most {MOST_RULES:,}")
    return {"rules": rules}


def _foreign_rules_in_words(specimen: Mapping[str, Any], present: Sequence[Rule]) -> list[str]:
    """The world's other rules for the specimen's types, which may make it behave as it did not at home."""
    types = {atom["type"] for atom in specimen["atoms"]}
    foreign = [rule for rule in meeting(present, specimen["rules"]).new if entries(rule)[CENTRE] in types]
    if not foreign:
        return []
    names = ", ".join(map(type_name, sorted({entries(rule)[CENTRE] for rule in foreign})))
    return [f"It will also obey {_RULE.counted(len(foreign))} of this world for its atoms ({names})."]


def arrival(specimen: Mapping[str, Any], parameters: Values) -> Arrival:
    present = rules_of(parameters)
    found = meeting(specimen["rules"], present)
    sentences = []
    if found.new:
        sentences.append(f"Placing it adds {_RULE.counted(len(found.new))} to this world.")
    if found.rivals:
        sentences.append(f"It has {_rivals_in_words(found)}, and all atoms of a type obey the same rules.")
    if specimen["rules"] and not sentences:
        sentences.append("This world has all its rules.")
    sentences += _foreign_rules_in_words(specimen, present)
    choices = {"Use the specimen's rules": {"rules": "overwrite"}, "Keep the world's rules": {"rules": "leave"}}
    return Arrival(" ".join(sentences), choices if found.rivals else {})
