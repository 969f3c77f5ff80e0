"""What defines an organism: its grid, its constants, its genome, its first cells and how it is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from workbench.errors import InputError
from workbench.models.morphogenesis.coordinates import tiles_of
from workbench.models.morphogenesis.entries import Colouring, ListName, PaletteCell, Shown, StartingCell, View
from workbench.models.morphogenesis.genome import (
    AMOUNT_BITS,
    LAST_ID,
    NOUNS,
    amount,
    amounts,
    check_genome,
    check_references,
    genome_of,
    names_in,
    reference,
    references_of_cells,
    share,
)
from workbench.sdk.columns import grouped, sides
from workbench.sdk.field_values import parse_record
from workbench.sdk.fields import Choice, Colour, Document, Field, Named, Real, Text, Values, Whole, by_name, listed

LONGEST_SIDE = 2048
_FARTHEST = 10 * LONGEST_SIDE

NONE = -1
"""In a view, in place of an id."""
COLOURINGS: tuple[Colouring, ...] = get_args(Colouring)
SHOWN_LISTS: dict[Shown, ListName] = {
    "red": "morphogens",
    "green": "morphogens",
    "blue": "morphogens",
    "grey": "morphogens",
    "gene": "genes",
    "condition": "conditions",
}
"""The keys of a view that hold an id, and what that is the id of."""


def _shown(name: Shown, list_name: ListName) -> Named:
    def names(parameters: Values) -> dict[int, str]:
        return {NONE: "none", **names_in(genome_of(parameters), list_name)}

    return Named(name, NONE, f"The {NOUNS[list_name]} to show.", NONE, LAST_ID, names)


VIEW: dict[str, Field] = by_name(
    Choice("colouring", "type", "What colours the cells at first.", COLOURINGS),
    *(_shown(name, list_name) for name, list_name in SHOWN_LISTS.items()),
    Real("amplifier", 1, "A colour is full at the ceiling divided by this.", 0, 1_000_000),
    Colour("active", "#f0e442", "Of a cell in which the gene is active."),
    Colour("inactive", "#20242b", "Of a cell in which it is not."),
    Colour("met", "#56e9b4", "Of a cell in which the condition is true."),
    Colour("unmet", "#20242b", "Of a cell in which it is not."),
)

_CELL = (reference("type", "types", "Its type."), amounts(amount("a concentration", 0, "What it holds.")))
STARTING_CELL = by_name(*(Whole(axis, 0, "", -_FARTHEST, _FARTHEST) for axis in "qr"), *_CELL)
PALETTE_CELL = by_name(Text("name", "", "What the brush calls it."), *_CELL)


def _cell_list(name: str, noun: str, most: int, fields: Mapping[str, Field], help: str) -> Document:
    return listed(name, noun, most, lambda cell: parse_record("key", fields, cell), help)


_DIVIDING = {
    "morphogens": [{"id": 0, "name": "Fuel", "diffusion": 0, "decay": 0}],
    "types": [{"id": 0, "name": "Stem"}],
    "conditions": [{"id": 0, "name": "Fed", "morphogen": 0, "threshold": 0.5}],
    "actions": [{"id": 0, "name": "Split"}],
    "genes": [{"id": 0, "name": "Grow", "activators": [0], "actions": [0]}],
}
_CELLS = _cell_list(
    "cells", "cell", 1_000_000, STARTING_CELL, "The cells that a new world starts with, each at its q and r."
)

PARAMETERS: dict[str, Field] = by_name(
    *grouped("Grid", *sides(160, LONGEST_SIDE), live=False),
    *grouped(
        "Morphogens",
        amount(
            "max_concentration",
            100,
            "The highest concentration that a cell can hold (the ceiling, M).",
            2**-AMOUNT_BITS,
        ),
        Whole("diffusion_steps", 3, "How many times morphogens diffuse in each step (S).", 0, 1000),
        amount(
            "diffusion_threshold",
            0.1,
            "Nothing diffuses across a smaller difference than this, and a concentration this low decays to 0 (T).",
        ),
        share("diffusion_factor", 1, "The diffusion of every morphogen is multiplied by this (G)."),
        live=True,
    ),
    *grouped(
        "Design",
        Document(
            "genome",
            _DIVIDING,
            "The genome that all cells share. By default, a cell divides while it has fuel.",
            "a genome",
            check_genome,
        ),
        replace(_CELLS, default=[{"type": 0, "amounts": {"0": 100}}]),
        _cell_list("palette", "palette cell", 1000, PALETTE_CELL, "Named cells for the brush."),
        Document(
            "view",
            {},
            "Which morphogens colour the cells, and how brightly.",
            "a table",
            lambda given: parse_record("key of view", VIEW, given),
        ),
        live=True,
    ),
)


def starting_cells_of(parameters: Values) -> Sequence[StartingCell]:
    """The starting cells among a world's checked parameters."""
    cells: Sequence[StartingCell] = parameters["cells"]
    return cells


def palette_of(parameters: Values) -> Sequence[PaletteCell]:
    """The palette among a world's checked parameters."""
    palette: Sequence[PaletteCell] = parameters["palette"]
    return palette


def view_of(parameters: Values) -> View:
    """The colourings' settings among a world's checked parameters."""
    view: View = parameters["view"]
    return view


def check_parameters(parameters: Values) -> None:
    """Raises InputError for cells that do not fit the grid, and for references to what the genome lacks."""
    genome = genome_of(parameters)
    cells = starting_cells_of(parameters)
    if len(np.unique(tiles_of(cells, parameters))) < len(cells):
        raise InputError("two starting cells have one place")
    check_references(genome, references_of_cells("a starting cell", cells))
    check_references(genome, references_of_cells("a cell of the palette", palette_of(parameters)))
    for name, list_name in SHOWN_LISTS.items():
        identity = view_of(parameters)[name]
        if identity != NONE and identity not in names_in(genome, list_name):
            raise InputError(f"the view's {name} is the {NOUNS[list_name]} with id {identity}, which does not exist")
