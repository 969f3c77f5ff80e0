"""Reading users' text files, and writing files so that a failure loses nothing."""

import io
import operator
import os
import secrets
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import webencodings

from workbench.errors import InputError, OutputError, quoted
from workbench.parsing import parse_json as parse_json
from workbench.parsing import parse_toml as parse_toml

PathLike = str | os.PathLike[str]

LARGEST_TEXT_FILE = 16 * 2**20
_NOT_TEXT = "it is not UTF-8 text; save it with the encoding UTF-8"


def user_path(path: PathLike) -> Path:
    """With ~ and ~name expanded. Where no user has that name, it is the name of a file, as it is to a shell."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise InputError(f"expected the name of a file, not {quoted(path)}")
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path).absolute()


def real_path(path: PathLike) -> Path:
    """Where any links lead. Unlike `Path.resolve`, it leaves a loop of links to fail when it is opened."""
    return Path(os.path.realpath(user_path(path)))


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
        target = real_path(path)
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(target.stat().st_mode):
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


def open_afresh(path: PathLike) -> io.FileIO:
    """An empty, unbuffered file to write as a job goes. Another hard link to the old file keeps what it held."""
    target = user_path(path)
    if target.is_file() and target.stat().st_nlink > 1:
        write_text(target, "")
    return target.open("wb", buffering=0)


def path_to_read(path: PathLike) -> Path:
    """A path that was written on Windows has backslashes, which other systems take for part of a name."""
    given = user_path(path)
    return given if given.exists() else Path(str(given).replace("\\", "/"))


def read_text(path: PathLike, largest: int = LARGEST_TEXT_FILE) -> str:
    """UTF-8, or the UTF-16 that Windows writes, which begins with a mark."""
    try:
        with path_to_read(path).open("rb") as file:
            data = file.read(largest + 1)
        if len(data) > largest:
            raise InputError(f"it is larger than {largest >> 20} MiB")
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except OSError as error:
        if isinstance(error, FileNotFoundError) and Path(f"{user_path(path)}.txt").exists():
            raise InputError(f"{reason(error)}; an editor has added .txt to its name, so remove that") from error
        raise InputError(reason(error)) from error
    except UnicodeDecodeError as error:
        raise InputError(_NOT_TEXT) from error
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    return text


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
    """Of one of our own files, from its `format` and `format_version`, which may be any up to this one."""
    if not isinstance(data, Mapping) or str(data.get("format")) != name:
        raise InputError(otherwise)
    if not 1 <= (found := operator.index(data["format_version"])) <= version:
        raise InputError(f"its format, version {quoted(found)}, needs a newer Microcosm Workbench")
