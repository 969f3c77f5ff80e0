"""A video that is being recorded from the running world. It lives on the worker's thread."""

from dataclasses import dataclass, replace

from workbench import Run

from ..video.background import BackgroundRecorder
from ..video.filming import add_shot
from ..video.settings import Shot, VideoSettings
from ..view.frame import Frame, LayerChoice


@dataclass(frozen=True)
class ViewState:
    """What the view shows at this moment."""

    layer_choice: LayerChoice
    framing: Shot
    """The camera and background, with no frames."""


class Recording:
    def __init__(self, settings: VideoSettings, first_tick: int, *, as_seen: bool) -> None:
        self.recorder, self.as_seen = BackgroundRecorder(settings), as_seen
        self.frames = 0
        self._first_tick = first_tick

    def ticks_to_next_frame(self, tick: int) -> int:
        return self.recorder.settings.every - (tick - self._first_tick) % self.recorder.settings.every

    def add(self, run: Run, frames: tuple[Frame, ...], view_state: ViewState) -> None:
        add_shot(self.recorder, run, replace(view_state.framing, frames=frames) if self.as_seen else Shot(frames))
        self.frames += 1
