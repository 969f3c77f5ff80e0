"""Finds the tiles on which two states of a world differ."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.state import Table, row_count

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _fingerprints(contents: Sequence[Table], tiles: int) -> NDArray[np.uint64]:
    """For each tile, the sum of a hash of each row that lies on it."""
    sums = np.zeros(tiles, np.uint64)
    for table in contents:
        hashes = np.ones(row_count(table), np.uint64)
        for column in table.values():
            hashes = (hashes + column.astype(np.uint64)) * _ODD_MULTIPLIER
            hashes ^= hashes >> 32
        np.add.at(sums, table["tile"], hashes)
    return sums


def changed_tiles(before: Sequence[Table], after: Sequence[Table], tiles: int) -> NDArray[np.bool_]:
    """For each tile, whether it differs between two results of `Genealogy.contents`."""
    return np.asarray(_fingerprints(before, tiles) != _fingerprints(after, tiles))
