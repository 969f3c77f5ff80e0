"""The dialogs that choose a new world and write a scenario."""

from collections.abc import Collection
from dataclasses import replace
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTabBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from workbench import InputError
from workbench.errors import within
from workbench.models.registry import MODELS
from workbench.runs.edits import CHANGE_RULES, RESEED, describe_edit
from workbench.runs.log import log_until
from workbench.runs.scenario import Scenario, Scheduled, presets, presets_folder

from .keyboard import confirm_typing
from .numbers import parse_typed, standard_number
from .stage import Status
from .widgets import ProblemLabel, column, label, row, shown

_Answer = TypeVar("_Answer")
_TIMING = {"tick": "At tick", "every": "Repeat every", "until": "Until tick"}
_PICTURE = QSize(200, 150)
_Button = QDialogButtonBox.StandardButton
_SCENARIO_ADVICE = (
    "A scenario starts at tick 0 with this run's seed and parameters, and makes the edits that are ticked."
)


class CheckedDialog(QDialog, Generic[_Answer]):
    """Closes only once its fields make sense."""

    answer: _Answer

    def __init__(self, parent: QWidget, title: str, accept: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.problem, self.buttons = ProblemLabel(), QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.button(_Button.Ok).setText(accept)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def entered(self) -> _Answer | None:
        """Raises InputError for a faulty field, or returns None to stay open."""
        raise NotImplementedError

    def accept(self) -> None:
        confirm_typing()
        try:
            if (answer := self.entered()) is not None:
                self.answer = answer
                super().accept()
        except InputError as error:
            self.problem.report(str(error))

    def ask(self) -> _Answer | None:
        answer = self.answer if self.exec() else None
        self.deleteLater()
        return answer


class Gallery(CheckedDialog[Scenario]):
    def __init__(self, parent: QWidget, model_name: str) -> None:
        super().__init__(parent, "New world", "Create")
        self.presets, self.description = QListWidget(), label(wraps=True)
        self.presets.setViewMode(QListWidget.ViewMode.IconMode)
        self.presets.setMovement(QListWidget.Movement.Static)
        self.presets.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.presets.setIconSize(_PICTURE)
        self.presets.setGridSize(_PICTURE + QSize(16, 16 + 2 * self.fontMetrics().height()))
        self._scenarios: list[Scenario] = []
        self.models = QTabBar()
        self.models.setExpanding(False)
        for model in MODELS.values():
            self.models.addTab(model.title)
            for name, scenario in sorted(presets(model).items(), key=lambda pair: pair[0] != model.showcase):
                picture = QPixmap(str(presets_folder(model) / f"{name}.png"))
                pictured = QIcon(picture)
                pictured.addPixmap(picture, QIcon.Mode.Selected)
                QListWidgetItem(pictured, scenario.title, self.presets)
                self._scenarios.append(scenario)
        self.seed = QLineEdit()
        self.numbers = {name: QLineEdit() for name in ("width", "height")}
        fields = row(
            label("Seed"), self.seed, label("Width"), self.numbers["width"], label("Height"), self.numbers["height"]
        )
        self.setLayout(
            column(self.models, (self.presets, 1), self.description, fields, self.problem, self.buttons, margin=10)
        )
        self.presets.currentRowChanged.connect(self._describe)
        self.presets.itemDoubleClicked.connect(self.accept)
        self.models.currentChanged.connect(self._show_model)
        self._show_model(0)
        self.models.setCurrentIndex(list(MODELS).index(model_name))
        self.resize(3 * self.presets.gridSize().width() + 50, 2 * self.presets.gridSize().height() + 190)

    def _show_model(self, index: int) -> None:
        own = [scenario.model is list(MODELS.values())[index] for scenario in self._scenarios]
        for line, shows in enumerate(own):
            self.presets.setRowHidden(line, not shows)
        self.presets.setCurrentRow(own.index(True))

    def _describe(self, index: int) -> None:
        scenario = self._scenarios[index]
        self.description.setText(scenario.description)
        suggestions = {self.seed: scenario.seed} | {
            line: str(scenario.parameters[name]) for name, line in self.numbers.items()
        }
        for line, text in suggestions.items():
            # What the user has typed holds for whichever world they choose.
            if not (line.isModified() and line.text()):
                line.setText(text)

    def entered(self) -> Scenario:
        scenario = self._scenarios[self.presets.currentRow()]
        size = {name: parse_typed(scenario.model.parameters[name], line.text()) for name, line in self.numbers.items()}
        return scenario.changed(self.seed.text(), size)


def waiting_left_out(waiting: Collection[str]) -> str:
    """A sentence, to follow another, about the values that are typed for the next world."""
    return f" What waits for a new world is left out: {', '.join(waiting)}." if waiting else ""


def _left_out(status: Status, waiting: Collection[str]) -> str:
    """Sentences about what the user has done that a scenario will not have."""
    past, text = log_until(status.log, status.tick), ""
    if later := len(status.log) - len(past):
        text += f" Edits after tick {status.tick:,} are left out, and there are {later:,}."
    if any(entry.edit.kind == RESEED for entry in past):
        text += " This run was reseeded, which a scenario cannot be, so it will take another course."
    return text + waiting_left_out(waiting)


class ScenarioWriter(CheckedDialog[Scenario]):
    """Offers the run's edits as scheduled ones, which can be moved or made to repeat."""

    def __init__(self, parent: QWidget, status: Status, waiting: Collection[str] = ()) -> None:
        """`waiting` names the values that are typed for the next world."""
        super().__init__(parent, "Save as scenario", "Save…")
        self._base = status.scenario
        made = (entry for entry in log_until(status.log, status.tick) if entry.edit.kind not in (CHANGE_RULES, RESEED))
        self._schedule = [*self._base.schedule, *(Scheduled(entry.edit.to_json(), entry.tick) for entry in made)]
        self.title, self.description = QLineEdit(self._base.title), QLineEdit(self._base.description)
        self.edits = QTableWidget(len(self._schedule), 1 + len(_TIMING))
        self.edits.setHorizontalHeaderLabels(["Edit", *_TIMING.values()])
        self.edits.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for line, scheduled in enumerate(self._schedule):
            edit = QTableWidgetItem(describe_edit(status.model, self._base.edit_of(scheduled)))
            edit.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            edit.setCheckState(Qt.CheckState.Checked)
            self.edits.setItem(line, 0, edit)
            for place, key in enumerate(_TIMING, 1):
                self.edits.setItem(line, place, QTableWidgetItem(shown(scheduled.to_json().get(key))))
        form = QFormLayout()
        form.addRow("Title", self.title)
        form.addRow("Description", self.description)
        self.advice = label(_SCENARIO_ADVICE + _left_out(status, waiting), wraps=True)
        self.setLayout(column(form, self.advice, (self.edits, 1), self.problem, self.buttons, margin=10))
        self.resize(620, 400)

    def entered(self) -> Scenario:
        schedule = []
        for line, scheduled in enumerate(self._schedule):
            edit, *items = (self.edits.item(line, place) for place in range(self.edits.columnCount()))
            if edit and edit.checkState() == Qt.CheckState.Checked:
                texts = {key: item.text().strip() for key, item in zip(_TIMING, items, strict=True) if item}
                with within(f"row {line + 1}"):
                    timing = {key: standard_number(text, key, whole=True) for key, text in texts.items() if text}
                    if "tick" not in timing:
                        raise InputError("give the tick at which the edit is made")
                    schedule.append(Scheduled.from_json({**scheduled.data, **timing}))
        return replace(
            self._base, schedule=tuple(schedule), title=self.title.text(), description=self.description.text()
        )
