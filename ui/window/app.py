"""Starts Qt and shows the window."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QOpenGLContext
from PySide6.QtWidgets import QApplication

from workbench import Run, WorkbenchError

from .main_window import TITLE, MainWindow


def prepare_qt() -> None:
    """Settings that must come before the application is made."""
    # Otherwise the view loses its textures when a dock floats.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    QApplication.setApplicationName(TITLE)
    QApplication.setStyle("Fusion")
    pg.setConfigOptions(exitCleanup=False)  # it would touch plots that Qt has already deleted
    # Drawing gives up the interpreter's lock at each call into Qt or OpenGL, and must get it back soon.
    sys.setswitchinterval(0.0005)


def show_window(make_run: Callable[[], Run] | None, path: Path | None, device: str | None) -> None:
    """Shows the run that `make_run` makes, which came from `path` if that is given; or else opens `path`."""
    prepare_qt()
    application = QApplication([])
    if not QOpenGLContext().create():
        raise WorkbenchError("OpenGL is not available; install a graphics driver (Debian and Ubuntu: libgl1-mesa-dri)")
    window = MainWindow(device)
    window.show()
    if make_run:
        window.session.open(make_run, path, play=path is None)
    else:
        window.documents.open(path)

    def leave(*_: object) -> None:
        window.leave(keep_journal=True)
        application.exit()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, leave))
    QTimer.singleShot(0, window.documents.offer_recovery)
    application.exec()
    window.leave(keep_journal=True)
