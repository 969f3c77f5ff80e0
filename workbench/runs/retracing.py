"""Replays that recover what a history lacks: samples that it is owed, and a whole, numbered family tree."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from workbench.device.device import Device
from workbench.runs.batch import Batch
from workbench.runs.branch import Branch
from workbench.runs.history import History, empty_series
from workbench.runs.keyframes import Keyframe
from workbench.runs.playhead import Playhead, Progress


def take_owed_samples(history: History, device: Device, progress: Progress | None = None) -> None:
    """Of every branch that can be replayed. If `progress` stops it, the samples taken so far are kept."""
    for branch in history.branches:
        if branch.owed and history.can_replay(branch):
            _take_samples_of(branch, history, device, progress)


def _take_samples_of(branch: Branch, history: History, device: Device, progress: Progress | None) -> None:
    samples = empty_series(history.scenario)
    try:
        for batch in standing_at(branch.owed, branch, history, device, progress):
            samples.add(batch.tick, batch.statistics()[0])
    finally:
        branch.fill_in(samples)


def standing_at(
    ticks: Sequence[int], branch: Branch, history: History, device: Device, progress: Progress | None = None
) -> Iterator[Batch]:
    """A second world at each of these rising ticks of a branch in turn. The history gains its keyframes."""
    if not ticks:
        return
    side = history.beside(branch)
    playhead = Playhead(side, device, side.keyframe_before(branch, ticks[0]))

    def report(*_: int) -> None:
        if progress:
            progress(bisect_left(ticks, playhead.tick), len(ticks))

    for tick in ticks:
        start = history.keyframe_before(branch, tick)
        if start and start.state.tick > playhead.tick:
            playhead.batch.close()
            playhead = Playhead(side, device, start)
        playhead.step_to(tick, report)
        yield playhead.batch
    for keyframe in side.keyframes:
        history.keep(keyframe)


def retraced(history: History, present: Keyframe, device: Device, progress: Progress | None = None) -> list[Keyframe]:
    """The keyframes of a replay from tick 0, the last of which is `present` with its whole family tree.

    There are none if a replay does not lead to that state.
    """
    if history.branch.rules_change:
        return []
    playhead = Playhead(history.ending_at(present), device, None)
    playhead.step_to(present.state.tick, progress)
    last = playhead.keyframe()
    return [*playhead.history.keyframes, last] if last.state.digest() == present.state.digest() else []
