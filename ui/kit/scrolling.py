"""Holders that give their contents room where there is some, and scroll on a screen that has none."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from .widgets import column

WIDEST_PANEL = 0.32
"""The share of the screen's width that a panel may insist on."""


class _Holder(QScrollArea):
    def __init__(self, contents: QWidget) -> None:
        super().__init__()
        self._contents = contents
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(contents)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Qt has a scroll area watch its contents."""
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().eventFilter(watched, event)


class _Squeezable(QWidget):
    def heightForWidth(self, width: int) -> int:
        """A scroll area would otherwise give wrapping contents the height that they like, not the one they need."""
        return 0


class PanelHolder(_Holder):
    """The panel fills it."""

    def __init__(self, panel: QWidget) -> None:
        contents = _Squeezable()
        contents.setLayout(column(panel, margin=0))
        super().__init__(contents)

    def minimumSizeHint(self) -> QSize:
        needed = self._contents.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
        allowed = round(WIDEST_PANEL * self.screen().availableGeometry().width())
        return QSize(min(needed, allowed), super().minimumSizeHint().height())

    def sizeHint(self) -> QSize:
        return self._contents.sizeHint()


class BarHolder(_Holder):
    """As high as the bars in it that are showing."""

    def __init__(self, *bars: QWidget) -> None:
        contents = QWidget()
        contents.setLayout(column(*bars, margin=0))
        super().__init__(contents)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def sizeHint(self) -> QSize:
        wrapped = self._contents.heightForWidth(self.width())
        return QSize(0, max(wrapped, self._contents.minimumSizeHint().height()))
