"""Where the keyboard's focus goes, and what becomes of text that is typed but not yet confirmed."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QWidget


def _line_being_typed_in() -> QLineEdit | None:
    focused = QApplication.focusWidget()
    line = focused.findChild(QLineEdit) if isinstance(focused, QAbstractSpinBox) else focused
    return line if isinstance(line, QLineEdit) and line.isModified() else None


def confirm_typing() -> bool:
    """Has the field with the focus take its text, as if it were left. Returns whether anything was typed.

    A shortcut or a flat button leaves the focus where it is, and would otherwise act on the field's old value.
    """
    focused = QApplication.focusWidget()
    if focused is None or _line_being_typed_in() is None:
        return False
    focused.clearFocus()
    if focused.isVisible() and QApplication.focusWidget() is None:  # a table closes its editor instead
        focused.setFocus()
    return True


def give_up_typing() -> bool:
    """Puts back what the field with the focus held, and leaves it. Returns whether anything was typed."""
    if (line := _line_being_typed_in()) is None:
        return False
    while line.isModified() and line.isUndoAvailable():
        line.undo()
    line.clearFocus()
    return True


class FocusKeeper(QObject):
    """When the focused widget is hidden or disabled, Qt picks the next one, where Space may overwrite a value."""

    def __init__(self, home: QWidget) -> None:
        """`home` gets the focus instead."""
        super().__init__(home)
        self._home = home
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._check)

    def _check(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is None or new is None or old.window() is not new.window() or new.window().isModal():
            return
        # A table whose editor has closed rightly takes the focus back.
        if not (old.isVisible() and old.isEnabled()) and not new.isAncestorOf(old):
            new.clearFocus()
            if new.window() is self._home.window():
                self._home.setFocus()
