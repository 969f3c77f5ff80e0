"""An edit, and the sites that it touches."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted
from workbench.models.quantities import Real, Whole, by_name, parse_values

Sites = NDArray[np.int32]
"""Distinct values of y × width + x, in rising order."""

_FAR = 1_000_000
_REGION = by_name(
    *(Whole(name, None, "", -_FAR, _FAR) for name in ("x", "y")),
    *(Whole(name, None, "", 1, _FAR) for name in ("width", "height")),
    Real("radius", None, "", 0, _FAR),
)


@dataclass(frozen=True, eq=False)
class Edit:
    kind: str
    arguments: Mapping[str, Any]
    """The whole payload, as JSON data."""
    sites: Sites | None = None
    """None for an edit of the world's seed or parameters."""

    def to_json(self) -> dict[str, Any]:
        where = {} if self.sites is None else {"where": {"runs": runs_of(self.sites)}}
        return {"kind": self.kind, **where, **self.arguments}


def runs_of(sites: Sites) -> list[list[int]]:
    """[first, count] for each run of consecutive sites."""
    firsts = np.flatnonzero(np.diff(sites, prepend=-2) != 1)
    runs: list[list[int]] = np.stack([sites[firsts], np.diff(firsts, append=len(sites))], axis=1).tolist()
    return runs


def _whole_numbers(data: object, columns: int | None, expected: str) -> NDArray[np.int64]:
    try:
        array = np.asarray(data)
    except ValueError:
        array = np.asarray(None)
    shape = (-1,) if columns is None else (-1, columns)
    if array.size and (array.dtype.kind not in "iu" or array.shape[1:] != shape[1:] or not array.ndim):
        raise InputError(f"expected {expected}, not {quoted(data)}")
    return array.astype(np.int64).reshape(shape)


def _mask_of_region(region: Mapping[str, Any], width: int, height: int) -> NDArray[np.bool_]:
    if region.keys() == {"runs"}:
        firsts, counts = _whole_numbers(region["runs"], 2, "runs of [first site, count]").T
        if ((firsts < 0) | (counts < 1) | (counts > width * height - firsts)).any():
            raise InputError("a run of sites lies outside the world")
        steps = np.bincount(firsts, minlength=width * height + 1) - np.bincount(
            firsts + counts, None, width * height + 1
        )
        return np.cumsum(steps)[:-1] > 0
    shape = parse_values("key of a region", _REGION, region)
    if shape.keys() not in ({"x", "y"}, {"x", "y", "radius"}, {"x", "y", "width", "height"}):
        raise InputError("a region is x and y, alone or with either a radius or a width and a height")
    if not (0 <= shape["x"] < width and 0 <= shape["y"] < height):
        raise InputError(f"x = {shape['x']}, y = {shape['y']} lies outside the {width} × {height} world")
    across, down = (np.arange(width) - shape["x"]) % width, (np.arange(height)[:, None] - shape["y"]) % height
    if "width" in shape:
        return np.asarray((across < shape["width"]) & (down < shape["height"]))
    squares = np.minimum(across, width - across) ** 2 + np.minimum(down, height - down) ** 2
    return np.asarray(squares <= shape.get("radius", 0) ** 2)


def sites_of(where: object, width: int, height: int) -> Sites:
    """The sites meant by None (all), a region, a boolean mask or a list of site numbers. Regions wrap at the edges."""
    if where is None:
        return np.arange(width * height, dtype=np.int32)
    if isinstance(where, Mapping):
        return np.flatnonzero(_mask_of_region(where, width, height)).astype(np.int32)
    if isinstance(where, np.ndarray) and where.dtype == bool:
        if where.shape != (height, width):
            raise InputError(f"a mask must have the world's shape, {(height, width)}, not {where.shape}")
        return np.flatnonzero(where).astype(np.int32)
    sites = np.unique(_whole_numbers(where, None, "a region, a mask or a list of sites"))
    if len(sites) and not 0 <= sites[0] <= sites[-1] < width * height:
        raise InputError(f"a site lies outside the {width} × {height} world")
    return sites.astype(np.int32)
