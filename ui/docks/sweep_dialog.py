"""The dialog that writes a sweep's plan."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QGridLayout, QLineEdit, QWidget

from workbench import InputError, WorkbenchError
from workbench.analysis.factors import BOUND, SAMPLES
from workbench.analysis.plans import COMPARISONS, SETTINGS, Plan
from workbench.analysis.sweep_folder import Sweep
from workbench.errors import quoted
from workbench.files import user_path
from workbench.sdk.fields import Document, Values
from workbench.sdk.model import Model

from ..documents.scenario_writer import waiting_left_out
from ..kit.dialogs import CheckedDialog
from ..kit.forms import input_for
from ..kit.numbers import parse_typed
from ..kit.widgets import button, column, label, list_statistics, narrow_combo, row
from ..session.open_run import Status
from .planned_edits import PlannedEdits

_WAYS = {"grid": "each of", "random": "random between", "log_random": "log-random between"}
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


class PlanDialog(CheckedDialog[tuple[Sweep, str]]):
    """Its answer is the sweep, with its plan written, and the scheduler's address if one was given."""

    def __init__(self, parent: QWidget, status: Status, waiting: Collection[str] = ()) -> None:
        super().__init__(parent, "New sweep", "Run")
        self._model = model = status.model
        self._variables = _variables(model, status.scenario.parameters) | _variables(model, status.parameters)
        self.edits, grid = PlannedEdits(status), QGridLayout()
        self.axes = [(narrow_combo(22), QComboBox(), QLineEdit()) for _ in range(_AXES)]
        for line, (name, way, values) in enumerate(self.axes):
            name.addItems(["", *self._variables])
            name.setToolTip("A parameter to vary")
            for table, words in _WAYS.items():
                way.addItem(words, table)
            name.currentTextChanged.connect(
                lambda chosen, values=values: values.setPlaceholderText(
                    f"now {self._variables[chosen]}" if chosen else ""
                )
            )
            name.currentIndexChanged.connect(self._offer_what_applies)
            way.currentIndexChanged.connect(self._offer_what_applies)
            for place, widget in enumerate((name, way, values)):
                grid.addWidget(widget, line + 1, place)
        for place, title in enumerate(("Parameter", "Takes", "Values")):
            grid.addWidget(label(title), 0, place)
        grid.setColumnStretch(2, 1)
        self.inputs = {field.name: input_for(field) for field in (SETTINGS["steps"], SETTINGS["replicates"], SAMPLES)}
        self.inputs["steps"].set_value(_USUAL_STEPS + self.edits.last_made // _USUAL_STEPS * _USUAL_STEPS)
        self.statistic, self.comparison, self.bound = narrow_combo(14), QComboBox(), QLineEdit()
        list_statistics(self.statistic, status.world_statistics, None, none="")
        for comparison in COMPARISONS:
            self.comparison.addItem(f"is {comparison.replace('_', ' ')}", comparison)
        self.folder, self.scheduler = QLineEdit(), QLineEdit()
        self.folder.setText(str(Path.home() / "Sweeps" / f"{model.name}-{datetime.now():%Y-%m-%d-%H%M%S}"))
        self.scheduler.setPlaceholderText("none: run on this machine")
        form = QFormLayout()
        for key, made in self.inputs.items():
            form.addRow("Random points" if key == SAMPLES.name else key.capitalize(), made)
        form.addRow("Stop when", row((self.statistic, 1), self.comparison, self.bound))
        form.addRow("Folder", row((self.folder, 1), button("folder-open-outline", "Choose the folder", self._browse)))
        form.addRow("Dask scheduler", self.scheduler)
        advice = label(
            "Runs this world from tick 0 with other parameters and seeds. Put spaces between values."
            + waiting_left_out(waiting),
            wraps=True,
        )
        self.setLayout(column(advice, grid, self.edits, form, self.problem, self.buttons, margin=10))
        self.edits.setVisible(self.edits.rowCount() > 0)
        self.setMinimumWidth(620)
        self._offer_what_applies()

    def _offer_what_applies(self) -> None:
        """A field that would have no effect takes no input."""
        for name, way, values in self.axes:
            way.setEnabled(bool(name.currentText()))
            values.setEnabled(bool(name.currentText()))
        self.inputs[SAMPLES.name].setEnabled(
            any(name.currentText() and way.currentData() != "grid" for name, way, _ in self.axes)
        )

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The sweep's folder"):
            self.folder.setText(folder)

    def _values(self, name: str, text: str) -> list[Any]:
        field = self._model.parameters.get(name, replace(BOUND, name=name))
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

    def entered(self) -> tuple[Sweep, str]:
        settings = {name: made.value() for name, made in self.inputs.items() if made.isEnabled()}
        world = self.edits.scenario(settings["steps"])
        plan = Plan.from_json(world, {**settings, **self._factors(), "stop": self._stop()})
        if not self.folder.text().strip():
            raise InputError("choose a folder for the plan and its results")
        try:
            return Sweep.begin(plan, Path.home() / user_path(self.folder.text().strip())), self.scheduler.text().strip()
        except WorkbenchError as error:
            raise InputError(str(error).removesuffix(" or give --force")) from error
