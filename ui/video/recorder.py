"""Turns shots into a video."""

from contextlib import suppress
from dataclasses import replace

from workbench import OutputError

from ..view.offscreen import Offscreen
from .developing import developed
from .encoders import open_encoder
from .overlays import decorate
from .ranges import SteadyRanges
from .settings import Shot, VideoSettings


class Recorder:
    def __init__(self, settings: VideoSettings) -> None:
        self.settings = settings
        self._offscreen = Offscreen(settings.size)
        self._encoder = open_encoder(settings)
        self._ranges = SteadyRanges()
        self._open = True

    def add(self, shot: Shot) -> None:
        """After an error the video is closed, with the frames so far."""
        shot = replace(shot, frames=self._ranges.applied(shot.frames))
        image = developed(shot, self._offscreen, self.settings.size, smooth=self.settings.smooth)
        decorate(image, shot, self.settings)
        try:
            self._encoder.add(image)
        except OutputError:
            with suppress(OutputError):
                self.close()
            raise

    def close(self) -> None:
        if self._open:
            self._open = False
            self._offscreen.close()
            self._encoder.close()
