"""The Video menu: recording from now on, rendering ticks that have already been run, films and stills."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from workbench import InputError, Run
from workbench.sdk.fields import Whole

from ..docks.declarations import Context
from ..docks.film import FilmPanel
from ..kit.dialogs import CheckedDialog
from ..kit.forms import Input, input_for
from ..kit.widgets import ask_path, column, label, list_statistics, narrow_combo, row
from ..session.open_run import OpenRun, Status
from ..session.worker import CancelledError
from ..tools.viewport import Viewport
from ..video.background import BackgroundRecorder
from ..video.filming import film
from ..video.settings import EVERY, FORMATS, FRAME, FRAME_RATE, HEIGHT, WIDTH, Shot, VideoSettings, crisp_size
from .legend import list_colourings

_FORMAT_NAMES = {"mp4": "MP4 (H.264)", "webm": "WebM (VP9)", "gif": "GIF", "png": "PNG sequence"}


class VideoDialog(CheckedDialog[Callable[[OpenRun], str | None]]):
    """Its answer is the job to do, which may return a message."""

    def __init__(self, parent: QWidget, viewport: Viewport, status: Status, *, afterwards: bool) -> None:
        super().__init__(
            parent,
            "Render a video of the past" if afterwards else "Record a video",
            "Render…" if afterwards else "Record…",
        )
        self._viewport, self._afterwards = viewport, afterwards
        self._size_was_typed = False
        span = [
            Whole(name, tick, f"The {name} of the video.", status.start, status.end)
            for name, tick in (("first tick", status.start), ("last tick", status.end))
        ]
        self.inputs: dict[str, Input] = {
            field.name: input_for(field) for field in (*span, WIDTH, HEIGHT, EVERY, FRAME_RATE)
        }
        for field in (WIDTH, HEIGHT):
            self.inputs[field.name].entered.connect(self._keep_size)
        self.format, self.framing, self.channel, self.plot = QComboBox(), QComboBox(), narrow_combo(), narrow_combo()
        for suffix, name in _FORMAT_NAMES.items():
            self.format.addItem(name, suffix)
        self.framing.addItems(["The whole world", "What the view shows"])
        self.framing.currentIndexChanged.connect(self._suggest_size)
        list_colourings(self.channel, status.channels, viewport.view_state().layer_choice.channel)
        list_statistics(self.plot, status.world_statistics, None, none="None")
        self.counter, self.legend, self.key = QCheckBox("Tick counter"), QCheckBox("Legend"), QCheckBox("Key")
        self.key.setEnabled(bool(status.model.looks.symbols))

        form = QFormLayout()
        if afterwards:
            form.addRow("Ticks", row(self.inputs["first tick"], label("to"), self.inputs["last tick"]))
            form.addRow("Tiles", self.channel)
        form.addRow("Picture", self.framing)
        form.addRow("Size", row(self.inputs["width"], label("×"), self.inputs["height"]))
        form.addRow("Ticks per frame", self.inputs[EVERY.name])
        form.addRow("Frames per second", self.inputs[FRAME_RATE.name])
        form.addRow("Show", row(self.counter, self.legend, self.key, None))
        form.addRow("Plot", self.plot)
        form.addRow("Format", self.format)
        self.setLayout(column(form, self.problem, None, self.buttons, margin=10))
        self.setMinimumWidth(400)
        self.framing.setCurrentIndex(0 if afterwards else 1)
        self._suggest_size()

    def _keep_size(self) -> None:
        self._size_was_typed = True

    def _suggest_size(self) -> None:
        if self._size_was_typed:
            return
        seen = self._viewport.canvas.physical_size
        size = seen if self.framing.currentIndex() else crisp_size(self._viewport.camera.extent)
        for field, side in zip((WIDTH, HEIGHT), size, strict=True):
            self.inputs[field.name].set_value(min(side, field.high))

    def entered(self) -> Callable[[OpenRun], str | None] | None:
        values, suffix = {name: field.value() for name, field in self.inputs.items()}, self.format.currentData()
        first, last, as_seen = values["first tick"], values["last tick"], bool(self.framing.currentIndex())
        if last < first:
            raise InputError("the last tick comes before the first")
        if self._afterwards and 0 < last - first < values[EVERY.name]:
            raise InputError(f"ticks per frame is more than the {last - first:,} ticks from the first to the last")
        settings = VideoSettings(
            Path(f"run.{suffix}"),
            (values["width"], values["height"]),
            values[EVERY.name],
            values[FRAME_RATE.name],
            self.counter.isChecked(),
            self.legend.isChecked(),
            self.plot.currentData(),
            self.key.isChecked(),
        )
        if not (path := ask_path(self, "Save the video", {suffix: FORMATS[suffix]}, settings.path.name)):
            return None
        if (typed := Path(path.stem).suffix.lower()[1:]) in FORMATS:
            raise InputError(
                f"the name ends in .{typed}, but the format is {_FORMAT_NAMES[suffix]}; change one of them"
            )
        settings = replace(settings, path=path)
        if settings.existing_pictures():
            raise InputError(f"{settings.picture_path(0).name} exists; choose another name or folder")
        if not self._afterwards:
            return lambda open_run: open_run.start_recording(settings, as_seen=as_seen)

        view_state, progress = self._viewport.view_state(), self._viewport.session.worker.progress
        layer_choice = view_state.layer_choice
        if self.channel.currentData() != layer_choice.channel:
            layer_choice = replace(layer_choice, channel=self.channel.currentData(), channel_range=None)

        def render(open_run: OpenRun) -> str:
            # A run of its own, so that the open one stays where it is.
            history = open_run.run.history.copy()
            start, history.keyframe_budget = history.keyframe_before(history.branch, first), 0
            run = Run(history, start, open_run.run.device).seek(first, progress)
            framing = view_state.framing if as_seen else Shot(())
            subject = open_run.selection.on(run, progress) if as_seen else None
            with closing(BackgroundRecorder(settings)) as recorder:
                try:
                    film(recorder, run, last - first, layer_choice, framing, progress, subject)
                except CancelledError:
                    return f"stopped at tick {run.tick:,}; {path} holds the frames up to there"
            return f"saved {FRAME.counted((last - first) // settings.every + 1)} as {path}"

        return render


def _ask_and_do(viewport: Viewport, label: str, *, afterwards: bool) -> bool:
    session = viewport.session
    job = (
        VideoDialog(viewport.window(), viewport, session.status, afterwards=afterwards).ask()
        if session.status
        else None
    )
    if job:
        session.do(job, lambda message: session.message.emit(message or ""), label=label)
    return job is not None


def toggle_recording(viewport: Viewport) -> None:
    session = viewport.session
    if session.status and session.status.recorded is not None:
        session.do(OpenRun.stop_recording, label="Finishing the video")
    else:
        # The world waits meanwhile, so that the video starts at the tick that prompted it.
        playing = session.playing
        session.play(False)
        session.play(_ask_and_do(viewport, "Starting to record", afterwards=False) or playing)


def render_past(viewport: Viewport) -> None:
    viewport.session.play(False)
    _ask_and_do(viewport, "Rendering", afterwards=True)


def show_film(context: Context) -> FilmPanel:
    context.show_panel("film")
    return context.panel("film", FilmPanel)


def save_still(context: Context) -> None:
    context.panel("film", FilmPanel).save_still()
