"""The window as a guest in another program, for `workbench.show`. It leaves that program as it found it."""

import signal
import sys
import threading
from functools import partial

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from workbench import Run, WorkbenchError

from ..platforms import end_offscreen_drawing, require_display
from .app import SWITCH_SECONDS, start_qt


def show_run(run: Run) -> None:
    """Returns once the window has closed and no longer uses the run."""
    if threading.current_thread() is not threading.main_thread():
        raise WorkbenchError("show needs a program's main thread, so it cannot be called from the Console or a thread")
    require_display()
    switch_interval = sys.getswitchinterval()
    end_offscreen_drawing()
    start_qt()
    sys.setswitchinterval(SWITCH_SECONDS)
    from .main_window import MainWindow  # It loads vispy, which must find the OpenGL that Qt has chosen.

    window, loop = MainWindow(run.device.name), QEventLoop()
    window.left.connect(loop.quit)
    leave = partial(window.leave, keep_journal=True)
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, leave))
    try:
        window.show()
        window.session.open(lambda _: run, is_borrowed=True)
        loop.exec()
    finally:
        leave()
        window.session.worker.thread.join()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        signal.signal(signal.SIGINT, on_interrupt)
        sys.setswitchinterval(switch_interval)
    if run.model.narrate:
        run.listen()  # The Inspector may have been watching a cell.
        run.take_events()
