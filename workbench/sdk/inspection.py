"""What a model tells an inspector about one site."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.declarations import Noun
from workbench.sdk.fields import Field, Values

_EVENT = Noun("event", "events")


@dataclass(frozen=True)
class Change:
    """An edit that lacks only its sites."""

    label: str
    """What a menu calls it, such as "Remove this gene"."""
    kind: str
    """The name of one of the model's edits."""
    arguments: Values


@dataclass(frozen=True)
class Node:
    """A row of the Inspector's tree. If it has children, its value only sums them up."""

    name: str
    value: Any = None
    """A number, a text or a truth value. None is shown as a blank."""
    help: str = ""
    """Its tooltip."""
    children: Sequence[Node] = ()
    expanded: bool = False
    """Whether its children show before the user has opened it."""
    field: Field | None = None
    """Given, with `change`, for a value that can be edited. It reads and checks what is typed."""
    change: Callable[[Any], Change] | None = None
    """Gives the edit that sets the value to this one."""
    actions: Sequence[Change] = ()
    """The edits that a right click offers, on this row and on those of its children that have none."""
    knockout: Change | None = None
    """Takes this part of the genome away, for an assay."""
    prose: bool = False
    """Whether the value is a sentence, which runs on from the name."""
    marked: bool = False
    """Whether it stands out from its siblings, as an active gene does."""
    key: str = ""
    """What JSON calls it, if its name is only for people."""

    def to_json(self) -> Any:
        """Its value, or its children as an object."""
        return nodes_to_json(self.children) if self.children else self.value


def nodes_to_json(nodes: Sequence[Node]) -> dict[str, Any]:
    """An object with a member for each node."""
    return {node.key or node.name: node.to_json() for node in nodes}


@dataclass(frozen=True)
class Chart:
    """Curves over one axis, and the place on it where the cell now stands."""

    x_label: str
    y_label: str
    x: NDArray[np.float64]
    """In rising order."""
    curves: Mapping[str, NDArray[np.float64]]
    """A value for each x, by the curve's name in the legend."""
    present: float
    """The x that is marked."""
    y_range: tuple[float, float] | None = None
    """The ends of the other axis, if they do not follow the curves."""


@dataclass(frozen=True)
class Description:
    """All that the Inspector shows of a site and of the cell on it."""

    nodes: Sequence[Node]
    cell: int | None = None
    """The id of the cell on the site."""
    chart: Chart | None = None
    """Shown in a tab of its own."""
    specimen: Mapping[str, Any] | None = None
    """The cell, as an edit's `specimen` argument."""
    patch: object = None
    """Its genome, as an edit's `patch` argument."""


@dataclass(frozen=True)
class CellEvent:
    """Something that a watched cell did, or its end."""

    cell: int
    """The cell's id."""
    tick: int
    text: str
    """What happened. For its end, this follows "died at tick 5: "."""
    details: Mapping[str, str | float]
    """Further columns of the list, by their headings. All but fatal events must have the same ones."""
    fatal: bool = False


@dataclass(frozen=True, kw_only=True)
class InspectorWords:
    """What the Inspector and the Assay panel call the things that a model describes."""

    chart: str = "Chart"
    """The title of the tab that holds a description's chart."""
    no_chart: str = ""
    """What that tab says while there is no chart. Without it, the tab is there only while there is one."""
    event: Noun = _EVENT
    """What the model's `narrate` tells of."""
    knockout: str = "a part of a genome"
    """What a node with a `knockout` stands for, as in "Right-click a gene"."""
