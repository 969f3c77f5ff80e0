"""A taxon's set of enzyme classes and specificities, in the marks that kernels/microcosm/taxa.cl describes."""

from collections.abc import Sequence

import numpy as np

from workbench.models.microcosm.memory import enzyme_owners
from workbench.models.microcosm.tables import COMBAT_TYPES, ENZYME_FIELDS, METABOLIC_TYPES
from workbench.sdk.genealogy import CAUSES, MARKS, Genealogy
from workbench.sdk.state import State, Table, row_count


def genotypes(cells: Table, enzymes: Table) -> Table:
    marks = np.zeros((len(MARKS), row_count(cells)), np.int64)
    places = enzymes["enzyme_type"] % len(MARKS), enzyme_owners(cells)
    np.bitwise_or.at(marks, places, np.int64(1) << enzymes["specificity"])
    return {"id": cells["id"], "tile": cells["tile"], "kin": cells["lineage"], **dict(zip(MARKS, marks, strict=True))}


def _enzymes(marks: Sequence[int]) -> list[str]:
    letters, names = ENZYME_FIELDS["specificity"].decode, []
    for word, mark in enumerate(marks):
        mark %= 2**64
        while mark:
            bit, mark = (mark & -mark).bit_length() - 1, mark & mark - 1
            names.append(f"{METABOLIC_TYPES[word]} {letters(bit)}" if bit else COMBAT_TYPES[word % 2])
    return sorted(names)


def _difference(parent: Sequence[int], child: Sequence[int]) -> str:
    sides = {"gains": (child, parent), "loses": (parent, child)}
    changes = {verb: _enzymes([one & ~other for one, other in zip(*pair, strict=True)]) for verb, pair in sides.items()}
    return "; ".join(f"{verb} {', '.join(names)}" for verb, names in changes.items() if names) or "the same enzymes"


def _contents(state: State) -> list[Table]:
    tiles, cells, enzymes = (state.tables[name] for name in ("tiles", "cells", "enzymes"))
    owners = enzyme_owners(cells)
    slots = np.arange(len(owners)) - np.searchsorted(owners, owners)
    return [
        tiles | {"tile": np.arange(row_count(tiles))},
        cells,
        enzymes | {"tile": cells["tile"][owners], "slot": slots},
        state.tables["molecules"],
    ]


GENEALOGY = Genealogy(lambda marks: ", ".join(_enzymes(marks)), _difference, _contents, causes=CAUSES)
