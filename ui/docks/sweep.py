"""A sweep's results as they come in: means with their intervals, or a heat map, and the runs behind each point."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from workbench import InputError, Run, WorkbenchError
from workbench.analysis.sweeping import STATUSES
from workbench.analysis.sweeps import Summary, Sweep
from workbench.device.device import Device
from workbench.runs.history import History

from ..window.documents import Documents
from ..window.planning import PlanDialog
from ..window.session import Session
from ..window.tasks import Task
from ..window.widgets import (
    ProblemLabel,
    ShrinkingLabel,
    ask_path,
    button,
    column,
    label,
    narrow_combo,
    row,
    shown,
    tooltip,
)
from .figures import figure_button
from .plots import CURVE_COLOURS, Plot

_MOST_LISTED = 2000
_REDRAW_MILLISECONDS = 500
_HEAT_BINS = 8
_PLACE = Qt.ItemDataRole.UserRole


class _Axis:
    """Where a parameter's values stand. A grid's are evenly spaced; random ones are to scale, or in bins."""

    def __init__(self, sweep: Sweep, name: str, *, binned: bool) -> None:
        plan = sweep.plan
        self._grid, self._binned = list(plan.grid.get(name, ())), binned
        self._scale: Any = np.log if name in plan.log_random else float
        low, high = {**plan.random, **plan.log_random}.get(name, (0, 1))
        self._ends = self._scale(low), self._scale(high)
        marks = (np.geomspace if name in plan.log_random else np.linspace)(low, high, 5)
        self.length = len(self._grid) or _HEAT_BINS
        self.ticks = [(place, shown(value)) for place, value in enumerate(self._grid)] or [
            (place, f"{mark:.3g}") for place, mark in zip(np.linspace(-0.5, _HEAT_BINS - 0.5, 5), marks, strict=True)
        ]

    def place(self, value: Any) -> float:
        if self._grid:
            return self._grid.index(value)
        share = (self._scale(value) - self._ends[0]) / (self._ends[1] - self._ends[0] or 1)
        return min(max(0, int(share * _HEAT_BINS)), _HEAT_BINS - 1) if self._binned else float(share * _HEAT_BINS - 0.5)


class SweepPanel(QWidget):
    opened = Signal()

    def __init__(self, session: Session, documents: Documents) -> None:
        super().__init__()
        self._session, self._documents, self._scheduler = session, documents, ""
        self.sweep: Sweep | None = None
        self._summaries: list[Summary] = []
        self._places = np.empty((0, 2))
        self.task, self._redraw = Task(session, self), QTimer(self)
        self._redraw.setSingleShot(True)
        self._redraw.timeout.connect(self._draw)
        self.task.yielded.connect(
            lambda made: self._redraw.start(_REDRAW_MILLISECONDS) if made and not self._redraw.isActive() else None
        )
        self.task.ended.connect(self._end)
        self.measure, self.across, self.up = narrow_combo(12), narrow_combo(12), narrow_combo(12)
        for chooser in (self.measure, self.across, self.up):
            chooser.activated.connect(self._draw)
        self.plot, self.results, self.progress = Plot(), QTreeWidget(), QProgressBar()
        self.means, self.bars, self.heat = (
            pg.ScatterPlotItem(pen=None, brush=CURVE_COLOURS[0]),
            pg.ErrorBarItem(pen=CURVE_COLOURS[0]),
            pg.ImageItem(),
        )
        for part in (self.heat, self.bars, self.means):
            self.plot.item.addItem(part)
        self.key = self.plot.add_key(self.heat)
        self.plot.item.setMouseEnabled(x=False, y=False)
        self.plot.graph.scene().sigMouseClicked.connect(self._click)
        self.results.setAlternatingRowColors(True)
        self.results.setUniformRowHeights(True)
        self.results.setExpandsOnDoubleClick(False)
        self.results.itemExpanded.connect(self._list_runs)
        self.results.itemDoubleClicked.connect(self._open_result)
        self.new = button("plus", "Plan a sweep of this world", self.ask_for_plan, "New…")
        self.open = button("folder-open-outline", "Show a sweep from its folder", self.ask_for_folder, "Open…")
        self.stop = button("stop", "Stop; the runs so far are kept", self.task.stop, "Stop")
        self.resume = button("play", "Run what is left", self._run, "Resume")
        self.tally, self.problem, halves = ShrinkingLabel(), ProblemLabel(), QSplitter()
        halves.addWidget(self.plot)
        halves.addWidget(self.results)
        halves.setSizes([1000, 1000])
        choosers = (self.measure, 1), label("by"), (self.across, 1), label("and"), (self.up, 1)
        self.figure = figure_button(self.plot, "sweep", self.problem.report)
        top = row(self.new, self.open, self.stop, self.resume, *choosers, self.figure)
        self.setLayout(column(top, (halves, 1), self.problem, row((self.tally, 3), (self.progress, 1))))
        self._draw()

    def ask_for_plan(self) -> None:
        if self.task.running:
            self._session.message.emit("a sweep is running; stop it, or wait for it")
        elif self._session.status and (answer := PlanDialog(self.window(), self._documents.scenario_as_set()).ask()):
            sweep, self._scheduler = answer
            self._show(sweep)
            self._run()

    def ask_for_folder(self) -> None:
        if not self.task.running and (
            path := ask_path(self.window(), "Open a sweep: choose the plan.toml in its folder", {"toml": "Plans"})
        ):
            try:
                self._show(Sweep.load(path.parent))
            except WorkbenchError as error:
                self._session.message.emit(str(error))
            self._scheduler = ""

    def _show(self, sweep: Sweep) -> None:
        self.sweep, varied = sweep, sweep.plan.varied
        for chooser, names in ((self.measure, sweep.measures), (self.across, varied), (self.up, ["", *varied])):
            chooser.clear()
            chooser.addItems(names)
        self.measure.setCurrentText(sweep.plan.watch)
        self.up.setCurrentIndex(2 if len(varied) > 1 else 0)
        self._end("")
        self.opened.emit()

    def _run(self) -> None:
        if (sweep := self.sweep) and not self.task.running:
            self.task.start(partial(sweep.running, scheduler=self._scheduler or None))
            self._end("")

    def _end(self, problem: str) -> None:
        self.problem.report(problem)
        self._draw()

    def _draw(self) -> None:
        sweep, running = self.sweep, self.task.running
        for widget, enabled in ((self.new, not running), (self.open, not running), (self.stop, running)):
            widget.setEnabled(enabled)
        self.resume.setEnabled(bool(sweep and sweep.unfinished) and not running)
        self.progress.setVisible(running)
        by = list(dict.fromkeys(filter(None, (self.across.currentText(), self.up.currentText()))))
        self.key.setVisible(len(by) == 2)
        self.heat.setVisible(len(by) == 2)
        if sweep is None:
            self.tally.setText("Plan a new sweep of this world, or open one.")
            self.plot.name_axes("parameter", "mean")
            self.results.setHeaderLabels(["Results appear here"])
            return
        self._summaries = sweep.summaries(self.measure.currentText(), by)
        counts = ", ".join(f"{sum(one.statuses[status] for one in self._summaries):,} {status}" for status in STATUSES)
        self.tally.setText(f"{len(sweep.rows):,} of {sweep.plan.runs:,} runs: {counts}. In {sweep.folder}")
        self.progress.setValue(100 * len(sweep.rows) // sweep.plan.runs)
        self._plot(sweep, by)
        self._list_points(by)

    def _plot(self, sweep: Sweep, by: list[str]) -> None:
        axes, item, measure = (
            [_Axis(sweep, name, binned=len(by) == 2) for name in by],
            self.plot.item,
            self.measure.currentText(),
        )
        means, margins, counts = (
            np.array([getattr(one, name) for one in self._summaries], float) for name in ("mean", "margin", "n")
        )
        places = [[axis.place(one.point[name]) for one in self._summaries] for axis, name in zip(axes, by, strict=True)]
        self._places = np.array([*(places or [0 * means]), means][:2], float).T
        (x, y), known = self._places.T, counts > 0
        for side, axis in zip(("bottom", "left"), [*axes, None, None], strict=False):
            item.getAxis(side).setTicks([axis.ticks] if axis else None)
        item.setXRange(-0.5, (axes[0].length if axes else 1) - 0.5, padding=0.02)
        if len(by) < 2:
            self.plot.name_axes(by[0] if by else "all runs", f"{measure}, 95% interval")
            self.means.setData(x[known], y[known])
            self.bars.setData(x=x[known], y=y[known], height=2 * np.nan_to_num(margins[known]), beam=0.1)
            item.enableAutoRange(axis="y")
            return
        sums, runs = np.zeros((2, axes[0].length, axes[1].length))
        for total, amounts in ((sums, means * counts), (runs, counts)):
            np.add.at(total, (x[known].astype(int), y[known].astype(int)), amounts[known])
        heat = np.divide(sums, runs, out=np.full_like(sums, np.nan), where=runs > 0)
        low, high = (np.nanmin(heat), np.nanmax(heat)) if known.any() else (0, 1)
        self.means.clear()
        self.bars.setData(x=x[:0], y=y[:0], height=y[:0])
        self.heat.setImage(heat, levels=(low, high + (low == high)), rect=(-0.5, -0.5, *heat.shape))
        self.key.setLevels((low, high + (low == high)))
        self.key.getAxis("left").setLabel(f"mean {measure}")
        self.plot.name_axes(*by)
        item.setYRange(-0.5, axes[1].length - 0.5, padding=0.02)

    def _list_points(self, by: list[str]) -> None:
        results, position = self.results, self.results.verticalScrollBar().value()
        items = map(results.topLevelItem, range(results.topLevelItemCount()))
        expanded = {item.text(0) for item in items if item and item.isExpanded()}
        results.clear()
        results.setHeaderLabels([", ".join(by) or "runs", "mean", "± 95%", "n", *STATUSES[1:]])
        for place, one in enumerate(self._summaries[:_MOST_LISTED]):
            figures = (one.mean, one.margin, one.n, *(one.statuses[status] for status in STATUSES[1:]))
            item = QTreeWidgetItem(results, [", ".join(map(shown, one.point.values())) or "all", *map(shown, figures)])
            item.setData(0, _PLACE, one.runs[0])
            item.setData(1, _PLACE, place)
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            item.setExpanded(item.text(0) in expanded)
        for place in range(results.columnCount()):
            results.resizeColumnToContents(place)
        results.verticalScrollBar().setValue(position)

    def _list_runs(self, item: QTreeWidgetItem) -> None:
        assert self.sweep is not None
        for run in () if item.childCount() else self._summaries[item.data(1, _PLACE)].runs[:_MOST_LISTED]:
            made = self.sweep.described(self.sweep.rows[run])
            ending = made.get("error") or f"{made['status']} at tick {made['tick']:,}"
            ending += f"; {made['notice']}" if made.get("notice") else ""
            child = QTreeWidgetItem(
                item, [f"seed {made['seed']}: {shown(made.get(self.measure.currentText()))} ({ending})"]
            )
            child.setData(0, _PLACE, run)
            child.setToolTip(0, tooltip(f"Double-click to open it. {made['command']}"))
            child.setFirstColumnSpanned(True)

    def _click(self, event: Any) -> None:
        box = self.plot.item.getViewBox()
        point: QPointF = box.mapSceneToView(event.scenePos())
        distances = np.nan_to_num(
            np.hypot(*((self._places - (point.x(), point.y())) / box.viewPixelSize()).T), nan=np.inf
        )
        if (
            len(distances)
            and box.sceneBoundingRect().contains(event.scenePos())
            and (item := self.results.topLevelItem(int(distances.argmin())))
        ):
            self.results.setCurrentItem(item)
            item.setExpanded(True)
            if event.double():
                self._open_result(item)

    def _open_result(self, item: QTreeWidgetItem) -> None:
        """A point opens its first run."""
        assert self.sweep is not None
        plan, made = self.sweep.plan, self.sweep.rows[item.data(0, _PLACE)]

        def replayed(device: Device) -> Run:
            run = Run(History(plan.scenario_of(made["run"])), None, device).step(
                int(made.get("tick") or 0), self._session.worker.progress
            )
            if made.get("digest", run.digest()) != run.digest():
                raise InputError(
                    "that run was made under other rules, or its folder has been changed, so it cannot be repeated"
                )
            return run

        self._documents.when_work_is_safe(lambda: self._session.open(replayed))
