"""What a model whose cells have a family tree tells of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.structs import c_constants, c_struct, numbered, struct
from workbench.sdk.fields import Whole, by_name
from workbench.sdk.state import State, Table

CAUSES = ("founder", "placed", "edit", "mutation", "predation")
MARKS = by_name(
    *(Whole(f"mark_{part}", None, "Its genotype, in the model's own code.", -(2**63), 2**63 - 1) for part in "abc")
)

ORIGIN = struct(
    [
        *((name, "i8") for name in ("taxon", "parent", "donor", *MARKS)),
        *((name, "u4") for name in ("world", "origin", "tile", "kin")),
        ("cause", "u1"),
    ]
)
"""A new taxon, as a kernel reports it."""


@dataclass(frozen=True)
class Genealogy:
    genotype: Callable[[Sequence[int]], str]
    """A taxon's marks in words."""
    difference: Callable[[Sequence[int], Sequence[int]], str]
    """From a parent's marks and its child's."""
    contents: Callable[[State], Sequence[Table]]
    """All that lies on the tiles, as tables with a `tile` column. An assay compares them to see what it changed."""
    barred: Callable[[State], NDArray[Any]] = lambda _: np.empty(0, np.int64)
    """The tiles on which no cell can be placed."""
    causes: tuple[str, ...] = CAUSES[:4]
    """Why its taxa begin, in words, by the number in a tree's `cause` column."""


def c_origins() -> str:
    return c_constants(numbered(CAUSES, "BY_")) + c_struct("Origin", ORIGIN)


class Origins:
    """Holds the origins that have left the device until each world's are taken."""

    def __init__(self) -> None:
        self._waiting: dict[int, list[NDArray[Any]]] = {}

    def add(self, records: NDArray[Any]) -> None:
        for world in np.unique(records["world"]).tolist():
            self._waiting.setdefault(world, []).append(records[records["world"] == world])

    def take(self, world: int) -> Table:
        records = np.concatenate([np.empty(0, ORIGIN), *self._waiting.pop(world, [])])
        # The sort is stable, and one work item reports all of a cell's origins in a phase, so parents come first.
        records = records[np.lexsort([records[key] for key in ("tile", "cause", "origin")])]
        return {name: records[name] for name in ORIGIN.names or ()}
