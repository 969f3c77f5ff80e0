"""Long work beside the open run, such as an experiment, on a thread and a command queue of its own."""

import logging
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench import WorkbenchError
from workbench.device.device import Device, device_errors

from ..platforms import yield_to_the_window
from .session import Session


class Task(QObject):
    """Runs one generator at a time. It can be stopped wherever that yields."""

    yielded = Signal(object)
    ended = Signal(str)
    """With what went wrong, if anything did."""
    _thread_ended = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._stopping = session, threading.Event()
        self._thread: threading.Thread | None = None
        self._thread_ended.connect(self._end)
        session.closing.connect(self._stop_and_wait)

    @property
    def running(self) -> bool:
        return self._thread is not None

    def start(self, work: Callable[[Device], Generator[Any, None, None]]) -> None:
        assert not self.running
        self._stopping.clear()
        self._thread = threading.Thread(target=self._run, args=(work,), name="task", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def _stop_and_wait(self) -> None:
        self.stop()
        if self._thread:
            self._thread.join()

    def _end(self, problem: str) -> None:
        self._stop_and_wait()
        self._thread = None
        self.ended.emit(problem)

    def _run(self, work: Callable[[Device], Generator[Any, None, None]]) -> None:
        yield_to_the_window()
        problem = ""
        try:
            with device_errors(), closing(work(Device(self._session.device().handle))) as steps:
                for step in steps:
                    self.yielded.emit(step)
                    if self._stopping.is_set():
                        break
        except WorkbenchError as error:
            problem = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("a task failed")
            problem = f"an internal error stopped that: {error!r}"
        self._thread_ended.emit(problem)
