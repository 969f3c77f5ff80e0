"""What the key lists. The window and videos each lay it out in their own way."""

from itertools import groupby

from workbench.sdk.looks import ALWAYS, WALL_SHAPE, Symbol
from workbench.sdk.showing import WALL_SIZE

from .frame import Frame

_LONGEST_IN_A_ROW = 2
"""Symbols with labels no longer than this, such as those of elements, share a line."""

_INSPECTED = Symbol("What the Inspector shows", "reticle", "#ffffff", ALWAYS, group="Selection")

Section = tuple[str, list[list[Symbol]]]
"""A heading, and the symbols of each line under it."""


def symbols_in(frame: Frame) -> list[Symbol]:
    """Those that it can show at some zoom. Walls are listed only where there are some."""
    has_walls = frame.sizes is not None and frame.sizes.max() == WALL_SIZE
    symbols = [symbol for symbol in frame.looks.symbols if has_walls or symbol.shape != WALL_SHAPE]
    return symbols if frame.focus is None or frame.discs else [*symbols, _INSPECTED]


def is_seen(symbol: Symbol, scale: float) -> bool:
    return symbol.strength(scale) >= 0.5


def sections(symbols: list[Symbol]) -> list[Section]:
    found = []
    for heading, group in groupby(symbols, lambda symbol: symbol.group):
        members = list(group)
        share_a_line = all(len(symbol.label) <= _LONGEST_IN_A_ROW for symbol in members)
        found.append((heading, [members] if share_a_line else [[symbol] for symbol in members]))
    return found
