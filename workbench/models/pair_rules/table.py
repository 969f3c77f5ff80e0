"""What a rule amounts to: the weights of a new world, and the chance of each result of each pair in each place."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from workbench.models.pair_rules.places import SETTINGS, Facts, Setting

MOST_TYPES = 7
CHANCE_BITS = 48
CERTAIN = 1 << CHANCE_BITS
PAIR_COLUMNS = ("actor", "neighbour", "new_actor", "new_neighbour")

Pair = tuple[int, int]
Chances = Mapping[Pair, int]
"""The chance of each result. They add up to CERTAIN."""


@dataclass(frozen=True)
class Question:
    """What becomes of a pair depends on one fact of `place`, and then perhaps on further ones."""

    fact: int
    answers: Mapping[int, Question | Chances]
    """For each value of the fact that can occur here."""


def simplified(fact: int, answers: Mapping[int, Question | Chances]) -> Question | Chances:
    """A question whose answers are all alike need not be asked."""
    first, *others = answers.values()
    return first if all(other == first for other in others) else Question(fact, answers)


def cases_in(outcome: Question | Chances, facts: Facts) -> Iterator[tuple[Facts, Chances]]:
    """Each way through the questions, with the facts that lead along it after those that are given."""
    if not isinstance(outcome, Question):
        yield facts, outcome
        return
    for value, answer in outcome.answers.items():
        yield from cases_in(answer, {**facts, outcome.fact: value})


@dataclass(frozen=True)
class Rule:
    weights: tuple[float, ...]
    outcomes: Mapping[Pair, Chances]
    """Of the pairs that fare alike in every place."""
    questions: Mapping[Pair, Question] = field(default_factory=dict)
    """Of the other pairs."""
    refusals: Mapping[Setting, str] = field(default_factory=dict)
    """Why it cannot run in some kinds of world. The places in which it fails are left out of the questions."""
    slip: str = field(default="", compare=False)
    """A mistake, with its line, that released versions let pass. The rule still runs, so that stored ones open."""
    never_true: Mapping[Setting, frozenset[int]] = field(default_factory=dict, compare=False)
    """For each kind of world, the lines with a condition that a meeting can reach but never fulfil."""

    @functools.cached_property
    def idle_in(self) -> list[Setting]:
        """The kinds of world in which no meeting changes anything."""
        changing = [
            (facts, pair[1])
            for pair in (*self.outcomes, *self.questions)
            for facts, chances in cases_in(self.outcome_of(pair), {})
            if chances.keys() != {pair}
        ]
        types = len(self.weights)
        return [one for one in SETTINGS if not any(one.allows(facts, partner, types) for facts, partner in changing)]

    def rows(self) -> list[tuple[int, ...]]:
        """Those of `outcomes`. Each has the PAIR_COLUMNS, and then the chance."""
        return [(*pair, *end, chance) for pair, ends in self.outcomes.items() for end, chance in ends.items()]

    def outcome_of(self, pair: Pair) -> Question | Chances:
        return self.questions.get(pair) or self.outcomes[pair]
