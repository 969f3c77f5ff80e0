"""The film's own time line: a ruler in seconds, its keys, and the pace between them."""

import math
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from ..film.film import Film
from ..film.moments import pace_in_words
from ..film.reading import AT
from ..kit.widgets import tooltip

_SIDE, _KEY_RADIUS = 14, 7
_STEP = 0.1
"""A key is dragged in steps of this many seconds."""
_SPARE_SECONDS, _SHORTEST = 3, 10
_LABEL_ROOM = 56
_KEY, _CHOSEN, _PLAYHEAD = "#2f81d6", "#E69F00", "#d6452f"
_BAND, _CAPTION_BAND = QColor(47, 129, 214, 50), QColor(128, 128, 128, 45)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"


def _with_key_moved(film: Film, place: int, at: float, *, with_later_keys: bool) -> Film:
    """It stops short of its neighbours."""
    keys, old = film.keys, film.keys[place].at
    earliest = min(old, keys[place - 1].at + _STEP) if place else 0
    is_last = with_later_keys or place + 1 == len(keys)
    latest = AT.high - (film.seconds - old) if is_last else max(old, keys[place + 1].at - _STEP)
    shift = min(max(at, earliest), latest) - old
    moving = range(place, len(keys) if with_later_keys else place + 1)
    moved = (replace(key, at=round(key.at + shift, 3)) if one in moving else key for one, key in enumerate(keys))
    return replace(film, keys=tuple(moved))


class FilmTimeline(QWidget):
    scrubbed = Signal(float)
    """With the time under the pointer, for as long as it is dragged."""
    released = Signal()
    retimed = Signal(object)
    """With the film, after a key has been dragged."""

    def __init__(self) -> None:
        super().__init__()
        self._film = self._shown = Film()
        self._time = 0.0
        self._held: int | None = None
        """The place of the key that is being dragged."""
        self._pressed_at = 0.0
        # A caption that is being typed is then entered before the playhead leaves its key.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("The film's time line")
        self.setToolTip(tooltip("Drag to scrub. Drag a key to move it, and with Shift to move the later keys too."))
        self.setMinimumHeight(round(3.7 * self._line))

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 2

    def show_film(self, film: Film, time: float) -> None:
        if film != self._film:
            self._film = self._shown = film
            self._held = None
        self._time = time
        self.update()

    @property
    def _span(self) -> float:
        return max(_SHORTEST, self._film.seconds + max(_SPARE_SECONDS, self._film.seconds / 10))

    def x_of(self, time: float) -> float:
        return _SIDE + time / self._span * (self.width() - 2 * _SIDE)

    def _time_at(self, x: float) -> float:
        return min(max(0, (x - _SIDE) / (self.width() - 2 * _SIDE) * self._span), AT.high)

    def key_point(self, place: int) -> tuple[float, float]:
        return self.x_of(self._shown.keys[place].at), 1.8 * self._line

    def _key_under(self, position: QPointF) -> int | None:
        point = position.x(), position.y()
        distances = [math.dist(self.key_point(place), point) for place in range(len(self._shown.keys))]
        return distances.index(min(distances)) if distances and min(distances) <= 1.5 * _KEY_RADIUS else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._held, self._pressed_at = self._key_under(event.position()), event.position().x()
        if self._held is None:
            self.mouseMoveEvent(event)
        else:
            self.scrubbed.emit(self._film.keys[self._held].at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return
        time = self._time_at(event.position().x())
        if self._held is None:
            self.scrubbed.emit(round(round(time * self._film.fps) / self._film.fps, 3))
        elif self._shown is not self._film or abs(event.position().x() - self._pressed_at) > _KEY_RADIUS / 2:
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._shown = _with_key_moved(self._film, self._held, round(time / _STEP) * _STEP, with_later_keys=shift)
            self._time = self._shown.keys[self._held].at
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        held, self._held = self._held, None
        if held is not None and (moved := self._shown) != self._film:
            self.retimed.emit(moved)
            self.scrubbed.emit(moved.keys[held].at)
        self.released.emit()

    def _write(self, painter: QPainter, area: QRectF, text: str, flags: Qt.AlignmentFlag) -> None:
        shortened = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        painter.drawText(area, flags, shortened)

    def _paint_ruler(self, painter: QPainter) -> None:
        steps = (1, 2, 5, 10, 30, 60, 120, 300, 600)
        step = next((one for one in steps if self.x_of(one) - _SIDE >= _LABEL_ROOM), steps[-1])
        painter.setPen(self.palette().placeholderText().color())
        for second in range(0, int(self._span), step):
            x = self.x_of(second)
            painter.drawLine(QPointF(x, 2), QPointF(x, self._line))
            painter.drawText(QRectF(x + 3, 0, _LABEL_ROOM, self._line), _LEFT, clock(second).removesuffix(".0"))

    def _paint_stretches(self, painter: QPainter) -> None:
        keys, line = self._shown.keys, self._line
        painter.setPen(self.palette().text().color())
        for before, after in pairwise(keys):
            band = QRectF(QPointF(self.x_of(before.at), 1.25 * line), QPointF(self.x_of(after.at), 2.35 * line))
            painter.fillRect(band, _BAND)
            inner, pace = band.adjusted(_KEY_RADIUS + 1, 0, -_KEY_RADIUS - 1, 0), pace_in_words(before, after)
            fitting = (words for words in (pace, pace.replace(" ticks", "")) if self._fits(words, inner))
            painter.drawText(inner, Qt.AlignmentFlag.AlignCenter, next(fitting, ""))
        starts = [key for place, key in enumerate(keys) if not place or key.caption != keys[place - 1].caption]
        for key, end in zip(starts, [*(key.at for key in starts[1:]), self._span], strict=False):
            if key.caption:
                band = QRectF(QPointF(self.x_of(key.at), 2.5 * line), QPointF(self.x_of(end) - 2, 3.6 * line))
                painter.fillRect(band, _CAPTION_BAND)
                self._write(painter, band.adjusted(4, 0, -2, 0), " ".join(key.caption.split()), _LEFT)

    def _fits(self, text: str, area: QRectF) -> bool:
        return self.fontMetrics().horizontalAdvance(text) <= area.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            self._paint_ruler(painter)
            if not self._shown.keys:
                advice = "Frame a shot in the view and add a key, or draft a film from the Chronicle."
                area = QRectF(self.rect()).adjusted(_SIDE, self._line, -_SIDE, 0)
                self._write(painter, area, advice, Qt.AlignmentFlag.AlignCenter)
                return
            self._paint_stretches(painter)
            painter.fillRect(QRectF(self.x_of(self._time) - 1, 0, 2, self.height()), QColor(_PLAYHEAD))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().base().color())
            chosen, reach = self._shown.place_at(self._time), _KEY_RADIUS
            for place in range(len(self._shown.keys)):
                x, y = self.key_point(place)
                corners = (x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)
                painter.setBrush(QColor(_CHOSEN if place == chosen else _KEY))
                painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
