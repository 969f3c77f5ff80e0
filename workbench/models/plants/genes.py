"""A gene's 21 bytes in words."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from workbench.models.plants.opcodes import BODY_COMMANDS, CONDITIONS, LONE_COMMANDS
from workbench.sdk.opcodes import Opcodes

Gene = Sequence[int]

NO_CONDITION, NO_COMMAND, NOTHING = "no condition", "no command", "nothing"
SIDES = {"left": "on the left", "ahead": "ahead", "right": "on the right"}


class Place(IntEnum):
    """Where the parts of a gene begin, after its three bytes of growth. The kernels know them by the same names."""

    FIRST_CONDITION = 3  # a condition, and then its parameter
    SECOND_CONDITION = 5
    NEXT_IF_MET = 7  # the next gene, where there is no command
    NEXT_IF_UNMET = 8
    ATTACHED_MET = 9  # a command, and then the next genes ON_SUCCESS and ON_FAILURE
    ATTACHED_UNMET = 12
    LONE_MET = 15
    LONE_UNMET = 18


ON_SUCCESS, ON_FAILURE = 1, 2
GROWTH_PLACES = range(len(SIDES))
CONDITION_PLACES = (Place.FIRST_CONDITION.value, Place.SECOND_CONDITION.value)


@dataclass(frozen=True)
class _Branch:
    """What a gene does in one case."""

    case: str
    commands: Opcodes
    place: int
    next_gene: int
    """The place of the gene that follows if it has no command."""


_ATTACHED_MET = _Branch("attached, met", BODY_COMMANDS, Place.ATTACHED_MET, Place.NEXT_IF_MET)
_ATTACHED_UNMET = _Branch("attached, unmet", BODY_COMMANDS, Place.ATTACHED_UNMET, Place.NEXT_IF_UNMET)
_LONE_MET = _Branch("lone, met", LONE_COMMANDS, Place.LONE_MET, Place.NEXT_IF_MET)
_LONE_UNMET = _Branch("lone, unmet", LONE_COMMANDS, Place.LONE_UNMET, Place.NEXT_IF_UNMET)
_BRANCHES = (_ATTACHED_MET, _ATTACHED_UNMET, _LONE_MET, _LONE_UNMET)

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
    """The meaning of each byte of a gene, in a genome with this many genes."""

    def listed(opcodes: Opcodes, beyond: str) -> tuple[str, ...]:
        return (*opcodes.words, *[beyond] * (256 - len(opcodes)))

    growth = tuple(_growth(value, genes) for value in range(256))
    numbers = tuple(map(str, range(256)))
    next_gene = tuple(f"gene {value % genes}" for value in range(256))
    made = [Slot(f"grow {side}", growth) for side in SIDES]
    for order in ("first", "second"):
        made += [Slot(f"{order} condition", listed(CONDITIONS, NO_CONDITION)), Slot(f"{order} condition's p", numbers)]
    made += [Slot(f"{verdict}, no command: go to", next_gene) for verdict in ("met", "unmet")]
    for branch in _BRANCHES:
        made.append(Slot(branch.case, listed(branch.commands, NO_COMMAND)))
        made += [Slot(f"{branch.case}: on {end}", next_gene) for end in ("success", "failure")]
    return made


def _condition(text: str, p: int) -> str:
    for term, value in (("p mod 10", p % 10), ("18p", 18 * p), ("2p", 2 * p), ("p + 1", p + 1)):
        text = text.replace(term, str(value))
    return text.removesuffix("p") + str(p) if text.endswith(" p") else text


def _used_conditions(gene: Gene) -> list[int]:
    return [place for place in CONDITION_PLACES if gene[place] < len(CONDITIONS)]


def used_places(gene: Gene) -> list[int]:
    """The bytes that matter, or that decide which others do."""
    conditions = _used_conditions(gene)
    if not conditions:
        return [*GROWTH_PLACES, *CONDITION_PLACES]
    places = {*CONDITION_PLACES, *(place + 1 for place in conditions)}
    for branch in _BRANCHES:
        if gene[branch.place] < len(branch.commands):
            places |= {branch.place, branch.place + ON_SUCCESS, branch.place + ON_FAILURE}
        else:
            places |= {branch.place, branch.next_gene}
    return sorted(map(int, places))


def sentence(gene: Gene, meanings: Sequence[Slot]) -> str:
    """What a gene does, in words."""
    words = [slot.meanings[value] for slot, value in zip(meanings, gene, strict=True)]
    conditions = [_condition(words[place], gene[place + 1]) for place in _used_conditions(gene)]
    if not conditions:
        children = [f"{word} {side}" for word, side in zip(words, SIDES.values(), strict=False) if word != NOTHING]
        return f"Grow {', '.join(children) or NOTHING}."

    def doing(branch: _Branch) -> str:
        command = words[branch.place]
        if command == NO_COMMAND:
            return f"go to {words[branch.next_gene]}"
        success, failure = words[branch.place + ON_SUCCESS], words[branch.place + ON_FAILURE]
        after = success if success == failure else f"{success} ({failure} if that fails)"
        return f"{command}, then {after}"

    def either(attached: _Branch, lone: _Branch) -> str:
        one, other = doing(attached), doing(lone)
        return one if one == other else f"attached, {one}; lone, {other}"

    met, unmet = either(_ATTACHED_MET, _LONE_MET), either(_ATTACHED_UNMET, _LONE_UNMET)
    return f"If {' and '.join(conditions)}: {met}. Otherwise: {unmet}."
