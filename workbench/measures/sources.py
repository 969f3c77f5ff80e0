"""Where an expression's names get their values: from a world, or from a model's declarations, to check it.

Besides the model's own tables there are `cells`, with every trait, and `tiles`, with every channel. A row belongs to
the cell whose id is in its column `cell`, and to the tile whose number is in its column `tile`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted, suggestion, unknown
from workbench.measures.world import World, presented_table
from workbench.sdk.fields import Choice, Letters, Values
from workbench.sdk.model import Model
from workbench.sdk.state import State, Table, blank_table, decode_table, row_count

CELLS, TILES = "cells", "tiles"
OWNER_COLUMNS = {CELLS: "cell", TILES: "tile"}
"""For each table whose rows can own others', the column by which those name their owner."""
_PLACE = ("tile", "x", "y")
_SIDES = ("width", "height")


@dataclass(frozen=True)
class Value:
    """What a part of an expression comes to. NaN is a blank."""

    numbers: NDArray[np.float64]
    table: str | None = None
    """It has a number for each row of this table. Without one, it is a single number."""
    is_condition: bool = False
    """Whether it is true or false, as 1 or 0."""
    words: tuple[str, ...] | None = field(default=None, kw_only=True)
    """If it is text, the words that its numbers stand for."""


def _value_of(column: NDArray[Any], table: str) -> Value:
    if column.dtype.kind in "UO":
        words, places = np.unique(column, return_inverse=True)
        return Value(np.where(column == "", np.nan, places), table, words=tuple(words.tolist()))
    return Value(column.astype(np.float64), table, column.dtype.kind == "b")


class Source(ABC):
    def __init__(self, model: Model) -> None:
        self.model = model
        self._stored = model.tables_of(model.optional_tables)
        self.tables = list(dict.fromkeys([*([CELLS] if model.cells else []), TILES, *self._stored]))

    @abstractmethod
    def number(self, name: str) -> float:
        """A statistic, the tick or a side of the world."""

    @abstractmethod
    def has_column(self, table: str, name: str) -> bool: ...

    @abstractmethod
    def column(self, table: str, name: str) -> Value: ...

    @abstractmethod
    def length(self, table: str) -> int: ...

    @abstractmethod
    def owner_rows(self, table: str, owner: str) -> NDArray[np.intp]:
        """For each row of the table, the row of `owner` that it belongs to, or -1."""

    @abstractmethod
    def check_word(self, word: str, words: Sequence[str]) -> None:
        """Is told of a word that a column is compared with."""

    def belongs_to(self, table: str, owner: str) -> bool:
        if table in (owner, TILES) or owner not in OWNER_COLUMNS or owner not in self.tables:
            return False
        if self.has_column(table, OWNER_COLUMNS[owner]):
            return True
        return owner == TILES and self.belongs_to(table, CELLS)


class Declared(Source):
    """Stands for any world with one of these sets of parameters. Its tables are empty, and it refuses a wrong name."""

    def __init__(self, model: Model, worlds: Sequence[Values]) -> None:
        super().__init__(model)
        self._worlds = worlds
        statistics = [statistic.name for world in worlds for statistic in model.statistics_in(world)]
        self.numbers = list(dict.fromkeys([*statistics, "tick", *_SIDES]))

    @cached_property
    def columns(self) -> dict[str, Table]:
        """Of each table."""
        model, parameters = self.model, self._worlds[0]
        state = State("", parameters, 0, 0, {name: blank_table(columns, 0) for name, columns in self._stored.items()})
        tables = {name: presented_table(model, name, state) for name in self._stored}
        none = np.empty(0, np.int64)
        channels = [channel.name for world in self._worlds for channel in model.channels(world)]
        tables[TILES] = dict.fromkeys([*_PLACE, *channels], none) | tables.get(TILES, {})
        if model.cells:
            traits = [trait.name for world in self._worlds for trait in model.traits(world)]
            stored = decode_table(self._stored.get(CELLS, {}), state.tables.get(CELLS, {}))
            cells = model.present_cells(stored | dict.fromkeys(["id", *_PLACE, *traits], none), parameters)
            tables[CELLS] = tables.get(CELLS, {}) | cells
        return tables

    def number(self, name: str) -> float:
        if name in self.numbers:
            return np.nan
        self._refuse_if_column(name, f"{name} is a column")
        raise unknown("statistic", name, self.numbers)

    def _refuse_if_column(self, name: str, complaint: str) -> None:
        if found := [f"{table}.{name}" for table in self.tables if self.has_column(table, name)]:
            raise InputError(f"{complaint}; write {' or '.join(found)}")

    def has_column(self, table: str, name: str) -> bool:
        return name in self.columns[table]

    def column(self, table: str, name: str) -> Value:
        if not self.has_column(table, name):
            complaint = f"{table} has no column {quoted(name)}"
            self._refuse_if_column(name, complaint)
            raise InputError(complaint + suggestion(name, self.columns[table]))
        value = _value_of(self.columns[table][name], table)
        return value if value.words is None else Value(value.numbers, table, words=self._words_of(table, name))

    def _words_of(self, table: str, name: str) -> tuple[str, ...]:
        """The cells may be stored in a table with another name."""
        for columns in (self._stored.get(table, {}), *self._stored.values()):
            if isinstance(declared := columns.get(name), Choice | Letters):
                low, high = declared.stored_range
                return tuple(declared.decode(stored) for stored in range(low, high + 1))
        return ()

    def length(self, table: str) -> int:
        return 0

    def owner_rows(self, table: str, owner: str) -> NDArray[np.intp]:
        return np.empty(0, np.intp)

    def check_word(self, word: str, words: Sequence[str]) -> None:
        if words and word not in words:
            raise unknown("value", word, words)


class Living(Source):
    """Reads only what is asked for, and each thing once. What the world lacks for now, such as a type, is blank."""

    def __init__(self, world: World) -> None:
        super().__init__(world.model)
        self._world, self._parameters = world, world.parameters
        self._traits = {trait.name: trait for trait in self.model.traits(self._parameters)}
        self._channels = {channel.name for channel in self.model.channels(self._parameters)}
        self._tables: dict[str, Table] = {}
        self._values: dict[tuple[str, str], Value] = {}

    def number(self, name: str) -> float:
        if name == "tick":
            return self._world.tick
        value = self._parameters[name] if name in _SIDES else self._world.statistics().get(name)
        return np.nan if value is None else value

    @cached_property
    def _declared(self) -> Declared:
        return Declared(self.model, [self._parameters])

    def has_column(self, table: str, name: str) -> bool:
        return self._declared.has_column(table, name)

    def _table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = self._world.table(name) if name in self._stored else {}
        return self._tables[name]

    @cached_property
    def _cells(self) -> Table:
        return self._world.cells()

    @cached_property
    def _places_of_cells(self) -> Table:
        return self._world.cell_columns(["id"])

    def _of_cells(self, name: str) -> NDArray[Any] | None:
        if name in ("id", "tile"):
            return self._places_of_cells[name]
        # A category may be presented as a word, which takes all the columns.
        if name in self._traits and self._traits[name].scale != "categorical":
            return self._world.cell_columns([name])[name]
        return self._cells[name] if name in self._cells else self._table(CELLS).get(name)

    def _of_tiles(self, name: str) -> NDArray[Any] | None:
        if name in _PLACE:
            tiles = np.arange(self.length(TILES))
            y, x = np.divmod(tiles, self._parameters["width"])
            return {"tile": tiles, "x": x, "y": y}[name]
        if name in self._stored.get(TILES, {}):
            return self._table(TILES)[name]  # exact, where a channel is rounded for the screen
        return self._world.channel(name).ravel() if name in self._channels else self._table(TILES).get(name)

    def _read(self, table: str, name: str) -> NDArray[Any]:
        readers = {CELLS: self._of_cells, TILES: self._of_tiles}
        column = readers[table](name) if table in readers else self._table(table).get(name)
        return np.full(self.length(table), np.nan) if column is None else column

    def column(self, table: str, name: str) -> Value:
        if (table, name) not in self._values:
            self._values[table, name] = _value_of(self._read(table, name), table)
        return self._values[table, name]

    def length(self, table: str) -> int:
        if table == TILES:
            return int(self._parameters["width"] * self._parameters["height"])
        return row_count(self._places_of_cells if table == CELLS else self._table(table))

    def owner_rows(self, table: str, owner: str) -> NDArray[np.intp]:
        if owner == TILES and self.has_column(table, "tile"):
            return self._read(table, "tile").astype(np.intp)
        ids, wanted = self._places_of_cells["id"], self._read(table, "cell")
        order = np.argsort(ids)
        rows = np.append(order, -1)[np.searchsorted(ids, wanted, sorter=order)]
        rows[np.append(ids, -1)[rows] != wanted] = -1
        return rows if owner == CELLS else np.append(self._places_of_cells["tile"], -1).astype(np.intp)[rows]

    def check_word(self, word: str, words: Sequence[str]) -> None:
        """No row need have it just now."""
