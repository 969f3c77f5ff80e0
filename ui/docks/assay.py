"""Runs an assay in the background, and plots the difference that it finds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QProgressBar, QWidget

from workbench import InputError, WorkbenchError
from workbench.analysis.assays import FOUNDERS, PAIRS, TICKS, Assay, Outcome, contest, knockout
from workbench.runs.specimens import Library, has_specimens
from workbench.sdk.declarations import Noun
from workbench.sdk.inspection import Change
from workbench.sdk.model import Model
from workbench.tabular import write_csv

from ..kit.dialogs import CheckedDialog
from ..kit.figures import figure_button
from ..kit.forms import input_for
from ..kit.plots import CURVE_COLOURS, Plot
from ..kit.session import Panel
from ..kit.tasks import Task
from ..kit.widgets import ProblemLabel, ask_path, button, column, label, narrow_combo, row, tooltip
from ..session.open_run import OpenRun, Status
from ..session.selection import Kin
from .declarations import Context

_BUSY = "an assay is running; stop it, or wait for it"

Design = Callable[[OpenRun], tuple[str, Assay]]
"""Gives the assay with its title."""


def can_hold_contests(model: Model) -> bool:
    """Any assay needs a family tree, and a contest needs specimens too."""
    return model.genealogy is not None and has_specimens(model)


class AssayDialog(CheckedDialog[tuple[int, int, Design]]):
    """Asks how long and how often. With a library, it also asks for a contest's specimens."""

    def __init__(self, parent: QWidget, explanation: str, design: Design | Library) -> None:
        super().__init__(parent, "Assay", "Start")
        self._design, form = design, QFormLayout()
        fields = (TICKS, PAIRS, FOUNDERS) if isinstance(design, Library) else (TICKS, PAIRS)
        self.inputs = {field.name: input_for(field) for field in fields}
        self.resident, self.challenger = QComboBox(), QComboBox()
        if isinstance(design, Library):
            for place, (title, combo) in enumerate((("Resident", self.resident), ("Challenger", self.challenger))):
                combo.addItems(design.names())
                combo.setCurrentIndex(min(place, combo.count() - 1))
                form.addRow(title, combo)
        for name, made in self.inputs.items():
            form.addRow(name.capitalize(), made)
        self.setLayout(column(label(explanation, wraps=True), form, self.problem, self.buttons, margin=10))
        self.setMinimumWidth(400)

    def entered(self) -> tuple[int, int, Design]:
        values, library = {name: made.value() for name, made in self.inputs.items()}, self._design
        if not isinstance(library, Library):
            return values["ticks"], values["pairs"], library
        if not self.resident.count():
            raise InputError("your library has no specimen; keep one first")
        names = self.resident.currentText(), self.challenger.currentText()
        resident, challenger = map(library.read, names)
        title = f"{names[1]} against {names[0]}, less {names[0]} in its place"
        return (
            values["ticks"],
            values["pairs"],
            lambda open_run: (title, contest(open_run.run, resident, challenger, values["founders"])),
        )


@dataclass
class _Result:
    title: str
    changed: int
    noun: Noun
    """What its model calls cells."""
    outcome: Outcome | None = None
    problem: str = ""


def _verdict(outcome: Outcome, noun: Noun) -> str:
    if len(outcome.seeds) < 2:
        return "One pair has finished, which is too few for an interval."
    mean, margin = (figures[-1] for figures in outcome.difference())
    finding = "no clear effect" if abs(mean) <= margin else f"it does {'better' if mean > 0 else 'worse'}"
    return (
        f"At tick {outcome.ticks[-1]:,}, {finding}: {mean:+,.1f} ± {margin:,.1f} {noun.many}, against "
        f"{outcome.controls[:, -1].mean():,.1f} in the controls (95% interval, {len(outcome.seeds)} pairs)."
    )


class AssayPanel(Panel[None]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._context = context
        self._results: list[_Result] = []
        """Of every assay since the window opened. The last is the one that may be running."""
        self.chooser = narrow_combo()
        self.chooser.setToolTip("The assay to show")
        self.chooser.currentIndexChanged.connect(self._show)
        self.task, self.plot, self.progress = Task(self.session, self), Plot(), QProgressBar()
        self.heading, self.verdict, self.problem = label(wraps=True), label(wraps=True), ProblemLabel()
        self.plot.item.setXRange(0, TICKS.default, padding=0)
        self.mean, self.bounds = pg.PlotDataItem(pen=CURVE_COLOURS[0]), [pg.PlotDataItem(), pg.PlotDataItem()]
        for part in (
            pg.FillBetweenItem(*self.bounds, brush=f"{CURVE_COLOURS[0]}50"),
            pg.InfiniteLine(0, 0, pen="#808080"),
            self.mean,
        ):
            self.plot.item.addItem(part)
        self.contest = button(
            "sword-cross", "Set two specimens against each other in this world", self.ask_for_contest, "Contest…"
        )
        self.stop = button("stop", "Stop the assay, and keep the pairs that have finished", self.task.stop, "Stop")
        self.export = button("export", "Save each pair's counts as CSV", self._export, "Export…")
        words = column(
            self.chooser,
            self.heading,
            self.verdict,
            self.problem,
            None,
            self.progress,
            row(self.contest, self.stop, self.export, figure_button(self.plot, "assay", self.problem.report), None),
        )
        (beside := QWidget()).setLayout(words)
        self.setLayout(row((beside, 2), (self.plot, 3), margin=4))
        self.task.yielded.connect(self._take)
        self.task.ended.connect(self._end)
        self._show()

    @property
    def outcome(self) -> Outcome | None:
        """Of the assay that is shown."""
        return self._results[self.chooser.currentIndex()].outcome if self._results else None

    def rebuild(self, status: Status) -> None:
        model = status.model
        self.contest.setVisible(can_hold_contests(model))
        if not self._results:
            advice = f"Right-click {model.inspector_words.knockout} in the Inspector to knock it out"
            contest = ", or start a contest of two specimens" if can_hold_contests(model) else ""
            self.heading.setText(f"{advice}{contest}.")
            self._name_axes(model.cell_noun)

    def _name_axes(self, noun: Noun) -> None:
        self.plot.name_axes("tick", f"{noun.many}, less the control's")

    def ask_for_knockout(self, change: Change, kin: Kin) -> None:
        assert self.session.status is not None
        cells = self.session.status.model.cells
        assert cells is not None
        lineage = cells.lineage.noun.one
        title = f"{change.label} in {lineage} {kin[1]}"
        explanation = (
            f"{title}, in reseeded forks of this tick. "
            f"Each has a control on the same seed, and the {lineage}'s {cells.noun.many} are counted in both."
        )
        self._ask(
            explanation, lambda open_run: (title, knockout(open_run.run, kin[1], change.kind, **change.arguments))
        )

    def ask_for_contest(self) -> None:
        explanation = (
            "Both are scattered over this world's empty tiles, in reseeded forks. "
            "In each fork's control, the resident takes the challenger's places."
        )
        if self.session.status:
            self._ask(explanation, Library(self.session.status.model))

    def _ask(self, explanation: str, design: Design | Library) -> None:
        if self.task.running:
            self.session.message.emit(_BUSY)
        elif answer := AssayDialog(self.window(), explanation, design).ask():
            self.session.do(answer[2], partial(self._start, self.cell_noun, *answer[:2]), label="Preparing the assay")

    def _start(self, noun: Noun, ticks: int, pairs: int, titled: tuple[str, Assay]) -> None:
        if self.task.running:
            self.session.message.emit(_BUSY)
            return
        title, assay = titled
        self._results.append(_Result(title, assay.changed, noun))
        self.task.start(partial(assay.outcomes, ticks, pairs))
        self.progress.setValue(0)
        self.chooser.addItem(f"Assay {len(self._results)}")
        self.chooser.setItemData(len(self._results) - 1, tooltip(title), Qt.ItemDataRole.ToolTipRole)
        self.chooser.setCurrentIndex(len(self._results) - 1)
        self._context.show_panel("assay")

    def _take(self, news: tuple[float, Outcome | None]) -> None:
        share, outcome = news
        self.progress.setValue(round(100 * share))
        if outcome is not self._results[-1].outcome:
            self._results[-1].outcome = outcome
            self._show()

    def _end(self, problem: str) -> None:
        self._results[-1].problem = problem
        if problem:
            self.chooser.setCurrentIndex(len(self._results) - 1)
        self._show()

    def _show(self) -> None:
        running, outcome = self.task.running, self.outcome
        self.chooser.setVisible(len(self._results) > 1)
        self.progress.setVisible(running)
        for widget, enabled in ((self.stop, running), (self.contest, not running), (self.export, bool(outcome))):
            widget.setEnabled(enabled)
        if not self._results:
            return
        result = self._results[self.chooser.currentIndex()]
        changed = f"It changed {result.noun.counted(result.changed)} in each fork."
        self.heading.setText(f"{result.title}.")
        self.verdict.setText(f"{changed} {_verdict(outcome, result.noun)}" if outcome else changed)
        self.problem.report(result.problem or (outcome.notice if outcome else ""))
        self._name_axes(result.noun)
        self._plot(outcome)

    def _plot(self, outcome: Outcome | None) -> None:
        for curve in (self.mean, *self.bounds):
            curve.setData([], [])
        self.plot.item.enableAutoRange()
        if outcome is None:
            return
        mean, margin = outcome.difference()
        self.mean.setData(outcome.ticks, mean)
        if len(outcome.seeds) > 1:
            for bound, sign in zip(self.bounds, (-1, 1), strict=True):
                bound.setData(outcome.ticks, mean + sign * margin)

    def _export(self) -> None:
        if (outcome := self.outcome) and (path := ask_path(self, "Export the assay", {"csv": "Tables"}, "assay")):
            try:
                write_csv(path, outcome.table())
            except WorkbenchError as error:
                self.problem.report(str(error))
