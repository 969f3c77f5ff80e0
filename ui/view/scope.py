"""Which of a world's sites a camera needs read, and in what detail."""

import math
from dataclasses import dataclass

from workbench.sdk.looks import BODIES, Looks, Symbol
from workbench.sdk.patches import Patch

from .camera import Camera

_SMALL_WORLD = 2**17
"""Up to this many sites, the maps of a world are read whole, so that it can be panned without a wait."""
_OVERVIEW_SIDE = 96
_BLOCK_PIXELS = 48
"""A patch grows to whole blocks of about this side, so that a small pan needs no new frame."""
_MARGIN_SAMPLES = 3
"""Relief and marks reach this far."""


@dataclass(frozen=True)
class Scope:
    maps: Patch
    """Where the colours of tiles and cells are read."""
    overview: Patch | None = None
    """A few samples of the whole world, unless `maps` has all of it. They hold a fitted range steady during a pan,
    and stand in for what the pan has uncovered until the next frame comes."""
    has_bodies: bool = True
    sprites: Patch | None = None
    symbols: tuple[Symbol, ...] = ()
    """Those that can be seen."""

    @staticmethod
    def of(camera: Camera, looks: Looks) -> "Scope":
        world, seen = camera.world, patch_in_view(camera)
        maps = Patch.whole(world) if world[0] * world[1] <= _SMALL_WORLD else seen
        is_whole = maps == Patch.whole(world, maps.stride)
        overview = None if is_whole else Patch.whole(world, math.ceil(max(world) / _OVERVIEW_SIDE))
        symbols = tuple(symbol for symbol in looks.symbols if symbol.strength(camera.scale))
        return Scope(maps, overview, BODIES.strength(camera.scale) > 0, seen if symbols else None, symbols)


def _span_in_view(camera: Camera, axis: int, stride: int) -> tuple[int, int]:
    """The first and the last sample that show along an axis. On a torus they may lie beyond the world's ends."""
    reach, pitch = camera.view[axis] / camera.scale / 2, camera.lattice.pitch if axis == 0 else 1
    period = math.ceil(camera.world[axis] / stride)

    def sample_at(place: float) -> int:
        laps, within = divmod(place / pitch, camera.world[axis])
        return int(laps) * period + int(within // stride)

    first, last = sample_at(camera.centre[axis] - reach), sample_at(camera.centre[axis] + reach)
    return (first, last) if camera.lattice.wraps else (max(0, first - 1), min(period - 1, last + 1))


def patch_in_view(camera: Camera) -> Patch:
    """It has at most about one sample for each of the screen's pixels."""
    stride = max(1, math.ceil(1 / (camera.scale * camera.density) - 0.05))
    block = 2 ** max(0, round(math.log2(_BLOCK_PIXELS / (camera.scale * stride))))
    spans = []
    for axis, period in enumerate(Patch.whole(camera.world, stride).size):
        first, last = _span_in_view(camera, axis, stride)
        first = (first - _MARGIN_SAMPLES) // block * block
        end = math.ceil((last + 1 + _MARGIN_SAMPLES) / block) * block
        if not camera.lattice.wraps:
            first, end = max(0, first), min(period, end)
        spans.append((0, period) if end - first >= period else (first % period, end - first))
    (left, columns), (top, rows) = spans
    return Patch(camera.world, (left, top), (columns, rows), stride)


def covers(patch: Patch, camera: Camera) -> bool:
    """Whether all that the camera shows lies within the patch."""

    def covers_along(axis: int) -> bool:
        (first, last), period = _span_in_view(camera, axis, patch.stride), patch.period[axis]
        return patch.size[axis] == period or (first - patch.first[axis]) % period + last - first < patch.size[axis]

    return covers_along(0) and covers_along(1)
