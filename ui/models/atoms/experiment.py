"""Runs Portegys's experiment in the background. Each mode's is kept on disk, and can go on after a restart."""

import time
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from workbench import WorkbenchError
from workbench.device.device import Device
from workbench.files import writing
from workbench.folders import user_folder
from workbench.models.atoms.breeding import MODES
from workbench.models.atoms.experiment import MODE, SURVIVORS, Experiment
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.reactions import rule_sentence
from workbench.runs.scenario import choose_scenario
from workbench.sdk.fields import Whole
from workbench.seeds import DEFAULT_SEED, check_seed
from workbench.tabular import write_csv

from ...docks.editor import ModelPanel
from ...kit.figures import figure_button
from ...kit.forms import WholeBox
from ...kit.plots import Plot, curve_pen
from ...kit.tasks import Task
from ...kit.widgets import ask_path, button, column, confirm, icon, label, narrow_combo, row, tooltip

_KINDS = {"json": "Experiments"}
_GOAL = Whole("generations", 500, "The generations to run, in all.", 1, 1_000_000)
_LEAST_PLOT_HEIGHT = 180
_SECONDS_BETWEEN_DRAWINGS = 0.25


def _kept(mode: str) -> Path:
    return user_folder("experiments") / f"{mode}.json"


def _keep(experiment: Experiment) -> None:
    with writing(folder := _kept(experiment.mode).parent):
        folder.mkdir(parents=True, exist_ok=True)
    experiment.save(_kept(experiment.mode))


def _evolve(experiment: Experiment, goal: int, device: Device) -> Generator[Experiment, None, None]:
    while experiment.generation < goal:
        _keep(experiment := experiment.advanced(device))
        yield experiment


class ExperimentPanel(ModelPanel[None]):
    def build(self) -> None:
        self.experiments: dict[str, Experiment] = {}
        for mode in MODES:
            with suppress(WorkbenchError):
                self.experiments[mode] = Experiment.load(_kept(mode))
        self._drawn_at, self.task = 0.0, Task(self.session, self)
        self.task.yielded.connect(self._take)
        self.task.ended.connect(self._end)
        self.mode, self.seed, self.goal = QComboBox(), QLineEdit(DEFAULT_SEED), WholeBox(_GOAL)
        self.mode.addItems(MODES)
        self.mode.setCurrentText(MODE.default)
        self.mode.currentIndexChanged.connect(self._choose_mode)
        self.goal.setSuffix(" gen.")
        self.go = button("play", "Start, stop or resume the experiment", partial(self.attempt, self._toggle), "Start")
        self.plot, self.members = Plot(), narrow_combo()
        self.members.setPlaceholderText("No survivors yet")
        self.plot.name_axes("generation", "survivors' fitness")
        self.plot.add_legend()
        self.plot.setMinimumHeight(_LEAST_PLOT_HEIGHT)
        self.plot.item.setMouseEnabled(x=False, y=False)
        self.curves = {mode: self.plot.item.plot(name=mode, pen=curve_pen(number)) for number, mode in enumerate(MODES)}
        self.plot.place_legend()
        self.watch = button("eye-outline", "Open this member's last trial in the view", self._watch, "Watch")
        self.open = button(
            "folder-open-outline", "Go on with an experiment from a file", partial(self.attempt, self._open)
        )
        self.save = button("export", "Save this experiment, or its curves as CSV", partial(self.attempt, self._save))
        figure = figure_button(self.plot, "fitness", self.refused)
        top = row(self.go, self.mode, label("Seed"), (self.seed, 1), self.goal)
        self.setLayout(
            column(top, (self.plot, 1), self.problem, row((self.members, 1), self.watch, self.open, self.save, figure))
        )
        self._choose_mode()

    @property
    def _chosen(self) -> Experiment | None:
        return self.experiments.get(self.mode.currentText())

    def _choose_mode(self) -> None:
        if self._chosen and not self.seed.isModified():
            self.seed.setText(self._chosen.seed)
        self._draw()

    def _draw(self) -> None:
        for mode, experiment in self.experiments.items():
            table = experiment.table()
            self.curves[mode].setData(table["generation"], table["survivors_fitness"])
        chosen, running, place = self._chosen, self.task.running, max(0, self.members.currentIndex())
        self.plot.item.setTitle(None if self.experiments else "Press Start to evolve Maxwell", size="9pt")
        self.plot.item.setXRange(0, max([self.goal.value(), *(one.generation for one in self.experiments.values())]))
        self.plot.item.setYRange(
            0, max([600, *(point[0] for one in self.experiments.values() for point in one.curves)])
        )
        if not self.members.view().isVisible():
            self.members.clear()
            for rank, member in enumerate(chosen.members[:SURVIVORS] if chosen and chosen.generation else (), 1):
                self.members.addItem(f"Member {rank}: fitness {member.fitness:.0f} in {member.trials} trials", member)
                self.members.setItemData(
                    rank - 1, tooltip("; ".join(map(rule_sentence, member.genome))), Qt.ItemDataRole.ToolTipRole
                )
            self.members.setCurrentIndex(min(place, self.members.count() - 1))
        self.go.setText("Stop" if running else "Resume" if chosen else "Start")
        self.go.setIcon(icon("stop" if running else "play"))
        for widget in (self.mode, self.seed, self.goal, self.open):
            widget.setEnabled(not running)
        for widget in (self.watch, self.save):
            widget.setEnabled(bool(self.members.count()))
        self._drawn_at = time.monotonic()

    def _may_replace(self, mode: str) -> bool:
        old = self.experiments.get(mode)
        return old is None or confirm(self, f"Replace the {mode} experiment of {old.generation} generations?")

    def _toggle(self) -> None:
        if self.task.running:
            self.task.stop()
            return
        mode, seed, experiment = self.mode.currentText(), check_seed(self.seed.text()), self._chosen
        goal = self.goal.checked_value()
        if experiment is None or experiment.seed != seed:
            if not self._may_replace(mode):
                return
            experiment = Experiment.begin(mode, seed)
        if experiment.generation >= goal:
            raise WorkbenchError(f"it has run {experiment.generation} generations; ask for more, or give another seed")
        self.task.start(partial(_evolve, experiment, goal))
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
            scenario = choose_scenario(ATOMS.name).changed(
                chosen.trial_seed(chosen.generation), self.members.currentData().parameters
            )
            self.documents.start(scenario)

    def _open(self) -> None:
        if (path := ask_path(self, "Open an experiment", _KINDS)) and self._may_replace(
            (opened := Experiment.load(path)).mode
        ):
            _keep(opened)
            self.experiments[opened.mode] = opened
            self.seed.setModified(False)
            self.mode.setCurrentText(opened.mode)
            self._choose_mode()

    def _save(self) -> None:
        if (chosen := self._chosen) and (
            path := ask_path(self, "Save the experiment", _KINDS | {"csv": "Tables"}, chosen.mode)
        ):
            write_csv(path, chosen.table()) if path.suffix.lower() == ".csv" else chosen.save(path)
