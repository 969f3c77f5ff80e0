"""A specimen's file: the model's own JSON object, with a `description` among its keys."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import InputError, quoted, unknown, within
from workbench.files import PathLike, parse_json, read_text, user_path
from workbench.sdk.edit_kinds import EditKind
from workbench.sdk.model import Model

SPECIMEN = "specimen"
"""The name of the argument through which an edit takes one."""
DESCRIPTION = "description"
LONGEST_DESCRIPTION = 2000

_NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")


class Described(NamedTuple):
    specimen: Any
    """As the model has checked it."""
    description: str | None
    """None if none was ever written."""


def has_specimens(model: Model) -> bool:
    """Whether some edit of the model places one."""
    return any(SPECIMEN in kind.arguments for kind in model.edits.values())


def placing_edit(model: Model) -> EditKind:
    """The first edit that takes a specimen. Raises InputError if the model has none."""
    for kind in model.edits.values():
        if SPECIMEN in kind.arguments:
            return kind
    raise InputError(f"the model {model.name} has no specimens")


def check_description(text: object) -> str:
    if not isinstance(text, str) or _NOT_TEXT.search(text := text.replace("\r\n", "\n")):
        raise InputError(f"a description must be plain text, not {quoted(text)}")
    if len(text) > LONGEST_DESCRIPTION:
        raise InputError(f"a description has at most {LONGEST_DESCRIPTION:,} characters, and this has {len(text):,}")
    return text.strip()


def described(model: Model, contents: object) -> Described:
    """Checks what a file holds, and parts the description from the specimen."""
    field = placing_edit(model).arguments[SPECIMEN]
    if not isinstance(contents, Mapping) or DESCRIPTION not in contents:
        return Described(field.parse(contents), None)
    description = None if contents[DESCRIPTION] is None else check_description(contents[DESCRIPTION])
    with suppress(InputError):  # a plug-in's specimens may have that key of their own
        return Described(field.parse(contents), description)
    return Described(field.parse({key: value for key, value in contents.items() if key != DESCRIPTION}), description)


def read_described(model: Model, path: PathLike) -> Described:
    with within(path):
        return described(model, parse_json(read_text(path)))


def read_specimen(model: Model, path: PathLike) -> Any:
    """The checked specimen that a JSON file holds."""
    return read_described(model, path).specimen


def file_text(specimen: Mapping[str, Any], description: str | None) -> str:
    """The description comes first, and each item of a list has a line, so that people can read it."""
    contents = dict(specimen)
    if description is not None:
        contents.pop(DESCRIPTION, None)
        contents = {DESCRIPTION: check_description(description), **contents}

    def written(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def member(key: str, value: object) -> str:
        if isinstance(value, list) and value:
            return f"  {written(key)}: [\n" + ",\n".join(f"    {written(item)}" for item in value) + "\n  ]"
        return f"  {written(key)}: {written(value)}"

    return "{\n" + ",\n".join(member(key, value) for key, value in contents.items()) + "\n}\n"


def shipped(model: Model) -> dict[str, Path]:
    """The files of the specimens that come with a model, by their names."""
    return {path.stem.capitalize(): path for path in sorted(model.home.specimens.glob("*.json"))}


def given_specimen(model: Model, given: object, folder: Path | None) -> Any:
    """From the data, the name of a shipped specimen, or the path of a .json file. Without a folder none is read.

    The user's library is not searched, so that a scenario means the same on every computer.
    """
    if isinstance(given, Mapping):
        return described(model, given).specimen if DESCRIPTION in given else given
    if folder is None or not isinstance(given, str | os.PathLike):
        return given
    if user_path(given).suffix.lower() == ".json":
        return read_specimen(model, folder / user_path(given))
    if (name := os.fspath(given).capitalize()) not in shipped(model):
        problem = unknown("shipped specimen", os.fspath(given), shipped(model))
        raise InputError(f"{problem} (give one of your own as its data, or as the path of its .json file)")
    return read_specimen(model, shipped(model)[name])
