"""The lines of a family tree, each in the hue of its lineage."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QPainter

from ..kit.plots import legible

Segments = Mapping[tuple[int, int, int], tuple[NDArray[Any], NDArray[Any]]]
"""For each colour, the x and the y of pairs of points."""

_KEY_INK = "#808080"
_LIGHTEST = 110
"""Out of 255. A line may be faded too, and a pale one would then vanish on white."""


class LineageLines(pg.PlotCurveItem):  # type: ignore[misc]
    """One kind of line. Its entry in the legend is grey, since only its weight and dashes tell the kind."""

    def __init__(self, name: str | None, opacity: int = 255, **style: Any) -> None:
        ink = QColor(_KEY_INK)
        ink.setAlpha(opacity)
        super().__init__(pen=pg.mkPen(ink, **style), connect="pairs", name=name)
        self._opacity, self._style = opacity, style
        self._strokes: list[tuple[Any, Any]] = []

    def set_segments(self, segments: Segments) -> None:
        self._strokes = []
        for colour, (x, y) in segments.items():
            ink = legible(QColor(*colour).name(), _LIGHTEST)
            ink.setAlpha(self._opacity)
            self._strokes.append((pg.mkPen(ink, **self._style), pg.arrayToQPath(x, y, connect="pairs")))
        self.setData(*(np.concatenate([[], *(points[axis] for points in segments.values())]) for axis in (0, 1)))

    def paint(self, painter: QPainter, *_: object) -> None:
        for pen, path in self._strokes:
            painter.setPen(pen)
            painter.drawPath(path)
