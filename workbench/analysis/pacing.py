"""Steps a batch in short stretches, so that background work can be stopped promptly."""

import time
from collections.abc import Iterator

from workbench.runs.batch import Batch

_STRETCH_SECONDS = 0.1


def paced_steps(batch: Batch, goal: int) -> Iterator[None]:
    """Yields after each stretch on the way to a tick. The stretches change no result.

    They go by the clock, since a tick's cost depends on the model, on its cells and on whatever shares the device.
    """
    stretch = 1
    while batch.tick < goal:
        began = time.perf_counter()
        batch.step(min(goal - batch.tick, stretch))
        seconds_per_tick = max(time.perf_counter() - began, 1e-6) / stretch
        stretch = max(1, min(batch.ticks_per_wait, int(_STRETCH_SECONDS / seconds_per_tick)))
        yield
