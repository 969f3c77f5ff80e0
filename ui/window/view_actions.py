"""The entries of the View menu."""

from functools import partial

from workbench import InputError

from ..docks.declarations import ActionSpec, Choice, Context, Menu
from ..docks.measures_dialog import ask_for_colouring
from ..kit.theme import THEMES, apply_theme
from ..session.open_run import OpenRun
from .shell import Shell


def _shows_key(context: Context) -> bool:
    return not context.viewport.key.isHidden()


def _shows_marks(context: Context) -> bool:
    return context.viewport.layer_choice is None or context.viewport.layer_choice.marks


def _shows_detail(context: Context) -> bool:
    return context.viewport.layer_choice is None or context.viewport.layer_choice.detail


def _is_following(context: Context) -> bool:
    return context.viewport.camera.following is not None


def _toggle_following(context: Context) -> None:
    def require_a_selection(open_run: OpenRun) -> None:
        if not len(open_run.selection.sites()):
            raise InputError(f"select some {open_run.run.model.cell_noun.many} for the camera to follow")

    if _is_following(context):
        context.viewport.follow(False)
    else:
        context.session.do(require_a_selection, lambda _: context.viewport.follow(True))


def _follow_descendants(context: Context) -> None:
    context.session.do(OpenRun.select_descendants, lambda _: context.viewport.follow(True))


_WHAT_IS_SHOWN = (
    ActionSpec(
        "follow",
        "F&ollow the Selection",
        _toggle_following,
        Menu.VIEW,
        shortcut="G",
        choice=Choice(None, _is_following),
        offered=lambda model: model.cells is not None,
        tip="Keep the selected cells, lineage or clade in view",
        starts_group=True,
    ),
    ActionSpec(
        "follow-descendants",
        "Follow This Cell's &Descendants",
        _follow_descendants,
        Menu.VIEW,
        shortcut="D",
        offered=lambda model: model.looks.traces_descendants,
        tip="Select the inspected cell with all that descend from it, and keep them in view",
    ),
    ActionSpec(
        "key",
        "&Key",
        lambda context: context.viewport.show_key(not _shows_key(context)),
        Menu.VIEW,
        shortcut="K",
        choice=Choice(None, _shows_key),
        tip="What the shapes and marks in the view mean",
        starts_group=True,
    ),
    ActionSpec(
        "marks",
        "&Marks",
        lambda context: context.viewport.switch(marks=not _shows_marks(context)),
        Menu.VIEW,
        choice=Choice(None, _shows_marks),
        offered=lambda model: model.looks.has_marks,
        tip="The brief traces of births, deaths and the inspected cell's reactions",
    ),
    ActionSpec(
        "detail",
        "D&etail",
        lambda context: context.viewport.switch(detail=not _shows_detail(context)),
        Menu.VIEW,
        choice=Choice(None, _shows_detail),
        tip="Draw relief, shapes and organelles. Without this, every cell is flat, in exactly its value's colour",
    ),
)


def _set_theme(theme: str, context: Context) -> None:
    context.session.settings.set("theme", theme)
    apply_theme(theme)
    context.viewport.canvas.update()


def _is_theme(theme: str, context: Context) -> bool:
    stored = context.session.settings.get("theme", "")
    return theme == (stored if stored in THEMES else "system")


def view_actions(shell: Shell) -> list[ActionSpec]:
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
        *_WHAT_IS_SHOWN,
        *themes,
    ]
