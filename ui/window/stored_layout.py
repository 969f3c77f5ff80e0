"""Checks what `QMainWindow.saveState` wrote, before Qt reads it back.

Qt trusts those bytes: it leaves a window in pieces if they are cut off, and hangs on a count that is wrong.
"""

import io
import struct
from dataclasses import dataclass
from typing import Any

_START = bytes.fromhex("000000ff 00000000 fd")
_TABS, _DOCK, _NEST, _TOOLBARS = 0xFA, 0xFB, 0xFC, 0xFC
_SIDES = 4
_MOST_PIXELS = 2**15
_IDS_OF_TITLES = {
    "Brush": "brush",
    "Specimens": "specimens",
    "Pause on": "pause-on",
    "Inspector": "inspector",
    "Lineages": "lineages",
    "Parameters": "parameters",
    "Tree": "tree",
    "Time series": "time-series",
    "Histogram": "histogram",
    "Scatter": "scatter",
    "Muller": "muller",
    "Assay": "assay",
    "Sweep": "sweep",
    "Rule": "pair-rules/rule",
    "Neighbours": "pair-rules/neighbours",
    "Genome": "morphogenesis/genome",
    "Reactions": "atoms/reactions",
    "Experiment": "atoms/experiment",
}
"""Version 0.2.0 stored its docks under their titles. No panel is ever added here."""
FIRST_PANELS = frozenset(panel_id for panel_id in _IDS_OF_TITLES.values() if "/" not in panel_id)
"""The shared panels that every version has had. A layout that lacks one is damaged."""


def present_id(stored_name: str) -> str:
    """The id of the panel that was stored under this name."""
    return _IDS_OF_TITLES.get(stored_name, stored_name)


@dataclass(frozen=True)
class StoredLayout:
    state: bytes
    """For `QMainWindow.restoreState`, with each dock under its present id."""
    ids: frozenset[str]
    """The docks that it places."""
    fronts: frozenset[str]
    """Those whose tabs are in front."""


def _as_qt_writes(name: str) -> bytes:
    encoded = name.encode("utf-16-be")
    return struct.pack(">Bi", _DOCK, len(encoded)) + encoded


class _Reader(io.BytesIO):
    """Raises ValueError or struct.error where the bytes make no sense."""

    def __init__(self, state: bytes) -> None:
        super().__init__(state)
        self.fronts: list[str] = []

    def take(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f">{layout}", self.read(struct.calcsize(f">{layout}")))

    def marker(self, *allowed: int) -> int:
        (found,) = self.take("B")
        if found not in allowed:
            raise ValueError(found)
        return int(found)

    def number(self, low: int, high: int) -> int:
        (found,) = self.take("i")
        if not low <= found <= high:
            raise ValueError(found)
        return int(found)

    def count(self) -> int:
        return self.number(0, len(self.getvalue()))

    def name(self) -> str:
        return self.read(self.count()).decode("utf-16-be")

    def skip_pixels(self, count: int) -> None:
        for _ in range(count):
            self.number(-_MOST_PIXELS, _MOST_PIXELS)

    def docks(self) -> list[str]:
        """The names in a row, a column or a stack of tabs."""
        front = self.take("i")[0] if self.marker(_TABS, _NEST) == _TABS else None
        self.marker(1, 2)  # the orientation
        names = []
        for index in range(self.count()):
            is_dock = self.marker(_DOCK, _NEST) == _DOCK
            if is_dock:
                names.append(self.name())
                if index == front:
                    self.fronts.append(names[-1])
                self.marker(0, 1, 2, 3)  # whether it is visible, and whether it floats
            self.skip_pixels(2)
            self.take("ii")  # its limits
            if not is_dock:
                names += self.docks()
        return names

    def skip_toolbars(self) -> None:
        self.marker(_TOOLBARS)
        for _ in range(self.count()):
            self.number(0, _SIDES - 1)
            for _ in range(self.count()):
                self.name()
                self.take("Biiii")


def read_layout(state: bytes) -> StoredLayout | None:
    """The layout in these bytes, or None unless they hold a whole one and nothing else."""
    reader, names = _Reader(state), []
    try:
        if reader.read(len(_START)) != _START:
            return None
        for _ in range(reader.number(0, _SIDES)):
            reader.number(0, _SIDES - 1)
            reader.skip_pixels(2)
            names += reader.docks()
        reader.skip_pixels(2)
        for _ in range(_SIDES):
            reader.number(1, 8)  # the side that a corner belongs to
        reader.skip_toolbars()
    except (ValueError, struct.error, RecursionError):
        return None
    ids = frozenset(map(present_id, names))
    if reader.read() or len(ids) != len(names):
        return None
    for name in names:
        state = state.replace(_as_qt_writes(name), _as_qt_writes(present_id(name)))
    return StoredLayout(state, ids, frozenset(map(present_id, reader.fronts)))
