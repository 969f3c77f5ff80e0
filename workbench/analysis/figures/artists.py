"""Draws each kind of mark on Matplotlib's axes, always as vectors."""

import colorsys
from collections.abc import Sequence
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib import colors, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from numpy.typing import ArrayLike, NDArray

from workbench.analysis.figures.lettering import SMALL_POINTS, number, printable
from workbench.analysis.figures.marks import Area, Arrows, Band, Bars, Heat, Label, Line, Mark, Points, Rule, Segments

_LINE_POINTS, _THIN_POINTS = 1.2, 0.5
_FAINT, _BAND_OPACITY = 0.4, 0.22
_LIGHTEST_INK = 0.65
_SYMBOLS = {"circle": "o", "ring": "o", "cross": "X", "diamond": "D", "square": "s", "triangle": "^"}
_SIDES = {
    # the offset in points, and the side of the text that is put there
    "centre": ((0, 0), "center", "center"),
    "above": ((0, 3), "center", "bottom"),
    "below": ((0, -3), "center", "top"),
    "left": ((-3, 0), "right", "center"),
    "right": ((3, 0), "left", "center"),
}


def _numbers(values: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(values, float)


def _ink(colour: str) -> tuple[float, float, float]:
    """A line in one of the map's palest colours would vanish on paper, so it gets a darker shade of the same hue."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*colors.to_rgb(colour))
    return colorsys.hls_to_rgb(hue, min(lightness, _LIGHTEST_INK), saturation)


def _inks(mark: Mark, each: Sequence[str] | None) -> list[tuple[float, float, float]]:
    return [_ink(mark.colour)] if each is None else [_ink(colour) for colour in each]


def _stroke(mark: Line | Segments) -> dict[str, Any]:
    return {
        "linestyle": mark.dashes,
        "linewidth": _THIN_POINTS if mark.faint else _LINE_POINTS,
        "alpha": _FAINT if mark.faint else 1,
    }


@singledispatch
def draw_mark(mark: Mark, axes: Axes) -> Artist | None:
    """Gives what stands for the mark in a legend, if anything can."""
    raise TypeError(f"{type(mark).__name__} is not a mark that can be drawn")


@draw_mark.register
def _line(mark: Line, axes: Axes) -> Artist:
    x, y, ink = _numbers(mark.x), _numbers(mark.y), _ink(mark.colour)
    (line,) = axes.plot(x, y, color=ink, drawstyle="steps-post" if mark.steps else "default", **_stroke(mark))
    # A value between two gaps has no line to lie on.
    known = np.pad(np.isfinite(y), 1)
    if (alone := known[1:-1] & ~known[:-2] & ~known[2:]).any():
        axes.plot(x[alone], y[alone], ".", color=ink, markersize=2 * line.get_linewidth(), alpha=line.get_alpha())
    return line


@draw_mark.register
def _band(mark: Band, axes: Axes) -> Artist:
    x, low, high = map(_numbers, (mark.x, mark.low, mark.high))
    return axes.fill_between(x, low, high, facecolor=_ink(mark.colour), alpha=_BAND_OPACITY, linewidth=0)


@draw_mark.register
def _area(mark: Area, axes: Axes) -> Artist:
    x, low, high = map(_numbers, (mark.x, mark.low, mark.high))
    if mark.hatched:
        return axes.fill_between(x, low, high, facecolor="white", edgecolor=mark.colour, hatch="//////", linewidth=0)
    return axes.fill_between(x, low, high, facecolor=mark.colour, linewidth=0)


@draw_mark.register
def _points(mark: Points, axes: Axes) -> Artist:
    x, y, inks = _numbers(mark.x), _numbers(mark.y), _inks(mark, mark.colours)
    opacity, symbol, hollow = _FAINT if mark.faint else 1, _SYMBOLS[mark.symbol], mark.symbol == "ring"
    if mark.x_interval:
        low, high = map(_numbers, mark.x_interval)
        axes.hlines(y, low, high, colors=inks, linewidth=_LINE_POINTS, alpha=opacity)
    if mark.y_interval:
        low, high = map(_numbers, mark.y_interval)
        axes.vlines(x, low, high, colors=inks, linewidth=_LINE_POINTS, alpha=opacity)
    if len(x):
        style = {"facecolors": "white" if hollow else inks, "edgecolors": inks, "linewidths": 0.8 if hollow else 0}
        axes.scatter(x, y, _numbers(mark.size) ** 2, marker=symbol, alpha=opacity, **style)  # type: ignore[arg-type]
    ink = _ink(mark.colour)
    face = "white" if hollow else ink
    return Line2D([], [], linestyle="", marker=symbol, ms=4, mfc=face, mec=ink, mew=0.8 if hollow else 0, alpha=opacity)


@draw_mark.register
def _bars(mark: Bars, axes: Axes) -> Artist:
    left, right, bottom, height = np.broadcast_arrays(*map(_numbers, (mark.left, mark.right, mark.bottom, mark.height)))
    top = bottom + height
    corners = np.transpose([(left, bottom), (left, top), (right, top), (right, bottom)], (2, 0, 1))
    bars = PolyCollection(list(corners), facecolors=mark.colours or mark.colour, edgecolors="white", linewidths=0.2)
    bars.sticky_edges.y.append(0)
    axes.add_collection(bars)
    return Patch(facecolor=mark.colour)


@draw_mark.register
def _segments(mark: Segments, axes: Axes) -> Artist:
    pairs = list(_numbers(mark.ends).reshape(-1, 2, 2))
    stroke: dict[str, Any] = _stroke(mark) | {"linewidth": _THIN_POINTS if mark.faint else 0.8}
    axes.add_collection(LineCollection(pairs, colors=_inks(mark, mark.colours), **stroke))
    return Line2D([], [], color=_ink(mark.colour), **stroke)


@draw_mark.register
def _arrows(mark: Arrows, axes: Axes) -> Artist:
    pairs = _numbers(mark.ends).reshape(-1, 2, 2)
    widths, inks = np.broadcast_to(_numbers(mark.widths), len(pairs)), _inks(mark, mark.colours)
    for place, ((x0, y0), (x1, y1)) in enumerate(pairs.tolist()):
        arrow = FancyArrowPatch(
            (x0, y0),
            (x1, y1),
            arrowstyle=f"-|>,head_length={3 + widths[place]},head_width={1.2 + widths[place] / 2}",
            connectionstyle="arc3,rad=0.12",
            joinstyle="miter",
            shrinkA=mark.gap,
            shrinkB=mark.gap,
            linewidth=widths[place],
            color=inks[place % len(inks)],
        )
        axes.add_artist(arrow)
    axes.update_datalim(pairs.reshape(-1, 2))
    return Line2D([], [], color=_ink(mark.colour), linewidth=_LINE_POINTS)


@draw_mark.register
def _heat(mark: Heat, axes: Axes) -> None:
    values, x, y = _numbers(mark.values), _numbers(mark.x_edges), _numbers(mark.y_edges)
    across, up = np.nonzero(np.isfinite(values) & ((values > 0) | (not mark.log)))
    shown = values[across, up]
    low, high = mark.range or ((shown.min(), shown.max()) if len(shown) else (1, 1))
    scale = (colors.LogNorm if mark.log else colors.Normalize)(low, high if high > low else low + (abs(low) or 1))
    left, right, bottom, top = x[across], x[across + 1], y[up], y[up + 1]
    corners = np.transpose([(left, bottom), (left, top), (right, top), (right, bottom)], (2, 0, 1))
    ramp = colors.LinearSegmentedColormap.from_list("", list(mark.ramp)) if mark.ramp else "viridis"
    # An edge in each square's own colour hides the seams that viewers draw between them.
    squares = PolyCollection(list(corners), array=shown, cmap=ramp, norm=scale, edgecolors="face", linewidths=0.2)
    axes.add_collection(squares)
    axes.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]))
    key = axes.figure.colorbar(squares, ax=axes, label=printable(mark.label), aspect=25, pad=0.02)
    write_numbers(key.long_axis, log=mark.log)
    assert key.solids is not None
    key.solids.set(rasterized=False, edgecolor="face")


@draw_mark.register
def _rule(mark: Rule, axes: Axes) -> Artist:
    style: dict[str, Any] = {"color": _ink(mark.colour), "linestyle": mark.dashes, "linewidth": 0.6}
    if mark.x is not None:
        return axes.axvline(mark.x, **style)
    assert mark.y is not None
    return axes.axhline(mark.y, **style)


@draw_mark.register
def _label(mark: Label, axes: Axes) -> Artist:
    offset, across, up = _SIDES[mark.side]
    ground = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
    return axes.annotate(
        printable(mark.text),
        (mark.x, mark.y),
        offset,
        textcoords="offset points",
        horizontalalignment=across,
        verticalalignment=up,
        color=mark.colour,
        fontsize=SMALL_POINTS,
        bbox=ground if mark.boxed else None,
    )


def write_numbers(axis: Any, *, log: bool) -> None:
    """Matplotlib's own labels for powers of ten are formulas, which are switched off for the sake of users' text."""
    axis.set_major_formatter(ticker.FuncFormatter(number))
    axis.set_minor_formatter(ticker.NullFormatter())
    if log:
        low, high = sorted(axis.get_view_interval())
        if high < 4 * low:
            axis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10]))
        elif high < 300 * low:
            axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
