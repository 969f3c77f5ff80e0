"""Runs a sweep's runs in batches, and gives a row for each as it ends."""

import functools
import math
from array import array
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from workbench.analysis.looks import Looks
from workbench.analysis.plans import Plan
from workbench.device.device import Device
from workbench.errors import WorkbenchError
from workbench.measures.definitions import take_measures
from workbench.runs.batch import Batch
from workbench.runs.scenario import Scenario
from workbench.sdk.declarations import Statistics


class Row(TypedDict):
    """How one run of a sweep ended."""

    run: int
    status: str
    """One of STATUSES."""
    tick: int | None
    digest: str | None
    measures: Statistics
    """Its last statistics and measures, with the watched one's `peak` and `booms`. A failed run has none."""
    looks: Looks | None
    """Only on its way to the folder, which keeps them in a file of their own."""
    notice: str | None
    """The first that it gave, as of a scheduled edit that was left out or a value that saturated."""
    error: str | None
    rules_version: int | None
    format_version: int | None
    """Of the line in a folder's journal. Version 0.2.0 wrote none."""


def row_from_json(line: Mapping[str, Any], measures: Iterable[str]) -> Row:
    """From a line of the journal, in which the measures stand beside the rest."""
    return Row(
        run=int(line["run"]),
        status=line["status"],
        tick=line.get("tick"),
        digest=line.get("digest"),
        measures={name: line[name] for name in measures if name in line and name != "tick"},
        looks=None,
        notice=line.get("notice"),
        error=line.get("error"),
        rules_version=line.get("rules_version"),
        format_version=line.get("format_version"),
    )


def row_to_json(row: Row) -> dict[str, object]:
    facts = {name: value for name, value in row.items() if name not in ("measures", "looks") and value is not None}
    return facts | row["measures"]


Rows = Generator[Row | None, None, None]
"""None only says that the work goes on, and lets the caller stop it."""

STATUSES = ("finished", "stopped", "extinct", "failed")

_FALL, _RISE, _LEAST_BOOM = 2 / 3, 3 / 2, 1 / 10
_MOST_VALUES_IN_A_BATCH = 2**25
"""The looks of a batch's runs stay in memory until each ends."""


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
    """Runs of one size and one schedule, up to this many tiles together, and in at least so many batches.

    Schedules differ between treatments, and where an edit has been given a factor's value.
    """

    @functools.cache
    def kind_of(group: int) -> tuple[int, int, str]:
        world = plan.history_of(group * plan.replicates).scenario
        own = "" if world.schedule == plan.scenario.schedule else repr(world.schedule)
        return world.parameters["width"], world.parameters["height"], own

    most = _MOST_VALUES_IN_A_BATCH // ((plan.steps // plan.every + 2) * (len(plan.sampled) + 1))
    alike: dict[tuple[int, int, str], list[int]] = {}
    for run in runs:
        alike.setdefault(kind_of(run // plan.replicates), []).append(run)
    for (width, height, _), members in alike.items():
        together = max(1, min(tiles // (width * height), len(members) // least, most))
        yield from (members[first : first + together] for first in range(0, len(members), together))


def may_be_refilled(scenario: Scenario, tick: int, last_tick: int) -> bool:
    """Whether an edit that could bring cells to an empty world is still to come."""
    model = scenario.model
    for scheduled in scenario.schedule:
        kind, due = model.edits.get(scheduled.data["kind"]), scheduled.next_from(tick + 1)
        # Only a model with a family tree says which of its edits can make cells.
        if kind and (kind.genetic or model.genealogy is None) and due is not None and due <= last_tick:
            return True
    return False


def failure(run: int, problem: str) -> Row:
    return row_from_json({"run": run, "status": "failed", "error": " ".join(problem.split())[:500]}, ())


class _Watch:
    """Looks at one run from time to time, and makes its row."""

    def __init__(self, plan: Plan, run: int) -> None:
        self._plan, self.run, self._booms = plan, run, Booms()
        self._notice: str | None = None
        self._names = ("tick", *plan.sampled)
        self._seen = array("d")
        self._was_populated = False
        self._extinction: Row | None = None
        """How it died out. That is how it ends, unless a scheduled edit refills the world."""

    def look(self, batch: Batch, world: int, values: Statistics) -> Row | None:
        """Gives the row, if the run has ended."""
        plan, is_last = self._plan, batch.tick == self._plan.last_tick
        if plan.measures:
            values = values | take_measures(plan.expressions, batch.world(world))
        self._seen.append(batch.tick)
        self._seen.extend(math.nan if value is None else value for value in map(values.get, plan.sampled))
        self._notice = self._notice or batch.first_notices.get(world)
        if (watched := values.get(plan.watch)) is not None:
            self._booms.see(watched)
        population = values[batch.model.cells.population] if batch.model.cells else None
        if population:
            self._was_populated, self._extinction = True, None
        # A world that is filled by a scheduled edit is not extinct before that.
        if population == 0 and (self._was_populated or is_last):
            self._extinction = self._extinction or self._row("extinct", batch, world, values)
            may_go_on = may_be_refilled(batch.histories[world].scenario, batch.tick, plan.last_tick)
            return None if may_go_on and not plan.stops_at(values) else self._extinction
        if plan.stops_at(values):
            return self._row("stopped", batch, world, values)
        return self._row("finished", batch, world, values) if is_last else None

    def _row(self, status: str, batch: Batch, world: int, values: Statistics) -> Row:
        peak = self._booms.highest if self._booms.highest > -math.inf else None
        return Row(
            run=self.run,
            status=status,
            tick=batch.tick,
            digest=batch.state(world).digest(),
            measures={"peak": peak, "booms": self._booms.count, **values},
            looks=Looks(self._names, np.array(self._seen).reshape(-1, len(self._names)).T),
            notice=self._notice,
            error=None,
            rules_version=None,
            format_version=None,
        )


def _run_together(plan: Plan, runs: Sequence[int], device: Device) -> Rows:
    starts = [plan.worlds.start.keyframe] * len(runs) if plan.worlds.start else None
    batch = Batch(device, [plan.history_of(run) for run in runs], starts)
    watches = {world: _Watch(plan, run) for world, run in enumerate(runs)}
    while True:
        yield None
        statistics = batch.statistics()
        for world, watch in list(watches.items()):
            if row := watch.look(batch, world, statistics[world]):
                del watches[world]
                yield row
        if not watches:
            return
        if 2 * len(watches) <= len(batch.histories):
            batch = Batch(device, [batch.histories[world] for world in watches], list(map(batch.keyframe, watches)))
            watches = dict(enumerate(watches.values()))
        yield from batch.advance(min(plan.last_tick, batch.tick + plan.every))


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
