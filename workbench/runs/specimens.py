"""The user's library of cells: a JSON file for each, named as the user named it."""

import json
from collections.abc import Mapping
from typing import Any

from workbench.errors import within
from workbench.files import PathLike, parse_json, read_text
from workbench.folders import user_folder
from workbench.libraries import NamedFiles
from workbench.sdk.edit_kinds import EditKind
from workbench.sdk.model import Model

SPECIMEN = "specimen"
"""The name of the argument through which an edit takes one."""


def has_specimens(model: Model) -> bool:
    """Whether some edit of the model places one."""
    return any(SPECIMEN in kind.arguments for kind in model.edits.values())


def placing_edit(model: Model) -> EditKind:
    """The first edit that takes a specimen. The model must have one."""
    return next(kind for kind in model.edits.values() if SPECIMEN in kind.arguments)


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
