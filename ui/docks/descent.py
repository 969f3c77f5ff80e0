"""Traces the inspected cell's line of descent in the background, lists its changes, and has them tested."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import pyqtgraph as pg
from PySide6.QtWidgets import QProgressBar, QTreeWidget, QTreeWidgetItem, QWidget

from workbench import InputError, Run, WorkbenchError
from workbench.analysis.assays import Group, knock_out_each, revert_each
from workbench.analysis.descent.line import Descent, LineOfDescent
from workbench.sdk.heredity import Difference
from workbench.sdk.model import Model
from workbench.tabular import write_csv

from ..kit.figure_button import FigureButton
from ..kit.panel import Panel
from ..kit.plots import CURVE_COLOURS, Plot
from ..kit.tasks import Task
from ..kit.widgets import ProblemLabel, ask_path, button, column, label, row, tooltip
from ..session.open_run import OpenRun, Status
from ..session.selection import Kin
from .assay import AssayPanel, GroupDesign, Titled
from .declarations import Context

_REVERT = "Revert"
_HOSTS = (
    "In reseeded forks of this tick, a random half of the chosen {cells} is given each variant in turn, "
    "and in the controls the genome itself."
)


def has_heredity(model: Model) -> bool:
    return model.genealogy is not None and model.genealogy.heredity is not None


def _inspected(open_run: OpenRun) -> tuple[int, Kin | None]:
    """The cell's id, and its lineage."""
    selection = open_run.selection
    if selection.cell is None:
        raise InputError(f"click a {open_run.run.model.cell_noun.one} first")
    return selection.cell, selection.inspected_kin


def _testable(line: LineOfDescent, changes: Sequence[Difference]) -> int:
    count = 0
    for change in changes:
        with suppress(InputError):
            line.alignment.reverted(change)
            count += 1
    return count


def _item(line: LineOfDescent, change: Difference) -> QTreeWidgetItem:
    ancestor = line.ancestors[change.ancestor]
    item = QTreeWidgetItem([f"{ancestor.tick:,}", f"{ancestor.generation:,}", ancestor.cause, line.words(change)])
    donors = f", from {' and '.join(map(str, ancestor.donors))}" if ancestor.donors else ""
    item.setToolTip(2, tooltip(f"In {line.model.cell_noun.one} {ancestor.cell}{donors}."))
    return item


class DescentPanel(Panel[None]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._context = context
        self.line: LineOfDescent | None = None
        self._lineage: Kin | None = None
        self._is_wanted = False
        """Whether the line that is being traced is of the run that is open."""
        self.task, self.progress = Task(self.session, self), QProgressBar()
        self.heading, self.problem = label(wraps=True), ProblemLabel()
        self.changes, self.plot = QTreeWidget(), Plot()
        self.changes.setRootIsDecorated(False)
        self.changes.setAlternatingRowColors(True)
        self.changes.setUniformRowHeights(True)
        self.changes.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.changes.setHeaderLabels(["Tick", "Generation", "By", "What changed"])
        self.changes.setToolTip("Double-click a change to go to its tick.")
        self.curve = self.plot.item.plot(pen=CURVE_COLOURS[0], stepMode="right")
        self.moment = pg.InfiniteLine(pen=CURVE_COLOURS[4])
        self.plot.item.addItem(self.moment, ignoreBounds=True)
        self.trace = button("source-branch", "Trace the line of the inspected one", self.trace_inspected, "Trace")
        self.stop = button("stop", "Stop tracing", self.task.stop, "Stop")
        self.revert = button("undo-variant", "Test each change by taking it back", self._ask_to_revert, "Revert each…")
        self.knock_out = button(
            "content-cut",
            "Test the inspected genome without each of its parts",
            self.ask_to_knock_out,
            "Knock out each…",
        )
        self.export = button("export", "Save the changes as CSV", self._export)
        self.figure = FigureButton(
            self.session, "descent", lambda: self.line.figure(self._locus) if self.line else None
        )
        buttons = self.trace, self.stop, self.revert, self.knock_out, self.export, self.figure
        tools = row(*buttons, (self.progress, 100), None)
        (beside := QWidget()).setLayout(column(self.heading, self.problem, (self.changes, 1), tools, margin=0))
        self.setLayout(row((beside, 5), (self.plot, 3), margin=4))
        self.task.yielded.connect(self._take)
        self.task.ended.connect(self._end)
        self.changes.currentItemChanged.connect(lambda *_: self._draw())
        self.changes.itemDoubleClicked.connect(lambda *_: self._go_to_change())
        self._enable()

    def rebuild(self, status: Status) -> None:
        self._is_wanted = False
        self.task.stop()
        self.problem.report()
        self._show(None)

    def trace_inspected(self) -> None:
        def prepare(open_run: OpenRun) -> tuple[Descent, Kin | None]:
            cell, lineage = _inspected(open_run)
            return Descent(open_run.run, cell), lineage

        self.session.do(prepare, self._start)

    def _start(self, prepared: tuple[Descent, Kin | None]) -> None:
        if self.task.running:
            self.session.message.emit("a line of descent is being traced; stop it, or wait for it")
            return
        descent, self._lineage = prepared
        self._is_wanted = True
        self.problem.report()
        self.progress.setValue(0)
        self.task.start(descent.trace)
        self._show(None)
        self.heading.setText("Replaying the run to find every change. The world can go on meanwhile.")
        self._context.show_panel("descent")

    def _take(self, news: tuple[float, LineOfDescent | None]) -> None:
        share, line = news
        self.progress.setValue(round(100 * share))
        if line and self._is_wanted:
            self._show(line)

    def _end(self, problem: str) -> None:
        self.problem.report(problem if self._is_wanted else "")
        if self.line is None:
            self._show(None)
        self._enable()

    def _enable(self) -> None:
        running = self.task.running
        for widget in (self.progress, self.stop):
            widget.setVisible(running)
        self.trace.setEnabled(not running)
        for widget in (self.revert, self.export):
            widget.setEnabled(bool(self.line and self.line.changes))

    def _show(self, line: LineOfDescent | None) -> None:
        self.line = None
        self.changes.clear()
        self.line = line
        self.heading.setText(line.summary() if line else f"Click a {self.cell_noun.one}, and then Trace.")
        if line:
            self.changes.addTopLevelItems([_item(line, change) for change in line.changes])
        for place in range(self.changes.columnCount()):
            self.changes.resizeColumnToContents(place)
        self._draw()
        self._enable()

    @property
    def _change(self) -> Difference | None:
        place = self.changes.currentIndex().row()
        return self.line.changes[place] if self.line and place >= 0 else None

    @property
    def _locus(self) -> str | None:
        """The amount that is plotted, or None for the count of changes."""
        change = self._change
        return change.locus if self.line and change and self.line.alignment.is_amount(change) else None

    def _draw(self) -> None:
        line, change = self.line, self._change
        self.plot.name_axes("tick", (change.field or change.part) if change and self._locus else "changes so far")
        self.curve.setData(*(line.course(self._locus) if line else ([], [])))
        self.plot.item.enableAutoRange()
        self.moment.setVisible(change is not None)
        if line and change:
            self.moment.setPos(line.ancestors[change.ancestor].tick)

    def _go_to_change(self) -> None:
        """Inspects the ancestor there, if it is alive: the run may have moved to another branch since."""
        if self.line and self._change:
            ancestor = self.line.ancestors[self._change.ancestor]
            self.session.seek(ancestor.tick)

            def inspect(open_run: OpenRun) -> None:
                open_run.selection.select_where([], lambda cells: cells["id"] == ancestor.cell)

            self.session.do(inspect)

    def _ask_to_revert(self) -> None:
        if (line := self.line) is None:
            return
        selected = [line.changes[index.row()] for index in self.changes.selectionModel().selectedRows()]
        offers = {
            "each net change since the founder": line.net_changes(),
            "every single change": line.changes,
            **({"the selected changes": selected} if selected else {}),
        }
        choices = {f"{name} ({_testable(line, changes):,} to test)": changes for name, changes in offers.items()}

        def design(run: Run, group: Group, chosen: Mapping[str, str]) -> Titled:
            screen = revert_each(run, line, choices[chosen[_REVERT]], among=group)
            return screen.title, screen

        self._ask("Takes back one change at a time.", self._lineage, design, {_REVERT: list(choices)})

    def ask_to_knock_out(self) -> None:
        def ask(inspected: tuple[int, Kin | None]) -> None:
            cell, lineage = inspected

            def design(run: Run, group: Group, _: object) -> Titled:
                screen = knock_out_each(run, cell, among=group)
                return screen.title, screen

            self._ask(f"Knocks out each part of the genome of {self.cell_noun.one} {cell}.", lineage, design, {})

        self.session.do(_inspected, ask)

    def _ask(self, what: str, lineage: Kin | None, design: GroupDesign, lists: Mapping[str, Sequence[str]]) -> None:
        explanation = f"{what} {_HOSTS.format(cells=self.cell_noun.many)}"
        self._context.panel("assay", AssayPanel).ask_about_cells(explanation, lineage, design, lists)

    def _export(self) -> None:
        if (line := self.line) and (path := ask_path(self, "Export the changes", {"csv": "Tables"}, "descent")):
            try:
                write_csv(path, line.table())
            except WorkbenchError as error:
                self.problem.report(str(error))
