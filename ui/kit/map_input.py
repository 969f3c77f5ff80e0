"""Entering an edit's argument as a gradient, an image or an array, and choosing its tiles with an image."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPushButton, QWidget

from workbench import InputError
from workbench.runs.map_files import ARRAY_SUFFIXES, CHOSEN, read_map
from workbench.sdk.fields import Field
from workbench.sdk.grids import STRETCH
from workbench.sdk.maps import GRADIENT, WAVE, Map, MapValue

from .dialogs import CheckedDialog
from .forms import Input, input_for, show_text, typed
from .numbers import parse_typed
from .widgets import ask_path, button, column, label, row

_IMAGES = {suffix: f"{suffix.upper()} images" for suffix in ("png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff", "webp")}
_ARRAYS = dict(zip((suffix[1:] for suffix in ARRAY_SUFFIXES), ("NumPy arrays", "CSV files"), strict=True))
_KEYS = {"gradient": ("gradient", "from", "to", "wave"), "image": ("from", "to", "stretch"), "array": ("stretch",)}
_REGION_KEYS = {"image": ("chosen", "stretch"), "array": ("stretch",)}
_ADVICE = {
    "gradient": "It spans the whole world, and the brush uncovers the part that you paint.",
    "image": "Black stands for From, and white for To. The image spans the whole world.",
    "array": "A row of numbers for each row of the world, from the top.",
}
_REGION_ADVICE = {
    "image": "The edit is made on the tiles under the chosen pixels. The image spans the whole world.",
    "array": "The edit is made where the array has 1, and not where it has 0.",
}
_CAPTIONS = {"gradient": "Along"}


class MapDialog(CheckedDialog[tuple[str, MapValue]]):
    """Asks for the value of a field or, without one, for a region. It gives a few words about it, and the value."""

    def __init__(self, parent: QWidget, field: Map | None) -> None:
        super().__init__(parent, f"A map of the {field.name}" if field else "Apply through an image", "OK")
        self._field = field
        self._path: Path | None = None
        self._keys, self._advice = (_KEYS, _ADVICE) if field else (_REGION_KEYS, _REGION_ADVICE)
        own: list[Field] = [CHOSEN]
        if field:
            own = [
                GRADIENT,
                replace(field.end("from"), default=0),
                replace(field.end("to"), default=field.default),
                WAVE,
            ]
        self.inputs = {one.name: input_for(one) for one in (*own, replace(STRETCH, default=True))}
        self.source, self.file, self.advice = QComboBox(), QPushButton("Choose…"), label("", wraps=True)
        self.source.addItems(list(self._keys))
        self._form = QFormLayout()
        self._form.addRow("Source", self.source)
        self._form.addRow("File", self.file)
        for name, one in self.inputs.items():
            self._form.addRow(_CAPTIONS.get(name, name.capitalize()), one)
        self.setLayout(column(self._form, self.advice, None, self.problem, self.buttons, margin=10))
        self.source.currentTextChanged.connect(self._show_source)
        self.file.clicked.connect(self._choose_file)
        self.resize(380, 0)
        self._show_source(self.source.currentText())

    def _show_source(self, source: str) -> None:
        self._form.setRowVisible(self.file, source != "gradient")
        for name, one in self.inputs.items():
            self._form.setRowVisible(one, name in self._keys[source])
        self.advice.setText(self._advice[source])
        self._take_file(None)

    def _choose_file(self) -> None:
        source = self.source.currentText()
        if path := ask_path(self, f"Open an {source}", _IMAGES if source == "image" else _ARRAYS):
            self._take_file(path)

    def _take_file(self, path: Path | None) -> None:
        self._path = path
        self.file.setText(path.name.replace("&", "&&") if path else "Choose…")
        self.problem.report()

    def entered(self) -> tuple[str, MapValue]:
        source = self.source.currentText()
        given = {name: self.inputs[name].value() for name in self._keys[source]}
        if source == "gradient":
            return f"{given['from']:g} to {given['to']:g} along {given['gradient']}", given
        if self._path is None:
            raise InputError(f"choose the file of an {source}")
        read = read_map({source: self._path, **given}, self._field, Path())
        return self._path.name, self._field.parse(read) if self._field else read


class MapInput(Input):
    """A number or, while none is typed, the map that was last chosen with its button."""

    def __init__(self, field: Map) -> None:
        self.line, holder = QLineEdit(), QWidget()
        super().__init__(field, holder, self.line.text)
        self._map: MapValue | None = None
        self.choose = button("gradient-horizontal", "Use a gradient, an image or an array", lambda: self._ask(field))
        self.line.setMinimumWidth(60)
        self.line.editingFinished.connect(self.commit)
        self.line.returnPressed.connect(self.line.clearFocus)  # so that Ctrl+Z and Space reach the window again
        holder.setLayout(row((self.line, 1), self.choose))
        holder.setFocusProxy(self.line)
        self.set_value(field.default)

    def value(self) -> Any:
        if self._map is not None and not self.line.text().strip():
            return self._map
        return parse_typed(self.field, self.line.text())

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        if isinstance(value, Mapping):
            self._map = value
            self.line.clear()
        else:
            show_text(self.line, typed(self.field, value))

    def _ask(self, field: Map) -> None:
        if answer := MapDialog(self, field).ask():
            words, value = answer
            self.line.setPlaceholderText(words)
            self.set_value(value)
            self.commit()
