"""The dialog that writes the open run as a scenario."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from workbench import InputError
from workbench.errors import within
from workbench.runs.edit_parsing import CHANGE_RULES, RESEED, describe_edit
from workbench.runs.lessons import lesson_among
from workbench.runs.log import log_until
from workbench.runs.scenario import Scenario, Scheduled

from ..kit.dialogs import CheckedDialog
from ..kit.numbers import standard_number
from ..kit.widgets import column, label, shown
from ..session.open_run import Status

_TIMING = {"tick": "At tick", "every": "Repeat every", "until": "Until tick"}
_SCENARIO_ADVICE = (
    "A scenario starts at tick 0 with this run's seed and parameters, and makes the edits that are ticked."
)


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
        self._lesson = lesson_among(status.attachments, status.scenario.lesson)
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
        self.paused = QCheckBox("Start paused")
        self.paused.setChecked(self._lesson.paused)
        form.addRow("", self.paused)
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
        title, description = self.title.text(), self.description.text()
        lesson = replace(self._lesson, paused=self.paused.isChecked())
        if (title, description) != (self._base.title, self._base.description):
            lesson = lesson.showing_notes()
        return replace(self._base, schedule=tuple(schedule), title=title, description=description, lesson=lesson)
