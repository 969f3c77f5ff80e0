"""The menus, the toolbar and their shortcuts."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QWidget

from workbench import InputError

from ..kit.forms import check_focused_input
from ..kit.keyboard import confirm_typing
from ..kit.theme import THEMES
from ..kit.widgets import icon, label, tooltip
from ..session.open_run import OpenRun, Status
from ..session.worker import REAL_TIME
from .video import render_past, save_still, toggle_recording

if TYPE_CHECKING:
    from .main_window import MainWindow

_SPEEDS = {f"{speed:,} tick{'s' * (speed > 1)}/s": speed for speed in (1, 3, 10, 30, REAL_TIME, 300, 1000)}
_RECORDING_RED = "#d1453b"
_TOOLS = {
    "select": (
        "&Select and Pan",
        "V",
        "cursor-default",
        "Click inspects; Shift adds; double-click takes kin; drag pans",
    ),
    "box": ("&Box Select", "M", "select-drag", "Drag a box to select what is in it; Shift adds"),
    "lasso": ("&Lasso Select", "L", "lasso", "Draw a loop to select what is in it; Shift adds"),
    "brush": ("B&rush", "B", "brush", "Paint the edit that is chosen in the Brush panel"),
}


class Commands:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        """By their text, without & and …."""
        self._need_a_world: list[QAction] = []
        self._model: object = None
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._run_menu(bar.addMenu("&Run"))
        self._view_menu(bar.addMenu("&View"))
        self._analysis_menu(bar.addMenu("&Analysis"))
        self._video_menu(bar.addMenu("Vide&o"))
        self._panels_menu(bar.addMenu("&Panels"))
        self._help_menu(bar.addMenu("&Help"))
        self._toolbar()
        window.session.opened.connect(self._open)
        window.session.changed.connect(self._update)

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: str = "",
        picture: str = "",
        tip: str = "",
        *,
        always: bool = False,
        confirms_typing: bool = True,
    ) -> QAction:
        action = QAction(text, self._window)
        name = text.replace("&", "").removesuffix("…")
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tooltip((tip or name) + (f" ({shortcut})" if shortcut else "")))
        if picture:
            action.setIcon(icon(picture))
        action.triggered.connect(lambda: self._perform(run, confirms_typing=confirms_typing))
        action.setEnabled(always)
        self._need_a_world += [] if always else [action]
        menu.addAction(action)
        self._window.addAction(action)  # so that its shortcut works with the menus hidden
        self.actions[name] = action
        return action

    def _perform(self, run: Callable[[], object], *, confirms_typing: bool) -> None:
        session = self._window.session
        session.moved_on.emit(time.monotonic())
        if confirms_typing and confirm_typing() and session.worker.has_essential_work:
            session.after_jobs(run)
        else:
            run()

    def _file_menu(self, menu: QMenu) -> None:
        documents = self._window.documents
        self._add(menu, "&New World…", documents.new, "Ctrl+N", "file-plus-outline", always=True)
        self._add(menu, "&Open…", documents.open, "Ctrl+O", "folder-open-outline", always=True)
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(lambda: documents.list_recent(self.recent))
        menu.addSeparator()
        self._add(menu, "&Save", documents.save, "Ctrl+S", "content-save-outline")
        self._add(menu, "Save &As…", lambda: documents.save(rename=True), "Ctrl+Shift+S")
        self._add(menu, "Save as S&cenario…", documents.save_scenario)
        export = menu.addMenu("&Export")
        self._add(export, "&Cells as a Table…", documents.export_cells)
        self._add(export, "&Fields as Arrays…", documents.export_fields)
        self._add(export, "&Statistics as a Table…", documents.export_statistics)
        self._add(export, "&Phylogeny…", documents.export_phylogeny)
        self._add(export, "&Replay…", documents.export_replay)
        self._add(export, "&Model's Own File…", documents.export_own_file)
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q", always=True)

    def _edit_menu(self, menu: QMenu) -> None:
        session, viewport = self._window.session, self._window.viewport
        self._add(
            menu, "&Undo", lambda: session.travel(lambda run, progress: run.undo(progress), "Undoing"), "Ctrl+Z", "undo"
        )
        redo = "Ctrl+Shift+Z Ctrl+Y"
        self._add(
            menu, "&Redo", lambda: session.travel(lambda run, progress: run.redo(progress), "Redoing"), redo, "redo"
        )
        menu.addSeparator()
        self._add(menu, "Select &All", self._select_all, "Ctrl+A")
        self._add(
            menu,
            "Select &Whole Lineage",
            lambda: session.do(lambda open_run: open_run.selection.select_inspected_kin()),
            "Ctrl+L",
        )
        self._add(menu, "Select &None", self._window.escape, "Esc", confirms_typing=False)
        menu.addSeparator()
        group = QActionGroup(menu)
        self.tools: dict[str, QAction] = {}
        for tool, (text, key, picture, tip) in _TOOLS.items():
            action = self.tools[tool] = self._add(menu, text, lambda: None, key, picture, tip, always=True)
            action.setCheckable(True)
            action.toggled.connect(
                lambda _, tool=tool: viewport.set_tool(tool) if self.tools[tool].isChecked() else None
            )
            group.addAction(action)
        self.tools["select"].setChecked(True)
        self.tools["brush"].triggered.connect(lambda: self._window.docks.bring_forward("Brush"))

    def _select_all(self) -> None:
        self._window.session.do(
            lambda open_run: open_run.selection.select_where([], lambda cells: np.ones_like(cells["id"], bool))
        )

    def _run_menu(self, menu: QMenu) -> None:
        session = self._window.session
        self._add(menu, "&Play", lambda: session.play(not session.playing), "Space", "play", "Play or pause")
        self._add(menu, "&Step", self._step, ".", "step-forward", "Step one tick")
        self._add(
            menu, "&Reset", self._reset, "Ctrl+R", "restart", "Start again from tick 0, with the seed in the toolbar"
        )
        self._add(
            menu, "&Enlarge World", self._window.documents.enlarge, tip="Replay this run with sides twice as long"
        )
        menu.addSeparator()
        self._add(menu, "Step &Back", self._step_back, ",", "step-backward", "Step one tick back")
        self._add(menu, "Book&mark This Tick…", self._window.timeline.name_bookmark, "Ctrl+B")
        fork = "Go on in a new branch, with the old one beside it"
        self._add(
            menu, "F&ork and Compare", lambda: session.do(OpenRun.fork, label="Forking"), "Ctrl+K", "source-fork", fork
        )
        menu.addSeparator()
        self._add(menu, "&Faster", lambda: self._shift_speed(1), "]")
        self._add(menu, "S&lower", lambda: self._shift_speed(-1), "[")
        menu.addSeparator()
        self._add(menu, "&Devices…", self._window.device_dialog.refresh, always=True)

    def _step(self) -> None:
        self._window.session.play(False)
        self._window.session.do(lambda open_run: open_run.advance(1))

    def _step_back(self) -> None:
        self._window.session.travel(
            lambda run, progress: run.seek(max(run.history.branch.start, run.tick - 1), progress), "Stepping back"
        )

    def _reset(self) -> None:
        try:
            check_focused_input()
            self._window.documents.restart(self.seed.text())
        except InputError as error:
            self._window.session.message.emit(str(error))
        else:
            self._window.viewport.setFocus()

    def _shift_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(max(0, min(self.speed.count() - 1, self.speed.currentIndex() + steps)))

    def _view_menu(self, menu: QMenu) -> None:
        window, viewport = self._window, self._window.viewport
        self._add(menu, "Zoom &In", lambda: viewport.zoom(2), "Ctrl++ + =", "magnify-plus-outline")
        self._add(menu, "Zoom &Out", lambda: viewport.zoom(-2), "Ctrl+- -", "magnify-minus-outline")
        self._add(menu, "&Fit", viewport.fit, "F Ctrl+0", "fit-to-screen-outline", "Fit the whole world in the view")
        self._add(menu, "Full &Screen", window.toggle_full_screen, "F11", "fullscreen", always=True)
        menu.addSeparator()
        themes = menu.addMenu("&Theme")
        group, stored = QActionGroup(themes), window.session.settings.get("theme", "")
        for theme in THEMES:
            action = self._add(themes, f"&{theme.title()}", partial(window.set_theme, theme), always=True)
            action.setCheckable(True)
            action.setChecked(theme == (stored if stored in THEMES else "system"))
            group.addAction(action)

    def _analysis_menu(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "Family &Tree", self._show_family_tree)
        self._add(menu, "&Contest of Two Specimens…", window.assay.ask_for_contest)
        menu.addSeparator()
        self._add(menu, "&New Sweep…", window.sweep.ask_for_plan)
        self._add(menu, "&Open a Sweep…", window.sweep.ask_for_folder, always=True)

    def _show_family_tree(self) -> None:
        for title in ("Tree", "Muller"):
            self._window.docks.bring_forward(title)

    def _video_menu(self, menu: QMenu) -> None:
        window = self._window
        self._add(
            menu,
            "&Record…",
            lambda: toggle_recording(window.viewport),
            "R",
            "record",
            "Start or stop recording a video",
        )
        self.actions["Record"].setIcon(icon("record", _RECORDING_RED))
        self._add(menu, "Render the &Past…", lambda: render_past(window.viewport), "Shift+R", "movie-open-outline")
        self._add(
            menu,
            "&Still Picture",
            lambda: save_still(window.viewport),
            "P",
            "camera-outline",
            "Save the view in your Pictures folder",
        )

    def _panels_menu(self, menu: QMenu) -> None:
        menu.addActions([dock.toggleViewAction() for dock in self._window.docks.docks.values()])
        menu.addSeparator()
        self._add(menu, "&Reset Layout", self._window.docks.reset, always=True)

    def _help_menu(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Using the Workbench", lambda: window.manual().turn_to("workbench"), "F1", always=True)
        self._add(menu, "This &Model", window.explain_model)
        self._add(menu, "&Welcome", window.welcome.show, always=True)
        menu.addSeparator()
        self._add(menu, "&Log File", window.show_log, always=True)
        self._add(menu, "Copy &Diagnostics", window.copy_diagnostics, always=True)
        self._add(menu, "&About", window.about, always=True)

    def _toolbar(self) -> None:
        self.speed, self.seed = QComboBox(), QLineEdit()
        for text, speed in (*_SPEEDS.items(), ("Flat out", None)):
            self.speed.addItem("Real time" if speed == REAL_TIME else text, speed)
        self.speed.setCurrentIndex(self.speed.findData(REAL_TIME))
        self.speed.setToolTip(tooltip(f"The speed. Real time is {REAL_TIME} ticks a second."))
        self.speed.currentIndexChanged.connect(lambda: self._window.session.set_speed(self.speed.currentData()))
        self.speed.activated.connect(lambda: self._window.viewport.setFocus())
        self.seed.setFixedWidth(110)
        self.seed.setToolTip(tooltip("Any text. Press Enter to start again from tick 0 with it."))
        self.seed.returnPressed.connect(self._reset)
        self.seed.textChanged.connect(self._note_seed)
        bar = self.toolbar = self._window.addToolBar("Toolbar")
        bar.setObjectName("Toolbar")
        bar.setMovable(False)
        bar.setIconSize(QSize(22, 22))
        groups: list[list[str | QWidget | QAction]] = [
            ["New World", "Open", "Save"],
            ["Undo", "Redo"],
            ["Step Back", "Play", "Step", self.speed],
            [label(" Seed "), self.seed, "Reset"],
            [*self.tools.values()],
            ["Fit", "Full Screen"],
            ["Fork and Compare", "Record", "Render the Past", "Still Picture"],
        ]
        for group in groups:
            for part in group:
                bar.addWidget(part) if isinstance(part, QWidget) else bar.addAction(
                    self.actions[part] if isinstance(part, str) else part
                )
            bar.addSeparator()

    def _note_seed(self, text: str) -> None:
        status = self._window.session.status
        self._window.documents.next_seed = text if status and text != status.scenario.seed else None

    def _open(self, status: Status) -> None:
        self.seed.setText(status.scenario.seed)
        for action in self._need_a_world:
            action.setEnabled(True)
        model, actions = status.model, self.actions
        for name in ("Family Tree", "Phylogeny", "Contest of Two Specimens"):
            actions[name].setEnabled(model.genealogy is not None)
        actions["Enlarge World"].setVisible(model.enlargeable)
        actions["Model's Own File"].setVisible(model.own_file is not None)
        if model.own_file:
            actions["Model's Own File"].setText(f"As {model.own_file.suffixes[0]}…")
        for action in (
            actions["Select All"],
            actions["Select Whole Lineage"],
            actions["Cells as a Table"],
            self.tools["box"],
            self.tools["lasso"],
        ):
            action.setEnabled(bool(model.kinships))
        actions["Cells as a Table"].setText(f"&{model.individual.title()}s as a Table…")
        if model.kinships:
            actions["Select Whole Lineage"].setText(f"Select &Whole {status.kinship(0).title()}")
        if model is not self._model and (self._model or model.pace != REAL_TIME):
            self.speed.setCurrentIndex(self.speed.findData(model.pace))
        self._model = model

    def _update(self, status: Status) -> None:
        undo, play, playing = self.actions["Undo"], self.actions["Play"], self._window.session.playing
        undo.setEnabled(status.undo is not None)
        undo.setText(f"&Undo {(status.undo or '')[:60].replace('&', '&&')}".strip())
        self.actions["Redo"].setEnabled(status.can_redo)
        record, recording = self.actions["Record"], status.recorded is not None
        if recording != (record.text() == "Stop &Recording"):
            record.setText("Stop &Recording" if recording else "&Record…")
            record.setIcon(icon("stop" if recording else "record", _RECORDING_RED))
        if playing != (play.text() == "&Pause"):
            play.setText("&Pause" if playing else "&Play")
            play.setIcon(icon("pause" if playing else "play"))
