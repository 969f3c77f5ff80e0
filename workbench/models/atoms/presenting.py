"""The tables of atoms as users get them."""

from workbench.models.atoms.tables import DIRECTION, TYPE
from workbench.sdk.fields import Values
from workbench.sdk.state import State, Table

_ROWS_OF_ATOMS = {"bonds": {"one": "one_cell", "other": "other_cell"}, "propulsions": {"atom": "cell"}}
"""For each column that gives an atom as a row, the one that gives it by its id."""


def present_cells(cells: Table, _: Values) -> Table:
    """With each type and direction as its symbol, in place of its number."""
    return cells | {column.name: column.decode_array(cells[column.name]) for column in (TYPE, DIRECTION)}


def present_table(name: str, table: Table, state: State) -> Table:
    """With the id of each atom that the table names by its row."""
    ids = state.tables["atoms"]["id"]
    return {by_id: ids[table[by_row]] for by_row, by_id in _ROWS_OF_ATOMS.get(name, {}).items()} | table
