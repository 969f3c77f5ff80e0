"""A recorder in a process of its own.

There it has an OpenGL context to itself, a 4K frame never stalls the window, and a crash in an encoder
cannot take the run with it.
"""

import multiprocessing
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from types import ModuleType
from typing import Any

from workbench import OutputError, WorkbenchError
from workbench.outputs import claiming

from ..platforms import prepare_offscreen_drawing
from .settings import Shot, VideoSettings


def _record(settings: VideoSettings, connection: Any) -> None:
    """Answers each shot, and the None that ends them, with None or an error's message."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when to stop
    prepare_offscreen_drawing()
    from .recorder import Recorder

    # If the window is killed the pipe breaks, and the video is still closed properly.
    with suppress(EOFError, OSError):
        try:
            with closing(Recorder(settings)) as recorder:
                connection.send(None)
                while shot := connection.recv():
                    recorder.add(shot)
                    connection.send(None)
            connection.send(None)
        except WorkbenchError as error:
            connection.send(str(error))


@contextmanager
def _hiding_the_script() -> Iterator[None]:
    """A new process would otherwise run the user's script again, from its first line."""
    script = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


class BackgroundRecorder:
    def __init__(self, settings: VideoSettings) -> None:
        self.settings = settings
        context = multiprocessing.get_context("spawn")
        with ExitStack() as claim:
            # The file dialog has asked before a video is replaced. It cannot ask about numbered frames.
            claim.enter_context(claiming([settings.output], force=settings.format != "png"))
            self._connection, theirs = context.Pipe()
            self._process = context.Process(target=_record, args=(settings, theirs), name="recorder")
            with _hiding_the_script():
                self._process.start()
            theirs.close()
            self._claim = claim.pop_all()

    def _exchange(self, shot: Shot | None) -> None:
        """Waits for the last shot to be done, so that none is dropped and none piles up, and sends the next."""
        try:
            problem = self._connection.recv()
            if problem is None:
                self._connection.send(shot)
                problem = None if shot else self._connection.recv()
        except (EOFError, OSError):
            problem = f"cannot write {self.settings.path}: the encoder stopped unexpectedly"
        if problem or shot is None:
            self._connection.close()
            self._process.join()
            self._claim.close()
        if problem:
            raise OutputError(problem)

    def add(self, shot: Shot) -> None:
        self._exchange(shot)

    def close(self) -> None:
        if not self._connection.closed:
            self._exchange(None)
