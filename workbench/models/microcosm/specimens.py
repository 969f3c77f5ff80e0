"""How a specimen of Microcosm is summed up, and posed for its picture."""

from collections import Counter
from dataclasses import replace

import numpy as np

from workbench.device.device import Device
from workbench.models.microcosm.engine import MicrocosmEngine
from workbench.models.microcosm.genesis import create
from workbench.models.microcosm.parameters import PARAMETERS, SOUP
from workbench.sdk.declarations import Noun
from workbench.sdk.edit import Edit
from workbench.sdk.field_values import defaults
from workbench.sdk.heredity import Specimen
from workbench.sdk.specimens import Specimens
from workbench.sdk.state import State

_SIDE = 8
_BARE = {
    "width": _SIDE,
    "height": _SIDE,
    "initial_cells": 0,
    "base_enval": 0,
    **{f"initial_{kind.lower()}": 0 for kind in SOUP},
}


def _summary(specimen: Specimen) -> str:
    counts = Counter(enzyme["enzyme_type"] for enzyme in specimen["enzymes"])
    return ", ".join(Noun(kind, f"{kind}s").counted(count) for kind, count in counts.items())


def _pose(specimen: Specimen, device: Device) -> State:
    """Just placed, in a world with no molecules. Its enzymes show as organelles, and its arms as spikes and a wall."""
    bare = create("", defaults(PARAMETERS.values()) | _BARE)
    engine = MicrocosmEngine(device, [bare])
    middle = np.array([_SIDE // 2 * _SIDE + _SIDE // 2], np.int32)
    engine.apply(0, Edit("place_specimen", {"specimen": specimen, "density": 1}, middle, (_SIDE, _SIDE)), 1)
    return replace(bare, edits=1, tables=engine.tables(0))


SPECIMENS = Specimens(summary=_summary, pose=_pose)
