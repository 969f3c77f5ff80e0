"""How a model says that an entry of a design, such as a gene or a rule, can have no effect."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workbench.sdk.declarations import Statistics
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Values
from workbench.sdk.state import State


@dataclass(frozen=True)
class Outlook:
    """A world as it stands, and all that is known to lie ahead of it."""

    parameters: Values
    statistics: Statistics
    read_state: Callable[[], State]
    """Reads the whole world from the device, so call it only where the statistics do not tell."""
    past_edits: Sequence[Edit]
    """Those that have been made, by the scenario or by hand."""
    coming_edits: Sequence[Edit]
    """Those that the scenario has yet to make, and those that the branch has recorded at later ticks."""


@dataclass(frozen=True)
class IdleEntry:
    """An entry that can make no difference to a world, unless someone makes a new edit.

    It is a promise: without the entry, the run would go on in just the same way. So a model that is in doubt gives
    none.
    """

    path: str
    """The list that it is in, as a path from a parameter, such as "genome.genes"."""
    place: int
    """In that list, from 0."""
    name: str
    """What the user calls it."""
    reason: str
    """What follows "It has no effect, because", with no full stop."""

    def __str__(self) -> str:
        return f"{self.name} has no effect, because {self.reason}."
