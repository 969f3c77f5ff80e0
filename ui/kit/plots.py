"""What the plots have in common: their look, and a drag that marks a range."""

import math
from collections.abc import Callable
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QGraphicsRectItem, QWidget

from workbench.analysis.figures import CURVE_COLOURS as CURVE_COLOURS

from .log_axis import LogAxis
from .widgets import column

pg.setConfigOptions(exitCleanup=False)  # it would touch plots that Qt has already deleted

_LEGEND_WIDTH, _LEGEND_ROWS, _SWATCH_WIDTH = 370, 3, 34


def legible(colour: str, lightest: int = 165) -> QColor:
    """Neither so light nor so dark that it vanishes in one of the themes."""
    own = QColor(colour)
    return QColor.fromHsl(own.hslHue(), own.hslSaturation(), min(max(own.lightness(), 85), lightest))


def curve_pen(number: int, colour: str | None = None, **style: Any) -> Any:
    """One pixel wide: Qt draws wider lines far more slowly."""
    dashes = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashDotLine)[number // len(CURVE_COLOURS) % 2]
    return pg.mkPen(
        legible(colour) if colour else CURVE_COLOURS[number % len(CURVE_COLOURS)], **{"style": dashes} | style
    )


class Plot(QWidget):
    """A pyqtgraph plot that follows the theme. Draw on `item`, which is its PlotItem."""

    def __init__(self, view_box: Any = None) -> None:
        super().__init__()
        self.graph = pg.PlotWidget(viewBox=view_box, axisItems={"left": LogAxis("left")}, enableMenu=False)
        self.item = self.graph.getPlotItem()
        self.item.hideButtons()
        self.item.layout.setContentsMargins(2, 8, 12, 2)
        self._axes = [self.item.getAxis(side) for side in ("left", "bottom")]
        for axis in self._axes:
            axis.enableAutoSIPrefix(False)
        self.setLayout(column(self.graph, margin=0))
        self.setMinimumSize(150, 110)
        self._follow_theme()

    def name_axes(self, x: str, y: str) -> None:
        """The names are plain text."""
        self.item.setLabel("bottom", escape(x))
        self.item.setLabel("left", escape(y))

    def add_legend(self) -> None:
        """It lists the curves that are added from now on with a `name`."""
        self.item.addLegend(offset=(6, 2), verSpacing=-8)
        self._follow_theme()

    def place_legend(self) -> None:
        """Above the plot, where it hides nothing, if a few rows of a narrow dock hold it. One entry needs no legend."""
        legend, box = self.item.legend, self.item.getViewBox()
        widths = [self.fontMetrics().horizontalAdvance(name.text) + _SWATCH_WIDTH for _, name in legend.items]
        columns = max(1, len(widths) if sum(widths) <= _LEGEND_WIDTH else _LEGEND_WIDTH // max(widths))
        rows = math.ceil(len(widths) / columns)
        above = len(widths) > 1 and rows <= _LEGEND_ROWS
        legend.setVisible(len(widths) > 1)
        legend.setColumnCount(math.ceil(len(widths) / rows) if above else 1)
        legend.layout.setContentsMargins(*[0 if above else 9] * 4)
        legend.adjustSize()
        legend.setParentItem(self.item if above else box)
        legend.anchor(*[(1, 0) if above else (0, 0)] * 2, (-8, 2) if above else (6, 2))
        self.item.layout.setContentsMargins(2, legend.height() + 4 if above else 8, 12, 2)

    def add_key(self, image: Any) -> Any:
        """A colour bar for the image."""
        key = pg.ColorBarItem(colorMap="viridis", interactive=False, width=12)
        key.setImageItem(image, insert_in=self.item)
        self._axes += key.getAxis("left"), key.getAxis("right")
        self._follow_theme()
        return key

    def _follow_theme(self) -> None:
        palette = QApplication.palette()
        ink = palette.text().color()
        self.graph.setBackground(palette.base().color())
        for axis in self._axes:
            axis.setPen(palette.placeholderText().color())
            axis.setTextPen(ink)
        if legend := self.item.legend:
            legend.setLabelTextColor(ink)
            legend.setBrush(f"{palette.base().color().name()}c0")
            for _, name in legend.items:
                name.setText(name.text)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._follow_theme()


class MarkingBox(pg.ViewBox):  # type: ignore[misc]
    """A plot area in which a drag marks a rectangle, or a band of its whole height."""

    def __init__(self, marked: Callable[[QRectF, bool], None], *, band: bool) -> None:
        super().__init__(enableMouse=False, enableMenu=False)
        self._marked, self._band = marked, band
        self.dragging = False
        self.mark = QGraphicsRectItem()
        self.mark.setBrush(pg.mkBrush(230, 159, 0, 70))
        self.mark.setPen(pg.mkPen("#E69F00"))
        self.mark.setZValue(10)
        self.mark.hide()
        self.addItem(self.mark, ignoreBounds=True)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        area = QRectF(QPointF(self.mapToView(event.buttonDownPos())), QPointF(self.mapToView(event.pos()))).normalized()
        if self._band:
            area.setTop(self.viewRange()[1][0])
            area.setBottom(self.viewRange()[1][1])
        self.mark.setRect(area)
        self.mark.show()
        self.dragging = not event.isFinish()
        if event.isFinish():
            self._marked(area, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseClickEvent(self, event: Any) -> None:
        self.mark.hide()
