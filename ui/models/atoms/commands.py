"""The commands that the atoms bring."""

from ...terminal.command import Command
from . import evolve

COMMANDS = [Command.of_module(evolve)]
