"""Runs Portegys's experiment in the background. Each mode's is kept on disk, and can go on after a restart."""

import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLayout, QLineEdit

from workbench import WorkbenchError
from workbench.analysis.figures import CURVE_COLOURS, Axis, Figure, Graph, Line
from workbench.device.device import Device
from workbench.files import writing
from workbench.folders import user_folder
from workbench.models.atoms.breeding import MODES, Mode
from workbench.models.atoms.experiment import MODE, SURVIVORS, Experiment, Member
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.reactions import rule_sentence
from workbench.runs.scenario import choose_scenario
from workbench.sdk.fields import Whole
from workbench.sdk.state import joined
from workbench.seeds import DEFAULT_SEED, check_seed
from workbench.tabular import write_csv

from ...docks.editor import ModelPanel
from ...kit.figure_button import FigureButton
from ...kit.forms import WholeBox
from ...kit.plots import Plot, curve_pen
from ...kit.tasks import Task
from ...kit.widgets import ask_path, button, column, confirm, icon, label, narrow_combo, row, tooltip

_KINDS = {"json": "Experiments"}
_GOAL = Whole("generations", 500, "The generations to run, in all.", 1, 1_000_000)
_LEAST_PLOT_HEIGHT = 180
_LEAST_FITNESS_SHOWN = 600
_SECONDS_BETWEEN_DRAWINGS = 0.25


def _kept(mode: Mode) -> Path:
    return user_folder("experiments") / f"{mode}.json"


def _keep(experiment: Experiment) -> None:
    path = _kept(experiment.mode)
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    experiment.save(path)


def _evolve(experiment: Experiment, goal: int, device: Device) -> Generator[Experiment, None, None]:
    while experiment.generation < goal:
        experiment = experiment.advanced(device)
        _keep(experiment)
        yield experiment


def fitness_figure(experiments: Iterable[Experiment]) -> Figure | None:
    curves, tables = [], []
    for experiment in sorted(experiments, key=lambda experiment: MODES.index(experiment.mode)):
        if not experiment.generation:
            continue
        table, colour = experiment.table(), CURVE_COLOURS[MODES.index(experiment.mode)]
        name = f"{experiment.mode}, seed {experiment.seed}"
        curves.append(Line(table["generation"], table["survivors_fitness"], label=name, colour=colour))
        tables.append(
            {key: np.full(experiment.generation, getattr(experiment, key), object) for key in ("mode", "seed")} | table
        )
    if not curves:
        return None
    graph = Graph("generation", Axis("survivors' fitness", range=(0, None)), curves)
    return Figure([graph], joined(*tables), f"One experiment in each mode. Means of n = {SURVIVORS} survivors.")


class ExperimentPanel(ModelPanel[None]):
    """Plots every mode's experiment, and runs the chosen one."""

    def build(self) -> None:
        self.experiments: dict[Mode, Experiment] = {}
        for mode in MODES:
            with suppress(WorkbenchError):
                self.experiments[mode] = Experiment.load(_kept(mode))
        self._drawn_at = 0.0
        self.task = Task(self.session, self)
        self.task.yielded.connect(self._take)
        self.task.ended.connect(self._end)
        top = self._top_row()
        self._build_plot()
        self.setLayout(column(top, (self.plot, 1), self.problem, self._bottom_row()))
        self._choose_mode()

    def _top_row(self) -> QLayout:
        self.go = button("play", "Start, stop or resume the experiment", partial(self.attempt, self._toggle), "Start")
        self.mode = QComboBox()
        self.mode.addItems(MODES)
        self.mode.setCurrentText(MODE.default)
        self.mode.currentIndexChanged.connect(self._choose_mode)
        self.seed = QLineEdit(DEFAULT_SEED)
        self.goal = WholeBox(_GOAL)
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
        self.watch = button("eye-outline", "Open this member's last trial in the view", self._watch, "Watch")
        self.open = button(
            "folder-open-outline", "Go on with an experiment from a file", partial(self.attempt, self._open)
        )
        self.save = button("export", "Save this experiment, or its curves as CSV", partial(self.attempt, self._save))
        figure = FigureButton(self.session, "fitness", lambda: fitness_figure(self.experiments.values()))
        return row((self.members, 1), self.watch, self.open, self.save, figure)

    @property
    def _mode(self) -> Mode:
        return MODES[self.mode.currentIndex()]

    @property
    def _chosen(self) -> Experiment | None:
        return self.experiments.get(self._mode)

    def _choose_mode(self) -> None:
        if self._chosen and not self.seed.isModified():
            self.seed.setText(self._chosen.seed)
        self._draw()

    def _draw_curves(self) -> None:
        last_generation = self.goal.value()
        highest: float = _LEAST_FITNESS_SHOWN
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
            self.members.addItem(f"Member {place + 1}: fitness {member.fitness:.0f} in {member.trials} trials", member)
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
            self.go.setText("Resume" if self._chosen else "Start")
        self.go.setIcon(icon("stop" if running else "play"))
        for widget in (self.mode, self.seed, self.goal, self.open):
            widget.setEnabled(not running)
        for widget in (self.watch, self.save):
            widget.setEnabled(bool(self.members.count()))
        self._drawn_at = time.monotonic()

    def _may_replace(self, mode: Mode) -> bool:
        old = self.experiments.get(mode)
        return old is None or confirm(self, f"Replace the {mode} experiment of {old.generation} generations?")

    def _toggle(self) -> None:
        if self.task.running:
            self.task.stop()
            return
        experiment = self._chosen
        seed = check_seed(self.seed.text())
        goal = self.goal.checked_value()
        if experiment is None or experiment.seed != seed:
            if not self._may_replace(self._mode):
                return
            experiment = Experiment.begin(self._mode, seed)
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
            member: Member = self.members.currentData()
            seed = chosen.trial_seed(chosen.generation)
            self.documents.start(choose_scenario(ATOMS.name).changed(seed, member.parameters))

    def _open(self) -> None:
        path = ask_path(self, "Open an experiment", _KINDS)
        if not path:
            return
        opened = Experiment.load(path)
        if not self._may_replace(opened.mode):
            return
        _keep(opened)
        self.experiments[opened.mode] = opened
        self.seed.setModified(False)
        self.mode.setCurrentText(opened.mode)
        self._choose_mode()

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
