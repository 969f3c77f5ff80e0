"""A gene's 21 bytes in words."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

NO_CONDITION, NO_COMMAND, NOTHING = "no condition", "no command", "nothing"
SIDES = ("left", "ahead", "right")

_SIDE = {"L": "on the left", "A": "ahead", "R": "on the right"}
_RIVALS = ("AR", "RA", "AL", "LA", "LR", "RL")


def _comparisons(what: str) -> list[str]:
    return [f"more {what} {_SIDE[pair[0]]} than {_SIDE[pair[1]]}" for pair in _RIVALS]


def _each(order: str, text: str) -> list[str]:
    return [text.replace("SIDE", _SIDE[side]) for side in order]


CONDITIONS = (
    "its tile's organic < 2p",
    "its tile's organic < 2p (≥ if repaired)",
    "energy > 2p",
    "energy < 2p",
    "level + 1 divides p",
    "p + 1 divides level",
    "level > p",
    "level < p",
    "energy has not fallen",
    "energy has fallen",
    *(f"its block's {what} {sign} 18p" for what, sign in product(("organic", "charge"), "><")),
    "its block has more charge than organic",
    "its block has less charge than organic",
    "an edible cell is near",
    "left, ahead and right are free",
    *_each("LAR", "the tile SIDE is free"),
    *_each("LAR", "the tile SIDE is not free"),
    "it is attached",
    "a random byte ≥ p",
    *_comparisons("light"),
    *_comparisons("charge"),
    *_each("RAL", "the charge SIDE > 18p"),
    *_comparisons("organic"),
    *_each("ARL", "the organic SIDE > 18p"),
    *_comparisons("free tiles"),
    *_each("ARL", "the free tiles SIDE > p mod 10"),
    *_each("ALR", "organic poisons the tile SIDE"),
    *_each("ALR", "charge poisons the tile SIDE"),
    *_each("ALR", "the tile SIDE is poisoned"),
)
BODY_COMMANDS = (
    "wait",
    "fly off as a seed",
    "become a resting seed",
    "become a flying seed",
    "feed the parent and die",
    "detach",
    *(f"push {what} {side}" for what, side in product(("charge", "organic"), ("left", "right", "ahead"))),
    "shoot a bullet",
    "shoot offspring",
    "scatter energy as organic",
)
LONE_COMMANDS = (
    "step",
    *(f"turn {way}{step}" for step, way in product(("", " and step"), ("right", "left", "around"))),
    "attach to wood",
    "turn at random",
    "turn at random and step",
    *(f"pull {what} from {side}" for what, side in product(("organic", "charge"), ("the left", "ahead", "the right"))),
    "bite",
    "absorb charge",
)
FIRST_BYTE_OF = {"leaf": 64, "antenna": 76, "root": 86, NOTHING: 96}
"""A growth byte below all of these is a sprout."""


@dataclass(frozen=True)
class Slot:
    """What one byte of a gene means."""

    name: str
    meanings: tuple[str, ...]
    """Of each of the 256 values."""


def _growth(value: int, genes: int) -> str:
    tissues = [name for name, first in FIRST_BYTE_OF.items() if value >= first]
    return tissues[-1] if tissues else f"sprout at gene {value % genes}"


@functools.cache
def slots(genes: int) -> list[Slot]:
    def listed(names: Sequence[str], beyond: str) -> tuple[str, ...]:
        return (*names, *[beyond] * (256 - len(names)))

    growth, numbers = tuple(_growth(value, genes) for value in range(256)), tuple(map(str, range(256)))
    next_gene = tuple(f"gene {value % genes}" for value in range(256))
    made = [Slot(f"grow {side}", growth) for side in SIDES]
    for order in ("first", "second"):
        made += [Slot(f"{order} condition", listed(CONDITIONS, NO_CONDITION)), Slot(f"{order} condition's p", numbers)]
    made += [Slot(f"{verdict}, no command: go to", next_gene) for verdict in ("met", "unmet")]
    for (state, commands), verdict in product(
        {"attached": BODY_COMMANDS, "lone": LONE_COMMANDS}.items(), ("met", "unmet")
    ):
        case = f"{state}, {verdict}"
        made += [
            Slot(case, listed(commands, NO_COMMAND)),
            *(Slot(f"{case}: on {end}", next_gene) for end in ("success", "failure")),
        ]
    return made


def _condition(text: str, p: int) -> str:
    for term, value in (("p mod 10", p % 10), ("18p", 18 * p), ("2p", 2 * p), ("p + 1", p + 1)):
        text = text.replace(term, str(value))
    return text.removesuffix("p") + str(p) if text.endswith(" p") else text


def used_places(gene: Sequence[int]) -> list[int]:
    """The bytes that matter, or that decide which others do."""
    conditions = [place for place in (3, 5) if gene[place] < len(CONDITIONS)]
    if not conditions:
        return [0, 1, 2, 3, 5]
    places = [3, 5, *(place + 1 for place in conditions)]
    for place, commands in zip(range(9, 21, 3), [BODY_COMMANDS] * 2 + [LONE_COMMANDS] * 2, strict=True):
        places += range(place, place + 3) if gene[place] < len(commands) else (place, 7 + (place // 3 + 1) % 2)
    return sorted(set(places))


def sentence(gene: Sequence[int], meanings: Sequence[Slot]) -> str:
    words = [slot.meanings[value] for slot, value in zip(meanings, gene, strict=True)]
    conditions = [_condition(words[place], gene[place + 1]) for place in (3, 5) if words[place] != NO_CONDITION]
    if not conditions:
        children = [
            f"{word} {side}"
            for word, side in zip(words, ("on the left", "ahead", "on the right"), strict=False)
            if word != NOTHING
        ]
        return f"Grow {', '.join(children) or NOTHING}."

    def branch(attached: int, lone: int, otherwise: int) -> str:
        def doing(place: int) -> str:
            command, success, failure = words[place : place + 3]
            after = success if success == failure else f"{success} ({failure} if that fails)"
            return f"go to {words[otherwise]}" if command == NO_COMMAND else f"{command}, then {after}"

        one, other = doing(attached), doing(lone)
        return one if one == other else f"attached, {one}; lone, {other}"

    return f"If {' and '.join(conditions)}: {branch(9, 15, 7)}. Otherwise: {branch(12, 18, 8)}."
