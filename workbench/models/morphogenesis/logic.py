"""Whether some cell could meet a gene's conditions, given the values that cells can have.

Values are compared as the kernels compare them, in stored whole numbers. So "above 1 and below 1.00001" is found to
be as impossible as it is there.
"""

import operator
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from workbench.models.morphogenesis.entries import Condition, ConditionKind, Gene, Genome, Role
from workbench.models.morphogenesis.genome import conditions_of, one_is_enough
from workbench.models.morphogenesis.tables import CONCENTRATION

COMPARE = {"above": operator.gt, "below": operator.lt, "equal to": operator.eq}
MOST_NEIGHBOURS = 6


class Sense(NamedTuple):
    """Something about a cell that a condition can test."""

    kind: ConditionKind
    morphogen: int | None = None


TYPE = Sense("type")
NEIGHBOURS = Sense("neighbours")

Ranges = Mapping[Sense, frozenset[int]]
"""For each sense, the values that a cell may have. A few concentrations stand for all those between them."""
Clause = Mapping[Sense, frozenset[int]]
"""A cell meets it if any one of these senses has one of the values that are given for it."""


def sense_of(condition: Condition) -> Sense:
    """What it tests."""
    if condition["kind"] == "morphogen":
        return Sense("morphogen", condition["morphogen"])
    return Sense(condition["kind"])


def _values_that_meet(condition: Condition, values: frozenset[int]) -> frozenset[int]:
    if condition["kind"] == "type":
        met = values & {condition["type"]}
    else:
        if condition["kind"] == "neighbours":
            threshold = condition["neighbours"]
        else:
            threshold = CONCENTRATION.encode(condition["threshold"])
        compare = COMPARE[condition["comparison"]]
        met = frozenset(value for value in values if compare(value, threshold))
    return values - met if condition["negated"] else met


def _widest_ranges(genome: Genome, ceiling: int) -> Ranges:
    """A concentration matters only by how it compares with the thresholds, so the values around those are enough."""
    concentrations = {morphogen["id"]: {0, ceiling} for morphogen in genome["morphogens"]}
    for condition in genome["conditions"]:
        if condition["kind"] == "morphogen":
            threshold = CONCENTRATION.encode(condition["threshold"])
            around = (threshold - 1, threshold, threshold + 1)
            concentrations[condition["morphogen"]].update(value for value in around if 0 <= value <= ceiling)
    return {
        TYPE: frozenset(cell_type["id"] for cell_type in genome["types"]),
        NEIGHBOURS: frozenset(range(MOST_NEIGHBOURS + 1)),
        **{Sense("morphogen", identity): frozenset(values) for identity, values in concentrations.items()},
    }


def can_meet(clauses: Sequence[Clause], ranges: Ranges) -> bool:
    """Whether a cell within these ranges can meet all the clauses. It is quick while few of them offer a choice."""
    narrowed = dict(ranges)
    choices = []
    for clause in clauses:
        if len(clause) != 1:
            choices.append(clause)
            continue
        ((sense, values),) = clause.items()
        narrowed[sense] &= values
        if not narrowed[sense]:
            return False
    if not choices:
        return True
    first, *rest = choices
    return any(can_meet([{sense: values}, *rest], narrowed) for sense, values in first.items())


class Logic:
    """Turns one genome's conditions into clauses."""

    def __init__(self, genome: Genome, ceiling: int) -> None:
        """`ceiling` is the highest concentration, as it is stored."""
        self.widest = _widest_ranges(genome, ceiling)
        """Every value that any cell with this genome could be given."""
        self.senses = {condition["id"]: sense_of(condition) for condition in genome["conditions"]}
        self._met = {one["id"]: _values_that_meet(one, self.widest[sense_of(one)]) for one in genome["conditions"]}

    def some(self, conditions: Iterable[int], *, true: bool) -> Clause:
        """That at least one of the conditions with these ids is true, or is false."""
        clause: dict[Sense, frozenset[int]] = defaultdict(frozenset)
        for identity in conditions:
            sense = self.senses[identity]
            clause[sense] |= self._met[identity] if true else self.widest[sense] - self._met[identity]
        return clause

    def each(self, conditions: Iterable[int], *, true: bool) -> list[Clause]:
        """That all of them are."""
        return [self.some([identity], true=true) for identity in conditions]

    def holding(self, gene: Gene, role: Role) -> list[Clause]:
        """That the gene's activators, or its inhibitors, take effect. An empty list never does."""
        conditions = conditions_of(gene, role)
        if one_is_enough(gene, role) or not conditions:
            return [self.some(conditions, true=True)]
        return self.each(conditions, true=True)

    def failing(self, gene: Gene, role: Role) -> list[Clause]:
        """That they do not."""
        conditions = conditions_of(gene, role)
        if one_is_enough(gene, role) or not conditions:
            return self.each(conditions, true=False)
        return [self.some(conditions, true=False)]

    def active(self, gene: Gene) -> list[Clause]:
        """That the gene is active."""
        return self.holding(gene, "activator") + self.failing(gene, "inhibitor")

    def is_always_active(self, gene: Gene) -> bool:
        """Whether it is active in every cell that there could be."""
        ways_to_be_off = (self.failing(gene, "activator"), self.holding(gene, "inhibitor"))
        return not any(can_meet(clauses, self.widest) for clauses in ways_to_be_off)
