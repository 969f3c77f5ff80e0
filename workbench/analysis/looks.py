"""What was seen of each run of a sweep at each look, and the file that keeps it.

The file only grows. For each run it has a line of JSON and then little-endian doubles, column by column, so that one
statistic's curves can be read without the others.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from workbench.errors import within
from workbench.files import refusing_damage, writing
from workbench.sdk.state import Table

_DOUBLE = np.dtype("<f8")
_LONGEST_LINE = 2**20


@dataclass(frozen=True)
class Looks:
    names: tuple[str, ...]
    """Of its columns, of which the first is `tick`."""
    values: NDArray[np.float64]
    """Indexed [column, look], with NaN for a blank."""


@dataclass(frozen=True)
class _Block:
    digest: str
    """Of the run's last state, which ties the block to its row."""
    names: tuple[str, ...]
    looks: int
    offset: int

    @property
    def end(self) -> int:
        return self.offset + len(self.names) * self.looks * _DOUBLE.itemsize


class LookFile:
    def __init__(self, path: Path) -> None:
        """Takes the blocks up to the first that is cut off or damaged. The runs of any others have to be repeated."""
        self.path = path
        self._blocks: dict[int, _Block] = {}
        self._last = _Block("", (), 0, 0)
        if path.exists():
            with within(path), refusing_damage(), path.open("rb") as file:
                self._scan(file, path.stat().st_size)

    def _scan(self, file: BinaryIO, size: int) -> None:
        with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
            while line := file.readline(_LONGEST_LINE):
                header = json.loads(line)
                names = tuple(header["names"]) if "names" in header else self._last.names
                block = _Block(header["digest"], names, int(header["looks"]), file.tell())
                if not block.offset < block.end <= size:
                    return
                self._blocks[int(header["run"])] = self._last = block
                file.seek(block.end)

    def has(self, run: int, digest: str | None) -> bool:
        return run in self._blocks and self._blocks[run].digest == digest

    def add(self, run: int, digest: str, looks: Looks) -> None:
        header: dict[str, object] = {"run": run, "digest": digest, "looks": looks.values.shape[1]}
        names = self._last.names
        if looks.names != names:
            header["names"] = names = looks.names
        with writing(self.path), self.path.open("ab") as file:
            file.truncate(self._last.end)
            offset = self._last.end + file.write(json.dumps(header).encode() + b"\n")
            file.write(looks.values.astype(_DOUBLE).tobytes())
            file.flush()
            os.fsync(file.fileno())
        self._blocks[run] = self._last = _Block(digest, names, looks.values.shape[1], offset)

    def read(self, runs: Iterable[int], names: Sequence[str]) -> Iterator[Table]:
        """These columns of each of these runs in turn. One that a run lacks is blank."""
        if not self._blocks:  # there may be no file
            return
        with within(self.path), refusing_damage(), self.path.open("rb") as file:
            for run in runs:
                block = self._blocks[run]
                places, size = {name: place for place, name in enumerate(block.names)}, block.looks * _DOUBLE.itemsize
                table = {}
                for name in names:
                    if name in places:
                        file.seek(block.offset + places[name] * size)
                        table[name] = np.frombuffer(file.read(size), _DOUBLE, block.looks)
                    else:
                        table[name] = np.full(block.looks, np.nan)
                yield table
