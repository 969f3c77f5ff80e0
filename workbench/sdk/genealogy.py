"""What a model whose cells have a family tree tells of it.

A taxon is a group of related cells with one genotype. The model says what a genotype is by declaring its *marks*: a
few whole numbers that differ whenever two cells belong in different taxa. Shared code only stores and compares them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.structs import Struct, numbered
from workbench.sdk.heredity import Heredity
from workbench.sdk.state import Columns, State, Table

COMMON_CAUSES = ("founder", "placed", "edit")
"""How a taxon can begin in any model: in a new world, with a cell that an edit placed, or with one that it changed."""

Marks = Mapping[str, int]
"""One taxon's `marks` and `origin_marks` as they are stored, by name."""

_ORIGIN_COLUMNS = {"taxon", "parent", "donor", "world", "origin", "tile", "kin", "cause"}
_TREE_COLUMNS = _ORIGIN_COLUMNS | {"id", "number", "end", "peak", "common", "skipped", "cells", "clade_cells"}


@dataclass(frozen=True, kw_only=True)
class Genealogy:
    """What the taxa of a model are. Its engine has the capability `TracesTaxa`, and its state a table `cells`."""

    marks: Columns
    """A genotype, as the engine's `genotypes` gives it for each cell. An edit that changes one begins a taxon."""
    genotype: Callable[[Marks], str]
    """A taxon's marks in words."""
    difference: Callable[[Marks, Marks], str]
    """From an ancestor's marks and a taxon's own, what has changed, in words."""
    contents: Callable[[State], Sequence[Table]]
    """All that lies on the tiles, as tables with a `tile` column. An assay compares them to see what it changed."""
    causes: tuple[str, ...] = (*COMMON_CAUSES, "mutation")
    """How its taxa begin, by the number in a tree's `cause` column: COMMON_CAUSES, and then those of its ticks, in the
    order in which a tick comes to them. Stored trees hold the numbers, so only ever append."""
    origin_marks: Columns = field(default_factory=dict)
    """What a tick reports of how a taxon began, but its cells do not keep, such as the place of a mutation. They are 0
    in a taxon that no tick began."""
    barred: Callable[[State], NDArray[Any]] = lambda _: np.empty(0, np.int64)
    """The tiles on which no cell can be placed."""
    heredity: Heredity | None = None
    """How its genomes are handed on, if a cell's line of descent can be traced and its changes tested."""
    unpack_marks: Callable[[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]], Table] | None = None
    """Gives `all_marks` from the three packed columns that version 0.2.0 stored. A newer model needs none."""

    def __post_init__(self) -> None:
        if self.causes[: len(COMMON_CAUSES)] != COMMON_CAUSES:
            raise ValueError(f"a genealogy's causes must begin with {', '.join(COMMON_CAUSES)}")
        taken = (self.all_marks.keys() & _TREE_COLUMNS) | (self.marks.keys() & self.origin_marks.keys())
        if taken:
            raise ValueError(f"a mark needs a name of its own, and {', '.join(sorted(taken))} is taken")

    @property
    def all_marks(self) -> Columns:
        """Every column that the model adds to a tree's taxa."""
        return {**self.marks, **self.origin_marks}

    @cached_property
    def origin(self) -> Struct:
        """`Origin`, a new taxon as a kernel reports it, with every mark under its own name.

        `taxon`, `parent` and `donor` are the engine's names for it, for the taxon that it came from, and for one that
        gave it genes, or NOBODY. `origin` is the tick, `kin` its lineage, and `cause` one of `constants`.
        """
        fields = [
            *((name, "i8") for name in ("taxon", "parent", "donor")),
            *((name, "u4") for name in ("world", "origin", "tile", "kin")),
            ("cause", "u1"),
            *((name, mark.dtype) for name, mark in self.all_marks.items()),
        ]
        return Struct("Origin", sorted(fields, key=lambda one: -np.dtype(one[1]).itemsize))  # to leave no padding

    @property
    def constants(self) -> dict[str, int]:
        """The causes for a `Program`, such as BY_MUTATION."""
        return numbered(self.causes, "BY_")


class Origins:
    """Holds the origins that have left the device until each world's are taken, for an engine's `take_origins`."""

    def __init__(self, genealogy: Genealogy) -> None:
        self._struct = genealogy.origin
        # NumPy joins and picks records many times faster as raw bytes than field by field.
        self._raw = np.dtype((np.void, self._struct.dtype.itemsize))
        self._unsorted: list[NDArray[Any]] = []
        self._waiting: dict[int, list[NDArray[Any]]] = {}

    def add(self, records: NDArray[Any]) -> None:
        """Keeps records of the genealogy's `origin` type, which may be of several worlds."""
        if len(records):
            self._unsorted.append(records.view(self._raw))

    def take(self, world: int) -> Table:
        """Gives up one world's, in order of tick, cause and tile."""
        if self._unsorted:
            self._sort()
        records = np.concatenate([np.empty(0, self._raw), *self._waiting.pop(world, [])]).view(self._struct.dtype)
        return {name: records[name] for name in self._struct.members}

    def _sort(self) -> None:
        raw, self._unsorted = np.concatenate(self._unsorted), []
        records = raw.view(self._struct.dtype)
        # The sort is stable, and one work item reports all of a cell's origins in a phase, so parents come first.
        order = np.lexsort([records[key] for key in ("tile", "cause", "origin", "world")])
        for rows in np.split(order, np.flatnonzero(np.diff(records["world"][order])) + 1):
            self._waiting.setdefault(int(records["world"][rows[0]]), []).append(raw[rows])
