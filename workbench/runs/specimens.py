"""The user's library of cells: a JSON file for each, named as the user named it."""

import copy
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.errors import InputError, within
from workbench.files import PathLike, parse_json, read_text
from workbench.folders import user_folder
from workbench.libraries import NamedFiles
from workbench.sdk.columns import ID
from workbench.sdk.edit_kinds import EditKind
from workbench.sdk.engine import DescribesSites, Engine, HasCells
from workbench.sdk.model import Model

SPECIMEN = "specimen"
"""The name of the argument through which an edit takes one."""


def has_specimens(model: Model) -> bool:
    """Whether some edit of the model places one."""
    return any(SPECIMEN in kind.arguments for kind in model.edits.values())


def placing_edit(model: Model) -> EditKind:
    """The first edit that takes a specimen. The model must have one."""
    return next(kind for kind in model.edits.values() if SPECIMEN in kind.arguments)


def specimen_in(model: Model, engine: Engine, cell: object) -> dict[str, Any]:
    """Of the living cell with this id in an engine's first world. Raises InputError if there is none to give."""
    if not has_specimens(model):
        raise InputError(f"the model {model.name} has no specimens")
    number, noun = ID.parse(cell), model.cell_noun.one
    (site,) = HasCells.of(engine).locate(0, np.array([number], np.int64)).tolist()
    if site < 0:
        raise InputError(f"no living {noun} has the id {number}")
    if (specimen := DescribesSites.of(engine).describe(0, site, number).specimen) is None:
        raise InputError(f"{noun} {number} carries no genome")
    return copy.deepcopy(dict(specimen))


def read_specimen(model: Model, path: PathLike) -> Any:
    """The checked specimen that a JSON file holds."""
    with within(path):
        return placing_edit(model).arguments[SPECIMEN].parse(parse_json(read_text(path)))


class Library(NamedFiles):
    """The specimens of one model, in the user's data folder."""

    def __init__(self, model: Model) -> None:
        super().__init__(user_folder("specimens") / model.name, ".json", "specimen")
        self._model = model

    def stock(self) -> None:
        """Gives a library that has never been used the model's examples."""
        if not self.folder.exists():
            for example in sorted(self._model.home.specimens.glob("*.json")):
                self.add(example.name.removesuffix(".json").capitalize(), parse_json(example.read_text("utf-8")))

    def read(self, name: str) -> Any:
        return read_specimen(self._model, self.path(name))

    def add(self, name: str, specimen: Mapping[str, Any]) -> None:
        self.add_text(name, json.dumps(specimen, indent=2) + "\n")
