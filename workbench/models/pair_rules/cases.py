"""The part of a rule's table that depends on the place, laid out for the kernel. kernels/pair_rules/places.cl reads it.

It is one array, which begins with a step for each pair. A step is an index into the array, above STEP_BITS bits:

- If those bits are 0, the index is that of a list of results. Each has the chances so far, above a byte with the two
  new types. The index 0 stands for the pair's alias table instead.
- Otherwise they are the number of a fact, plus 1. The index is that of the next step for the fact's lowest value.
"""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from workbench.models.pair_rules.places import values_of
from workbench.models.pair_rules.table import MOST_TYPES, Chances, Question
from workbench.models.pair_rules.tabulating import tabulate

STEP_BITS = 4
NO_CASES = np.zeros(MOST_TYPES**2, np.uint64)


@functools.lru_cache(maxsize=64)
def packed_cases(source: str) -> NDArray[np.uint64]:
    items: list[int] = NO_CASES.tolist()
    lists: dict[tuple[int, ...], int] = {}

    def step_to(outcome: Question | Chances) -> int:
        first = len(items)
        if isinstance(outcome, Question):
            values = values_of(outcome.fact)
            items.extend([0] * len(values))
            for value, answer in outcome.answers.items():
                items[first + values.index(value)] = step_to(answer)
            return first << STEP_BITS | outcome.fact + 1
        totals = itertools.accumulate(outcome.values())
        results = tuple(total << 8 | actor << 4 | other for total, (actor, other) in zip(totals, outcome, strict=True))
        if results not in lists:
            lists[results] = first
            items.extend(results)
        return lists[results] << STEP_BITS

    for (actor, neighbour), question in tabulate(source).questions.items():
        items[actor * MOST_TYPES + neighbour] = step_to(question)
    return np.array(items, np.uint64)
