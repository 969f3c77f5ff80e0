"""What has happened in a run, in words.

Events are read from the branch's edits, and from its statistics at the model's own spacing. Each depends only on what
came up to its tick. So nothing is stored, and a rewind, a fork, a file and a replay all tell the same story.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.runs.branch import Branch
from workbench.runs.edit_parsing import SET_PARAMETERS, describe_edit
from workbench.runs.playhead import Progress
from workbench.runs.resampling import Resampler
from workbench.runs.run import Run
from workbench.runs.scenario import Scenario
from workbench.runs.series import Series
from workbench.sdk.declarations import Cells
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Values
from workbench.sdk.model import Model
from workbench.sdk.narration import Census, Naming, TurningPoint, Where, departed, newborn
from workbench.sdk.state import LAST_TICK, Table, select_rows

EDIT = "edit"
"""The kind of an event that was made from outside."""

_ROUND_POPULATIONS = [10**power for power in range(2, 8)]
_SMALLEST_SWING = 40
"""A population must be this large for its halving or doubling to be more than chance."""
_USUAL_SPACING = 25
"""For a model that takes no samples of its own."""


@dataclass(frozen=True)
class Event:
    """One line of a chronicle. `workbench.place_of` finds where it happened."""

    tick: int
    """The first sample that showed it, or the very tick of an edit."""
    kind: str
    """ "start", "edit", "growth", "crash", "recovery", or a model's own, such as "first", "sweep" and "extinction"."""
    text: str
    since: int
    """The sample before, at which it had not yet happened. For the start and for an edit, it is the same as `tick`."""
    where: Where | None = field(default=None, compare=False, repr=False)
    naming: Naming | None = field(default=None, compare=False, repr=False)


def chronicle(run: Run, progress: Progress | None = None) -> list[Event]:
    """The events of the present branch from its start to its end, wherever on it the run stands.

    A run that was not sampled at its model's spacing is replayed, and so are the ticks before a sweep or an
    extinction, to name its lineage. `progress` is called on the way.
    """
    return Chronicler(run).read(progress=progress)[0]


def _census(world: Run) -> Census:
    assert world.model.cells is not None
    trait = world.model.cells.lineage.trait
    lineages, counts = np.unique(world.cell_columns([trait])[trait], return_counts=True)
    return dict(zip(lineages.tolist(), counts.tolist(), strict=True))


class Chronicler:
    """Reads one run's chronicle again and again, and replays for a missing sample only once."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._resampler = Resampler(run, run.model.sample_every or _USUAL_SPACING)
        self._resampler.choose({"statistics": Run.statistics})
        self._censuses = Resampler(run, self._resampler.every)
        self._censuses.choose({"lineages": _census})

    def read(self, seconds: float = math.inf, progress: Progress | None = None) -> tuple[list[Event], float]:
        """The events as far as they are known after so many seconds of replaying, and the share of that work done."""
        history, resampler = self._run.history, self._resampler
        branch = history.branch
        series = branch.series
        missing = np.setdiff1d(resampler.ticks_of(branch), series.ticks).astype(int).tolist()
        done = resampler.fill(branch, missing, seconds, progress)
        if done == 1 and history.sample_every and resampler.every % history.sample_every == 0:
            resampler.release()  # The run takes all further samples itself.
        taken, recovered = resampler.values["statistics"], Series([])
        known_until = next((tick - 1 for tick in missing if tick not in taken), branch.end)
        for tick in missing:
            if tick <= known_until:
                recovered.add(tick, taken[tick])
        samples = (series.merged(recovered) if missing else series).until(known_until).columns()
        samples = select_rows(samples, samples["tick"] % resampler.every == 0)
        events = [*_edits(history.scenario, branch), *_sampled_events(history.scenario, branch, samples)]
        if done == 1:
            events, done = self._named(events, seconds, progress)
        return sorted(events, key=lambda event: (event.tick, event.kind != "start")), done

    def _named(self, events: list[Event], seconds: float, progress: Progress | None) -> tuple[list[Event], float]:
        """With their lineages' names, as far as those are known yet. A past under other rules stays without."""
        history = self._run.history
        branch = history.branch
        nameable = [one for one in events if one.naming and one.since >= branch.start and history.can_replay(branch)]
        ticks = sorted({tick for event in nameable for tick in (event.since, event.tick)})
        done = self._censuses.fill(branch, ticks, seconds, progress)
        if done == 1:
            self._censuses.release()
        known = self._censuses.values["lineages"]

        def named(event: Event) -> Event:
            if event.naming and event.since in known and event.tick in known:
                return replace(event, text=event.naming(known[event.since], known[event.tick]))
            return event

        return list(map(named, events)), done


def _edit_event(model: Model, tick: int, edit: Edit, words: str = "{}") -> Event:
    sites = edit.sites
    is_local = sites is not None and len(sites) < math.prod(edit.size)
    where = (lambda _before, _after: np.asarray(sites)) if is_local else None
    return Event(tick, EDIT, words.format(describe_edit(model, edit)), tick, where)


def _edits(scenario: Scenario, branch: Branch) -> Iterator[Event]:
    """What a scenario does at tick 0 is part of the start. An edit that it repeats is told once."""
    for scheduled in scenario.schedule:
        if (tick := scheduled.next_from(1)) is not None and tick <= branch.end:
            words = f"Scheduled every {scheduled.every:,} ticks: {{}}" if scheduled.every else "Scheduled: {}"
            yield _edit_event(scenario.model, tick, scenario.edit_of(scheduled), words)
    for entry in branch.log:
        yield _edit_event(scenario.model, entry.tick, entry.edit)


def _sampled_events(scenario: Scenario, branch: Branch, samples: Table) -> Iterator[Event]:
    model, ticks = scenario.model, samples["tick"].astype(int)
    if not len(ticks):
        return

    def event(sample: int, kind: str, text: str, where: Where | None, naming: Naming | None = None) -> Event:
        return Event(int(ticks[sample]), kind, text, int(ticks[max(0, sample - 1)]), where, naming)

    @cache
    def crossings(point: TurningPoint) -> list[int]:
        return _crossings(point, samples[point.statistic]) if point.statistic in samples else []

    population = samples[model.cells.population] if model.cells else np.empty(0)
    if ticks[0] == 0:
        founders = f" with {model.cells.noun.counted(int(np.nan_to_num(population[0])))}" if model.cells else ""
        yield event(0, "start", f"The world begins{founders}", None)

    told = {}
    stages = list(parameter_stages(scenario, branch))
    for (first, parameters), (beyond, _) in zip(stages, [*stages[1:], (LAST_TICK + 1, {})], strict=True):
        for point in _turning_points(model, parameters, samples) if first < beyond else ():
            for sample in crossings(point):
                if first <= ticks[sample] < beyond:
                    happening = event(sample, point.kind, point.text, point.where, point.naming)
                    told[sample, point.kind, point.statistic] = happening
    yield from told.values()

    if model.cells:
        for swing in _swings(model.cells, population):
            yield event(*swing)


def parameter_stages(scenario: Scenario, branch: Branch) -> Iterator[tuple[int, Values]]:
    """The parameters from each tick at which they were set. A new rule or genome may rename what a statistic counts."""
    due = [one for one in scenario.schedule if one.tick <= branch.end and one.settings(scenario.model)]
    edits = [(one.tick, scenario.edit_of(one)) for one in due] + [(entry.tick, entry.edit) for entry in branch.log]
    parameters = scenario.parameters
    yield 0, parameters
    for tick, edit in sorted(edits, key=lambda pair: pair[0]):
        if edit.kind == SET_PARAMETERS:
            parameters = {**parameters, **edit.arguments}
            yield tick, parameters


def _turning_points(model: Model, parameters: Values, samples: Table) -> Sequence[TurningPoint]:
    """A model that declares none has its milestones, each reached from the side on which the world begins."""
    if model.turning_points:
        points = list(model.turning_points(parameters))
    else:
        points = [
            TurningPoint(
                "milestone", one.label, one.statistic, one.value, falling=samples[one.statistic][0] > one.value
            )
            for one in model.milestones
            if one.statistic in samples
        ]
    if cells := model.cells:
        for size in _ROUND_POPULATIONS:
            text = f"The population reaches {cells.noun.counted(size)}"
            points.append(TurningPoint("growth", text, cells.population, size, where=newborn))
    return points


def _crossings(point: TurningPoint, values: NDArray[Any]) -> list[int]:
    """The samples at which it happens. A blank neither reaches the value nor goes back."""
    sign = -1 if point.falling else 1
    reached = sign * values >= sign * point.value
    back = np.zeros(len(values), bool) if point.again_from is None else sign * values <= sign * point.again_from
    back[0] = not reached[0]
    telling = np.flatnonzero(reached | back)
    return [int(sample) for sample in telling[1:][reached[telling[1:]] & back[telling[:-1]]]]


def _swings(cells: Cells, population: NDArray[Any]) -> Iterator[tuple[int, str, str, Where]]:
    """A crash is a fall to half of the peak, and a recovery is a doubling from the low that followed."""
    has_crashed, extreme = False, 0
    for sample, count in enumerate(map(int, np.nan_to_num(population).tolist())):
        if has_crashed and count >= max(2 * extreme, _SMALLEST_SWING):
            yield sample, "recovery", f"A recovery, from {cells.noun.counted(extreme)} to {count:,}", newborn
            has_crashed, extreme = False, count
        elif not has_crashed and extreme >= max(2 * count, _SMALLEST_SWING):
            if count:
                yield sample, "crash", f"A crash, from {cells.noun.counted(extreme)} to {count:,}", departed
            has_crashed, extreme = True, count
        else:
            extreme = min(extreme, count) if has_crashed else max(extreme, count)
