"""Graphs and words for a film: pale on a clear ground, with sizes in pixels."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Sheet
from numpy.typing import NDArray

from workbench.analysis.figures.drawing import draw_marks, set_axes, slant_crowded_ticks, styled, texts_of
from workbench.analysis.figures.lettering import SMALL_POINTS, TEXT_POINTS, printable, width_of, wrapped
from workbench.analysis.figures.marks import Graph, Heat

Pixels = NDArray[np.uint8]
"""Red, green, blue and opacity, indexed [y, x]."""

_POINTS_PER_INCH = 72
_PALE = {
    **dict.fromkeys(("text.color", "axes.labelcolor"), "white"),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), "#d0d0d0"),
    **dict.fromkeys(("figure.facecolor", "axes.facecolor"), "none"),
    "axes.labelsize": SMALL_POINTS,
    "axes.labelpad": 2,
}
GRAPH_POINTS = 176, 108
# The margins are fixed, so that the axes stand still while their numbers change.
_LEFT, _RIGHT, _BOTTOM, _TOP = 34, 12, 24, 17
_LABEL_ROOM, _COLOUR_BAR_ROOM, _LEGEND_ROW = 9, 16, 9.5
_LEGEND_COLUMNS = 2
_LINE_SPACING = 1.3


class DrawnGraph(NamedTuple):
    whole: Pixels
    bare: Pixels
    """The same with no marks, so that they can be uncovered little by little."""
    span: tuple[float, float]
    """The columns of pixels at which the x axis begins and ends."""
    rows: tuple[float, float]
    """The top and the bottom of the axes."""


def _pixels(sheet: Sheet) -> Pixels:
    canvas: Any = sheet.canvas
    canvas.draw()
    return np.array(canvas.buffer_rgba())


def _shortened(text: str, room: float, points: float) -> str:
    text = printable(text).replace("\n", " ")
    while len(text) > 2 and width_of(text, points) > room:
        text = text[:-2] + "…"
    return text


def _add_legend(sheet: Sheet, entries: Sequence[tuple[Artist, str]]) -> None:
    room = GRAPH_POINTS[0] / min(len(entries), _LEGEND_COLUMNS) - 4 * SMALL_POINTS
    samples, names = [sample for sample, _ in entries], [_shortened(name, room, SMALL_POINTS) for _, name in entries]
    sheet.legend(samples, names, loc="upper left", ncols=_LEGEND_COLUMNS, borderaxespad=0.8)


def drawn_graph(graph: Graph, width: int, *, with_bare: bool) -> DrawnGraph:
    """At this width in pixels. Its legend, or else its title, stands above it."""
    across, down = GRAPH_POINTS
    with styled(texts_of([graph]), _PALE):
        sheet = Sheet((across / _POINTS_PER_INCH, down / _POINTS_PER_INCH), dpi=_POINTS_PER_INCH * width / across)
        FigureCanvasAgg(sheet)
        named = [mark for mark in graph.marks if mark.label and not isinstance(mark, Heat)]
        left = _LEFT + (_LABEL_ROOM if graph.axes[1].label else 0) if graph.axes[1].ticks != {} else _RIGHT
        right = _RIGHT + (_COLOUR_BAR_ROOM if any(isinstance(mark, Heat) for mark in graph.marks) else 0)
        top = _TOP + _LEGEND_ROW * max(0, math.ceil(len(named) / _LEGEND_COLUMNS) - 1)
        axes = sheet.add_axes((left / across, _BOTTOM / down, 1 - (left + right) / across, 1 - (_BOTTOM + top) / down))
        artists = draw_marks(graph, axes)
        set_axes(graph, axes, across)
        if graph.axes[1].ticks is None:
            axes.yaxis.set_major_locator(ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        if graph.axes[0].ticks is None:
            axes.xaxis.set_major_locator(ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        slant_crowded_ticks(graph.axes[0], axes)
        if named:
            pairs = zip(artists, graph.marks, strict=True)
            _add_legend(sheet, [(artist, mark.label) for artist, mark in pairs if artist and mark in named])
        else:
            sheet.text(6 / across, 1 - 12 / down, _shortened(graph.title, across - 12, TEXT_POINTS))
        whole = bare = _pixels(sheet)
        if with_bare:
            for artist in (*axes.lines, *axes.collections):
                artist.set_visible(False)
            bare = _pixels(sheet)
    return DrawnGraph(whole, bare, (axes.bbox.x0, axes.bbox.x1), (len(whole) - axes.bbox.y1, len(whole) - axes.bbox.y0))


def drawn_words(text: str, height: float, room: float) -> Pixels:
    """White, in letters of this height, and in centred lines that are at most `room` wide."""
    with styled([text], _PALE):
        lines = wrapped(text, room, height).split("\n")
        pitch = _LINE_SPACING * height
        size = math.ceil(max(width_of(line, height) for line in lines) + height / 2), math.ceil(pitch * len(lines))
        sheet = Sheet((size[0] / _POINTS_PER_INCH, size[1] / _POINTS_PER_INCH), dpi=_POINTS_PER_INCH)
        FigureCanvasAgg(sheet)
        for number, line in enumerate(lines):
            sheet.text(0.5, 1 - (number * pitch + height) / size[1], line, fontsize=height, ha="center")
        return _pixels(sheet)
