"""Aims a camera at a group of cells, and keeps them in view as they spread."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .camera import Camera

_EASING_SECONDS = 0.7
"""At the model's usual pace. The camera goes by ticks, so a video does not depend on the clock."""
_FRAMED_PERCENT = 98
"""A few stragglers may be left out."""
_MARGIN_SHARE, _MARGIN_TILES = 0.2, 3
_EVERYWHERE = 0.15
"""Below this concentration, cells are spread all round a torus, and have no middle to speak of."""


def the_short_way(offsets: NDArray[Any], camera: Camera) -> NDArray[Any]:
    sides = np.array(camera.world)
    return np.asarray((offsets + sides / 2) % sides - sides / 2) if camera.lattice.wraps else offsets


def middle_and_reach(sites: NDArray[Any], camera: Camera, present: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where a group is, and how far a view of it must reach along each axis. One with no middle keeps `present`."""
    y, x = np.divmod(sites, camera.world[0])
    places = np.column_stack(camera.lattice.middle(x, y))
    middle = places.mean(axis=0)
    if camera.lattice.wraps:
        turns = np.exp(2j * np.pi * places / camera.world).mean(axis=0)
        middle = np.where(abs(turns) > _EVERYWHERE, np.angle(turns) / (2 * np.pi) * camera.world, present)
    spread = np.percentile(abs(the_short_way(places - middle, camera)), _FRAMED_PERCENT, axis=0)
    return middle, spread * (1 + _MARGIN_SHARE) + _MARGIN_TILES


class Follower:
    """It glides while ticks go forward, and jumps after a rewind or when it is given another group."""

    def __init__(self, pace: int) -> None:
        self._easing_ticks = _EASING_SECONDS * pace
        self._group: object = None
        self._tick = 0
        self._framed: tuple[NDArray[Any], NDArray[Any]] | None = None

    def aimed(self, camera: Camera, tick: int, sites: NDArray[Any], group: object) -> Camera:
        """`group` tells one group from another. While none of it lives, the camera stays where it is."""
        assert camera.following is not None
        if group != self._group or tick < self._tick:
            self._framed = None
        if len(sites):
            self._glide(camera, tick - self._tick, sites)
        self._group, self._tick = group, tick
        if self._framed is None:
            return camera
        middle, reach = self._framed
        x, y = (middle % camera.world if camera.lattice.wraps else middle).tolist()
        scale = camera.following * float(np.min(np.array(camera.view) / 2 / reach))
        return replace(camera, centre=(x, y), zoom=camera.within_limits(camera.zoom * scale / camera.scale))

    def _glide(self, camera: Camera, ticks: int, sites: NDArray[Any]) -> None:
        middle, reach = middle_and_reach(sites, camera, self._framed[0] if self._framed else np.array(camera.centre))
        if self._framed:
            share, (old_middle, old_reach) = 1 - math.exp(-ticks / self._easing_ticks), self._framed
            middle = old_middle + share * the_short_way(middle - old_middle, camera)
            reach = old_reach + share * (reach - old_reach)
        self._framed = middle, reach
