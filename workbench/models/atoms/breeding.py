"""How the experiment's genomes start, mutate and cross.

Only `Random.random` is used, which Python keeps stable. A stored experiment goes on to the same result only if the
draws stay in their order.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Literal, TypeVar, get_args

from workbench.models.atoms.maxwell import FORAGING
from workbench.models.atoms.reactions import (
    ACTIONS,
    EMPTY,
    IGNORED,
    KEYS_OF_ACTION,
    OCCUPIED,
    PATTERN_OFFSETS,
    RULE_FIELDS,
    TYPES,
    Rule,
    check_rule,
    with_entry,
    with_values,
)
from workbench.sdk.fields import Real, Whole

Mode = Literal["programmed", "hill-climb", "random"]
MODES: tuple[Mode, ...] = get_args(Mode)

Genome = Sequence[Rule]
"""The rules that evolve, such as Maxwell's three for FORAGING."""

_CHANCE = 0.1
"""Of each mutation in the random mode."""
_TENTHS = [tenths / 10 for tenths in range(51)]
_NOTCHES: dict[Literal["direction", "strength", "delay", "duration"], Sequence[float]] = {
    "direction": range(8),
    "strength": _TENTHS,
    "delay": range(21),
    "duration": range(1, 51),
}
"""The numbers that hill-climbing moves, and their usual values."""
_DECIMALS = 5
_BLANK = check_rule({})
_STARTER = check_rule({"pattern": ".../.c./...", "action": "propel", "type": "c", "strength": 0.1, "tendency": 0.1})

_Option = TypeVar("_Option")


def one_of(random: Random, options: Sequence[_Option]) -> _Option:
    """Like `Random.choice`, but the same in every version of Python."""
    return options[int(random.random() * len(options))]


def first_genome(mode: Mode, *, starter: bool) -> list[Rule]:
    """What every member has in the first generation of the paper's experiment."""
    match mode:
        case "programmed":
            return list(FORAGING)
        case "hill-climb":
            return [{**rule, "direction": 0, "strength": 0.0, "delay": 0, "duration": 1} for rule in FORAGING]
        case "random":
            return [_STARTER if starter else _BLANK, _BLANK, _BLANK]


def _nudged(rule: Rule, random: Random) -> Rule:
    """With one number that its action uses moved by a notch. A direction goes round, and the others stop at an end."""
    names = [name for name in _NOTCHES if name in KEYS_OF_ACTION[rule["action"]]]
    if not names:
        return rule
    name = one_of(random, names)
    notches = _NOTCHES[name]
    moved = round(rule[name] + one_of(random, (-1, 1)) * (notches[1] - notches[0]), _DECIMALS)
    if name == "direction":
        return with_values(rule, {name: moved % len(notches)})
    # A user's rule may begin beyond the usual values, and is then held only by the limit of every rule.
    field = RULE_FIELDS[name]
    assert isinstance(field, Real | Whole)
    highest = notches[-1] if rule[name] <= notches[-1] else field.high
    return with_values(rule, {name: max(notches[0], min(moved, highest))})


def _new_rule(random: Random) -> Rule:
    """A random action on one type, in a pattern that asks only for its target."""
    action = one_of(random, ACTIONS[1:])
    target = one_of(random, range(len(PATTERN_OFFSETS)))
    kind = one_of(random, TYPES)
    rule = with_entry(_BLANK, target, EMPTY if action == "create" else kind)
    rule["x"], rule["y"] = PATTERN_OFFSETS[target]
    rule["action"] = action
    rule["direction"] = one_of(random, range(8))
    rule["strength"] = rule["tendency"] = 0.1
    # No rule can make food, and a change to the same type would be none.
    rule["type"] = one_of(random, TYPES.replace("f", "").replace(kind, "")) if action == "type" else kind
    if action in ("orient", "grapple"):
        rule["mirror"] = one_of(random, (False, True))
    return rule


def _redrawn(rule: Rule, random: Random) -> Rule:
    """With each entry of its pattern, and each of its other attributes, perhaps drawn anew."""
    for place in range(len(PATTERN_OFFSETS)):
        if random.random() < _CHANCE:
            symbols = one_of(random, (IGNORED + EMPTY + OCCUPIED, TYPES))
            rule = with_entry(rule, place, one_of(random, symbols))
    attributes: list[Mapping[str, object]] = [
        {axis: one_of(random, (-1, 0, 0, 1)) for axis in "xy"},
        {"type": one_of(random, TYPES)},
        {"direction": one_of(random, range(8)), "mirror": one_of(random, (False, True))},
        {"strength": one_of(random, _NOTCHES["strength"])},
        {"delay": one_of(random, _NOTCHES["delay"])},
        {"duration": one_of(random, _NOTCHES["duration"])},
        {"tendency": one_of(random, _TENTHS) * one_of(random, (-1, 1))},
    ]
    for attribute in attributes:
        if random.random() < _CHANCE:
            rule = with_values(rule, attribute)
    return rule


def mutated(mode: Mode, genome: Genome, random: Random) -> list[Rule]:
    """A mutant of the genome."""
    match mode:
        case "programmed":
            return list(genome)
        case "hill-climb":
            return [_nudged(rule, random) for rule in genome]
        case "random":
            return [_new_rule(random) if random.random() < _CHANCE else _redrawn(rule, random) for rule in genome]


def crossed(genomes: Sequence[Genome], random: Random) -> list[Rule]:
    """A child of two different ones, which takes each rule from either."""
    first = one_of(random, range(len(genomes)))
    second = one_of(random, [place for place in range(len(genomes)) if place != first])
    return [one_of(random, pair) for pair in zip(genomes[first], genomes[second], strict=True)]
