"""A world's whole state, on the host."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.sdk.fields import Quantity, Values

LAST_TICK = 2**31 - 1

Table = dict[str, NDArray[Any]]
"""Columns of equal length, by name."""

Columns = Mapping[str, Quantity]
"""The declarations of a table's columns, by name."""


@dataclass(frozen=True, eq=False)
class State:
    """All that a world's future depends on. Its tables hold integers, in an order that the model defines."""

    seed: str
    parameters: Values
    """Every one of the model's, in real units."""
    tick: int
    edits: int
    """How many edits have been made. It numbers the next one's random draws and ids."""
    tables: Mapping[str, Table]
    """Each of the model's `tables`, with every column in its declared `dtype`."""

    def digest(self) -> str:
        """A hash that is equal for equal worlds, however and wherever they were computed."""
        # An unset parameter is left out, so a model can gain an optional one and keep its digests.
        given = {name: value for name, value in self.parameters.items() if value is not None}
        header = [self.seed, given, self.tick, self.edits]
        hashed = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
        for table_name, table in sorted(self.tables.items()):
            for name, column in sorted(table.items()):
                hashed.update(f"{table_name}/{name} {len(column)}".encode())
                hashed.update(np.ascontiguousarray(column, column.dtype.newbyteorder("<")).data)
        return hashed.hexdigest()


def row_count(table: Table) -> int:
    """The length of a table's columns."""
    return len(next(iter(table.values())))


def blank_table(columns: Columns, rows: int) -> Table:
    """A table of zeros, in the declared types."""
    return {name: np.zeros(rows, column.dtype) for name, column in columns.items()}


def select_rows(table: Table, rows: NDArray[Any] | slice) -> Table:
    """The rows that a mask, an array of indices or a slice picks."""
    return {name: column[rows] for name, column in table.items()}


def joined(*tables: Table) -> Table:
    """The rows of tables with the same columns, in the first one's types."""
    return {
        name: np.concatenate([table[name] for table in tables], dtype=column.dtype, casting="unsafe")
        for name, column in tables[0].items()
    }


def sorted_by(table: Table, name: str) -> Table:
    """The rows in rising order of one column. Equal ones keep their order."""
    return select_rows(table, np.argsort(table[name], kind="stable"))


def require(holds: object, otherwise: str) -> None:
    """Raises InputError with the message `otherwise` unless `holds` is true. It is for `Model.check_state`."""
    if not holds:
        raise InputError(otherwise)


def decode_table(columns: Columns, table: Table) -> Table:
    """The table in the units that users see."""
    return {name: columns[name].decode_array(stored) for name, stored in table.items()}


def check_tables(declared: Mapping[str, Columns], tables: Mapping[str, Table]) -> None:
    """Refuses tables that lack a declared column, or hold a value beyond its range. A 0 marks an unused field."""
    for table_name, columns in declared.items():
        table = tables.get(table_name, {})
        if table.keys() != columns.keys():
            raise InputError(f"the table {table_name} does not have the model's columns")
        for name, quantity in columns.items():
            column, (low, high) = table[name], quantity.stored_range
            if column.dtype != quantity.dtype or column.shape != (row_count(table),):
                raise InputError(f"the column {table_name}/{name} has the wrong type or length")
            if ((column != 0) & ((column < low) | (column > high))).any():
                raise InputError(f"the column {table_name}/{name} holds a value out of range")
