"""Checks what `QMainWindow.saveState` wrote, before Qt reads it back.

Qt trusts those bytes: it leaves a window in pieces if they are cut off, and hangs on a count that is wrong.
"""

import io
import struct
from collections.abc import Collection
from typing import Any

_START = bytes.fromhex("000000ff 00000000 fd")
_TABS, _DOCK, _NEST, _TOOLBARS = 0xFA, 0xFB, 0xFC, 0xFC
_SIDES = 4
_MOST_PIXELS = 2**15


class _Reader(io.BytesIO):
    """Raises ValueError or struct.error where the bytes make no sense."""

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
        if self.marker(_TABS, _NEST) == _TABS:
            self.take("i")  # the tab in front
        self.marker(1, 2)  # the orientation
        names = []
        for _ in range(self.count()):
            is_dock = self.marker(_DOCK, _NEST) == _DOCK
            if is_dock:
                names.append(self.name())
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


def places_all(state: bytes, titles: Collection[str]) -> bool:
    """Whether it is a whole layout of just these docks."""
    reader, names = _Reader(state), []
    try:
        if reader.read(len(_START)) != _START:
            return False
        for _ in range(reader.number(0, _SIDES)):
            reader.number(0, _SIDES - 1)
            reader.skip_pixels(2)
            names += reader.docks()
        reader.skip_pixels(2)
        for _ in range(_SIDES):
            reader.number(1, 8)  # the side that a corner belongs to
        reader.skip_toolbars()
    except (ValueError, struct.error, RecursionError):
        return False
    return sorted(names) == sorted(titles) and not reader.read()
