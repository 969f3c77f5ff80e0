"""The OpenGL canvas of the view, which keeps the window responsive where drawing is slow."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget
from vispy import app, gloo

_SECONDS_PER_BAND = 0.025
_LONGEST_AT_ONCE = 0.05
_MOST_BANDS = 12

Drawing = Callable[[int], Iterator[None]]
"""Draws the present picture in this many bands, and yields after each step."""


class Painter(QObject):
    """Without a GPU, a large picture can take a tenth of a second.

    Such a picture is drawn in bands, with the window's events handled between them, and is shown once it is whole.
    """

    painted = Signal(float)
    """With the seconds that the picture took."""

    def __init__(self, parent: QWidget, drawing: Drawing) -> None:
        super().__init__(parent)
        # Qt shows each picture itself. A second swap by vispy fails on Wayland.
        self.canvas = app.Canvas(app="pyside6", parent=parent, vsync=False, dpi=96, autoswap=False)
        widget = self.canvas.native
        widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        widget.setUpdateBehavior(widget.UpdateBehavior.PartialUpdate)  # which keeps the bands
        self.canvas.events.draw.connect(self._paint)
        self._drawing = drawing
        self._steps: Iterator[None] | None = None
        self._is_outdated = self._is_whole = False
        self._last_seconds = self._seconds = 0.0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)

    def redraw(self) -> None:
        """Soon. A picture that is under way is finished first, or a steady pan would never show one."""
        self._is_outdated = True
        if self._steps is None and self._last_seconds <= _LONGEST_AT_ONCE:
            self.canvas.update()
        elif not self._timer.isActive():
            self._timer.start(0)

    def _step(self) -> None:
        widget, began = self.canvas.native, time.monotonic()
        if not (widget.isVisible() and widget.isValid()):
            self._stop()
            return
        if self._steps is None:
            self._steps = self._drawing(min(_MOST_BANDS, math.ceil(self._last_seconds / _SECONDS_PER_BAND)))
            self._is_outdated, self._seconds = False, 0
        self.canvas.set_current()
        try:
            next(self._steps)
            gloo.finish()
        except StopIteration:
            self._show(began)
        else:
            self._seconds += time.monotonic() - began

    def _show(self, began: float) -> None:
        self._stop()
        self._is_whole = True
        self.canvas.native.repaint()
        self._is_whole = False
        self._note(self._seconds + time.monotonic() - began)
        if self._is_outdated:
            self.redraw()

    def _stop(self) -> None:
        self._steps = None
        self._timer.stop()

    def _paint(self, _: Any) -> None:
        """Qt also asks for this when the view is resized, uncovered or saved, and then it cannot wait."""
        if self._is_whole:
            return
        self._stop()
        began, self._is_outdated = time.monotonic(), False
        for _step in self._drawing(1):
            pass
        # Qt shows the picture after this returns, and that is part of the cost.
        QTimer.singleShot(0, self, lambda: self._note(time.monotonic() - began))

    def _note(self, seconds: float) -> None:
        self._last_seconds = seconds
        self.painted.emit(seconds)
