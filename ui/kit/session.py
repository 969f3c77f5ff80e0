"""The window's side of the worker: sends jobs, and keeps the visible panels up to date."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from workbench import Run, WorkbenchError
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.sdk.model import Model

from ..session.open_run import OpenRun, Status
from ..session.settings import Settings
from ..session.worker import Job, Worker

_COLLECT_SECONDS = 0.5
_POLL_MILLISECONDS = 10
_REST_PER_COST = 4
"""While the world runs, a panel waits this many times as long as its last reading took."""


class Panel(QWidget):
    """A widget that shows something of the run. It is asked for nothing while it is hidden."""

    period = 0.25
    """The least seconds between readings while the world runs."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._feed = _Feed(self)
        session.feeds.append(self._feed)
        session.opened.connect(lambda status: self.rebuild(status) if self.suits(status.model) else None)

    @property
    def individual(self) -> str:
        """What users call a cell of the open model."""
        return self.session.status.model.individual if self.session.status else ""

    def suits(self, model: Model) -> bool:
        """Whether it has anything to show of this model. If not, its dock is put away."""
        return True

    def rebuild(self, status: Status) -> None:
        """Called when another run has been opened."""

    def reading(self) -> Callable[[OpenRun], Any] | None:
        """What to work out on the worker's thread. It must touch no widget."""
        return None

    def present(self, result: Any) -> None:
        """Shows what the reading returned."""

    def invalidate(self) -> None:
        """Asks for a new reading, though the world has not changed."""
        self._feed.shown, self._feed.due = None, 0


@dataclass
class _Feed:
    panel: Panel
    shown: object = None
    due: float = 0
    waiting: bool = False


class Session(QObject):
    opening = Signal()
    opened = Signal(object)
    configured = Signal(object)
    """After `opened`, and whenever a parameter has changed."""
    changed = Signal(object)
    closing = Signal()
    polled = Signal()
    message = Signal(str)
    """An answer to what the user has just done."""
    notice = Signal(str)
    """News that came of its own accord, and so may not be seen at once."""
    moved_on = Signal(float)
    """The user has done something else, which outdates the messages from before this `time.monotonic()`."""
    failed_to_start = Signal(str)
    _delivered = Signal(object)

    def __init__(self, settings: Settings, device: str | None, parent: QObject) -> None:
        super().__init__(parent)
        self.settings, self.wanted_device = settings, device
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
        work: Callable[[], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[str], None] | None = None,
        label: str = "",
        *,
        reads_only: bool = False,
        dispensable: bool = False,
    ) -> None:
        """Runs `work` on the worker's thread, and then `done` or `failed` on this one."""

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
        work: Callable[[OpenRun], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[str], None] | None = None,
        label: str = "",
    ) -> None:
        """The same for the run that the window shows now, and for no other that is opened meanwhile."""
        before, sent = self.status, time.monotonic()
        meant = before.run_number if before else None

        def on_open_run() -> Any:
            if self.worker.open_run.number != meant:
                raise WorkbenchError("another world was opened meanwhile, so that was not done")
            return work(self.worker.open_run)

        def succeeded(result: Any) -> None:
            if before and self.status and self.status.stamp != before.stamp:
                self.moved_on.emit(sent)
            if done:
                done(result)

        self.send(on_open_run, succeeded, failed, label)

    def device(self) -> Device:
        """The one that was asked for; else the one chosen last time, if it is still there; else the best."""
        if self.wanted_device is None and (remembered := self.settings.get("device", "")):
            with suppress(WorkbenchError):
                return open_device(remembered)
        return open_device(self.wanted_device)

    def open(
        self, make: Callable[[Device], Run], path: Path | None = None, *, play: bool = False, new_design: bool = False
    ) -> None:
        """Opens another run. If it cannot be made, the present one stays."""

        def work() -> None:
            self.worker.replace_open_run(OpenRun(make(self.device()), path, self.worker, new_design=new_design))
            self.worker.playing = self._plays_once_open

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

    def is_awaited(self, panel: Panel) -> bool:
        """Whether the panel has yet to be given its reading of the world as it is."""
        return any(feed.panel is panel and (feed.waiting or self._is_stale(feed)) for feed in self.feeds)

    @property
    def playing(self) -> bool:
        return self.worker.playing

    def play(self, playing: bool) -> None:
        self._plays_once_open &= playing  # a pause holds for a world that is still being prepared
        self.worker.playing = playing
        self.send(lambda: None, dispensable=True)

    def set_speed(self, speed: int | None) -> None:
        self.worker.speed = speed
        self.send(self.worker.reset_pacing, dispensable=True)

    def travel(self, move: Callable[[Run, Callable[[int, int], None]], Any], label: str) -> None:
        """Pauses, and makes a move through time that may take a while."""
        self.play(False)
        self.do(lambda open_run: move(open_run.run, self.worker.progress), label=label)

    def seek(self, tick: int) -> None:
        """While a drag sends many, only the newest is followed."""
        self._seek_goal = tick

        def move(run: Run, progress: Callable[[int, int], None]) -> None:
            def until_outdated(done: int, total: int) -> None:
                if self._seek_goal != tick:
                    self.worker.cancel()
                progress(done, total)

            if self._seek_goal == tick:
                run.seek(max(run.history.branch.start, min(tick, run.history.branch.end)), until_outdated)

        self.travel(move, f"Going to tick {tick:,}")

    @property
    def is_idle(self) -> bool:
        """Whether every job is answered and every visible panel is up to date."""
        return not self._unanswered and self.status is self.worker.status and not any(map(self._is_stale, self.feeds))

    def take_status(self) -> None:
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
        if another_world or (old and new.parameters != old.parameters):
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
        run_number, feed.shown = self.status.run_number, self.status.stamp
        if (reading := feed.panel.reading()) is None:
            return

        def work() -> tuple[Any, float] | None:
            open_run, began = self.worker.open_run, time.monotonic()
            return (reading(open_run), time.monotonic() - began) if open_run.number == run_number else None

        def done(answer: tuple[Any, float] | None) -> None:
            feed.waiting = False
            if answer and self.status and self.status.run_number == run_number:
                feed.due = time.monotonic() + max(feed.panel.period, _REST_PER_COST * answer[1])
                feed.panel.present(answer[0])

        def failed(message: str) -> None:
            feed.waiting = False
            self.message.emit(message)

        feed.waiting = True
        self.send(work, done, failed, reads_only=True)
