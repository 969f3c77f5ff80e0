"""Statistics over time, in any number of plots that share their time axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget, QWidgetAction

from workbench import WorkbenchError
from workbench.runs.series import envelope
from workbench.sdk.state import Table
from workbench.tabular import write_csv

from ..kit.figures import FIGURE_KINDS, save_figure
from ..kit.plots import Plot, curve_pen
from ..kit.session import Panel
from ..kit.widgets import ShrinkingLabel, ask_path, button, column, row, scroller, shown, tooltip
from ..session.open_run import OpenRun, Status
from .declarations import Context

_AXIS_WIDTH = 62
"""Or more, for long labels. It is the same in every plot, so that their ticks line up."""


def _at_ticks(series: Table, name: str, ticks: NDArray[Any]) -> NDArray[np.float64]:
    """A statistic at these ticks, and NaN at any that was not sampled."""
    places = np.searchsorted(series["tick"], ticks)
    sampled = np.append(series["tick"], -1)[places] == ticks
    return np.where(sampled, np.append(series[name], np.nan)[places], np.nan)


class SeriesPlot(QWidget):
    changed = Signal()

    def __init__(self, status: Status, names: Sequence[str], logarithmic: bool) -> None:
        super().__init__()
        statistics = status.model.statistics
        self._colours = {one.name: one.colour for one in status.model.statistics_in(status.parameters)}
        self._statistics = {statistic.name: statistic for statistic in statistics}
        self.plot, self.choices, self.log, self.read_out = Plot(), QListWidget(), QCheckBox("Log"), ShrinkingLabel()
        self.curves: dict[str, Any] = {}
        self.compared: dict[str, Any] = {}
        for statistic in statistics:
            choice = QListWidgetItem(statistic.name, self.choices)
            choice.setToolTip(tooltip(statistic.help))
            choice.setFlags(Qt.ItemFlag.ItemIsEnabled)
            choice.setCheckState(Qt.CheckState.Checked if statistic.name in names else Qt.CheckState.Unchecked)
        self.choices.itemClicked.connect(self._toggle)
        self.choose = button("chart-line", "Choose this plot's statistics", lambda: None, "Statistics ")
        self.choose.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.choose.setMenu(menu := QMenu(self.choose))
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.choices)
        self.choices.setMinimumHeight(320)
        menu.addAction(holder)
        self.log.setChecked(logarithmic)
        self.log.toggled.connect(self._rebuild)
        self.remove = button("close", "Remove this plot", lambda: None)
        self.setLayout(column(row(self.choose, self.log, (self.read_out, 1), self.remove), (self.plot, 1), margin=0))

        item = self.plot.item
        item.setMouseEnabled(x=True, y=False)
        item.getAxis("left").setWidth(_AXIS_WIDTH)
        self.plot.add_legend()
        self.cursor_line, self.present_line = pg.InfiniteLine(pen="#80808080"), pg.InfiniteLine(pen="#D55E00")
        for line in (self.cursor_line, self.present_line):
            line.hide()
            item.addItem(line, ignoreBounds=True)
        self._rebuild()

    def _toggle(self, choice: QListWidgetItem) -> None:
        choice.setCheckState(Qt.CheckState.Unchecked if choice.text() in self.curves else Qt.CheckState.Checked)
        self._rebuild()

    def _rebuild(self) -> None:
        item = self.plot.item
        for curve in (*self.curves.values(), *self.compared.values()):
            item.removeItem(curve)
        choices = map(self.choices.item, range(self.choices.count()))
        names = [choice.text() for choice in choices if choice.checkState() == Qt.CheckState.Checked]
        self.curves = {
            name: item.plot(name=name, pen=curve_pen(number, self._colours.get(name)), connect="finite")
            for number, name in enumerate(names)
        }
        self.compared = {
            name: item.plot(pen=curve_pen(number, self._colours.get(name), style=Qt.PenStyle.DotLine), connect="finite")
            for number, name in enumerate(names)
        }
        item.setYRange(0, 1)  # the old range could overflow as a power of ten
        item.setLogMode(y=self.log.isChecked())
        item.enableAutoRange(axis="y")
        self.plot.place_legend()
        units = {self._statistics[name].unit for name in names}
        self.plot.name_axes("tick", names[0] if len(names) == 1 else (len(units) == 1 and units.pop()) or "value")
        self.changed.emit()

    def draw(self, series: Table, other: Table | None, span: Sequence[float]) -> None:
        self.plot.item.setXRange(*span, padding=0)
        for curves, table in ((self.curves, series), (self.compared, other)):
            for name, curve in curves.items():
                curve.setData(*envelope(table["tick"], table[name], span, self.width()) if table else ([], []))

    def point_at(self, tick: float | None, series: Table, other: Table | None, other_name: str) -> None:
        self.cursor_line.setVisible(tick is not None)
        if tick is None:
            self.read_out.setText("")
            return

        def values(table: Table) -> str:
            return ", ".join(shown(_at_ticks(table, name, np.array([tick])).item()) or "blank" for name in self.curves)

        self.cursor_line.setPos(tick)
        compared = f"; {other_name}, dotted: {values(other)}" if other else ""
        self.read_out.setText(f"tick {tick:,.0f}: {values(series)}{compared}")


class Samples(NamedTuple):
    series: Table
    compared: Table | None
    """The series of the branch that is shown beside the present one."""
    compared_name: str
    tick: int
    end: int


def _samples(open_run: OpenRun) -> Samples:
    run, comparison = open_run.run, open_run.comparison
    return Samples(run.series(), comparison.series(), f"Branch {comparison.number}", run.tick, run.history.branch.end)


class TimeSeriesPanel(Panel[Samples]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self.plots: list[SeriesPlot] = []
        self._series: Table = {}
        self._other: Table | None = None
        self._other_name = ""
        """Of the branch that is compared."""
        self._span: Sequence[float] | None = None
        """The ticks in view, or None for all of them."""
        self._usual: object = None
        """The model and its usual plot. None while plots are being set up, which is no choice of the user's."""
        self._stack, holder, area = column(margin=0), QWidget(), scroller()
        holder.setLayout(self._stack)
        area.setWidget(holder)
        self.add = button("plus", "Add another plot", self._add_another, "Add plot")
        self.whole = button(
            "arrow-expand-horizontal", "Show the whole run, and follow it", lambda: self._look_at(None), "All"
        )
        self.export = button(
            "export", "Save the plots' data as CSV, or their picture as PNG or SVG", self._export, "Export…"
        )
        self.session.configured.connect(self._set_up_plots)
        self.setLayout(column((area, 1), row(self.add, self.whole, None, self.export)))

    def rebuild(self, status: Status) -> None:
        self._span, self._series, self._other = None, {}, None

    def _set_up_plots(self, status: Status) -> None:
        usual = status.model.plotted_in(status.parameters)
        if (status.model, usual) != self._usual:
            self._usual, stored = None, self.session.settings.texts(f"plots of {status.model.name}")
            while self.plots:
                self._remove_plot(self.plots[0])
            for words in map(str.split, stored or [" ".join(usual)]):
                self._add_plot(words)
            self._usual = status.model, usual

    def _add_another(self) -> None:
        if status := self.session.status:
            plotted = {name for plot in self.plots for name in plot.curves}
            self._add_plot(
                [statistic.name for statistic in status.model.statistics if statistic.name not in plotted][:1]
            )

    def _add_plot(self, words: list[str]) -> None:
        """From the names of its statistics, with "(log)" among them for a logarithmic scale."""
        if not self.session.status:
            return
        plot = SeriesPlot(self.session.status, words, "(log)" in words)
        box, scene = plot.plot.item.getViewBox(), plot.plot.graph.scene()
        plot.changed.connect(self._plots_changed)
        plot.plot.item.getAxis("left").labels_resized.connect(self._line_up, Qt.ConnectionType.QueuedConnection)
        plot.remove.clicked.connect(lambda: self._remove_plot(plot))
        box.sigRangeChangedManually.connect(lambda _: self._look_at(box.viewRange()[0]))
        scene.sigMouseMoved.connect(lambda position: self._point_at(box, position))
        scene.sigMouseClicked.connect(lambda event: self._go_to(box, event))
        self.plots.append(plot)
        self._stack.addWidget(plot, 1)
        self._plots_changed()

    def _remove_plot(self, plot: SeriesPlot) -> None:
        self.plots.remove(plot)
        plot.hide()
        plot.plot.item.getViewBox().unregister()
        plot.deleteLater()
        self._plots_changed()

    def _line_up(self) -> None:
        axes = [plot.plot.item.getAxis("left") for plot in self.plots]
        width = max([_AXIS_WIDTH, *(axis.room_wanted for axis in axes if axis.logMode)])
        for axis in axes:
            axis.setWidth(width)

    def _plots_changed(self) -> None:
        self._line_up()
        if self._usual and (status := self.session.status):
            described = [" ".join([*plot.curves, *["(log)"] * plot.log.isChecked()]) for plot in self.plots]
            self.session.settings.set(f"plots of {status.model.name}", described)
        self._draw()

    def reading(self) -> Callable[[OpenRun], Samples]:
        return _samples

    def present(self, result: Samples) -> None:
        self._series, self._other, self._other_name, tick, end = result
        for plot in self.plots:
            plot.present_line.setPos(tick)
            plot.present_line.setVisible(tick < end)
        self._draw()

    def _look_at(self, span: Sequence[float] | None) -> None:
        self._span = span
        self._draw()

    def _draw(self) -> None:
        self.whole.setEnabled(self._span is not None)
        if self._series:
            last = max(float(table["tick"][-1:].sum()) for table in (self._series, self._other) if table)
            for plot in self.plots:
                plot.draw(self._series, self._other, self._span or (0, max(100, last)))

    def _point_at(self, box: Any, position: QPointF | None) -> None:
        nearest = None
        if position is not None and box.sceneBoundingRect().contains(position) and len(ticks := self._sampled_ticks()):
            nearest = float(ticks[np.abs(ticks - box.mapSceneToView(position).x()).argmin()])
        for plot in self.plots:
            plot.point_at(nearest, self._series, self._other, self._other_name)

    def leaveEvent(self, event: Any) -> None:
        self._point_at(None, None)

    def _go_to(self, box: Any, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and box.sceneBoundingRect().contains(event.scenePos()):
            self.session.seek(round(box.mapSceneToView(event.scenePos()).x()))

    def _sampled_ticks(self) -> NDArray[Any]:
        """Either branch may have run further than the other."""
        own = self._series.get("tick", np.empty(0))
        if not self._other or np.array_equal(own[: len(self._other["tick"])], self._other["tick"]):
            return own
        return np.union1d(own, self._other["tick"])

    def _table(self) -> Table:
        """A column for each curve."""
        table: Table = {"tick": (ticks := self._sampled_ticks())}
        for name in (name for plot in self.plots for name in plot.curves):
            table[name] = _at_ticks(self._series, name, ticks)
            if self._other:
                table[f"{name} ({self._other_name})"] = _at_ticks(self._other, name, ticks)
        return table

    def _export(self) -> None:
        if not self.plots or not self._series:
            return
        table = self._table()
        if not (path := ask_path(self, "Export plots", {"csv": "Tables", **FIGURE_KINDS}, "plots")):
            return
        if path.suffix.lower() in (".png", ".svg"):
            try:
                save_figure([one.plot for one in self.plots], path)
            except WorkbenchError as error:
                self.session.message.emit(str(error))
        else:
            self.session.send(lambda: write_csv(path, table), label="Exporting")
