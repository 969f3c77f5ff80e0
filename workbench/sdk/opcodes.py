"""Numbered instructions, such as a genome's commands, whose names and meanings are declared once."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Opcode:
    """One instruction."""

    name: str
    """What kernels and programs call it, in lower case, after what it does."""
    words: str
    """What people read, as in the inspector and the manual."""
    notes: str = ""
    """Sentences that the manual adds to the words."""


class Opcodes:
    """Instructions that are numbered from 0 in the order given. Stored worlds hold the numbers, so only ever append.

        COMMANDS = Opcodes("COMMAND", Opcode("wait", "do nothing"), Opcode("turn_left", "turn left"))

    With `constants` among those of its `Program`, a kernel writes `case COMMAND_TURN_LEFT:`, and has COMMAND_COUNT.
    """

    def __init__(self, prefix: str, *opcodes: Opcode) -> None:
        self.names = tuple(opcode.name for opcode in opcodes)
        """Each one's name, by its number."""
        self.words = tuple(opcode.words for opcode in opcodes)
        """Each one's words, by its number."""
        self.notes = tuple(opcode.notes for opcode in opcodes)
        """Each one's notes, by its number."""
        numbered = enumerate((*self.names, "count"))
        self.constants = {f"{prefix}_{name.upper()}": number for number, name in numbered}
        """Their numbers by their names in OpenCL C."""
        if len(self.constants) <= len(opcodes):
            raise ValueError(f"the opcodes {prefix} need distinct names, and none may be called count")

    def __len__(self) -> int:
        return len(self.names)

    def number(self, name: str) -> int:
        """The number of the one with this name."""
        return self.names.index(name)

    def markdown(self, heading: str, *, with_names: bool = False) -> str:
        """A table of them for the model's manual page, with this heading over their words."""
        columns = {"Number": list(map(str, range(len(self))))}
        if with_names:
            columns["Name"] = [f"`{name}`" for name in self.names]
        columns |= {heading: list(self.words), "Notes": list(self.notes)}
        rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)
