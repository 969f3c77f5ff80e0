"""Tells the ids of cells that a branch has had from those that are mistyped.

An id holds the tick of its cell's birth, or the number of the edit that placed it. So a second world need only look
there for each cell that is not alive now.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import closing
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.runs.history import History
from workbench.runs.playhead import Playhead, Progress
from workbench.sdk.columns import ID_PLACED, ID_TICK_SHIFT
from workbench.sdk.engine import ReportsEvents
from workbench.sdk.state import Table

_MOST_NAMED = 5


class Searched(Protocol):
    """What is needed of a `Run`."""

    @property
    def history(self) -> History: ...

    @property
    def playhead(self) -> Playhead: ...

    def locate(self, ids: NDArray[np.int64]) -> NDArray[np.int32]: ...

    def beside(self, number: int, tick: int, progress: Progress | None = None) -> Searched: ...

    def seek(self, tick: int, progress: Progress | None = None) -> Searched: ...

    def listen(self, *, lives: bool = False) -> None: ...

    def take_events(self) -> dict[str, Table]: ...

    def close(self) -> None: ...


def _not_alive(world: Searched, ids: Collection[int]) -> set[int]:
    wanted = np.array(sorted(ids), np.int64)
    return set(wanted[world.locate(wanted) < 0].tolist()) if ids else set()


def _never_born(run: Searched, ids: set[int], progress: Progress | None) -> set[int]:
    branch = run.history.branch
    by_tick: dict[int, set[int]] = {}
    for cell in ids:
        by_tick.setdefault(cell >> ID_TICK_SHIFT, set()).add(cell)
    missing = {cell for cell in ids if not 0 < cell >> ID_TICK_SHIFT <= branch.end}
    # What was born under other rules cannot be replayed, and is taken on trust.
    if not (ticks := sorted(tick for tick in by_tick if branch.start < tick <= branch.end)):
        return missing
    with closing(run.beside(branch.number, ticks[0] - 1, progress)) as scout:
        has_events = isinstance(scout.playhead.batch.engine, ReportsEvents)
        for tick in ticks:
            scout.listen()
            scout.seek(tick - 1, progress)
            scout.listen(lives=has_events)  # A cell may die in the very tick of its birth.
            absent = _not_alive(scout.seek(tick), by_tick[tick])
            for events in scout.take_events().values():
                absent -= set(events.get("cell", np.empty(0)).tolist())
            missing |= absent
    return missing


def _ticks_with_edits(run: Searched) -> Iterator[int]:
    branch, tick = run.history.branch, run.history.branch.start
    while tick <= branch.end:
        yield tick
        scheduled = (one.next_from(tick + 1) for one in run.history.scenario.schedule)
        logged = (entry.tick for entry in branch.log if entry.tick > tick)
        tick = min((due for due in (*scheduled, *logged) if due is not None), default=branch.end + 1)


def _never_placed(run: Searched, ids: set[int], progress: Progress | None) -> set[int]:
    branch = run.history.branch
    if not ids or branch.start:
        return set()
    missing: set[int] = set()
    with closing(run.beside(branch.number, 0, progress)) as scout:
        for tick in _ticks_with_edits(run):
            edits = scout.seek(tick, progress).playhead.batch.headers[0].edits
            placed = {cell for cell in ids if cell >> ID_TICK_SHIFT <= edits}
            missing |= _not_alive(scout, placed)
            if not (ids := ids - placed):
                break
    return missing | ids


def refuse_unknown_cells(run: Searched, ids: Collection[int], progress: Progress | None = None) -> None:
    """Raises InputError, which names them, if the present branch has never had a cell with some of these ids."""
    gone = _not_alive(run, ids)
    placed = {cell for cell in gone if cell & ID_PLACED}
    if unknown := sorted(_never_born(run, gone - placed, progress) | _never_placed(run, placed, progress)):
        named = ", ".join(map(str, unknown[:_MOST_NAMED]))
        others = f" and {len(unknown) - _MOST_NAMED:,} more" if len(unknown) > _MOST_NAMED else ""
        noun = "id" if len(unknown) == 1 else "ids"
        raise InputError(
            f"no {run.history.scenario.model.cell_noun.one} of this branch has had the {noun} {named}{others}"
        )
