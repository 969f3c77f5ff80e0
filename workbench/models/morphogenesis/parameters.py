"""What defines an organism: its grid, its constants, its genome and its first cells."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.morphogenesis.genome import (
    AMOUNT_BITS,
    CELL_FIELDS,
    LAST_ID,
    NOUNS,
    amount,
    by_id,
    cell_list,
    check_genome,
    check_references,
    names_in,
    share,
)
from workbench.sdk.columns import grouped, sides
from workbench.sdk.fields import (
    Choice,
    Colour,
    Document,
    Field,
    Named,
    Real,
    Text,
    Values,
    Whole,
    by_name,
    parse_record,
)
from workbench.sdk.lattices import HEXAGONS

LONGEST_SIDE = 2048
NONE = -1
COLOURINGS = ("three morphogens", "one morphogen", "type", "gene", "condition")
_FAR = 10 * LONGEST_SIDE

VIEW_TABLES = {
    **dict.fromkeys(("red", "green", "blue", "grey"), "morphogens"),
    "gene": "genes",
    "condition": "conditions",
}


def _shown(name: str, table: str) -> Named:
    def names(parameters: Values) -> dict[int, str]:
        return {NONE: "none", **names_in(parameters["genome"], table)}

    return Named(name, NONE, f"The {NOUNS[table]} to show.", NONE, LAST_ID, names)


VIEW: dict[str, Field] = by_name(
    Choice("colouring", "type", "What colours the cells at first.", COLOURINGS),
    *(_shown(name, table) for name, table in VIEW_TABLES.items()),
    Real("amplifier", 1, "A colour is full at the ceiling divided by this.", 0, 1_000_000),
    Colour("active", "#f0e442", "Of a cell in which the gene is active."),
    Colour("inactive", "#20242b", "Of a cell in which it is not."),
    Colour("met", "#56e9b4", "Of a cell in which the condition is true."),
    Colour("unmet", "#20242b", "Of a cell in which it is not."),
)

_DIVIDING = {
    "morphogens": [{"id": 0, "name": "Fuel", "diffusion": 0, "decay": 0}],
    "types": [{"id": 0, "name": "Stem"}],
    "conditions": [{"id": 0, "name": "Fed", "morphogen": 0, "threshold": 0.5}],
    "actions": [{"id": 0, "name": "Split"}],
    "genes": [{"id": 0, "name": "Grow", "activators": [0], "actions": [0]}],
}
_STARTING_CELL = by_name(*(Whole(name, 0, "", -_FAR, _FAR) for name in "qr"), *CELL_FIELDS.values())
PALETTE_CELL = by_name(Text("name", "", "What the brush calls it."), *CELL_FIELDS.values())

PARAMETERS: dict[str, Field] = by_name(
    *grouped("Grid", *sides(160, LONGEST_SIDE), live=False),
    *grouped(
        "Morphogens",
        amount("max_concentration", 100, "M, the ceiling of every concentration.", 2**-AMOUNT_BITS),
        Whole("diffusion_steps", 3, "S, the passes of diffusion in a step.", 0, 1000),
        amount("diffusion_threshold", 0.1, "T: a smaller difference does not flow, and no more than this decays to 0."),
        share("diffusion_factor", 1, "G, which scales the diffusion of every morphogen."),
        live=True,
    ),
    *grouped(
        "Design",
        Document("genome", _DIVIDING, "By default a cell divides while it has fuel.", "a genome", check_genome),
        replace(
            cell_list(
                "cells",
                "cell",
                1_000_000,
                "The cells that a new world starts with, each at its q and r.",
                _STARTING_CELL,
            ),
            default=[{"type": 0, "amounts": {"0": 100}}],
        ),
        cell_list("palette", "palette cell", 1000, "Named cells for the brush.", PALETTE_CELL),
        Document(
            "view", {}, "The colourings' settings.", "a table", lambda given: parse_record("key of view", VIEW, given)
        ),
        live=True,
    ),
)


def place_of(q: Any, r: Any, parameters: Values) -> tuple[Any, Any]:
    """The column and row of axial coordinates."""
    x, y = HEXAGONS.origin(parameters["width"], parameters["height"])
    return x + q, y + r + q // 2


def axial(tiles: Any, parameters: Values) -> tuple[Any, Any]:
    (y, x), (x0, y0) = np.divmod(tiles, parameters["width"]), place_of(0, 0, parameters)
    return x - x0, y - y0 - (x - x0) // 2


def starting_tiles(parameters: Values) -> NDArray[np.int64]:
    cells = parameters["cells"]
    q, r = (np.array([cell[axis] for cell in cells], np.int64) for axis in "qr")
    x, y = place_of(q, r, parameters)
    for place in np.flatnonzero((x < 0) | (x >= parameters["width"]) | (y < 0) | (y >= parameters["height"]))[:1]:
        size = f"{parameters['width']} × {parameters['height']}"
        raise InputError(
            f"the starting cell at ({cells[place]['q']}, {cells[place]['r']}) lies outside the {size} grid"
        )
    return np.asarray(y * parameters["width"] + x)


def check_parameters(parameters: Values) -> None:
    tiles = starting_tiles(parameters)
    if len(np.unique(tiles)) < len(tiles):
        raise InputError("two starting cells have one place")
    check_references(parameters["genome"], (("a starting cell", cell) for cell in parameters["cells"]))
    check_references(parameters["genome"], (("a cell of the palette", cell) for cell in parameters["palette"]))
    for name, table in VIEW_TABLES.items():
        if parameters["view"][name] not in (NONE, *by_id(parameters, table)):
            raise InputError(
                f"the view's {name} is the {NOUNS[table]} with id {parameters['view'][name]}, which does not exist"
            )
