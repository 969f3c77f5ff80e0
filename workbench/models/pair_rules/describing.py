"""A rule's table in words, for the Rule panel and the Inspector."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.models.pair_rules.parameters import type_labels
from workbench.models.pair_rules.places import DX, FIRST_COUNT, Facts, Setting
from workbench.models.pair_rules.stored import table_of
from workbench.models.pair_rules.table import CERTAIN, Chances, Pair, Question, simplified
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description, Node

_OFFSETS = [offset for offset in itertools.product((-1, 0, 1), repeat=2) if any(offset)]


@dataclass(frozen=True)
class Effect:
    """One way in which a rule changes a pair."""

    pair: Pair
    conditions: Sequence[str]
    """What must hold of the place, such as "dy is 1" and "2 to 4 sand around"."""
    result: Pair
    chance: float


def _narrowed(outcome: Question | Chances, facts: Facts, pair: Pair, parameters: Values) -> Question | Chances:
    """Without the places that such a world lacks, and without the questions that the facts answer."""
    setting, types = Setting.of(parameters), len(table_of(parameters["rule"]).weights)

    def narrow(part: Question | Chances, known: Facts) -> Question | Chances:
        if not isinstance(part, Question):
            return part
        values = [known[part.fact]] if part.fact in known else list(part.answers)
        wider = {value: {**known, part.fact: value} for value in values}
        possible = [value for value in values if setting.allows(wider[value], pair[1], types)]
        return simplified(part.fact, {value: narrow(part.answers[value], wider[value]) for value in possible})

    return narrow(outcome, facts)


def _in_words(fact: int, values: Sequence[int], names: Sequence[str]) -> str:
    *others, last = values
    if len(values) > 2 and last - values[0] == len(others):
        listed = f"{values[0]} to {last}"
    else:
        listed = f"{', '.join(map(str, others))} or {last}" if others else str(last)
    if fact >= FIRST_COUNT:
        return f"{listed} {names[fact - FIRST_COUNT]} around"
    return f"{'dx' if fact == DX else 'dy'} is {listed.replace('-', '−')}"


def _conditions(outcome: Question | Chances, names: Sequence[str]) -> Iterator[tuple[list[str], Chances]]:
    """The values of a fact that lead to the same are named together."""
    if not isinstance(outcome, Question):
        yield [], outcome
        return
    for value, answer in outcome.answers.items():
        alike = [other for other, its_answer in outcome.answers.items() if its_answer == answer]
        if value == alike[0]:
            for further, chances in _conditions(answer, names):
                yield [_in_words(outcome.fact, alike, names), *further], chances


def effects_on(pair: Pair, parameters: Values, facts: Facts | None = None) -> Iterator[Effect]:
    """In a world with these parameters, and in the places that have these facts."""
    names = [label.name for label in type_labels(parameters)]
    outcome = _narrowed(table_of(parameters["rule"]).outcome_of(pair), facts or {}, pair, parameters)
    for conditions, chances in _conditions(outcome, names):
        for result, chance in chances.items():
            if result != pair:
                yield Effect(pair, conditions, result, chance / CERTAIN)


def effects_of(parameters: Values) -> Iterator[Effect]:
    """All that the rule does in a world with these parameters."""
    types = range(len(type_labels(parameters)))
    for actor, neighbour in itertools.product(types, types):
        yield from effects_on((actor, neighbour), parameters)


def describe_pixel(types: NDArray[np.uint8], x: int, y: int, parameters: Values) -> Description:
    """`types` is the whole world, by row and column."""
    names, setting = [label.name for label in type_labels(parameters)], Setting.of(parameters)
    height, width = types.shape
    adjacent = [
        types[(y + dy) % height, (x + dx) % width]
        for dx, dy in _OFFSETS
        if not setting.has_walls or (0 <= x + dx < width and 0 <= y + dy < height)
    ]
    around = np.bincount(adjacent, minlength=len(names)).tolist()
    own, counts = int(types[y, x]), dict(enumerate(around, FIRST_COUNT))
    effects = []
    for other, name in enumerate(names):
        is_placed = (own, other) in table_of(parameters["rule"]).questions
        if is_placed and not setting.allows(counts, other, len(names)):
            continue
        for effect in effects_on((own, other), parameters, counts):
            actor, neighbour = (names[number] for number in effect.result)
            result = f"becomes {actor} beside {neighbour}, with chance {effect.chance:.6g}"
            condition = f", if {' and '.join(effect.conditions)}" if effect.conditions else ""
            effects.append(Node(f"on {name}:", result + condition, prose=True))
    neighbours = [Node(name, count) for name, count in zip(names, around, strict=True) if count]
    as_actor = "What it can do with the neighbours that it has now."
    return Description(
        [
            Node("pixel", f"{x}, {y}"),
            Node("type", f"{own} ({names[own]})"),
            Node("neighbours", "", "The pixels around it, by type.", neighbours, expanded=True),
            Node("as the actor", "" if effects else "changes nothing", as_actor, effects, expanded=True),
        ]
    )
