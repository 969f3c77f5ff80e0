"""The dialog that writes a sweep's plan."""

from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QGridLayout, QLineEdit, QWidget

from workbench import InputError, WorkbenchError
from workbench.analysis.plans import COMPARISONS, SAMPLES, SETTINGS, Plan
from workbench.analysis.sweeps import Sweep
from workbench.models.quantities import Document, Real, Switch, Whole
from workbench.runs.scenario import Scenario

from ..docks.forms import input_for
from .dialogs import CheckedDialog
from .widgets import button, column, label, narrow_combo, row

_WAYS = {"each of": "grid", "random between": "random", "log-random between": "log_random"}
_AXES = 4


def _variables(scenario: Scenario) -> dict[str, Any]:
    """What can be varied, with its present value."""
    variables: dict[str, Any] = {}
    for name, field in scenario.model.parameters.items():
        value = scenario.parameters[name]
        variables |= (
            {f"{name}.{path}": one for path, one in field.numbers(value).items()}
            if isinstance(field, Document)
            else {name: value}
        )
    return {
        name: value for name, value in variables.items() if not name.endswith(".id") and not name.startswith("cells.")
    }


class PlanDialog(CheckedDialog[tuple[Sweep, str]]):
    """Its answer is the sweep, with its plan written, and the scheduler's address if one was given."""

    def __init__(self, parent: QWidget, scenario: Scenario) -> None:
        super().__init__(parent, "New sweep", "Run")
        self._scenario, self._variables, grid = scenario, _variables(scenario), QGridLayout()
        self.axes = [(narrow_combo(22), QComboBox(), QLineEdit()) for _ in range(_AXES)]
        for line, (name, way, values) in enumerate(self.axes):
            name.addItems(["", *self._variables])
            name.setToolTip("A parameter to vary")
            way.addItems(list(_WAYS))
            name.currentTextChanged.connect(
                lambda chosen, values=values: values.setPlaceholderText(
                    f"now {self._variables[chosen]}" if chosen else ""
                )
            )
            way.currentIndexChanged.connect(self._offer_samples)
            for place, widget in enumerate((name, way, values)):
                grid.addWidget(widget, line + 1, place)
        for place, title in enumerate(("Parameter", "Takes", "Values")):
            grid.addWidget(label(title), 0, place)
        grid.setColumnStretch(2, 1)
        self.inputs = {field.name: input_for(field) for field in (SETTINGS["steps"], SETTINGS["replicates"], SAMPLES)}
        self.inputs["steps"].set_value(2000)
        self.statistic, self.comparison, self.bound = narrow_combo(14), QComboBox(), QLineEdit()
        self.statistic.addItems(["", *(statistic.name for statistic in scenario.model.statistics)])
        for comparison in COMPARISONS:
            self.comparison.addItem(f"is {comparison.replace('_', ' ')}", comparison)
        self.folder, self.scheduler = QLineEdit(), QLineEdit()
        self.folder.setText(str(Path.home() / "Sweeps" / f"{scenario.model.name}-{datetime.now():%Y-%m-%d-%H%M%S}"))
        self.scheduler.setPlaceholderText("none: run on this machine")
        form = QFormLayout()
        for key, made in self.inputs.items():
            form.addRow("Random points" if key == SAMPLES.name else key.capitalize(), made)
        form.addRow("Stop when", row((self.statistic, 1), self.comparison, self.bound))
        form.addRow("Folder", row((self.folder, 1), button("folder-open-outline", "Choose the folder", self._browse)))
        form.addRow("Dask scheduler", self.scheduler)
        advice = label(
            "Runs this world from tick 0 with other parameters. Put spaces, or a comma and a space, between values.",
            wraps=True,
        )
        self.setLayout(column(advice, grid, form, self.problem, self.buttons, margin=10))
        self.setMinimumWidth(620)
        self._offer_samples()

    def _offer_samples(self) -> None:
        self.inputs[SAMPLES.name].setEnabled(any(way.currentIndex() for _, way, _ in self.axes))

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The sweep's folder"):
            self.folder.setText(folder)

    def _values(self, name: str, text: str) -> list[Any]:
        """A comma within a word is refused, since it might be a decimal one."""
        field = self._scenario.model.parameters.get(name)
        reader = (
            field
            if isinstance(field, Real | Whole | Switch)
            else None
            if field
            else Real(name, None, "", -1e15, 1e15, bits=40)
        )
        return [reader.parse(word) if reader else word for word in text.replace(", ", " ").split()]

    def entered(self) -> tuple[Sweep, str]:
        data: dict[str, Any] = {name: made.value() for name, made in self.inputs.items()}
        names = [name.currentText() for name, _, _ in self.axes if name.currentText()]
        if len(set(names)) < len(names):
            raise InputError("a parameter is varied twice")
        for name, way, values in self.axes:
            if name.currentText():
                data.setdefault(_WAYS[way.currentText()], {})[name.currentText()] = self._values(
                    name.currentText(), values.text()
                )
        if not data.keys() & {"random", "log_random"}:
            del data[SAMPLES.name]
        if self.statistic.currentText():
            data["stop"] = {"statistic": self.statistic.currentText(), self.comparison.currentData(): self.bound.text()}
        plan = Plan.from_json(self._scenario, data)
        if not self.folder.text().strip():
            raise InputError("choose a folder for the plan and its results")
        try:
            return Sweep.begin(
                plan, Path.home() / Path(self.folder.text().strip()).expanduser()
            ), self.scheduler.text().strip()
        except WorkbenchError as error:
            raise InputError(str(error).removesuffix(" or give --force")) from error
