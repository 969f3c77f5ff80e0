"""Errors whose message is written for the user."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class WorkbenchError(Exception):
    """Something failed, and the message says why."""


class InputError(WorkbenchError, ValueError):
    """A value, option or file that cannot be used."""


class MissingModelError(InputError):
    """Something needs a model that is not installed, or whose plug-in is broken. It may itself be sound."""


class OutputError(WorkbenchError):
    """A file could not be written."""


class DeviceError(WorkbenchError):
    """There is no usable OpenCL device, or it cannot do what was asked."""


class DeviceLostError(DeviceError):
    """A device failed while it was in use."""


class InvariantError(WorkbenchError):
    """A world broke one of its model's laws."""


def quoted(value: object) -> str:
    """A value as it may stand in a one-line message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def suggestion(name: object, known: Iterable[str]) -> str:
    """The end of a message about a name that is not among `known`: the likeliest ones that were meant."""
    names = list(known)
    if close := difflib.get_close_matches(str(name)[:100].lower(), names, n=3):
        return f"; did you mean {' or '.join(close)}?"
    return f"; choose from {', '.join(names)}" if 0 < len(names) <= 20 else ""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the likeliest ones that were meant."""
    return InputError(f"unknown {kind} {quoted(name)}{suggestion(name, known)}")


@contextmanager
def within(place: object) -> Iterator[None]:
    """Says where, such as in which file or entry, any bad input was met."""
    try:
        yield
    except MissingModelError as error:
        raise MissingModelError(f"{place}: {error}") from error
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
