"""Chooses a command, and turns its errors into one message and an exit code."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from workbench.errors import InputError, WorkbenchError
from workbench.files import reason

from . import bench, devices, evolve, export, inspect, record, replay, run, sweep, window
from .console import say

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


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    name = arguments[0] if arguments and arguments[0] in COMMANDS else None
    command = COMMANDS[name] if name else window
    listing = "".join(f"\n  {other:<9} {module.__doc__}" for other, module in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog=f"microcosm {name}" if name else "microcosm",
        description=command.__doc__,
        epilog=None if name else f"commands (see `microcosm COMMAND --help`):{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if not name:
        parser.add_argument("--version", action="version", version=version("microcosm-workbench"))
    command.add_options(parser)
    parser.set_defaults(execute=command.execute, commands=list(COMMANDS))
    return parser.parse_args(arguments[1:] if name else arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a seed may not fit the encoding of a Windows pipe
    try:
        options.execute(options)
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
