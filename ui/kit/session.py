"""The window's side of the worker: sends jobs, and gives the panels their turns to read."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from workbench import Run, WorkbenchError, new
from workbench.runs.verification.choosing import DeviceChoice

from ..session.devices import DeviceChooser
from ..session.open_run import OpenRun, Status
from ..session.settings import Settings
from ..session.worker import Job, Worker

_COLLECT_SECONDS = 0.5
_POLL_MILLISECONDS = 10
_PREPARING = "Preparing the world"


_Result = TypeVar("_Result")


class Feed(Protocol):
    """What keeps one panel up to date."""

    due: float
    """The `time.monotonic()` from which it may read again while the world runs."""
    waiting: bool

    @property
    def is_stale(self) -> bool: ...

    def refresh(self) -> None: ...


class Session(QObject):
    """The window's way to the open run, which lives on the worker's thread.

    `status` says what is known of the run without asking, and is None until the first is open. `do` works on the run,
    and a `Panel` reads it. Use a session only from the window's thread, where its signals also arrive.
    """

    opening = Signal()
    """Another run has been asked for."""
    opened = Signal(object)
    """Another run is open. It comes with the Status, as the next two do."""
    configured = Signal(object)
    """After `opened`, and whenever a parameter or a measure has changed."""
    changed = Signal(object)
    """After every step, edit or other job."""
    closing = Signal()
    """The window is closing."""
    polled = Signal()
    """A hundred times a second, whether or not anything has changed."""
    message = Signal(str)
    """Emit it with an answer to what the user has just done, in lower case. The banner shows it."""
    notice = Signal(str)
    """News that came of its own accord, and so may not be seen at once."""
    moved_on = Signal(float)
    """The user has done something else, which outdates the messages from before this `time.monotonic()`."""
    failed_to_start = Signal(str)
    """The first world could not be opened, for this reason."""
    _delivered = Signal(object)

    def __init__(self, settings: Settings, device: str | None, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.devices = DeviceChooser(settings, device, self.notice.emit)
        self.feeds: list[Feed] = []
        self.status: Status | None = None
        self._unanswered = 0
        self._plays_once_open = False
        self._openings = 0
        self._seek_goal: int | None = None
        self._delivered.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        # Left to itself, Python collects cycles on any thread, and Qt's objects must die on this one.
        self._collector = GarbageCollector(_COLLECT_SECONDS)
        self.worker = Worker(self._delivered.emit, self.notice.emit)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)
        self._timer.start(_POLL_MILLISECONDS)

    def close(self, *, keep_journal: bool) -> None:
        """Returns once all that must be kept is written. A journal that is kept is offered at the next launch."""
        self._timer.stop()
        self.worker.stop(keep_journal=keep_journal, meanwhile=self.closing.emit)
        self._collector.timer.stop()
        gc.enable()

    def _receive(self, callback: Callable[[], None]) -> None:
        if self._timer.isActive():
            self.take_status()
            callback()

    def send(
        self,
        work: Callable[[], _Result],
        done: Callable[[_Result], object] | None = None,
        failed: Callable[[str], None] | None = None,
        label: str = "",
        *,
        reads_only: bool = False,
        dispensable: bool = False,
    ) -> None:
        """Runs `work` on the worker's thread, and then `done` or `failed` on this one.

        It is for work that needs no run; `do` says what the arguments are. A job that is `dispensable` is dropped if
        the window closes first. One that `reads_only` is dispensable too, and the status is not renewed after it.
        """

        def answering(callback: Callable[[Any], object] | None) -> Callable[[Any], None]:
            def answer(value: Any) -> None:
                self._unanswered -= 1
                if callback:
                    callback(value)

            return answer

        self._unanswered += 1
        answers = answering(done), answering(failed or self.message.emit)
        self.worker.send(Job(work, *answers, label, reads_only, dispensable or reads_only))

    def after_jobs(self, proceed: Callable[[], object]) -> None:
        """Calls `proceed` once the status allows for all that has been sent, such as an edit that is on its way."""

        def answered(_: object) -> None:
            proceed()

        self.send(lambda: None, answered, answered, dispensable=True)

    def do(
        self,
        work: Callable[[OpenRun], _Result],
        done: Callable[[_Result], object] | None = None,
        failed: Callable[[str], None] | None = None,
        label: str = "",
    ) -> None:
        """Works on the open run, as in `session.do(lambda open_run: open_run.run.edit("kill"))`. It returns at once.

        `work` is called on the worker's thread, after the jobs sent before it, and must touch no widget. It is refused
        if another run has been opened meanwhile. Then, on the window's thread, `done` gets its result, or `failed` the
        message of its error, which otherwise goes to the banner. The status bar shows `label` if it takes long.
        """
        before, sent = self.status, time.monotonic()
        meant = before.run_number if before else None

        def on_open_run() -> _Result:
            if self.worker.open_run.number != meant:
                raise WorkbenchError("another world was opened meanwhile, so that was not done")
            return work(self.worker.open_run)

        def succeeded(result: _Result) -> None:
            if before and self.status and self.status.stamp != before.stamp:
                self.moved_on.emit(sent)
            if done:
                done(result)

        self.send(on_open_run, succeeded, failed, label)

    def warm_up(self, model: str) -> None:
        """Has the worker ready a model's device and kernels, by making a tiny world, while this thread is busy.

        It reports no fault, since opening the real world will meet the same one.
        """

        def work() -> None:
            new(model=model, width=16, height=16, device=self.devices.choose).close()

        self.send(work, failed=lambda _: None, label=_PREPARING, reads_only=True)

    def open(
        self,
        make: Callable[[DeviceChoice], Run],
        path: Path | None = None,
        *,
        play: bool = False,
        new_design: bool = False,
        is_borrowed: bool = False,
    ) -> None:
        """Opens the run that `make` gives on the worker's thread. If it cannot be made, the present one stays.

        `make` is given what to pass on as the run's `device`, which is chosen once the model is known.

        It does not ask about unsaved work, as `Documents.start` does. `path` is the file that Save writes, and
        `new_design` says that the run has a rule or a genome that is kept nowhere else. A run that `is_borrowed`
        goes back to a program, so what it has done so far is not unsaved work. A scenario that starts paused does so
        in spite of `play`.
        """

        def work() -> None:
            open_run = OpenRun(
                make(self.devices.choose), path, self.worker, new_design=new_design, is_borrowed=is_borrowed
            )
            self.worker.replace_open_run(open_run)
            self.worker.playing = self._plays_once_open and not open_run.run.history.scenario.lesson.paused

        def ended(_: object = None) -> None:
            self._openings -= 1

        def failed(message: str) -> None:
            ended()
            self.message.emit(message)
            if self.status is None:
                self.failed_to_start.emit(message)

        self.opening.emit()
        self._plays_once_open = play
        self._openings += 1
        self.send(work, ended, failed, _PREPARING, dispensable=not new_design)

    @property
    def is_opening(self) -> bool:
        """Whether a world is on its way."""
        return self._openings > 0 or (self.status is None and self.worker.busy is not None)

    @property
    def playing(self) -> bool:
        """Whether the world is running by itself."""
        return self.worker.playing

    def play(self, playing: bool) -> None:
        """Lets the world run, or pauses it."""
        self._plays_once_open &= playing  # a pause holds for a world that is still being prepared
        self.worker.playing = playing
        self.worker.goal = None
        self.send(lambda: None, dispensable=True)

    def set_speed(self, speed: int | None) -> None:
        """In ticks a second, or None for flat out."""
        self.worker.speed = speed
        self.send(self.worker.reset_pacing, dispensable=True)

    def travel(self, move: Callable[[Run, Callable[[int, int], None]], object], label: str) -> None:
        """Pauses, and makes a move through time that may take a while. `move` gets the run and a `progress`."""
        self.play(False)
        self.do(lambda open_run: move(open_run.run, self.worker.progress), label=label)

    def seek(self, tick: int) -> None:
        """Pauses, and goes to a tick of the branch. While a drag sends many, only the newest is followed."""
        self._seek_goal = tick

        def move(run: Run, progress: Callable[[int, int], None]) -> None:
            def until_outdated(done: int, total: int) -> None:
                if self._seek_goal != tick:
                    self.worker.cancel()
                progress(done, total)

            if self._seek_goal == tick:
                run.seek(max(run.history.branch.start, min(tick, run.history.branch.end)), until_outdated)

        self.travel(move, f"Going to tick {tick:,}")

    def run_to(self, tick: int) -> None:
        """Goes to a tick. Beyond the branch's end, the world plays to it flat out, and a pause gives that up."""
        if self.status is None or tick <= self.status.end:
            self.seek(tick)
            return

        def set_off(run: Run, progress: Callable[[int, int], None]) -> None:
            run.seek(min(tick, run.history.branch.end), progress)
            self.worker.goal = tick
            self.worker.playing = True

        self.travel(set_off, f"Going to tick {tick:,}")

    @property
    def is_idle(self) -> bool:
        """Whether every job is answered and every visible panel is up to date."""
        return (
            not self._unanswered and self.status is self.worker.status and not any(feed.is_stale for feed in self.feeds)
        )

    def take_status(self) -> None:
        """Takes the worker's newest status, and signals what has changed."""
        old, new = self.status, self.worker.status
        if new is old or new is None:
            return
        another_world = old is None or new.run_number != old.run_number
        # A dialog asks about the world in view, from widgets that the next world would replace.
        if old and another_world and QApplication.activeModalWidget():
            return
        self.status = new
        if another_world:
            self.opened.emit(new)
        if another_world or (old and (new.parameters, new.measures) != (old.parameters, old.measures)):
            self.configured.emit(new)
        self.changed.emit(new)

    def _poll(self) -> None:
        self.take_status()
        self.polled.emit()
        now = time.monotonic()
        ready = [feed for feed in self.feeds if not feed.waiting and (now >= feed.due or not self.playing)]
        stale = [feed for feed in ready if feed.is_stale]
        # One panel at a time, so that their drawing never adds up to a stall.
        if stale:
            min(stale, key=lambda feed: feed.due).refresh()
