"""Input widgets, built from a model's declared fields."""

import json
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QValidator
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from workbench import InputError, WorkbenchError
from workbench.errors import within
from workbench.files import parse_json, read_text, write_text
from workbench.sdk.fields import Choice, Colour, Document, Field, Named, Real, Switch, Values, Whole, plain

from .numbers import parse_typed, unambiguous
from .widgets import ProblemLabel, ask_path, button, column, narrow_combo, row, swatch, tooltip

_JSON = {"json": "JSON files"}


def help_text(field: Field) -> str:
    if isinstance(field, Named | Choice | Colour) and not field.group:
        return tooltip(field.help)
    unit = f", in {field.unit}" if field.unit else ""
    default = "" if field.default is None else f" The default is {typed(field, field.default)}."
    return tooltip(f"{field.help} It is {field.allowed}{unit}.{default}")


def typed(field: Field, value: Any) -> str:
    """The value as a user would type it, with all the digits that it is stored with."""
    if isinstance(field, Real) and value is not None:
        return unambiguous(plain(field.decode(field.encode(value))))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


class Input(QWidget):
    """One field. An invalid value is refused below it, with the reason."""

    entered = Signal(object)

    def __init__(self, field: Field, widget: QWidget, read: Callable[[], object]) -> None:
        super().__init__()
        self.field, self.widget, self.problem, self._read = field, widget, ProblemLabel(), read
        self.setToolTip(help_text(field))
        self.setFocusProxy(widget)
        self._line = row((widget, 1))
        self.setLayout(column(self._line, self.problem, margin=0))

    def put_beside(self, other: QWidget) -> None:
        """Adds a widget, such as a button, to the right of the field."""
        self._line.addWidget(other, 0, Qt.AlignmentFlag.AlignTop)

    def value(self) -> Any:
        """Raises InputError."""
        return self.field.parse(self._read())

    def set_value(self, value: Any) -> None:
        self.problem.report()

    def follow(self, parameters: Values) -> None:
        """Takes the choices that depend on the world."""

    def commit(self) -> None:
        try:
            value = self.value()
        except InputError as error:
            self.problem.report(str(error))
        else:
            self.problem.report()
            self.entered.emit(value)


def check_focused_input() -> None:
    """Raises InputError if the field that the user is in holds something that is refused."""
    around = QApplication.focusWidget()
    while around and not isinstance(around, Input):
        around = around.parentWidget()
    if isinstance(around, Input):
        around.value()


def show_text(line: QLineEdit, text: str) -> None:
    """Unless the user is typing there: the answer to one field's edit arrives while they are in the next."""
    if line.text() != text and not (line.hasFocus() and line.isModified()):
        line.setText(text)


class LineInput(Input):
    def __init__(self, field: Field) -> None:
        self.line = QLineEdit()
        self.line.setPlaceholderText("not set" if field.optional else "")
        super().__init__(field, self.line, self.line.text)
        self.line.setMinimumWidth(60)
        self.line.editingFinished.connect(self._finish)
        self.line.returnPressed.connect(self.line.clearFocus)  # so that Ctrl+Z and Space reach the window again

    def value(self) -> Any:
        return parse_typed(self.field, self.line.text())

    def _finish(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self.commit()

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        show_text(self.line, typed(self.field, value))


class WholeBox(QSpinBox):
    """Keeps what is typed, so that it can be refused by name. Qt's own drops keys, which turns 2,5 into 25."""

    def __init__(self, field: Whole) -> None:
        super().__init__()
        self._field = field
        self._refused: dict[int, str] = {}
        """The text that is not a valid number, under the last value that was."""
        self.setRange(field.low, field.high)
        self.setValue(field.default)
        self.setToolTip(help_text(field))
        self.lineEdit().returnPressed.connect(self.clearFocus, Qt.ConnectionType.QueuedConnection)

    def checked_value(self) -> int:
        """Raises InputError."""
        return int(parse_typed(self._field, self.cleanText()))

    def validate(self, text: str, position: int) -> object:
        return QValidator.State.Acceptable, text, position

    def valueFromText(self, text: str) -> int:
        number, self._refused = text.removesuffix(self.suffix()), {}
        try:
            return int(parse_typed(self._field, number))
        except InputError:
            self._refused = {self.value(): number}
            return self.value()

    def textFromValue(self, value: int) -> str:
        return self._refused.get(value, str(value))


class SwitchInput(Input):
    def __init__(self, field: Switch) -> None:
        self.box = QCheckBox()
        super().__init__(field, self.box, self.box.isChecked)
        self.box.clicked.connect(self.commit)

    def set_value(self, value: Any) -> None:
        self.box.setChecked(bool(value))  # An optional switch that is not set is off.


class ChoiceInput(Input):
    def __init__(self, field: Choice) -> None:
        self.combo = QComboBox()
        super().__init__(field, self.combo, self.combo.currentData)
        for title, option in zip(field.titles or field.options, field.options, strict=True):
            self.combo.addItem(title, option)
        self.combo.activated.connect(self.commit)

    def set_value(self, value: Any) -> None:
        if (place := self.combo.findData(value)) >= 0:
            self.combo.setCurrentIndex(place)


class NamedInput(Input):
    def __init__(self, field: Named) -> None:
        self.combo, self._names = narrow_combo(), field.names
        super().__init__(field, self.combo, self._chosen)
        self._wanted: object = None
        self.combo.activated.connect(self.commit)

    def _chosen(self) -> object:
        if not self.combo.count():
            raise InputError(f"this world has no {self.field.name} to choose")
        return self.combo.currentData()

    def follow(self, parameters: Values) -> None:
        chosen = self.combo.currentData() if self.combo.count() else self._wanted
        self.combo.clear()
        for number, name in self._names(parameters).items():
            self.combo.addItem(name, number)
        self.set_value(chosen)

    def set_value(self, value: Any) -> None:
        self._wanted = value
        self.combo.setCurrentIndex(max(0, self.combo.findData(value)))


class ColourInput(Input):
    def __init__(self, field: Colour) -> None:
        self.button = QPushButton()
        super().__init__(field, self.button, self.button.text)
        self.button.clicked.connect(self._choose)

    def _choose(self) -> None:
        # The dialog of getColor aborts the program if this input is replaced meanwhile, as by a scheduled edit.
        dialog = QColorDialog(QColor(self.button.text()), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(self._take)
        dialog.open()

    def _take(self, colour: QColor) -> None:
        self.set_value(colour.name())
        self.commit()

    def set_value(self, value: Any) -> None:
        self.button.setText(value)
        self.button.setIcon(swatch(value))


class JsonInput(Input):
    """A document as text, which can come from or go to a file."""

    def __init__(self, field: Field) -> None:
        self.text, holder = QPlainTextEdit(), QWidget()
        self.text.setTabChangesFocus(True)
        super().__init__(field, holder, lambda: parse_json(self.text.toPlainText()))
        self.text.setMinimumHeight(6 * self.fontMetrics().height())
        self.text.textChanged.connect(self.commit)
        self.open = button(
            "folder-open-outline", f"Read {field.allowed} from a file", lambda: self._try(self._open), "Open…"
        )
        self.save = button("content-save-outline", "Write this to a file", lambda: self._try(self._save), "Save…")
        holder.setLayout(column(row(self.open, self.save, None), self.text, margin=0))

    def set_value(self, value: Any) -> None:
        self.text.setPlainText(json.dumps(value, indent=1))

    def _try(self, action: Callable[[], None]) -> None:
        try:
            action()
        except WorkbenchError as error:
            self.problem.report(str(error))

    def _open(self) -> None:
        if path := ask_path(self, f"Open {self.field.allowed}", _JSON):
            with within(path):
                self.set_value(self.field.parse(parse_json(read_text(path))))

    def _save(self) -> None:
        save_json(self, self.field.name, self.value())


def save_json(parent: QWidget, name: str, data: object) -> None:
    if path := ask_path(parent, f"Save {name}", _JSON, name):
        write_text(path, json.dumps(data, indent=2) + "\n")


def input_for(field: Field) -> Input:
    made: Input
    if isinstance(field, Switch):
        made = SwitchInput(field)
    elif isinstance(field, Named):
        made = NamedInput(field)
    elif isinstance(field, Colour):
        made = ColourInput(field)
    elif isinstance(field, Choice):
        made = ChoiceInput(field)
    else:
        made = (
            JsonInput(field) if isinstance(field, Document) and not isinstance(field.default, str) else LineInput(field)
        )
    if field.default is not None:
        made.set_value(field.default)
    return made
