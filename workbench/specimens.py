"""The user's library of cells: a JSON file for each, named as the user named it."""

import json
import re
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from workbench.errors import InputError, quoted, within
from workbench.files import PathLike, parse_json, read_text, write_text, writing
from workbench.folders import user_folder
from workbench.models.contract import EditKind, Model

SPECIMEN = "specimen"
"""The name of the argument through which an edit takes one."""

_LONGEST_NAME = 60
_UNFIT_FOR_A_FILE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.')


def placing_edit(model: Model) -> EditKind:
    return next(kind for kind in model.edits.values() if SPECIMEN in kind.arguments)


def read_specimen(model: Model, path: PathLike) -> Any:
    with within(path):
        return placing_edit(model).arguments[SPECIMEN].parse(parse_json(read_text(path)))


class Library:
    def __init__(self, model: Model) -> None:
        self._model, self.folder = model, user_folder("specimens") / model.name

    def stock(self) -> None:
        """Gives a library that has never been used the model's examples."""
        if not self.folder.exists():
            for example in (files("workbench.resources") / "specimens" / self._model.name).iterdir():
                self.add(example.name.removesuffix(".json").capitalize(), parse_json(example.read_text("utf-8")))

    def names(self) -> list[str]:
        return sorted((path.stem for path in self.folder.glob("[!.]*.json")), key=str.casefold)

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def _new_path(self, name: str) -> Path:
        if not name.strip() or len(name) > _LONGEST_NAME or _UNFIT_FOR_A_FILE.search(name):
            raise InputError(f'a name has 1 to {_LONGEST_NAME} characters, no dot first and none of < > : " / \\ | ? *')
        if self.path(name).exists():
            raise InputError(f"there is already a specimen named {quoted(name)}")
        return self.path(name)

    def free_name(self, wanted: str) -> str:
        wanted = _UNFIT_FOR_A_FILE.sub("", wanted)[: _LONGEST_NAME - 6]
        names = (f"{wanted} ({number})" if number > 1 else wanted for number in range(1, len(self.names()) + 2))
        return next(name for name in names if not self.path(name).exists())

    def read(self, name: str) -> Any:
        return read_specimen(self._model, self.path(name))

    def add(self, name: str, specimen: Mapping[str, Any]) -> None:
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        write_text(self._new_path(name), json.dumps(specimen, indent=2) + "\n")

    def rename(self, old: str, new: str) -> None:
        with writing(self.path(old)):
            self.path(old).rename(self._new_path(new))

    def remove(self, name: str) -> None:
        with writing(self.path(name)):
            self.path(name).unlink()
