"""What a model may tell of its specimens. It has them as soon as one of its edits takes a `specimen`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.device.device import Device
from workbench.sdk.declarations import Noun
from workbench.sdk.fields import Values
from workbench.sdk.heredity import Specimen
from workbench.sdk.state import State


@dataclass(frozen=True)
class Arrival:
    """What placing a specimen would do to a world, beside adding its cells."""

    words: str
    """Whole sentences, which the Specimens panel shows."""
    choices: Mapping[str, Values] = field(default_factory=dict)
    """If the user must decide first: the text of each answer, with the arguments that it gives the edit."""


@dataclass(frozen=True, kw_only=True)
class Specimens:
    """Without any of this, a specimen is one cell, and its picture shows it just placed in a small default world."""

    noun: Noun | None = None
    """What users call one, if not what they call a cell."""
    summary: Callable[[Specimen], str] = lambda _: ""
    """A few words on what it is made of, such as "8 atoms and 24 rules"."""
    pose: Callable[[Specimen, Device], State] | None = None
    """A small world that holds nothing but the specimen, at its best. Its picture shows all that world's cells."""
    gather: Callable[[State, Sequence[int]], Specimen] | None = None
    """Makes one of the living cells with these ids. Without it, `Description.specimen` gives that of one cell."""
    arrival: Callable[[Specimen, Values], Arrival] | None = None
    """For a world with these parameters. Give it if the edit that places a specimen `sets` parameters."""
