"""The docks, and where they stand."""

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QDockWidget, QMainWindow, QTabWidget, QWidget

from .settings import Settings
from .widgets import icon

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
# Each side holds stacks of tabs, from the top down, with their shares of its height.
_USUAL: dict[Qt.DockWidgetArea, dict[tuple[str, ...], int]] = {
    _LEFT: {("Brush",): 2, ("Specimens", "Pause on"): 2},
    _RIGHT: {("Inspector", "Lineages", "Parameters"): 1, ("Time series", "Histogram", "Scatter"): 1},
}
_SMALL_SCREEN = 1600
_WIDTHS = {_LEFT: (0.12, 210), _RIGHT: (0.27, 400)}
"""A share of the window, and the least in pixels."""


class Layout(QObject):
    def __init__(self, window: QMainWindow, panels: dict[str, QWidget], settings: Settings) -> None:
        super().__init__(window)
        self._window, self._settings = window, settings
        window.setAnimated(False)
        window.setDockNestingEnabled(True)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks = {title: QDockWidget(title, window) for title in panels}
        for title, dock in self.docks.items():
            dock.setObjectName(title)
            dock.setWidget(panels[title])
            dock.visibilityChanged.connect(self._mark_buttons)
            dock.topLevelChanged.connect(self._mark_buttons, Qt.ConnectionType.QueuedConnection)

    def _mark_buttons(self) -> None:
        """The style's own marks vanish in the dark theme, and it puts them back whenever a dock moves."""
        for dock in self.docks.values():
            for name, picture in (("close", "close"), ("float", "dock-window")):
                button: object = dock.findChild(QAbstractButton, f"qt_dockwidget_{name}button")
                if isinstance(button, QAbstractButton):
                    button.setIcon(icon(picture))

    def reset(self) -> None:
        window = self._window
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for area, stacks in _USUAL.items():
            fronts = [self.docks[titles[0]] for titles in stacks]
            for front in fronts:
                window.addDockWidget(area, front, Qt.Orientation.Vertical)
                front.show()
            for front, titles in zip(fronts, stacks, strict=True):
                for title in titles[1:]:
                    window.tabifyDockWidget(front, self.docks[title])
                    self.docks[title].show()
                front.raise_()
            share, least = _WIDTHS[area]
            window.resizeDocks(fronts[:1], [max(least, round(share * window.width()))], Qt.Orientation.Horizontal)
            window.resizeDocks(fronts, [1000 * weight for weight in stacks.values()], Qt.Orientation.Vertical)

    def restore(self) -> None:
        """As it was left, or as usual on the first launch or if what was stored makes no sense."""
        window, screen = self._window, self._window.screen().availableGeometry()
        geometry, state = (
            QByteArray.fromBase64(self._settings.get(name, "").encode(errors="replace"))
            for name in ("geometry", "docks")
        )
        if not window.restoreGeometry(geometry):
            window.resize(screen.size() * 0.88)
            if screen.width() <= _SMALL_SCREEN:
                window.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset()
        if not state.isEmpty() and not window.restoreState(state):
            self.reset()

    def remember(self) -> None:
        for name, data in (("geometry", self._window.saveGeometry()), ("docks", self._window.saveState())):
            self._settings.set(name, data.toBase64().toStdString())

    def bring_forward(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()
