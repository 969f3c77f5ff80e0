"""Runs an assay or a screen in the background, draws its forks, and opens any of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench import Run, WorkbenchError
from workbench.analysis.assays import FOUNDERS, Assay, Group, Outcome, Ranking, Screen, contest, knockout
from workbench.analysis.assays.forks import CONTROL, TREATED
from workbench.analysis.assays.outcomes import SELECTION_TICKS
from workbench.analysis.figures import Figure
from workbench.runs.run import DeviceChoice
from workbench.runs.specimens import has_specimens
from workbench.sdk.declarations import Noun
from workbench.sdk.inspection import Change
from workbench.sdk.model import Model
from workbench.tabular import write_csv

from ..kit.figure_button import FigureButton
from ..kit.panel import Panel
from ..kit.tasks import Task
from ..kit.widgets import ProblemLabel, ask_path, button, column, label, narrow_combo, row, tooltip
from ..session.open_run import OpenRun, Status
from ..session.selection import Kin
from .assay_dialog import Answers, AssayDialog, GroupChoice, groups_on_offer
from .assay_views import ForksPlot, RankingList
from .declarations import Context
from .specimens import SpecimensPanel

_BUSY = "an assay is running; stop it, or wait for it"
_CELLS = "Cells"

Titled = tuple[str, Assay | Screen]
GroupDesign = Callable[[Run, Group, Mapping[str, str]], Titled]
"""Is given the chosen cells, and the text that was chosen in each of the dialog's other lists."""


def can_hold_contests(model: Model) -> bool:
    """Any assay needs a family tree, and a contest needs specimens too."""
    return model.genealogy is not None and has_specimens(model)


@dataclass
class _Result:
    title: str
    test: Assay | Screen
    noun: Noun
    """What its model calls cells."""
    found: Outcome | Ranking | None = None
    problem: str = ""


def _verdict(outcome: Outcome, noun: Noun) -> str:
    if len(outcome.seeds) < 2:
        return "One pair has finished, which is too few for an interval."
    mean, margin = outcome.selection()
    finding = "no clear effect" if abs(mean) <= margin else f"it does {'better' if mean > 0 else 'worse'}"
    treated, controls, rivals, control_rivals = (
        f"{counts[:, -1].mean():,.1f}"
        for counts in (outcome.treated, outcome.controls, outcome.treated_rivals, outcome.control_rivals)
    )
    lost = outcome.extinctions()
    return (
        f"At tick {outcome.ticks[-1]:,}, {finding}: s = {mean:+.2f} ± {margin:.2f} per "
        f"{SELECTION_TICKS:,} ticks (95% interval, {len(outcome.seeds)} pairs). It has {treated} {noun.many} to its "
        f"rivals' {rivals}, against {controls} to {control_rivals} in the controls."
        + (f" It died out in {lost[0]} forks and {lost[1]} controls." if any(lost) else "")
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
        self.task, self.progress = Task(self.session, self), QProgressBar()
        self.plot, self.variants = ForksPlot(), RankingList()
        self.heading, self.verdict, self.problem = label(wraps=True), label(wraps=True), ProblemLabel()
        self.contest = button(
            "sword-cross", "Set two specimens against each other in this world", self.ask_for_contest, "Contest…"
        )
        self.stop = button("stop", "Stop the assay, and keep the pairs that have finished", self.task.stop, "Stop")
        self.export = button("export", "Save each fork's counts as CSV", self._export, "Export…")
        self.figure = FigureButton(self.session, "assay", self._forks_figure)
        self.ranking_figure = FigureButton(self.session, "ranking", self._ranking_figure, "Ranking…")
        buttons = self.contest, self.stop, self.export, self.ranking_figure, self.figure
        words = column(self.heading, self.verdict, self.problem, (self.variants, 100), None, margin=0)
        words.addLayout(row(self.chooser, *buttons, (self.progress, 100), None))
        (beside := QWidget()).setLayout(words)
        self.setLayout(row((beside, 5), (self.plot, 3), margin=4))
        self.task.yielded.connect(self._take)
        self.task.ended.connect(self._end)
        self.variants.currentItemChanged.connect(lambda *_: self._show_outcome())
        self.variants.itemDoubleClicked.connect(lambda *_: self.open_fork(0, False, None))
        self.plot.fork_chosen.connect(self.open_fork)
        self._show()

    @property
    def _result(self) -> _Result | None:
        return self._results[self.chooser.currentIndex()] if self._results else None

    @property
    def ranking(self) -> Ranking | None:
        """Of the screen that is shown."""
        return self._result.found if self._result and isinstance(self._result.found, Ranking) else None

    @property
    def outcome(self) -> Outcome | None:
        """Of the assay that is shown, or of the variant that is chosen."""
        found = self._result.found if self._result else None
        return found.outcomes.get(self.variants.chosen or "") if isinstance(found, Ranking) else found

    def rebuild(self, status: Status) -> None:
        model = status.model
        self.contest.setVisible(can_hold_contests(model))
        if not self._results:
            advice = f"Right-click {model.inspector_words.knockout} in the Inspector to knock it out"
            contest = ", or start a contest of two specimens" if can_hold_contests(model) else ""
            self.heading.setText(f"{advice}{contest}.")
            self.plot.name_axes("tick", model.cell_noun.many)

    # Starting

    def ask_for_knockout(self, change: Change, lineage: Kin) -> None:
        def design(run: Run, group: Group, _: object) -> Titled:
            return f"{change.label} in {group.name}", knockout(run, group, change.kind, **change.arguments)

        explanation = (
            f"{change.label}, in reseeded forks of this tick. Each has a control on the same seed, "
            f"and the {self.cell_noun.many} are counted in both, with their descendants."
        )
        self.ask_about_cells(explanation, lineage, design, {})

    def ask_about_cells(
        self, explanation: str, lineage: Kin | None, design: GroupDesign, lists: Mapping[str, Sequence[str]]
    ) -> None:
        """Asks whether to test the chosen clade, the selection or this lineage, and for how long."""

        def ask(groups: dict[str, GroupChoice]) -> None:
            def make(answers: Answers, open_run: OpenRun) -> Titled:
                return design(open_run.run, groups[answers.chosen[_CELLS]](open_run), answers.chosen)

            if groups:
                self._ask(AssayDialog(self.window(), explanation, {**lists, _CELLS: list(groups)}), make)
            else:
                self.session.message.emit(f"select the {self.cell_noun.many} to test first")

        self.session.do(lambda open_run: groups_on_offer(open_run, lineage), ask)

    def ask_for_contest(self) -> None:
        if not self.session.status:
            return
        specimens = self._context.panel("specimens", SpecimensPanel)
        library = specimens.catalogue.library
        if not (names := library.names()):
            self.session.message.emit("your library has no specimen; keep one first")
            return

        def make(answers: Answers, open_run: OpenRun) -> Titled:
            resident, challenger = answers.chosen.values()
            assay = contest(open_run.run, library.read(resident), library.read(challenger), answers.values["founders"])
            return f"{challenger} against {resident}, less {resident} in its place", assay

        explanation = (
            "Both are scattered over this world's empty tiles, in reseeded forks. "
            "In each fork's control, the resident takes the challenger's places."
        )
        boxes = {"Resident": specimens.box(), "Challenger": specimens.box()}
        for box, name in zip(boxes.values(), names, strict=False):
            box.choose(name)
        self._ask(AssayDialog(self.window(), explanation, boxes, FOUNDERS), make)

    def _ask(self, dialog: AssayDialog, make: Callable[[Answers, OpenRun], Titled]) -> None:
        if self.task.running:
            dialog.deleteLater()
            self.session.message.emit(_BUSY)
        elif answers := dialog.ask():
            start = partial(self._start, self.cell_noun, answers.values["ticks"], answers.values["pairs"])
            self.session.do(partial(make, answers), start, label="Preparing the assay")

    def _start(self, noun: Noun, ticks: int, pairs: int, titled: Titled) -> None:
        if self.task.running:
            self.session.message.emit(_BUSY)
            return
        title, test = titled
        self._results.append(_Result(title, test, noun))
        self.task.start(partial(test.rankings if isinstance(test, Screen) else test.outcomes, ticks, pairs))
        self.progress.setValue(0)
        self.chooser.addItem(f"Assay {len(self._results)}")
        self.chooser.setItemData(len(self._results) - 1, tooltip(title), Qt.ItemDataRole.ToolTipRole)
        self.chooser.setCurrentIndex(len(self._results) - 1)
        self._context.show_panel("assay")

    def _take(self, news: tuple[float, Outcome | Ranking | None]) -> None:
        share, found = news
        self.progress.setValue(round(100 * share))
        if found is not self._results[-1].found:
            self._results[-1].found = found
            self._show()

    def _end(self, problem: str) -> None:
        self._results[-1].problem = problem
        if problem:
            self.chooser.setCurrentIndex(len(self._results) - 1)
        self._show()

    # Showing

    def _show(self) -> None:
        running, result = self.task.running, self._result
        is_screen = result is not None and isinstance(result.test, Screen)
        self.chooser.setVisible(len(self._results) > 1)
        self.progress.setVisible(running)
        self.stop.setVisible(running)
        self.contest.setEnabled(not running)
        self.export.setEnabled(bool(result and result.found))
        for widget in (self.variants, self.ranking_figure):
            widget.setVisible(is_screen)
        self.variants.fill(self.ranking)
        self._show_outcome()

    def _show_outcome(self) -> None:
        if (result := self._result) is None:
            return
        outcome, ranking = self.outcome, self.ranking
        changed = f"It changed {result.noun.counted(result.test.changed)} in each fork."
        self.heading.setText(f"{result.title}. {ranking.summary()}" if ranking else f"{result.title}.")
        self.verdict.setText(f"{changed} {_verdict(outcome, result.noun)}" if outcome else changed)
        self.verdict.setVisible(ranking is None)  # one of many tests is not to be judged by itself
        self.problem.report(result.problem or (outcome.notice if outcome else ""))
        self.plot.name_axes("tick", result.noun.many)
        self.plot.draw(outcome)

    def _forks_figure(self) -> Figure | None:
        result, outcome = self._result, self.outcome
        if not (result and outcome):
            return None
        title = f"{result.title}. {self.variants.chosen}" if self.ranking else result.title
        return outcome.figure(title, result.noun.many)

    def _ranking_figure(self) -> Figure | None:
        return self.ranking.figure() if self.ranking else None

    def _export(self) -> None:
        found = self._result.found if self._result else None
        if found and (path := ask_path(self, "Export the assay", {"csv": "Tables"}, "assay")):
            try:
                write_csv(path, found.counts() if isinstance(found, Ranking) else found.table())
            except WorkbenchError as error:
                self.problem.report(str(error))

    # Opening a fork

    def open_fork(self, pair: int, is_control: bool, tick: int | None) -> None:
        """At this tick, or at its last. It becomes a branch of the open run, if that is still the one assayed."""
        result, outcome, session = self._result, self.outcome, self.session
        if not (result and outcome):
            return
        forks, goal = result.test.forks, int(outcome.ticks[-1]) if tick is None else tick
        changed = result.test.number_of(self.variants.chosen) if isinstance(result.test, Screen) else TREATED
        wanted, other = (CONTROL, changed) if is_control else (changed, CONTROL)

        def branch_off(open_run: OpenRun) -> bool:
            if not forks.can_branch_off(run := open_run.run):
                return False
            open_run.compare_with(None)
            forks.branch_off(run, pair, other)
            beside = run.history.branch.number
            forks.branch_off(run, pair, wanted)
            run.step(goal - run.tick, session.worker.progress)
            open_run.compare_with(beside)
            return True

        def reopen(device: DeviceChoice) -> Run:
            forks.branch_off(run := forks.reopened(device), pair, wanted)
            return run.step(goal - run.tick, session.worker.progress)

        def done(has_branched: bool) -> None:
            if has_branched:
                sides = "the control, beside its fork" if is_control else "the fork, beside its control"
                session.message.emit(f"pair {pair + 1}: {sides}. Your own world is kept in its branch")
            else:
                self._context.documents.when_work_is_safe(lambda: session.open(reopen))

        session.play(False)
        session.do(branch_off, done, label="Opening the fork")
