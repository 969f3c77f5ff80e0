"""The dialog that writes a sweep's plan."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QGridLayout, QLineEdit, QTabWidget, QWidget

from workbench import InputError
from workbench.analysis.edit_factors import PREFIX
from workbench.analysis.factors import BOUND, SAMPLES, field_of
from workbench.analysis.plans import COMPARISONS, SETTINGS, read_plan
from workbench.analysis.sweep_folder import Sweep
from workbench.errors import quoted
from workbench.measures.definitions import as_statistics
from workbench.runs.runfile import Saved
from workbench.sdk.fields import Document, Quantity, Values
from workbench.sdk.model import Model

from ..documents.scenario_writer import waiting_left_out
from ..kit.dialogs import CheckedDialog
from ..kit.forms import input_for
from ..kit.numbers import parse_typed
from ..kit.session import Session
from ..kit.widgets import Part, button, column, label, list_statistics, narrow_combo, row
from ..session.open_run import Status
from .measures_dialog import MeasuresEditor
from .plan_file_dialog import begun
from .planned_edits import PlannedEdits
from .planned_treatments import PlannedTreatments

_WAYS = {"grid": "each of", "random": "random between", "log_random": "log-random between"}
_TITLES = {"samples": "Random points", "every": "Look every"}
_AXES = 4
_USUAL_STEPS = 2000
_BETWEEN_VALUES = re.compile(r",?\s+|;|,$")


def _variables(model: Model, parameters: Values) -> dict[str, Any]:
    """What can be varied, with its present value."""
    variables: dict[str, Any] = {}
    for name, field in model.parameters.items():
        value = parameters[name]
        variables |= (
            {f"{name}.{path}": one for path, one in field.numbers(value).items()}
            if isinstance(field, Document)
            else {name: value}
        )
    return {name: value for name, value in variables.items() if model.worth_sweeping(name)}


def _edit_arguments(model: Model, runs: list[list[str]]) -> list[str]:
    """What can be varied in runs that make edits of these kinds."""
    most: Counter[str] = Counter()
    for kinds in runs:
        most |= Counter(kinds)
    names = []
    for kind, count in most.items():
        declared = model.edits[kind].arguments.values() if kind in model.edits else ()
        arguments = [*(field.name for field in declared if isinstance(field, Quantity)), "tick", "every"]
        edits = [f"{kind}.{ordinal + 1}" for ordinal in range(count)] if count > 1 else [kind]
        names += [f"{PREFIX}{edit}.{argument}" for edit in edits for argument in arguments]
    return names


def _page(*parts: Part) -> QWidget:
    page = QWidget()
    page.setLayout(column(*parts, margin=4))
    return page


class PlanDialog(CheckedDialog[tuple[Sweep, str]]):
    """Its answer is the sweep, with its plan written, and the scheduler's address if one was given."""

    def __init__(self, parent: QWidget, session: Session, status: Status, waiting: Collection[str] = ()) -> None:
        super().__init__(parent, "New sweep", "Run")
        self._session, self._status, self._model = session, status, status.model
        self._variables = _variables(status.model, status.scenario.parameters)
        self._variables |= _variables(status.model, status.parameters)
        self._saved: Saved | None = None
        """The open run, once the user has asked to start from it."""
        self.edits, self.measures = PlannedEdits(status), MeasuresEditor(status)
        self.treatments = PlannedTreatments(status, self._variables)
        self.axes = [(narrow_combo(22), QComboBox(), QLineEdit()) for _ in range(_AXES)]
        self.pages = QTabWidget()
        self.pages.addTab(_page(self._lay_out_factors(), None), "Factors")
        self.pages.addTab(_page(self.treatments), "Treatments")
        self.pages.addTab(_page(self.measures), "Measures")
        self.start = QComboBox()
        self.start.addItems(["tick 0 of this world", "the present tick, reseeded"])
        self.start.currentIndexChanged.connect(self._follow_start)
        fields = (SETTINGS["steps"], SETTINGS["replicates"], SETTINGS["every"], SAMPLES)
        self.inputs = {field.name: input_for(field) for field in fields}
        self.inputs["steps"].set_value(_USUAL_STEPS + self.edits.last_made // _USUAL_STEPS * _USUAL_STEPS)
        self.statistic, self.comparison, self.bound = narrow_combo(14), QComboBox(), QLineEdit()
        for comparison in COMPARISONS:
            self.comparison.addItem(f"is {comparison.replace('_', ' ')}", comparison)
        self.folder, self.scheduler = QLineEdit(), QLineEdit()
        self.folder.setText(str(Path.home() / "Sweeps" / f"{self._model.name}-{datetime.now():%Y-%m-%d-%H%M%S}"))
        self.scheduler.setPlaceholderText("none: run on this machine")
        advice = label(
            "Runs this world with other parameters, edits and seeds. Put spaces between a factor's values."
            + waiting_left_out(waiting),
            wraps=True,
        )
        parts = advice, (self.pages, 1), self.edits, self._lay_out_form(), self.problem, self.buttons
        self.setLayout(column(*parts, margin=10))
        self.setMinimumWidth(660)
        self.edits.itemChanged.connect(self._list_factors)
        self.treatments.table.changed.connect(self._list_factors)
        self.measures.table.changed.connect(self._list_stops)
        self._list_stops()
        self._follow_start()

    def _lay_out_factors(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(4)
        for line, (name, way, values) in enumerate(self.axes):
            name.setToolTip("A parameter, or an argument of an edit, to vary")
            for table, words in _WAYS.items():
                way.addItem(words, table)
            name.currentIndexChanged.connect(self._offer_what_applies)
            way.currentIndexChanged.connect(self._offer_what_applies)
            for place, widget in enumerate((name, way, values)):
                grid.addWidget(widget, line + 1, place)
        for place, title in enumerate(("Parameter", "Takes", "Values")):
            grid.addWidget(label(title), 0, place)
        grid.setColumnStretch(2, 1)
        return grid

    def _lay_out_form(self) -> QFormLayout:
        form = QFormLayout()
        form.setVerticalSpacing(4)
        form.addRow("Start from", row((self.start, 1), label("Dask scheduler"), (self.scheduler, 1)))
        for left, right in (("steps", "every"), ("replicates", SAMPLES.name)):
            title = label(_TITLES[right])
            title.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            form.addRow(left.capitalize(), row((self.inputs[left], 1), (title, 1), (self.inputs[right], 1)))
        form.addRow("Stop when", row((self.statistic, 1), self.comparison, self.bound))
        form.addRow("Folder", row((self.folder, 1), button("folder-open-outline", "Choose the folder", self._browse)))
        return form

    @property
    def _goes_on(self) -> bool:
        """Whether the runs start from where the open one stands. Its edits are then part of their past."""
        return self.start.currentIndex() == 1

    def _follow_start(self) -> None:
        self.edits.setVisible(self.edits.rowCount() > 0 and not self._goes_on)
        self._list_factors()
        if self._goes_on:
            self._session.do(lambda open_run: open_run.run.saved(), lambda saved: setattr(self, "_saved", saved))

    def _list_factors(self) -> None:
        shared = [] if self._goes_on else self.edits.kinds()
        runs = [shared + own for own in ([], *self.treatments.kinds_of_edits())]
        names = ["", *self._variables, *_edit_arguments(self._model, runs)]
        for chooser, _, _ in self.axes:
            # A choice whose edit has gone stays, to be refused by name.
            chosen = chooser.currentText()
            with QSignalBlocker(chooser):
                chooser.clear()
                chooser.addItems(list(dict.fromkeys([*names, chosen])))
                chooser.setCurrentText(chosen)
        self._offer_what_applies()

    def _list_stops(self) -> None:
        typed = {one.name.text().strip(): one.expression.text() for one in self.measures.table.used}
        statistics = [*self._model.statistics_in(self._status.parameters), *as_statistics(typed)]
        list_statistics(self.statistic, [one for one in statistics if one.name], self.statistic.currentData(), none="")

    def _offer_what_applies(self) -> None:
        """A field that would have no effect takes no input."""
        for name, way, values in self.axes:
            way.setEnabled(bool(name.currentText()))
            values.setEnabled(bool(name.currentText()))
            is_parameter = name.currentText() in self._variables
            values.setPlaceholderText(f"now {self._variables[name.currentText()]}" if is_parameter else "")
        self.inputs[SAMPLES.name].setEnabled(
            any(name.currentText() and way.currentData() != "grid" for name, way, _ in self.axes)
        )

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The sweep's folder"):
            self.folder.setText(folder)

    def _values(self, name: str, text: str) -> list[Any]:
        field = field_of(self._model, name) or replace(BOUND, name=name)
        words = [word for word in _BETWEEN_VALUES.split(text.strip()) if word]
        if not words:
            raise InputError(f"give {name} its values, or choose no parameter in its row")
        for word in words:
            # 100,200 could be one value or two.
            if "," in word and QLocale().decimalPoint() != ",":
                raise InputError(f"{name} must be given values with spaces between them, not {quoted(word)}")
        return [parse_typed(field, word) for word in words]

    def _factors(self) -> dict[str, dict[str, list[Any]]]:
        factors: dict[str, dict[str, list[Any]]] = {}
        for chooser, way, values in self.axes:
            name = chooser.currentText()
            if any(name in table for table in factors.values()):
                raise InputError(f"{name} is varied twice")
            if name:
                factors.setdefault(way.currentData(), {})[name] = self._values(name, values.text())
        return factors

    def _stop(self) -> dict[str, Any]:
        statistic, bound = self.statistic.currentData(), self.bound.text().strip()
        if statistic:
            field = replace(BOUND, name=f"the bound on {self.statistic.currentText()}")
            return {"statistic": statistic, self.comparison.currentData(): parse_typed(field, bound)}
        if bound:
            raise InputError(f"Stop when has the bound {quoted(bound)}, but no statistic")
        return {}

    def _world(self, steps: int) -> dict[str, Any]:
        if not self._goes_on:
            return {"scenario": self.edits.scenario(steps)}
        if self._saved is None:
            raise InputError("the world is still being read; try again in a moment")
        return {"start": self._saved}

    def entered(self) -> tuple[Sweep, str]:
        settings = {name: made.value() for name, made in self.inputs.items() if made.isEnabled()}
        design = {**self._factors(), **self.treatments.planned(), "measures": self.measures.measures()}
        plan = read_plan({**self._world(settings["steps"]), **settings, **design, "stop": self._stop()})
        return begun(plan, self.folder.text(), Path.home()), self.scheduler.text().strip()
