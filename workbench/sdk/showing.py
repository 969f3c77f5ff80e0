"""The capabilities with which an engine serves the view. None of them may change the state."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.engine import Capability
from workbench.sdk.figures import Armour, Stems
from workbench.sdk.looks import Symbol
from workbench.sdk.patches import Patch
from workbench.sdk.state import Table

FULL_SIZE, WALL_SIZE = 254, 255

SPRITE = np.dtype([("symbol", "u1"), ("place", "f4", 2), ("radius", "f4"), ("angle", "f4"), ("opacity", "f4")])
"""One shape in the world. `symbol` is a place among the model's `looks.symbols`. Lengths are in tiles, and an angle
turns from +x toward +y, in radians."""


def radius_of(sizes: NDArray[Any]) -> NDArray[Any]:
    """Of round cells with these sizes, in tiles, as the shader has it."""
    return np.asarray(0.48 * np.sqrt(sizes / FULL_SIZE))


class ShowsPatches(Capability):
    """It can read only the sites that are on screen. Without it, a whole map is read for every frame."""

    lacking = "this model reads only whole maps"

    @abstractmethod
    def channel_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        """The same as `patch.of(channel(world, name))`."""

    def trait_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        """The same as `patch.of(trait_map(world, name))`. An engine with cells overrides it."""
        raise NotImplementedError

    def taxa_at(self, world: int, patch: Patch) -> NDArray[np.int64]:
        """The name of the taxon on each sample, or −1 where there is no cell. One that `TracesTaxa` overrides it."""
        raise NotImplementedError


class DrawsBodies(Capability):
    """Its cells have sizes and forms of their own."""

    lacking = "this model's cells all look alike"

    @abstractmethod
    def sizes_at(self, world: int, patch: Patch) -> NDArray[np.uint8]:
        """For each sample: 0 if it is empty, a cell's size from 1 to FULL_SIZE, or WALL_SIZE for a wall."""

    @abstractmethod
    def bodies_at(self, world: int, patch: Patch) -> Stems | Armour:
        """The forms of the cells on the samples."""


@dataclass(frozen=True)
class Wanted:
    """What a frame needs of an engine's sprites."""

    patch: Patch
    symbols: Collection[Symbol]
    """Those that show at this zoom. Work on the others is wasted."""
    watched: int | None = None
    """The site of the cell whose doings are shown."""


class DrawsSprites(Capability):
    """It has small shapes to draw over its cells, such as organelles and marks."""

    lacking = "this model draws no sprites"

    @abstractmethod
    def sprites(self, world: int, wanted: Wanted) -> NDArray[Any]:
        """An array of SPRITE, in the order in which to draw them. It follows from the world and its past alone."""


class KeepsRecentEvents(Capability):
    """Its marks need a record of the last few ticks. That lies outside the state, and keyframes carry it along."""

    lacking = "this model keeps no recent events"

    @abstractmethod
    def recent_events(self, world: int) -> Table:
        """The columns of the model's `looks.recent`, for the tiles that still have a mark to show."""

    @abstractmethod
    def restore_recent_events(self, world: int, recent: Table) -> None:
        """Gives a newly opened world those that it had."""


class TracesHeirs(Capability):
    """It can flag cells with a flag that each child inherits, outside the state."""

    lacking = "this model does not trace a cell's descendants"

    @abstractmethod
    def name_heirs(self, world: int, tiles: NDArray[Any]) -> None:
        """Flags the cells on these tiles, and no others."""

    @abstractmethod
    def heirs(self, world: int) -> NDArray[np.int64]:
        """The ids of the living cells that have the flag."""
