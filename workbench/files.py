"""Reading users' text files, and writing files so that a failure loses nothing."""

import json
import operator
import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomli

from workbench.errors import InputError, OutputError, quoted

PathLike = str | os.PathLike[str]

LARGEST_TEXT_FILE = 16 * 2**20


def reason(error: OSError) -> str:
    return os.strerror(error.errno) if error.errno else str(error)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {path}: {reason(error)}") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Gives a temporary path to write, which then takes the place of `path` in one step."""
    with writing(path):
        target = Path(path).expanduser().resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        temporary = target.with_name(f".{secrets.token_hex(6)}.part{target.suffix}")
        try:
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, "utf-8")


def read_text(path: PathLike, largest: int = LARGEST_TEXT_FILE) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(largest + 1)
        if len(data) > largest:
            raise InputError(f"it is larger than {largest >> 20} MiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(reason(error)) from error
    except UnicodeDecodeError as error:
        raise InputError("it is not UTF-8 text; save it with the encoding UTF-8") from error


def _parse(language: str, parser: Callable[[str], Any], text: str) -> Any:
    try:
        return parser(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid {language}: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quoted(key)} is given twice")
        found[key] = value
    return found


def parse_json(text: str) -> Any:
    return _parse("JSON", json.JSONDecoder(object_pairs_hook=_without_repeats).decode, text)


def parse_toml(text: str) -> Any:
    return _parse("TOML", tomli.loads, text)


@contextmanager
def refusing_damage() -> Iterator[None]:
    """For reading our own files, in which anything unexpected means damage."""
    try:
        yield
    except InputError:
        raise
    except (OSError, LookupError, TypeError, ValueError, AttributeError, RuntimeError, OverflowError) as error:
        raise InputError("the file is cut off or damaged") from error


def check_format(data: object, name: str, version: int, otherwise: str) -> None:
    """Of one of our own files, from its `format` and `format_version`."""
    if not isinstance(data, Mapping) or str(data.get("format")) != name:
        raise InputError(otherwise)
    if (found := operator.index(data["format_version"])) != version:
        raise InputError(f"its format, version {quoted(found)}, needs a newer Microcosm Workbench")
