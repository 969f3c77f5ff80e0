"""What the key lists. The window and videos each lay it out in their own way."""

from itertools import groupby

from workbench.sdk.looks import Symbol
from workbench.sdk.showing import WALL_SIZE

from .frame import Frame

_LONGEST_IN_A_ROW = 2
"""Symbols with labels no longer than this, such as those of elements, share a line."""

Section = tuple[str, list[list[Symbol]]]
"""A heading, and the symbols of each line under it."""


def symbols_in(frame: Frame) -> list[Symbol]:
    """Those that it can show at some zoom. Walls are listed only where there are some."""
    has_walls = frame.sizes is not None and frame.sizes.max() == WALL_SIZE
    return [symbol for symbol in frame.looks.symbols if has_walls or symbol.shape != "bricks"]


def is_seen(symbol: Symbol, scale: float) -> bool:
    return symbol.strength(scale) >= 0.5


def sections(symbols: list[Symbol]) -> list[Section]:
    found = []
    for heading, group in groupby(symbols, lambda symbol: symbol.group):
        members = list(group)
        share_a_line = all(len(symbol.label) <= _LONGEST_IN_A_ROW for symbol in members)
        found.append((heading, [members] if share_a_line else [[symbol] for symbol in members]))
    return found
