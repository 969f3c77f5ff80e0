"""Parameters and columns that several models declare alike."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.fields import Field, Whole
from workbench.sdk.state import LAST_TICK

LONGEST_SIDE = 4096
NOBODY = -1
ID_TICK_SHIFT = 25
ID_PLACED = 1 << 24
"""An id is the birth tick above the tile; for a placed cell, the edit's number, this bit and the tile."""
LAST_ID = 2**56

TILE = Whole("tile", None, "y × width + x.", 0, LONGEST_SIDE**2 - 1, dtype="i4")
ID = Whole("id", None, "Names the cell for life, and is never used again.", 0, LAST_ID)
BIRTH_TICK = Whole("birth_tick", None, "The tick at which it was born or placed.", 0, LAST_TICK, dtype="u4")

_F = TypeVar("_F", bound=Field)


def placed_ids(edit: int, tiles: NDArray[Any]) -> NDArray[np.int64]:
    """Ids for the cells that the edit with this number places on these tiles. No other cell can have them."""
    return edit << ID_TICK_SHIFT | ID_PLACED | tiles.astype(np.int64)


def counter(name: str, help: str) -> Whole:
    """A column for a running total. Its range leaves a total that is read from a file room to grow."""
    return Whole(name, None, help, -(2**62) + 1, 2**62 - 1)


def sides(default: int, longest: int = LONGEST_SIDE) -> list[Whole]:
    """The parameters `width` and `height`, which every model has."""
    return [
        Whole(name, default, f"The number of {what}.", 8, longest, unit="tiles")
        for name, what in (("width", "columns"), ("height", "rows"))
    ]


def grouped(title: str, *fields: _F, live: bool) -> list[_F]:
    """The fields under one heading of the form and the reference, all live or all not."""
    return [replace(field, group=title, live=live) for field in fields]
