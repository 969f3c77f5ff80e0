"""Puts the view, the docks and the menus together."""

from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenu, QMessageBox, QWidget

from workbench.models.registry import MODELS, problems
from workbench.sdk.model import Model

from ..docks.declarations import Menu
from ..docks.overview import OverviewPanel
from ..documents.documents import Documents
from ..kit.keyboard import FocusKeeper, confirm_typing, give_up_typing
from ..kit.scrolling import BarHolder
from ..kit.session import Session
from ..kit.style import apply_style
from ..kit.theme import apply_theme
from ..kit.widgets import TITLE, column, sentence
from ..session.open_run import Status
from ..session.settings import Settings
from ..tools.viewport import Viewport
from .actions import shared_actions
from .devices import DeviceDialog
from .help import Manual
from .layout import Layout
from .legend import Legend
from .menus import Menus
from .notices import Banner, StatusLine
from .panel_set import PanelSet
from .support import diagnostics, log_path
from .timeline import BranchBar, Timeline
from .toolbar import Toolbar
from .world_wait import WorldWait


class MainWindow(QMainWindow):
    left = Signal()
    """The window has closed, and all that it was writing is finished."""

    def __init__(self, device: str | None = None, *, safe_mode: bool = False, first_model: str | None = None) -> None:
        """`first_model` names the model of the world that will be opened first, if that is known."""
        apply_style()
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        settings = Settings(stored=not safe_mode)
        apply_theme(settings.get("theme", "system"))
        self.session = session = Session(settings, device, self)
        if first_model:
            session.warm_up(first_model)
        self.documents = Documents(self, session)
        self._manual: Manual | None = None
        self._path: Path | None = None
        self._leaving = self._was_exposed = False
        self._model: Model | None = None
        self._inspection: int | None = None
        self._hidden_for_full_screen: list[QWidget] = []

        self.viewport = Viewport(session)
        self.banner, self.legend, self.status_line = Banner(session), Legend(self.viewport), StatusLine(session)
        centre = QWidget()
        self.timeline, self.branch_bar = Timeline(session), BranchBar(session)
        self.first_wait = WorldWait(self.viewport)
        self.device_dialog = DeviceDialog(self, session)
        above = BarHolder(self.first_wait, self.banner), self.branch_bar
        stack = column(*above, (self.viewport, 1), self.timeline, self.legend, margin=0)
        stack.setSpacing(1)
        centre.setLayout(stack)
        self.setCentralWidget(centre)
        self.statusBar().addWidget(self.status_line, 1)

        panel_set = PanelSet(self, self.documents, self.viewport)
        self.panels = panel_set.panels
        self.welcome = panel_set.context_for(None).panel("overview", OverviewPanel).welcome
        self.docks = Layout(self, self.panels, settings)
        self.toolbar = Toolbar(panel_set.context_for(None))
        self.menus = Menus(self, session, panel_set, shared_actions(self))
        self._add_lists_to_menus()
        self.toolbar.fill(self.menus.actions)
        self.addToolBar(self.toolbar)
        self.docks.restore()

        session.opened.connect(self._take_up)
        session.changed.connect(self._show_title)
        session.changed.connect(self._show_inspected)
        self.welcome.tour.clicked.connect(lambda: self.manual().turn_to("tour"))
        panel_set.wanted.connect(self.docks.bring_forward)
        panel_set.broke.connect(self._offer_panels)
        self.viewport.hovered.connect(self.status_line.pointer.setText)
        self.viewport.tool_changed.connect(self.menus.refresh)
        self.viewport.rechosen.connect(self.menus.refresh)
        self.viewport.tool_changed.connect(self._put_brush_down)
        FocusKeeper(self.viewport)
        self.documents.chosen.connect(self.viewport.setFocus)
        self.viewport.setFocus()
        self._report_broken_plugins()

    def _add_lists_to_menus(self) -> None:
        """The recent files and the panels are listed above a line that the actions have put there."""
        files, panels = self.menus.menu(Menu.FILE), self.menus.menu(Menu.PANELS)
        self.recent = QMenu("Open &Recent", files)
        self.recent.aboutToShow.connect(lambda: self.documents.list_recent(self.recent))
        files.insertMenu(next(action for action in files.actions() if action.isSeparator()), self.recent)
        panels.insertActions(panels.actions()[0], [dock.toggleViewAction() for dock in self.docks.docks.values()])

    def _report_broken_plugins(self) -> None:
        self.session.notice.emit("\n".join(map(sentence, problems())))

    def _take_up(self, status: Status) -> None:
        if self._model is None:
            self._report_broken_plugins()  # again, since asking for a world clears the banner
        if status.model is not self._model:
            self._model = status.model
            self.viewport.setFocus()
        self._offer_panels()

    def _offer_panels(self) -> None:
        assert self.session.status is not None
        model = self.session.status.model
        offered = {panel_id for panel_id, panel in self.panels.items() if panel.suits(model)}
        if self.isFullScreen() and offered != self.docks.offered:
            self.toggle_full_screen()  # which would otherwise bring back the last model's panels
        self.docks.offer(offered)
        self.docks.entitle(model)

    def _show_title(self, status: Status) -> None:
        mark = " •" if status.unsaved else ""
        self.setWindowTitle(f"{status.path.name}{mark} – {TITLE}" if status.path else TITLE)
        if status.path and status.path != self._path:
            self.documents.remember(status.path)
        self._path = status.path

    def _show_inspected(self, status: Status) -> None:
        """Once something has been clicked, the Overview has done its job."""
        if status.inspection not in (None, self._inspection):
            self.docks.step_aside("overview", "inspector")
        self._inspection = status.inspection

    def _put_brush_down(self) -> None:
        if self.viewport.tool == "select":
            self.docks.step_aside("brush", "inspector")

    def toggle_full_screen(self) -> None:
        """The world alone fills the screen. Shortcuts go on working."""
        entering = not self.isFullScreen()
        if entering:
            around = [
                self.menuBar(),
                self.toolbar,
                self.statusBar(),
                self.timeline,
                self.legend,
                *self.docks.docks.values(),
            ]
            self._hidden_for_full_screen = [widget for widget in around if widget.isVisible()]
            self._docks_before_full_screen = self.saveState()
        for widget in self._hidden_for_full_screen:
            widget.setVisible(not entering)
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        if not entering:
            self.restoreState(self._docks_before_full_screen)

    def escape(self) -> None:
        if give_up_typing():
            self.viewport.setFocus()
        elif self.isFullScreen():
            self.toggle_full_screen()
        else:
            self.viewport.escape()

    def manual(self) -> Manual:
        self._manual = self._manual or Manual(self)
        return self._manual

    def explain_model(self) -> None:
        if self.session.status:
            self.manual().turn_to(self.session.status.model.name)

    def show_log(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))
        self.banner.report(f"the log is {log_path()}")

    def copy_diagnostics(self) -> None:
        QApplication.clipboard().setText(diagnostics(self.viewport))
        self.banner.report("the versions, the devices and the world's size are on the clipboard")

    def about(self) -> None:
        device = f"\n\nRunning on {self.session.status.device}." if self.session.status else ""
        credit = (
            "Its source is under the MIT licence; an installed copy also holds the software in THIRD-PARTY-NOTICES.txt."
        )
        credit += "\n" + "".join(f"\n{model.title}: after {model.author}." for model in MODELS.values())
        QMessageBox.about(self, f"About {TITLE}", f"{TITLE} {version('microcosm-workbench')}\n\n{credit}{device}")

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # With an OpenGL view in a system window of its own, Qt 6.8 does not repaint what gets uncovered.
        if event.type() == QEvent.Type.Expose:
            self.update()
            if not self._was_exposed and self.windowHandle().isExposed():
                self._was_exposed = True
                QTimer.singleShot(0, self.docks, self.docks.raise_floating)
        return False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and urls[0].isLocalFile())

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        confirm_typing()
        self.documents.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def leave(self, *, keep_journal: bool = False) -> None:
        """Closes with no prompt. Unsaved work can be recovered if its journal is kept."""
        if not self._leaving:
            self._leaving = True
            if self.isFullScreen():
                self.toggle_full_screen()
            self.docks.remember()
            # The window goes at once, though a file may take longer to finish.
            for window in (self, *self.findChildren(QDialog), *self.docks.docks.values()):
                if window.isWindow():
                    window.hide()
            QApplication.sync()
            self.session.close(keep_journal=keep_journal)
            self.close()
            self.left.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._leaving)
        if not self._leaving:
            confirm_typing()
            self.documents.when_work_is_safe(self.leave, closing=True)
