"""Scrubs and plays a film in the view. When it comes to rest, the view itself is taken there, to be edited."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ..film.film import Film
from ..film.moments import Moment
from ..film.previewing import Previewer
from ..session.open_run import OpenRun, Status
from ..tools.viewport import Viewport
from ..video.settings import Shot
from ..view.camera import Camera
from ..view.frame import LayerChoice
from .film_screen import FilmScreen

_LONGEST_STEP = 0.25
"""Frames are dropped to keep to the clock, but where the worlds are slower than this, the preview slows down."""


class FilmPlayer(QObject):
    moved = Signal()
    """Its time has changed, or whether it plays."""
    failed = Signal(str)
    uncovered = Signal()
    """The view can be seen again."""

    def __init__(self, viewport: Viewport, screen: FilmScreen, film: Callable[[], Film]) -> None:
        super().__init__(screen)
        self._viewport, self._session, self._screen, self._film = viewport, viewport.session, screen, film
        self.previewer = Previewer(self._progress)
        self.time = 0.0
        self.playing = False
        self._is_waiting = self._is_outdated = self._wants_visit = False
        self._has_stopped = False
        """Whether the frame that is on its way is no longer wanted."""
        self._uncovers = False
        """Whether the picture goes once the view has drawn the same moment."""
        self._resting_stamp: object = None
        self._asked_at = 0.0
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._advance)
        screen.entered.connect(self._uncover_if_resting)
        viewport.framed.connect(self._follow_view)
        viewport.rechosen.connect(self._uncover_if_resting)
        self._session.changed.connect(self._follow_world)

    def _progress(self, done: int, total: int) -> None:
        self._session.worker.show_busy("Replaying for the film")
        self._session.worker.progress(done, total)

    @property
    def is_idle(self) -> bool:
        return not (self.playing or self._is_waiting)

    def stop(self) -> None:
        """Gives the view back as it was."""
        self._timer.stop()
        self.playing = self._is_outdated = self._wants_visit = False
        self._has_stopped = True
        self._uncover()
        self.moved.emit()

    def move_to(self, seconds: float) -> None:
        """Only the playhead moves."""
        self.time = seconds
        self.stop()

    def scrub(self, seconds: float) -> None:
        """Past the film's end there is nothing to show, and the view stays as it is, ready for the next key."""
        if not self._film().keys or seconds > self._film().seconds:
            self.move_to(seconds)
            return
        self._timer.stop()
        self.time, self.playing, self._wants_visit = seconds, False, False
        self._session.play(False)
        self._ask()

    def rest(self) -> None:
        self._timer.stop()
        self.playing = False
        self._wants_visit = bool(self._film().keys) and self.time <= self._film().seconds
        self.moved.emit()
        self._go_on()

    def toggle(self) -> None:
        if self.playing:
            self.rest()
        elif self._film().keys:
            self._session.play(False)
            self.time = 0 if self.time >= self._film().seconds else self.time
            self.playing, self._wants_visit = True, False
            self._ask()

    def _advance(self) -> None:
        step = min(_LONGEST_STEP, max(1 / self._film().fps, time.monotonic() - self._asked_at))
        self.time = min(self._film().seconds, round(self.time + step, 3))
        self._ask()

    def _ask(self) -> None:
        self._is_outdated, self._uncovers, self._resting_stamp = True, False, None
        self.moved.emit()
        self._go_on()

    def _send(self, work: Callable[[OpenRun], Any], done: Callable[[Any], None]) -> None:
        def answered(result: object) -> None:
            self._is_waiting = False
            done(result)
            self._go_on()

        def failed(message: str) -> None:
            self._is_waiting = False
            self.stop()
            self.failed.emit(message)

        self._is_waiting = True
        self._session.do(work, answered, failed)

    def _go_on(self) -> None:
        """One job at a time, so that a drag is followed at whatever rate the worlds allow."""
        if self._is_waiting or not self._film().keys:
            return
        film, seconds = replace(self._film(), size=self._screen.size), self.time
        if self._is_outdated:
            self._is_outdated, self._asked_at = False, time.monotonic()
            self._has_stopped = False
            self._send(
                lambda open_run: self.previewer.shot(open_run, film, seconds),
                lambda shot: self._show(shot, film),
            )
        elif self._wants_visit:
            self._wants_visit = False
            self._send(lambda open_run: self.previewer.visit(open_run, film, seconds), self._arrive)

    def _show(self, shot: Shot, film: Film) -> None:
        if self._has_stopped:
            return
        self._screen.show_shot(shot, film.size, smooth=film.smooth and not (self.playing or self._is_outdated))
        if self.playing and self.time >= film.seconds and not self._is_outdated:
            self.rest()
        elif self.playing:
            self._timer.start(max(0, round(1000 * (self._asked_at + 1 / film.fps - time.monotonic()))))

    def _arrive(self, view: tuple[LayerChoice, Camera]) -> None:
        (choice, camera), viewport = view, self._viewport
        viewport.set_layer_choice(choice)
        viewport.set_camera(
            replace(viewport.camera, centre=camera.centre, zoom=camera.zoom, following=camera.following)
        )
        if self._is_outdated or self.playing or not self._film().keys or self._session.status is None:
            return
        # The view cannot show a fade, so then the picture stays until the user turns to the view.
        self._uncovers = len(Moment.of(self._film(), self.time).looks()) == 1
        self._resting_stamp = self._session.status.stamp

    def _follow_view(self) -> None:
        if self._uncovers:
            self._uncover()

    def _follow_world(self, status: Status) -> None:
        if self.playing and self._session.playing:
            self.stop()
        elif status.stamp != self._resting_stamp:
            self._uncover_if_resting()

    def _uncover_if_resting(self) -> None:
        if self._resting_stamp is not None:
            self._uncover()

    def _uncover(self) -> None:
        self._uncovers, self._resting_stamp = False, None
        self._screen.picture.hide()
        self.uncovered.emit()
