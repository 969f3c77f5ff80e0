"""The names and colours of a rule's types. They stand in comments, so that the file stays a plain rule file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

LONGEST_NAME = 40

_COMMENT = re.compile(r"^// type ([0-6]): ?(.{0,200}?) ?(#[0-9a-fA-F]{6})? {0,9}$\n?", re.MULTILINE)
_COLOURS = ("#1b1d21", "#D55E00", "#56B4E9", "#F0E442", "#009E73", "#CC79A7", "#f2f2f2")


@dataclass(frozen=True)
class Label:
    name: str
    colour: str


def labels_of(source: str, types: int) -> list[Label]:
    given = {int(found[1]): (found[2][:LONGEST_NAME], found[3]) for found in _COMMENT.finditer(source)}
    pairs = (given.get(number, ("", None)) for number in range(types))
    return [Label(name or f"type {i}", colour or _COLOURS[i]) for i, (name, colour) in enumerate(pairs)]


def with_labels(source: str, labels: Sequence[Label]) -> str:
    """The comments go where the old ones began, or else at the top."""
    place = found.start() if (found := _COMMENT.search(source)) else 0
    lines = (
        f"// type {i}: {' '.join(label.name.split())[:LONGEST_NAME]} {label.colour}\n" for i, label in enumerate(labels)
    )
    return source[:place] + "".join(lines) + _COMMENT.sub("", source[place:])
