"""Chooses the events that pause the world."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench import InputError
from workbench.errors import quoted
from workbench.sdk.declarations import Statistic
from workbench.sdk.fields import Real
from workbench.sdk.model import Model

from ..kit.forms import input_for
from ..kit.widgets import column, label, list_statistics, narrow_combo, scroller, shown
from ..session.open_run import Status
from ..session.pause_conditions import CellDeath, Crossing, LineageDeath, PauseCondition
from .declarations import Context

_CROSSING = "crossing"
"""The id of the condition whose statistic and value the user chooses."""
_VALUE = Real("the value", 0, "The world pauses when the statistic reaches or passes this.", -1e15, 1e15, bits=40)


def _declared_conditions(model: Model) -> dict[str, tuple[str, PauseCondition]]:
    """Each with the text of its box, by its id."""
    conditions: dict[str, tuple[str, PauseCondition]] = {}
    if model.cells:
        cell, lineage = model.cells.noun.one, model.cells.lineage.noun.one
        conditions["cell-death"] = f"Inspected {cell} dies", CellDeath(f"the inspected {cell} died")
        conditions["lineage-death"] = f"Its {lineage} dies out", LineageDeath(f"the selected {lineage} died out")
    for number, milestone in enumerate(model.milestones):
        message = milestone.label[:1].lower() + milestone.label[1:]
        conditions[f"milestone-{number}"] = milestone.label, Crossing(milestone.statistic, milestone.value, message)
    return conditions


class PauseOnPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._session = context.session
        self.boxes: dict[str, QCheckBox] = {}
        """By the ids of their conditions."""
        self._declared: dict[str, tuple[str, PauseCondition]] = {}
        self._armed: frozenset[str] = frozenset()
        self._model: Model | None = None
        self._listed: Sequence[Statistic] = ()
        self._area = scroller()
        self.setLayout(column(self._area))
        self._session.opened.connect(self._rebuild)
        self._session.configured.connect(self._list_statistics)
        self._session.changed.connect(self._show)

    def _rebuild(self, status: Status) -> None:
        if status.model is self._model:
            # The statistic and its value stay for the next try.
            for box in self.boxes.values():
                box.setChecked(False)
            return
        self._model = status.model
        self._declared = _declared_conditions(status.model)
        self._listed = ()
        self.statistic = narrow_combo()
        self.value = input_for(replace(_VALUE, default=status.model.pause_value))
        self.boxes = {key: QCheckBox(text.replace("&", "&&")) for key, (text, _) in self._declared.items()}
        self.boxes[_CROSSING] = QCheckBox("Statistic reaches:")
        for key, box in self.boxes.items():
            box.clicked.connect(lambda _=False, key=key: self._arm(key))
        self.statistic.activated.connect(lambda: self._arm(_CROSSING))
        self.value.entered.connect(lambda: self._arm(_CROSSING))
        advice = label(
            "Each ticked event pauses the world once, at the exact tick. Watching for one slows the run.", wraps=True
        )
        holder = QWidget()
        holder.setLayout(column(*self.boxes.values(), self.statistic, self.value, advice, None, margin=0))
        self._area.setWidget(holder)

    def _list_statistics(self, status: Status) -> None:
        """A change of rule or genome may rename the chosen statistic, or take it away."""
        if (statistics := status.world_statistics) == self._listed:
            return
        self._listed = statistics
        name, old_label = self.statistic.currentData(), self.statistic.currentText()
        list_statistics(self.statistic, statistics, name)
        if _CROSSING in status.armed:
            if self.statistic.currentData() != name:
                self.boxes[_CROSSING].setChecked(False)
                self._session.notice.emit(f"this world no longer has {quoted(old_label)}, so it will not pause on that")
            self._arm(_CROSSING)

    def _condition(self, key: str) -> PauseCondition:
        if key != _CROSSING:
            return self._declared[key][1]
        value = self.value.value()
        return Crossing(self.statistic.currentData(), value, f"{self.statistic.currentText()} reached {shown(value)}")

    def _arm(self, key: str) -> None:
        """Arms or disarms a condition, as its box says."""
        condition = None
        try:
            condition = self._condition(key) if self.boxes[key].isChecked() else None
        except InputError as error:
            self.value.problem.report(str(error))
            self.boxes[key].setChecked(False)
        self._session.do(lambda open_run: open_run.set_pause_condition(key, condition))

    def _show(self, status: Status) -> None:
        for key in (self._armed - status.armed) & self.boxes.keys():
            self.boxes[key].setChecked(False)
        self._armed = status.armed
