"""A sweep's results as they come in: curves, means or contrasts, and the runs behind each point."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QProgressBar,
    QSplitter,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from workbench import InputError, WorkbenchError
from workbench.analysis.figures import Figure
from workbench.analysis.plans import TREATMENT, read_plan
from workbench.analysis.stored_plans import JOURNAL, PLAN, has_own_plan
from workbench.analysis.summaries import Summary
from workbench.analysis.sweep_figures import sweep_figure
from workbench.analysis.sweep_folder import Sweep, files_of
from workbench.analysis.sweep_runs import STATUSES

from ..kit.figure_button import FigureButton
from ..kit.figure_view import FigureView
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
    sentence,
    shown,
    tooltip,
)
from .declarations import Context
from .plan_file_dialog import PlanFileDialog
from .sweep_dialog import PlanDialog
from .sweep_plot import SweepPlot

_MOST_LISTED = 2000
_REDRAW_SECONDS, _REST_PER_COST = 0.5, 10
"""While it runs, the panel waits at least so long between drawings, and so many times as long as the last took."""
_VIEWS = {"curves": "over time", "means": "at the end", "contrasts": "against the control"}
_PLACE = Qt.ItemDataRole.UserRole


def _is_a_sweeps_folder(folder: Path) -> bool:
    """A plan that a user wrote may be called plan.toml too, and a sweep's own may have lost its first line."""
    return has_own_plan(folder) or ((folder / PLAN).exists() and (folder / JOURNAL).exists())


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
        self._redraw.setInterval(round(1000 * _REDRAW_SECONDS))
        self.task.yielded.connect(self._redraw_soon)
        self.task.ended.connect(self._end)
        self.task.abandoned.connect(self._write_table)
        self.measure, self.across, self.up = narrow_combo(6), narrow_combo(6), narrow_combo(6)
        self.view = QComboBox()
        self.view.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.view.setAccessibleName("What is plotted")
        for chooser in (self.measure, self.view, self.across, self.up):
            chooser.activated.connect(self._draw)
        self.plot, self.results, self.progress = SweepPlot(), QTreeWidget(), QProgressBar()
        self.graphs, self._plots = FigureView(), QStackedWidget()
        self._plots.addWidget(self.plot)
        self._plots.addWidget(self.graphs)
        self.graphs.double_clicked.connect(self._open_nearest_curve)
        self.means, self.heat = self.plot.means, self.plot.heat
        self.plot.graph.scene().sigMouseClicked.connect(self._click)
        self.results.setAlternatingRowColors(True)
        self.results.setUniformRowHeights(True)
        self.results.setExpandsOnDoubleClick(False)
        self.results.itemExpanded.connect(self._list_runs)
        self.results.itemDoubleClicked.connect(self._open_result)
        self.new = button("plus", "Plan a sweep of this world", self.ask_for_plan, "New…")
        self.open = button("folder-open-outline", "Show a sweep, or run a plan file", self.ask_for_folder, "Open…")
        self.stop = button("stop", "Stop; the runs so far are kept", self.task.stop, "Stop")
        self.resume = button("play", "Run what is left", self._run, "Resume")
        self.tally, self.problem, halves = ShrinkingLabel(), ProblemLabel(), QSplitter()
        halves.addWidget(self._plots)
        halves.addWidget(self.results)
        halves.setSizes([1800, 1000])
        choosers = (self.measure, 1), self.view, label("by"), (self.across, 1), label("and"), (self.up, 1)
        self.figure = FigureButton(self._session, "sweep", self._figure)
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
        self._begin(PlanDialog(self.window(), self._session, status, self._documents.waiting).ask())

    def ask_for_folder(self) -> None:
        self._ask_for_file(f"Open a sweep: choose the {PLAN} in its folder, or a plan to run")

    def ask_for_plan_file(self) -> None:
        self._ask_for_file("Run a plan")

    def _ask_for_file(self, title: str) -> None:
        """One of a sweep's own files shows that sweep. Any other is taken for a plan."""
        if not self._is_free() or not (path := ask_path(self.window(), title, {"toml": "Plans"})):
            return
        try:
            sweep = Sweep.load(path.parent) if _is_a_sweeps_folder(path.parent) else None
            if sweep and path.name in files_of(sweep.plan):
                self._show(sweep)
                self._scheduler = ""
            else:
                self._begin(PlanFileDialog(self.window(), read_plan(path), path).ask())
        except WorkbenchError as error:
            self._session.message.emit(str(error))

    def _begin(self, answer: tuple[Sweep, str] | None) -> None:
        if answer:
            sweep, self._scheduler = answer
            self._show(sweep)
            self._run()

    def _show(self, sweep: Sweep) -> None:
        self.sweep, plan = sweep, sweep.plan
        for chooser, names in ((self.across, plan.factors), (self.up, ["", *plan.factors])):
            chooser.clear()
            chooser.addItems(names)
            chooser.view().setMinimumWidth(chooser.view().sizeHintForColumn(0))
        list_statistics(self.measure, sweep.plottable(), next(iter(plan.measures), plan.watch))
        self.up.setCurrentIndex(2 if len(plan.factors) > 1 else 0)
        self.view.clear()
        for view, words in _VIEWS.items():
            if view != "contrasts" or len(plan.levels(TREATMENT)) > 1:
                self.view.addItem(words, view)
        has_few_groups = not plan.varied or (plan.control and all(map(plan.levels, plan.varied)))
        is_about_time = has_few_groups and sweep.has_looks
        self.view.setCurrentIndex(self.view.findData("curves" if is_about_time else "means"))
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

    def _redraw_soon(self, made: object) -> None:
        if made and not self._redraw.isActive():
            self._redraw.start()

    @property
    def _by(self) -> list[str]:
        if self.sweep and self.view.currentData() == "contrasts":
            return self.sweep.plan.factors
        return list(dict.fromkeys(filter(None, (self.across.currentText(), self.up.currentText()))))

    def _figure(self) -> Figure | None:
        if self.sweep is None:
            return None
        view = self.view.currentData()
        return sweep_figure(self.sweep, self.measure.currentData(), None if view == "contrasts" else self._by, view)

    def _draw_plot(self, sweep: Sweep) -> None:
        by = self._by
        if self.view.currentData() == "means" and not (TREATMENT in by and len(by) == 2):
            self._plots.setCurrentWidget(self.plot)
            self.plot.draw(sweep, self.measure.currentData(), self.measure.currentText(), by, self._summaries)
            return
        self._plots.setCurrentWidget(self.graphs)
        try:
            self.graphs.draw(self._figure() or "")
        except InputError as error:
            self.graphs.draw(f"{sentence(str(error))}.")

    def _draw(self) -> None:
        began = time.monotonic()
        sweep, running = self.sweep, self.task.running
        for widget, enabled in ((self.new, not running), (self.open, not running), (self.stop, running)):
            widget.setEnabled(enabled)
        self.resume.setEnabled(bool(sweep and sweep.unfinished and not sweep.why_closed) and not running)
        self.progress.setVisible(running)
        for chooser in (self.across, self.up):
            chooser.setEnabled(self.view.currentData() != "contrasts")
        if sweep is None:
            self.tally.setText("Plan a new sweep of this world, or open one.")
            self.results.setHeaderLabels(["Results appear here"])
            return
        self._summaries = sweep.summaries(self.measure.currentData(), self._by)
        counts = ", ".join(f"{sum(one.statuses[status] for one in self._summaries):,} {status}" for status in STATUSES)
        self.tally.setText(f"{len(sweep.rows):,} of {sweep.plan.runs:,} runs: {counts}. In {sweep.folder}")
        self.progress.setValue(100 * len(sweep.rows) // sweep.plan.runs)
        self._draw_plot(sweep)
        self._list_points(sweep, self._by)
        self._redraw.setInterval(round(1000 * max(_REDRAW_SECONDS, _REST_PER_COST * (time.monotonic() - began))))

    def _differences(self, sweep: Sweep) -> dict[tuple[str, int], tuple[float, float, int]]:
        """From the control, with their margins and pairs, for each treatment and point."""
        table = sweep.contrasts([self.measure.currentData()])
        figures = table["difference"], table["high"] - table["difference"], table["n"]
        keys = zip(table[TREATMENT].tolist(), table["point"].tolist(), strict=True)
        return dict(zip(keys, zip(*(column.tolist() for column in figures), strict=True), strict=True))

    def _list_points(self, sweep: Sweep, by: list[str]) -> None:
        differences = self._differences(sweep) if self.view.currentData() == "contrasts" else None
        results, position = self.results, self.results.verticalScrollBar().value()
        items = map(results.topLevelItem, range(results.topLevelItemCount()))
        expanded = {item.text(0) for item in items if item and item.isExpanded()}
        results.clear()
        headings = ["mean", "± 95%", "n"] if differences is None else ["difference", "± 95%", "pairs"]
        results.setHeaderLabels([", ".join(by) or "runs", *headings, *STATUSES[1:]])
        for place, one in enumerate(self._summaries[:_MOST_LISTED]):
            treatment, point, _ = sweep.plan.place_of(one.runs[0])
            own = (one.mean, one.margin, one.n)
            estimate = own if differences is None else differences.get((treatment or "", point), ("control", "", ""))
            figures = (*estimate, *(one.statuses[status] for status in STATUSES[1:]))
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

    def _open_nearest_curve(self, graph: int, tick: float, value: float) -> None:
        if self.sweep is None or self.view.currentData() != "curves":
            return
        by, plan = self._by, self.sweep.plan
        found = self.sweep.curves(self.measure.currentData(), by)
        if len(by) == 2:
            levels = [level for level in plan.levels(by[1]) if any(one.point[by[1]] == level for one in found)]
            found = [one for one in found if one.point[by[1]] == levels[graph]]
        distances = {
            run: abs(np.interp(tick, one.ticks, values, right=np.nan) - value)
            for one in found
            for run, values in zip(one.runs, one.values, strict=True)
        }
        if known := [run for run, distance in distances.items() if not np.isnan(distance)]:
            self._open_run(min(known, key=distances.__getitem__))

    def _open_result(self, item: QTreeWidgetItem) -> None:
        """A point opens its first run."""
        self._open_run(item.data(0, _PLACE))

    def _open_run(self, run: int) -> None:
        assert self.sweep is not None
        repeat = partial(self.sweep.repeat, run, progress=self._session.worker.progress)
        self._documents.when_work_is_safe(lambda: self._session.open(repeat))
