"""Arrays of numbers that are laid over a world, and the packed form in which scenarios and logs hold them."""

import base64
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted, unknown
from workbench.sdk.columns import LONGEST_SIDE
from workbench.sdk.fields import ONE, Switch, Whole

LARGEST_VALUE = 2000
STRETCH = Switch("stretch", False, "Whether an array or an image of another size is stretched over the world.")

Grid = NDArray[np.int32]
"""Numbers in fixed point, indexed [y, x]."""

_SIDES = [Whole(name, None, "", 1, LONGEST_SIDE) for name in ("height", "width")]


def check_sides(what: str, width: int, height: int) -> None:
    if not 0 < min(width, height) <= max(width, height) <= LONGEST_SIDE:
        raise InputError(f"{what} is {width:,} × {height:,}, and each side must be from 1 to {LONGEST_SIDE:,}")


def first_fault(grid: NDArray[Any], is_wrong: NDArray[np.bool_], scale: float = 1) -> str:
    """The first wrong value and its place, in words."""
    y, x = np.unravel_index(is_wrong.argmax(), grid.shape)
    return f"it has {grid[y, x] * scale:g} at x = {x}, y = {y}"


def packed(grid: Grid) -> dict[str, Any]:
    """As JSON data."""
    text = base64.b64encode(zlib.compress(grid.astype("<i4").tobytes())).decode()
    return {"width": grid.shape[1], "height": grid.shape[0], "packed": text}


def _unpacked(data: Mapping[str, Any]) -> Grid:
    if data.keys() != {"width", "height", "packed"}:
        raise InputError("a packed array has a width, a height and the text `packed`, and nothing else")
    height, width = (side.parse(data[side.name]) for side in _SIDES)
    try:
        # One byte more than is due shows that there are too many, and the rest is never unpacked.
        raw = zlib.decompressobj().decompress(base64.b64decode(data["packed"]), 4 * width * height + 1)
        return np.frombuffer(raw, "<i4").reshape(height, width)
    except (TypeError, ValueError, zlib.error) as error:
        raise InputError(f"the packed array is damaged, or is not {width} × {height}") from error


def unread_file(name: object) -> InputError:
    """The error for a file that is named where none is read, as in a stored run."""
    return InputError(f"the file {quoted(name)} can be named only in a scenario's file, in a plan or in Run.edit")


def grid_of(data: object) -> Grid:
    """From a NumPy array, a list of rows or the packed form."""
    if isinstance(data, Mapping):
        return _unpacked(data)
    if isinstance(data, str):
        raise unread_file(data)
    if np.ma.is_masked(data):
        raise InputError("the array has masked values; fill them, and leave their tiles out with `where`")
    try:
        numbers = np.asarray(data)
    except ValueError as error:
        raise InputError("the array's rows differ in length") from error
    if numbers.dtype.kind not in "biuf":
        raise InputError("the array must hold only real numbers")
    if numbers.ndim != 2:
        raise InputError(f"the array must have rows and columns, but its shape is {numbers.shape}")
    check_sides("the array", numbers.shape[1], numbers.shape[0])
    with np.errstate(over="ignore", invalid="ignore"):  # What a double cannot hold is refused next.
        numbers = numbers.astype(np.float64)
    if (is_wrong := ~(np.abs(numbers) <= LARGEST_VALUE)).any():
        raise InputError(f"the array must hold numbers within ±{LARGEST_VALUE:,}, and {first_fault(numbers, is_wrong)}")
    grid: Grid = np.rint(numbers * ONE).astype(np.int32)
    if numbers.any() and not grid.any():
        raise InputError(f"the whole array would round to 0: its resolution is {1 / ONE:.2g}")
    return grid


def array_and_stretch(given: Mapping[str, Any]) -> tuple[Grid, bool]:
    """From a table with `array`, and perhaps `stretch`."""
    if "image" in given:
        raise unread_file(given["image"])
    for key in given.keys() - {"array", "stretch"}:
        raise unknown("key of an array", key, ("array", "stretch"))
    return grid_of(given["array"]), STRETCH.parse(given.get("stretch", False))


def check_size(own: tuple[int, int], world: tuple[int, int], *, stretch: bool) -> None:
    """Both sizes are a width and a height."""
    if own != world and not stretch:
        cure = "index it [y, x], or give" if own == world[::-1] else "give"
        raise InputError(
            f"the array or image is {own[0]} wide and {own[1]} high, and the world is {world[0]} × {world[1]}; "
            f"{cure} stretch = true"
        )


def stretched(grid: Grid, width: int, height: int) -> Grid:
    """Each tile gets the value under its middle."""
    rows, columns = (
        (2 * np.arange(new) + 1) * old // (2 * new) for old, new in zip(grid.shape, (height, width), strict=True)
    )
    return np.asarray(grid[np.ix_(rows, columns)])


def stretched_mask(mask: NDArray[np.bool_], width: int, height: int) -> NDArray[np.bool_]:
    """A tile is chosen if any of its part of the mask is, so that shrinking never breaks a thin line."""
    for axis, side in enumerate((height, width)):
        mask = np.logical_or.reduceat(mask, np.arange(side) * mask.shape[axis] // side, axis)
    return mask
