"""An argument of an edit that may differ from tile to tile."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted, within
from workbench.sdk import grids
from workbench.sdk.field_values import parse_record
from workbench.sdk.fields import Choice, Real, Switch, by_name

MapValue = float | Mapping[str, Any]
"""A checked value of a `Map`, as JSON data."""

GRADIENT = Choice("gradient", "x", "Along x, along y, or outward from the world's middle.", ("x", "y", "radius"))
WAVE = Switch("wave", False, "Whether it follows a cosine. Along x or y it then turns back in the middle.")


@dataclass(frozen=True)
class Map(Real):
    """A `Real` that may also be a gradient, an array or an image, which is laid over the whole world.

    The edit gets its value as JSON data, and `on_sites` gives what that is on each of its tiles.
    """

    def _parse(self, value: object) -> Any:
        if isinstance(value, np.ndarray | list | tuple):
            value = {"array": value}
        if not isinstance(value, Mapping):
            return super()._parse(value)
        with within(self.name):
            if "gradient" in value:
                return self._gradient(value)
            if "array" in value or "image" in value:
                return self._array(value)
            raise InputError(f"expected a number, or a table with gradient, array or image, not {quoted(value)}")

    @property
    def allowed(self) -> str:
        return f"{super().allowed}, or a gradient, an array or an image of such"

    def end(self, name: str) -> Real:
        """The field for `from` or `to`, of a gradient or an image."""
        return Real(name, None, "", self.low, self.high, bits=self.bits, unit=self.unit)

    def _gradient(self, value: Mapping[str, Any]) -> dict[str, Any]:
        return parse_record("key of a gradient", by_name(GRADIENT, self.end("from"), self.end("to"), WAVE), value)

    def _array(self, value: Mapping[str, Any]) -> dict[str, Any]:
        grid, stretch = grids.array_and_stretch(value)
        low, high = self.stored_range
        if (is_wrong := (grid < low) | (grid > high)).any():
            fault = grids.first_fault(grid, is_wrong, self.scale)
            raise InputError(f"each value must be {self.end('').allowed}, and {fault}")
        array = dict(value["array"]) if isinstance(value["array"], Mapping) else grids.packed(grid)
        return {"array": array, "stretch": stretch}

    def check_fits(self, value: MapValue | None, size: tuple[int, int]) -> None:
        """Refuses a checked value that cannot be laid over a world of this width and height."""
        if isinstance(value, Mapping) and "array" in value:
            with within(self.name):
                own = int(value["array"]["width"]), int(value["array"]["height"])
                grids.check_size(own, size, stretch=value["stretch"])

    def on_sites(self, value: MapValue, sites: NDArray[Any], width: int, height: int) -> NDArray[np.int64]:
        """The stored value on each of these sites."""
        if not isinstance(value, Mapping):
            return np.full(len(sites), self.encode(value), np.int64)
        if "array" in value:
            grid = grids.stretched(grids.grid_of(value["array"]), width, height)
            return np.asarray(grid.ravel()[sites], np.int64)
        start, end = self.encode(value["from"]), self.encode(value["to"])
        y, x = np.divmod(sites, width)
        return np.asarray(start + np.rint((end - start) * _way_along(value, x, y, width, height)), np.int64)


def _way_along(gradient: Mapping[str, Any], x: NDArray[Any], y: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """From 0 where the gradient has its `from`, to 1 where it has its `to`."""
    if gradient["gradient"] == "radius":
        distance = np.sqrt((x - width // 2) ** 2 + (y - height // 2) ** 2)
        way = np.minimum(1, distance / (min(width, height) // 2))
    else:
        place, side = (x, width) if gradient["gradient"] == "x" else (y, height)
        way = 2 * place / side if gradient["wave"] else place / (side - 1)
    # Rounded, because the last digit of a cosine differs between maths libraries.
    return np.asarray(np.round((1 - np.cos(np.pi * way)) / 2, 8) if gradient["wave"] else way)
