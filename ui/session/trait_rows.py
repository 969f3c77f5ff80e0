"""What the Histogram and the Scatter plot: traits of the cells, and fields of their parts, such as enzymes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.sdk.declarations import Layer, Noun
from workbench.sdk.fields import Values
from workbench.sdk.model import Model
from workbench.sdk.state import Table, select_rows

OWNER = "id"
"""The column with the id of each row's cell."""


def _part_fields(model: Model) -> list[Layer]:
    """Named as in a measure, such as enzymes.enval_sigma."""
    parts = model.cells.parts if model.cells else None
    return [replace(field, name=f"{parts.table}.{field.name}") for field in parts.fields] if parts else []


def plottable(model: Model, parameters: Values) -> list[Layer]:
    return [*(trait for trait in model.traits(parameters) if trait.scale != "rgb"), *_part_fields(model)]


def row_noun(model: Model, names: Sequence[str]) -> Noun:
    """What each of `rows_of` is."""
    if any(field.name in names for field in _part_fields(model)):
        assert model.cells is not None
        assert model.cells.parts is not None
        return model.cells.parts.noun
    return model.cell_noun


def _as_numbers(values: NDArray[Any], field: Layer) -> NDArray[Any]:
    """Text is given as its category's number, and NaN stands for a text that is no category."""
    if values.dtype.kind not in "UO":
        return values
    texts, places = np.unique(values, return_inverse=True)
    numbers = [field.categories.index(text) if text in field.categories else np.nan for text in texts]
    return np.array(numbers, np.float64)[places]


def rows_of(run: Run, names: Sequence[str]) -> Table:
    """These columns for each cell, or, if one is a part's field, for each part that has them all, with its cell's."""
    if not set(names) <= {layer.name for layer in plottable(run.model, run.parameters)}:
        return {name: np.empty(0) for name in (OWNER, *names)}  # An edit has just taken a trait away.
    fields = {field.name: field for field in _part_fields(run.model) if field.name in names}
    cells = run.cell_columns([OWNER, *(name for name in names if name not in fields)])
    if not fields:
        return cells
    parts = run.table(next(iter(fields)).partition(".")[0])
    by_id = np.argsort(cells[OWNER])
    rows = select_rows(cells, by_id[np.searchsorted(cells[OWNER], parts["cell"], sorter=by_id)])
    rows |= {name: _as_numbers(parts[name.partition(".")[2]], field) for name, field in fields.items()}
    rows = select_rows(rows, np.all([~np.isnan(rows[name]) for name in fields], axis=0))
    # A column of whole numbers was made real only to hold its blanks.
    return rows | {name: rows[name].astype(np.int64) for name in fields if _is_whole(rows[name], fields[name])}


def _is_whole(values: NDArray[Any], field: Layer) -> bool:
    return field.scale == "categorical" or bool(len(values) and values.max() > 1 and not (values % 1).any())
