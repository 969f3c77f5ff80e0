"""Chooses one of the library's specimens by its picture, its name and its description."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench import InputError, WorkbenchError
from workbench.runs.specimens import Library

from ..kit.widgets import ShrinkingLabel, column, icon, narrow_combo, tooltip
from .specimen_pictures import SpecimenPictures

_PICTURE = QSize(40, 40)


class Listed(NamedTuple):
    """A specimen as a list shows it."""

    name: str
    specimen: Any
    """None if its file cannot be read."""
    description: str
    """Or else why its file cannot be read."""

    def icon(self, library: Library, pictures: SpecimenPictures) -> QIcon:
        return icon("alert-outline") if self.specimen is None else pictures.icon(library.model, self.specimen)


def listing(library: Library) -> Iterator[Listed]:
    for name in library.names():
        try:
            specimen, description = library.entry(name)
        except WorkbenchError as error:
            yield Listed(name, None, str(error))
        else:
            yield Listed(name, specimen, description or "")


class SpecimenBox(QWidget):
    """A list that drops down, with the chosen one's description below. `SpecimensPanel.box` makes one."""

    chosen = Signal(str)
    """With the name of the one that the user has picked."""

    def __init__(self, pictures: SpecimenPictures) -> None:
        super().__init__()
        self._pictures = pictures
        self._library: Library | None = None
        self._listed: list[Listed] = []
        self.combo, self.description = narrow_combo(), ShrinkingLabel()
        self.combo.setIconSize(_PICTURE)
        self.combo.setMaxVisibleItems(10)
        self.combo.setPlaceholderText("Your library has no specimen")
        self.setLayout(column(self.combo, self.description, margin=0))
        self.combo.currentIndexChanged.connect(self._show_description)
        self.combo.textActivated.connect(self.chosen)
        pictures.arrived.connect(self._show_pictures)

    def offer(self, library: Library, listed: list[Listed]) -> None:
        """The choice stays, if it is still among them."""
        self._library, self._listed = library, listed
        name = self.name
        with QSignalBlocker(self.combo):
            self.combo.clear()
            for place, one in enumerate(listed):
                self.combo.addItem(one.name)
                self.combo.setItemData(place, tooltip(one.description), Qt.ItemDataRole.ToolTipRole)
        self.choose(name)
        self._show_pictures()

    @property
    def name(self) -> str:
        """That of the chosen one, or nothing."""
        return self.combo.currentText()

    def choose(self, name: str) -> None:
        """The first is chosen if none has this name."""
        self.combo.setCurrentIndex(max(0, self.combo.findText(name)))
        self._show_description()

    def specimen(self) -> Any:
        """The chosen one, as data. Raises InputError."""
        if self._library is None or not self.name:
            raise InputError("your library has no specimen; keep one first")
        return self._library.read(self.name)

    def _show_description(self) -> None:
        place = self.combo.currentIndex()
        self.description.setText(" ".join(self._listed[place].description.split()) if place >= 0 else "")

    def _show_pictures(self) -> None:
        if self._library and self.isVisible():
            for place, one in enumerate(self._listed):
                self.combo.setItemIcon(place, one.icon(self._library, self._pictures))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_pictures()
