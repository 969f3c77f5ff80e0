"""Runs a sweep's runs in batches, and gives a row for each as it ends."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.analysis.plans import Plan
from workbench.device.device import Device
from workbench.errors import WorkbenchError
from workbench.runs.batch import Batch
from workbench.runs.history import History

Row = dict[str, Any]
Rows = Generator[Row | None, None, None]
"""None only says that the work goes on, and lets the caller stop it."""

STATUSES = ("finished", "stopped", "extinct", "failed")

_FALL, _RISE, _LEAST_BOOM = 2 / 3, 3 / 2, 1 / 10


@dataclass
class Booms:
    """A boom is a rise by a half that is followed by a fall by a third. One below a tenth of the highest is noise."""

    count: int = 0
    highest: float = -math.inf
    _peak: float | None = None
    _trough: float = math.inf

    def see(self, value: float) -> None:
        self.highest = max(self.highest, value)
        if self._peak is None:
            self._trough = min(self._trough, value)
            self._peak = value if value > 0 and value >= _RISE * self._trough else None
        elif value <= _FALL * self._peak:
            self.count += self._peak >= _LEAST_BOOM * self.highest
            self._peak, self._trough = None, value
        else:
            self._peak = max(self._peak, value)


def batches(plan: Plan, runs: Iterable[int], tiles: int, least: int = 1) -> Iterator[list[int]]:
    """Runs of one size, up to this many tiles together, and in at least so many batches."""
    by_size: dict[tuple[int, int], list[int]] = {}
    for run in runs:
        values = {**plan.scenario.parameters, **plan.points[run // plan.replicates]}
        by_size.setdefault((int(float(values["width"])), int(float(values["height"]))), []).append(run)
    for (width, height), members in by_size.items():
        together = max(1, min(tiles // (width * height), len(members) // least))
        yield from (members[first : first + together] for first in range(0, len(members), together))


def failure(run: int, problem: str) -> Row:
    return {"run": run, "status": "failed", "error": " ".join(problem.split())[:500]}


def _run_together(plan: Plan, runs: Sequence[int], device: Device) -> Rows:
    batch, booms = Batch(device, [History(plan.scenario_of(run)) for run in runs]), {run: Booms() for run in runs}
    worlds, populated = dict(enumerate(runs)), set[int]()
    notices: dict[int, str] = {}
    while True:
        statistics = batch.statistics()
        for world, run in list(worlds.items()):
            values = statistics[world]
            if world in batch.left_out:
                notices.setdefault(run, batch.left_out[world])
            if (watched := values[plan.watch]) is not None:
                booms[run].see(watched)
            populated |= {run} if values.get("population") else set()
            # A world that is filled by a scheduled edit is not extinct before that.
            extinct = values.get("population") == 0 and (run in populated or batch.tick == plan.steps)
            status = "extinct" if extinct else "stopped" if plan.stops_at(values) else "finished"
            if status != "finished" or batch.tick == plan.steps:
                del worlds[world]
                peak = booms[run].highest if booms[run].highest > -math.inf else None
                summary = {
                    "tick": batch.tick,
                    "digest": batch.state(world).digest(),
                    "peak": peak,
                    "booms": booms[run].count,
                    "notice": notices.get(run),
                }
                yield {"run": run, "status": status, **summary, **values}
        if not worlds:
            return
        if 2 * len(worlds) <= len(batch.histories):
            batch = Batch(device, [batch.histories[world] for world in worlds], list(map(batch.keyframe, worlds)))
            worlds = dict(enumerate(worlds.values()))
        goal = min(plan.steps, batch.tick + plan.every)
        while batch.tick < goal:
            batch.step(min(goal - batch.tick, batch.ticks_per_wait))
            yield None


def run_batch(plan: Plan, runs: Sequence[int], device: Device) -> Rows:
    """If the batch fails, what is left of it runs one at a time, so that a bad run fails alone."""
    left = list(runs)
    try:
        for row in _run_together(plan, runs, device):
            if row:
                left.remove(row["run"])
            yield row
        return
    except (WorkbenchError, MemoryError) as error:
        problem = str(error) or "there is too little free memory"
    for run in left:
        yield from run_batch(plan, [run], device) if len(runs) > 1 else [failure(run, problem)]
