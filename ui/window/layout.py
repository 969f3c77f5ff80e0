"""The docks, and where they stand."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDockWidget, QMainWindow, QTabWidget

from workbench.sdk.model import Model

from ..docks.declarations import Place
from ..kit.scrolling import WIDEST_PANEL, PanelHolder
from ..kit.style import fit_to_screen
from ..kit.widgets import icon
from ..session.settings import Settings
from .panel_set import MadePanel
from .stored_layout import present_id, read_layout

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_STACKS = {_LEFT: (Place.UPPER_LEFT, Place.LOWER_LEFT), _RIGHT: (Place.UPPER_RIGHT, Place.LOWER_RIGHT)}
"""Each side holds stacks of tabs, from the top down."""
_MODEL_PANEL_WEIGHT = 2.4
"""How much taller than the other a stack on the left is while it holds a model's own panel."""
_SMALL_SCREEN = 1600
_WIDTHS = {_LEFT: (0.12, 210), _RIGHT: (0.27, 400)}
"""A share of the window, and the least in pixels."""


class Layout(QObject):
    """Holds each panel in a dock. Everything here goes by the panels' ids."""

    def __init__(self, window: QMainWindow, panels: Mapping[str, MadePanel], settings: Settings) -> None:
        super().__init__(window)
        self._window = window
        self._panels = panels
        self._settings = settings
        self._model_panels = {panel_id for panel_id, panel in panels.items() if panel.owner}
        self.offered = panels.keys() - self._model_panels
        self._put_away: set[str] = set()
        """Docks that are hidden because they do not suit the model, and not because the user closed them."""
        window.setAnimated(False)
        window.setDockNestingEnabled(True)
        window.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks = {panel_id: QDockWidget(panel.spec.title, window) for panel_id, panel in panels.items()}
        for panel_id, dock in self.docks.items():
            dock.setObjectName(panel_id)
            dock.setWidget(PanelHolder(panels[panel_id].widget))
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

    def _at(self, place: Place) -> list[str]:
        """The panels that stand there at first. The shared ones come before the models' own."""
        return [panel_id for panel_id, panel in self._panels.items() if panel.spec.place is place]

    def reset(self) -> None:
        """Puts every dock where it was declared to stand."""
        window = self._window
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for area, places in (*_STACKS.items(), (Qt.DockWidgetArea.BottomDockWidgetArea, (Place.BOTTOM,))):
            for place in places:
                front = self.docks[self._at(place)[0]]
                window.addDockWidget(area, front, Qt.Orientation.Vertical)
                front.show()
        self._put_away = set()
        for panel_id in self.docks:
            self._join_usual_stack(panel_id)
        for panel_id in self.docks:
            self._close_unless_wanted(panel_id)
        self._arrange()

    def _join_usual_stack(self, panel_id: str) -> None:
        front = self._at(self._panels[panel_id].spec.place)[0]
        if panel_id != front:
            self._window.tabifyDockWidget(self.docks[front], self.docks[panel_id])
            self.docks[panel_id].show()

    def _close_unless_wanted(self, panel_id: str) -> None:
        if self._panels[panel_id].spec.place is Place.BOTTOM:
            self.docks[panel_id].hide()
        elif panel_id not in self.offered:
            self.docks[panel_id].hide()
            self._put_away.add(panel_id)

    def _arrange(self) -> None:
        """Gives the usual stacks their usual fronts and sizes. A model's own panel comes first, and gets more room."""
        window, screen_width = self._window, self._window.screen().availableGeometry().width()
        for area, places in _STACKS.items():
            fronts, weights = [], []
            for place in places:
                offered = [panel_id for panel_id in self._at(place) if panel_id in self.offered] or self._at(place)
                own = [panel_id for panel_id in offered if panel_id in self._model_panels]
                fronts.append(self.docks[(own or offered)[0]])
                fronts[-1].raise_()
                weights.append(round(1000 * (_MODEL_PANEL_WEIGHT if own and area == _LEFT else 1)))
            share, least = _WIDTHS[_RIGHT if max(weights) > min(weights) else area]
            width = min(max(least, share * window.width()), WIDEST_PANEL * screen_width)
            window.resizeDocks(fronts[:1], [round(width)], Qt.Orientation.Horizontal)
            window.resizeDocks(fronts, weights, Qt.Orientation.Vertical)

    def offer(self, offered: set[str], *, arrange: bool = True) -> None:
        """Puts away the docks that do not suit the model, and brings back those that do."""
        self.offered = offered
        returning = self._put_away & offered
        leaving = {panel_id for panel_id in self.docks.keys() - offered if not self.docks[panel_id].isHidden()}
        self._put_away = self._put_away - returning | leaving
        for panel_id, dock in self.docks.items():
            dock.toggleViewAction().setVisible(panel_id in offered)
            if panel_id in returning | leaving:
                dock.setVisible(panel_id in returning)
        if arrange and (returning | leaving) & self._model_panels:
            self._arrange()

    def entitle(self, model: Model) -> None:
        """Gives the offered docks their titles for this model."""
        for panel_id in self.offered:
            if title_for := self._panels[panel_id].spec.title_for:
                self.docks[panel_id].setWindowTitle(title_for(model))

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
        stored = read_layout(bytes(state.data()))
        shared = self.docks.keys() - self._model_panels
        if stored and shared <= stored.ids and window.restoreState(QByteArray(stored.state)):
            # The ids of a plug-in that is missing for now are kept, so that its panels come back with it.
            self._put_away = set(map(present_id, self._settings.texts("docks put away", sorted(self._model_panels))))
            for newcomer in (panel_id for panel_id in self.docks if panel_id not in stored.ids):
                self._join_usual_stack(newcomer)
                self._close_unless_wanted(newcomer)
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

    def bring_forward(self, panel_id: str) -> None:
        """Opens a dock and raises its tab, unless it is not on offer, as when its model has been left meanwhile."""
        if panel_id not in self.offered:
            return
        dock, window = self.docks[panel_id], self._window
        was_hidden = dock.isHidden()
        dock.show()
        dock.raise_()
        if was_hidden and self._panels[panel_id].spec.place is Place.BOTTOM:
            window.resizeDocks([dock], [window.height() // 3], Qt.Orientation.Vertical)
