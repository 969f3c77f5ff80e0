"""What an experiment evolves: a molecule, those of its rules that may change, and what it is scored for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from workbench.errors import InputError, quoted, unknown
from workbench.models.atoms.breeding import Genome, Mode
from workbench.models.atoms.faults import fault_of, why_nothing_moves
from workbench.models.atoms.maxwell import FORAGING, INGESTING
from workbench.models.atoms.parameters import PARAMETERS, PHYSICS
from workbench.models.atoms.reactions import Rule, rule_title
from workbench.models.atoms.specimens import Specimen, check_specimen, rules_for
from workbench.sdk.field_values import defaults, parse_record
from workbench.sdk.fields import Choice, Text, Values, Whole

Goal = Literal["food", "ground"]
GOAL = Choice("goal", None, "What a trial scores: the food that is eaten, or the ground covered.", get_args(Goal))

_NAME = Text("the molecule's name", None, "")


def _scores(rule: Rule) -> bool:
    return rule["action"] == "type" and rule["scores"] and not fault_of(rule)


def own_numbers(specimen: Specimen) -> list[int]:
    """The numbers, from 1, of those of a specimen's rules that concern its atoms."""
    own = rules_for({atom["type"] for atom in specimen["atoms"]}, specimen["rules"])
    return [number for number, rule in enumerate(specimen["rules"], 1) if rule in own]


def usual_numbers(specimen: Specimen) -> list[int]:
    """The rules that evolve unless others are chosen: those that propel or turn it, or else all that do not score."""
    own = {number: specimen["rules"][number - 1] for number in own_numbers(specimen)}
    steering = [number for number, rule in own.items() if rule["action"] in ("propel", "orient")]
    return steering or [number for number, rule in own.items() if not _scores(rule)]


def usual_goal(specimen: Specimen) -> Goal:
    """Food for a molecule that can eat, and ground for any other."""
    return "food" if any(_scores(specimen["rules"][number - 1]) for number in own_numbers(specimen)) else "ground"


def _number_of(wanted: object, rules: Sequence[Rule]) -> int:
    """Of the rule that is given by its number or its name."""
    named = [number for number, rule in enumerate(rules, 1) if rule["name"] == wanted]
    if len(named) > 1:
        raise InputError(f"{len(named)} rules have the name {quoted(wanted)}, so give one of the numbers {named}")
    if named:
        return named[0]
    if isinstance(wanted, str) and not wanted.isdecimal():
        raise unknown("rule", wanted, (rule["name"] for rule in rules))
    return int(Whole("a rule's number", None, "", 1, len(rules)).parse(wanted))


@dataclass(frozen=True)
class Subject:
    """Make one with `Subject.of`, or take PAPERS_MAXWELL."""

    name: str
    body: Mapping[str, Any] | None
    """A specimen's `atoms` and `bonds`. None stands for the Maxwell that every new world of the paper has."""
    rules: Sequence[Rule]
    """All the rules of a trial, as they are before any has evolved."""
    evolving: Sequence[int]
    """The numbers, from 1, of the rules that make up a genome."""
    goal: Goal
    physics: Values

    @staticmethod
    def of(
        specimen: object,
        *,
        name: str = "molecule",
        rules: Iterable[int | str] | None = None,
        goal: str | None = None,
        physics: Values | None = None,
    ) -> Subject:
        """`rules` are the names, or the numbers from 1, of those that may change. Raises InputError."""
        checked = check_specimen(specimen)
        if not checked["rules"]:
            raise InputError("the molecule has no rules to evolve; give it one first, such as one that propels it")
        if rules is None:
            numbers = usual_numbers(checked)
        elif isinstance(rules, Iterable) and not isinstance(rules, str):
            numbers = sorted({_number_of(wanted, checked["rules"]) for wanted in rules})
        else:
            raise InputError(f"rules must be a list of names or numbers, not {quoted(rules)}")
        if not numbers:
            raise InputError("choose at least one rule to evolve")
        return Subject(
            _NAME.parse(name),
            {"atoms": checked["atoms"], "bonds": checked["bonds"]},
            checked["rules"],
            numbers,
            usual_goal(checked) if goal is None else GOAL.parse(goal),
            parse_record("parameter of the physics", PHYSICS, {} if physics is None else physics),
        )

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Subject:
        """From what `to_json` gave."""
        specimen = {"atoms": data["atoms"], "bonds": data["bonds"], "rules": data["rules"]}
        if not all(isinstance(number, int) for number in data["evolving"]):
            raise InputError("the file is damaged: a rule that evolves has no number")
        goal = GOAL.parse(data["goal"])
        return Subject.of(specimen, name=data["name"], rules=data["evolving"], goal=goal, physics=data["physics"])

    def to_json(self) -> dict[str, Any] | None:
        """None for the paper's Maxwell."""
        if self.body is None:
            return None
        choices = {"evolving": list(self.evolving), "goal": self.goal, "physics": dict(self.physics)}
        return {"name": self.name, **self.body, "rules": list(self.rules), **choices}

    @property
    def genome(self) -> list[Rule]:
        """The rules that evolve, as they were given."""
        return [self.rules[number - 1] for number in self.evolving]

    def rules_with(self, genome: Genome) -> list[Rule]:
        """All the rules, with this genome's in their places."""
        evolved = dict(zip(self.evolving, genome, strict=True))
        return [evolved.get(number, rule) for number, rule in enumerate(self.rules, 1)]

    def parameters(self, genome: Genome) -> Values:
        """All those of a trial of this genome."""
        own = {"maxwell": self.body is None, "rules": self.rules_with(genome)}
        return {**defaults(PARAMETERS.values()), **self.physics, **own}

    def check_can_evolve(self, mode: Mode) -> None:
        """Refuses an experiment in which all must score alike, or in which a score would not mean what it says."""
        if reason := why_nothing_moves(self.physics):
            raise InputError(f"nothing can evolve here: {reason}")
        if self.goal == "food" and not any(map(_scores, self.rules)):
            raise InputError("the goal is food, but no rule scores; add a rule that eats, or choose the goal ground")
        can_move = any(rule["action"] in ("propel", "grapple") and not fault_of(rule) for rule in self.rules)
        if self.goal == "ground" and mode != "random" and not can_move:
            raise InputError("the goal is ground, but no rule can move the molecule; add a rule that propels it")
        for number, rule in zip(self.evolving, self.genome, strict=True):
            title = rule_title(number - 1, rule)
            if mode == "hill-climb" and (fault := fault_of(rule)):
                raise InputError(f"{title} has no effect, because {fault}; mend it or leave it out")
            if mode == "random" and self.goal == "food" and _scores(rule):
                raise InputError(f"{title} scores, so random changes could make it score without eating; leave it out")


_MAXWELLS_RULES = [*INGESTING, *FORAGING]
PAPERS_MAXWELL = Subject(
    name="Maxwell",
    body=None,
    rules=_MAXWELLS_RULES,
    evolving=range(len(INGESTING) + 1, len(_MAXWELLS_RULES) + 1),
    goal="food",
    physics=defaults(PHYSICS.values()),
)
"""Portegys's experiment, in which the three foraging rules evolve."""
