"""Tables as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from numpy.typing import NDArray

from workbench.files import PathLike, open_afresh, replacing, writing
from workbench.seeds import spreadsheet_safe

_ROWS_AT_ONCE = 10_000


def _field(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return spreadsheet_safe(value) if isinstance(value, str) else str(value)


def _lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_field, row) for row in rows)
    return text.getvalue().encode()


def write_csv(path: PathLike, table: Mapping[str, NDArray[Any]]) -> None:
    write_csv_in_parts(path, table, [table])


def write_csv_in_parts(path: PathLike, header: Iterable[str], parts: Iterable[Mapping[str, NDArray[Any]]]) -> None:
    """For a table that is too large to hold at once. Each part has the header's columns, in order."""
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write(_lines([header]))
        for table in parts:
            for first in range(0, len(next(iter(table.values()))), _ROWS_AT_ONCE):
                columns = (column[first : first + _ROWS_AT_ONCE].tolist() for column in table.values())
                file.write(_lines(zip(*columns, strict=True)))


class GrowingCsv:
    """A CSV that holds whole rows at every moment, however the program ends."""

    def __init__(self, path: PathLike, header: Iterable[str]) -> None:
        self._path, self._length = path, 0
        with writing(path):
            self._file = open_afresh(path)
        self.add([header])

    def add(self, rows: Iterable[Iterable[object]]) -> None:
        data, written = _lines(rows), 0
        with writing(self._path):
            try:
                while written < len(data):
                    written += self._file.write(data[written:])
            except OSError:
                with suppress(OSError):
                    self._file.truncate(self._length)
                raise
        self._length += written

    def close(self) -> None:
        self._file.close()
