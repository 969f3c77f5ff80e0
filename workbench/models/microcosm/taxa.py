"""A taxon of Microcosm is a set of enzyme classes and specificities. kernels/microcosm/taxa.cl reports new ones."""

import numpy as np
from numpy.typing import NDArray

from workbench.models.microcosm.heredity import MicrocosmHeredity
from workbench.models.microcosm.landscape_tables import table_in
from workbench.models.microcosm.tables import COMBAT_TYPES, ENZYME_FIELDS, ENZYME_TYPES, METABOLIC_TYPES, enzyme_owners
from workbench.sdk.fields import Switch, Whole, by_name
from workbench.sdk.genealogy import COMMON_CAUSES, Genealogy, Marks
from workbench.sdk.state import State, Table, row_count


def _metabolic(name: str) -> Whole:
    return Whole(name, None, f"A bit for each specificity of its {name}s.", -(2**63), 2**63 - 1)


def _combat(name: str) -> Switch:
    return Switch(name, None, f"Whether it has any {name}.", dtype="u1")


# The taxa that one edit begins are numbered in the order of their marks, so stored runs depend on this order.
_MARKS = by_name(
    _metabolic("anabolase"),
    _combat("attackase"),
    _metabolic("catabolase"),
    _combat("defensase"),
    _metabolic("transmutase"),
)


def genotypes(cells: Table, enzymes: Table) -> Table:
    # A combat enzyme's specificity is 0, so it sets the lowest bit.
    bits = np.zeros((len(ENZYME_TYPES), row_count(cells)), np.int64)
    np.bitwise_or.at(bits, (enzymes["enzyme_type"], enzyme_owners(cells)), np.int64(1) << enzymes["specificity"])
    marks = {name: bits[ENZYME_TYPES.index(name)].astype(mark.dtype) for name, mark in _MARKS.items()}
    return {"id": cells["id"], "tile": cells["tile"], "kin": cells["lineage"], **marks}


def _enzymes(marks: Marks) -> list[str]:
    letters = ENZYME_FIELDS["specificity"].decode
    names = [name for name in COMBAT_TYPES if marks[name]]
    for name in METABOLIC_TYPES:
        bits = marks[name] % 2**64
        while bits:
            specificity = bits.bit_length() - 1
            names.append(f"{name} {letters(specificity)}")
            bits ^= 1 << specificity
    return sorted(names)


def _only_in(one: Marks, other: Marks) -> list[str]:
    return _enzymes({name: one[name] & ~other[name] for name in _MARKS})


def _difference(parent: Marks, child: Marks) -> str:
    changes = {"gains": _only_in(child, parent), "loses": _only_in(parent, child)}
    return "; ".join(f"{verb} {', '.join(names)}" for verb, names in changes.items() if names) or "the same enzymes"


def _unpack_marks(first: NDArray[np.int64], second: NDArray[np.int64], third: NDArray[np.int64]) -> Table:
    """There was a word for each metabolic class, and the lowest bits of the first two stood for the combat classes."""
    return {
        "anabolase": first & ~1,
        "attackase": first & 1,
        "catabolase": second & ~1,
        "defensase": second & 1,
        "transmutase": third,
    }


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


GENEALOGY = Genealogy(
    marks=_MARKS,
    genotype=lambda marks: ", ".join(_enzymes(marks)),
    difference=_difference,
    contents=_contents,
    causes=(*COMMON_CAUSES, "mutation", "predation"),
    heredity=MicrocosmHeredity(),
    barred=lambda state: table_in(state.tables, "walls")["tile"],
    unpack_marks=_unpack_marks,
)
