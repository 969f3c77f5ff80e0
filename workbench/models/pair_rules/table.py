"""What a rule amounts to: the weights of a new world, and the chance of each result of each pair."""

from collections.abc import Mapping
from dataclasses import dataclass

MOST_TYPES = 7
CHANCE_BITS = 48
CERTAIN = 1 << CHANCE_BITS
PAIR_COLUMNS = ("actor", "neighbour", "new_actor", "new_neighbour")

Pair = tuple[int, int]


@dataclass(frozen=True)
class Rule:
    weights: tuple[float, ...]
    outcomes: Mapping[Pair, Mapping[Pair, int]]
    """Each pair's chances add up to CERTAIN."""

    def rows(self) -> list[tuple[int, ...]]:
        """Each has the PAIR_COLUMNS, and then the chance."""
        return [(*pair, *end, chance) for pair, ends in self.outcomes.items() for end, chance in ends.items()]
