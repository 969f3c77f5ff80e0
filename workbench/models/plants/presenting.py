"""The tables of plants as users get them."""

import numpy as np

from workbench.models.plants.tables import CELL_FIELDS, GENE_BYTES
from workbench.sdk.fields import Values
from workbench.sdk.state import State, Table


def present_cells(cells: Table, _: Values) -> Table:
    return cells | {"type": CELL_FIELDS["type"].decode_array(cells["type"])}


def present_table(name: str, table: Table, state: State) -> Table:
    if name != "genome_bytes":
        return table
    genomes, genes = state.tables["genomes"]["genome"], state.parameters["genes"]
    row, gene, byte = np.indices((len(genomes), genes, GENE_BYTES)).reshape(3, -1)
    return {"genome": genomes[row], "gene": gene, "byte": byte, **table}
