"""Keeps a journal of the open run while it holds unsaved work."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from workbench import Run, WorkbenchError
from workbench.runs.journal import Journal

NOTE_SECONDS = 2
CHECKPOINT_SECONDS = 60


class Autosave:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._journal: Journal | None = None
        self._writer = ThreadPoolExecutor(1, "checkpoint")  # so that a large world does not stand still meanwhile
        self._writing: Future[None] | None = None
        self._noted: object = None
        self._noted_tick = -1
        self._next_note = self._next_checkpoint = 0.0

    def keep_up(self, work_done: object, *, now: bool = False) -> None:
        """Writes at once if `work_done` has changed, and otherwise every so often. Raises if that fails."""
        run, time_now = self._run, time.monotonic()
        if self._writing and self._writing.done():
            written, self._writing = self._writing, None
            written.result()
        if work_done == self._noted and (run.tick == self._noted_tick or (time_now < self._next_note and not now)):
            return
        self._noted, self._noted_tick, self._next_note = work_done, run.tick, time_now + NOTE_SECONDS
        self._journal = self._journal or Journal.begin(run.history.scenario)
        self._journal.note(run.history, run.tick)
        if time_now >= self._next_checkpoint and not self._writing:
            self._next_checkpoint = time_now + CHECKPOINT_SECONDS
            self._writing = self._writer.submit(self._journal.checkpoint, run.saved())

    def stop(self, *, keep: bool = False) -> None:
        """Ends the journal. One that is kept will be offered for recovery."""
        if self._writing:
            with suppress(WorkbenchError):
                self._writing.result()
        if self._journal:
            if keep:
                self._journal.release()
            else:
                self._journal.discard()
        self._journal = self._writing = self._noted = None
        self._next_checkpoint = 0.0

    def close(self, *, keep: bool = False) -> None:
        self.stop(keep=keep)
        self._writer.shutdown()
