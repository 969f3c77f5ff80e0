"""The sites that a user means by a region, a mask or a list."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted
from workbench.sdk import grids
from workbench.sdk.field_values import parse_values
from workbench.sdk.fields import ONE, Real, Whole, by_name
from workbench.sdk.lattices import Lattice

Sites = NDArray[np.int32]
"""Distinct values of y × width + x, in rising order."""

_STRETCH = re.compile("([0-9]{1,9}):([0-9]{1,9})(?:-([0-9]{1,9}))?")
_PERCENT = re.compile(r"\s*([0-9]{1,3}(?:\.[0-9]{1,20})?)\s*%\s*")
_AXES = ("x", "width"), ("y", "height")
_FAR = 1_000_000
_REGION = by_name(
    *(Whole(name, None, "", -_FAR, _FAR) for name in ("x", "y")),
    *(Whole(name, None, "", 1, _FAR) for name in ("width", "height")),
    Real("radius", None, "", 0, _FAR),
)


def rows_text(sites: Sites, width: int) -> str:
    """Each stretch of a row as y:x or y:first-last."""
    y, x = np.divmod(sites, width)
    firsts = np.flatnonzero((np.diff(sites, prepend=-2) != 1) | (x == 0))
    lasts = firsts + np.diff(firsts, append=len(sites)) - 1
    stretches = zip(y[firsts].tolist(), x[firsts].tolist(), x[lasts].tolist(), strict=True)
    return " ".join(f"{row}:{first}" + f"-{last}" * (last > first) for row, first, last in stretches)


def _mask_of_rows(text: object, width: int, height: int) -> NDArray[np.bool_]:
    mask = np.zeros((height, width), bool)
    for stretch in str(text).split():
        if not (found := _STRETCH.fullmatch(stretch)):
            raise InputError(f"rows are written as y:x or y:first-last, not {quoted(stretch)}")
        y, first, last = int(found[1]), int(found[2]), int(found[3] or found[2])
        if y >= height or not first <= last < width:
            raise InputError(f"the row {stretch} lies outside the {width} × {height} world")
        mask[y, first : last + 1] = True
    return mask


def _mask_of_array(region: Mapping[str, Any], width: int, height: int) -> NDArray[np.bool_]:
    grid, stretch = grids.array_and_stretch(region)
    if (is_wrong := (grid != 0) & (grid != ONE)).any():
        raise InputError(f"a region's array must hold only 0 and 1, and {grids.first_fault(grid, is_wrong, 1 / ONE)}")
    grids.check_size((grid.shape[1], grid.shape[0]), (width, height), stretch=stretch)
    return grids.stretched_mask(grid != 0, width, height)


def _site_numbers(data: object) -> NDArray[np.int64]:
    with suppress(ValueError):
        array = np.asarray(data)
        if array.ndim == 1 and (array.dtype.kind in "iu" or not array.size):
            return array.astype(np.int64)
    raise InputError(f"expected a region, a mask or a list of sites, not {quoted(data)}")


def _share(value: object) -> Fraction | None:
    """The part of a side that "50%" stands for. None for a length in tiles."""
    if not isinstance(value, str) or "%" not in value:
        return None
    if not (found := _PERCENT.fullmatch(value)) or Fraction(found[1]) > 100:
        raise InputError(f'a share of the world is from "0%" to "100%", not {quoted(value)}')
    return Fraction(found[1]) / 100


def _in_tiles(region: Mapping[str, Any], width: int, height: int) -> dict[str, Any]:
    """Each edge is rounded down, so regions that meet in percent meet in tiles."""
    shape = dict(region)
    for (corner, length), side in zip(_AXES, (width, height), strict=True):
        start, share = _share(region.get(corner)), _share(region.get(length))
        if start is not None:
            shape[corner] = min(side - 1, math.floor(start * side))
        if share:
            start = start or Fraction(0)
            shape[length] = max(1, math.floor((start + share) * side) - math.floor(start * side))
    if (radius := _share(region.get("radius"))) is not None:
        shape["radius"] = float(radius * min(width, height))
    return shape


def _mask_of_region(region: Mapping[str, Any], width: int, height: int, lattice: Lattice) -> NDArray[np.bool_]:
    if region.keys() == {"rows"}:
        return _mask_of_rows(region["rows"], width, height)
    if "array" in region or "image" in region:
        return _mask_of_array(region, width, height)
    shape = parse_values("key of a region", _REGION, _in_tiles(region, width, height))
    if shape.keys() not in ({"x", "y"}, {"x", "y", "radius"}, {"x", "y", "width", "height"}):
        raise InputError("a region is x and y, alone or with either a radius or a width and a height")
    if not (0 <= shape["x"] < width and 0 <= shape["y"] < height):
        raise InputError(f"x = {shape['x']}, y = {shape['y']} lies outside the {width} × {height} world")
    if "width" not in shape:
        return lattice.disc(shape["x"], shape["y"], shape.get("radius", 0), width, height)
    across, down = np.arange(width) - shape["x"], np.arange(height)[:, None] - shape["y"]
    if lattice.wraps:
        across, down = across % width, down % height
    return np.asarray((across >= 0) & (across < shape["width"]) & (down >= 0) & (down < shape["height"]))


def check_resized(region: Mapping[str, Any], old: tuple[int, int], new: tuple[int, int], lattice: Lattice) -> None:
    """Refuses a region that was written for a world of one size, if it would mean something else in another.

    A length in percent follows the size. One in tiles agrees if the region keeps its shape, and is not a part of the
    world that is marked off from an edge, such as a half or a border.
    """
    masks = [_mask_of_region(region, *size, lattice) for size in (old, new)]
    if "array" in region or _share(region.get("radius")) is not None:
        return
    lengths = [length for (_, length), before, after in zip(_AXES, old, new, strict=True) if before != after]
    if "width" in region:
        corners = [corner for corner, length in _AXES if length in lengths]
        is_placed = all(_share(region[corner]) is not None or float(region[corner]) == 0 for corner in corners)
        if is_placed and all(_share(region[length]) is not None for length in lengths):
            return
    is_area = "width" in region or "rows" in region
    if is_area and any(mask[[0, -1]].any() or mask[:, [0, -1]].any() for mask in masks):
        raise InputError("its region reaches the world's edge, so it would be another part of the world")
    if not is_area and masks[0].sum() != masks[1].sum():
        raise InputError("its region would have another shape")


def sites_of(where: object, width: int, height: int, lattice: Lattice) -> Sites:
    """The sites meant by None (all), a region, a boolean mask or a list of site numbers."""
    if where is None:
        return np.arange(width * height, dtype=np.int32)
    if isinstance(where, Mapping):
        return np.flatnonzero(_mask_of_region(where, width, height, lattice)).astype(np.int32)
    if isinstance(where, np.ndarray) and where.dtype == bool:
        if where.shape != (height, width):
            raise InputError(f"a mask must have the world's shape, {(height, width)}, not {where.shape}")
        return np.flatnonzero(where).astype(np.int32)
    sites = np.unique(_site_numbers(where))
    if len(sites) and not 0 <= sites[0] <= sites[-1] < width * height:
        raise InputError(f"a site lies outside the {width} × {height} world")
    return sites.astype(np.int32)
