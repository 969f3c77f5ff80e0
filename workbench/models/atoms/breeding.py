"""How the experiment's genomes start, mutate and cross. Only `Random.random` is used, which Python keeps stable."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from workbench.models.atoms.reactions import (
    ACTIONS,
    EMPTY,
    FORAGING,
    PATTERN_OFFSETS,
    SYMBOLS,
    TYPES,
    Rule,
    check_rule,
    with_entry,
)

MODES = ("programmed", "hill-climb", "random")

_CHANCE = 0.1
_TENTHS = [tenths / 10 for tenths in range(51)]
_NOTCHES = {"direction": range(8), "strength": _TENTHS, "delay": range(21), "duration": range(1, 51)}
_CLEARED = check_rule({})
_STARTER = check_rule({"pattern": ".../.c./...", "action": "propel", "type": "c", "strength": 0.1, "tendency": 0.1})

_T = TypeVar("_T")


def one_of(random: Random, options: Sequence[_T]) -> _T:
    return options[int(random.random() * len(options))]


def first_genome(mode: str, *, starter: bool) -> list[Rule]:
    if mode == "random":
        return [_STARTER if starter else _CLEARED, _CLEARED, _CLEARED]
    still = {"direction": 0, "strength": 0.0, "delay": 0, "duration": 1} if mode == "hill-climb" else {}
    return [rule | still for rule in FORAGING]


def _nudged(rule: Rule, random: Random) -> Rule:
    name = one_of(random, list(_NOTCHES))
    notches = list[float](_NOTCHES[name])
    place = min(range(len(notches)), key=lambda place: abs(notches[place] - rule[name])) + one_of(random, (-1, 1))
    return rule | {name: notches[place % len(notches) if name == "direction" else max(0, min(place, len(notches) - 1))]}


def _reset(random: Random) -> Rule:
    action, target, kind = one_of(random, ACTIONS[1:]), one_of(random, range(9)), one_of(random, TYPES)
    rule = with_entry(_CLEARED, target, EMPTY if action == "create" else kind)
    rule |= dict(zip("xy", PATTERN_OFFSETS[target], strict=True))
    rule |= {"action": action, "type": kind, "direction": one_of(random, range(8)), "strength": 0.1, "tendency": 0.1}
    if action == "type":
        rule["type"] = one_of(random, TYPES[1:].replace(kind, ""))
    if action in ("orient", "grapple"):
        rule["mirror"] = one_of(random, (False, True))
    return rule


def _redrawn(rule: Rule, random: Random) -> Rule:
    for place in range(9):
        if random.random() < _CHANCE:
            rule = with_entry(rule, place, one_of(random, one_of(random, (SYMBOLS[:3], TYPES))))
    fresh: list[Rule] = [
        {axis: one_of(random, (-1, 0, 0, 1)) for axis in "xy"},
        {"type": one_of(random, TYPES)},
        {"direction": one_of(random, range(8)), "mirror": one_of(random, (False, True))},
        *({name: one_of(random, _NOTCHES[name])} for name in ("strength", "delay", "duration")),
        {"tendency": one_of(random, _TENTHS) * one_of(random, (-1, 1)) + 0.0},
    ]
    for attribute in fresh:
        if random.random() < _CHANCE:
            rule = rule | attribute
    return rule


def mutated(mode: str, genome: Sequence[Rule], random: Random) -> list[Rule]:
    if mode == "random":
        return [_reset(random) if random.random() < _CHANCE else _redrawn(rule, random) for rule in genome]
    return [_nudged(rule, random) if mode == "hill-climb" else rule for rule in genome]


def crossed(genomes: Sequence[Sequence[Rule]], random: Random) -> list[Rule]:
    """A child of two different ones."""
    first = one_of(random, range(len(genomes)))
    second = one_of(random, [place for place in range(len(genomes)) if place != first])
    return [one_of(random, pair) for pair in zip(genomes[first], genomes[second], strict=True)]
