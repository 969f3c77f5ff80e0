"""How a command of the command line is declared, whether it is shared or a model's own."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType


def _nothing(_: object) -> None:
    pass


@dataclass(frozen=True)
class Command:
    """What `microcosm NAME` does. A model lists its own as `COMMANDS`, in its module `commands`.

    That module is imported whenever any command is run, so it should import no Qt.
    """

    name: str
    """The word after `microcosm`. No other command may have it."""
    help: str
    """One sentence, for `microcosm --help`."""
    execute: Callable[[Namespace], None]
    """Does the work, and prints its results. Raise InputError for bad input: the user sees its message alone."""
    add_options: Callable[[ArgumentParser], object] = _nothing
    """Adds its options to an argparse parser. One that is blank, or given twice, is then refused by name."""
    check_options: Callable[[Namespace], None] = _nothing
    """Raises InputError for options that do not go together. It reads no file."""

    @staticmethod
    def of_module(module: ModuleType) -> Command:
        """The command that is named as the module is, with its docstring and its functions of these names."""
        name = module.__name__.rpartition(".")[2]
        check_options = getattr(module, "check_options", _nothing)
        return Command(name, module.__doc__ or "", module.execute, module.add_options, check_options)
