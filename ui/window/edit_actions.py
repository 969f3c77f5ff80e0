"""The entries of the Edit menu."""

import numpy as np

from ..docks.declarations import ActionSpec, Choice, Context, Menu
from ..session.open_run import Status
from .shell import Shell, has_cells, menu_text

_LONGEST_UNDO = 60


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
    return f"Select &Whole {menu_text(cells.whole.noun.one.title()) if cells else 'Lineage'}"


def _take_brush(context: Context) -> None:
    context.viewport.set_tool("brush")
    context.show_panel("brush")


def _tool_choice(tool: str) -> Choice:
    return Choice("tools", lambda context: context.viewport.tool == tool)


def edit_actions(shell: Shell) -> list[ActionSpec]:
    return [
        ActionSpec(
            "undo",
            "&Undo",
            _undo,
            Menu.EDIT,
            shortcut="Ctrl+Z",
            icon="undo",
            enabled=lambda status: status.undo is not None,
            live_title=lambda status: f"&Undo {menu_text((status.undo or '')[:_LONGEST_UNDO])}".strip(),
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
            enabled=has_cells,
            starts_group=True,
        ),
        ActionSpec(
            "select-body",
            "Select &Whole Lineage",
            _select_body,
            Menu.EDIT,
            shortcut="Ctrl+L",
            enabled=has_cells,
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
            tip="Click to inspect, Shift-click to select more, double-click to select relatives, or drag to pan",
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
            enabled=has_cells,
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
            enabled=has_cells,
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
