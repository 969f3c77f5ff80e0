"""Python, with the open run as `run`."""

from __future__ import annotations

import threading
import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench import Run, WorkbenchError

from ..kit.widgets import ShrinkingLabel, button, column, row
from .declarations import Context

if TYPE_CHECKING:
    from ..session.interpreter import Command, Interpreter
    from ..session.remote_run import Work
    from .console_widget import ConsoleWidget

SECONDS_TO_OBEY = 2.0
"""A command that has not stopped so long after being told to is left behind."""

_LOOK_MILLISECONDS = 30
_BANNER = (
    "`run` is the open run. Try run.statistics(), run.step(100) or help(run).\n"
    "`workbench` and `np` are imported. Tab completes a name.\n"
)
_ANOTHER_WORLD = "another world was opened meanwhile, so that was not done"
_AT_REST = "Edits made here are logged, and Undo takes them back."
_LEFT_BEHIND = "That code has not stopped, so it is left behind. It can no longer use the run.\n"


class ConsolePanel(QWidget):
    """It stays empty until it is first shown, so that a launch never waits for its libraries."""

    _work_wanted = Signal(object)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._session = session = context.session
        self.widget: ConsoleWidget | None = None
        self._interpreter: Interpreter | None = None
        self.command: Command | None = None
        """The one that is running."""
        self._run_number: int | None = None
        """Of the run that was open when the last command began."""
        self._stopped_at: float | None = None
        self.note = ShrinkingLabel()
        self.stop = button("stop", "Stop the running code (Ctrl+C)", self._interrupt, "Stop")
        self._stack = column(row((self.note, 1), self.stop))
        self.setLayout(self._stack)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._follow)
        self._work_wanted.connect(self._send, Qt.ConnectionType.QueuedConnection)
        session.opened.connect(self._take_up)
        session.closing.connect(self._close)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        # A stored layout may have it open, and the world comes first.
        QTimer.singleShot(0, self, self._set_up)

    def _set_up(self) -> None:
        if self.widget or not self.isVisible() or self._session.status is None:
            return
        from ..session.interpreter import Interpreter
        from .console_widget import ConsoleWidget

        self._interpreter = Interpreter(self._link)
        self.widget = widget = ConsoleWidget(self._interpreter, _BANNER)
        widget.executing.connect(self._start)
        widget.custom_interrupt_requested.connect(self._interrupt)
        self._stack.insertWidget(0, widget, 1)
        had_focus = self.hasFocus()
        self.setFocusProxy(widget)
        if had_focus:
            widget.setFocus()

    def _take_up(self) -> None:
        if self._interpreter:
            self._interpreter.name_the_run()
        QTimer.singleShot(0, self, self._set_up)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.widget:
            self.widget.follow_theme()

    def _show_state(self) -> None:
        self.stop.setEnabled(self.command is not None)
        self.note.setText("Running…" if self.command else _AT_REST)

    def _start(self, source: str) -> None:
        assert self._interpreter is not None
        assert self._session.status is not None
        self._session.play(False)  # Otherwise the world would move on between one line and the next.
        self._run_number, self._stopped_at = self._session.status.run_number, None
        self.command = self._interpreter.prepare(source)
        self.command.start()
        self._timer.start(_LOOK_MILLISECONDS)
        self._show_state()

    def _link(self, work: Work, label: str) -> None:
        """Called on the thread that uses `run`."""
        thread = threading.current_thread()
        if getattr(thread, "is_abandoned", False):
            threading.Event().wait()  # It swallows errors, so only this keeps it from spinning.
        if thread is threading.main_thread() or thread is self._session.worker.thread:
            raise WorkbenchError("`run` cannot be used within a function that the run calls; use what that is handed")
        if self._session.status is None or self._session.status.run_number != self._run_number:
            raise WorkbenchError(_ANOTHER_WORLD)
        self._work_wanted.emit((work, label, self._run_number))

    def _send(self, wanted: tuple[Work, str, int]) -> None:
        work, label, run_number = wanted
        worker = self._session.worker

        def open_run() -> Run:
            if worker.open_run.number != run_number:
                raise WorkbenchError(_ANOTHER_WORLD)
            return worker.open_run.run

        self._session.send(lambda: work(open_run, worker.progress), label=label, reads_only=not label)

    def _interrupt(self) -> None:
        if self.command and self._interpreter:
            self._stopped_at = self._stopped_at or time.monotonic()
            self.command.interrupt()
            self._interpreter.stop_own_code_in(self._session.worker.thread)

    def _follow(self) -> None:
        command, widget = self.command, self.widget
        assert command is not None
        assert widget is not None
        has_ended = not command.is_alive()
        if output := command.take_output():
            widget.print_output(output)
        if not has_ended and self._stopped_at and time.monotonic() > self._stopped_at + SECONDS_TO_OBEY:
            command.is_abandoned = has_ended = True
            widget.print_output(_LEFT_BEHIND)
        if has_ended:
            self._timer.stop()
            self.command = None
            widget.prompt()
            self._show_state()

    def _close(self) -> None:
        self._timer.stop()
        self._interrupt()
        self._run_number = None
        if self._interpreter:
            self._interpreter.close()
