"""Chooses a command, and turns its errors into one message and an exit code."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from workbench.errors import InputError, WorkbenchError, quoted
from workbench.files import reason

from ..models.atoms import evolve
from ..terminal.console import say
from . import bench, devices, export, inspect, record, replay, run, sweep, window

COMMANDS = {
    "run": run,
    "bench": bench,
    "record": record,
    "inspect": inspect,
    "export": export,
    "replay": replay,
    "sweep": sweep,
    "evolve": evolve,
    "devices": devices,
}


class _StoreOnce(argparse.Action):
    """Notes an option that is blank, or given twice, where argparse would drop a value without a word."""

    def __call__(self, _: object, options: argparse.Namespace, value: object, flag: str | None = None) -> None:
        if isinstance(value, str) and not value.strip():
            options.faults.append(f"{flag} is blank; give it a value, or leave it out")
        elif (earlier := options.given.setdefault(flag, value)) != value:
            options.faults.append(f"{flag} is given twice, as {quoted(str(earlier))} and as {quoted(str(value))}")
        setattr(options, self.dest, value)


def parser_of(name: str | None) -> argparse.ArgumentParser:
    """Of a command, or of the window if there is no name. Its result's `given` holds the flags that had a value."""
    command = COMMANDS[name] if name else window
    listing = "".join(f"\n  {other:<9} {module.__doc__}" for other, module in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog=f"microcosm {name}" if name else "microcosm",
        description=command.__doc__,
        epilog=None if name else f"commands (see `microcosm COMMAND --help`):{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.register("action", None, _StoreOnce)
    if not name:
        parser.add_argument("--version", action="version", version=version("microcosm-workbench"))
    command.add_options(parser)
    parser.set_defaults(command=command, commands=list(COMMANDS), given={}, faults=[])
    return parser


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    name = arguments[0] if arguments and arguments[0] in COMMANDS else None
    return parser_of(name).parse_args(arguments[1:] if name else arguments)


def _execute(options: argparse.Namespace) -> None:
    """A command whose options depend on one another has a `check_options`, which reads no file."""
    if hasattr(options.command, "check_options"):
        options.command.check_options(options)
    if options.faults:
        raise InputError(options.faults[0])
    options.command.execute(options)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a seed may not fit the encoding of a Windows pipe
    try:
        _execute(options)
        sys.stdout.flush()
        return 0
    except WorkbenchError as error:
        say(f"error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        say("interrupted")
    except MemoryError:
        say("error: this machine has too little free memory for that; choose a smaller world")
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            say(f"error: {error.filename or 'cannot write the results'}: {reason(error)}")
        # Python would try the same output again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 1
