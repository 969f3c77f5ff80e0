"""Runs an experiment in the background, on the paper's Maxwell or on a molecule of the user's own."""

import time
from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLayout, QLineEdit

from workbench import WorkbenchError
from workbench.analysis.figures import CURVE_COLOURS, Axis, Figure, Graph, Line
from workbench.device.device import Device
from workbench.making.atoms import GENERATIONS, scenario_of, specimen_of
from workbench.models.atoms.breeding import MODES, Mode
from workbench.models.atoms.experiment import MODE, SURVIVORS, Experiment, Member
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.reactions import rule_sentence
from workbench.models.atoms.subjects import PAPERS_MAXWELL, Subject
from workbench.runs.lessons import Lesson
from workbench.sdk.declarations import Noun
from workbench.sdk.state import joined
from workbench.seeds import DEFAULT_SEED, check_seed
from workbench.tabular import write_csv

from ...docks.editor import ModelPanel
from ...docks.specimens import SpecimensPanel
from ...kit.figure_button import FigureButton
from ...kit.forms import WholeBox
from ...kit.plots import Plot, curve_pen
from ...kit.tasks import Task
from ...kit.widgets import ask_path, button, column, confirm, icon, label, narrow_combo, row, tooltip
from .kept_experiments import KeptExperiments
from .subject_dialog import GOAL_WORDS, Offer, SubjectDialog, offer_in

_KINDS = {"json": "Experiments"}
_TRIALS = Noun("trial", "trials")
_LEAST_PLOT_HEIGHT = 180
_LEAST_FITNESS_SHOWN = 10
_MAXWELLS_USUAL_FITNESS = 600
_SECONDS_BETWEEN_DRAWINGS = 0.25
_LONGEST_STEM = 40
"""Of the name of a member that is kept, which must leave room for its generation."""


def _evolve(
    kept: KeptExperiments, experiment: Experiment, goal: int, device: Device
) -> Generator[Experiment, None, None]:
    while experiment.generation < goal:
        experiment = experiment.advanced(device)
        kept.write(experiment)
        yield experiment


def _name_in(experiment: Experiment) -> str:
    return f"{experiment.subject.name[:_LONGEST_STEM]}, generation {experiment.generation}"


def _account_of(member: Member, experiment: Experiment) -> str:
    return (
        f"Evolved for {GOAL_WORDS[experiment.subject.goal]} in the {experiment.mode} mode. "
        f"Its fitness was {member.fitness:.0f} in {_TRIALS.counted(member.trials)}."
    )


def _subject_in_words(subject: Subject) -> str:
    if subject == PAPERS_MAXWELL:
        return "Maxwell, as in the paper"
    return f"{subject.name}, for {GOAL_WORDS[subject.goal]}"


def fitness_figure(experiments: Iterable[Experiment]) -> Figure | None:
    """Of experiments on one subject."""
    curves, tables = [], []
    subject = PAPERS_MAXWELL
    for experiment in sorted(experiments, key=lambda experiment: MODES.index(experiment.mode)):
        if not experiment.generation:
            continue
        table, colour = experiment.table(), CURVE_COLOURS[MODES.index(experiment.mode)]
        subject = experiment.subject
        name = f"{experiment.mode}, seed {experiment.seed}"
        curves.append(Line(table["generation"], table["survivors_fitness"], label=name, colour=colour))
        tables.append(
            {key: np.full(experiment.generation, getattr(experiment, key), object) for key in ("mode", "seed")} | table
        )
    if not curves:
        return None
    graph = Graph("generation", Axis("survivors' fitness", range=(0, None)), curves)
    caption = f"{_subject_in_words(subject)}. One experiment in each mode. Means of n = {SURVIVORS} survivors."
    return Figure([graph], joined(*tables), caption)


class ExperimentPanel(ModelPanel[None]):
    """Plots every mode's experiment on one subject, and runs the chosen one."""

    def build(self) -> None:
        self._papers = KeptExperiments(own=False)
        self._own = KeptExperiments(own=True)
        self._drawn_at = 0.0
        self.task = Task(self.session, self)
        self.task.yielded.connect(self._take)
        self.task.ended.connect(self._end)
        top = column(self._subject_row(), self._top_row(), margin=0)
        self._build_plot()
        self.setLayout(column(top, (self.plot, 1), self.problem, self._bottom_row()))
        self._list_subjects(self._papers)

    def _subject_row(self) -> QLayout:
        self.subjects = narrow_combo()
        self.subjects.currentIndexChanged.connect(self._choose_mode)
        tip = "Evolve the selected molecule or a specimen, and choose which of its rules may change"
        self.set_up = button("molecule", tip, self._ask_for_a_subject, "Your own molecule…")
        return row(label("Evolve"), (self.subjects, 1), self.set_up)

    def _top_row(self) -> QLayout:
        self.go = button("play", "Start, stop or resume the experiment", partial(self.attempt, self._toggle), "Start")
        self.mode = QComboBox()
        self.mode.addItems(MODES)
        self.mode.setCurrentText(MODE.default)
        self.mode.currentIndexChanged.connect(self._choose_mode)
        self.seed = QLineEdit(DEFAULT_SEED)
        self.goal = WholeBox(GENERATIONS)
        self.goal.setSuffix(" gen.")
        return row(self.go, self.mode, label("Seed"), (self.seed, 1), self.goal)

    def _build_plot(self) -> None:
        self.plot = Plot()
        self.plot.name_axes("generation", "survivors' fitness")
        self.plot.add_legend()
        self.plot.setMinimumHeight(_LEAST_PLOT_HEIGHT)
        self.plot.item.setMouseEnabled(x=False, y=False)
        self.curves = {mode: self.plot.item.plot(name=mode, pen=curve_pen(number)) for number, mode in enumerate(MODES)}
        self.plot.place_legend()

    def _bottom_row(self) -> QLayout:
        self.members = narrow_combo()
        self.members.setPlaceholderText("No survivors yet")
        self.watch = button(
            "eye-outline", "Open this member's last trial in the view", partial(self.attempt, self._watch), "Watch"
        )
        self.keep = button("plus", "Keep this member, with its evolved rules, as a specimen", self._keep_member, "Keep")
        self.open = button(
            "folder-open-outline", "Go on with an experiment from a file", partial(self.attempt, self._open)
        )
        self.save = button("export", "Save this experiment, or its curves as CSV", partial(self.attempt, self._save))
        figure = FigureButton(self.session, "fitness", lambda: fitness_figure(self.experiments.values()))
        return row((self.members, 1), self.watch, self.keep, self.open, self.save, figure)

    @property
    def experiments(self) -> KeptExperiments:
        """Those of the chosen subject."""
        return self._own if self.subjects.currentIndex() == 1 else self._papers

    @property
    def _mode(self) -> Mode:
        return MODES[self.mode.currentIndex()]

    @property
    def _chosen(self) -> Experiment | None:
        return self.experiments.get(self._mode)

    def _list_subjects(self, chosen: KeptExperiments) -> None:
        with QSignalBlocker(self.subjects):
            self.subjects.clear()
            self.subjects.addItem(_subject_in_words(PAPERS_MAXWELL))
            if self._own:
                self.subjects.addItem(_subject_in_words(self._own.subject))
            self.subjects.setCurrentIndex(1 if chosen is self._own else 0)
        self._choose_mode()

    def _choose_mode(self) -> None:
        if self._chosen and not self.seed.isModified():
            self.seed.setText(self._chosen.seed)
        self._draw()

    def _draw_curves(self) -> None:
        last_generation = self.goal.value()
        highest: float = _MAXWELLS_USUAL_FITNESS if self.experiments is self._papers else _LEAST_FITNESS_SHOWN
        for mode in MODES:
            if mode not in self.experiments:
                self.curves[mode].setData([], [])
        for mode, experiment in self.experiments.items():
            table = experiment.table()
            self.curves[mode].setData(table["generation"], table["survivors_fitness"])
            last_generation = max(last_generation, experiment.generation)
            highest = table["survivors_fitness"].max(initial=highest)
        self.plot.item.setTitle(None if self.experiments else "Press Start to evolve Maxwell", size="9pt")
        self.plot.item.setXRange(0, last_generation)
        self.plot.item.setYRange(0, highest)

    def _list_survivors(self) -> None:
        chosen = self._chosen
        survivors = chosen.members[:SURVIVORS] if chosen and chosen.generation else ()
        place_before = max(0, self.members.currentIndex())
        self.members.clear()
        for place, member in enumerate(survivors):
            self.members.addItem(f"{place + 1}: fitness {member.fitness:.0f}, {_TRIALS.counted(member.trials)}", member)
            genome = "; ".join(map(rule_sentence, member.genome))
            self.members.setItemData(place, tooltip(genome), Qt.ItemDataRole.ToolTipRole)
        self.members.setCurrentIndex(min(place_before, len(survivors) - 1))

    def _draw(self) -> None:
        self._draw_curves()
        if not self.members.view().isVisible():  # An open list would change under the mouse.
            self._list_survivors()
        running = self.task.running
        if running:
            self.go.setText("Stop")
        else:
            self.go.setText("Resume" if self._chosen and self._chosen.generation else "Start")
        self.go.setIcon(icon("stop" if running else "play"))
        for widget in (self.subjects, self.set_up, self.mode, self.seed, self.goal, self.open):
            widget.setEnabled(not running)
        for widget in (self.watch, self.keep, self.save):
            widget.setEnabled(bool(self.members.count()))
        self._drawn_at = time.monotonic()

    def _adopt(self, experiment: Experiment) -> bool:
        """Keeps and shows another experiment, unless the user wants those that it would replace."""
        kept = self._papers if experiment.subject == PAPERS_MAXWELL else self._own
        lost = [
            f"the {old.mode} experiment of {old.generation} generations"
            for old in kept.displaced_by(experiment)
            if old.generation
        ]
        if lost and not confirm(self, f"Replace {' and '.join(lost)}, on {kept.subject.name}?"):
            return False
        kept.keep(experiment)
        self.seed.setModified(False)
        self.mode.setCurrentText(experiment.mode)
        self._list_subjects(kept)
        return True

    def _ask_for_a_subject(self) -> None:
        self.session.do(offer_in, lambda offer: self.attempt(partial(self._begin_own, offer)), self.refused)

    def _begin_own(self, offer: Offer) -> None:
        if self.task.running or QApplication.activeModalWidget():  # The button was pressed twice.
            return
        specimens = self.context.panel("specimens", SpecimensPanel).box()
        experiment = SubjectDialog(self, offer, specimens, check_seed(self.seed.text())).ask()
        if experiment and self._adopt(experiment):
            self._toggle()

    def _toggle(self) -> None:
        if self.task.running:
            self.task.stop()
            return
        experiment = self._chosen
        seed = check_seed(self.seed.text())
        goal = self.goal.checked_value()
        if experiment is None or experiment.seed != seed:
            experiment = Experiment.begin(self._mode, seed, subject=self.experiments.subject)
            if not self._adopt(experiment):
                return
        if experiment.generation >= goal:
            raise WorkbenchError(f"it has run {experiment.generation} generations; ask for more, or give another seed")
        self.task.start(partial(_evolve, self.experiments, experiment, goal), ATOMS)
        self.seed.setModified(False)
        self._draw()

    def _take(self, experiment: Experiment) -> None:
        self.experiments[experiment.mode] = experiment
        if time.monotonic() > self._drawn_at + _SECONDS_BETWEEN_DRAWINGS:
            self._draw()

    def _end(self, problem: str) -> None:
        self.problem.report(problem)
        self._draw()

    def _watch(self) -> None:
        if chosen := self._chosen:
            member: Member = self.members.currentData()
            trial = replace(
                scenario_of(chosen, member),
                title=_name_in(chosen),
                description=f"{_account_of(member, chosen)} This is its last trial.",
                lesson=Lesson(panels=()),  # The description does not open the Notes panel.
            )
            self.documents.start(trial)

    def _keep_member(self) -> None:
        if chosen := self._chosen:
            member: Member = self.members.currentData()
            self.context.panel("specimens", SpecimensPanel).keep_specimen(
                _name_in(chosen), specimen_of(chosen, member), _account_of(member, chosen)
            )

    def _open(self) -> None:
        if path := ask_path(self, "Open an experiment", _KINDS):
            self._adopt(Experiment.load(path))

    def _save(self) -> None:
        chosen = self._chosen
        if not chosen:
            return
        path = ask_path(self, "Save the experiment", _KINDS | {"csv": "Tables"}, chosen.mode)
        if not path:
            return
        if path.suffix.lower() == ".csv":
            write_csv(path, chosen.table())
        else:
            chosen.save(path)
