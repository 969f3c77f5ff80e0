"""Changes the measures that a run samples, and recovers their past by replaying."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from workbench.device.device import Device
from workbench.errors import InputError, quoted, unknown
from workbench.measures.definitions import Definition, check_name, checked_measures, take_measures
from workbench.runs.batch import Batch
from workbench.runs.branch import Branch
from workbench.runs.history import History
from workbench.runs.log import parting_tick
from workbench.runs.playhead import Progress
from workbench.runs.retracing import standing_at
from workbench.runs.series import Series
from workbench.runs.statistic_names import statistic_names, worlds_of


def change_measures(batch: Batch, branches: Sequence[Branch], given: object, place: int = 0) -> list[str]:
    """Defines some of a run's measures, or with None removes them, and gives the names of those that it defined.

    `branches` are all that the run can come back to, and `place` is its world's in the batch. Raises InputError with
    nothing changed.
    """
    if not isinstance(given, Mapping):
        raise InputError(f"expected the names of measures with their definitions, not {quoted(given)}")
    history, world = batch.histories[place], batch.world(place)
    new = {name: definition for name, definition in given.items() if definition is not None}
    defined = checked_measures(new, world.model, worlds_of(history.scenario, [world.parameters]))
    for name in (name for name in given if name not in defined):
        check_name(name, statistic_names(history.scenario, [world.parameters]))
        # A file keeps the samples of a function, though not the function.
        if name not in history.measures and name not in history.branch.series.columns():
            raise unknown("measure", name, history.measures)
    present, before = Series(defined), history.measures
    present.add(batch.tick, take_measures(defined, world))
    wanted: dict[str, Definition | None] = {**before, **dict.fromkeys(given), **defined}
    history.measures = {name: definition for name, definition in wanted.items() if definition is not None}
    for branch in branches:
        branch.forget_columns([name for name in given if name not in defined or defined[name] != before.get(name)])
        branch.fill_columns(present if branch is history.branch else Series(defined))
    return list(defined)


def _blank_ticks(branch: Branch, names: Collection[str]) -> list[int]:
    series = branch.series
    columns = series.columns()
    is_blank = np.zeros(len(series), bool)
    for name in names:
        is_blank |= np.isnan(columns[name]) if name in columns else True
    return [tick for tick in series.ticks[is_blank].tolist() if tick >= branch.start]


def measure_the_past(
    history: History, branches: Sequence[Branch], names: Collection[str], device: Device, progress: Progress | None
) -> None:
    """Fills in these measures wherever a sample lacks them. If `progress` stops it, what it has found is kept."""
    done: list[tuple[Branch, Series]] = []
    for branch in sorted(filter(history.can_replay, branches), key=lambda branch: branch is not history.branch):
        wanted, found = _blank_ticks(branch, names), Series(names)
        # A past that branches share is replayed once.
        for other, samples in done:
            found = found.merged(samples.until(parting_tick(other.log, branch.log) - 1))
        ticks = sorted(set(wanted) - set(found.ticks.tolist()))
        taken = Series(names)
        try:
            for batch in standing_at(ticks, branch, history, device, progress):
                values = batch.statistics()[0]
                taken.add(batch.tick, {name: values[name] for name in names})
        finally:
            branch.fill_columns(found.merged(taken))
        done.append((branch, taken))
