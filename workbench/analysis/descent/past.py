"""What both ways of tracing share: replays of the branch that led to a tick, and a pedigree that stays small."""

from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.errors import InputError
from workbench.lineage.trees import clade_sums
from workbench.runs.batch import Batch
from workbench.runs.run import Run
from workbench.runs.watching import WatchedBatch, Watcher
from workbench.sdk.columns import NOBODY
from workbench.sdk.engine import DescribesSites, Engine, HasCells
from workbench.sdk.heredity import Ancestor, Specimen
from workbench.sdk.state import Table, joined, row_count, select_rows

Tracing = Generator[float, None, list[Ancestor]]
"""Often yields the share of its work that is done, and returns the line from the founder on."""

_ROWS_BEFORE_PRUNING = 100_000


class Past:
    """It copies what it needs of the run, which can then go its own way."""

    def __init__(self, run: Run) -> None:
        self.model, self.present = run.model, run.saved().present
        branch = run.history.branch
        self._history = run.history.ending_at(self.present)
        self._origin = run.history.keyframe_before(branch, branch.start) if branch.rules_change else None
        self.first_tick, self.tick = branch.start, run.tick

    def replay(self, device: Device, watcher: Watcher) -> Batch:
        """A world at the first tick, which follows the branch's edits as it is stepped."""
        return WatchedBatch(device, [self._history.copy()], [self._origin] if self._origin else None, watcher)

    def share_done(self, batch: Batch) -> float:
        return (batch.tick - self.first_tick) / max(1, self.tick - self.first_tick)

    def check_arrival(self, batch: Batch) -> None:
        if batch.state(0).digest() != self.present.state.digest():
            raise InputError("a replay of this run does not lead to its present state, so its past cannot be traced")

    def never_lived(self, cell: int) -> InputError:
        noun = self.model.cell_noun.one
        return InputError(f"no {noun} with the id {cell} has lived in this branch up to tick {self.tick:,}")


def specimen_of(engine: Engine, cell: int) -> Specimen | None:
    """None if the cell is not alive, or carries no genome."""
    (site,) = HasCells.of(engine).locate(0, np.array([cell], np.int64)).tolist()
    return DescribesSites.of(engine).describe(0, site, cell).specimen if site >= 0 else None


def rows_of(names: NDArray[Any], wanted: NDArray[Any]) -> NDArray[Any]:
    """The row of each wanted name, or NOBODY."""
    order = np.append(np.argsort(names, kind="stable"), NOBODY)
    rows = order[np.searchsorted(names[order[:-1]], wanted)]
    return np.where(np.append(names, NOBODY)[rows] == wanted, rows, NOBODY)


class Pedigree:
    """Rows that each have a name and a `parent`'s name, parents first. Those with no living descendant are dropped."""

    def __init__(self, name: str) -> None:
        """`name` is the column that holds the names."""
        self._name = name
        self._pieces: list[Table] = []
        self._rows = self._rows_when_pruned = 0

    def add(self, rows: Table) -> None:
        if row_count(rows):
            self._pieces.append(rows)
            self._rows += row_count(rows)

    @property
    def is_overgrown(self) -> bool:
        return self._rows > 2 * self._rows_when_pruned + _ROWS_BEFORE_PRUNING

    def prune(self, living: NDArray[Any]) -> Table | None:
        """Keeps the rows of these names and of their ancestors, and gives them, or None if there never were any."""
        if not self._pieces:
            return None
        table = joined(*self._pieces)
        names = table[self._name]
        kept = select_rows(table, clade_sums(rows_of(names, table["parent"]), np.isin(names, living)) > 0)
        self._pieces = [kept]
        self._rows = self._rows_when_pruned = row_count(kept)
        return kept

    def line_to(self, name: int) -> list[dict[str, int]]:
        """The rows of this name and of its ancestors, earliest first."""
        table = self.prune(np.array([name])) or {}
        columns = [column.tolist() for column in table.values()]
        return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
