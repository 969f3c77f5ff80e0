"""The tiles under a brush, a box or a lasso, as masks indexed [y, x]."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from ..view.camera import Camera, Point

Mask = NDArray[np.bool_]


def blank(camera: Camera) -> Mask:
    return np.zeros(camera.world[::-1], bool)


def _stamp(camera: Camera, size: int, shape: str, odd: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The offsets of a brush's tiles from the one under the pointer, which is in an odd column or not."""
    if camera.lattice.hexagonal and shape == "round":
        dy, dx = np.nonzero(camera.lattice.disc(2 * size + odd, size, size / 2 - 0.4, 4 * size, 2 * size + 1))
        return dx - 2 * size - odd, dy - size
    offsets = np.arange(size) - (size - 1) / 2
    dy, dx = np.nonzero((np.hypot(offsets[:, None], offsets) <= size / 2 - 0.1) | (shape == "square"))
    return dx - (size - 1) // 2, dy - (size - 1) // 2


def paint_line(mask: Mask, camera: Camera, start: Point, end: Point, size: int, shape: str) -> None:
    """Stamps a brush on every tile from one pixel to another, so that a fast stroke has no gaps."""
    (width, height), stamps = camera.world, [_stamp(camera, size, shape, odd) for odd in (0, 1)]
    pixels = np.linspace(start, end, math.ceil(math.dist(start, end) / camera.scale * 2) + 1).tolist()
    for site in set(map(camera.site_at, pixels)):
        if site is not None:
            y, x = divmod(site, width)
            columns, rows = x + stamps[x % 2][0], y + stamps[x % 2][1]
            inside = camera.lattice.wraps | ((columns >= 0) & (columns < width) & (rows >= 0) & (rows < height))
            mask[rows[inside] % height, columns[inside] % width] = True


def _filled(camera: Camera, corners: Sequence[Point], first: tuple[int, int]) -> Mask:
    """With a pixel for each tile from the first on, were all columns level with that one."""
    (width, height), lattice = camera.world, camera.lattice
    image = QImage(width, height, QImage.Format.Format_Grayscale8)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.translate(0.5, 0.5)
        painter.scale(1 / lattice.pitch, 1)
        painter.translate(-QPointF(*lattice.middle(*first)))
        painter.drawPolygon(
            QPolygonF([QPointF(*camera.to_world(corner)) for corner in corners]), Qt.FillRule.WindingFill
        )
    return np.frombuffer(image.constBits(), np.uint8).reshape(height, -1)[:, :width] > 0


def inside_polygon(camera: Camera, corners: Sequence[Point]) -> Mask:
    """The tiles whose middles lie within a polygon of pixels."""
    if camera.lattice.wraps:
        left, top = (round(centre - side / 2) for centre, side in zip(camera.centre, camera.world, strict=True))
        return np.roll(_filled(camera, corners, (left, top)), (top, left), (0, 1))
    mask = _filled(camera, corners, (0, 0))
    mask[:, 1::2] = _filled(camera, corners, (1, 0))[:, :-1:2]
    return mask
