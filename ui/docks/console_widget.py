"""qtconsole's editor, with our interpreter in place of a Jupyter kernel. It is imported when it is first shown."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QApplication, QPlainTextEdit
from qtconsole.frontend_widget import FrontendWidget

from ..session.interpreter import Interpreter, next_indent

_MOST_LINES = 2000
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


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
        # While a command runs, a space pages down, and qtconsole lets that carry its output out of sight.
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
        return bool(super().eventFilter(watched, event))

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
