"""Opens a Cellular Swarm file as a world's parameters."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from workbench.errors import InputError, within
from workbench.files import parse_json, read_text, user_path
from workbench.models.morphogenesis.csim.keys import COLOUR_KEYS, LIST_KEYS, SHOWN_KEYS
from workbench.models.morphogenesis.csim.objects import FileObject, parse_id
from workbench.models.morphogenesis.csim.simulation import SimulationReader
from workbench.models.morphogenesis.entries import Colouring, PaletteCell, Shown, StartingCell, View
from workbench.models.morphogenesis.parameters import COLOURINGS, LONGEST_SIDE, NONE, PARAMETERS, SHOWN_LISTS, VIEW
from workbench.sdk.declarations import Imported
from workbench.sdk.field_values import defaults

_LARGEST_FILE = 128 * 2**20
_MARGIN = 40
"""The sites that are left between the starting cells and the grid's edge."""

_SHOWN_BY: dict[Colouring, tuple[Shown, ...]] = {
    "three morphogens": ("red", "green", "blue"),
    "one morphogen": ("grey",),
    "type": (),
    "gene": ("gene",),
    "condition": ("condition",),
}


def _read_parts(path: Path) -> tuple[FileObject, FileObject]:
    """The simulation, and the settings for showing it."""
    whole = FileObject(parse_json(read_text(path, _LARGEST_FILE)))
    if whole.get("simulationData") is not None:
        return whole.child("simulationData"), whole.child("visualizationData")
    beside = path.with_suffix(".vis.json")
    with within(beside.name):
        return whole, FileObject(parse_json(read_text(beside)) if user_path(beside).exists() else {})


def _view(settings: FileObject, reader: SimulationReader) -> View:
    view = cast(View, defaults(VIEW.values()))
    view["colouring"] = settings.option("visualizationType", COLOURINGS)
    view["amplifier"] = settings.number("amplifier", VIEW["amplifier"])
    for state, key in COLOUR_KEYS.items():
        if settings.get(key):
            view[state] = settings.colour(key)
    for name, key in SHOWN_KEYS.items():
        identity = parse_id(key, settings.get(key, NONE), NONE)
        # An unknown id that the chosen colouring does not use may be a leftover.
        is_used = identity != NONE and name in _SHOWN_BY[view["colouring"]]
        if is_used or reader.has(SHOWN_LISTS[name], identity):
            view[name] = reader.reference(key, identity, SHOWN_LISTS[name])
    return view


def _palette(settings: FileObject, reader: SimulationReader) -> list[PaletteCell]:
    palette: list[PaletteCell] = []
    for place, data in enumerate(settings.sequence("cellPalette"), 1):
        with within(f"cellPalette, entry {place}"):
            pair = FileObject(data)
            palette.append({"name": pair.name("Item2"), **reader.cell(pair.get("Item1"))})
    return palette


def _size(cells: Sequence[StartingCell]) -> dict[str, int]:
    """The original's grid has no end, so ours is made to hold the cells."""
    reaches = {
        "width": max((abs(cell["q"]) for cell in cells), default=0),
        "height": max((abs(cell["r"] + cell["q"] // 2) for cell in cells), default=0),
    }
    return {
        side: min(LONGEST_SIDE, max(PARAMETERS[side].default, 2 * (reach + _MARGIN))) for side, reach in reaches.items()
    }


def read_csim(path: Path) -> Imported:
    """The parameters that the file defines. Raises InputError, naming the entry, for one that cannot be read."""
    simulation, settings = _read_parts(path)
    if all(simulation.get(key) is None for key in ("cells", *LIST_KEYS.values())):
        raise InputError("this is not a Cellular Swarm simulation: it has no cells and no genome")
    reader = SimulationReader(simulation)
    with within("visualizationData"):
        type_colours = settings.child("cellTypeColors")

    def type_colour(identity: int) -> str:
        with within("visualizationData"):
            return type_colours.colour(str(identity))

    genome = reader.genome(type_colour)
    cells = reader.starting_cells()
    with within("visualizationData"):
        view = _view(settings, reader)
        palette = _palette(settings, reader)
    design = {"genome": genome, "cells": cells, "view": view, "palette": palette}
    return Imported({**reader.constants, **_size(cells), **design}, reader.notices)
