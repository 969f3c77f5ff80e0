"""Small pieces that many panels use."""

import functools
import html
from collections.abc import Callable, Iterable
from pathlib import Path

import qtawesome
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.sdk.declarations import Layer, Statistic

from ..view.labels import help_of, label_of
from .keyboard import confirm_typing

TITLE = "Microcosm Workbench"

_LAYOUT_MILLISECONDS = 30
"""Long enough for nested layouts to have made room for a widget that has appeared."""
_SCROLL_BAR_ROOM = 30


@functools.cache
def icon(name: str, colour: str | None = None) -> QIcon:
    """A Material Design icon, in a grey that reads on both the light and the dark theme."""
    drawn: QIcon = qtawesome.icon(
        f"mdi6.{name}",
        color=colour or "#7d8590",
        color_on=colour or "#2f81d6",
        color_selected="#ffffff",
        color_disabled="#50808080",
    )
    return drawn


def swatch(colour: str) -> QIcon:
    picture = QPixmap(14, 14)
    picture.fill(QColor("gray"))  # a rim, so that white and black show in either theme
    with QPainter(picture) as painter:
        painter.fillRect(1, 1, 12, 12, QColor(colour))
    return QIcon(picture)


def tooltip(text: str) -> str:
    """Text that Qt will wrap, and never read as markup."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def sentence(message: str) -> str:
    """One of our messages with a capital, unless it starts with a name."""
    return message[:1].upper() + message[1:] if message.split(" ")[0].isalpha() else message


def capitalised(words: str) -> str:
    """With a capital first, and the rest as it is."""
    return words[:1].upper() + words[1:]


def shown(value: object) -> str:
    """A value as people read it: a real number has five figures, and one that is missing is blank."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if value != value else f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.5g}"
    return "" if value is None else str(value)


def label(text: str = "", *, wraps: bool = False) -> QLabel:
    """A label whose text is never read as markup."""
    made = WrappingLabel() if wraps else QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    return made


class WrappingLabel(QLabel):
    """Insists on room for all its lines. Qt's own lets a crowded layout cut off the first and the last."""

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._placed = False

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        return QSize(least.width(), self.heightForWidth(self.width())) if self._placed else least

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._placed = True
            self.updateGeometry()


class ShrinkingLabel(QLabel):
    """One line that never widens its window. What does not fit is in its tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment(), text)


class ProblemLabel(WrappingLabel):
    """Says what is wrong with the field above it, and takes no room otherwise."""

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet("color: white; background: #a5322a; padding: 3px; border-radius: 3px")
        self.hide()

    def report(self, message: str = "") -> None:
        """Shows the message, or hides the label if there is none."""
        self.setText(message)
        self.setVisible(bool(message))
        if message:
            QTimer.singleShot(_LAYOUT_MILLISECONDS, self, self._scroll_into_view)

    def _scroll_into_view(self) -> None:
        around = self.parentWidget()
        while around and self.isVisible():
            if isinstance(around, QScrollArea):
                around.ensureWidgetVisible(self, 0, 0)
            around = around.parentWidget()


class WarningLabel(WrappingLabel):
    """Says that something is allowed but is unlikely to be meant, and takes no room otherwise."""

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet("color: #1c2025; background: #f5d77a; padding: 3px; border-radius: 3px")
        self.hide()

    def report(self, message: str = "") -> None:
        """Shows the message, or hides the label if there is none."""
        self.setText(message)
        self.setVisible(bool(message))


class Renewable(QWidget):
    """Holds contents that are made anew. PySide loses track of who owns what is taken out of a layout."""

    def __init__(self) -> None:
        super().__init__()
        self._contents = QWidget()
        self._stack = column(self._contents, margin=0)
        self.setLayout(self._stack)

    def renew(self) -> QWidget:
        """An empty widget, in place of the last."""
        self._contents.hide()
        self._contents.deleteLater()
        self._contents = QWidget()
        self._stack.addWidget(self._contents)
        return self._contents


def button(name: str, tip: str, clicked: Callable[[], object], text: str = "") -> QToolButton:
    """A flat button with an icon, and perhaps a text. `name` is that of a Material Design icon, such as "undo"."""
    made = QToolButton()
    made.setAutoRaise(True)
    made.setIcon(icon(name))
    made.setText(text)
    made.setToolTip(tooltip(tip))
    made.setAccessibleName(text or tip)
    made.setToolButtonStyle(
        Qt.ToolButtonStyle.ToolButtonTextBesideIcon if text else Qt.ToolButtonStyle.ToolButtonIconOnly
    )
    made.pressed.connect(confirm_typing)
    made.clicked.connect(lambda: clicked())
    return made


def scroller() -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    return area


def narrow_combo(characters: int = 8) -> QComboBox:
    """One that does not insist on the width of its longest entry."""
    combo = QComboBox()
    combo.setMinimumContentsLength(characters)
    combo.setMaxVisibleItems(25)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo


def list_layers(combo: QComboBox, layers: Iterable[Layer], chosen: object) -> None:
    """Lists them by their labels, with their names as the data."""
    combo.clear()
    for layer in layers:
        combo.addItem(layer.label, layer.name)
        combo.setItemData(combo.count() - 1, tooltip(layer.help), Qt.ItemDataRole.ToolTipRole)
    combo.setCurrentIndex(max(0, combo.findData(chosen)))


def list_statistics(combo: QComboBox, statistics: Iterable[Statistic], chosen: object, none: str | None = None) -> None:
    """Lists them by their labels, with their names as the data. `none` is the text of a first, empty choice."""
    combo.clear()
    if none is not None:
        combo.addItem(none, None)
    for statistic in statistics:
        combo.addItem(label_of(statistic), statistic.name)
        combo.setItemData(combo.count() - 1, tooltip(help_of(statistic)), Qt.ItemDataRole.ToolTipRole)
    combo.setCurrentIndex(max(0, combo.findData(chosen)))
    combo.view().setMinimumWidth(combo.view().sizeHintForColumn(0) + _SCROLL_BAR_ROOM)


Part = QWidget | QLayout | tuple[QWidget, int] | None
"""A widget, a layout, a widget with its stretch, or None for a stretching gap."""


def _fill(layout: QBoxLayout, parts: Iterable[Part], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(4)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif isinstance(part, tuple):
            layout.addWidget(*part)
        else:
            layout.addWidget(part)


def row(*parts: Part, margin: int = 0) -> QHBoxLayout:
    """A layout of these parts from left to right."""
    _fill(layout := QHBoxLayout(), parts, margin)
    return layout


def column(*parts: Part, margin: int = 4) -> QVBoxLayout:
    """A layout of these parts from top to bottom."""
    _fill(layout := QVBoxLayout(), parts, margin)
    return layout


def ask_path(parent: QWidget, title: str, kinds: dict[str, str], save_as: str | None = None) -> Path | None:
    """Asks for a file to open, or for one to save if a name is suggested. `kinds` maps suffixes to their names."""
    dialog = QFileDialog(parent, title)
    suffixes = {f"{name} (*.{suffix})": suffix for suffix, name in kinds.items()}
    if save_as is None:
        every_kind = f"All that can be opened ({' '.join(f'*.{suffix}' for suffix in kinds)})"
        dialog.setNameFilters([every_kind, *suffixes, "All files (*)"][len(kinds) == 1 :])
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setNameFilters(list(suffixes))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
        dialog.selectFile(save_as)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    # Qt takes the .5 of a name such as dose0.5 for a suffix.
    if path and save_as is not None and path.suffix.lower()[1:] not in kinds:
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if path.exists() and not confirm(parent, f"{path.name} exists. Replace it?"):
            return None
    return path


def confirm(parent: QWidget, question: str) -> bool:
    answers = QMessageBox.StandardButton
    return ask(parent, question, answers.Yes | answers.No, answers.No) == answers.Yes


def ask(
    parent: QWidget,
    question: str,
    answers: QMessageBox.StandardButton,
    default: QMessageBox.StandardButton,
    names: dict[QMessageBox.StandardButton, str] | None = None,
) -> QMessageBox.StandardButton:
    box = QMessageBox(QMessageBox.Icon.Question, TITLE, question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    for renamed, name in (names or {}).items():
        box.button(renamed).setText(name)
    answer = QMessageBox.StandardButton(box.exec())
    box.deleteLater()
    return answer
