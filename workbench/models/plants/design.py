"""A genome that is written by hand, in the terms of the editor and not in bytes."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.errors import InputError, quoted, unknown
from workbench.models.plants.genes import (
    ALWAYS,
    BRANCHES,
    CONDITION_PLACES,
    FIRST_BYTE_OF,
    GROWTH_PLACES,
    NOTHING,
    ON_FAILURE,
    ON_SUCCESS,
    UNUSED,
    Place,
    grown_by,
    scale_of,
    sentence,
    slots,
)
from workbench.models.plants.genomes import ENERGY, Specimen, check_specimen
from workbench.models.plants.opcodes import (
    BODY_COMMANDS,
    CONDITIONS,
    ENDING_COMMANDS,
    LONE_COMMANDS,
    SURE_COMMANDS,
)
from workbench.models.plants.parameters import PARAMETERS
from workbench.models.plants.remarks import remarks
from workbench.models.plants.routes import Link, Routes, is_empty
from workbench.models.plants.tables import GENE_BYTES
from workbench.sdk.fields import Whole

_CHOICE_PLACES = (*GROWTH_PLACES, *CONDITION_PLACES, *(branch.place for branch in BRANCHES))
_NEXT_GENE_PLACES = (
    Place.NEXT_IF_MET,
    Place.NEXT_IF_UNMET,
    *(branch.place + outcome for branch in BRANCHES for outcome in (ON_SUCCESS, ON_FAILURE)),
)
EMPTY_GENE = tuple(UNUSED if place in _CHOICE_PLACES else 0 for place in range(GENE_BYTES))
"""It grows nothing. Once it is given a condition, it goes to gene 0."""


@dataclass(frozen=True)
class Do:
    """A command, such as `Do("shoot_offspring", then=2)`. Its name says whether it is for attached or lone sprouts."""

    command: str
    then: int | None = None
    """The next gene, which is 0 unless it is given."""
    if_it_fails: int | None = None
    """The next gene after a failure, which is `then` unless it is given."""


Child = str | int | None
"""A "leaf", a "root" or an "antenna", the gene at which a sprout starts, or None for nothing."""
Condition = str | tuple[str, int]
"""A condition's name, with its amount if it has one."""
Outcome = int | Do | Sequence[int | Do]
"""The next gene, a command, or a list with at most one gene and one command for each kind of sprout."""


def parameter_for(condition: int, amount: object) -> int:
    """The p that stands for this amount. Raises InputError if none does."""
    scale = scale_of(condition)
    assert scale is not None
    amounts = scale.amounts
    number = Whole("the amount", None, "", min(amounts), max(amounts)).parse(amount)
    if number not in amounts:
        below = number - number % amounts.step
        raise InputError(f"the amount goes in steps of {amounts.step}, so give {below} or {below + amounts.step}")
    return amounts.index(number)


def _condition_bytes(condition: Condition) -> tuple[int, int]:
    if condition == "always":
        return ALWAYS
    name, *amounts = condition if isinstance(condition, tuple | list) and condition else [condition]
    if not isinstance(name, str) or name not in CONDITIONS.names:
        raise unknown("condition", name, [*CONDITIONS.names, "always"])
    number = CONDITIONS.number(name)
    if scale_of(number) is None:
        if amounts:
            raise InputError(f"the condition {name} takes no amount")
        return number, 0
    if len(amounts) != 1:
        raise InputError(f'the condition {name} needs one amount, as in ("{name}", 0)')
    return number, parameter_for(number, amounts[0])


class Genome:
    """A plant's genes and the energy that it starts with. A new one is empty. Printing it gives its genes in words."""

    def __init__(self, genes: int = PARAMETERS["genes"].default, energy: float = ENERGY.default) -> None:
        self.genes = [list(EMPTY_GENE) for _ in range(PARAMETERS["genes"].parse(genes))]
        """The bytes of each gene."""
        self.energy: float = ENERGY.parse(energy)

    @staticmethod
    def of(specimen: object) -> Genome:
        """A copy of a specimen, or of another Genome."""
        checked = specimen.specimen() if isinstance(specimen, Genome) else check_specimen(specimen)
        genome = Genome(energy=checked["energy"])
        genome.genes = checked["genes"]
        return genome

    def specimen(self) -> Specimen:
        """As the edit `place_specimen`, a contest and the library take it."""
        return check_specimen({"energy": self.energy, "genes": self.genes})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Genome) and (self.genes, self.energy) == (other.genes, other.energy)

    def __repr__(self) -> str:
        routes = Routes(self.genes)
        lines = [
            " ".join([f"Gene {number}: {self.words(number)}", *remarks(routes, number)])
            for number, gene in enumerate(self.genes)
            if routes.reaches(number) or not is_empty(gene)
        ]
        return "\n".join(lines)

    def _number(self, gene: object) -> int:
        return int(Whole("a gene's number", None, "", 0, len(self.genes) - 1).parse(gene))

    # Reading

    def words(self, gene: int) -> str:
        """What a gene does."""
        return sentence(self.genes[self._number(gene)], slots(len(self.genes)))

    def reachable(self) -> list[int]:
        """The genes that a plant grown from it can ever run, unless it mutates."""
        return sorted(Routes(self.genes).depths)

    def links(self) -> list[Link]:
        """The arrows of the editor's graph, each with its `source`, its `target` and `how` it is taken."""
        return Routes(self.genes).links

    def remarks(self, gene: int) -> list[str]:
        """Why this gene, or a part of it, can have no effect."""
        return remarks(Routes(self.genes), self._number(gene))

    # Writing. Each replaces a whole gene, or raises InputError and changes nothing.

    def clear(self, gene: int) -> None:
        """Makes a gene empty."""
        self.genes[self._number(gene)] = list(EMPTY_GENE)

    def grow(self, gene: int, *, left: Child = None, ahead: Child = None, right: Child = None) -> None:
        """Makes a gene grow these, as in `grow(0, left="leaf", ahead=1)`, where 1 is a sprout that runs gene 1."""
        children = [self._growth_byte(child) for child in (left, ahead, right)]
        self.genes[self._number(gene)] = [*children, *EMPTY_GENE[len(children) :]]

    def _growth_byte(self, child: Child) -> int:
        if child is None or child == NOTHING:
            return UNUSED
        if not isinstance(child, str):
            return self._number(child)
        if child not in FIRST_BYTE_OF:
            raise InputError(f'grow a "leaf", a "root", an "antenna" or the gene of a sprout, not {quoted(child)}')
        return FIRST_BYTE_OF[child]

    def decide(self, gene: int, *conditions: Condition, then: Outcome = 0, otherwise: Outcome = 0) -> None:
        """Makes a gene choose, as in `decide(1, ("energy_above", 200), then=Do("fly_off_as_seed"), otherwise=0)`."""
        if not 1 <= len(conditions) <= len(CONDITION_PLACES):
            raise InputError(f'a gene that decides has one or two conditions, not {len(conditions)}; one is "always"')
        if otherwise != 0 and all(condition == "always" for condition in conditions):
            raise InputError('`otherwise` can have no effect with the condition "always"')
        stored = list(EMPTY_GENE)
        for place, condition in zip(CONDITION_PLACES, conditions, strict=False):
            stored[place : place + 2] = _condition_bytes(condition)
        self._write_outcome(stored, then, is_met=True)
        self._write_outcome(stored, otherwise, is_met=False)
        self.genes[self._number(gene)] = stored

    def _write_outcome(self, stored: list[int], outcome: Outcome, *, is_met: bool) -> None:
        attached, lone = (branch for branch in BRANCHES if branch.is_met == is_met)
        written: set[int] = set()
        for part in outcome if isinstance(outcome, list | tuple) else [outcome]:
            if isinstance(part, Do):
                branch = attached if part.command in BODY_COMMANDS.names else lone
                place, values = branch.place, self._command_bytes(part)
            elif part in (*BODY_COMMANDS.names, *LONE_COMMANDS.names):
                raise InputError(f'a command is given as Do("{part}")')
            else:
                place, values = attached.next_gene, [self._number(part)]
            if place in written:
                raise InputError("give at most one next gene, one command for attached sprouts and one for lone ones")
            written.add(place)
            stored[place : place + len(values)] = values
        if written >= {attached.place, lone.place, attached.next_gene}:
            raise InputError("with a command for both kinds of sprout, the next gene is each command's `then`")

    def _command_bytes(self, do: Do) -> list[int]:
        commands = BODY_COMMANDS if do.command in BODY_COMMANDS.names else LONE_COMMANDS
        if do.command not in commands.names:
            raise unknown("command", do.command, [*BODY_COMMANDS.names, *LONE_COMMANDS.names])
        if do.command in ENDING_COMMANDS and (do.then, do.if_it_fails) != (None, None):
            raise InputError(f"no gene follows {do.command}, as the cell is then no longer a sprout")
        if do.command in SURE_COMMANDS and do.if_it_fails is not None:
            raise InputError(f"{do.command} cannot fail, so it takes no if_it_fails")
        success = 0 if do.then is None else self._number(do.then)
        failure = success if do.if_it_fails is None else self._number(do.if_it_fails)
        return [commands.number(do.command), success, failure]

    def resized(self, genes: int) -> Genome:
        """The same plant with this many genes, to suit a world. Raises InputError if it needs one beyond them."""
        if genes == len(self.genes):
            return copy.deepcopy(self)
        resized = Genome(genes, self.energy)
        if (last := self.reachable()[-1]) >= genes:
            raise InputError(f"this plant uses gene {last}, and that world's genomes have only genes 0 to {genes - 1}")
        for number, gene in enumerate(self.genes[:genes]):
            sprouts = [place for place in GROWTH_PLACES if grown_by(gene[place]) == "sprout"]
            resized.genes[number] = list(gene)
            for place in (*sprouts, *_NEXT_GENE_PLACES):
                resized.genes[number][place] %= len(self.genes)
        return resized
