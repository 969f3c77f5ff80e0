"""A world of atoms as its rules see it. It repeats the kernels' matching on the host, to explain what they do."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.atoms.parameters import PLACE_BITS
from workbench.models.atoms.reactions import (
    CENTRE,
    EMPTY,
    IGNORED,
    OCCUPIED,
    OFFSETS,
    TYPES,
    Rule,
    entries,
    ring_entries,
)
from workbench.sdk.fields import Values
from workbench.sdk.state import Table

Cell = tuple[int, int]

_BITS = {symbol: 1 << place for place, symbol in enumerate(TYPES + EMPTY)}
_BITS[OCCUPIED] = sum(_BITS[symbol] for symbol in TYPES)


class Scene:
    """The atoms and bonds of a world, which names each atom by its row."""

    def __init__(self, tables: Mapping[str, Table], parameters: Values) -> None:
        self.atoms = tables["atoms"]
        self.parameters = parameters
        self._bonds = tables["bonds"]
        self._x = self.atoms["x"] >> PLACE_BITS
        self._y = self.atoms["y"] >> PLACE_BITS

    @cached_property
    def _rings(self) -> NDArray[Any]:
        """For each atom, and each of its neighbouring cells from its own north, a bit for each thing that is there."""
        holds = np.zeros((self.parameters["height"], self.parameters["width"]), np.int64)
        np.bitwise_or.at(holds, (self._y, self._x), 1 << self.atoms["type"].astype(np.int64))
        holds[holds == 0] = _BITS[EMPTY]
        senses = np.where(self.atoms["mirrored"], -1, 1)
        offsets = np.array(OFFSETS)[(self.atoms["direction"][:, None] + senses[:, None] * np.arange(8)) % 8]
        # The border is what lies beyond the walls, which has no bit.
        bordered = np.pad(holds, 1)
        return np.asarray(bordered[self._y[:, None] + offsets[..., 1] + 1, self._x[:, None] + offsets[..., 0] + 1])

    @cached_property
    def _rows_by_cell(self) -> dict[Cell, list[int]]:
        rows = defaultdict(list)
        for row, cell in enumerate(zip(self._x.tolist(), self._y.tolist(), strict=True)):
            rows[cell].append(row)
        return rows

    @cached_property
    def bonds(self) -> set[tuple[int, int]]:
        """Pairs of rows, the earlier first."""
        return set(zip(self._bonds["one"].tolist(), self._bonds["other"].tolist(), strict=True))

    @cached_property
    def molecules(self) -> NDArray[np.int64]:
        """For each atom, the first row of its molecule."""
        one, other = self._bonds["one"], self._bonds["other"]
        first = np.arange(len(self._x))
        while (first[one] != first[other]).any():
            lower = np.minimum(first[one], first[other])
            np.minimum.at(first, one, lower)
            np.minimum.at(first, other, lower)
            first = first[first]
        return first

    def type_of(self, row: int) -> str:
        return TYPES[self.atoms["type"][row]]

    def cell_of(self, row: int) -> Cell:
        return int(self._x[row]), int(self._y[row])

    def place_of(self, row: int) -> tuple[int, int]:
        """As it is stored."""
        return int(self.atoms["x"][row]), int(self.atoms["y"][row])

    def rows_in(self, cell: Cell) -> list[int]:
        return self._rows_by_cell.get(cell, [])

    def rows_of_type(self, symbol: str) -> NDArray[np.int64]:
        return np.flatnonzero(self.atoms["type"] == TYPES.index(symbol))

    def is_inside(self, cell: Cell) -> bool:
        return bool(0 <= cell[0] < self.parameters["width"] and 0 <= cell[1] < self.parameters["height"])

    def are_bonded(self, one: int, other: int) -> bool:
        return (min(one, other), max(one, other)) in self.bonds

    def can_bond(self, one: int, other: int) -> bool:
        """Whether a bond between them would be short enough to last."""
        (x, y), (other_x, other_y) = self.place_of(one), self.place_of(other)
        longest: int = round(self.parameters["longest_bond"] * 2**PLACE_BITS)
        return (x - other_x) ** 2 + (y - other_y) ** 2 <= longest**2

    def unmet(self, rule: Rule, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
        """For each of these atoms, and each of the rule's `ring_entries`, whether the cell fails to match."""
        wanted = np.array([0 if symbol == IGNORED else _BITS[symbol] for symbol in ring_entries(rule)])
        return np.asarray((wanted != 0) & (self._rings[rows] & wanted == 0))

    def matching(self, rule: Rule) -> list[int]:
        """The atoms at which the rule's pattern matches."""
        centre = entries(rule)[CENTRE]
        if centre not in TYPES:
            return []
        rows = self.rows_of_type(centre)
        return list(rows[~self.unmet(rule, rows).any(axis=1)].tolist())

    def world_direction(self, row: int, eighths: int) -> int:
        """The direction in the world of what is so many eighths of a turn from the atom's own north."""
        return (int(self.atoms["direction"][row]) + (-eighths if self.atoms["mirrored"][row] else eighths)) % 8

    def cell_at(self, row: int, x: int, y: int, further: int = 0) -> Cell:
        """The cell at an offset as the atom sees it, turned `further` eighths. It may lie beyond the walls."""
        direction = self.world_direction(row, further)
        if self.atoms["mirrored"][row]:
            x = -x
        if direction % 2:
            # An eighth of a turn moves it along its square around the atom.
            reach = max(abs(x), abs(y))
            x, y = (max(-reach, min(turned, reach)) for turned in (x + y, y - x))
        for _ in range(direction // 2):
            x, y = y, -x
        own_x, own_y = self.cell_of(row)
        return own_x + x, own_y + y

    def symbol_at(self, row: int, x: int, y: int) -> str:
        """An entry of a pattern that matches what the atom has at this offset."""
        if (x, y) == (0, 0):
            return self.type_of(row)
        cell = self.cell_at(row, x, y)
        if not self.is_inside(cell):
            return IGNORED
        rows = self.rows_in(cell)
        return self.type_of(rows[0]) if rows else EMPTY

    def main_atom(self) -> int | None:
        """The first atom that is not food of the largest molecule that has one."""
        rows = np.flatnonzero(self.atoms["type"] != TYPES.index("f"))
        if not len(rows):
            return None
        return int(rows[np.bincount(self.molecules)[self.molecules[rows]].argmax()])
