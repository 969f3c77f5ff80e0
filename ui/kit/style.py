"""Manners that every widget has, whichever panel or dialog made it."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QMargins, QObject, QRect, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QProxyStyle,
    QSlider,
    QTabBar,
    QWidget,
)

_FRAME = QMargins(2, 30, 2, 4)
"""Room for a window manager's frame, whose size is not known until the window is on the screen."""


def _room_for(window: QWidget) -> QRect:
    return window.screen().availableGeometry().marginsRemoved(_FRAME)


def fit_to_screen(window: QWidget) -> None:
    """Shrinks and moves a window until all of it is on its screen."""
    if window.isHidden() or window.isMaximized() or window.isFullScreen():
        return
    room, place = _room_for(window), window.geometry()
    if not room.contains(place):
        place.setSize(place.size().boundedTo(room.size()).expandedTo(window.minimumSize()))
        place.moveLeft(max(room.left(), min(place.left(), room.right() + 1 - place.width())))
        place.moveTop(max(room.top(), min(place.top(), room.bottom() + 1 - place.height())))
        window.setGeometry(place)


class _WheelGuard(QObject):
    """Without the focus, a control leaves the wheel to the form that it is in."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel or not isinstance(watched, QWidget) or watched.hasFocus():
            return False
        around = watched.parentWidget()
        while around and not isinstance(around, QAbstractScrollArea):
            around = around.parentWidget()
        if isinstance(around, QAbstractScrollArea):
            QApplication.sendEvent(around.viewport(), event)
        event.accept()
        return True


class _ScreenGuard(QObject):
    """Fits a dialog to the screen when it opens, and when its contents make it grow."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize) and not event.spontaneous():
            assert isinstance(watched, QDialog)
            if event.type() == QEvent.Type.Show:
                watched.resize(watched.size().boundedTo(_room_for(watched).size()))
            QTimer.singleShot(0, watched, partial(fit_to_screen, watched))  # once Qt has placed it
        return False


class _Style(QProxyStyle):
    """Qt shows the style each widget once. A filter on the application would run Python for every event instead."""

    def __init__(self) -> None:
        super().__init__("Fusion")
        self._wheel_guard, self._screen_guard = _WheelGuard(self), _ScreenGuard(self)

    def polish(self, target: Any) -> Any:
        if isinstance(target, QComboBox | QAbstractSpinBox | QSlider | QTabBar):
            if target.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                target.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            target.installEventFilter(self._wheel_guard)
        elif isinstance(target, QDialog):
            target.installEventFilter(self._screen_guard)
        return super().polish(target)


def apply_style() -> None:
    """Call it before the first widget is made."""
    if not isinstance(QApplication.style(), _Style):
        QApplication.setStyle(_Style())
