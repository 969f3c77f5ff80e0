"""Chooses one of the library's specimens by its picture, its name and its description."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..kit.widgets import ShrinkingLabel, column, narrow_combo, tooltip
from .specimen_catalogue import Catalogue

_PICTURE = QSize(40, 40)


class SpecimenBox(QWidget):
    """A list that drops down, with the chosen one's description below. It keeps itself up to date."""

    chosen = Signal(str)
    """With the name of the one that the user has picked."""

    def __init__(self, catalogue: Catalogue, *, follows_panel: bool = False) -> None:
        """With `follows_panel`, its choice and that of the Specimens panel are one."""
        super().__init__()
        self._catalogue, self._follows_panel = catalogue, follows_panel
        self._name = ""
        self.combo, self.description = narrow_combo(), ShrinkingLabel()
        self.combo.setIconSize(_PICTURE)
        self.combo.setMaxVisibleItems(10)
        self.combo.setPlaceholderText("Your library has no specimen")
        self.setLayout(column(self.combo, self.description, margin=0))
        self.combo.currentTextChanged.connect(self.choose)
        self.combo.textActivated.connect(self.chosen)
        catalogue.changed.connect(self._show)
        catalogue.pictures.arrived.connect(self._show)

    @property
    def name(self) -> str:
        """That of the chosen one. It is empty only if the library is."""
        is_own = not self._follows_panel and self._name in self._catalogue.entries()
        return self._name if is_own else self._catalogue.chosen

    def choose(self, name: str) -> None:
        self._name = name
        if self._follows_panel:
            self._catalogue.choose(name)
        self._show()

    def specimen(self) -> Any:
        """The chosen one, as data. Raises InputError."""
        return self._catalogue.read(self.name)

    def _show(self) -> None:
        if not self.isVisible():
            return
        entries, combo = self._catalogue.entries(), self.combo
        self._name = self.name
        with QSignalBlocker(combo):
            if list(entries) != [combo.itemText(place) for place in range(combo.count())]:
                combo.clear()
                combo.addItems(list(entries))
            for place, entry in enumerate(entries.values()):
                combo.setItemIcon(place, self._catalogue.icon(entry))
                combo.setItemData(place, tooltip(entry.description), Qt.ItemDataRole.ToolTipRole)
            combo.setCurrentIndex(combo.findText(self._name))
        self.description.setText(" ".join(entries[self._name].description.split()) if entries else "")

    def showEvent(self, event: QShowEvent) -> None:
        self._show()
