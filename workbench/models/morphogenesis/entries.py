"""The shapes of a genome, of its entries and of the rest of an organism's design, once they have been checked.

All are JSON data, as they are part of a world's parameters. The fields in `genome` and `parameters` explain each key,
and give its limits. An entry refers to another by its id, which need not be its place in its list.
"""

from typing import Literal, TypedDict

ListName = Literal["morphogens", "types", "conditions", "actions", "genes"]
Role = Literal["activator", "inhibitor"]
ConditionKind = Literal["morphogen", "type", "neighbours"]
ActionKind = Literal["change morphogens", "change type", "die", "divide", "transport"]
Comparison = Literal["above", "below", "equal to"]
Colouring = Literal["three morphogens", "one morphogen", "type", "gene", "condition"]

Amounts = dict[str, float]
"""A number for each of some morphogens, under its id as text, since JSON has no other keys."""


class Entry(TypedDict):
    """What every entry of a genome has."""

    id: int
    name: str


class Morphogen(Entry):
    diffusion: float
    decay: float


class CellType(Entry):
    colour: str


class MorphogenCondition(Entry):
    kind: Literal["morphogen"]
    negated: bool
    morphogen: int
    comparison: Comparison
    threshold: float


class TypeCondition(Entry):
    kind: Literal["type"]
    negated: bool
    type: int


class NeighboursCondition(Entry):
    kind: Literal["neighbours"]
    negated: bool
    comparison: Comparison
    neighbours: int


Condition = MorphogenCondition | TypeCondition | NeighboursCondition


class AmountsAction(Entry):
    """Its amounts are changes, the daughter's shares or biases, by its kind."""

    kind: Literal["change morphogens", "divide", "transport"]
    amounts: Amounts


class TypeAction(Entry):
    kind: Literal["change type"]
    type: int


class DieAction(Entry):
    kind: Literal["die"]


Action = AmountsAction | TypeAction | DieAction


class Gene(Entry):
    activators: list[int]
    inhibitors: list[int]
    actions: list[int]
    any_activator: bool
    any_inhibitor: bool


class Genome(TypedDict):
    morphogens: list[Morphogen]
    types: list[CellType]
    conditions: list[Condition]
    actions: list[Action]
    genes: list[Gene]


class Cell(TypedDict):
    """A cell as it is described apart from a world."""

    type: int
    amounts: Amounts


class StartingCell(Cell):
    q: int
    r: int


class PaletteCell(Cell):
    name: str


Shown = Literal["red", "green", "blue", "grey", "gene", "condition"]
"""The keys of a View that hold the id of an entry, or NONE."""


class View(TypedDict):
    """The settings of the colourings."""

    colouring: Colouring
    red: int
    green: int
    blue: int
    grey: int
    gene: int
    condition: int
    amplifier: float
    active: str
    inactive: str
    met: str
    unmet: str
