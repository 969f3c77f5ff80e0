"""What colours the tiles or the cells: one of the model's layers, or anything else that can be worked out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.runs.patches import channel_at, trait_at
from workbench.sdk.declarations import Layer
from workbench.sdk.patches import Patch


class Colouring(Protocol):
    """Values to colour by. Make one a frozen dataclass, and show it with the Viewport's `colour_tiles` or
    `colour_cells`. The legend, comparisons and videos then follow it."""

    @property
    def layer(self) -> Layer:
        """Its label and its kind of scale. Its name must differ from those of the model's own layers."""

    def values(self, run: Run, patch: Patch) -> NDArray[np.float32]:
        """A value for each of the patch's samples, and NaN where there is no cell. The run must stay unchanged.

        It is called on the worker's thread, for any run of the world that is shown or filmed. `patch.of` and
        `patch.of_cells` lay out values that were worked out for the whole world.
        """


@runtime_checkable
class ColoursEachCell(Protocol):
    """What a colouring adds if it is to tell apart free discs that share a site."""

    def cell_values(self, run: Run) -> NDArray[np.float32]:
        """A value for each row of the run's cells."""


@dataclass(frozen=True)
class _Channel:
    layer: Layer

    def values(self, run: Run, patch: Patch) -> NDArray[np.float32]:
        return channel_at(run, self.layer.name, patch)


@dataclass(frozen=True)
class _Trait:
    layer: Layer

    def values(self, run: Run, patch: Patch) -> NDArray[np.float32]:
        return trait_at(run, self.layer.name, patch)


def _layer(layers: Sequence[Layer], name: str) -> Layer:
    """An edit or a rewind may have taken it away."""
    return next((layer for layer in layers if layer.name == name), layers[0])


def tile_colouring(run: Run, chosen: str | Colouring) -> Colouring:
    return _Channel(_layer(run.channels, chosen)) if isinstance(chosen, str) else chosen


def cell_colouring(run: Run, chosen: str | Colouring) -> Colouring:
    return _Trait(_layer(run.traits, chosen)) if isinstance(chosen, str) else chosen
