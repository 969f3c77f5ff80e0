"""Chooses a command, and turns its errors into one message and an exit code."""

import argparse
import io
import os
import re
import sys
from collections.abc import Container, Sequence
from importlib.metadata import version

from workbench.errors import InputError, WorkbenchError, quoted
from workbench.files import reason
from workbench.models.registry import MODELS, guarding, interface_module

from ..terminal.command import Command
from ..terminal.console import say, say_plugin_problems, saying_device_notices
from . import bench, devices, export, film, inspect, plot, record, replay, run, sweep, window

_SHARED = (run, bench, record, film, inspect, export, replay, sweep, plot, devices)
COMMANDS = {command.name: command for command in map(Command.of_module, _SHARED)}
"""Those that belong to no one model."""
_WINDOW = Command.of_module(window)


def _checked(command: object, taken: Container[str]) -> Command:
    if not isinstance(command, Command):
        raise InputError(f"COMMANDS holds a {type(command).__name__}, not a Command")
    if command.name in taken:
        raise InputError(f"the command {quoted(command.name)} takes a name that is in use")
    if not re.fullmatch("[a-z][a-z0-9-]*", command.name):
        raise InputError(f"a command's name is a word in lower case, not {quoted(command.name)}")
    command.add_options(argparse.ArgumentParser())
    return command


def all_commands() -> dict[str, Command]:
    """The shared commands, and then each model's own. A plug-in with a broken one brings none."""
    found = dict(COMMANDS)
    for model in MODELS.values():
        if module := interface_module(model, "commands"):
            with guarding(model.name, "commands"):
                own: dict[str, Command] = {}
                for command in module.COMMANDS:
                    own[command.name] = _checked(command, found | own)
                found |= own
    return found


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
    commands = all_commands()
    command = commands[name] if name else _WINDOW
    listing = "".join(f"\n  {other.name:<9} {other.help}" for other in commands.values())
    epilog = None if name else f"commands (see `microcosm COMMAND --help`):{listing}"
    parser = argparse.ArgumentParser(
        prog=f"microcosm {name}" if name else "microcosm",
        description=command.help,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.register("action", None, _StoreOnce)
    if not name:
        parser.add_argument("--version", action="version", version=version("microcosm-workbench"))
    command.add_options(parser)
    parser.set_defaults(command=command, commands=list(commands), given={}, faults=[])
    return parser


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    commands = all_commands()
    say_plugin_problems()
    name = arguments[0] if arguments and arguments[0] in commands else None
    return parser_of(name).parse_args(arguments[1:] if name else arguments)


def _execute(options: argparse.Namespace) -> None:
    options.command.check_options(options)
    if options.faults:
        raise InputError(options.faults[0])
    with saying_device_notices():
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
