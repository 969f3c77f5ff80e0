"""A sweep's treatments, as a row for each thing that one of them changes."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from workbench import InputError
from workbench.analysis.edit_factors import TIMING
from workbench.analysis.factors import BOUND
from workbench.errors import within
from workbench.files import parse_toml
from workbench.runs.edit_parsing import SET_PARAMETERS, describe_edit
from workbench.runs.scenario import presets
from workbench.sdk.fields import Quantity, Values

from ..kit.growing_rows import GrowingRows
from ..kit.numbers import parse_typed
from ..kit.widgets import column, label, narrow_combo, row, tooltip
from ..session.open_run import Status


class Change(NamedTuple):
    """Something that a treatment can change."""

    title: str
    key: str = ""
    """Where it goes in the treatment's table: `edits`, `parameters`, `preset` or `scenario`."""
    subject: Any = None
    """The edit so far, or the name of the parameter or the preset."""
    hint: str = ""
    """At its value. Without one it takes none."""


def _changes(status: Status, variables: Values) -> list[Change]:
    model, changes = status.model, [Change("nothing")]
    for kind in model.edits.values():
        usual = [
            field for field in kind.arguments.values() if isinstance(field, Quantity) and field.default is not None
        ]
        hint = ", ".join(f"{field.name} = {json.dumps(field.default)}" for field in usual[:3])
        changes.append(Change(f"Edit: {kind.label}", "edits", {"kind": kind.name}, hint or "name = value, …"))
    for entry in status.log:
        if entry.edit.sites is not None:
            title = f"Edit: {describe_edit(model, entry.edit)}, as you did at tick {entry.tick:,}"
            changes.append(Change(title, "edits", entry.edit.to_json() | {"tick": entry.tick}))
    changes += [Change(f"Preset: {name}", "preset", name) for name in presets(model)]
    changes.append(Change("Scenario file", "scenario", hint="its path"))
    return changes + [Change(name, "parameters", name, f"now {value}") for name, value in variables.items()]


class TreatmentRow:
    def __init__(self, changes: list[Change]) -> None:
        self._changes = changes
        self.name, self.chooser, self.value = QLineEdit(), narrow_combo(16), QLineEdit()
        self.timing = {name: QLineEdit() for name in ("tick", "every")}
        self.chooser.addItems([change.title for change in changes])
        self.chooser.view().setMinimumWidth(min(500, self.chooser.view().sizeHintForColumn(0) + 30))
        self.chooser.currentIndexChanged.connect(self._offer_what_applies)
        for line in self.timing.values():
            line.setMaximumWidth(64)
        for field, name in zip(self.fields, ("Treatment", "Changes", "To", "At tick", "Every"), strict=True):
            field.setAccessibleName(name)
        self._offer_what_applies()

    @property
    def fields(self) -> list[QLineEdit | QComboBox]:
        return [self.name, self.chooser, self.value, *self.timing.values()]

    @property
    def change(self) -> Change:
        return self._changes[self.chooser.currentIndex()]

    @property
    def is_blank(self) -> bool:
        return not self.name.text().strip() and not self.change.key

    def _offer_what_applies(self) -> None:
        change = self.change
        self.value.setPlaceholderText(change.hint)
        self.value.setToolTip(tooltip(change.hint))
        is_timed = change.key in ("edits", "parameters")
        self.timing["tick"].setPlaceholderText(str(change.subject.get("tick", 0)) if change.key == "edits" else "")
        self.timing["every"].setPlaceholderText("once" if is_timed else "")
        uses = [(self.value, bool(change.hint)), *((line, is_timed) for line in self.timing.values())]
        for line, is_used in uses:
            line.setEnabled(is_used)
            if not is_used:
                line.clear()


class PlannedTreatments(QWidget):
    def __init__(self, status: Status, variables: Values) -> None:
        """`variables` are the parameters to offer, with their present values."""
        super().__init__()
        self._model, changes = status.model, _changes(status, variables)
        headings = {"Treatment": 2, "Changes": 3, "To": 3, "At tick": 0, "Every": 0}
        self.table, self.control = GrowingRows(headings, lambda: TreatmentRow(changes)), narrow_combo(12)
        self.table.changed.connect(self._list_controls)
        self.control.setAccessibleName("Control")
        advice = label("Rows with the same name make one treatment.")
        advice.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column((self.table, 1), row(label("Control"), self.control, (advice, 1)), margin=0))

    def _list_controls(self) -> None:
        chosen, names = self.control.currentText(), (one.name.text().strip() for one in self.table.used)
        self.control.clear()
        self.control.addItems(list(dict.fromkeys(filter(None, names))))
        self.control.setCurrentIndex(max(0, self.control.findText(chosen)))

    def kinds_of_edits(self) -> list[list[str]]:
        """For each treatment."""
        kinds: dict[str, list[str]] = {}
        for one in self.table.used:
            if one.change.key == "edits":
                kinds.setdefault(one.name.text().strip(), []).append(one.change.subject["kind"])
        return list(kinds.values())

    def _add(self, treatment: dict[str, Any], one: TreatmentRow) -> None:
        (_, key, subject, _), text = one.change, one.value.text().strip()
        timing = {
            name: parse_typed(TIMING[name], line.text()) for name, line in one.timing.items() if line.text().strip()
        }
        if key == "edits":
            with within("write its arguments as amount = 0.3, where = { x = 5, y = 7 }"):
                arguments = parse_toml(f"edit = {{ {text} }}")["edit"]
            treatment.setdefault("edits", []).append(subject | arguments | timing)
        elif key == "parameters":
            value = parse_typed(self._model.parameters.get(subject, replace(BOUND, name=subject)), text)
            if timing:
                treatment.setdefault("edits", []).append({"kind": SET_PARAMETERS, subject: value, **timing})
            elif treatment.setdefault("parameters", {}).setdefault(subject, value) != value:
                raise InputError(f"{subject} is given twice")
        elif key:
            if "preset" in treatment or "scenario" in treatment:
                raise InputError("it has two worlds")
            treatment[key] = subject or text

    def planned(self) -> dict[str, Any]:
        """Its part of a plan."""
        treatments: dict[str, dict[str, Any]] = {}
        for one in self.table.used:
            if not (name := one.name.text().strip()):
                raise InputError(f"name the treatment that changes {one.change.title}")
            with within(f"treatment {name}"):
                self._add(treatments.setdefault(name, {}), one)
        return {"treatments": treatments, "control": self.control.currentText()} if treatments else {}
