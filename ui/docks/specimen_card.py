"""The chosen specimen's picture, what it is made of, and the description that the user writes."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QIcon
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from workbench import InputError
from workbench.runs.specimen_files import check_description

from ..kit.widgets import column, label, row, tooltip

_PICTURE = QSize(96, 96)
_PAUSE_MILLISECONDS = 500
"""What is typed is saved after a pause of this length."""


class DescriptionEdit(QPlainTextEdit):
    written = Signal(str)
    """With the text, at a pause in typing and at `finish`."""
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setPlaceholderText("Describe it here: what it does, and where it came from.")
        self.setAccessibleName("Description")
        self.setTabChangesFocus(True)
        self.setMinimumSize(100, 2 * self.fontMetrics().lineSpacing())
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.setInterval(_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._hand_over)
        self.has_unsaved_text = False
        """Whoever saves what is `written` says so here."""
        self.textChanged.connect(self._note_typing)

    def _note_typing(self) -> None:
        self.has_unsaved_text = True
        self._pause.start()

    def show_text(self, text: str) -> None:
        self.has_unsaved_text = False
        if text != self.toPlainText().strip():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def finish(self) -> None:
        """Hands over at once whatever has been typed since the last pause."""
        if self._pause.isActive():
            self._pause.stop()
            self._hand_over()

    def _hand_over(self) -> None:
        try:
            self.written.emit(check_description(self.toPlainText()))
        except InputError as error:
            self.refused.emit(f"{error}, so it is not saved")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.finish()
        super().focusOutEvent(event)


class SpecimenCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self.facts, self.description = QLabel(), label(wraps=True), DescriptionEdit()
        self.picture.setFixedSize(_PICTURE)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.facts.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(row(self.picture, (self.facts, 1)), (self.description, 1), margin=0))

    def show_picture(self, picture: QIcon, problem: str = "") -> None:
        self.picture.setPixmap(picture.pixmap(_PICTURE, self.devicePixelRatioF()))
        self.picture.setToolTip(tooltip(problem and f"It has no picture: {problem}."))
