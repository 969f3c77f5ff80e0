"""Results go to stdout; messages and progress bars go to stderr."""

import json
import logging
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from workbench.errors import WorkbenchError
from workbench.models.registry import problems
from workbench.runs.verification.choosing import LOG as DEVICE_LOG
from workbench.sdk.declarations import Statistics
from workbench.sdk.state import State

_said_problems: set[str] = set()


def say(message: str) -> None:
    tqdm.write(f"microcosm: {message}", file=sys.stderr)


def say_plugin_problems() -> None:
    """Names each broken plug-in that has not been named yet."""
    for problem in problems():
        if problem not in _said_problems:
            _said_problems.add(problem)
            say(problem)


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def saying_device_notices() -> Iterator[None]:
    """Names each device that is passed over."""
    handler = _Saying()
    DEVICE_LOG.addHandler(handler)
    try:
        yield
    finally:
        DEVICE_LOG.removeHandler(handler)


def progress_bar(total: int, unit: str = "tick") -> Any:
    """Shown on a terminal only."""
    return tqdm(total=total, unit=unit, disable=None, leave=False, dynamic_ncols=True)


def summary(model: str, state: State, statistics: Statistics) -> dict[str, Any]:
    return {"model": model, "seed": state.seed, "tick": state.tick, "digest": state.digest(), "statistics": statistics}


def print_fields(fields: Mapping[str, Any], indent: str = "") -> None:
    width = max(map(len, fields), default=0)
    for name, value in fields.items():
        if isinstance(value, Mapping):
            print(f"{indent}{name}")
            print_fields(value, indent + "  ")
        else:
            shown = "" if value is None else f"{value:.6g}" if isinstance(value, float) else value
            print(f"{indent}{name:<{width}}  {shown}".rstrip())


def print_result(result: Mapping[str, Any], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result))
    else:
        print_fields(result)


def show_progress(bar: Any, done: int, total: int) -> None:
    bar.total = total
    bar.update(done - bar.n)


@contextmanager
def noting_signals() -> Iterator[list[int]]:
    """Ctrl-C and SIGTERM land in the list, for the command to stop at a whole tick."""
    received: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(number, lambda number, _: received.append(number)) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)


def stop_if_signalled(signals: list[int], tick: int) -> None:
    if signals:
        raise WorkbenchError(f"stopped by {signal.Signals(signals[0]).name} at tick {tick}")
