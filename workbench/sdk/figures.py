"""Ways to draw cells other than as plain discs on their sites."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Stems:
    """Draws cells as joined to their neighbours."""

    bits: NDArray[np.uint8]
    """For each tile, a bit for a stem to the north, east, south and west, and a fifth for a slender cell."""
    shapes: NDArray[np.uint8] | None = None
    """For each tile, the place of its cell's shape among `looks.SHAPES`. Without it, cells are round."""
    facing: NDArray[np.uint8] | None = None
    """For each tile, where its shape points: 0 for the north, and on clockwise. It is given with `shapes`."""


@dataclass(frozen=True, eq=False)
class Armour:
    """Draws round cells with spikes and a wall. Each is from 0, for none, to 255, for each tile."""

    spikes: NDArray[np.uint8]
    walls: NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Discs:
    """Draws cells where they are, off the lattice. There is a row for each row of `Engine.cells`."""

    ids: NDArray[np.int64]
    places: NDArray[np.float32]
    headings: NDArray[np.float32]
    """Unit vectors."""
    mirrored: NDArray[np.bool_]
    bonds: NDArray[np.int32]
    """Pairs of rows."""
