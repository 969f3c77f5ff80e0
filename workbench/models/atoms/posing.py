"""A specimen of atoms by itself, for its picture."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.device.device import Device
from workbench.models.atoms.edits import put
from workbench.models.atoms.genesis import create
from workbench.models.atoms.parameters import LONGEST_SIDE, PARAMETERS
from workbench.models.atoms.specimens import Atom, Specimen, check_specimen
from workbench.sdk.edit_kinds import Draft
from workbench.sdk.field_values import defaults
from workbench.sdk.state import State

_MARGIN = 10
_BARE = {"maxwell": False, "patches_min": 0, "patches_max": 0, "rules": []}


def _in_the_middles_of_cells(specimen: Specimen) -> Specimen:
    """The picture frames whole cells, and would cut a molecule that was kept on its way between two."""
    first = specimen["atoms"][0]
    east, north = first["x"] % 1, first["y"] % 1
    atoms: list[Atom] = [{**atom, "x": atom["x"] - east, "y": atom["y"] - north} for atom in specimen["atoms"]]
    return {**specimen, "atoms": atoms}


def pose(specimen: Mapping[str, Any], _: Device) -> State:
    """At rest in the middle of a world that is a little larger than it."""
    span = max(float(np.ptp([atom[axis] for atom in specimen["atoms"]])) for axis in "xy")
    side = min(math.ceil(span) + _MARGIN, LONGEST_SIDE)
    parameters = defaults(PARAMETERS.values()) | _BARE | {"width": side, "height": side}
    tables = dict(create("", parameters).tables)
    draft = Draft(tables, np.empty(0, np.int32), "", parameters, tick=0, number=1)
    put(draft, _in_the_middles_of_cells(check_specimen(specimen)), side / 2, side / 2)
    return State("", parameters, tick=0, edits=1, tables=tables)
