"""Applies a genome patch to many cells at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.microcosm.genomes import Enzyme, EnzymeJson, Patch, class_defaults
from workbench.models.microcosm.parameters import check_maintenance
from workbench.models.microcosm.tables import (
    ENZYME_FIELDS,
    ENZYME_SLOTS,
    ENZYME_TYPES,
    FIELDS_OF_TYPE,
    GENES,
    METABOLIC_TYPES,
    SHARED_FIELDS,
)
from workbench.sdk.fields import FRACTION_BITS, Values
from workbench.sdk.state import Table, row_count

_ENZYME = np.dtype([(name, field.dtype) for name, field in ENZYME_FIELDS.items()])


def _fresh(enzyme_type: str, parameters: Values) -> NDArray[Any]:
    enzyme = np.zeros((), _ENZYME)
    for name, value in class_defaults(enzyme_type, parameters).items():
        enzyme[name] = ENZYME_FIELDS[name].encode(value)
    return enzyme


def _change_class(enzymes: NDArray[Any], enzyme_type: str, parameters: Values) -> None:
    changed = np.full(len(enzymes), _fresh(enzyme_type, parameters))
    if enzyme_type in METABOLIC_TYPES:
        was_metabolic = enzymes["enzyme_type"] < len(METABOLIC_TYPES)
        for name in SHARED_FIELDS:
            changed[name][was_metabolic] = enzymes[name][was_metabolic]
    differs = enzymes["enzyme_type"] != ENZYME_TYPES.index(enzyme_type)
    enzymes[differs] = changed[differs]


def _set_fields(enzymes: NDArray[Any], fields: Values) -> None:
    """Fields that an enzyme's class does not have are ignored."""
    for number, enzyme_type in enumerate(ENZYME_TYPES):
        for name in fields.keys() & FIELDS_OF_TYPE[enzyme_type]:
            enzymes[name][enzymes["enzyme_type"] == number] = ENZYME_FIELDS[name].encode(fields[name])
    room = (1 << FRACTION_BITS) - enzymes["enval_energy_fraction"]
    enzymes["enval_release_fraction"] = np.minimum(enzymes["enval_release_fraction"], room)


def _new(data: EnzymeJson, parameters: Values) -> NDArray[Any]:
    given = Enzyme.from_json(data)
    enzyme = _fresh(given.enzyme_type, parameters).reshape(1)
    _set_fields(enzyme, given.fields)
    return enzyme


def _refuse(cells: Table, failing: NDArray[Any], problem: str) -> None:
    if failing.any():
        others = f" (and {failing.sum() - 1:,} more)" if failing.sum() > 1 else ""
        raise InputError(f"cell {cells['id'][failing][0]}{others} {problem}; nothing was changed")


def check_updates_apply(counts: NDArray[Any], types: NDArray[Any], patch: Patch) -> None:
    """Refuses an update of a field that none of its enzymes has. The cells have `counts` enzymes, of these types."""
    ends = np.cumsum(counts, dtype=int).tolist()
    listed = types.tolist()
    distinct = {tuple(listed[end - count : end]) for end, count in zip(ends, counts.tolist(), strict=True)}
    genomes = [[ENZYME_TYPES[number] for number in genome] for genome in distinct]
    for position, operation in enumerate(patch["enzymes"]):
        if operation["op"] == "append":
            appended = Enzyme.from_json(operation["enzyme"]).enzyme_type
            for genome in genomes:
                genome.append(appended)
            continue
        index = operation["index"]
        if not genomes or any(len(genome) <= index for genome in genomes):
            return  # there is no cell to change, or `patched` refuses it
        if operation["op"] == "remove":
            for genome in genomes:
                del genome[index]
            continue
        given = Enzyme.from_json(operation["fields"] if operation["op"] == "update" else operation["enzyme"])
        for genome in genomes:
            genome[index] = given.enzyme_type or genome[index]
        classes = sorted({genome[index] for genome in genomes})
        unused = given.fields.keys() - {"enzyme_type"} - {name for one in classes for name in FIELDS_OF_TYPE[one]}
        if operation["op"] == "update" and unused:
            raise InputError(
                f"enzymes[{position}]: {min(unused)} would have no effect, as the class of the enzyme at index "
                f"{index} is {' or '.join(classes)}; nothing was changed"
            )


def patched(cells: Table, enzymes: Table, patch: Patch, parameters: Values) -> tuple[Table, Table]:
    """New tables with a checked patch applied to every cell, or InputError if it does not fit one."""
    cells = {name: column.copy() for name, column in cells.items()}
    for name, value in patch["genome"].items():
        cells[name][:] = GENES[name].encode(value)
    check_maintenance(
        GENES["maintenance_cost_per_sec"].encode(patch["genome"].get("maintenance_cost_per_sec", 0)), parameters
    )

    # A row for each cell and a column for each slot. Only the result has to fit a genome.
    counts = cells["enzyme_count"].astype(int)
    everyone = np.arange(row_count(cells))
    slots = np.arange(2 * ENZYME_SLOTS)
    genomes = np.zeros((len(counts), len(slots)), _ENZYME)
    for name in ENZYME_FIELDS:
        genomes[name][slots < counts[:, None]] = enzymes[name]

    for operation in patch["enzymes"]:
        if operation["op"] == "append":
            _refuse(cells, counts >= len(slots), f"would have more than {parameters['max_enzymes']} enzymes")
            genomes[everyone, counts] = _new(operation["enzyme"], parameters)
            counts += 1
            continue
        index = operation["index"]
        _refuse(cells, counts <= index, f"has no enzyme at index {index}")
        if operation["op"] == "remove":
            genomes[:, index:-1] = genomes[:, index + 1 :]
            counts -= 1
        elif operation["op"] == "replace":
            genomes[:, index] = _new(operation["enzyme"], parameters)
        else:
            given = Enzyme.from_json(operation["fields"])
            if given.enzyme_type:
                _change_class(genomes[:, index], given.enzyme_type, parameters)
            _set_fields(genomes[:, index], given.fields)

    _refuse(cells, counts < 1, "would have no enzyme")
    _refuse(cells, counts > parameters["max_enzymes"], f"would have more than {parameters['max_enzymes']} enzymes")
    cells["enzyme_count"][:] = counts
    kept = genomes[slots < counts[:, None]]
    return cells, {name: kept[name].copy() for name in ENZYME_FIELDS}
