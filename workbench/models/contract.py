"""What the workbench knows of a model. Nothing outside a model's folder needs more."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.errors import unknown
from workbench.models.edit import Edit
from workbench.models.inspection import Description, Happening
from workbench.models.quantities import Field, Quantity, Values
from workbench.models.state import Columns, State, Table

Statistics = dict[str, int | float | None]
"""A value for each declared statistic. A mean or extreme over no cells is None."""


@dataclass(frozen=True)
class Statistic:
    name: str
    help: str
    unit: str = ""


@dataclass(frozen=True)
class Milestone:
    """An event worth pausing for: a statistic reaches a value."""

    label: str
    statistic: str
    value: float


@dataclass(frozen=True)
class Layer:
    """Something that the view can colour by: a channel of the tiles, or a trait of the cells."""

    name: str
    label: str
    help: str
    scale: Literal["sequential", "diverging", "categorical"] = "sequential"


def layer_named(kind: str, layers: Sequence[Layer], name: str) -> Layer:
    for layer in layers:
        if layer.name == name:
            return layer
    raise unknown(kind, name, (layer.name for layer in layers))


@dataclass(frozen=True)
class EditKind:
    """One of the model's ways to change some sites."""

    name: str
    label: str
    help: str
    arguments: Mapping[str, Field]


class Engine(Protocol):
    """A batch of worlds on a device. They share a size and a tick, and never affect one another."""

    @property
    def tick(self) -> int: ...

    def step(self, ticks: int) -> None:
        """Advances every world, and returns when the device has finished."""

    def configure(self, world: int, seed: str, parameters: Values) -> None:
        """Changes the seed and the live parameters."""

    def apply(self, world: int, edit: Edit, number: int) -> None:
        """Makes a checked edit whole, or raises InputError with nothing changed. `number` counts edits from 1."""

    def statistics(self) -> list[Statistics]: ...

    def tables(self, world: int) -> dict[str, Table]:
        """The world's state."""

    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        """A value for each site, by row and column."""

    def trait_map(self, world: int, name: str) -> NDArray[np.float32]:
        """A trait of the cell on each site, and NaN where there is none."""

    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        """A row for each living cell, in real units: its `tile`, and these columns or all (`id`, every trait)."""

    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """The site of each of these cells, or -1 for one that is not alive."""

    def describe(self, world: int, site: int) -> Description: ...

    def listen(self, *, lives: bool, watched: Sequence[int]) -> None:
        """Chooses what is reported: every birth and death, and the doings of the cells with these ids."""

    def take_events(self) -> dict[str, Table]:
        """All that was reported since the last call, in order of world, tick and site."""

    def check_invariants(self, world: int, state: State) -> None:
        """Raises InvariantError if the world, whose state this is, has broken a law of the model."""


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    title: str
    rules_version: int
    """Rises whenever the same scenario would give another digest."""
    showcase: str
    """The preset that the window opens."""
    parameters: Mapping[str, Quantity]
    """Among them are `width` and `height`."""
    tables: Mapping[str, Columns]
    events: Mapping[str, Columns]
    edits: Mapping[str, EditKind]
    statistics: Sequence[Statistic]
    milestones: Sequence[Milestone]
    channels: Sequence[Layer]
    traits: Sequence[Layer]
    """The first is the cells' kinship, such as their lineage."""
    check_parameters: Callable[[Values], None]
    """Refuses values that are each in range but do not go together."""
    device_bytes: Callable[[Values], Sequence[int]]
    """The size of each array that one new world needs."""
    create: Callable[[str, Values], State]
    """The world at tick 0, from a seed and parameters."""
    check_state: Callable[[State], None]
    """Refuses a stored state that the kernels could not safely run."""
    narrate: Callable[[Mapping[str, Table]], list[Happening]]
    """Events, in real units, as words."""
    open_engine: Callable[[Device, Sequence[State]], Engine]
