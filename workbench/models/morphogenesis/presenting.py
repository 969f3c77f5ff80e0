"""An organism's tables as users get them."""

import numpy as np

from workbench.models.morphogenesis.genome import genome_of
from workbench.sdk.fields import Values
from workbench.sdk.state import State, Table


def present_cells(cells: Table, parameters: Values) -> Table:
    """The engine gives a type as its place in the genome's list. Edits and the state know it by its id."""
    ids = np.array([cell_type["id"] for cell_type in genome_of(parameters)["types"]], np.int64)
    return cells | {"type": ids[cells["type"]]}


def present_table(name: str, table: Table, state: State) -> Table:
    """Each concentration gets the ids of its cell and its morphogen."""
    if name != "concentrations":
        return table
    cells = state.tables["cells"]["id"]
    morphogens = np.array([morphogen["id"] for morphogen in genome_of(state.parameters)["morphogens"]], np.int64)
    return {"cell": np.repeat(cells, len(morphogens)), "morphogen": np.tile(morphogens, len(cells)), **table}
