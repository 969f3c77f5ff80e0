"""A gene's 21 bytes in words."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from workbench.models.plants.opcodes import BODY_COMMANDS, CONDITIONS, ENDING_COMMANDS, LONE_COMMANDS, SURE_COMMANDS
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
UNUSED = 255
"""A byte that grows nothing, and is no condition and no command."""


@dataclass(frozen=True)
class Branch:
    """What a gene does in one case."""

    is_attached: bool
    is_met: bool
    place: int
    """That of its command."""

    @property
    def case(self) -> str:
        return f"{'attached' if self.is_attached else 'lone'}, {'met' if self.is_met else 'unmet'}"

    @property
    def commands(self) -> Opcodes:
        return BODY_COMMANDS if self.is_attached else LONE_COMMANDS

    @property
    def next_gene(self) -> int:
        """The place of the gene that follows if it has no command."""
        return Place.NEXT_IF_MET if self.is_met else Place.NEXT_IF_UNMET

    def command_in(self, gene: Gene) -> str | None:
        """The name of the command that a gene gives in this case, if it gives one."""
        return self.commands.names[gene[self.place]] if gene[self.place] < len(self.commands) else None


_ATTACHED_MET = Branch(is_attached=True, is_met=True, place=Place.ATTACHED_MET)
_ATTACHED_UNMET = Branch(is_attached=True, is_met=False, place=Place.ATTACHED_UNMET)
_LONE_MET = Branch(is_attached=False, is_met=True, place=Place.LONE_MET)
_LONE_UNMET = Branch(is_attached=False, is_met=False, place=Place.LONE_UNMET)
BRANCHES = (_ATTACHED_MET, _ATTACHED_UNMET, _LONE_MET, _LONE_UNMET)

FIRST_BYTE_OF = {"leaf": 64, "antenna": 76, "root": 86, NOTHING: 96}
"""A growth byte below all of these is a sprout."""


@dataclass(frozen=True)
class Slot:
    """What one byte of a gene means."""

    name: str
    meanings: tuple[str, ...]
    """Of each of the 256 values."""


def grown_by(value: int) -> str:
    """What a growth byte asks for: "sprout", or one of FIRST_BYTE_OF."""
    tissues = [name for name, first in FIRST_BYTE_OF.items() if value >= first]
    return tissues[-1] if tissues else "sprout"


def _growth(value: int, genes: int) -> str:
    return f"sprout at gene {value % genes}" if grown_by(value) == "sprout" else grown_by(value)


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
    for branch in BRANCHES:
        made.append(Slot(branch.case, listed(branch.commands, NO_COMMAND)))
        made += [Slot(f"{branch.case}: on {end}", next_gene) for end in ("success", "failure")]
    return made


@dataclass(frozen=True)
class Scale:
    """How a condition's parameter p stands for the amount that its words speak of."""

    term: str
    """As the words write it."""
    amounts: range
    """The amount for each p. They start again from the first if p is beyond them."""

    def amount(self, p: int) -> int:
        return self.amounts[p % len(self.amounts)]


_SCALES = (
    Scale("p mod 10", range(10)),
    Scale("256 − p", range(256, 0, -1)),
    Scale("p + 1", range(1, 257)),
    Scale("18p", range(0, 18 * 256, 18)),
    Scale("2p", range(0, 2 * 256, 2)),
    Scale("p", range(256)),
)


def scale_of(condition: int) -> Scale | None:
    """None for a condition that has no use for its parameter."""
    return next((scale for scale in _SCALES if f" {scale.term} " in f" {CONDITIONS.words[condition]} "), None)


def condition_words(condition: int, p: int | None) -> str:
    """With the amount that p stands for, or with a gap if there is no p yet."""
    words = CONDITIONS.words[condition]
    if (scale := scale_of(condition)) is None:
        return words
    amount = "…" if p is None else scale.amount(p)
    return f" {words} ".replace(f" {scale.term} ", f" {amount} ").strip()


ALWAYS = (CONDITIONS.number("chance"), 0)
"""A condition and its parameter, for a gene that is to give a command in any case."""


def question(gene: Gene) -> str:
    """A gene's conditions in words, such as "if its energy is above 100", or "always"."""
    asked = [(gene[place], gene[place + 1]) for place in used_conditions(gene)]
    words = [condition_words(*condition) for condition in asked if condition != ALWAYS]
    return f"if {' and '.join(words)}" if words else "always"


def used_conditions(gene: Gene) -> list[int]:
    """The places of its conditions. A gene with none grows."""
    return [place for place in CONDITION_PLACES if gene[place] < len(CONDITIONS)]


def next_places(gene: Gene, branch: Branch) -> list[int]:
    """Where a gene names the genes that can follow it in one case."""
    command = branch.command_in(gene)
    if command is None:
        return [branch.next_gene]
    if command in ENDING_COMMANDS:
        return []
    if command in SURE_COMMANDS:
        return [branch.place + ON_SUCCESS]
    return [branch.place + ON_SUCCESS, branch.place + ON_FAILURE]


def used_places(gene: Gene) -> list[int]:
    """The bytes that matter, or that decide which others do."""
    conditions = used_conditions(gene)
    if not conditions:
        return [*GROWTH_PLACES, *CONDITION_PLACES]
    places = {*CONDITION_PLACES, *(place + 1 for place in conditions)}
    for branch in BRANCHES:
        if gene[branch.place] < len(branch.commands):
            places |= {branch.place, branch.place + ON_SUCCESS, branch.place + ON_FAILURE}
        else:
            places |= {branch.place, branch.next_gene}
    return sorted(map(int, places))


def sentence(gene: Gene, meanings: Sequence[Slot]) -> str:
    """What a gene does, in words."""
    words = [slot.meanings[value] for slot, value in zip(meanings, gene, strict=True)]
    if not used_conditions(gene):
        children = [f"{word} {side}" for word, side in zip(words, SIDES.values(), strict=False) if word != NOTHING]
        return f"Grow {', '.join(children) or NOTHING}."

    def doing(branch: Branch) -> str:
        command = words[branch.place]
        if command == NO_COMMAND:
            return f"go to {words[branch.next_gene]}"
        success, failure = words[branch.place + ON_SUCCESS], words[branch.place + ON_FAILURE]
        name = branch.command_in(gene)
        if name in ENDING_COMMANDS:
            return command
        after = success if success == failure or name in SURE_COMMANDS else f"{success} ({failure} if that fails)"
        return f"{command}, then {after}"

    def either(attached: Branch, lone: Branch) -> str:
        one, other = doing(attached), doing(lone)
        return one if one == other else f"attached, {one}; lone, {other}"

    met, unmet = either(_ATTACHED_MET, _LONE_MET), either(_ATTACHED_UNMET, _LONE_UNMET)
    if question(gene) == "always":
        return f"Always: {met}."
    return f"{question(gene).capitalize()}: {met}. Otherwise: {unmet}."
