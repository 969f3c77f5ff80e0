"""An organism's tables as users get them."""

import numpy as np

from workbench.models.morphogenesis.genome import by_id
from workbench.sdk.fields import Values
from workbench.sdk.state import State, Table


def present_cells(cells: Table, parameters: Values) -> Table:
    """The engine gives a type as its place in the genome's list. Edits and the state know it by its id."""
    return cells | {"type": np.array(list(by_id(parameters, "types")), np.int64)[cells["type"]]}


def present_table(name: str, table: Table, state: State) -> Table:
    if name != "concentrations":
        return table
    cells, morphogens = state.tables["cells"]["id"], np.array(list(by_id(state.parameters, "morphogens")), np.int64)
    return {"cell": np.repeat(cells, len(morphogens)), "morphogen": np.tile(morphogens, len(cells)), **table}
