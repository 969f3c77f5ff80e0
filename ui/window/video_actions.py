"""The entries of the Video menu."""

from PySide6.QtGui import QIcon

from ..docks.declarations import ActionSpec, Menu
from ..kit.widgets import icon
from ..session.open_run import Status
from .video import render_past, save_still, show_film, toggle_recording

_RECORDING_RED = "#d1453b"


def _record_icon(status: Status) -> QIcon:
    return icon("record" if status.recorded is None else "stop", _RECORDING_RED)


VIDEO_ACTIONS = (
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
