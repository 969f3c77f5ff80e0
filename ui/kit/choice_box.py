"""A choice among many options, which the user narrows by typing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QFont, QIcon, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from .widgets import column, label, tooltip

_MOST_ROWS = 12
_NOTE_LINES = 3
_NARROWEST_LIST, _WIDEST_LIST = 300, 520
_ROOM_AROUND_WORDS = 40
_TEXT_MARGINS = 4
_PLACE = Qt.ItemDataRole.UserRole
_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class Option:
    """One thing that can be chosen. A search looks at its words, its group and its note."""

    value: object
    words: str
    group: str = ""
    """The heading above it. The options of a group must be offered one after another."""
    note: str = ""
    """A sentence or two, which are shown while it is pointed at."""
    icon: QIcon | None = None


def _has_all(text: str, search: str) -> bool:
    return all(word in text.casefold() for word in search.casefold().split())


class _Popup(QFrame):
    picked = Signal(int)
    """With the option's place among those offered."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        # Otherwise the click on the box that closes the list would open it again.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._options: Sequence[Option] = ()
        self.search = QLineEdit()
        self.search.setPlaceholderText("Type to search")
        self.search.textChanged.connect(self._narrow)
        self.found = QListWidget()
        self.found.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.found.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.found.setMouseTracking(True)
        self.found.itemEntered.connect(self._point_at)
        self.found.itemClicked.connect(self._pick)
        self.found.currentRowChanged.connect(self._explain)
        self.note = label()
        self.note.setWordWrap(True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setFixedHeight(_NOTE_LINES * self.fontMetrics().lineSpacing())
        self.setLayout(column(self.search, (self.found, 1), self.note))

    def open_under(self, box: QWidget, options: Sequence[Option], current: int) -> None:
        self.found.clear()  # while its rows still stand for the old options, as Qt moves through them
        self._options = options
        self.note.setVisible(any(option.note for option in options))
        self.search.clear()
        self._narrow()
        rows = min(_MOST_ROWS, self.found.count())
        heights = sum(self.found.sizeHintForRow(row) for row in range(rows))
        self.found.setFixedHeight(heights + 2 * self.found.frameWidth())
        wanted = min(self.found.sizeHintForColumn(0) + _ROOM_AROUND_WORDS, _WIDEST_LIST)
        self.setFixedWidth(max(wanted, _NARROWEST_LIST, box.width()))
        self.adjustSize()
        self._move_beside(box)
        self.show()
        self._go_to(current)
        self.search.setFocus()

    def _move_beside(self, box: QWidget) -> None:
        """Below the box, or above it where the screen has no room there."""
        room = box.screen().availableGeometry()
        corner = box.mapToGlobal(QPoint(0, box.height()))
        if corner.y() + self.height() > room.bottom():
            corner.setY(max(room.top(), corner.y() - box.height() - self.height()))
        corner.setX(max(room.left(), min(corner.x(), room.right() - self.width())))
        self.move(corner)

    def _narrow(self) -> None:
        """Lists the options that match. Return takes the first whose own words match, or else the first of all."""
        search = self.search.text()
        matching = {
            place: option
            for place, option in enumerate(self._options)
            if _has_all(f"{option.words} {option.group} {option.note}", search)
        }
        self.found.clear()
        group = ""
        for place, option in matching.items():
            if option.group and option.group != group:
                self._add_heading(option.group)
            group = option.group
            item = QListWidgetItem(option.icon or QIcon(), option.words, self.found)
            item.setData(_PLACE, place)
        if matching:
            by_words = (place for place, option in matching.items() if _has_all(option.words, search))
            self._go_to(next(by_words, min(matching)))
        else:
            self._add_heading("Nothing matches")

    def _add_heading(self, words: str) -> None:
        item = QListWidgetItem(words, self.found)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        font = QFont(self.font())
        font.setBold(True)
        item.setFont(font)

    def _go_to(self, place: int) -> None:
        for row in range(self.found.count()):
            if self.found.item(row).data(_PLACE) == place:
                self.found.setCurrentRow(row)

    def _point_at(self, item: QListWidgetItem) -> None:
        if item.data(_PLACE) is not None:
            self.found.setCurrentItem(item)

    def _explain(self, row: int) -> None:
        place = self.found.item(row).data(_PLACE) if row >= 0 else None
        self.note.setText("" if place is None else self._options[place].note)

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item is not None and (place := item.data(_PLACE)) is not None:
            self.hide()
            self.picked.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """It gets the keys that the search field has no use for."""
        if event.key() in _MOVING_KEYS:
            moving = QKeyEvent(event.type(), event.key(), event.modifiers())
            self.found.keyPressEvent(moving)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.found.currentItem())
        else:
            super().keyPressEvent(event)


class ChoiceMenu(_Popup):
    """The same list as a menu, for a button that adds one of many things."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._take: Callable[[Any], object] = lambda _: None
        self.picked.connect(lambda place: self._take(self._options[place].value))

    def ask(self, button: QWidget, options: Sequence[Option], take: Callable[[Any], object]) -> None:
        """Opens beside the button, and returns. If the user picks an option, `take` gets its value."""
        self._take = take
        self.open_under(button, options, 0)


class ChoiceBox(QComboBox):
    """A combo box whose list has a search field, headings and notes, and is never more than a dozen rows high."""

    chosen = Signal(object)
    """With the value of the option that the user has picked. `offer` and `set_value` do not emit it."""

    def __init__(self, options: Iterable[Option] = ()) -> None:
        super().__init__()
        self.setMinimumContentsLength(8)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.options: Sequence[Option] = ()
        self.popup = _Popup(self)
        self.popup.picked.connect(self._take)
        self.activated.connect(lambda place: self.chosen.emit(self.options[place].value))
        self.currentIndexChanged.connect(self._explain)
        self.offer(options)

    @property
    def value(self) -> object:
        """That of the option that is shown, or None if there is none."""
        return self.options[self.currentIndex()].value if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[Option]) -> None:
        """Replaces the options. The value stays if it is still among them."""
        options = list(options)
        if options == self.options:
            return
        value = self.value
        self.hidePopup()
        self.clear()
        self.options = options
        for option in options:
            self.addItem(option.icon or QIcon(), option.words)
        self.set_value(value)

    def set_value(self, value: object) -> None:
        """Shows the option with this value, or a blank if none has it."""
        self.setCurrentIndex(next((place for place, one in enumerate(self.options) if one.value == value), -1))

    def _explain(self, place: int) -> None:
        option = self.options[place] if place >= 0 else Option(None, "")
        self.setToolTip(tooltip(f"{option.words}. {option.note}" if option.note else option.words))

    def _take(self, place: int) -> None:
        self.setCurrentIndex(place)
        self.activated.emit(place)

    def showPopup(self) -> None:
        self.popup.open_under(self, self.options, self.currentIndex())

    def hidePopup(self) -> None:
        self.popup.hide()
        super().hidePopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing begins a search, where a plain combo box would change its value at each letter."""
        if event.text().isalnum():
            self.showPopup()
            QApplication.sendEvent(self.popup.search, event)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Words that do not fit end in an ellipsis. Qt's own cuts them off."""
        look = QStyleOptionComboBox()
        self.initStyleOption(look)
        control = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(control, look, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        if not self.itemIcon(self.currentIndex()).isNull():
            room -= self.iconSize().width()
        words = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room - _TEXT_MARGINS)
        look.currentText = words  # type: ignore[attr-defined]
        with QPainter(self) as painter:
            self.style().drawComplexControl(control, look, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, look, painter, self)
