"""Runs the console's Python, each command on a thread of its own. It has no kernel process, and opens no socket."""

import ast
import builtins
import codeop
import inspect
import io
import keyword
import linecache
import pprint
import pydoc
import re
import sys
import threading
import traceback
import warnings
from collections import deque
from typing import Any, TextIO

import matplotlib
import numpy as np

import workbench
from workbench.runs.interrupting import InterruptibleThread, raise_in

from . import remote_run
from .worker import CancelledError

_MOST_WAITING_CHARACTERS = 20_000
"""Of output that comes faster than it is shown, only the newest is kept."""
_FILE_PREFIX = "<console "
_INDENT = "    "


class Command(InterruptibleThread):
    """One piece of code as it runs, and what it has printed."""

    def __init__(self, source: str, number: int, namespace: dict[str, Any]) -> None:
        super().__init__("console")
        self._source, self._file_name, self._namespace = source, f"{_FILE_PREFIX}{number}>", namespace
        self._output: deque[str] = deque(maxlen=_MOST_WAITING_CHARACTERS)
        self.is_abandoned = False
        """Whether it would not stop. It may then no longer use the run."""

    def write(self, text: str) -> None:
        self._output.extend(text[-_MOST_WAITING_CHARACTERS - 1 :])

    def take_output(self) -> str:
        waiting = len(self._output)
        text = "".join(self._output.popleft() for _ in range(waiting))
        return f"[earlier output is left out]\n{text}" if waiting == _MOST_WAITING_CHARACTERS else text

    def run(self) -> None:
        try:
            try:
                self._evaluate()
            except SystemExit:
                self.write("The console lasts as long as the window. File → Quit closes both.\n")
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self.write(_explained(error))
        except KeyboardInterrupt:
            self.write("Stopped.\n")

    def _evaluate(self) -> None:
        """Shows the value of a last line that is an expression."""
        name, source = self._file_name, self._source
        linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
        module = ast.parse(source, name)
        last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
        exec(compile(module, name, "exec"), self._namespace)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), name, "eval"), self._namespace)
            if value is not None:
                self._namespace["_"] = value
                self.write(pprint.pformat(value, compact=True, sort_dicts=False) + "\n")


def _explained(error: BaseException) -> str:
    """A traceback without the console's own frames, nor the workbench's if it has only refused something."""
    report = traceback.TracebackException.from_exception(error)
    own_files = (__file__, remote_run.__file__)
    frames = [frame for frame in report.stack if frame.filename not in own_files]
    if isinstance(error, workbench.WorkbenchError | SyntaxError):
        frames = [frame for frame in frames if frame.filename.startswith(_FILE_PREFIX)]
    report.stack = traceback.StackSummary.from_list(frames)
    return "".join(report.format(chain=not isinstance(error, workbench.WorkbenchError)))


class _Stream(io.TextIOBase):
    """Stands in for a standard stream. A command's thread gets the console, and any other the stream itself."""

    encoding = "utf-8"

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        if isinstance(command := threading.current_thread(), Command):
            command.write(text)
        elif self.stream:
            self.stream.write(text)
        return len(text)

    def flush(self) -> None:
        if self.stream and not self.stream.closed:
            self.stream.flush()

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        if isinstance(threading.current_thread(), Command) or not self.stream:
            raise EOFError("the console cannot ask for input")
        return self.stream.readline(size)


def _help(subject: object = workbench.Run) -> None:
    """Prints what a function, a class or a module is for."""
    print(pydoc.plain(pydoc.render_doc(subject.__class__ if type(subject) is remote_run.Remote else subject)))


class Interpreter:
    """The names that the commands share."""

    def __init__(self, link: remote_run.Link) -> None:
        self._run = remote_run.Remote(link)
        self.namespace: dict[str, Any] = {"__name__": "__main__", "workbench": workbench, "np": np}
        self.namespace |= {"help": _help, "exit": sys.exit, "quit": sys.exit}  # which a frozen program lacks
        self.commands = 0
        self._streams = {name: _Stream(getattr(sys, name)) for name in ("stdin", "stdout", "stderr")}
        self.name_the_run()
        # Pyplot would make Qt's windows on a command's thread, which ends the program. A copy resolves no backend.
        self._backend = matplotlib.rcParams.copy()["backend"]
        matplotlib.use("agg")

    def name_the_run(self) -> None:
        """Makes `run` the open run, whatever it has been set to."""
        self.namespace["run"] = self._run

    def prepare(self, source: str) -> Command:
        """A command that has yet to be started. What it prints will go to the console."""
        for name, stream in self._streams.items():
            if getattr(sys, name) is not stream:
                stream.stream = getattr(sys, name)
                setattr(sys, name, stream)
        self.commands += 1
        return Command(source, self.commands, self.namespace)

    @staticmethod
    def stop_own_code_in(thread: threading.Thread) -> None:
        """For the worker, which may be stuck in a function from the console, such as a statistic of the user's own."""
        top = sys._current_frames().get(thread.ident or 0)
        if top and any(frame.f_code.co_filename.startswith(_FILE_PREFIX) for frame, _ in traceback.walk_stack(top)):
            raise_in(thread, CancelledError)

    def close(self) -> None:
        """Puts back what it has changed, for a program that goes on after the window."""
        matplotlib.use(self._backend)
        for name, stream in self._streams.items():
            if getattr(sys, name) is stream:
                setattr(sys, name, stream.stream)

    def completions(self, before_cursor: str) -> tuple[str, list[str]]:
        """The part of a name that has been typed, and the names that begin so. It runs none of the user's code."""
        *path, begun = re.split(r"[^\w.]", before_cursor)[-1].split(".")
        scope = vars(builtins) | self.namespace
        names = [*scope, *keyword.kwlist]
        if path:
            found = scope.get(path[0])
            for name in path[1:]:
                found = inspect.getattr_static(workbench.Run if found is self._run else found, name, None)
            names = [] if found is None or isinstance(found, property) else dir(found)
        is_private = begun.startswith("_")
        return begun, sorted({one for one in names if one.startswith(begun) and one.startswith("_") == is_private})


def next_indent(source: str) -> str | None:
    """How the next line begins if the code is to go on, or None if it is ready to run. A blank line ends a block."""
    last_line = source.rpartition("\n")[2]
    indent = last_line[: len(last_line) - len(last_line.lstrip())]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            is_open = codeop.compile_command(source, symbol="exec") is None
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return None  # Running it reports the error.
    if last_line.rstrip().endswith(":") and is_open:
        return indent + _INDENT
    return indent if is_open or (indent and last_line.strip()) else None
