"""Claims all of a job's outputs before it starts, so that it cannot fail at its end or destroy anything.

A claim is a pair of hidden files in the outputs' folder: a list of their names, and a lock that the system releases
if the process dies. So it holds between processes, users and machines that share the folder.
"""

from __future__ import annotations

import os
import random
import re
import secrets
import stat
import sys
import time
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from workbench.errors import InputError
from workbench.files import PathLike, real_path, reason, user_path

_CLAIM = ".microcosm-claim-"
_NUMBERED = re.compile(r"(.*)-[0-9]{6,}(\.[^.]*)", re.DOTALL)
_TAKEN = "is being written by another job; wait for it, or choose another name"
_ATTEMPTS = 6
_LONGEST_PAUSE_SECONDS = 0.1

_listings_of_this_process: set[Path] = set()


@dataclass(frozen=True)
class Output:
    path: PathLike
    streamed: bool = False
    """Whether it is written as the job goes, and so may be a pipe or a device."""
    numbered: bool = False
    """Whether it stands for every file that `numbered_path` can make of it."""
    continues: PathLike | None = None
    """The one input that it may be, as when a run is saved over the file that it went on from."""
    may_exist: bool = False
    """Whether the job means to go on with the file if it is there."""


def numbered_path(path: Path, number: int) -> Path:
    return path.with_stem(f"{path.stem}-{number:06}")


def _folded(name: str) -> str:
    return name.casefold() if sys.platform in ("win32", "darwin") else name


def _sequence_name(path: Path) -> str:
    """Stands for all the numbered files of a path. No file has such a name."""
    return _folded(f"{path.stem}/{path.suffix}")


def _sequence_of(name: str) -> str | None:
    """The name of the sequence that a file of this name would belong to."""
    found = _NUMBERED.fullmatch(name)
    return _folded(f"{found[1]}/{found[2]}") if found else None


def numbered_files(path: Path) -> list[Path]:
    """Those of a sequence that exist, whatever gaps it has."""
    try:
        return sorted(file for file in path.parent.iterdir() if _sequence_of(file.name) == _sequence_name(path))
    except OSError:
        return []


def _status(path: PathLike) -> os.stat_result | None:
    """Of the file that any links lead to. None if there is none yet."""
    try:
        return user_path(path).stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot use {path}: {reason(error)}") from error


def _identity(path: PathLike) -> object:
    """Equal for all the names of one file, links and hard links included."""
    status = _status(path)
    return (status.st_dev, status.st_ino) if status and status.st_ino else _folded(str(real_path(path)))


def _files_of(output: Output) -> list[PathLike]:
    return [*numbered_files(user_path(output.path))] if output.numbered else [output.path]


def _check_distinct(outputs: list[Output], inputs: Iterable[PathLike]) -> None:
    read = {_identity(path): path for path in inputs}
    written: dict[object, PathLike] = {}
    for output in outputs:
        own = _identity(output.continues) if output.continues else None
        for path in _files_of(output):
            identity = _identity(path)
            other = written.get(identity) or (read.get(identity) if identity != own else None)
            if other:
                alias = "" if str(other) == str(path) else f" (it is the same file as {other})"
                raise InputError(f"{path} is named for two different things{alias}")
            written[identity] = path


def _is_stream(output: Output) -> bool:
    status = _status(output.path) if output.streamed else None
    return status is not None and not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode)


def _check_replaceable(output: Output, force: bool) -> None:
    for path in _files_of(output):
        if (status := _status(path)) is None:
            continue
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"cannot write {path}: it is a folder")
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        if not force and not output.may_exist:
            raise InputError(f"{path} exists; give --force to overwrite it")
        if not os.access(real_path(path), os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")


def _remove_claim(listing: Path) -> None:
    for path in (listing, listing.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()


def _is_held(listing: Path) -> bool:
    """Clears away a claim whose process has died."""
    try:
        with FileLock(listing.with_suffix(".lock"), timeout=0):
            pass
    except Timeout:
        return True
    except OSError:
        return listing.exists()  # it is another user's, and cannot be tested
    _remove_claim(listing)
    return False


def _first_taken(names: dict[str, PathLike], folder: Path, own: Container[Path]) -> PathLike | None:
    """The first of these outputs in the folder that a living claim holds, other than those listed as `own`."""
    taken: set[str] = set()
    for listing in folder.glob(f"{_CLAIM}*.names"):
        if listing not in own and _is_held(listing):
            with suppress(OSError):
                taken.update(os.fsdecode(listing.read_bytes()).split("\0"))
    sequences = set(map(_sequence_of, taken))
    clashes = (
        path for name, path in names.items() if name in taken or name in sequences or _sequence_of(name) in taken
    )
    return next(clashes, None)


@contextmanager
def _claiming_names(folder: Path, names: dict[str, PathLike]) -> Iterator[None]:
    listing = folder / f"{_CLAIM}{secrets.token_hex(8)}.names"
    lock = FileLock(listing.with_suffix(".lock"), timeout=0, mode=0o666, thread_local=False)
    first = next(iter(names.values()))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {first}: its folder is missing or read-only")
    try:
        try:
            lock.acquire()
            _listings_of_this_process.add(listing)
            # Each job shows its claim before it looks at the others'. Two that start together see each other, and
            # both step back for a time that differs.
            for _ in range(_ATTEMPTS):
                listing.write_bytes(os.fsencode("\0".join(names)))
                if (taken := _first_taken(names, folder, [listing])) is None:
                    break
                listing.unlink()
                time.sleep(random.SystemRandom().uniform(0, _LONGEST_PAUSE_SECONDS))
            else:
                raise InputError(f"{taken} {_TAKEN}")
        except OSError as error:
            raise InputError(f"cannot write {first}: {reason(error)}") from error
        yield
    finally:
        lock.release()
        _remove_claim(listing)
        _listings_of_this_process.discard(listing)


def refuse_if_claimed_elsewhere(path: PathLike) -> None:
    """For a file that is written in one step. Another process's job would later write over it."""
    target = real_path(path)
    if _first_taken({_folded(target.name): path}, target.parent, _listings_of_this_process):
        raise InputError(f"{path} {_TAKEN}")


@contextmanager
def claiming(
    outputs: Iterable[Output | PathLike | None], inputs: Iterable[PathLike | None] = (), *, force: bool = False
) -> Iterator[None]:
    """Keeps these outputs for the caller until the block ends. Any None among the files is passed over.

    Raises InputError, with nothing changed, for one that could not be written, that is also an input or another
    output, that another job has claimed, or that exists while `force` is false.
    """
    wanted = [output if isinstance(output, Output) else Output(output) for output in outputs if output]
    _check_distinct(wanted, filter(None, inputs))
    files = [output for output in wanted if not _is_stream(output)]
    folders: dict[Path, dict[str, PathLike]] = defaultdict(dict)
    for output in files:
        _check_replaceable(output, force=True)
        if output.numbered:
            path = Path(output.path)
            _status(numbered_path(path, 0))  # refuses a name that is too long
            folders[real_path(path.parent)][_sequence_name(path)] = path
        else:
            target = real_path(output.path)
            folders[target.parent][_folded(target.name)] = output.path
    with ExitStack() as claims:
        for folder, names in sorted(folders.items()):
            claims.enter_context(_claiming_names(folder, names))
        # Only now is it certain that no other job is about to make them.
        for output in files:
            _check_replaceable(output, force)
        yield
