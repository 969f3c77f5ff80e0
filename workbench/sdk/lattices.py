"""How a world's sites lie in the plane. Lengths are in rows: a square's side, or a hexagon from flat to flat."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HEXAGON_PITCH = math.sqrt(3) / 2
_HEXAGON_RADIUS = 1 / math.sqrt(3)


@dataclass(frozen=True)
class Lattice:
    """The shape of a world's sites and of its edges. A model takes TORUS, BOX, SHEET or HEXAGONS."""

    wraps: bool
    """Whether it is a torus. Otherwise the world has edges."""
    rows_count_down: bool = False
    """Whether row 0 is at the top of the screen. Otherwise it is at the bottom."""
    hexagonal: bool = False
    """Flat-topped hexagons, with each odd column half a row further on."""

    @property
    def pitch(self) -> float:
        """From one column to the next."""
        return _HEXAGON_PITCH if self.hexagonal else 1

    def extent(self, width: int, height: int) -> tuple[float, float]:
        """How wide and high a world with these columns and rows is."""
        if self.hexagonal:
            return (width - 1) * self.pitch + 2 * _HEXAGON_RADIUS, height + 0.5
        return width, height

    def middle(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Of the site in this column and row, or of arrays of them."""
        if self.hexagonal:
            return x * self.pitch + _HEXAGON_RADIUS, y + 0.5 + x % 2 / 2
        return x + 0.5, y + 0.5

    def nearest(self, point: tuple[float, float]) -> tuple[int, int]:
        """The column and row that hold a point, were the lattice endless."""
        if not self.hexagonal:
            return math.floor(point[0]), math.floor(point[1])
        left = math.floor((point[0] - _HEXAGON_RADIUS) / self.pitch)
        candidates = [(x, math.floor(point[1] - x % 2 / 2)) for x in (left, left + 1)]
        return min(candidates, key=lambda site: math.dist(self.middle(*site), point))

    @staticmethod
    def origin(width: int, height: int) -> tuple[int, int]:
        """The column and row of the middle. The column is even, so hexagons keep their shape around it."""
        return width // 4 * 2, height // 2

    def disc(self, x: int, y: int, radius: float, width: int, height: int) -> NDArray[np.bool_]:
        """The sites whose middles lie within a radius of this one's."""
        columns, rows = np.arange(width), np.arange(height)[:, None]
        across, down = (abs(a - b) for a, b in zip(self.middle(columns, rows), self.middle(x, y), strict=True))
        if self.wraps:
            across, down = np.minimum(across, width - across), np.minimum(down, height - down)
        return np.asarray(across**2 + down**2 <= radius**2 + 1e-9 * self.hexagonal)


TORUS = Lattice(wraps=True, rows_count_down=True)
"""Squares, in a world that wraps round both ways."""
BOX = Lattice(wraps=False)
"""Squares, in a world with edges, whose rows count up the screen."""
SHEET = Lattice(wraps=False, rows_count_down=True)
"""Squares, in a world with edges, whose rows count down the screen as a torus's do."""
HEXAGONS = Lattice(wraps=False, hexagonal=True)
"""Hexagons, in a world with edges."""
