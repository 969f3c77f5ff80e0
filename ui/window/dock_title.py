"""The bar by which a dock is dragged, floated and closed."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QToolButton, QWidget

from ..kit.widgets import button, row

_GRIP_HEIGHT = 14
_GRIP_DOTS = range(-20, 21, 4)
"""Their distances from the middle, in pixels."""
_TITLE_MARGIN = 4
_TITLE_SHADE = QColor("#28808080")


class DockTitle(QWidget):
    """It names a dock that stands alone. Under a tab, which has the name already, it is only a thin grip."""

    def __init__(self, dock: QDockWidget) -> None:
        super().__init__(dock)
        self._dock = dock
        self.shows_title = True
        self.float_button = _small_button(
            "dock-window", "Float or dock this panel", lambda: dock.setFloating(not dock.isFloating())
        )
        self.close_button = _small_button("close", "Close this panel. The Panels menu brings it back", dock.close)
        self.setLayout(row(None, self.float_button, self.close_button))
        self.setToolTip("Drag to move this panel")
        dock.windowTitleChanged.connect(lambda: self.update())

    def set_tabbed(self, is_tabbed: bool) -> None:
        if self.shows_title == is_tabbed:
            self.shows_title = not is_tabbed
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        height = self.fontMetrics().height() + 2 * _TITLE_MARGIN if self.shows_title else _GRIP_HEIGHT
        return QSize(super().sizeHint().width(), height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.shows_title:
                painter.fillRect(self.rect(), _TITLE_SHADE)
                room = self.rect().adjusted(_TITLE_MARGIN, 0, self.float_button.x() - self.width(), 0)
                title = self.fontMetrics().elidedText(
                    self._dock.windowTitle(), Qt.TextElideMode.ElideRight, room.width()
                )
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, title)
            else:
                painter.setPen(self.palette().placeholderText().color())
                for offset in _GRIP_DOTS:
                    painter.drawPoint(QPointF(self.width() // 2 + offset, _GRIP_HEIGHT // 2 - 1))
                    painter.drawPoint(QPointF(self.width() // 2 + offset, _GRIP_HEIGHT // 2 + 2))


def _small_button(name: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    made = button(name, tip, clicked)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setFixedSize(_GRIP_HEIGHT + 4, _GRIP_HEIGHT)
    made.setIconSize(QSize(_GRIP_HEIGHT - 2, _GRIP_HEIGHT - 2))
    return made
