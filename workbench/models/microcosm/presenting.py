"""Microcosm's tables as users get them."""

import numpy as np

from workbench.models.microcosm.tables import (
    ENZYME_FIELDS,
    FIELDS_OF_TYPE,
    enzyme_owners,
)
from workbench.sdk.columns import NOBODY
from workbench.sdk.state import State, Table


def _enzymes(enzymes: Table, cells: Table) -> Table:
    presented = {"cell": cells["id"][enzyme_owners(cells)], **enzymes}
    for name in ENZYME_FIELDS.keys() - {"enzyme_type", "specificity"}:
        classes = [enzyme_type for enzyme_type, fields in FIELDS_OF_TYPE.items() if name in fields]
        presented[name] = np.where(np.isin(enzymes["enzyme_type"], classes), enzymes[name], np.nan)
    return presented


def _molecules(molecules: Table, cells: Table) -> Table:
    held, holders = molecules["held"], np.full(len(molecules["held"]), NOBODY, np.int64)
    holders[held] = cells["id"][np.searchsorted(cells["tile"], molecules["tile"][held])]
    return {"cell": holders, **molecules, "wait": np.where(held, np.nan, molecules["wait"])}


def present_table(name: str, table: Table, state: State) -> Table:
    if name == "enzymes":
        return _enzymes(table, state.tables["cells"])
    if name == "molecules":
        return _molecules(table, state.tables["cells"])
    return table
