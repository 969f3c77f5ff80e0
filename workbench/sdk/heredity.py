"""What a model tells of its genomes, so that a cell's line of descent can be traced and its changes tested.

A genome is held as a specimen, which is what the engine's `describe` gives for a cell that carries one. Shared code
finds the ancestors and runs the tests; the model says what differs between two genomes, and how to undo it.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from workbench.sdk.fields import Values
from workbench.sdk.inspection import Change
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, Table

Specimen = Mapping[str, Any]


@dataclass(frozen=True)
class Ancestor:
    """A genome on a line of descent, and how it came to be."""

    tick: int
    cell: int
    """The id of the first cell that had it."""
    generation: int
    """The births since the founder, or in a model that follows only genomes, the mutations."""
    cause: str
    """One of the genealogy's `causes`."""
    specimen: Specimen
    donors: tuple[int, ...] = ()
    """The ids of the cells that gave it genes, such as its prey."""


@dataclass(frozen=True)
class Difference:
    """One thing in which an ancestor differs from the one before it."""

    ancestor: int
    """Its place on the line, where the founder's is 0."""
    part: str
    """Such as an enzyme or a gene. It has one name all along the line, which no other part has."""
    field: str
    """What changed in the part. It is empty if the part has only one value, or came or went whole."""
    before: float | str | None
    after: float | str | None
    """Both are None where the part is absent."""

    @property
    def locus(self) -> str:
        return f"{self.part}, {self.field}" if self.field else self.part


class Alignment(ABC):
    """The genomes of a line of descent, with their parts matched from each to the next."""

    differences: Sequence[Difference]
    """In the order in which they came."""

    @abstractmethod
    def words(self, difference: Difference) -> str:
        """What became of its locus, such as "0.18 → 0.21" or "gained"."""

    @abstractmethod
    def reverted(self, difference: Difference) -> Specimen:
        """The last genome, without this difference. It may also be the sum of all those of one locus.

        Raises InputError, with the reason, if nothing of it is left to take back.
        """

    def is_amount(self, difference: Difference) -> bool:
        """Whether its values are amounts, which can be plotted."""
        return isinstance(difference.after, int | float)


class Heredity(ABC):
    """A genealogy's `heredity` is an instance of one of the two subclasses below."""

    sham: ClassVar[Change | None] = None
    """An edit that changes no gene, but gives cells taxa of their own, in a model whose taxa are part of its state.

    An assay makes it on both sides, so that they differ in nothing but the change that is tested.
    """

    @abstractmethod
    def align(self, ancestors: Sequence[Ancestor], parameters: Values) -> Alignment:
        """From the founder on. The parameters are those of the world in which reverted genomes are to live."""

    @abstractmethod
    def knockouts(self, specimen: Specimen) -> Mapping[str, Specimen | str]:
        """By the name of each part: the genome without it, or the reason why that cannot be tested."""

    @abstractmethod
    def transplant(self, specimen: Specimen, state: State, sites: Sites) -> list[tuple[Change, Sites]]:
        """The edits that give this genome to the cells on these sites. Their number must not depend on the genome."""

    def carriers(self, state: State) -> Sites:
        """The sites of the cells that carry a genome."""
        return state.tables["cells"]["tile"]


class HeredityOfCells(Heredity):
    """Any birth may change a genome, so the line is followed from cell to cell. The engine `ReportsEvents`."""

    gift_cause: ClassVar[str]
    """The cause of a change by genes from another cell."""
    without_gifts: ClassVar[Values]
    """Parameters with which a tick has the same births, but no cell gets genes from another."""

    @abstractmethod
    def births(self, events: Mapping[str, Table]) -> Table:
        """The `tick`, `cell` and `parent` of each birth among these events, as `Run.take_events` gives them."""

    @abstractmethod
    def gifts(self, events: Mapping[str, Table]) -> Table:
        """The `tick`, `cell` and `donor` of each passing of genes. In a tick, these come after the births."""


class HeredityOfTaxa(Heredity):
    """Every change begins a taxon, which the engine names by the id of its first cell and whose marks hold it."""

    @abstractmethod
    def mutated(self, specimen: Specimen, marks: Mapping[str, int]) -> Specimen:
        """The genome of a taxon that a tick began, from its marks and its parent's genome."""
