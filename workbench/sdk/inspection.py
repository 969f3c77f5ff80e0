"""What a model tells an inspector about one site."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.fields import Field, Values


@dataclass(frozen=True)
class Change:
    """An edit that lacks only its sites."""

    label: str
    kind: str
    arguments: Values


@dataclass(frozen=True)
class Node:
    """A row of a tree. If it has children, its value only sums them up."""

    name: str
    value: Any = None
    help: str = ""
    children: Sequence[Node] = ()
    expanded: bool = False
    field: Field | None = None
    """Given, with `change`, for a value that can be edited."""
    change: Callable[[Any], Change] | None = None
    actions: Sequence[Change] = ()
    knockout: Change | None = None
    """Takes this part of the genome away, for an assay."""
    prose: bool = False
    """Whether the value is a sentence, which runs on from the name."""
    marked: bool = False
    """Whether it stands out from its siblings, as an active gene does."""

    def to_json(self) -> Any:
        return {child.name: child.to_json() for child in self.children} if self.children else self.value


@dataclass(frozen=True)
class Chart:
    """Curves over one axis, and the place on it where the cell now stands."""

    x_label: str
    y_label: str
    x: NDArray[np.float64]
    curves: Mapping[str, NDArray[np.float64]]
    present: float


@dataclass(frozen=True)
class Description:
    nodes: Sequence[Node]
    cell: int | None = None
    """The id of the cell on the site."""
    chart: Chart | None = None
    specimen: Mapping[str, Any] | None = None
    """The cell, as an edit's `specimen` argument."""
    patch: object = None
    """Its genome, as an edit's `patch` argument."""


@dataclass(frozen=True)
class CellEvent:
    """Something that a watched cell did, or its end."""

    cell: int
    tick: int
    text: str
    details: Mapping[str, str | float]
    fatal: bool = False
