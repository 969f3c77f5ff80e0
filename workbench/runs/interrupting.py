"""Ctrl-C for a thread other than the main one, which is the only one that gets signals."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager


def raise_in(thread: threading.Thread, error: type[BaseException]) -> None:
    """Raises the error in another thread, as soon as that next runs Python."""
    if thread.is_alive() and thread.ident:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(error))


class InterruptibleThread(threading.Thread):
    """Another thread can interrupt it, but never within a tick or an edit of a run that it is stepping."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name, daemon=True)
        self._deciding = threading.Lock()
        self._holds = 0
        self._is_interrupt_held = False

    def interrupt(self) -> None:
        with self._deciding:
            if self._holds:
                self._is_interrupt_held = True
            else:
                raise_in(self, KeyboardInterrupt)

    @contextmanager
    def holding_interrupts(self) -> Iterator[None]:
        """The thread itself calls this."""
        with self._deciding:
            self._holds += 1
        try:
            yield
        finally:
            with self._deciding:
                self._holds -= 1
            if self._is_interrupt_held and not self._holds:
                self._is_interrupt_held = False
                raise KeyboardInterrupt
