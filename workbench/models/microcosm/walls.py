"""What walls hide from each tile. kernels/microcosm/walls.cl says what a tile's reach is, and uses it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PLACES = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3)]


def _places_where(holds: Callable[[int, int], bool]) -> int:
    return sum(1 << place for place, (dx, dy) in enumerate(_PLACES) if holds(dx, dy))


def _places_within(radius: int) -> int:
    return _places_where(lambda dx, dy: max(abs(dx), abs(dy)) <= radius)


ALL_PLACES = _places_within(2)
FAR_FROM_WALLS = 3
"""The clearance of a tile with no wall in its block."""
_MIDDLE = _places_within(0)
# The places from which a step in each direction leads away from the middle and stays in the block.
_EAST = _places_where(lambda dx, dy: dx in (0, 1))
_WEST = _places_where(lambda dx, dy: dx in (0, -1))
_SOUTH = _places_where(lambda dx, dy: dy in (0, 1))
_NORTH = _places_where(lambda dx, dy: dy in (0, -1))


def _moved(tiles: NDArray[Any], dx: int, dy: int, width: int, height: int) -> NDArray[Any]:
    y, x = np.divmod(tiles, width)
    return np.asarray((y + dy) % height * width + (x + dx) % width)


def tiles_near(tiles: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """Those whose block holds one of these."""
    is_near = np.zeros(width * height, bool)
    for dx, dy in _PLACES:
        is_near[_moved(tiles, dx, dy, width, height)] = True
    return np.flatnonzero(is_near)


def reach_of(tiles: NDArray[Any], walls: NDArray[Any], width: int, height: int) -> NDArray[np.uint32]:
    """For each of these tiles, a bit for each place of its block that is in its reach."""
    is_open = np.ones(width * height, bool)
    is_open[walls] = False
    open_places = np.zeros(len(tiles), np.uint32)
    for place, (dx, dy) in enumerate(_PLACES):
        open_places |= is_open[_moved(tiles, dx, dy, width, height)].astype(np.uint32) << place
    reach = open_places & _MIDDLE
    for _ in range(4):  # the steps to a corner
        stepped = (reach & _EAST) << 1 | (reach & _WEST) >> 1 | (reach & _SOUTH) << 5 | (reach & _NORTH) >> 5
        reach |= stepped & open_places
    return reach.astype(np.uint32)


def clearance_of(reach: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """For tiles with this reach, the steps to the nearest wall. Nothing is hidden that is nearer than every wall."""
    clearance = np.zeros(len(reach), np.uint8)
    for radius in range(FAR_FROM_WALLS):
        places = _places_within(radius)
        clearance += reach & places == places
    return clearance


def tiles_in_reach(tile: int, radius: int, walls: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """The tile itself, and those of its block with this radius that no wall hides."""
    here = np.array([tile])
    reach = int(reach_of(here, walls, width, height)[0]) | _MIDDLE
    chosen = reach & _places_within(radius)
    return np.concatenate(
        [_moved(here, *step, width, height) for place, step in enumerate(_PLACES) if chosen >> place & 1]
    )
