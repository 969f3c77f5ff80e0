"""Long work beside the open run, such as an experiment, on a thread and a command queue of its own."""

import atexit
import logging
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from workbench import WorkbenchError
from workbench.device.device import Device, device_errors
from workbench.sdk.model import Model

from ..platforms import yield_to_the_window
from .session import Session

_SECONDS_TO_WAIT_ON_CLOSING = 1.0


class _Closer(QObject):
    """Ends all of a session's tasks when its window closes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tasks: WeakSet[Task] = WeakSet()
        self.has_closed = False
        session.closing.connect(self._close)

    def _close(self) -> None:
        """They share a device, so all are told to stop before any is waited for."""
        self.has_closed = True
        deadline = time.monotonic() + _SECONDS_TO_WAIT_ON_CLOSING
        for task in self.tasks:
            task.stop()
        for task in self.tasks:
            task.wait_or_abandon(deadline)


class Task(QObject):
    """Runs one generator at a time, beside the open run. It can be stopped wherever that yields.

    A panel keeps one as `Task(self.session, self)`. Its signals arrive on the window's thread.
    """

    yielded = Signal(object)
    """With each value that the generator yields."""
    ended = Signal(str)
    """With what went wrong, if anything did."""
    abandoned = Signal()
    """The window is closing, and cannot wait for the work to tidy up."""
    _thread_ended = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._stopping = session, threading.Event()
        self._thread: threading.Thread | None = None
        self._thread_ended.connect(self._end)
        self._is_abandoned, self._emitting = False, threading.Lock()
        self._closer = session.findChild(_Closer) or _Closer(session)
        self._closer.tasks.add(self)

    @property
    def running(self) -> bool:
        """True from `start` until just before `ended`."""
        return self._thread is not None

    def start(self, work: Callable[[Device], Generator[Any, None, None]], model: Model | None = None) -> None:
        """Calls `work` on a new thread, with a device of its own. It must touch no widget, nor the open run.

        The device is one that suits `model`, which by default is that of the open run. Once the window has closed,
        nothing starts, since nothing would stop it.
        """
        assert not self.running
        if self._closer.has_closed:
            return
        if model is None:
            assert self._session.status is not None
            model = self._session.status.model
        self._stopping.clear()
        self._thread = threading.Thread(target=self._run, args=(work, model), name="task", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Asks the work to end when it next yields, and returns at once."""
        self._stopping.set()

    def wait_or_abandon(self, deadline: float) -> None:
        """Nothing can interrupt a compiler, a long tick or a connection, so such work is left to end by itself."""
        if self._thread:
            self._thread.join(max(0, deadline - time.monotonic()))
            if self._thread.is_alive():
                with self._emitting:
                    self._is_abandoned = True
                # Python would abort if it shut down while the thread was inside OpenCL.
                atexit.register(self._thread.join)
                self.abandoned.emit()

    def _end(self, problem: str) -> None:
        if self._thread:
            self._thread.join()
        self._thread = None
        self.ended.emit(problem)

    def _run(self, work: Callable[[Device], Generator[Any, None, None]], model: Model) -> None:
        yield_to_the_window()
        problem = ""
        try:
            with device_errors(), closing(work(Device(self._session.devices.choose(model).handle))) as steps:
                for step in steps:
                    self._emit("yielded", step)
                    if self._stopping.is_set():
                        break
        except WorkbenchError as error:
            problem = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("a task failed")
            problem = f"an internal error stopped that: {error!r}"
        self._emit("_thread_ended", problem)

    def _emit(self, signal: str, value: object) -> None:
        """Qt may already have deleted an abandoned task, and its signals with it."""
        with self._emitting:
            if not self._is_abandoned:
                getattr(self, signal).emit(value)
