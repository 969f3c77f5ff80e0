"""The one thread that owns the run. The window sends it jobs, and reads its newest status."""

from __future__ import annotations

import logging
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench import WorkbenchError
from workbench.device.discovery import forget_open_devices
from workbench.errors import DeviceLostError
from workbench.runs.verification.choosing import device_for

from ..platforms import yield_to_the_window
from .open_run import OpenRun, Status
from .recording import ViewState

REAL_TIME = 100
"""Ticks per second."""

_SECONDS_PER_BUNCH = 0.025
"""The longest that a job should have to wait for stepping."""
_SECONDS_BETWEEN_RESCUES = 30
_SECONDS_TO_STOP = 0.8
"""After this, a job that cannot be interrupted is left behind, unless it has something to keep."""
_STILL_SAVABLE = ". The run can still be saved, and nothing is lost"


class CancelledError(WorkbenchError):
    """The user stopped a long job. That needs no message, so it has none."""


@dataclass(frozen=True)
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], None] | None = None
    failed: Callable[[str], None] | None = None
    """Called in place of the window's own message."""
    label: str = ""
    """Shown while it runs, if it may take long."""
    reads_only: bool = False
    dispensable: bool = False
    """Whether nothing is lost if the window closes without it."""


class Worker:
    def __init__(self, deliver: Callable[[Callable[[], None]], None], tell: Callable[[str], None]) -> None:
        """`deliver` runs a callback on the window's thread, and `tell` shows a message there."""
        self._deliver_now, self._tell = deliver, tell
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._open_run: OpenRun | None = None
        self._cancelled, self._stopping = threading.Event(), threading.Event()
        self._changing_run = threading.RLock()
        """Held to settle or replace the open run, which `stop` may have to close from the window's thread."""
        self._essential_sent = self._essential_done = 0
        self._keeps_journal = False
        self._next_tick_due = self._next_rescue = 0.0
        self._seconds_per_tick = _SECONDS_PER_BUNCH
        # The window reads these, and may set the last four.
        self.status: Status | None = None
        self.busy: tuple[str, float | None] | None = None
        """A long job's label, and the share of it that is done if that is known."""
        self.view_state: ViewState | None = None
        self.playing = False
        self.speed: int | None = REAL_TIME
        """Ticks per second, or None for flat out."""
        self.goal: int | None = None
        """A tick to play to, flat out, and to pause at."""
        self.thread = threading.Thread(target=self._serve, name="simulation", daemon=True)
        self.thread.start()

    @property
    def has_essential_work(self) -> bool:
        """Whether a job that is not dispensable, such as an edit or a save, is running or waiting."""
        return self._essential_done < self._essential_sent

    def send(self, job: Job) -> None:
        if not job.dispensable:
            self._essential_sent += 1
        self._jobs.put(job)

    def cancel(self) -> None:
        """Stops the running job, if it reports progress."""
        self._cancelled.set()

    def stop(self, *, keep_journal: bool, meanwhile: Callable[[], object]) -> None:
        """Returns once all that must be kept is written, and the run is closed."""
        deadline = time.monotonic() + _SECONDS_TO_STOP
        self.playing, self._keeps_journal = False, keep_journal
        self._stopping.set()
        self._jobs.put(None)
        meanwhile()
        self.thread.join(max(0, deadline - time.monotonic()))
        while self.thread.is_alive() and (self.has_essential_work or (self.status and self.status.recorded)):
            self.thread.join(_SECONDS_PER_BUNCH)
        self.replace_open_run(None)

    # The rest runs on the worker's thread.

    @property
    def open_run(self) -> OpenRun:
        if self._open_run is None:
            raise WorkbenchError("no world is open")
        return self._open_run

    def replace_open_run(self, open_run: OpenRun | None) -> None:
        with self._changing_run:
            old, self._open_run = self._open_run, open_run
            self._seconds_per_tick = _SECONDS_PER_BUNCH
            self.goal = None
            if old:
                old.close(keep_journal=self._keeps_journal)

    def reset_pacing(self) -> None:
        """Forgets the wait for the next tick, which was worked out for another speed."""
        self._next_tick_due = time.monotonic()

    def _deliver(self, callback: Callable[[], None]) -> None:
        if not self._stopping.is_set():
            self._deliver_now(callback)

    def tell(self, message: str) -> None:
        self._deliver(lambda: self._tell(message))

    def show_busy(self, label: str) -> None:
        """For a job that turns out to be long."""
        self.busy = self.busy or (label, None)

    def progress(self, done: int, total: int) -> None:
        if self.busy:
            self.busy = self.busy[0], done / total
        if self._cancelled.is_set() or self._stopping.is_set():
            raise CancelledError("")

    def _serve(self) -> None:
        yield_to_the_window()
        while True:
            stepping = self.playing and self._open_run is not None
            try:
                job = self._jobs.get(timeout=max(0, self._next_tick_due - time.monotonic()) if stepping else None)
            except queue.Empty:
                job = Job(self._play, dispensable=True)
            if job is None:
                self._perform(Job(lambda: self.replace_open_run(None), dispensable=True))
                return
            if not (job.dispensable and self._stopping.is_set()):
                self._perform(job)

    def _play(self) -> None:
        if not self.playing:
            return
        began, goal, open_run = time.monotonic(), self.goal, self.open_run
        speed = self.speed if goal is None else None
        ticks = max(1, int(_SECONDS_PER_BUNCH / max(self._seconds_per_tick, 1 / speed if speed else 0)))
        if goal is not None:
            ticks = min(ticks, goal - open_run.run.tick)
        if ticks <= 0 or not open_run.advance(ticks) or open_run.run.tick == goal:
            self.playing = False
            self.goal = None
        self._seconds_per_tick = (self._seconds_per_tick + (time.monotonic() - began) / max(1, ticks)) / 2
        # A short hold-up is made good, and a long one is not.
        self._next_tick_due = max(self._next_tick_due, began - 0.25) + ticks / speed if speed else 0

    def _perform(self, job: Job) -> None:
        self._cancelled.clear()
        self.busy = (job.label, None) if job.label else None
        try:
            try:
                result = job.work()
            finally:
                with self._changing_run:
                    if self._open_run and not job.reads_only:
                        self._settle(self._open_run)
        except Exception as error:
            self._report(job, error)
        else:
            if done := job.done:
                self._deliver(lambda: done(result))
        self.busy = None
        if not job.dispensable:
            self._essential_done += 1

    def _settle(self, open_run: OpenRun) -> None:
        try:
            open_run.settle(resting=not self.playing)
        finally:
            self.status = open_run.status()

    def _report(self, job: Job, error: Exception) -> None:
        message = str(error)
        if isinstance(error, MemoryError):
            message = "this machine has too little free memory for that"
        elif isinstance(error, DeviceLostError):
            message += _STILL_SAVABLE * (self._open_run is not None)
        elif not isinstance(error, WorkbenchError):
            logging.getLogger(__name__).error("a job failed", exc_info=error)
            message = f"an internal error stopped that: {error!r}"
        if job.work == self._play:
            self.playing = False
        failed = job.failed or self._tell
        self._deliver(lambda: failed(message))
        may_rescue = time.monotonic() > self._next_rescue and not self._stopping.is_set()
        if isinstance(error, DeviceLostError) and self._open_run and may_rescue:
            self._rescue(self._open_run)

    def _rescue(self, open_run: OpenRun) -> None:
        """Rebuilds the world from its history, on whichever device now works."""
        self.playing, self.busy = False, ("Moving the world to a working device", None)
        self._next_rescue = time.monotonic() + _SECONDS_BETWEEN_RESCUES
        try:
            forget_open_devices()
            open_run.move_to(device_for(open_run.run.model))
            self.tell(
                f"the OpenCL device failed, so the world was rebuilt on {open_run.run.device.name}; nothing is lost"
            )
        except WorkbenchError as error:
            self.tell(f"{error}{_STILL_SAVABLE}")
        self.status = open_run.status()
