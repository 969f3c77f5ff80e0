"""The shapes of a plant's cells as Qt images, the same that the view and its key draw."""

import functools

from PySide6.QtGui import QIcon, QImage, QPixmap, QTransform

from workbench.models.plants.looks import SYMBOLS
from workbench.models.plants.tables import TYPES

from ...view.atlas import icon_of

_SIDE = 64


@functools.cache
def shape_of(cell_type: str, quarter_turns: int = 0) -> QImage:
    """It points north, or is turned clockwise from there."""
    pixels = icon_of(SYMBOLS[TYPES.index(cell_type)], _SIDE).tobytes()
    pointing_east = QImage(pixels, _SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    turned = pointing_east.transformed(QTransform().rotate(90 * (quarter_turns - 1)))
    return turned.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@functools.cache
def shape_icon(cell_type: str) -> QIcon:
    return QIcon(QPixmap.fromImage(shape_of(cell_type)))
