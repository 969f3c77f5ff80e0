"""The docks, and where they stand."""

from collections.abc import Collection, Mapping
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QTabBar, QTabWidget

from workbench.sdk.model import Model

from ..docks.declarations import Place
from ..kit.scrolling import WIDEST_PANEL, PanelHolder
from ..kit.style import fit_to_screen
from ..session.settings import Settings
from .dock_title import DockTitle
from .panel_set import MadePanel
from .stored_layout import FIRST_PANELS, present_id, read_layout

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_STACKS = {_LEFT: (Place.UPPER_LEFT, Place.LOWER_LEFT), _RIGHT: (Place.UPPER_RIGHT, Place.LOWER_RIGHT)}
"""Each side holds stacks of tabs, from the top down."""
_AREAS = {
    **{place: area for area, places in _STACKS.items() for place in places},
    Place.BOTTOM: Qt.DockWidgetArea.BottomDockWidgetArea,
}
_MODEL_PANEL_WEIGHT = 1.5
"""How much taller than the other a stack is while a model's own panel is in front of it."""
_SMALL_SCREEN = 1600
_COLUMN_SHARE, _NARROWEST_COLUMN = 0.27, 450
"""A column of panels takes this share of the window, or this many pixels if that is more."""
_BOTTOM_SHARE = 0.38
_TITLE_HEIGHT = 30
_TABS = """
QTabBar::tab {{ padding: 5px 6px; color: {ink}; border: none; border-bottom: 2px solid #40808080 }}
QTabBar::tab:hover {{ background: #20808080 }}
QTabBar::tab:selected {{ background: #30808080; border-bottom-color: {accent} }}
"""
"""Flat and narrow, so that a column has room for all of its names."""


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
        self._retitling = QTimer(self)
        self._retitling.setSingleShot(True)
        self._retitling.timeout.connect(self._retitle)
        window.statusBar().installEventFilter(self)  # which hears of a new theme, and of little else
        window.setAnimated(False)
        window.setDockNestingEnabled(True)
        window.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks = {panel_id: QDockWidget(panel.spec.title, window) for panel_id, panel in panels.items()}
        self.titles = {panel_id: DockTitle(dock) for panel_id, dock in self.docks.items()}
        for panel_id, dock in self.docks.items():
            dock.setObjectName(panel_id)
            dock.setTitleBarWidget(self.titles[panel_id])
            dock.setWidget(PanelHolder(panels[panel_id].widget))
            dock.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            dock.visibilityChanged.connect(partial(self._release_focus, dock))
            dock.toggleViewAction().triggered.connect(partial(self._make_room, panel_id))
            for moved in (dock.visibilityChanged, dock.topLevelChanged, dock.dockLocationChanged):
                moved.connect(self._retitle_soon)

    @staticmethod
    def _release_focus(dock: QDockWidget, visible: bool) -> None:
        """A dock behind another's tab would keep the keyboard, and Space would go into a field that is not seen."""
        if not visible and (focused := QApplication.focusWidget()) and dock.isAncestorOf(focused):
            focused.clearFocus()

    def _retitle_soon(self) -> None:
        """Qt signals a dock's move before it has finished with it."""
        self._retitling.start(0)

    def _retitle(self) -> None:
        for panel_id, title in self.titles.items():
            title.set_tabbed(bool(self._tabs_beside(panel_id)))
        # Qt makes these bars as it needs them. The colours are spelt out, so that a new theme gives a new sheet.
        palette = QApplication.palette()
        sheet = _TABS.format(ink=palette.windowText().color().name(), accent=palette.highlight().color().name())
        for bar in self._window.children():
            if isinstance(bar, QTabBar) and bar.styleSheet() != sheet:
                bar.setStyleSheet(sheet)
                bar.setDrawBase(False)
                bar.setElideMode(Qt.TextElideMode.ElideNone)  # Too many tabs scroll, and keep their whole titles.

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._retitle_soon()
        return False

    def _tabs_beside(self, panel_id: str) -> list[QDockWidget]:
        """The open docks that share a stack with this one."""
        dock = self.docks[panel_id]
        others = [] if dock.isFloating() else self._window.tabifiedDockWidgets(dock)
        return [other for other in others if not other.isHidden() and not other.isFloating()]

    def _at(self, place: Place) -> list[str]:
        """The panels that stand there at first. The shared ones come before the models' own."""
        return [panel_id for panel_id, panel in self._panels.items() if panel.spec.place is place]

    def reset(self) -> None:
        """Puts every dock where it was declared to stand."""
        for dock in self.docks.values():
            dock.setFloating(False)
            self._window.removeDockWidget(dock)
        self._put_away = set()
        self._place([panel_id for place in _AREAS for panel_id in self._at(place)])
        self._arrange()

    def _place(self, newcomers: Collection[str]) -> None:
        """Puts these docks in their usual stacks, beside any that stand there already."""
        placed = self.docks.keys() - set(newcomers)
        for panel_id in newcomers:
            dock, place = self.docks[panel_id], self._panels[panel_id].spec.place
            stack = [self.docks[one] for one in self._at(place) if one in placed and not self.docks[one].isFloating()]
            # The user may have moved some, and older versions had other places.
            stack = [other for other in stack if self._window.dockWidgetArea(other) == _AREAS[place]] or stack
            if stack:
                self._window.tabifyDockWidget(stack[0], dock)
            else:
                self._window.addDockWidget(_AREAS[place], dock, Qt.Orientation.Vertical)
            dock.show()
            placed.add(panel_id)
        for panel_id in newcomers:
            self._close_unless_wanted(panel_id)

    def _close_unless_wanted(self, panel_id: str) -> None:
        spec = self._panels[panel_id].spec
        if spec.closed or spec.place is Place.BOTTOM:
            self.docks[panel_id].hide()
        elif panel_id not in self.offered:
            self.docks[panel_id].hide()
            self._put_away.add(panel_id)

    def _usual_front(self, place: Place) -> str | None:
        """Of the docks that are open there, a model's own, or else the first."""
        opened = [panel_id for panel_id in self._at(place) if not self.docks[panel_id].isHidden()]
        return min(opened, key=lambda panel_id: panel_id not in self._model_panels, default=None)

    def _arrange(self) -> None:
        """Gives the usual stacks their usual fronts and sizes. A model's own panel comes first, and gets more room."""
        window = self._window
        widest = WIDEST_PANEL * window.screen().availableGeometry().width()
        width = round(min(max(_NARROWEST_COLUMN, _COLUMN_SHARE * window.width()), widest))
        for area, places in _STACKS.items():
            if fronts := [front for place in places if (front := self._usual_front(place))]:
                docks = [self.docks[front] for front in fronts]
                weights = [_MODEL_PANEL_WEIGHT if front in self._model_panels else 1 for front in fronts]
                for dock in docks:
                    dock.raise_()
                # Notes need far less than a column of tabs, and two such columns would leave the world no room.
                if area == _RIGHT or self._model_panels.intersection(fronts):
                    window.resizeDocks(docks[:1], [width], Qt.Orientation.Horizontal)
                window.resizeDocks(docks, [round(1000 * weight) for weight in weights], Qt.Orientation.Vertical)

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
        if stored and stored.ids >= FIRST_PANELS and window.restoreState(QByteArray(stored.state)):
            # The ids of a plug-in that is missing for now are kept, so that its panels come back with it.
            self._put_away = set(map(present_id, self._settings.texts("docks put away", sorted(self._model_panels))))
            self._place([panel_id for panel_id in self.docks if panel_id not in stored.ids])
            for panel_id in stored.fronts & self.docks.keys():
                self.docks[panel_id].raise_()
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

    def step_aside(self, panel_id: str, other_id: str) -> None:
        """If one panel's tab is in front of another's, the other comes forward."""
        if self.docks[other_id] in self._tabs_beside(panel_id) and not self.docks[panel_id].visibleRegion().isEmpty():
            self.docks[other_id].raise_()

    def bring_forward(self, panel_id: str) -> None:
        """Opens a dock and raises its tab, unless it is not on offer, as when its model has been left meanwhile."""
        if panel_id not in self.offered:
            return
        dock = self.docks[panel_id]
        was_hidden = dock.isHidden()
        dock.show()
        dock.raise_()
        if was_hidden:
            self._make_room(panel_id)

    def _make_room(self, panel_id: str) -> None:
        """The first dock to open along the bottom gets a height that suits a diagram."""
        dock, window = self.docks[panel_id], self._window
        if (
            not dock.isHidden()
            and self._panels[panel_id].spec.place is Place.BOTTOM
            and not self._tabs_beside(panel_id)
        ):
            height = round(_BOTTOM_SHARE * window.height())
            if self._panels[panel_id].spec.short:
                height = self._panels[panel_id].widget.sizeHint().height() + _TITLE_HEIGHT
            window.resizeDocks([dock], [height], Qt.Orientation.Vertical)
