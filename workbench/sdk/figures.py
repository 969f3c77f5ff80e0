"""Ways to draw cells other than as plain discs on their sites."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Stems:
    """Draws cells as joined to their neighbours."""

    bits: NDArray[np.uint8]
    """For each tile, a bit for a stem to the north, east, south and west, and a fifth for a slender cell."""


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
