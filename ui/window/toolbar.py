"""The toolbar: some of the actions, with the speed and the seed between them."""

from collections.abc import Mapping

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QLineEdit, QToolBar, QWidget

from workbench import InputError
from workbench.sdk.declarations import Noun
from workbench.sdk.model import Model

from ..docks.declarations import Context
from ..kit.forms import check_focused_input
from ..kit.widgets import label, tooltip
from ..session.open_run import Status
from ..session.worker import REAL_TIME

_SPEEDS = (1, 3, 10, 30, REAL_TIME, 300, 1000)
_TICK = Noun("tick", "ticks")


def _speed_in_words(speed: int) -> str:
    return "Real time" if speed == REAL_TIME else f"{_TICK.counted(speed)}/s"


class Toolbar(QToolBar):
    def __init__(self, context: Context) -> None:
        super().__init__("Toolbar", context.window)
        self._context = context
        self._model: Model | None = None
        self.setObjectName("Toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(22, 22))
        self.speed = QComboBox()
        for speed in _SPEEDS:
            self.speed.addItem(_speed_in_words(speed), speed)
        self.speed.addItem("Flat out", None)
        self.speed.setCurrentIndex(self.speed.findData(REAL_TIME))
        self.speed.setToolTip(tooltip(f"The speed. Real time is {REAL_TIME} ticks a second."))
        self.speed.currentIndexChanged.connect(lambda: context.session.set_speed(self.speed.currentData()))
        self.speed.activated.connect(lambda: context.viewport.setFocus())
        self.seed = QLineEdit()
        self.seed.setFixedWidth(110)
        self.seed.setToolTip(tooltip("Any text. Press Enter to start again from tick 0 with it."))
        self.seed.returnPressed.connect(self.reset_world)
        self.seed.textChanged.connect(self._note_seed)
        context.session.opened.connect(self._take_up)

    def fill(self, actions: Mapping[str, QAction]) -> None:
        """Lays out its widgets, and the actions that it has, by their ids."""
        groups: list[list[str | QWidget]] = [
            ["new", "open", "save"],
            ["undo", "redo"],
            ["step-back", "play", "step", self.speed],
            [label(" Seed "), self.seed, "reset"],
            ["select-tool", "box-tool", "lasso-tool", "brush-tool"],
            ["fit", "full-screen"],
            ["fork", "record", "render-past", "still-picture"],
        ]
        for group in groups:
            for part in group:
                if isinstance(part, str):
                    self.addAction(actions[part])
                else:
                    self.addWidget(part)
            self.addSeparator()

    def reset_world(self) -> None:
        """Starts again from tick 0, with the seed as it is typed."""
        try:
            check_focused_input()
            self._context.documents.restart(self.seed.text())
        except InputError as error:
            self._context.session.message.emit(str(error))
        else:
            self._context.viewport.setFocus()

    def shift_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(max(0, min(self.speed.count() - 1, self.speed.currentIndex() + steps)))

    def _note_seed(self, text: str) -> None:
        status = self._context.session.status
        self._context.documents.next_seed = text if status and text != status.scenario.seed else None

    def _take_up(self, status: Status) -> None:
        self.seed.setText(status.scenario.seed)
        model = status.model
        if model is not self._model and (self._model or model.pace != REAL_TIME):
            self._choose_speed(model.pace)
        self._model = model

    def _choose_speed(self, speed: int) -> None:
        """A model's pace need not be one of the usual speeds."""
        if self.speed.findData(speed) < 0:
            slower = sum(self.speed.itemData(index) < speed for index in range(self.speed.count() - 1))
            self.speed.insertItem(slower, _speed_in_words(speed), speed)
        self.speed.setCurrentIndex(self.speed.findData(speed))
