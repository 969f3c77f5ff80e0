"""The entries of the Run menu."""

from ..docks.declarations import ActionSpec, Context, Menu
from ..kit.widgets import icon
from ..session.open_run import OpenRun
from .shell import Shell


def _step(context: Context) -> None:
    context.session.play(False)
    context.session.do(lambda open_run: open_run.advance(1))


def _step_back(context: Context) -> None:
    context.session.travel(
        lambda run, progress: run.seek(max(run.history.branch.start, run.tick - 1), progress), "Stepping back"
    )


def run_actions(shell: Shell) -> list[ActionSpec]:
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
            tip="Replay this run in a world twice as wide and twice as high",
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
            tip="Copy the run into a new branch that you can change, and show the original beside it",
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
