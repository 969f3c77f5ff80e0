"""What `place` can tell a rule, and which of its values can occur together.

A fact is one number of `place`. Facts are numbered: dx, dy, and then the count of each type around the actor.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.sdk.fields import Values

DX, DY, FIRST_COUNT = 0, 1, 2
NEIGHBOURS = 8
_NEIGHBOURS_AT_WALLS = 5, 3
"""Along a wall, and in a corner."""

Facts = Mapping[int, int]
"""The values of some facts."""


@dataclass(frozen=True)
class Setting:
    """The kind of world that a rule runs in, which decides the places that it can meet."""

    has_walls: bool = False
    mixes: bool = False

    @staticmethod
    def of(parameters: Values) -> "Setting":
        return Setting(bool(parameters["walls"]), bool(parameters["mixing"]))

    def allows(self, facts: Facts, partner: int, types: int) -> bool:
        """Whether an actor whose partner has this type can be in a place with these facts."""
        counts = {fact - FIRST_COUNT: value for fact, value in facts.items() if fact >= FIRST_COUNT}
        may_be_distant = self.mixes and not facts.get(DX) and not facts.get(DY)
        may_be_adjacent = (facts.get(DX), facts.get(DY)) != (0, 0) and counts.get(partner) != 0
        if not (may_be_distant or may_be_adjacent):
            return False
        counted = sum(counts.values())
        if len(counts) == types:
            return counted == NEIGHBOURS or (self.has_walls and counted in _NEIGHBOURS_AT_WALLS)
        partner_is_still_to_count = not may_be_distant and partner not in counts
        return counted + partner_is_still_to_count <= NEIGHBOURS


PLAIN = Setting()
WIDEST = Setting(has_walls=True, mixes=True)
SETTINGS = PLAIN, Setting(has_walls=True), Setting(mixes=True), WIDEST


def values_of(fact: int) -> range:
    return range(-1, 2) if fact < FIRST_COUNT else range(NEIGHBOURS + 1)


def name_of(fact: int) -> str:
    """As a rule writes it."""
    return ("place.dx", "place.dy")[fact] if fact < FIRST_COUNT else f"place.around[{fact - FIRST_COUNT}]"
