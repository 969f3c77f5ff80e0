"""Every parameter of the model. Live ones change the run; the others wait for a new world."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QPushButton, QToolButton, QWidget

from workbench import InputError
from workbench.runs.overriding import value_of
from workbench.sdk.fields import Document, Field

from ..kit.forms import Input, help_text, input_for
from ..kit.panel import Panel
from ..kit.widgets import ProblemLabel, button, column, label, scroller
from ..session.open_run import OpenRun, Status
from .declarations import Context
from .document_numbers import numbers_within, short_name

_UNSHOWN = object()


@dataclass(eq=False)
class ParameterRow:
    name: QLabel
    input: Input
    reset: QToolButton
    heading: QLabel
    value: object = _UNSHOWN


def _set(quantity: Field, value: Any, open_run: OpenRun) -> None:
    """Only the run knows whether this is a change: another may have been on its way when it was typed."""
    if value != value_of(open_run.run.model.parameters, open_run.run.parameters, quantity.name):
        open_run.run.set(**{quantity.name: value})


class ParametersPanel(Panel[dict[Field, Any]]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._documents = context.documents
        self._model: object = None
        self._numbers: tuple[object, dict[Field, float]] = None, {}
        """Those within a rule or a genome, and what they were found in. Only readings touch it."""
        self.rows: dict[str, ParameterRow] = {}
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search names and help")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._filter)
        self.scroller, self.problem = scroller(), ProblemLabel()
        self.restart = QPushButton("Start a new world with these")
        self.restart.clicked.connect(self._restart)
        self.restart.hide()
        self.setLayout(column(self.search, (self.scroller, 1), self.problem, self.restart))

    def rebuild(self, status: Status) -> None:
        self.problem.report()
        self.restart.hide()
        for line in self.rows.values():
            line.value = _UNSHOWN  # so that text which was refused goes
        if status.model is not self._model:
            self._model = None
            self._build([])  # the new rows wait until the panel is seen

    def reading(self) -> Callable[[OpenRun], dict[Field, Any]]:
        return self._read

    def _read(self, open_run: OpenRun) -> dict[Field, Any]:
        model, present, first = open_run.run.model, open_run.run.parameters, open_run.run.history.scenario.parameters
        if (source := (open_run.number, present)) != self._numbers[0]:
            self._numbers = source, numbers_within(model, present, first)
        # What only shapes a new world is shown as the scenario gave it, which may be "not set".
        values = {
            quantity: (present if quantity.live else first)[name]
            for name, quantity in model.parameters.items()
            if not isinstance(quantity, Document)
        }
        return values | self._numbers[1]

    def present(self, result: dict[Field, Any]) -> None:
        if self.session.status and list(result) != [line.input.field for line in self.rows.values()]:
            self._model = self.session.status.model
            self._build(list(result))
        for name, line in self.rows.items():
            value = self._documents.next_parameters.get(name, result[line.input.field])
            if value != line.value:
                line.value = value
                line.input.set_value(value)
                line.reset.setEnabled(value != line.input.field.default)

    def _build(self, quantities: list[Field]) -> None:
        holder = QWidget()
        grid = QGridLayout(holder)
        grid.setSizeConstraint(QGridLayout.SizeConstraint.SetMinimumSize)  # or rows that return are drawn squashed
        grid.setSpacing(2)
        grid.setColumnStretch(1, 1)
        self.rows = {}
        for (group, live), members in groupby(quantities, lambda quantity: (quantity.group, quantity.live)):
            heading = label(group if live else f"{group} (for a new world)")
            (font := heading.font()).setBold(True)
            heading.setFont(font)
            heading.setContentsMargins(0, 6, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 3)
            for quantity in members:
                reset = button("restore", "Back to the default", partial(self._enter, quantity, quantity.default))
                line = self.rows[quantity.name] = ParameterRow(
                    label(short_name(quantity)), input_for(quantity), reset, heading
                )
                line.name.setToolTip(help_text(quantity))
                line.name.setMinimumHeight(reset.sizeHint().height())
                line.input.entered.connect(partial(self._enter, quantity))
                place = grid.rowCount()
                for index, widget in enumerate((line.name, line.input, reset)):
                    grid.addWidget(widget, place, index, Qt.AlignmentFlag.AlignTop)
        grid.setRowStretch(grid.rowCount(), 1)
        self.scroller.setWidget(holder)
        self._filter()

    def _filter(self) -> None:
        words = self.search.text().lower().replace("_", " ").split()
        headings: dict[QLabel, bool] = {}
        for name, line in self.rows.items():
            text = f"{name.replace('_', ' ')} {line.input.field.help} {line.heading.text()}".lower()
            matches = all(word in text for word in words)
            headings[line.heading] = matches or headings.get(line.heading, False)
            for widget in (line.name, line.input, line.reset):
                widget.setVisible(matches)
        for heading, needed in headings.items():
            heading.setVisible(needed)

    def _enter(self, quantity: Field, value: Any) -> None:
        line = self.rows[quantity.name]
        if quantity.live:
            self.session.do(
                partial(_set, quantity, value), lambda _: self._show_again(line), partial(self._refused, line)
            )
        elif value == line.value:
            line.input.set_value(value)
        else:
            self._documents.next_parameters[quantity.name] = line.value = value
            line.input.set_value(value)
            line.reset.setEnabled(value != quantity.default)
            self.problem.report()
            self.restart.show()

    def _show_again(self, line: ParameterRow) -> None:
        line.value = _UNSHOWN
        self.invalidate()

    def _refused(self, line: ParameterRow, message: str) -> None:
        (line.input.problem if line in self.rows.values() else self.problem).report(message)

    def _restart(self) -> None:
        try:
            for line in self.rows.values():
                line.input.value()
            self._documents.restart()
        except InputError as error:
            self.problem.report(str(error))
