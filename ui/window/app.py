"""Starts Qt and shows the window."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon, QOpenGLContext
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from workbench import WorkbenchError

from ..kit.style import apply_style
from ..kit.widgets import TITLE, sentence
from ..platforms import OPENGL_ADVICE, follow_software_opengl

if TYPE_CHECKING:
    from .main_window import MainWindow

DESKTOP_NAME = "local.microcosm.Workbench"
SWITCH_SECONDS = 0.0005
"""Drawing gives up the interpreter's lock at each call into Qt or OpenGL, and must get it back soon."""


def prepare_qt() -> None:
    """Settings that must come before the application is made."""
    # Otherwise the view loses its textures when a dock floats.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    QApplication.setApplicationName(TITLE)
    QApplication.setDesktopFileName(DESKTOP_NAME)
    sys.setswitchinterval(SWITCH_SECONDS)


class _Application(QApplication):
    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        # macOS hands a double-clicked file to the running program.
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def _explain(parent: QWidget | None, message: str) -> None:
    if message:
        box = QMessageBox(
            QMessageBox.Icon.Critical, TITLE, f"{sentence(message)}.", QMessageBox.StandardButton.Ok, parent
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        box.exec()


def _require_opengl() -> None:
    context = QOpenGLContext()
    if not context.create() or context.format().majorVersion() < 2:
        message = f"the window needs OpenGL 2.1, which is not available; {OPENGL_ADVICE}"
        _explain(None, message)
        raise WorkbenchError(message)
    follow_software_opengl()


def _leave_threads_behind() -> None:
    """A thread that outlives the window has nothing to save, and is in a call that cannot be stopped, as a compiler's.

    The usual way out would take the OpenCL driver apart under it.
    """
    if any(thread.name in ("simulation", "task", "console") for thread in threading.enumerate()):
        if sys.stdout:
            sys.stdout.flush()
        os._exit(0)


def start_qt() -> QApplication:
    """Makes the application, unless the program has one, and checks that it can draw the view."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        prepare_qt()
        application = _Application([])
        application.setWindowIcon(QIcon(str(files("workbench.resources") / "icons" / "microcosm.png")))
    apply_style()
    _require_opengl()
    return application


def show_window(
    begin: "Callable[[MainWindow], None]",
    device: str | None = None,
    *,
    safe_mode: bool = False,
    first_model: str | None = None,
) -> None:
    """Runs the window until it is closed. `begin` gives it its first world, of `first_model` if that is known."""
    application = start_qt()
    assert isinstance(application, _Application)
    # These load vispy, which must find the OpenGL that Qt has chosen.
    from .main_window import MainWindow
    from .support import LOG, start_log

    gc.freeze()  # The modules last as long as the program, so no collection need look through them.
    window = MainWindow(device, safe_mode=safe_mode, first_model=first_model)
    start_log(window.banner.report)
    for told in (window.session.message, window.session.notice):
        told.connect(lambda message: LOG.info("%s", message) if message else None)
    window.session.failed_to_start.connect(partial(_explain, window))
    application.file_opened.connect(window.documents.open)
    window.left.connect(application.exit)
    window.show()
    leave = partial(window.leave, keep_journal=True)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, leave))
    QTimer.singleShot(0, lambda: window.documents.offer_recovery(partial(begin, window)))
    application.exec()
    window.leave(keep_journal=True)
    atexit.register(_leave_threads_behind)
