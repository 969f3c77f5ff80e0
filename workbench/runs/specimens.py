"""Taking a specimen from a world, and the user's library of them: a JSON file for each, named as the user named it."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.errors import InputError, unknown
from workbench.files import PathLike, parse_json, read_text, write_text
from workbench.folders import user_folder
from workbench.libraries import NamedFiles
from workbench.models.registry import DEFAULT_MODEL, model_named
from workbench.runs.drawing import drawing
from workbench.runs.specimen_files import SPECIMEN as SPECIMEN
from workbench.runs.specimen_files import Described, described, file_text, read_described, shipped
from workbench.runs.specimen_files import has_specimens as has_specimens
from workbench.runs.specimen_files import placing_edit as placing_edit
from workbench.runs.specimen_files import read_specimen as read_specimen
from workbench.sdk.columns import ID
from workbench.sdk.engine import DescribesSites, Engine, HasCells
from workbench.sdk.model import Model
from workbench.sdk.state import State

if TYPE_CHECKING:
    from PIL.Image import Image


def specimen_in(model: Model, engine: Engine, read_state: Callable[[], State], cells: object) -> dict[str, Any]:
    """Of the living cell with this id in an engine's first world, or of several if the model can gather them.

    Raises InputError if there is none to give.
    """
    placing_edit(model)
    noun, gather = model.cell_noun, model.specimens.gather
    given = cells if gather and isinstance(cells, Iterable) and not isinstance(cells, str) else [cells]
    ids = sorted({ID.parse(cell) for cell in given})
    if not ids:
        raise InputError(f"a specimen needs at least one {noun.one}")
    sites = HasCells.of(engine).locate(0, np.array(ids, np.int64)).tolist()
    if -1 in sites:
        raise InputError(f"no living {noun.one} has the id {ids[sites.index(-1)]}")
    if gather:
        return copy.deepcopy(dict(gather(read_state(), ids)))
    if (specimen := DescribesSites.of(engine).describe(0, sites[0], ids[0]).specimen) is None:
        raise InputError(f"{noun.one} {ids[0]} carries no genome")
    return copy.deepcopy(dict(specimen))


class Library(NamedFiles):
    """The specimens of one model, in the user's data folder. Get it with `workbench.specimens`."""

    def __init__(self, model: Model) -> None:
        super().__init__(user_folder("specimens") / model.name, ".json", "specimen")
        self.model = model

    def __repr__(self) -> str:
        return f"<specimens of {self.model.title}: {', '.join(self.names()) or 'none'}>"

    def stock(self) -> None:
        """Gives a library that has never been used the model's examples."""
        if not self.folder.exists():
            for name, path in shipped(self.model).items():
                self.add_text(name, path.read_text("utf-8"))

    def _known(self, name: str) -> str:
        if not isinstance(name, str) or self.path(name).parent != self.folder or not os.path.lexists(self.path(name)):
            raise unknown("specimen", name, self.names())
        return name

    def read(self, name: str) -> Any:
        """The specimen, as data that an edit can place and a contest can take."""
        return read_specimen(self.model, self.path(self._known(name)))

    @cached_property
    def _examples(self) -> list[Described]:
        return [read_described(self.model, path) for path in shipped(self.model).values()]

    def entry(self, name: str) -> Described:
        """A copy of a shipped specimen that was never described has the shipped one's description."""
        own = read_described(self.model, self.path(self._known(name)))
        if own.description is not None:
            return own
        return next((example for example in self._examples if example.specimen == own.specimen), own)

    def description(self, name: str) -> str:
        return self.entry(name).description or ""

    def describe(self, name: str, description: str) -> None:
        """Replaces the specimen's description. The rest of its file stays as it was given."""
        self.read(name)
        text = file_text(parse_json(read_text(self.path(name))), "" if description is None else description)
        write_text(self.path(name), text)

    def add(self, name: str, specimen: Mapping[str, Any], description: str | None = None) -> None:
        """Keeps a specimen under a name that no other has."""
        checked = described(self.model, specimen)
        self.add_text(name, file_text(checked.specimen, checked.description if description is None else description))

    def rename(self, old: str, new: str) -> None:
        super().rename(self._known(old), new)

    def remove(self, name: str) -> None:
        super().remove(self._known(name))

    def export(self, name: str, path: PathLike) -> None:
        """Writes the specimen with its description as a file, which `add_file` and a scenario can read."""
        write_text(path, file_text(*self.entry(name)))

    def add_file(self, name: str, path: PathLike) -> None:
        """Keeps the specimen in a file, with its description."""
        self.add(name, *read_described(self.model, path))

    def picture(self, specimen: str | Mapping[str, Any], size: int = 256) -> Image:
        """The specimen of this name, or this data, as a square Pillow image. It needs OpenGL, but no display."""
        data = self.read(specimen) if isinstance(specimen, str) else described(self.model, specimen).specimen
        picture: Image = drawing().specimen_picture(self.model, data, size)
        return picture


def specimens(model: str = DEFAULT_MODEL) -> Library:
    """Your library of a model's specimens, which is the one that the window's Specimens panel shows."""
    library = Library(model_named(model))
    placing_edit(library.model)
    library.stock()
    return library
