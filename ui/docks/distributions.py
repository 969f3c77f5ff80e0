"""The histogram and the scatter of cell traits. Dragging in either selects those cells."""

from collections.abc import Callable
from itertools import cycle
from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from workbench.sdk.state import Table

from ..kit.plots import CURVE_COLOURS, MarkingBox, Plot
from ..kit.session import Panel
from ..kit.widgets import ShrinkingLabel, capitalised, column, label, list_layers, narrow_combo, row
from ..session.open_run import OpenRun, Status
from .declarations import Context

_BARS, _SCATTER_BINS = 50, 80


def binned(values: NDArray[Any], most: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Each value's bin, and the bins' edges. Whole numbers get bins that hold equally many of them."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if values.dtype.kind in "iu":
        width = (high - low) // most + 1
        edges = np.arange(low, high + width + 1, width) - 0.5
    else:
        margin = 0 if high > low else max(abs(low), 1) / 2
        edges = np.linspace(low - margin, high + margin, most + 1)
    return np.minimum((values - edges[0]) / (edges[1] - edges[0]), len(edges) - 2).astype(np.int64), edges


def _values(open_run: OpenRun, names: list[str]) -> Table:
    """An edit may just have taken a trait away."""
    if set(names) <= {trait.name for trait in open_run.run.traits}:
        return open_run.run.cell_columns(names)
    return dict.fromkeys(names, np.empty(0))


_Reading = TypeVar("_Reading")
_Counts = NDArray[np.int64]
_Edges = NDArray[np.float64]


class _Distribution(Panel[_Reading]):
    period = 0.5

    def __init__(self, context: Context, axes: list[str]) -> None:
        super().__init__(context.session)
        self.choosers = [narrow_combo() for _ in axes]
        self.box = MarkingBox(self._select, band=len(axes) == 1)
        self.plot, self.note = Plot(self.box), ShrinkingLabel()
        top = row()
        for name, chooser in zip(axes, self.choosers, strict=True):
            top.addWidget(label(name))
            top.addWidget(chooser, 1)
            chooser.activated.connect(self._choose)
        self.session.configured.connect(self._list_traits)
        self.setLayout(column(top, (self.plot, 1), self.note))

    @property
    def traits(self) -> list[str]:
        return [chooser.currentData() for chooser in self.choosers]

    def _list_traits(self, status: Status) -> None:
        if not self.suits(status.model):
            return
        traits = [trait for trait in status.traits if trait.scale != "rgb"]
        names = [trait.name for trait in traits]
        # Measured traits make the better plots, but a model may have too few of them.
        preferred = [trait.name for trait in sorted(traits, key=lambda trait: trait.scale == "categorical")]
        for chooser, usual in zip(self.choosers, cycle(preferred)):
            list_layers(chooser, traits, chooser.currentData() if chooser.currentData() in names else usual)
        self._choose()

    def _choose(self) -> None:
        self.box.mark.hide()
        names = [*(chooser.currentText() for chooser in self.choosers), capitalised(self.cell_noun.many)]
        self.plot.name_axes(*names[:2])
        self.invalidate()

    def _note_count(self, cells: int) -> None:
        if cells:
            self.note.setText(f"{self.cell_noun.counted(cells)}. Drag to select some; Shift adds.")
        else:
            self.note.setText(f"No {self.cell_noun.one} is alive.")

    def _select(self, area: QRectF, add: bool) -> None:
        traits = self.traits
        bounds = list(zip(traits, [(area.left(), area.right()), (area.top(), area.bottom())], strict=False))

        def inside(cells: Table) -> NDArray[np.bool_]:
            return np.asarray(
                np.all([(cells[name] >= low) & (cells[name] <= high) for name, (low, high) in bounds], axis=0)
            )

        self.session.do(lambda open_run: open_run.selection.select_where(traits, inside, add=add))


class HistogramPanel(_Distribution[tuple[_Counts, _Edges]]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, ["Trait"])
        self.bars = pg.BarGraphItem(x0=[], x1=[], height=[], brush=CURVE_COLOURS[0], pen=pg.mkPen(None))
        self.plot.item.addItem(self.bars)

    def rebuild(self, status: Status) -> None:
        self.bars.setOpts(x0=[], x1=[], height=[])
        self.note.setText("")

    def reading(self) -> Callable[[OpenRun], tuple[_Counts, _Edges]]:
        (trait,) = self.traits

        def count(open_run: OpenRun) -> tuple[_Counts, _Edges]:
            bins, edges = binned(_values(open_run, [trait])[trait], _BARS)
            return np.bincount(bins, minlength=len(edges) - 1), edges

        return count

    def present(self, result: tuple[_Counts, _Edges]) -> None:
        counts, edges = result
        if not self.box.dragging:
            self.bars.setOpts(x0=edges[:-1], x1=edges[1:], height=counts)
            self.box.setRange(xRange=(edges[0], edges[-1]), yRange=(0, max(1, counts.max())))
            self._note_count(counts.sum())


class ScatterPanel(_Distribution[tuple[_Counts, QRectF]]):
    """Draws every cell, however many: the more that share a spot, the stronger its colour."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, ["Across", "Up"])
        self.image = pg.ImageItem()
        shades = pg.ColorMap([0, 0.5, 1], ["#56B4E9", "#0072B2", "#D55E00"]).getLookupTable(nPts=256, alpha=True)
        shades[0] = 0
        self.image.setLookupTable(shades)
        self.plot.item.addItem(self.image)
        self.plot.setToolTip("Light blue is one alone, and orange the most that share a spot.")

    def rebuild(self, status: Status) -> None:
        self.image.clear()
        self.note.setText("")

    def reading(self) -> Callable[[OpenRun], tuple[_Counts, QRectF]]:
        traits = self.traits

        def count(open_run: OpenRun) -> tuple[_Counts, QRectF]:
            cells = _values(open_run, traits)
            (across, x), (up, y) = (binned(cells[name], _SCATTER_BINS) for name in traits)
            counts = np.bincount(across * (len(y) - 1) + up, minlength=(len(x) - 1) * (len(y) - 1))
            return counts.reshape(len(x) - 1, -1), QRectF(x[0], y[0], x[-1] - x[0], y[-1] - y[0])

        return count

    def present(self, result: tuple[_Counts, QRectF]) -> None:
        counts, area = result
        if not self.box.dragging:
            shades = (counts > 0) * (1 + 254 * np.log(np.maximum(counts, 1)) / np.log(max(8, counts.max())))
            self.image.setImage(shades.astype(np.uint8), levels=(0, 255), rect=area)
            self.box.setRange(area)
            self._note_count(counts.sum())
