"""Shows diagrams of flows in the window, and describes them as a figure."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.analysis.figures import GREY, Area, Axis, Bars, Figure, Graph, Label, Mark, Points, hex_colour

from .sankey import Dot, Drawing, Lettering, PlacedNode, Ribbon, Sankey, Words, amount_in_words, drawn
from .widgets import tooltip

_RIBBON_OPACITY, _POINTED_OPACITY, _OTHERS_OPACITY = 0.55, 0.9, 0.15
_LEAST_LINES_ACROSS, _LEAST_LINES_DOWN = 23, 9
"""The room that one diagram needs, in lines of text."""
_USUAL_LINES_DOWN = 12


def paint_dots(painter: QPainter, dots: Sequence[Dot]) -> None:
    for dot in dots:
        painter.setPen(QColor(dot.colour).darker(170) if dot.radius > 2 else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(dot.colour))
        painter.drawEllipse(QPointF(dot.x, dot.y), dot.radius, dot.radius)


def _outline(ribbon: Ribbon) -> QPolygonF:
    x, y = np.append(ribbon.x, ribbon.x[::-1]), np.append(ribbon.top, ribbon.top[::-1] + ribbon.width)
    return QPolygonF([QPointF(*point) for point in zip(x.tolist(), y.tolist(), strict=True)])


class SankeyView(QWidget):
    """The diagrams stand side by side if there is room. Pointing at a node or a ribbon picks it out."""

    chosen = Signal(object)
    """With the subject of the node that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.sankeys: Sequence[Sankey] = ()
        self.drawing = Drawing()
        self._pointer: QPointF | None = None
        self.setMouseTracking(True)
        self._lay_out()

    def sizeHint(self) -> QSize:
        return QSize(2 * _LEAST_LINES_ACROSS, _USUAL_LINES_DOWN) * self.fontMetrics().height()

    def show_sankeys(self, sankeys: Sequence[Sankey]) -> None:
        self.sankeys = sankeys
        self._lay_out()

    def _lay_out(self) -> None:
        metrics, count = self.fontMetrics(), len(self.sankeys)
        across = self.width() >= count * _LEAST_LINES_ACROSS * metrics.height()
        self.setMinimumHeight(_LEAST_LINES_DOWN * metrics.height() * (1 if across else count))
        size = self.width(), max(self.height(), self.minimumHeight())
        self.drawing = drawn(self.sankeys, size, Lettering(metrics.height(), metrics.horizontalAdvance), across=across)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _at(self, point: QPointF | None) -> PlacedNode | Ribbon | None:
        if point is None:
            return None
        nodes = (node for node in self.drawing.nodes if node.reach.holds(point.x(), point.y()))
        ribbons = (ribbon for ribbon in reversed(self.drawing.ribbons) if ribbon.holds(point.x(), point.y()))
        return next(nodes, None) or next(ribbons, None)

    def paintEvent(self, event: QPaintEvent) -> None:
        pointed = self._at(self._pointer)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for ribbon in self.drawing.ribbons:
                opacity = _POINTED_OPACITY if pointed in (ribbon, *ribbon.ends) else _OTHERS_OPACITY
                painter.setOpacity(opacity if pointed else _RIBBON_OPACITY)
                painter.setBrush(QColor(ribbon.colour))
                painter.drawPolygon(_outline(ribbon))
            painter.setOpacity(1)
            for placed in self.drawing.nodes:
                painter.setBrush(QColor(placed.node.colour))
                painter.drawRoundedRect(QRectF(QPointF(*placed.bar[:2]), QPointF(*placed.bar[2:])), 2, 2)
            paint_dots(painter, self.drawing.dots)
            for words in self.drawing.words:
                self._paint_words(painter, words)

    def _paint_words(self, painter: QPainter, words: Words) -> None:
        font, palette = QFont(self.font()), self.palette()
        font.setBold(words.style == "heading")
        painter.setFont(font)
        width, height = painter.fontMetrics().horizontalAdvance(words.text), painter.fontMetrics().height()
        left = words.x - {"left": width, "centre": width / 2, "right": 0}[words.side]
        box = QRectF(left, words.y - height / 2, width, height)
        if words.style == "boxed":
            ground = palette.base().color()
            ground.setAlpha(225)
            painter.setPen(QColor(words.rim))
            painter.setBrush(ground)
            painter.drawRoundedRect(box.adjusted(-5, 0, 5, 0), height / 2, height / 2)
        painter.setPen((palette.placeholderText() if words.style == "faint" else palette.text()).color())
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, words.text)

    def _subject_at(self, point: QPointF) -> object:
        pointed = self._at(point)
        return pointed.node.subject if isinstance(pointed, PlacedNode) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._at(event.position()) is not self._at(self._pointer):
            self.update()
        self._pointer = event.position()
        can_choose = self._subject_at(self._pointer) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if can_choose else Qt.CursorShape.ArrowCursor)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (subject := self._subject_at(event.position())) is not None:
            self.chosen.emit(subject)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            pointed = self._at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(pointed.tip) if pointed else "", self)
            return True
        return super().event(event)


# A figure is laid out in points, for its text of 7 points.
_PRINT = Lettering(9.5, lambda text: 4.1 * len(text))
_PRINT_SIZE = 390, 185
_MILLIMETRES_PER_POINT = 25.4 / 72
_NOTE_MILLIMETRES = 12


def _on_paper(colour: str) -> str:
    return hex_colour(255 - _RIBBON_OPACITY * (255 - np.array(list(bytes.fromhex(colour[1:])))))


def _graph(sankey: Sankey, title: str) -> Graph:
    drawing = drawn([sankey], _PRINT_SIZE, _PRINT, across=True)
    marks: list[Mark] = [
        Area(ribbon.x, ribbon.top, ribbon.top + ribbon.width, colour=_on_paper(ribbon.colour))
        for ribbon in sorted(drawing.ribbons, key=lambda ribbon: -ribbon.width)
    ]
    for (left, top, right, bottom), colour in ((placed.bar, placed.node.colour) for placed in drawing.nodes):
        marks.append(Bars([left], [right], [bottom - top], bottom=top, colour=colour))
    if drawing.dots:
        xs, ys, radii, colours = zip(*drawing.dots, strict=True)
        marks.append(Points(xs, ys, size=2 * np.array(radii), colours=colours))
    for x, y, text, side, style, _ in drawing.words:
        # A label keeps its own distance from its place.
        place = x + {"left": 3, "centre": 0, "right": -3}[side]
        ink = GREY if style == "faint" else "#000000"
        marks.append(Label(place, y, text, side=side, colour=ink, boxed=style == "boxed"))
    across, down = _PRINT_SIZE
    return Graph(Axis("", range=(0, across), ticks={}), Axis("", range=(down, 0), ticks={}), marks, title)


def sankey_figure(sankeys: Sequence[Sankey], title: str) -> Figure:
    """Its data are the links, a row for each."""
    links = [(sankey, link) for sankey in sankeys for link in sankey.links]
    data = {
        "source": np.array([link.source.label for _, link in links], str),
        "target": np.array([link.target.label for _, link in links], str),
        "amount": np.array([link.amount for _, link in links], float),
        "unit": np.array([sankey.unit for sankey, _ in links], str),
    }
    totals = [f"{amount_in_words(sum(one.amounts(0).values()))} {one.unit}" for one in sankeys if one.links]
    note = f"A ribbon's width is its amount, and a percentage is of its column. n = {', and '.join(totals) or 0}."
    graphs = [_graph(sankey, "" if place else title) for place, sankey in enumerate(sankeys)]
    width, height = (side * _MILLIMETRES_PER_POINT for side in _PRINT_SIZE)
    return Figure(graphs, data, note, round(len(graphs) * height + _NOTE_MILLIMETRES), round(width + 2))
