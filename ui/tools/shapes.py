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


def _first_tile_in_view(camera: Camera) -> tuple[int, int]:
    """The top left of the world's outline, in the camera's unwrapped coordinates."""
    x, y = (round(centre - side / 2) for centre, side in zip(camera.centre, camera.world, strict=True))
    return x, y


def paint_line(mask: Mask, camera: Camera, start: Point, end: Point, size: int, shape: str) -> None:
    """Stamps a brush on every tile from one pixel to another, so that a fast stroke has no gaps."""
    offsets = np.arange(size) - (size - 1) / 2
    dy, dx = np.nonzero((np.hypot(offsets[:, None], offsets) <= size / 2 - 0.1) | (shape == "square"))
    stamps = math.ceil(math.dist(start, end) / camera.scale * 2) + 1
    pixels = (pixel for pixel in np.linspace(start, end, stamps).tolist())
    for site in {camera.site_at(pixel) for pixel in pixels}:
        if site is not None:
            y, x = divmod(site, camera.world[0])
            mask[(y + dy - (size - 1) // 2) % camera.world[1], (x + dx - (size - 1) // 2) % camera.world[0]] = True


def inside_polygon(camera: Camera, corners: Sequence[Point]) -> Mask:
    """The tiles whose middles lie within a polygon of pixels."""
    (width, height), (left, top) = camera.world, _first_tile_in_view(camera)
    image = QImage(width, height, QImage.Format.Format_Grayscale8)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.translate(-left, -top)
        painter.drawPolygon(
            QPolygonF([QPointF(*camera.to_world(corner)) for corner in corners]), Qt.FillRule.WindingFill
        )
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(height, -1)[:, :width]
    return np.roll(pixels > 0, (top, left), (0, 1))
