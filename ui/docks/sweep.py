"""A sweep's results as they come in: means with their intervals, or a heat map, and the runs behind each point."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from workbench import InputError, WorkbenchError
from workbench.analysis.stored_plans import PLAN, has_own_plan
from workbench.analysis.summaries import Summary
from workbench.analysis.sweep_folder import Sweep, files_of
from workbench.analysis.sweep_runs import STATUSES

from ..kit.figures import figure_button
from ..kit.tasks import Task
from ..kit.widgets import (
    ProblemLabel,
    ShrinkingLabel,
    ask_path,
    button,
    column,
    label,
    list_statistics,
    narrow_combo,
    row,
    shown,
    tooltip,
)
from .declarations import Context
from .sweep_dialog import PlanDialog
from .sweep_plot import SweepPlot

_MOST_LISTED = 2000
_REDRAW_MILLISECONDS = 500
_PLACE = Qt.ItemDataRole.UserRole


class SweepPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._session = context.session
        self._documents = context.documents
        self._scheduler = ""
        self.sweep: Sweep | None = None
        self._summaries: list[Summary] = []
        self.task, self._redraw = Task(self._session, self), QTimer(self)
        self._redraw.setSingleShot(True)
        self._redraw.timeout.connect(self._draw)
        self.task.yielded.connect(
            lambda made: self._redraw.start(_REDRAW_MILLISECONDS) if made and not self._redraw.isActive() else None
        )
        self.task.ended.connect(self._end)
        self.task.abandoned.connect(self._write_table)
        self.measure, self.across, self.up = narrow_combo(12), narrow_combo(12), narrow_combo(12)
        for chooser in (self.measure, self.across, self.up):
            chooser.activated.connect(self._draw)
        self.plot, self.results, self.progress = SweepPlot(), QTreeWidget(), QProgressBar()
        self.means, self.heat = self.plot.means, self.plot.heat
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

    def _is_free(self) -> bool:
        if self.task.running:
            self._session.message.emit("a sweep is running; stop it, or wait for it")
        return not self.task.running

    def ask_for_plan(self) -> None:
        if self._session.status and self._is_free():
            self._session.after_jobs(self._plan)

    def _plan(self) -> None:
        status = self._session.status
        if status is None or QApplication.activeModalWidget() or not self._is_free():
            return
        if answer := PlanDialog(self.window(), self._session, status, self._documents.waiting).ask():
            sweep, self._scheduler = answer
            self._show(sweep)
            self._run()

    def ask_for_folder(self) -> None:
        title = f"Open a sweep: choose the {PLAN} in its folder"
        if not self._is_free() or not (path := ask_path(self.window(), title, {"toml": "Plans"})):
            return
        try:
            sweep = Sweep.load(path.parent) if path.name == PLAN or has_own_plan(path.parent) else None
            if sweep is None or path.name not in files_of(sweep.plan):
                raise InputError(f"{path.name} is not one of a sweep's files; choose the {PLAN} in a sweep's folder")
            self._show(sweep)
            self._scheduler = ""
        except WorkbenchError as error:
            self._session.message.emit(str(error))

    def _show(self, sweep: Sweep) -> None:
        self.sweep, varied = sweep, sweep.plan.factors
        for chooser, names in ((self.across, varied), (self.up, ["", *varied])):
            chooser.clear()
            chooser.addItems(names)
        list_statistics(self.measure, sweep.plottable(), sweep.plan.watch)
        self.up.setCurrentIndex(2 if len(varied) > 1 else 0)
        self._end("")
        self._context.show_panel("sweep")

    def _run(self) -> None:
        if (sweep := self.sweep) and not self.task.running:
            scheduler = self._scheduler or None
            # A cluster's workers open devices of their own.
            self.task.start(
                lambda device: sweep.running(None if scheduler else device, scheduler), sweep.plan.scenario.model
            )
            self._end("")

    def _write_table(self) -> None:
        """The journal has every row in any case, and a resumed sweep writes the table again."""
        if self.sweep:
            with suppress(WorkbenchError):
                self.sweep.write_table()

    def _end(self, problem: str) -> None:
        self.problem.report(problem or (self.sweep.why_closed if self.sweep else ""))
        if self.sweep:
            list_statistics(self.measure, self.sweep.plottable(), self.measure.currentData())
        self._draw()

    def _draw(self) -> None:
        sweep, running = self.sweep, self.task.running
        for widget, enabled in ((self.new, not running), (self.open, not running), (self.stop, running)):
            widget.setEnabled(enabled)
        self.resume.setEnabled(bool(sweep and sweep.unfinished and not sweep.why_closed) and not running)
        self.progress.setVisible(running)
        by = list(dict.fromkeys(filter(None, (self.across.currentText(), self.up.currentText()))))
        if sweep is None:
            self.tally.setText("Plan a new sweep of this world, or open one.")
            self.results.setHeaderLabels(["Results appear here"])
            return
        self._summaries = sweep.summaries(self.measure.currentData(), by)
        counts = ", ".join(f"{sum(one.statuses[status] for one in self._summaries):,} {status}" for status in STATUSES)
        self.tally.setText(f"{len(sweep.rows):,} of {sweep.plan.runs:,} runs: {counts}. In {sweep.folder}")
        self.progress.setValue(100 * len(sweep.rows) // sweep.plan.runs)
        self.plot.draw(sweep, self.measure.currentData(), self.measure.currentText(), by, self._summaries)
        self._list_points(by)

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
            ended = self.sweep.rows[run]
            made = self.sweep.described(ended)
            ending = ended["error"] or f"{ended['status']} at tick {ended['tick']:,}"
            ending += f"; {ended['notice']}" if ended["notice"] else ""
            child = QTreeWidgetItem(
                item, [f"seed {made['seed']}: {shown(made.get(self.measure.currentData()))} ({ending})"]
            )
            child.setData(0, _PLACE, run)
            child.setToolTip(0, tooltip(f"Double-click to open it. {made['command']}"))
            child.setFirstColumnSpanned(True)

    def _click(self, event: Any) -> None:
        box = self.plot.item.getViewBox()
        point: QPointF = box.mapSceneToView(event.scenePos())
        distances = np.nan_to_num(
            np.hypot(*((self.plot.places - (point.x(), point.y())) / box.viewPixelSize()).T), nan=np.inf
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
        repeat = partial(self.sweep.repeat, item.data(0, _PLACE), progress=self._session.worker.progress)
        self._documents.when_work_is_safe(lambda: self._session.open(repeat))
