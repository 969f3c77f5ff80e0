"""The docks, and where they stand."""

from functools import partial

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDockWidget, QMainWindow, QTabWidget, QWidget

from ..kit.scrolling import WIDEST_PANEL, PanelHolder
from ..kit.style import fit_to_screen
from ..kit.widgets import icon
from ..session.settings import Settings
from .stored_layout import places_all

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
# Each side holds stacks of tabs, from the top down, with their shares of its height.
_USUAL: dict[Qt.DockWidgetArea, dict[tuple[str, ...], int]] = {
    _LEFT: {("Brush",): 2, ("Specimens", "Pause on"): 2},
    _RIGHT: {("Inspector", "Lineages", "Parameters", "Tree"): 1, ("Time series", "Histogram", "Scatter", "Muller"): 1},
}
_ON_CALL = ("Assay", "Sweep")
"""These are closed until they are needed, and then lie along the bottom."""
_GUEST_WEIGHT = 2.4
_SMALL_SCREEN = 1600
_WIDTHS = {_LEFT: (0.12, 210), _RIGHT: (0.27, 400)}
"""A share of the window, and the least in pixels."""


class Layout(QObject):
    def __init__(
        self, window: QMainWindow, panels: dict[str, QWidget], guests: dict[str, str], settings: Settings
    ) -> None:
        """`guests` are the panels that models bring, each with the one in front of which it is tabbed."""
        super().__init__(window)
        self._window, self._settings, self._guests = window, settings, guests
        self.offered = panels.keys() - guests.keys()
        self._put_away = set(guests)
        """Docks that are hidden because they do not suit the model, and not because the user closed them."""
        window.setAnimated(False)
        window.setDockNestingEnabled(True)
        window.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks = {title: QDockWidget(title, window) for title in panels}
        for title, dock in self.docks.items():
            dock.setObjectName(title)
            dock.setWidget(PanelHolder(panels[title]))
            dock.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            dock.visibilityChanged.connect(partial(self._release_focus, dock))
            dock.visibilityChanged.connect(self._mark_buttons)
            dock.topLevelChanged.connect(self._mark_buttons, Qt.ConnectionType.QueuedConnection)

    @staticmethod
    def _release_focus(dock: QDockWidget, visible: bool) -> None:
        """A dock behind another's tab would keep the keyboard, and Space would go into a field that is not seen."""
        if not visible and (focused := QApplication.focusWidget()) and dock.isAncestorOf(focused):
            focused.clearFocus()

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
                for title in (*titles[1:], *(guest for guest, host in self._guests.items() if host in titles)):
                    window.tabifyDockWidget(front, self.docks[title])
                    self.docks[title].show()
        for title in _ON_CALL:
            window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.docks[title])
        window.tabifyDockWidget(*map(self.docks.__getitem__, _ON_CALL))
        self._put_away = self.docks.keys() - self.offered - set(_ON_CALL)
        for title in (*self._put_away, *_ON_CALL):
            self.docks[title].hide()
        self._arrange()

    def _arrange(self) -> None:
        """Gives the usual stacks their usual fronts and sizes. A guest comes to the front, and gets more room."""
        window, screen_width = self._window, self._window.screen().availableGeometry().width()
        for area, stacks in _USUAL.items():
            fronts, weights = [], []
            for titles, weight in stacks.items():
                guests = [guest for guest, host in self._guests.items() if host in titles and guest in self.offered]
                fronts.append(self.docks[next(title for title in (*guests, *titles) if title in self.offered)])
                fronts[-1].raise_()
                weights.append(round(1000 * weight * (_GUEST_WEIGHT if guests and area == _LEFT else 1)))
            share, least = _WIDTHS[_RIGHT if weights[-1] > weights[0] else area]
            width = min(max(least, share * window.width()), WIDEST_PANEL * screen_width)
            window.resizeDocks(fronts[:1], [round(width)], Qt.Orientation.Horizontal)
            window.resizeDocks(fronts, weights, Qt.Orientation.Vertical)

    def offer(self, titles: set[str], *, arrange: bool = True) -> None:
        """Puts away the docks that do not suit the model, and brings back those that do."""
        self.offered, returning = titles, self._put_away & titles
        leaving = {title for title, dock in self.docks.items() if title not in titles and not dock.isHidden()}
        self._put_away = self._put_away - returning | leaving
        for title, dock in self.docks.items():
            dock.toggleViewAction().setVisible(title in titles)
            if title in returning | leaving:
                dock.setVisible(title in returning)
        if arrange and (returning | leaving) & self._guests.keys():
            self._arrange()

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
        if places_all(bytes(state.data()), self.docks) and window.restoreState(state):
            stored = self._settings.texts("docks put away", list(self._guests))
            self._put_away = self.docks.keys() & stored
            self.offer(self.offered, arrange=False)

    def raise_floating(self) -> None:
        """Call it once the main window is on the screen. A window manager puts docks that came before it behind it."""
        for dock in self.docks.values():
            if dock.isFloating() and dock.isVisible():
                dock.hide()
                dock.show()
                fit_to_screen(dock)

    def remember(self) -> None:
        self._settings.set("docks put away", sorted(self._put_away))
        for name, data in (("geometry", self._window.saveGeometry()), ("docks", self._window.saveState())):
            self._settings.set(name, data.toBase64().toStdString())

    def bring_forward(self, title: str) -> None:
        dock, window = self.docks[title], self._window
        was_hidden = dock.isHidden()
        dock.show()
        dock.raise_()
        if was_hidden and title in _ON_CALL:
            window.resizeDocks([dock], [window.height() // 3], Qt.Orientation.Vertical)
