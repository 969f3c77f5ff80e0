"""The dialog that chooses a new world."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QTabBar, QWidget

from workbench.models.registry import MODELS
from workbench.runs.scenario import Scenario, presets

from ..kit.dialogs import CheckedDialog
from ..kit.numbers import parse_typed
from ..kit.widgets import column, label, row

_PICTURE = QSize(200, 150)


def _icon(path: Path) -> QIcon:
    """A preset with no picture gets a grey one, so that it still looks like something to choose."""
    picture = QPixmap(str(path))
    if picture.isNull():
        picture = QPixmap(_PICTURE)
        picture.fill(Qt.GlobalColor.darkGray)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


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
                QListWidgetItem(_icon(model.home.presets / f"{name}.png"), scenario.title or name, self.presets)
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
