"""Chooses the events that pause the world."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench import InputError
from workbench.sdk.fields import Real

from ..kit.forms import input_for
from ..kit.widgets import column, label, narrow_combo, scroller, shown
from ..session.open_run import Status
from ..session.pause_conditions import CellDeath, Crossing, LineageDeath, PauseCondition
from .declarations import Context

_CROSSING = "Statistic reaches:"
_VALUE = Real("the value", 10_000, "The world pauses when the statistic reaches or passes this.", -1e15, 1e15, bits=40)


class PauseOnPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._session = session = context.session
        self.boxes: dict[str, QCheckBox] = {}
        self._conditions: dict[str, Callable[[], PauseCondition]] = {}
        self._armed: frozenset[str] = frozenset()
        self._model: object = None
        self._area = scroller()
        self.setLayout(column(self._area))
        session.opened.connect(self._rebuild)
        session.changed.connect(self._show)

    def _rebuild(self, status: Status) -> None:
        if status.model is self._model:
            # The statistic and its value stay for the next try.
            for box in self.boxes.values():
                box.setChecked(False)
            return
        self._model = status.model
        is_share = status.model.statistics[0].unit == "share"
        self.statistic, self.value = narrow_combo(), input_for(replace(_VALUE, default=0.5) if is_share else _VALUE)
        self.statistic.addItems([statistic.name for statistic in status.model.statistics])
        self._conditions = {}
        if cells := status.model.cells:
            individual, kinship = cells.noun.one, cells.lineage.noun.one
            self._conditions[f"Inspected {individual} dies"] = partial(CellDeath, f"the inspected {individual} died")
            self._conditions[f"Its {kinship} dies out"] = partial(LineageDeath, f"the selected {kinship} died out")
        for milestone in status.model.milestones:
            self._conditions[milestone.label] = partial(Crossing, milestone.statistic, milestone.value, milestone.label)
        self._conditions[_CROSSING] = self._crossing
        self.boxes = {name: QCheckBox(name) for name in self._conditions}
        for name, box in self.boxes.items():
            box.clicked.connect(lambda _=False, name=name: self._arm(name))
        self.statistic.activated.connect(lambda: self._arm(_CROSSING))
        self.value.entered.connect(lambda: self._arm(_CROSSING))
        advice = label("Each pauses once, at the exact tick. Watching for one slows the run.", wraps=True)
        holder = QWidget()
        holder.setLayout(column(*self.boxes.values(), self.statistic, self.value, advice, None, margin=0))
        self._area.setWidget(holder)

    def _crossing(self) -> PauseCondition:
        name, value = self.statistic.currentText(), self.value.value()
        return Crossing(name, value, f"{name} reached {shown(value)}")

    def _arm(self, name: str) -> None:
        condition = None
        try:
            condition = self._conditions[name]() if self.boxes[name].isChecked() else None
        except InputError as error:
            self.value.problem.report(str(error))
            self.boxes[name].setChecked(False)
        self._session.do(lambda open_run: open_run.set_pause_condition(name, condition))

    def _show(self, status: Status) -> None:
        for name in (self._armed - status.armed) & self.boxes.keys():
            self.boxes[name].setChecked(False)
        self._armed = status.armed
