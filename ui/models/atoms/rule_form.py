"""The fields of one rule, laid out around its pattern so that a small screen shows them all."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workbench.models.atoms.layers import TYPE_COLOURS
from workbench.models.atoms.reactions import (
    ACTIONS,
    DIRECTIONS,
    KEYS_OF_ACTION,
    RULE_FIELDS,
    TYPE_NAMES,
    TYPES,
    Action,
    Rule,
)
from workbench.sdk.fields import Field

from ...kit.forms import Input, input_for
from ...kit.widgets import column, label, narrow_combo, row, swatch

_WAYS = ("ahead", "ahead right", "right", "behind right", "behind", "behind left", "left", "ahead left")
_WORDS: dict[str, Mapping[object, str]] = {
    "action": {action: "change type" if action == "type" else action for action in ACTIONS},
    "type": dict(zip(TYPES, TYPE_NAMES, strict=True)),
    "direction": {eighths: f"{eighths}: {DIRECTIONS[eighths]}, {way}" for eighths, way in enumerate(_WAYS)},
}
_LABELS = {"type": "Acts on", "x": "Target x", "y": "Target y"}
_LABELS_OF_ACTION: dict[Action, dict[str, str]] = {
    "create": {"type": "Makes", "direction": "Facing"},
    "type": {"type": "Into"},
    "orient": {"direction": "To face"},
    "grapple": {"direction": "Turn by"},
    "propel": {"direction": "Toward"},
}
_BESIDE_THE_PATTERN = (("name",), ("action",), ("type",), ("direction",))
_BELOW_THE_PATTERN = (("strength", "tendency"), ("delay", "duration"), ("x", "y"), ("mirror", "scores"))


class WordsInput(Input):
    """Lists a field's values in words."""

    def __init__(self, field: Field, words: Mapping[object, str]) -> None:
        self.combo = narrow_combo()
        super().__init__(field, self.combo, self.combo.currentData)
        for value, text in words.items():
            self.combo.addItem(text, value)
        self.combo.activated.connect(self.commit)

    def set_value(self, value: object) -> None:
        self.combo.setCurrentIndex(self.combo.findData(value))


class RuleForm(QWidget):
    """Shows only the fields that the rule's action uses."""

    entered = Signal(str, object)

    def __init__(self, pattern: QWidget) -> None:
        super().__init__()
        self.inputs: dict[str, Input] = {}
        self._labels: dict[str, QLabel] = {}
        beside = self._grid(_BESIDE_THE_PATTERN)
        beside.setRowStretch(beside.rowCount(), 1)
        self.setLayout(column(row(pattern, beside), self._grid(_BELOW_THE_PATTERN), margin=0))
        types = self.inputs["type"]
        assert isinstance(types, WordsInput)
        for place, colour in enumerate(TYPE_COLOURS):
            types.combo.setItemIcon(place, swatch(colour))

    def _grid(self, lines: tuple[tuple[str, ...], ...]) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for line, names in enumerate(lines):
            for place, name in enumerate(names):
                field = RULE_FIELDS[name]
                self.inputs[name] = WordsInput(field, _WORDS[name]) if name in _WORDS else input_for(field)
                self.inputs[name].entered.connect(partial(self.entered.emit, name))
                self._labels[name] = label()
                grid.addWidget(self._labels[name], line, 2 * place)
                grid.addWidget(self.inputs[name], line, 2 * place + 1)
                grid.setColumnStretch(2 * place + 1, 1)
        return grid

    def show_rule(self, rule: Rule) -> None:
        used = ("name", "action", *KEYS_OF_ACTION[rule["action"]])
        labels = _LABELS | _LABELS_OF_ACTION.get(rule["action"], {})
        for name, value in rule.items():
            if name in self.inputs:
                self._labels[name].setText(labels.get(name, name.capitalize()))
                self._labels[name].setVisible(name in used)
                self.inputs[name].setVisible(name in used)
                self.inputs[name].set_value(value)
