"""The actions that every model has, in the order of their menus."""

from ..docks.declarations import ActionSpec, Context, Menu
from .analysis_actions import ANALYSIS_ACTIONS
from .edit_actions import edit_actions
from .file_actions import FILE_ACTIONS
from .lesson_actions import lesson_actions
from .run_actions import run_actions
from .shell import Shell
from .video_actions import VIDEO_ACTIONS
from .view_actions import view_actions


def shared_actions(shell: Shell) -> list[ActionSpec]:
    return [
        *FILE_ACTIONS,
        *edit_actions(shell),
        *run_actions(shell),
        *view_actions(shell),
        *ANALYSIS_ACTIONS,
        *VIDEO_ACTIONS,
        *_panels(shell),
        *_help(shell),
    ]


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
