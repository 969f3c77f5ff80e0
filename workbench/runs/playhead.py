"""One world that moves forward along a history's present branch, and leaves keyframes behind it."""

import time
from collections.abc import Callable
from dataclasses import replace

from workbench.device.device import Device
from workbench.errors import InputError, quoted
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.keyframes import Keyframe
from workbench.sdk.edit import Edit

Progress = Callable[[int, int], None]
"""Told the ticks done and the ticks in all. It may raise to stop early, at a whole tick."""

# A keyframe is due once replaying would take this long, and this many times as long as taking one.
_KEYFRAME_SECONDS = 1.2
_KEYFRAME_COSTS = 25
# Before an edit, and just short of a rewind's goal, one is due much sooner, as the user may well come back there.
_UNNOTICED_SECONDS = 0.03
_GOING_BACK_COSTS = 2
_RUN_UP_TICKS = 30


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputError(f"progress is a function of the ticks done and the ticks in all, not {quoted(progress)}")


class Playhead:
    """It never goes back: a run that rewinds opens another."""

    def __init__(self, history: History, device: Device, start: Keyframe | None, keyframe_cost: float = 0) -> None:
        """Stands at the keyframe, or at tick 0."""
        self.history = history
        self.batch = Batch(device, [history], None if start is None else [start], traces=True)
        self.keyframe_cost = keyframe_cost
        """The seconds that the last keyframe took."""
        self._seconds_before = (start.seconds or 0.0) if start else 0.0
        self._seconds_at_keyframe = 0.0

    @property
    def tick(self) -> int:
        return self.batch.tick

    def step_to(self, goal: int, progress: Progress | None = None) -> None:
        first = self.tick
        for _ in self.batch.advance(goal, [self.history.sample_every]):
            self._keep_keyframe_if_it_saves(max(_KEYFRAME_SECONDS, _KEYFRAME_COSTS * self.keyframe_cost))
            if progress:
                progress(self.tick - first, goal - first)

    def catch_up(self, goal: int, progress: Progress | None = None) -> None:
        """Replays to a tick that has been reached before, so its notices are not given again."""
        try:
            if goal - self.tick > 2 * _RUN_UP_TICKS:
                # A keyframe just before the goal makes each further step backward quick.
                self.step_to(goal - _RUN_UP_TICKS, progress)
                self._keep_keyframe_for_going_back()
                progress = None
            self.step_to(goal, progress)
        finally:
            self.batch.notices.clear()

    def edit(self, edit: Edit) -> None:
        self._keep_keyframe_for_going_back()
        self.batch.edit(0, edit)
        self.batch.settle()

    def keyframe(self) -> Keyframe:
        return replace(self.batch.keyframe(0), seconds=self._seconds_before + self.batch.seconds)

    def _keep_keyframe_if_it_saves(self, seconds: float) -> None:
        if self.history.keyframe_budget and self.batch.seconds - self._seconds_at_keyframe >= seconds:
            began = time.perf_counter()
            self.history.keep(self.keyframe())
            self.keyframe_cost = time.perf_counter() - began
            self._seconds_at_keyframe = self.batch.seconds

    def _keep_keyframe_for_going_back(self) -> None:
        # The first is always kept, so that there is a state to save if the device is lost.
        worth_it = max(_UNNOTICED_SECONDS, _GOING_BACK_COSTS * self.keyframe_cost) if self.history.keyframes else 0
        self._keep_keyframe_if_it_saves(worth_it)
