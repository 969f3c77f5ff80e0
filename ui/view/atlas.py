"""The shapes of sprites, of the parts of plants and of the key's icons, each defined once as a field of distances.

A shape is a function of points x + iy, with y down, and fits a radius of about 1. It gives each point's depth, which
is how far inside the outline it lies, and its tone, from −1 for black through 0 for the plain colour to 1 for white.
Depths can be interpolated, so a small table gives a crisp outline at any size.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.looks import SHAPES, Shape, Symbol

from .colours import rgb_of

Field = NDArray[Any]

REACH = 1.25
"""A shape's square reaches this many radii from its middle."""
SIDE = 64
"""The points along one side of that square."""
ACROSS = 6
"""The squares along one side of the atlas."""

_LIGHT = np.exp(-0.75j * np.pi)


def _disc(at: Field, middle: complex, radius: float) -> Field:
    return np.asarray(radius - abs(at - middle))


def _stroke(at: Field, start: complex, end: complex, width: float, end_width: float | None = None) -> Field:
    """A line with round ends, which may taper."""
    along = np.clip(((at - start) / (end - start)).real, 0, 1)
    widths = width if end_width is None else width + (end_width - width) * along
    return np.asarray(widths - abs(at - start - along * (end - start)))


def _union(*depths: Field) -> Field:
    return functools.reduce(np.maximum, depths)


def _folded(at: Field, parts: int) -> Field:
    """Each point, turned into the sector round +x, so that one part is drawn so many times."""
    sector = 2 * np.pi / parts
    return np.asarray(at * np.exp(-1j * sector * np.round(np.angle(at) / sector)))


def _within(depth: Field, softness: float = 0.04) -> Field:
    """1 inside and 0 outside, for painting one tone over another."""
    return np.asarray(np.clip(depth / softness / 2 + 0.5, 0, 1))


def _rounded(depth: Field) -> Field:
    """The tone of something that is thick in the middle."""
    return np.asarray(np.clip(depth * 1.1 - 0.3, -0.3, 0.15))


def _ball(at: Field) -> tuple[Field, Field]:
    from_light = abs(at - 0.42 * _LIGHT)
    return _disc(at, 0, 1), np.clip(0.75 - 1.7 * from_light, 0, 1) - 0.42 * np.clip(from_light - 0.55, 0, 1)


def _bead(at: Field, radius: float = 0.9) -> tuple[Field, Field]:
    return _disc(at, 0, radius), np.clip(abs(at) / radius, 0, 1) ** 3 * (0.3 * (at / _LIGHT).real / radius - 0.15)


def _colony(at: Field) -> tuple[Field, Field]:
    depth = 0.85 + 0.1 * np.sin(3 * np.angle(at) + 1) + 0.07 * np.sin(5 * np.angle(at)) - abs(at)
    return depth, 0.4 * _within(0.16 - depth, 0.08)


def _relief(at: Field) -> tuple[Field, Field]:
    hill = np.exp(-3.2 * abs(at) ** 2)
    return 0.95 - np.maximum(abs(at.real), abs(at.imag)), hill * (0.6 + 1.9 * (at / _LIGHT).real) - 0.3


def _bricks(at: Field) -> tuple[Field, Field]:
    across = (at.real + np.where(at.imag > 0, 0.45, -0.4) + 1) % 2 - 1
    return 0.92 - np.maximum(abs(at.real), abs(at.imag)), -0.5 * _within(0.07 - np.minimum(abs(at.imag), abs(across)))


def _sizes(at: Field) -> tuple[Field, Field]:
    return _union(_disc(at, 0.36 - 0.2j, 0.72), _disc(at, -0.74 + 0.55j, 0.36)), 0 * at.real


def _spiked(at: Field) -> tuple[Field, Field]:
    body = _disc(at, 0, 0.62)
    return _union(body, _stroke(_folded(at, 8), 0.55, 1.12, 0.17, 0.01)), -0.7 * _within(body - 0.08)


def _walled(at: Field) -> tuple[Field, Field]:
    depth = _disc(at, 0, 0.95)
    return depth, 0.75 * _within(0.26 - depth)


def _hexagon(at: Field) -> tuple[Field, Field]:
    depth = 0.88 - _folded(at * 1j, 6).real
    return depth, _rounded(2 * depth)


def _pointer(at: Field) -> tuple[Field, Field]:
    hand = _union(_stroke(at, 0, -0.75j, 0.1), _stroke(at, -0.75j, 0.32 - 0.42j, 0.1))
    return _disc(at, 0, 0.95), -0.75 * _within(hand)


def _link(at: Field) -> tuple[Field, Field]:
    return _stroke(at, -0.9, 0.9, 0.2), 0 * at.real


def _stack(at: Field) -> tuple[Field, Field]:
    depth = 0.7 * (1 - np.hypot(at.real / 1.05, at.imag / 0.74))
    plates = _union(
        *(_stroke(at, x - reach * 1j, x + reach * 1j, 0.09) for x, reach in ((-0.45, 0.25), (0, 0.38), (0.45, 0.25)))
    )
    return depth, _rounded(depth) - 0.6 * _within(plates)


def _capsule(at: Field) -> tuple[Field, Field]:
    depth = _stroke(at, -0.55, 0.55, 0.55)
    folds = np.linspace(-0.7, 0.7, 6) + 0.24j * (-1) ** np.arange(6)
    crest = _union(*(_stroke(at, folds[index], folds[index + 1], 0.075) for index in range(5)))
    return depth, _rounded(depth) - 0.6 * _within(crest)


def _diamond(at: Field) -> tuple[Field, Field]:
    depth = np.minimum((1.08 - abs(at.real) - abs(at.imag)) / 2**0.5, _disc(at, 0, 0.98))
    return depth, _rounded(depth) - 0.6 * _within(0.08 - abs(abs(at) - 0.3))


def _triangle(at: Field) -> tuple[Field, Field]:
    depth = np.minimum(0.52 - _folded(at / 1j, 3).real, _disc(at, 0, 0.96))
    return depth, _rounded(1.4 * depth)


def _shield(at: Field) -> tuple[Field, Field]:
    mirrored = abs(at.real) + 1j * at.imag
    depth = np.minimum(_disc(mirrored, -0.75 - 0.35j, 1.5), at.imag + 0.72)
    return depth, _rounded(depth) - 0.3 * _within(at.real)


def _leaf(at: Field) -> tuple[Field, Field]:
    mirrored = at.real + 1j * abs(at.imag)
    blade = np.minimum(
        _disc(mirrored, -0.14 - 0.56j, 1.27), _disc(mirrored, -0.1 - 0.1j, 0.84) + np.maximum(at.real + 0.1, 0)
    )
    side_veins = (_stroke(mirrored, x, x + 0.36 + 0.36j, 0.03, 0.008) for x in (-0.55, -0.15, 0.25))
    veins = _union(_stroke(at, -1, 0.8, 0.05, 0.012), *side_veins)
    return blade, 0.1 - 0.28 * _within(at.imag) + 0.45 * _within(veins, 0.03)


def _threads(at: Field, start: complex, way: complex, width: float, forks: int) -> Field:
    """A thread that forks into two thinner ones, so many times."""
    depth = _stroke(at, start, start + way, width, 0.68 * width)
    turns = (0.8 * np.exp(0.62j), 0.74 * np.exp(-0.7j)) if forks else ()
    return _union(depth, *(_threads(at, start + way, way * turn, 0.68 * width, forks - 1) for turn in turns))


def _root(at: Field) -> tuple[Field, Field]:
    depth = _union(_threads(at, -0.95, 0.72, 0.2, 3), _stroke(at, -0.25, 0.9 + 0.04j, 0.13, 0.04))
    return depth, np.clip(0.2 * at.real + 0.05, -0.2, 0.3)


def _antenna(at: Field) -> tuple[Field, Field]:
    mirrored = at.real + 1j * abs(at.imag)
    tips = _union(_disc(mirrored, 0.42 + 0.58j, 0.28), _disc(at, 0.68, 0.26))
    rods = _union(_stroke(mirrored, -0.3, 0.42 + 0.58j, 0.1), _stroke(at, -0.5, 0.68, 0.1), _disc(at, -0.25, 0.3))
    return _union(tips, rods), 0.35 * _within(tips - 0.08, 0.1) - 0.1


def _sprout(at: Field) -> tuple[Field, Field]:
    return _union(_stroke(_folded(at, 6), 0.3, 0.82, 0.36, 0.12), _disc(at, 0, 0.5)), 0.75 * _within(0.3 - abs(at), 0.1)


def _seed(at: Field) -> tuple[Field, Field]:
    depth = _stroke(at, -0.12, 0.62, 0.42, 0.06)
    return depth, _rounded(1.5 * depth) - 0.45 * _within(_stroke(at, -0.2, 0.3, 0.05, 0.02))


def _knot(at: Field) -> tuple[Field, Field]:
    return _disc(at, 0, 0.27), 0 * at.real


def _ring(at: Field) -> tuple[Field, Field]:
    return 0.06 - abs(abs(at) - 0.85), 0 * at.real


def _reticle(at: Field) -> tuple[Field, Field]:
    return np.minimum(0.09 - abs(abs(at) - 0.9), np.minimum(abs(at.real), abs(at.imag)) - 0.3), 0 * at.real


def _bud(at: Field) -> tuple[Field, Field]:
    return _union(0.024 - abs(abs(at) - 0.68), _disc(at, 0.85, 0.075), _disc(at, 1.07, 0.05)), 0 * at.real


def _burst(at: Field) -> tuple[Field, Field]:
    return _stroke(_folded(at, 7), 0.1, 1.05, 0.3, 0.015), 0.85 * _within(0.28 - abs(at), 0.15)


def _cross(at: Field) -> tuple[Field, Field]:
    return _stroke(abs(at.real) + 1j * abs(at.imag), 0, 0.62 + 0.62j, 0.17), 0 * at.real


def _rays(at: Field) -> tuple[Field, Field]:
    return _stroke(_folded(at, 10), 0.62, 1.02, 0.085, 0.04), 0 * at.real


def _arrow(at: Field) -> tuple[Field, Field]:
    return _stroke(at.real + 1j * abs(at.imag), 0.55, -0.35 + 0.7j, 0.27, 0.18), 0.25 + 0 * at.real


_DRAWINGS: dict[Shape, Callable[[Field], tuple[Field, Field]]] = {
    "ball": _ball,
    "bead": _bead,
    "colony": _colony,
    "relief": _relief,
    "bricks": _bricks,
    "sizes": _sizes,
    "spiked": _spiked,
    "walled": _walled,
    "hexagon": _hexagon,
    "pointer": _pointer,
    "link": _link,
    "stack": _stack,
    "capsule": _capsule,
    "diamond": _diamond,
    "triangle": _triangle,
    "shield": _shield,
    "leaf": _leaf,
    "root": _root,
    "antenna": _antenna,
    "sprout": _sprout,
    "seed": _seed,
    "knot": _knot,
    "ring": _ring,
    "reticle": _reticle,
    "bud": _bud,
    "burst": _burst,
    "cross": _cross,
    "rays": _rays,
    "arrow": _arrow,
}


def _drawn(shape: Shape, side: int) -> tuple[Field, Field]:
    steps = ((np.arange(side, dtype=np.float32) + 0.5) / side * 2 - 1) * REACH
    return _DRAWINGS[shape](steps + 1j * steps[:, None])


@functools.cache
def atlas() -> NDArray[np.float32]:
    """The depth and the tone of every shape, in squares that follow the order of SHAPES, row by row."""
    squares = np.zeros((ACROSS, SIDE, ACROSS, SIDE, 2), np.float32)
    for number, shape in enumerate(SHAPES):
        squares[number // ACROSS, :, number % ACROSS] = np.stack(_drawn(shape, SIDE), axis=-1)
    return squares.reshape(ACROSS * SIDE, ACROSS * SIDE, 2)


def icon_of(symbol: Symbol, side: int) -> NDArray[np.uint8]:
    """As the shaders draw it, with its dark outline: red, green, blue and opacity, indexed [y, x]."""
    depth, tone = (field[..., None] for field in _drawn(symbol.shape, side))
    pixels, colour = depth * side / (2 * REACH) + 0.25, np.array(rgb_of(symbol.colour)) / 255
    toned = colour + np.clip(tone, -1, 1) * np.where(tone < 0, colour, 1 - colour)
    inked = toned * np.clip(pixels + 0.5, 0, 1)
    return np.asarray(np.round(255 * np.concatenate([inked, np.clip(pixels + 1.3, 0, 1)], axis=-1)), np.uint8)
