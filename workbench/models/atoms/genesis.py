"""A new world of atoms: a Maxwell molecule among diamonds of food, as in the paper's trials."""

import numpy as np
from numpy.typing import NDArray

from workbench.models.atoms.edits import add_atoms, place_maxwell, vacant
from workbench.models.atoms.tables import TABLES
from workbench.sdk.draws import Draws
from workbench.sdk.edit_kinds import Draft
from workbench.sdk.fields import Values
from workbench.sdk.state import State, blank_table


def _patches(seed: str, count: int, parameters: Values) -> NDArray[np.bool_]:
    """Whether a patch of food covers each cell, indexed [y, x]."""
    width, height = parameters["width"], parameters["height"]
    draws = Draws(seed, 0, np.arange(count))
    radii = draws.between("radius", 1, parameters["patch_radius"] + 1)
    covered = np.zeros((height, width), bool)
    for x, y, radius in zip(draws.between("x", 0, width), draws.between("y", 0, height), radii, strict=True):
        rows = np.arange(max(0, y - radius), min(height, y + radius + 1))
        columns = np.arange(max(0, x - radius), min(width, x + radius + 1))
        covered[np.ix_(rows, columns)] |= abs(rows - y)[:, None] + abs(columns - x) <= radius
    return covered


def create(seed: str, parameters: Values) -> State:
    """The world at tick 0."""
    tables = {name: blank_table(columns, 1 if name == "totals" else 0) for name, columns in TABLES.items()}
    draft = Draft(tables, np.empty(0, np.int32), seed, parameters, tick=0, number=0)
    draws = Draws(seed, 0, np.arange(1))
    if parameters["maxwell"]:
        (x,) = draws.between("gut x", 1, parameters["width"] - 1)
        (y,) = draws.between("gut y", 1, parameters["height"] - 1)
        place_maxwell(draft, x, y)
    (count,) = draws.between("patches", parameters["patches_min"], parameters["patches_max"] + 1)
    add_atoms(draft, vacant(draft, np.flatnonzero(_patches(seed, count, parameters))))
    return State(seed, parameters, tick=0, edits=0, tables=tables)
