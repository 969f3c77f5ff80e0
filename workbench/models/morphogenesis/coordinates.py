"""Axial coordinates (q, r), which count from the middle of the grid, and so stay the same when it is enlarged."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.morphogenesis.entries import StartingCell
from workbench.sdk.fields import Values
from workbench.sdk.lattices import HEXAGONS


def origin(parameters: Values) -> tuple[int, int]:
    """The column and row of the site (0, 0)."""
    return HEXAGONS.origin(parameters["width"], parameters["height"])


def axial(tiles: NDArray[Any], parameters: Values) -> tuple[NDArray[Any], NDArray[Any]]:
    """The q and r of each tile."""
    y, x = np.divmod(tiles, parameters["width"])
    origin_x, origin_y = origin(parameters)
    q = x - origin_x
    return q, y - origin_y - q // 2


def tiles_of(cells: Sequence[StartingCell], parameters: Values) -> NDArray[np.int64]:
    """The tile of each starting cell. Raises InputError if one lies outside the grid."""
    width, height = parameters["width"], parameters["height"]
    q = np.array([cell["q"] for cell in cells], np.int64)
    r = np.array([cell["r"] for cell in cells], np.int64)
    origin_x, origin_y = origin(parameters)
    x, y = origin_x + q, origin_y + r + q // 2
    outside = (x < 0) | (x >= width) | (y < 0) | (y >= height)
    if outside.any():
        first = outside.argmax()
        raise InputError(f"the starting cell at ({q[first]}, {r[first]}) lies outside the {width} × {height} grid")
    return np.asarray(y * width + x)
