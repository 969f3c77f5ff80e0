"""The window's side of the worker: sends jobs, and keeps the visible panels up to date."""

from __future__ import annotations

import gc
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from workbench import Run, WorkbenchError
from workbench.runs.verification.choosing import DeviceChoice
from workbench.sdk.declarations import Noun
from workbench.sdk.model import Model

from ..session.devices import DeviceChooser
from ..session.open_run import OpenRun, Status
from ..session.settings import Settings
from ..session.worker import Job, Worker

_COLLECT_SECONDS = 0.5
_POLL_MILLISECONDS = 10
_REST_PER_COST = 4
"""While the world runs, a panel waits this many times as long as its last reading took."""


_Reading = TypeVar("_Reading")
_Result = TypeVar("_Result")


class Panel(QWidget, Generic[_Reading]):
    """A widget that shows something of the open run, and is kept up to date while it can be seen.

    The run lives on the worker's thread, so a panel never touches it. Its `reading` gives a function that is called
    there, and `present` is handed the result. `Panel[int]` is one whose reading gives an int.
    """

    period = 0.25
    """The least seconds between readings while the world runs."""

    broke = Signal()
    """Its own code has failed, so it is of no more use."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._name = ""
        self._offered: Callable[[Model], bool] = lambda _: True
        self._is_broken = False
        self._feed = _Feed(self)
        session.feeds.append(self._feed)
        session.opened.connect(self._take_up)

    def rebuild(self, status: Status) -> None:
        """Override it to forget the last run. It is called when another has been opened, before any reading of it."""

    def reading(self) -> Callable[[OpenRun], _Reading] | None:
        """Override it to give the function that reads the run, or None if there is nothing to read.

        The function is called on the worker's thread. It must touch no widget and leave the run unchanged, so take
        what it needs from the widgets here. It is asked for whenever the world or the selection has changed.
        """
        return None

    def present(self, result: _Reading) -> None:
        """Override it to show what the reading gave. It is never handed the result of a run that has been closed."""

    def invalidate(self) -> None:
        """Asks for a new reading though the world has not changed, as when the user chooses something else to see."""
        self._feed.shown = None
        self._feed.due = 0

    @property
    def cell_noun(self) -> Noun:
        """What users call the cells of the open model. A world must be open."""
        assert self.session.status is not None
        return self.session.status.model.cell_noun

    def suits(self, model: Model) -> bool:
        """Whether it is offered for this model. Its declaration decides that."""
        return not self._is_broken and self._offered(model)

    def declare(self, name: str, offered: Callable[[Model], bool]) -> None:
        """The window tells it what messages call it, and the models for which it is offered."""
        self._name = name
        self._offered = offered

    def explain(self, what_happened: str, cause: str) -> str:
        """A message that names the panel, if it has a name."""
        return f"{self._name} {what_happened}: {cause}" if self._name else cause

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """If the code within fails, a declared panel is reported by name and put away, and the window goes on."""
        try:
            yield
        except Exception as error:
            if not self._name:
                raise
            logging.getLogger(__name__).exception("%s failed", self._name)
            self._is_broken = True
            self.session.notice.emit(self.explain("failed, and was put away", cause_of(error)))
            self.broke.emit()

    def _take_up(self, status: Status) -> None:
        self._feed.is_failing = False
        if self.suits(status.model):
            with self.guarded():
                self.rebuild(status)


def cause_of(error: Exception) -> str:
    """An error in words. An unforeseen one needs its type to make sense."""
    return str(error) if isinstance(error, WorkbenchError) else f"{type(error).__name__}: {error}"


@dataclass
class _Feed:
    """How up to date one panel is."""

    panel: Panel[Any]
    shown: object = None
    """The stamp of the status that was last read for it."""
    due: float = 0
    waiting: bool = False
    is_failing: bool = False
    """Whether its last reading failed. Only the first of a row of failures is reported."""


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
        self.feeds: list[_Feed] = []
        self.status: Status | None = None
        self._unanswered, self._plays_once_open = 0, False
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
        self.send(work, ended, failed, "Preparing the world", dispensable=not new_design)

    @property
    def is_opening(self) -> bool:
        """Whether a world is on its way."""
        return self._openings > 0 or (self.status is None and self.worker.busy is not None)

    def is_awaited(self, panel: Panel[Any]) -> bool:
        """Whether the panel has yet to be given its reading of the world as it is."""
        return any(feed.panel is panel and (feed.waiting or self._is_stale(feed)) for feed in self.feeds)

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
        return not self._unanswered and self.status is self.worker.status and not any(map(self._is_stale, self.feeds))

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

    def _is_stale(self, feed: _Feed) -> bool:
        status, panel = self.status, feed.panel
        return (
            status is not None
            and feed.shown != status.stamp
            and panel.suits(status.model)
            and not panel.visibleRegion().isEmpty()
        )

    def _poll(self) -> None:
        self.take_status()
        self.polled.emit()
        now = time.monotonic()
        ready = [feed for feed in self.feeds if not feed.waiting and (now >= feed.due or not self.playing)]
        stale = sorted(filter(self._is_stale, ready), key=lambda feed: feed.due)
        # One panel at a time, so that their drawing never adds up to a stall.
        if stale:
            self._refresh(stale[0])

    def _refresh(self, feed: _Feed) -> None:
        assert self.status is not None
        feed.shown = self.status.stamp
        with feed.panel.guarded():
            if reading := feed.panel.reading():
                self._read(feed, reading, self.status.run_number)

    def _read(self, feed: _Feed, reading: Callable[[OpenRun], _Reading], run_number: int) -> None:
        def work() -> tuple[_Reading, float] | None:
            open_run, began = self.worker.open_run, time.monotonic()
            return (reading(open_run), time.monotonic() - began) if open_run.number == run_number else None

        def done(answer: tuple[_Reading, float] | None) -> None:
            feed.waiting = feed.is_failing = False
            if answer and self.status and self.status.run_number == run_number:
                result, seconds = answer
                feed.due = time.monotonic() + max(feed.panel.period, _REST_PER_COST * seconds)
                with feed.panel.guarded():
                    feed.panel.present(result)

        def failed(message: str) -> None:
            feed.waiting = False
            feed.due = time.monotonic() + feed.panel.period
            if message and not feed.is_failing:
                feed.is_failing = True
                self.message.emit(feed.panel.explain("could not read the world", message))

        feed.waiting = True
        self.send(work, done, failed, reads_only=True)
