"""qtconsole's editor, with our interpreter in place of a Jupyter kernel. It is imported when it is first shown."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QApplication, QPlainTextEdit
from qtconsole.frontend_widget import FrontendWidget

from ..session.interpreter import Interpreter, next_indent

_MOST_LINES = 2000
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


def _writes_a_character(event: QKeyEvent) -> bool:
    """Windows reports AltGr, with which many keyboards write brackets, as Ctrl and Alt together."""
    held = event.modifiers() & _COMMAND_KEYS
    is_shortcut = bool(held & ~Qt.KeyboardModifier.AltModifier) and not held & Qt.KeyboardModifier.AltModifier
    return bool(event.text()) and event.text().isprintable() and not is_shortcut


class ConsoleWidget(FrontendWidget):  # type: ignore[misc]
    """It emits `executing` with each command, and `custom_interrupt_requested` for Ctrl+C."""

    def __init__(self, interpreter: Interpreter, banner: str) -> None:
        super().__init__(
            paging="none",
            buffer_size=_MOST_LINES,
            custom_interrupt=True,
            custom_restart=True,
            enable_calltips=False,
            gui_completion="plain",
        )
        self._interpreter = interpreter
        self._typed_ahead = ""
        """What is typed while a command runs. It waits at the next prompt, and is not run until Enter is pressed."""
        self.editor: QPlainTextEdit = self._control
        self.font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        # Qt obeys neither of two actions with one shortcut, and Ctrl+S must still save the run.
        for action in (self.export_action, self.increase_font_size, self.decrease_font_size, self.reset_font_size):
            action.setShortcut(QKeySequence())
        self.setFocusProxy(self.editor)
        self.follow_theme()
        self._append_plain_text(banner)
        self.prompt()

    def follow_theme(self) -> None:
        is_dark = QApplication.palette().base().color().lightness() < 128
        self._highlighter.set_style("monokai" if is_dark else "default")
        was_on = self._highlighter.highlighting_on
        self._highlighter.highlighting_on = True
        self._highlighter.rehighlight()
        self._highlighter.highlighting_on = was_on
        self._ansi_processor.set_background_color("monokai" if is_dark else "default")

    def prompt(self) -> None:
        prompt = f"In [{self._interpreter.commands + 1}]: "
        self._set_continuation_prompt("...: ".rjust(len(prompt)))
        self._show_prompt(prompt)
        if self._typed_ahead.strip():
            self.input_buffer = self._typed_ahead.rstrip("\n")
        self._typed_ahead = ""
        # While a command runs, Page Down can carry its output out of sight.
        bar = self.editor.verticalScrollBar()
        bar.setValue(min(bar.value(), bar.maximum() - bar.pageStep() + 2))

    def print_output(self, text: str) -> None:
        self._append_plain_text(text, before_prompt=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # With nothing typed, Undo and Redo are the run's.
            if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
                event.setAccepted(bool(self.input_buffer) and not self._executing)
                return True
            # The editor is read-only while a command runs, and a letter would then pick a tool or start a video.
            if event.text() and not event.modifiers() & _COMMAND_KEYS:
                event.accept()
                return True
        is_key_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if is_key_press and self._executing and self._type_ahead(cast(QKeyEvent, event)):
            return True
        return bool(super().eventFilter(watched, event))

    def _type_ahead(self, event: QKeyEvent) -> bool:
        """Says whether the key was one that writes."""
        if event.matches(QKeySequence.StandardKey.Paste):
            self._typed_ahead += QApplication.clipboard().text()
        elif event.key() == Qt.Key.Key_Backspace:
            self._typed_ahead = self._typed_ahead[:-1]
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._typed_ahead += "\n" if self._typed_ahead else ""
        elif _writes_a_character(event):
            self._typed_ahead += event.text()
        else:
            return False
        return True

    # What qtconsole would ask of a kernel

    def _show_interpreter_prompt(self) -> None:
        self.prompt()

    def _execute(self, source: str, hidden: bool) -> None:
        self.executing.emit(source)

    def _register_is_complete_callback(self, source: str, callback: Callable[[bool, str], None]) -> None:
        indent = next_indent(source)
        callback(indent is None, indent or "")

    def _complete(self) -> None:
        begun, names = self._interpreter.completions(self.input_buffer[: self._get_input_buffer_cursor_pos()])
        cursor = self._get_cursor()
        cursor.movePosition(QTextCursor.MoveOperation.Left, n=len(begun))
        self._complete_with_items(cursor, names)
