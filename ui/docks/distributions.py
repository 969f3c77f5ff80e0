"""The histogram and the scatter of cells' traits and their parts' fields. Dragging in either selects those cells."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from workbench.analysis.figures import Axis, Bars, Figure, Graph
from workbench.sdk.declarations import Layer, Noun
from workbench.sdk.state import Table
from workbench.tabular import write_csv

from ..kit.figure_button import FigureButton
from ..kit.panel import Panel
from ..kit.plots import CURVE_COLOURS, MarkingBox, Plot
from ..kit.widgets import (
    ShrinkingLabel,
    ask_path,
    button,
    capitalised,
    column,
    label,
    list_layers,
    narrow_combo,
    row,
    tooltip,
)
from ..session.binning import BARS, CROWDING, Scatter, bins_for, category_ticks
from ..session.open_run import OpenRun, Status
from ..session.trait_rows import OWNER, plottable, row_noun, rows_of
from .declarations import Context

_REST, _SELECTED = CURVE_COLOURS[:2]

_Reading = TypeVar("_Reading")
_Counts = NDArray[np.int64]
_Edges = NDArray[np.float64]


def _bin_columns(layer: Layer, edges: _Edges, bins: NDArray[Any]) -> Table:
    """What these bins stand for, in an exported table."""
    if layer.categories:
        return {layer.name: np.take(layer.categories, np.round(edges[bins] + 0.5).astype(int), mode="clip")}
    return {f"{layer.name}_from": edges[bins], f"{layer.name}_to": edges[bins + 1]}


class _Distribution(Panel[_Reading]):
    period = 0.5

    def __init__(self, context: Context, name: str, axes: list[str]) -> None:
        super().__init__(context.session)
        self._file_name = name
        self._layers: dict[str, Layer] = {}
        self.shown: _Reading | None = None
        self.choosers = [narrow_combo() for _ in axes]
        self.box = MarkingBox(self._select, band=len(axes) == 1)
        self.plot, self.note = Plot(self.box), ShrinkingLabel()
        self._top = row()
        for title, chooser in zip(axes, self.choosers, strict=True):
            self._top.addWidget(label(title))
            self._top.addWidget(chooser, 1)
            chooser.activated.connect(self._choose)
        self.session.configured.connect(self._list_traits)
        self.export = button("export", "Save the plotted values as CSV, one row for each", self._export)
        tools = row((self.note, 1), self.export, FigureButton(self.session, name, self.figure))
        self.setLayout(column(self._top, (self.plot, 1), tools))

    def figure(self) -> Figure | None:
        raise NotImplementedError

    @property
    def traits(self) -> list[str]:
        return [chooser.currentData() for chooser in self.choosers]

    def _chosen(self) -> tuple[list[Layer], Noun]:
        """What is to be plotted, and what the things counted are called."""
        assert self.session.status is not None
        return [self._layers[name] for name in self.traits], row_noun(self.session.status.model, self.traits)

    def _list_traits(self, status: Status) -> None:
        if not self.suits(status.model):
            return
        layers = plottable(status.model, status.parameters)
        self._layers = {layer.name: layer for layer in layers}
        # Measured traits make the better plots, but a model may have too few of them.
        preferred = [layer.name for layer in sorted(layers, key=lambda layer: layer.scale == "categorical")]
        for chooser, usual in zip(self.choosers, cycle(preferred)):
            list_layers(chooser, layers, chooser.currentData() if chooser.currentData() in self._layers else usual)
            chooser.view().setMinimumWidth(chooser.view().sizeHintForColumn(0) + 30)
        self._choose()

    def _choose(self) -> None:
        self.box.mark.hide()
        self.invalidate()

    def _name_axes(self, across: Axis, up: Axis) -> None:
        self.plot.name_axes(across.label, up.label)
        for side, axis in (("bottom", across), ("left", up)):
            self.plot.item.getAxis(side).setTicks(None if axis.ticks is None else [list(axis.ticks.items())])

    def _note_count(self, noun: Noun, count: int, selected: int = 0) -> None:
        if not count:
            is_cell = noun == self.cell_noun
            self.note.setText(f"No {noun.one} is alive." if is_cell else f"No {noun.one} has that field.")
        elif selected:
            self.note.setText(f"{noun.counted(count)}. Orange: {selected:,} selected. Blue: the rest.")
        else:
            self.note.setText(f"{noun.counted(count)}. Drag to select some; Shift adds.")

    def _select(self, area: QRectF, add: bool) -> None:
        """A cell is selected if any one of its parts lies in the area."""
        traits = self.traits
        bounds = list(zip(traits, [(area.left(), area.right()), (area.top(), area.bottom())], strict=False))

        def select(open_run: OpenRun) -> None:
            rows = rows_of(open_run.run, traits)
            inside = np.all([(rows[name] >= low) & (rows[name] <= high) for name, (low, high) in bounds], axis=0)
            open_run.selection.select_where([], lambda cells: np.isin(cells["id"], rows[OWNER][inside]), add=add)

        self.session.do(select)

    def _export(self) -> None:
        if self.session.status is None or not (path := ask_path(self, "Export", {"csv": "Tables"}, self._file_name)):
            return
        layers, _ = self._chosen()

        def write(open_run: OpenRun) -> None:
            rows = rows_of(open_run.run, [layer.name for layer in layers])
            table: Table = {"cell": rows[OWNER], "selected": _are_selected(open_run, rows).astype(int)}
            for layer in layers:
                values = rows[layer.name]
                table[layer.name] = np.take(layer.categories, values.astype(int)) if layer.categories else values
            write_csv(path, table)

        self.session.do(write, label="Exporting")


def _are_selected(open_run: OpenRun, rows: Table) -> NDArray[np.bool_]:
    return np.isin(rows[OWNER], open_run.selection.cells_and_sites()[0])


class Histogram(NamedTuple):
    layer: Layer
    noun: Noun
    tick: int
    edges: _Edges
    counts: _Counts
    selected: _Counts
    """The part of each count that is of selected cells."""


_STACKED, _SHARES, _TOGETHER = "Selection, stacked", "Selection, as shares", "All together"


def _percentages(counts: _Counts) -> NDArray[np.float64]:
    return np.asarray(100 * counts / max(1, counts.sum()))


class HistogramPanel(_Distribution[Histogram]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "histogram", ["Trait"])
        self.bars = pg.BarGraphItem(x0=[], x1=[], height=[], brush=_REST, pen=pg.mkPen(None))
        self.selected_bars = pg.BarGraphItem(x0=[], x1=[], height=[], brush=_SELECTED, pen=pg.mkPen(None))
        self.plot.item.addItem(self.bars)
        self.plot.item.addItem(self.selected_bars)
        self.split = narrow_combo(14)
        self.split.addItems([_STACKED, _SHARES, _TOGETHER])
        self.split.setToolTip(
            tooltip("How the selection is shown against the rest. As shares, each adds up to 100%, however small.")
        )
        self.split.activated.connect(self._choose)
        self._top.addWidget(self.split)

    def rebuild(self, status: Status) -> None:
        self.shown = None
        for bars in (self.bars, self.selected_bars):
            bars.setOpts(x0=[], x1=[], height=[])
        self.note.setText("")

    def reading(self) -> Callable[[OpenRun], Histogram]:
        (layer,), noun = self._chosen()
        splits = self.split.currentText() != _TOGETHER

        def count(open_run: OpenRun) -> Histogram:
            rows = rows_of(open_run.run, [layer.name])
            bins, edges = bins_for(layer, rows[layer.name], BARS)
            chosen = bins[_are_selected(open_run, rows)] if splits else bins[:0]
            counts, selected = (np.bincount(some, minlength=len(edges) - 1) for some in (bins, chosen))
            return Histogram(layer, noun, open_run.run.tick, edges, counts, selected)

        return count

    def _as_shares(self, shown: Histogram) -> bool:
        return self.split.currentText() == _SHARES and bool(shown.selected.any())

    def _axes(self, shown: Histogram) -> tuple[Axis, Axis]:
        up = "% of its group" if self._as_shares(shown) else capitalised(shown.noun.many)
        return Axis(shown.layer.label, ticks=category_ticks(shown.layer, shown.edges, shown.counts)), Axis(up)

    def _marks(self, shown: Histogram) -> tuple[Bars, Bars]:
        """The rest's bars and the selection's. Shares stand side by side; otherwise the second covers the first."""
        left, right, rest = shown.edges[:-1], shown.edges[1:], shown.counts - shown.selected
        others = Bars(left, right, shown.counts, label=f"The rest, n = {rest.sum():,}", colour=_REST)
        own = Bars(left, right, shown.selected, label=f"Selected, n = {shown.selected.sum():,}", colour=_SELECTED)
        if self._as_shares(shown):
            middle, gap = (left + right) / 2, (right - left) / 12
            others = replace(others, left=left + gap, right=middle, height=_percentages(rest))
            own = replace(own, left=middle, right=right - gap, height=_percentages(shown.selected))
        return others, own

    def present(self, result: Histogram) -> None:
        if self.box.dragging:
            return
        self.shown = result
        marks = self._marks(result)
        for item, bars in zip((self.bars, self.selected_bars), marks, strict=True):
            item.setOpts(x0=bars.left, x1=bars.right, height=bars.height)
        tallest = max(1, *(np.max(bars.height) for bars in marks))
        self.box.setRange(xRange=(result.edges[0], result.edges[-1]), yRange=(0, tallest))
        self._name_axes(*self._axes(result))
        self._note_count(result.noun, result.counts.sum(), result.selected.sum())

    def figure(self) -> Figure | None:
        if (shown := self.shown) is None or not shown.counts.any():
            return None
        data = _bin_columns(shown.layer, shown.edges, np.arange(len(shown.counts))) | {shown.noun.many: shown.counts}
        marks = list(self._marks(shown))
        if shown.selected.any():
            data |= {"selected": shown.selected, "rest": shown.counts - shown.selected}
        else:
            marks = [replace(marks[0], label="")]
        note = f"n = {shown.noun.counted(int(shown.counts.sum()))}, at tick {shown.tick:,}."
        return Figure([Graph(*self._axes(shown), marks)], data, note)


class ScatterPanel(_Distribution[Scatter]):
    """Draws every cell or part, however many: the more that share a spot, the stronger its colour."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "scatter", ["Across", "Up"])
        self.image = pg.ImageItem()
        shades = pg.ColorMap([0, 0.5, 1], list(CROWDING)).getLookupTable(nPts=256, alpha=True)
        shades[0] = 0
        self.image.setLookupTable(shades)
        self.plot.item.addItem(self.image)
        self.plot.setToolTip("Light blue is one alone, and orange the most that share a spot.")

    def rebuild(self, status: Status) -> None:
        self.shown = None
        self.image.clear()
        self.note.setText("")

    def reading(self) -> Callable[[OpenRun], Scatter]:
        layers, noun = self._chosen()
        return lambda open_run: Scatter.of(open_run.run, layers, noun)

    def present(self, result: Scatter) -> None:
        if self.box.dragging:
            return
        self.shown = result
        counts, (x, y) = result.counts, result.edges
        area = QRectF(x[0], y[0], x[-1] - x[0], y[-1] - y[0])
        shades = (counts > 0) * (1 + 254 * np.log(np.maximum(counts, 1)) / np.log(max(8, counts.max())))
        # pyqtgraph draws nothing of an image that is one pixel high, as when all cells have the same whole number.
        self.image.setImage(shades.astype(np.uint8).repeat(2, axis=1), levels=(0, 255), rect=area)
        self.box.setRange(area)
        self._name_axes(*result.axes)
        self._note_count(result.noun, counts.sum())

    def figure(self) -> Figure | None:
        if (shown := self.shown) is None or not shown.counts.any():
            return None
        counts, many = shown.counts, shown.noun.many
        data: Table = {}
        for side, layer, edges, bins in zip("xy", shown.layers, shown.edges, np.nonzero(counts), strict=True):
            data |= {f"{side}: {name}": values for name, values in _bin_columns(layer, edges, bins).items()}
        data[many] = counts[counts > 0]
        note = f"n = {shown.noun.counted(int(counts.sum()))}, at tick {shown.tick:,}."
        return Figure([shown.graph()], data, note)
