"""The actions that every model has, in the order of their menus."""

from functools import partial
from typing import Protocol

import numpy as np
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from ..docks.assay import AssayPanel, can_hold_contests
from ..docks.declarations import ActionSpec, Choice, Context, Menu
from ..docks.descent import DescentPanel, has_heredity
from ..docks.measures_dialog import ask_for_colouring, ask_for_measures
from ..docks.overview import Welcome
from ..docks.sweep import SweepPanel
from ..kit.session import Session
from ..kit.theme import THEMES, apply_theme
from ..kit.widgets import icon
from ..session.open_run import OpenRun, Status
from .devices import DeviceDialog
from .help import Manual
from .layout import Layout
from .lesson_actions import lesson_actions
from .timeline import Timeline
from .toolbar import Toolbar
from .video import render_past, save_still, show_film, toggle_recording
from .view_actions import VIEW_ACTIONS

_RECORDING_RED = "#d1453b"
_LONGEST_UNDO = 60


class Shell(Protocol):
    """What these actions need of the main window, beyond the Context that every action gets."""

    session: Session
    toolbar: Toolbar
    timeline: Timeline
    docks: Layout
    welcome: Welcome
    device_dialog: DeviceDialog

    def escape(self) -> None: ...

    def toggle_full_screen(self) -> None: ...

    def manual(self) -> Manual: ...

    def explain_model(self) -> None: ...

    def show_log(self) -> None: ...

    def copy_diagnostics(self) -> None: ...

    def about(self) -> None: ...


def shared_actions(shell: Shell) -> list[ActionSpec]:
    return [*_FILE, *_edit(shell), *_run(shell), *_view(shell), *_ANALYSIS, *_VIDEO, *_panels(shell), *_help(shell)]


def _has_cells(status: Status) -> bool:
    return status.model.cells is not None


def _has_family_tree(status: Status) -> bool:
    return status.model.genealogy is not None


def _literal(text: str) -> str:
    """A menu would take an & for the mark before a letter for Alt."""
    return text.replace("&", "&&")


def _own_file_title(status: Status) -> str:
    assert status.model.own_file is not None
    return f"As {status.model.own_file.suffixes[0]}…"


_FILE = (
    ActionSpec(
        "new",
        "&New World…",
        lambda context: context.documents.new(),
        Menu.FILE,
        shortcut="Ctrl+N",
        icon="file-plus-outline",
        needs_world=False,
    ),
    ActionSpec(
        "open",
        "&Open…",
        lambda context: context.documents.open(),
        Menu.FILE,
        shortcut="Ctrl+O",
        icon="folder-open-outline",
        needs_world=False,
    ),
    ActionSpec(
        "save",
        "&Save",
        lambda context: context.documents.save(),
        Menu.FILE,
        shortcut="Ctrl+S",
        icon="content-save-outline",
        starts_group=True,
    ),
    ActionSpec(
        "save-as", "Save &As…", lambda context: context.documents.save(rename=True), Menu.FILE, shortcut="Ctrl+Shift+S"
    ),
    ActionSpec("save-scenario", "Save as S&cenario…", lambda context: context.documents.save_scenario(), Menu.FILE),
    ActionSpec(
        "export-cells",
        "&Cells as a Table…",
        lambda context: context.documents.export_cells(),
        Menu.EXPORT,
        enabled=_has_cells,
        live_title=lambda status: f"&{_literal(status.model.cell_noun.many.title())} as a Table…",
    ),
    ActionSpec("export-fields", "&Fields as Arrays…", lambda context: context.documents.export_fields(), Menu.EXPORT),
    ActionSpec(
        "export-statistics",
        "&Statistics as a Table…",
        lambda context: context.documents.export_statistics(),
        Menu.EXPORT,
    ),
    ActionSpec(
        "export-phylogeny",
        "&Phylogeny…",
        lambda context: context.documents.export_phylogeny(),
        Menu.EXPORT,
        enabled=_has_family_tree,
    ),
    ActionSpec("export-replay", "&Replay…", lambda context: context.documents.export_replay(), Menu.EXPORT),
    ActionSpec(
        "export-own-file",
        "&Model's Own File…",
        lambda context: context.documents.export_own_file(),
        Menu.EXPORT,
        offered=lambda model: model.own_file is not None,
        live_title=_own_file_title,
    ),
    ActionSpec(
        "quit",
        "&Quit",
        lambda context: context.window.close(),
        Menu.FILE,
        shortcut="Ctrl+Q",
        needs_world=False,
        starts_group=True,
    ),
)


def _undo(context: Context) -> None:
    context.session.travel(lambda run, progress: run.undo(progress), "Undoing")


def _redo(context: Context) -> None:
    context.session.travel(lambda run, progress: run.redo(progress), "Redoing")


def _select_all(context: Context) -> None:
    context.session.do(
        lambda open_run: open_run.selection.select_where([], lambda cells: np.ones_like(cells["id"], bool))
    )


def _select_body(context: Context) -> None:
    context.session.do(lambda open_run: open_run.selection.select_inspected_kin())


def _select_body_title(status: Status) -> str:
    cells = status.model.cells
    return f"Select &Whole {_literal(cells.whole.noun.one.title()) if cells else 'Lineage'}"


def _take_brush(context: Context) -> None:
    context.viewport.set_tool("brush")
    context.show_panel("brush")


def _tool_choice(tool: str) -> Choice:
    return Choice("tools", lambda context: context.viewport.tool == tool)


def _edit(shell: Shell) -> list[ActionSpec]:
    return [
        ActionSpec(
            "undo",
            "&Undo",
            _undo,
            Menu.EDIT,
            shortcut="Ctrl+Z",
            icon="undo",
            enabled=lambda status: status.undo is not None,
            live_title=lambda status: f"&Undo {_literal((status.undo or '')[:_LONGEST_UNDO])}".strip(),
        ),
        ActionSpec(
            "redo",
            "&Redo",
            _redo,
            Menu.EDIT,
            shortcut="Ctrl+Shift+Z Ctrl+Y",
            icon="redo",
            enabled=lambda status: status.can_redo,
        ),
        ActionSpec(
            "select-all",
            "Select &All",
            _select_all,
            Menu.EDIT,
            shortcut="Ctrl+A",
            enabled=_has_cells,
            starts_group=True,
        ),
        ActionSpec(
            "select-body",
            "Select &Whole Lineage",
            _select_body,
            Menu.EDIT,
            shortcut="Ctrl+L",
            enabled=_has_cells,
            live_title=_select_body_title,
        ),
        ActionSpec(
            "select-none", "Select &None", lambda _: shell.escape(), Menu.EDIT, shortcut="Esc", confirms_typing=False
        ),
        ActionSpec(
            "select-tool",
            "&Select and Pan",
            lambda context: context.viewport.set_tool("select"),
            Menu.EDIT,
            shortcut="V",
            icon="cursor-default",
            tip="Click inspects; Shift adds; double-click takes kin; drag pans",
            choice=_tool_choice("select"),
            needs_world=False,
            starts_group=True,
        ),
        ActionSpec(
            "box-tool",
            "&Box Select",
            lambda context: context.viewport.set_tool("box"),
            Menu.EDIT,
            shortcut="M",
            icon="select-drag",
            tip="Drag a box to select what is in it; Shift adds",
            choice=_tool_choice("box"),
            needs_world=False,
            enabled=_has_cells,
        ),
        ActionSpec(
            "lasso-tool",
            "&Lasso Select",
            lambda context: context.viewport.set_tool("lasso"),
            Menu.EDIT,
            shortcut="L",
            icon="lasso",
            tip="Draw a loop to select what is in it; Shift adds",
            choice=_tool_choice("lasso"),
            needs_world=False,
            enabled=_has_cells,
        ),
        ActionSpec(
            "brush-tool",
            "B&rush",
            _take_brush,
            Menu.EDIT,
            shortcut="B",
            icon="brush",
            tip="Paint the edit that is chosen in the Brush panel",
            choice=_tool_choice("brush"),
            enabled=lambda status: bool(status.model.edits),
            needs_world=False,
        ),
    ]


def _step(context: Context) -> None:
    context.session.play(False)
    context.session.do(lambda open_run: open_run.advance(1))


def _step_back(context: Context) -> None:
    context.session.travel(
        lambda run, progress: run.seek(max(run.history.branch.start, run.tick - 1), progress), "Stepping back"
    )


def _run(shell: Shell) -> list[ActionSpec]:
    session = shell.session
    return [
        ActionSpec(
            "play",
            "&Play",
            lambda _: session.play(not session.playing),
            Menu.RUN,
            shortcut="Space",
            icon="play",
            tip="Play or pause",
            live_title=lambda _: "&Pause" if session.playing else "&Play",
            live_icon=lambda _: icon("pause" if session.playing else "play"),
        ),
        ActionSpec("step", "&Step", _step, Menu.RUN, shortcut=".", icon="step-forward", tip="Step one tick"),
        ActionSpec(
            "reset",
            "&Reset",
            lambda _: shell.toolbar.reset_world(),
            Menu.RUN,
            shortcut="Ctrl+R",
            icon="restart",
            tip="Start again from tick 0, with the seed in the toolbar",
        ),
        ActionSpec(
            "enlarge",
            "&Enlarge World",
            lambda context: context.documents.enlarge(),
            Menu.RUN,
            tip="Replay this run with sides twice as long",
            offered=lambda model: model.enlargeable,
        ),
        ActionSpec(
            "step-back",
            "Step &Back",
            _step_back,
            Menu.RUN,
            shortcut=",",
            icon="step-backward",
            tip="Step one tick back",
            starts_group=True,
        ),
        ActionSpec(
            "bookmark", "Book&mark This Tick…", lambda _: shell.timeline.name_bookmark(), Menu.RUN, shortcut="Ctrl+B"
        ),
        ActionSpec("pause-on", "Pause on an Eve&nt", lambda context: context.show_panel("pause-on"), Menu.RUN),
        ActionSpec(
            "fork",
            "F&ork and Compare",
            lambda _: session.do(OpenRun.fork, label="Forking"),
            Menu.RUN,
            shortcut="Ctrl+K",
            icon="source-fork",
            tip="Go on in a new branch, with the old one beside it",
        ),
        ActionSpec(
            "faster", "&Faster", lambda _: shell.toolbar.shift_speed(1), Menu.RUN, shortcut="]", starts_group=True
        ),
        ActionSpec("slower", "S&lower", lambda _: shell.toolbar.shift_speed(-1), Menu.RUN, shortcut="["),
        ActionSpec(
            "devices",
            "&Devices…",
            lambda _: shell.device_dialog.refresh(),
            Menu.RUN,
            needs_world=False,
            starts_group=True,
        ),
    ]


def _set_theme(theme: str, context: Context) -> None:
    context.session.settings.set("theme", theme)
    apply_theme(theme)
    context.viewport.canvas.update()


def _is_theme(theme: str, context: Context) -> bool:
    stored = context.session.settings.get("theme", "")
    return theme == (stored if stored in THEMES else "system")


def _view(shell: Shell) -> list[ActionSpec]:
    themes = [
        ActionSpec(
            f"{theme}-theme",
            f"&{theme.title()}",
            partial(_set_theme, theme),
            Menu.THEME,
            choice=Choice("themes", partial(_is_theme, theme)),
            starts_group=theme == next(iter(THEMES)),
            needs_world=False,
        )
        for theme in THEMES
    ]
    return [
        ActionSpec(
            "zoom-in",
            "Zoom &In",
            lambda context: context.viewport.zoom(2),
            Menu.VIEW,
            shortcut="Ctrl++ + =",
            icon="magnify-plus-outline",
        ),
        ActionSpec(
            "zoom-out",
            "Zoom &Out",
            lambda context: context.viewport.zoom(-2),
            Menu.VIEW,
            shortcut="Ctrl+- -",
            icon="magnify-minus-outline",
        ),
        ActionSpec(
            "fit",
            "&Fit",
            lambda context: context.viewport.fit(),
            Menu.VIEW,
            shortcut="F Ctrl+0",
            icon="fit-to-screen-outline",
            tip="Fit the whole world in the view",
        ),
        ActionSpec("colour-by-expression", "Colour by an E&xpression…", ask_for_colouring, Menu.VIEW),
        ActionSpec(
            "full-screen",
            "Full &Screen",
            lambda _: shell.toggle_full_screen(),
            Menu.VIEW,
            shortcut="F11",
            icon="fullscreen",
            needs_world=False,
        ),
        *VIEW_ACTIONS,
        *themes,
    ]


def _show_family_tree(context: Context) -> None:
    context.show_panel("tree")
    context.show_panel("muller")


def _show_console(context: Context) -> None:
    context.show_panel("console")
    context.panel("console", QWidget).setFocus()


_ANALYSIS = (
    ActionSpec("console", "Python Conso&le", _show_console, Menu.ANALYSIS, shortcut="Ctrl+J"),
    ActionSpec("family-tree", "Family &Tree", _show_family_tree, Menu.ANALYSIS, enabled=_has_family_tree),
    ActionSpec(
        "descent",
        "Line of &Descent",
        lambda context: context.panel("descent", DescentPanel).trace_inspected(),
        Menu.ANALYSIS,
        enabled=lambda status: has_heredity(status.model),
    ),
    ActionSpec(
        "knock-out-each",
        "&Knock Out Each Part…",
        lambda context: context.panel("descent", DescentPanel).ask_to_knock_out(),
        Menu.ANALYSIS,
        enabled=lambda status: has_heredity(status.model),
    ),
    ActionSpec(
        "contest",
        "&Contest of Two Specimens…",
        lambda context: context.panel("assay", AssayPanel).ask_for_contest(),
        Menu.ANALYSIS,
        enabled=lambda status: can_hold_contests(status.model),
    ),
    ActionSpec(
        "measures",
        "M&easures…",
        lambda context: ask_for_measures(context.window, context.session),
        Menu.ANALYSIS,
        tip="Define numbers of your own, to be sampled with the statistics",
        starts_group=True,
    ),
    ActionSpec(
        "new-sweep",
        "&New Sweep…",
        lambda context: context.panel("sweep", SweepPanel).ask_for_plan(),
        Menu.ANALYSIS,
    ),
    ActionSpec(
        "open-sweep",
        "&Open a Sweep…",
        lambda context: context.panel("sweep", SweepPanel).ask_for_folder(),
        Menu.ANALYSIS,
        needs_world=False,
    ),
    ActionSpec(
        "food-web",
        "&Food Web",
        lambda context: context.show_panel("food-web"),
        Menu.ANALYSIS,
        enabled=lambda status: bool(status.model.flow_tables),
        starts_group=True,
    ),
)


def _record_icon(status: Status) -> QIcon:
    return icon("record" if status.recorded is None else "stop", _RECORDING_RED)


_VIDEO = (
    ActionSpec(
        "record",
        "&Record…",
        lambda context: toggle_recording(context.viewport),
        Menu.VIDEO,
        shortcut="R",
        icon="record",
        tip="Start or stop recording a video",
        live_title=lambda status: "&Record…" if status.recorded is None else "Stop &Recording",
        live_icon=_record_icon,
    ),
    ActionSpec(
        "render-past",
        "Render the &Past…",
        lambda context: render_past(context.viewport),
        Menu.VIDEO,
        shortcut="Shift+R",
        icon="movie-open-outline",
    ),
    ActionSpec(
        "still-picture",
        "&Still Picture",
        save_still,
        Menu.VIDEO,
        shortcut="P",
        icon="camera-outline",
        tip="Save the view in your Pictures folder, in the size that the Film panel has",
    ),
    ActionSpec(
        "draft-film",
        "&Make a Film of This Run",
        lambda context: show_film(context).draft_film(),
        Menu.VIDEO,
        enabled=lambda status: status.end > status.start,
        icon="auto-fix",
        tip="Draft a film from the Chronicle, ready to edit",
        starts_group=True,
    ),
    ActionSpec(
        "add-film-key",
        "Add a &Key to the Film",
        lambda context: show_film(context).add_key(),
        Menu.VIDEO,
        shortcut="Shift+K",
        icon="rhombus-outline",
    ),
)


def _panels(shell: Shell) -> list[ActionSpec]:
    return [
        ActionSpec(
            "reset-layout",
            "&Reset Layout",
            lambda _: shell.docks.reset(),
            Menu.PANELS,
            needs_world=False,
            starts_group=True,
        )
    ]


def _help(shell: Shell) -> list[ActionSpec]:
    def welcome(context: Context) -> None:
        shell.welcome.show()
        context.show_panel("overview")

    return [
        ActionSpec("tour", "Ten-Minute &Tour", lambda _: shell.manual().turn_to("tour"), Menu.HELP, needs_world=False),
        ActionSpec(
            "manual",
            "&Using the Workbench",
            lambda _: shell.manual().turn_to("workbench"),
            Menu.HELP,
            shortcut="F1",
            needs_world=False,
        ),
        ActionSpec("model-manual", "This &Model", lambda _: shell.explain_model(), Menu.HELP),
        ActionSpec("welcome", "&Welcome", welcome, Menu.HELP, needs_world=False),
        *lesson_actions(),
        ActionSpec("log", "&Log File", lambda _: shell.show_log(), Menu.HELP, needs_world=False, starts_group=True),
        ActionSpec(
            "diagnostics", "Copy &Diagnostics", lambda _: shell.copy_diagnostics(), Menu.HELP, needs_world=False
        ),
        ActionSpec("about", "&About", lambda _: shell.about(), Menu.HELP, needs_world=False),
    ]
