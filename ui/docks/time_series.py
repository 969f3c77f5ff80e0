"""Statistics over time, in any number of plots that share their time axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget, QWidgetAction

from workbench import WorkbenchError
from workbench.runs.series import envelope
from workbench.sdk.declarations import Statistic
from workbench.sdk.state import Table
from workbench.tabular import write_csv

from ..kit.figures import FIGURE_KINDS, save_figure
from ..kit.plots import Plot, curve_pen
from ..kit.session import Panel
from ..kit.widgets import ShrinkingLabel, ask_path, button, column, row, scroller, shown, tooltip
from ..session.open_run import OpenRun, Status
from ..view.labels import help_of, label_of
from .declarations import Context

_AXIS_WIDTH = 62
"""Or more, for long labels. It is the same in every plot, so that their ticks line up."""
_NAME = Qt.ItemDataRole.UserRole
_LOGARITHMIC = "(log)"
"""Stands among the names of a stored plot's statistics."""


def _column(series: Table, name: str) -> NDArray[np.float64]:
    """It is blank for a statistic that has yet to be sampled, as of a type that has only just been added."""
    return series[name] if name in series else np.full(len(series["tick"]), np.nan)


def _at_ticks(series: Table, name: str, ticks: NDArray[Any]) -> NDArray[np.float64]:
    """A statistic at these ticks, and NaN at any that was not sampled."""
    places = np.searchsorted(series["tick"], ticks)
    sampled = np.append(series["tick"], -1)[places] == ticks
    return np.where(sampled, np.append(_column(series, name), np.nan)[places], np.nan)


def _axis_name(statistics: Sequence[Statistic]) -> str:
    if len(statistics) == 1:
        return label_of(statistics[0])
    units = {statistic.unit for statistic in statistics}
    return units.pop() if len(units) == 1 and all(units) else "value"


def _is_outdated(words: Sequence[str], known: set[str]) -> bool:
    """Whether a plot is only of statistics that the world lacks, and so would be empty."""
    names = set(words) - {_LOGARITHMIC}
    return bool(names) and names.isdisjoint(known)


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
        item.getAxis("left").setWidth(_AXIS_WIDTH)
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

    def _take_choice(self) -> None:
        self._make_curves()
        self.changed.emit()

    def _make_curves(self) -> None:
        item = self.plot.item
        for curve in (*self.curves.values(), *self.compared.values()):
            item.removeItem(curve)
        self.curves, self.compared = {}, {}
        chosen = [statistic for statistic in self._statistics if statistic.name in self.names]
        for number, statistic in enumerate(chosen):
            solid = curve_pen(number, statistic.colour)
            dotted = curve_pen(number, statistic.colour, style=Qt.PenStyle.DotLine)
            self.curves[statistic.name] = item.plot(name=escape(label_of(statistic)), pen=solid, connect="finite")
            self.compared[statistic.name] = item.plot(pen=dotted, connect="finite")
        item.setYRange(0, 1)  # the old range could overflow as a power of ten
        item.setLogMode(y=self.log.isChecked())
        item.enableAutoRange(axis="y")
        self.plot.place_legend()
        self.plot.name_axes("tick", _axis_name(chosen))

    def draw(self, series: Table, other: Table | None, span: Sequence[float]) -> None:
        self.plot.item.setXRange(*span, padding=0)
        for curves, table in ((self.curves, series), (self.compared, other)):
            for name, curve in curves.items():
                curve.setData(*envelope(table["tick"], _column(table, name), span, self.width()) if table else ([], []))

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
        statistics = status.world_statistics
        usual = status.model.plotted_in(status.parameters)
        known = {statistic.name for statistic in statistics}
        if (status.model, usual) != self._usual or any(_is_outdated(plot.names, known) for plot in self.plots):
            self._usual = None
            stored = map(str.split, self.session.settings.texts(f"plots of {status.model.name}"))
            while self.plots:
                self._remove_plot(self.plots[0])
            for words in [words for words in stored if not _is_outdated(words, known)] or [list(usual)]:
                self._add_plot(words)
            self._usual = status.model, usual
        for plot in self.plots:
            plot.offer(statistics)
        self._draw()

    def _add_another(self) -> None:
        if status := self.session.status:
            plotted = {name for plot in self.plots for name in plot.curves}
            self._add_plot([one.name for one in status.world_statistics if one.name not in plotted][:1])

    def _add_plot(self, words: list[str]) -> None:
        """From the names of its statistics, with "(log)" among them for a logarithmic scale."""
        if not self.session.status:
            return
        names = [word for word in words if word != _LOGARITHMIC]
        plot = SeriesPlot(self.session.status.world_statistics, names, _LOGARITHMIC in words)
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
            described = [
                " ".join([*plot.names, _LOGARITHMIC] if plot.log.isChecked() else plot.names) for plot in self.plots
            ]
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
