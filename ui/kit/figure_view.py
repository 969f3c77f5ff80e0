"""Shows a figure in a panel, as it would be saved. It draws lines, bands, points, rules and labels."""

from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QWidget

from workbench.analysis.figures import GREY, Axis, Band, Figure, Graph, Label, Line, Mark, Points, Rule
from workbench.runs.series import envelope

from .plots import Plot
from .widgets import ShrinkingLabel, column, label, row, scroller

_FAINT, _PALE = 80, 55
"""The opacities of a faint mark and of a band, out of 255."""
_MOST_COLUMNS = 600
"""A longer curve is cut down to its extremes in so many columns."""
_LEAST_WIDTH = 200
_SYMBOLS = {"circle": "o", "ring": "o", "cross": "x", "diamond": "d", "square": "s", "triangle": "t1"}


def _colour(name: str, opacity: int = 255) -> QColor:
    colour = QColor(name)
    colour.setAlpha(opacity)
    return colour


def _thinned(x: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    return envelope(x, y, (-np.inf, np.inf), _MOST_COLUMNS)


def _placed(axis: Axis, values: ArrayLike) -> NDArray[Any]:
    numbers = np.asarray(values, float)
    return np.log10(numbers) if axis.log else numbers


class GraphView(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.item.setMouseEnabled(x=False, y=False)
        self.setMinimumWidth(_LEAST_WIDTH)
        self._x = self._y = Axis("")

    def draw(self, graph: Graph) -> None:
        self.item.clear()
        self._x, self._y = graph.axes
        # One item for all the runs of a colour is drawn far sooner than one for each.
        for colour, marks in groupby(graph.marks, lambda mark: isinstance(mark, Line) and mark.faint and mark.colour):
            if colour:
                self._draw_faint_lines([mark for mark in marks if isinstance(mark, Line)], colour)
            else:
                for mark in marks:
                    self._draw(mark)
        # A dock is low, so a title takes no line of its own.
        self.name_axes(f"{self._x.label}, with {graph.title}" if graph.title else self._x.label, self._y.label)
        self.item.getAxis("left").resizeEvent()  # which centres its new name
        self._scale_axes()

    def _scale_axes(self) -> None:
        box = self.item.getViewBox()
        for side, name, axis in (("bottom", "x", self._x), ("left", "y", self._y)):
            self.item.getAxis(side).setLogMode(axis.log)
            self.item.getAxis(side).setTicks(None if axis.ticks is None else [list(axis.ticks.items())])
            first, last = axis.range
            if name == "y":
                box.invertY(first is not None and last is not None and first > last)
            if first is None or last is None:
                box.enableAutoRange(axis=name)
            else:
                box.setRange(**{f"{name}Range": _placed(axis, sorted((first, last))).tolist()}, padding=0)

    def _draw_faint_lines(self, lines: Sequence[Line], colour: str) -> None:
        parts = [_thinned(_placed(self._x, line.x), _placed(self._y, line.y)) for line in lines]
        x, y = (np.concatenate([np.append(part[axis], np.nan) for part in parts]) for axis in (0, 1))
        self.item.addItem(pg.PlotCurveItem(x, y, pen=pg.mkPen(_colour(colour, _FAINT)), connect="finite"))

    def _draw(self, mark: Mark) -> None:
        if isinstance(mark, Line):
            x, y = _thinned(_placed(self._x, mark.x), _placed(self._y, mark.y))
            self.item.plot(x, y, pen=pg.mkPen(mark.colour, width=2), connect="finite", name=mark.label)
        elif isinstance(mark, Band):
            self._draw_band(mark)
        elif isinstance(mark, Points):
            self._draw_points(mark)
        elif isinstance(mark, Rule):
            place, angle = (mark.y, 0) if mark.x is None else (mark.x, 90)
            self.item.addItem(pg.InfiniteLine(place, angle, pen=mark.colour))
        elif isinstance(mark, Label):
            words = pg.TextItem(mark.text, color=GREY, anchor=(0.5, 1))
            words.setPos(float(_placed(self._x, mark.x)), float(_placed(self._y, mark.y)))
            self.item.addItem(words)

    def _draw_band(self, band: Band) -> None:
        x, low, high = _placed(self._x, band.x), _placed(self._y, band.low), _placed(self._y, band.high)
        known = np.flatnonzero(np.isfinite(low + high))
        for stretch in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            if len(stretch) > 1:
                kept = np.append(stretch[: -1 : 1 + len(stretch) // _MOST_COLUMNS], stretch[-1])
                edges = [pg.PlotCurveItem(x[kept], y[kept], pen=None) for y in (low, high)]
                self.item.addItem(pg.FillBetweenItem(*edges, brush=_colour(band.colour, _PALE)))

    def _draw_points(self, points: Points) -> None:
        x, y = _placed(self._x, points.x), _placed(self._y, points.y)
        known = np.isfinite(x + y)
        colours = np.array(points.colours or [points.colour] * len(x))
        for name, axis, interval in (("x", self._x, points.x_interval), ("y", self._y, points.y_interval)):
            if interval is not None:
                low, high = (_placed(axis, end) for end in interval)
                for colour in set(colours.tolist()):
                    own = known & (colours == colour) & np.isfinite(low + high)
                    along = np.column_stack([low[own], high[own]]).ravel()
                    ends = (along, np.repeat(y[own], 2)) if name == "x" else (np.repeat(x[own], 2), along)
                    self.item.addItem(pg.PlotCurveItem(*ends, pen=pg.mkPen(colour, width=2), connect="pairs"))
        opacity, size = _FAINT if points.faint else 255, 2 * float(np.max(points.size))
        brushes = [_colour(colour, opacity) for colour in colours[known]]
        dots = pg.ScatterPlotItem(
            x[known], y[known], pen=None, symbol=_SYMBOLS[points.symbol], size=size, brush=brushes
        )
        self.item.addItem(dots)


def _key_of(graphs: Sequence[Graph]) -> str:
    """As rich text. Marks with one label and one colour share an entry."""
    entries = {
        (mark.label, mark.colour): "×" if isinstance(mark, Points) and mark.symbol == "cross" else "●"
        for graph in graphs
        for mark in graph.marks
        if mark.label
    }
    lines = (f'<b style="color: {colour}">{sign}</b> {escape(name)}' for (name, colour), sign in entries.items())
    return "<br>".join(lines)


class FigureView(QWidget):
    """Its graphs stand side by side, after one key and above its note."""

    double_clicked = Signal(int, float, float)
    """With the graph's place, and the x and y in its own units."""

    def __init__(self) -> None:
        super().__init__()
        self.graphs: list[GraphView] = []
        self.note, self.instead = ShrinkingLabel(), label(wraps=True)
        self.instead.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.key, holder, area = QLabel(), QWidget(), scroller()
        self.key.setTextFormat(Qt.TextFormat.RichText)
        self._row = row(self.key, (self.instead, 1))
        holder.setLayout(self._row)
        area.setWidget(holder)
        self.setLayout(column((area, 1), self.note, margin=0))

    def draw(self, figure: Figure | str) -> None:
        """Or says why there is none."""
        graphs = () if isinstance(figure, str) else figure.graphs
        self.instead.setText(figure if isinstance(figure, str) else "")
        self.instead.setVisible(isinstance(figure, str))
        self.note.setText("" if isinstance(figure, str) else figure.note)
        self.key.setText(_key_of(graphs))
        while len(self.graphs) < len(graphs):
            self._add_graph()
        for place, view in enumerate(self.graphs):
            view.setVisible(place < len(graphs))
        for view, graph in zip(self.graphs, graphs, strict=False):
            view.draw(graph)

    def _add_graph(self) -> None:
        view, place = GraphView(), len(self.graphs)
        view.graph.scene().sigMouseClicked.connect(lambda event: self._click(place, event))
        self.graphs.append(view)
        self._row.addWidget(view, 1)

    def _click(self, place: int, event: Any) -> None:
        box = self.graphs[place].item.getViewBox()
        if event.double() and box.sceneBoundingRect().contains(event.scenePos()):
            point = box.mapSceneToView(event.scenePos())
            self.double_clicked.emit(place, point.x(), point.y())
