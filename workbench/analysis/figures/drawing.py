"""Lays out a figure with Matplotlib: its axes, titles, legends and note. It uses no window, and none of pyplot."""

import io
import math
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import matplotlib.style
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure as Sheet
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from workbench.analysis.figures.artists import draw_mark, write_numbers
from workbench.analysis.figures.lettering import SMALL_POINTS, TEXT_POINTS, families_for, printable, width_of, wrapped
from workbench.analysis.figures.marks import Axis, Graph, Label
from workbench.errors import InputError

_POINTS_PER_INCH = 72
_STYLE = {
    "text.parse_math": False,  # so that a name such as $5 or $10 is not taken for a formula
    "pdf.fonttype": 42,  # TrueType, which journals accept and editors can change
    "svg.fonttype": "none",
    "svg.hashsalt": "microcosm",  # with no date either, the same figure is the same file
    "text.hinting": "no_hinting",  # so that words are as wide in the file as when they were laid out
    "font.size": TEXT_POINTS,
    "axes.titlesize": TEXT_POINTS,
    "axes.titlelocation": "left",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.xmargin": 0.02,
    "hatch.linewidth": 0.5,
    "legend.fontsize": SMALL_POINTS,
    "legend.title_fontsize": TEXT_POINTS,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0.6,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "legend.labelspacing": 0.35,
    **{f"{axis}tick.labelsize": SMALL_POINTS for axis in "xy"},
    **{f"{axis}tick.{kind}.width": 0.6 for axis in "xy" for kind in ("major", "minor")},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
}
_LEGEND_ENTRY_POINTS = (1.6 + 0.5 + 1.2) * SMALL_POINTS
"""What an entry takes beside its words: the sample, and the gaps on both sides of them."""
_FILES: dict[str, tuple[Any, dict[str, None]]] = {
    "pdf": (FigureCanvasPdf, {"CreationDate": None}),
    "svg": (FigureCanvasSVG, {"Date": None}),
    "png": (FigureCanvasAgg, {}),
}
_SMALLEST_GRAPH_POINTS = 30
_MARGIN_POINTS = 4
_MOST_LAYOUTS = 4

_drawing = threading.Lock()
"""Matplotlib's settings are global."""


@contextmanager
def styled(texts: Iterable[str], changes: Mapping[str, Any] | None = None) -> Iterator[None]:
    """For drawing these texts. The user's own Matplotlib settings have no effect within, and are left as they were."""
    with _drawing:
        style = {**_STYLE, **(changes or {}), "font.family": families_for(texts)}
        with matplotlib.style.context(["default", style]), warnings.catch_warnings():
            # A layout that does not fit is refused later, and an empty logarithmic axis is drawn empty.
            warnings.filterwarnings("ignore", "constrained_layout not applied|Data has no positive values")
            yield


def draw(graphs: Sequence[Graph], note: str, kind: str, inches: tuple[float, float], dpi: int) -> bytes:
    """The contents of the file."""
    with styled([note, *texts_of(graphs)]):
        sheet = _laid_out(graphs, note, inches)
        canvas, metadata = _FILES[kind]
        canvas(sheet).print_figure(contents := io.BytesIO(), format=kind, dpi=dpi, metadata=metadata)
    return contents.getvalue()


def texts_of(graphs: Sequence[Graph]) -> Iterator[str]:
    for graph in graphs:
        yield graph.title
        for axis in graph.axes:
            yield from (axis.label, *(axis.ticks or {}).values())
        yield from (mark.text if isinstance(mark, Label) else mark.label for mark in graph.marks)


def _laid_out(graphs: Sequence[Graph], note: str, inches: tuple[float, float]) -> Sheet:
    # At 72 dots to the inch, every length below is in points.
    layout = ConstrainedLayoutEngine()
    sheet = Sheet(inches, dpi=_POINTS_PER_INCH, layout=layout)
    FigureCanvasAgg(sheet)
    width, height = sheet.bbox.size
    shares_x = all(graph.axes[0] == graphs[0].axes[0] for graph in graphs)
    heights = [graph.height for graph in graphs]
    stack = sheet.subplots(len(graphs), sharex=shares_x, squeeze=False, height_ratios=heights)[:, 0]
    drawn = [draw_marks(graph, axes) for graph, axes in zip(graphs, stack, strict=True)]
    for graph, axes in zip(graphs, stack, strict=True):  # only now, as a shared axis must hold the marks of all
        set_axes(graph, axes, width)
    for axes in stack[:-1] if shares_x else ():
        axes.set_xlabel("")
    if note:
        words = wrapped(note, width - 2 * _MARGIN_POINTS, SMALL_POINTS)
        sheet.supxlabel(words, x=_MARGIN_POINTS / width, ha="left", fontsize=SMALL_POINTS, color="#404040")

    # The words around a graph are broken to its size, which they change in turn, so that is done until it settles.
    sheet.align_ylabels([axes for graph, axes in zip(graphs, stack, strict=True) if not graph.axes[1].ticks])
    layout.execute(sheet)
    for _ in range(_MOST_LAYOUTS):
        for graph, axes, artists in zip(graphs, stack, drawn, strict=True):
            _add_heading(graph, axes, artists, width - axes.bbox.x0 - 2 * _MARGIN_POINTS)
            slant_crowded_ticks(graph.axes[0], axes)
        layout.execute(sheet)
        if not sum(map(_break_axis_labels, graphs, stack)):
            break
        layout.execute(sheet)
    sheet.set_layout_engine("none")

    for graph, axes, artists in zip(graphs, stack, drawn, strict=True):
        _hide_covering_labels(graph, artists)
        whole = axes.get_tightbbox()
        is_on_sheet = whole.x0 > -1 and whole.y0 > -1 and whole.x1 < width + 1 and whole.y1 < height + 1
        if not is_on_sheet or min(axes.bbox.size) < _SMALLEST_GRAPH_POINTS:
            raise InputError("the figure's labels and legend leave no room for it at that size; make it larger")
    return sheet


def draw_marks(graph: Graph, axes: Axes) -> list[Artist | None]:
    x, y = graph.axes
    if x.log:
        axes.set_xscale("log", nonpositive="mask")
    if y.log:
        axes.set_yscale("log", nonpositive="mask")
    artists = [draw_mark(mark, axes) for mark in graph.marks]
    # Left to itself, Matplotlib puts every line over every area. At one height, they lie in the order of their drawing.
    for artist in (*axes.lines, *axes.collections, *axes.patches):
        artist.set_zorder(1)
    return artists


def set_axes(graph: Graph, axes: Axes, sheet_width: float) -> None:
    x, y = graph.axes
    axes.autoscale_view()
    axes.set_xlim(*x.range)
    axes.set_ylim(*y.range)
    _mark_scale(x, axes.xaxis, sheet_width)
    _mark_scale(y, axes.yaxis, sheet_width)
    axes.spines["bottom"].set_visible(x.ticks != {})
    axes.spines["left"].set_visible(y.ticks != {})


def _mark_scale(declared: Axis, axis: Any, sheet_width: float) -> None:
    axis.set_label_text(printable(declared.label))
    if declared.ticks is not None:
        texts = [wrapped(text, 0.45 * sheet_width, SMALL_POINTS) for text in declared.ticks.values()]
        axis.set_major_locator(ticker.FixedLocator(list(declared.ticks)))
        axis.set_major_formatter(ticker.FixedFormatter(texts))
        axis.set_minor_locator(ticker.NullLocator())
        return
    if not declared.log:
        axis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10]))
    write_numbers(axis, log=declared.log)


def _break_axis_labels(graph: Graph, axes: Axes) -> bool:
    """Says whether either has gained or lost a line."""
    x, y = graph.axes
    before = axes.get_xlabel().count("\n"), axes.get_ylabel().count("\n")
    if axes.get_xlabel():
        axes.set_xlabel(wrapped(x.label, axes.bbox.width, TEXT_POINTS))
    axes.set_ylabel(wrapped(y.label, axes.bbox.height + TEXT_POINTS, TEXT_POINTS))
    return before != (axes.get_xlabel().count("\n"), axes.get_ylabel().count("\n"))


def slant_crowded_ticks(declared: Axis, axes: Axes) -> None:
    """Categories are slanted. Numbers are thinned, as Matplotlib reckons with only a few digits in each."""
    labels = axes.get_xticklabels()
    boxes = [label.get_window_extent().padded(2) for label in labels]
    if not any(one.overlaps(following) for one, following in pairwise(boxes)):
        return
    if declared.ticks:
        for label in labels:
            label.set(rotation=35, horizontalalignment="right", rotation_mode="anchor")
    elif not declared.log:
        room = int(axes.bbox.width / max(box.width for box in boxes))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(max(1, room - 1), steps=[1, 2, 5, 10]))


def _add_heading(graph: Graph, axes: Axes, artists: Sequence[Artist | None], room: float) -> None:
    """The title and the legend stand above the graph, where they hide nothing."""
    entries: dict[str, list[Artist]] = {}
    for mark, artist in zip(graph.marks, artists, strict=True):
        if mark.label and artist and not isinstance(mark, Label):
            samples = entries.setdefault(mark.label, [])
            samples[:] = [*(other for other in samples if type(other) is not type(artist)), artist]
    title = wrapped(graph.title, room, TEXT_POINTS)
    if not entries:
        axes.set_title(title)
        return
    names = [wrapped(name, room - _LEGEND_ENTRY_POINTS, SMALL_POINTS) for name in entries]
    legend = axes.legend(
        [tuple(samples) for samples in entries.values()],
        names,
        title=title or None,
        alignment="left",
        ncols=_columns_that_fit([width_of(name, SMALL_POINTS) + _LEGEND_ENTRY_POINTS for name in names], room),
        loc="lower left",
        bbox_to_anchor=(-0.6 * SMALL_POINTS / axes.bbox.width, 1),
    )
    legend.get_title().set_multialignment("left")


def _columns_that_fit(widths: Sequence[float], room: float) -> int:
    """The fewest columns that give the fewest rows. Matplotlib fills the first columns fullest."""
    for rows in range(1, len(widths)):
        columns = math.ceil(len(widths) / rows)
        short, extra = divmod(len(widths), columns)
        starts = [column * short + min(column, extra) for column in range(columns + 1)]
        if sum(max(widths[start:end]) for start, end in pairwise(starts)) <= room:
            return columns
    return 1


def _hide_covering_labels(graph: Graph, artists: Sequence[Artist | None]) -> None:
    taken: list[Bbox] = []
    for mark, artist in zip(graph.marks, artists, strict=True):
        if isinstance(mark, Label) and artist:
            box = artist.get_window_extent()
            if mark.optional and box.count_overlaps(taken):
                artist.set_visible(False)
            else:
                taken.append(box)
