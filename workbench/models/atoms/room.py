"""Finds room for a specimen among the atoms of a world."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError


def nearest_room(
    occupied: NDArray[np.bool_], columns: NDArray[Any], rows: NDArray[Any], x: int, y: int
) -> tuple[int, int]:
    """The cell nearest to x and y from which the cells at these offsets are all empty and within the walls.

    `occupied` is indexed [y, x]. Of two that are as near, the southern is taken, and then the western.
    """
    height, width = occupied.shape
    left, bottom = int(columns.min()), int(rows.min())
    across, up = int(columns.max()) - left + 1, int(rows.max()) - bottom + 1
    if across > width or up > height:
        raise InputError(f"the specimen takes {across} × {up} cells, and the world has {width} × {height}")

    # There is an entry for each place of the specimen's south-western corner.
    blocked = np.zeros((height - up + 1, width - across + 1), bool)
    for column, row in set(zip((columns - left).tolist(), (rows - bottom).tolist(), strict=True)):
        blocked |= occupied[row : row + blocked.shape[0], column : column + blocked.shape[1]]
    if blocked.all():
        raise InputError("the world has no room for the specimen; delete some atoms first")
    corner_rows, corner_columns = np.nonzero(~blocked)
    nearest = np.argmin((corner_columns - left - x) ** 2 + (corner_rows - bottom - y) ** 2)
    return int(corner_columns[nearest]) - left, int(corner_rows[nearest]) - bottom
