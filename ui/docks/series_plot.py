"""One plot of the Time series panel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget, QWidgetAction

from workbench.analysis.figures import Axis, Graph, Line
from workbench.analysis.figures.marks import Dashes
from workbench.runs.series import envelope
from workbench.sdk.declarations import Statistic
from workbench.sdk.state import Table

from ..kit.plots import CURVE_COLOURS, Plot, curve_pen
from ..kit.widgets import ShrinkingLabel, button, column, row, shown, tooltip
from ..view.labels import help_of, label_of

AXIS_WIDTH = 62
"""Or more, for long labels. It is the same in every plot, so that their ticks line up."""
_NAME = Qt.ItemDataRole.UserRole
_FIGURE_COLUMNS = 2000
"""A longer curve is cut down to the extremes in so many columns. The data beside the figure stay whole."""


@dataclass(frozen=True)
class BranchCurves:
    """All that can be plotted of one branch, as tables that each have their own `tick`."""

    name: str
    tables: Sequence[Table]

    @cached_property
    def ticks(self) -> NDArray[Any]:
        """Those at which anything was sampled."""
        return reduce(np.union1d, (table["tick"] for table in self.tables if len(table) > 1), np.empty(0))

    def curve(self, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        """It is empty for a statistic that has yet to be sampled, as of a type that has only just been added."""
        return next(((table["tick"], table[name]) for table in self.tables if name in table), (np.empty(0),) * 2)

    def at(self, name: str, ticks: NDArray[Any]) -> NDArray[np.float64]:
        """A curve at these ticks, and NaN at any that was not sampled."""
        own_ticks, values = self.curve(name)
        places = np.searchsorted(own_ticks, ticks)
        return np.where(np.append(own_ticks, -1)[places] == ticks, np.append(values, np.nan)[places], np.nan)


def _axis_name(statistics: Sequence[Statistic]) -> str:
    if len(statistics) == 1:
        return label_of(statistics[0])
    units = {statistic.unit for statistic in statistics}
    return units.pop() if len(units) == 1 and all(units) else "value"


class SeriesPlot(QWidget):
    """One plot, with a list to choose its statistics from."""

    changed = Signal()
    """The user has chosen other statistics, or another scale."""

    def __init__(self, statistics: Sequence[Statistic], names: Sequence[str], logarithmic: bool) -> None:
        super().__init__()
        self.names = list(names)
        """Those that are chosen. One that the world lacks for now, as after a rewind, is drawn when it is back."""
        self._statistics: Sequence[Statistic] = ()
        self.plot, self.choices, self.log, self.read_out = Plot(), QListWidget(), QCheckBox("Log"), ShrinkingLabel()
        self.curves: dict[str, pg.PlotDataItem] = {}
        self.compared: dict[str, pg.PlotDataItem] = {}
        self.choices.itemClicked.connect(self._toggle)
        self.choose = button("chart-line", "Choose this plot's statistics", lambda: None, "Statistics ")
        self.choose.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.choose.setMenu(menu := QMenu(self.choose))
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.choices)
        self.choices.setMinimumHeight(320)
        menu.addAction(holder)
        self.log.setChecked(logarithmic)
        self.log.toggled.connect(self._take_choice)
        self.remove = button("close", "Remove this plot", lambda: None)
        self.setLayout(column(row(self.choose, self.log, (self.read_out, 1), self.remove), (self.plot, 1), margin=0))

        item = self.plot.item
        item.setMouseEnabled(x=True, y=False)
        item.getAxis("left").setWidth(AXIS_WIDTH)
        self.plot.add_legend()
        self.cursor_line, self.present_line = pg.InfiniteLine(pen="#80808080"), pg.InfiniteLine(pen="#D55E00")
        for line in (self.cursor_line, self.present_line):
            line.hide()
            item.addItem(line, ignoreBounds=True)
        self.offer(statistics)

    def offer(self, statistics: Sequence[Statistic]) -> None:
        """Lists the statistics that the world has now, and gives the curves their labels and colours."""
        if statistics == self._statistics:
            return
        self._statistics = statistics
        self.choices.clear()
        for statistic in statistics:
            choice = QListWidgetItem(label_of(statistic), self.choices)
            choice.setData(_NAME, statistic.name)
            choice.setToolTip(tooltip(help_of(statistic)))
            choice.setFlags(Qt.ItemFlag.ItemIsEnabled)
            choice.setCheckState(Qt.CheckState.Checked if statistic.name in self.names else Qt.CheckState.Unchecked)
        self._make_curves()

    def _toggle(self, choice: QListWidgetItem) -> None:
        if (name := choice.data(_NAME)) in self.names:
            self.names = [other for other in self.names if other != name]
            choice.setCheckState(Qt.CheckState.Unchecked)
        else:
            self.names.append(name)
            choice.setCheckState(Qt.CheckState.Checked)
        self._take_choice()

    def add(self, name: str) -> None:
        """Plots one more of the statistics that it has been offered."""
        for choice in map(self.choices.item, range(self.choices.count())):
            if choice.data(_NAME) == name and name not in self.names:
                self._toggle(choice)

    @property
    def chosen(self) -> list[Statistic]:
        return [statistic for statistic in self._statistics if statistic.name in self.names]

    def _take_choice(self) -> None:
        self._make_curves()
        self.changed.emit()

    def _make_curves(self) -> None:
        item = self.plot.item
        for curve in (*self.curves.values(), *self.compared.values()):
            item.removeItem(curve)
        self.curves, self.compared = {}, {}
        # Beside curves in the map's colours, the first of the others is grey, so that it passes for none of them.
        first = len(CURVE_COLOURS) - 1 if any(statistic.colour for statistic in self.chosen) else 0
        for number, statistic in enumerate(self.chosen):
            solid = curve_pen(number or first, statistic.colour)
            dotted = curve_pen(number or first, statistic.colour, style=Qt.PenStyle.DotLine)
            self.curves[statistic.name] = item.plot(name=escape(label_of(statistic)), pen=solid, connect="finite")
            self.compared[statistic.name] = item.plot(pen=dotted, connect="finite")
        item.setYRange(0, 1)  # the old range could overflow as a power of ten
        item.setLogMode(y=self.log.isChecked())
        item.enableAutoRange(axis="y")
        self.plot.place_legend()
        self.plot.name_axes("tick", _axis_name(self.chosen))

    def draw(self, own: BranchCurves, other: BranchCurves | None, span: Sequence[float]) -> None:
        self.plot.item.setXRange(*span, padding=0)
        for curves, branch in ((self.curves, own), (self.compared, other)):
            for name, curve in curves.items():
                curve.setData(*envelope(*branch.curve(name), span, self.width()) if branch else ([], []))

    def point_at(self, tick: float | None, own: BranchCurves, other: BranchCurves | None) -> None:
        self.cursor_line.setVisible(tick is not None)
        if tick is None:
            self.read_out.setText("")
            return

        def values(branch: BranchCurves) -> str:
            return ", ".join(shown(branch.at(name, np.array([tick])).item()) or "blank" for name in self.curves)

        self.cursor_line.setPos(tick)
        compared = f"; {other.name}, dotted: {values(other)}" if other else ""
        self.read_out.setText(f"tick {tick:,.0f}: {values(own)}{compared}")

    def graph(self, own: BranchCurves, other: BranchCurves | None, span: Sequence[float]) -> Graph:
        """What it shows, for a figure."""
        lines = []
        for statistic in self.chosen:
            pen = self.curves[statistic.name].opts["pen"]
            usual: Dashes = "solid" if pen.style() == Qt.PenStyle.SolidLine else "dashdot"
            for branch in filter(None, (own, other)):
                lines.append(
                    Line(
                        *envelope(*branch.curve(statistic.name), span, _FIGURE_COLUMNS),
                        label=f"{label_of(statistic)}, {branch.name}" if other else label_of(statistic),
                        colour=pen.color().name(),
                        dashes="dotted" if branch is other else usual,
                    )
                )
        ticks = Axis("tick", range=(span[0], span[1]))
        return Graph(ticks, Axis(_axis_name(self.chosen), log=self.log.isChecked()), lines)
