"""A new organism, which is its starting cells."""

import numpy as np

from workbench.models.morphogenesis.coordinates import tiles_of
from workbench.models.morphogenesis.edits import put_cells
from workbench.models.morphogenesis.parameters import starting_cells_of
from workbench.models.morphogenesis.tables import TABLES
from workbench.sdk.edit_kinds import Draft
from workbench.sdk.fields import Values
from workbench.sdk.state import State, blank_table


def create(seed: str, parameters: Values) -> State:
    """The world at tick 0."""
    tables = {name: blank_table(columns, 1 if name == "totals" else 0) for name, columns in TABLES.items()}
    cells = starting_cells_of(parameters)
    tiles = tiles_of(cells, parameters).astype(np.int32)
    put_cells(Draft(tables, tiles, seed, parameters, tick=0, number=0), tiles, cells)
    return State(seed, parameters, tick=0, edits=0, tables=tables)
