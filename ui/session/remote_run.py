"""The open run, for code on another thread. Each use of it is done on the worker's thread, as one job.

So an edit is journalled as soon as it is made, the window follows along, and whatever goes wrong in the calling code
happens between two whole calls.
"""

import functools
import inspect
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

from workbench import Run, WorkbenchError
from workbench.errors import DeviceLostError
from workbench.runs.batch import Batch
from workbench.runs.playhead import Progress
from workbench.sdk.engine import Engine

from .worker import CancelledError

_SECONDS_BETWEEN_LOOKS = 0.05
"""A thread that waits can be interrupted only between two waits."""

Work = Callable[[Callable[[], Run], Progress], None]
"""It is handed a function that gives the run, or raises if that has been closed."""


class Link(Protocol):
    def __call__(self, work: Work, label: str) -> None:
        """Has the worker call `work`. Without a label, it only reads an attribute. Raises if that is not allowed."""


class _Call:
    """One job, and the caller's wait for it."""

    def __init__(self, use: Callable[[Run, Progress], Any]) -> None:
        self._use = use
        self._reports: queue.SimpleQueue[tuple[int, int]] = queue.SimpleQueue()
        self._finished = threading.Event()
        self._is_given_up = False
        self._result: Any = None
        self._error: BaseException | None = None

    def _work(self, open_run: Callable[[], Run], progress: Progress) -> None:
        def report(done: int, total: int) -> None:
            if self._is_given_up:
                raise CancelledError("")
            self._reports.put((done, total))
            progress(done, total)

        try:
            if not self._is_given_up:
                self._result = self._use(open_run(), report)
        except CancelledError:
            self._error = KeyboardInterrupt()
        except BaseException as error:
            self._error = error
            if isinstance(error, DeviceLostError):
                raise  # The worker moves the world to another device.
        finally:
            self._finished.set()

    def result(self, link: Link, label: str, progress: Progress | None = None) -> Any:
        """`progress` is the caller's own code, so it is called on the caller's thread."""
        try:
            link(self._work, label)
            is_finished = False
            while not is_finished:
                is_finished = self._finished.wait(_SECONDS_BETWEEN_LOOKS)
                with suppress(queue.Empty):
                    while True:
                        done, total = self._reports.get_nowait()
                        if progress:
                            progress(done, total)
        finally:
            self._is_given_up = True
        if self._error:
            raise self._error
        return self._result


class Remote:
    """Stands for the open run, or for a part of it that holds the device. It passes for one with `isinstance`."""

    def __init__(self, link: Link, kind: type = Run, find: Callable[[Run], Any] = lambda run: run) -> None:
        vars(self).update(_link=link, _kind=kind, _find=find)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        kind: type = self._kind
        return kind

    def __dir__(self) -> list[str]:
        return dir(self._kind)

    def __repr__(self) -> str:
        return str(self._read(repr))

    def _read(self, read: Callable[[Any], Any]) -> Any:
        return _Call(lambda run, _: read(self._find(run))).result(self._link, "")

    def __setattr__(self, name: str, value: object) -> None:
        raise WorkbenchError(f"the open run's {name} cannot be assigned; change a run with its methods, such as `set`")

    def __getattr__(self, name: str) -> Any:
        if inspect.isfunction(method := getattr(self._kind, name, None)):
            return self._remote_method(method)
        value = self._read(lambda target: getattr(target, name))
        if isinstance(value, Engine | Batch):
            return Remote(self._link, type(value), lambda run: getattr(self._find(run), name))
        return value

    def _remote_method(self, method: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(method)

        @functools.wraps(method.__get__(self))
        def call(*arguments: Any, **named: Any) -> Any:
            bound = signature.bind(None, *arguments, **named)
            own_progress = bound.arguments.get("progress")
            takes_progress = "progress" in signature.parameters and (own_progress is None or callable(own_progress))

            def use(run: Run, progress: Progress) -> Any:
                if takes_progress:
                    bound.arguments["progress"] = progress
                result = method(target := self._find(run), *bound.args[1:], **bound.kwargs)
                return self if result is target else result

            label = f"The console's {method.__name__}"
            return _Call(use).result(self._link, label, own_progress if takes_progress else None)

        return call
