"""Renders a film, or one frame of it. The window, the command and Python all go through this."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from PIL import Image

from workbench import InputError, Run
from workbench.runs.playhead import Progress

from ..video.filming import ShotTaker
from ..video.scripting import picture_of, replacing_recorder
from ..video.settings import VideoSettings
from .checking import checked
from .director import Director
from .film import Film
from .reading import AT

OpenRecorder = Callable[[VideoSettings], AbstractContextManager[ShotTaker]]


def video_settings(film: Film, path: Path) -> VideoSettings:
    return VideoSettings(path, film.size, frame_rate=film.fps, smooth=film.smooth)


def render(
    film: Film, run: Run, path: Path, progress: Progress, open_recorder: OpenRecorder = replacing_recorder
) -> None:
    """`progress` is told the frames done and the frames in all, during replays too, and may raise to stop.

    Nothing is written until the whole film has been checked. After a stop, the file holds the frames so far.
    """
    settings, done = video_settings(film, path), 0
    director = Director(run, checked(film, run), lambda *_: progress(done, film.frames))
    director.rehearse()
    with open_recorder(settings) as recorder:
        for take in director.takes():
            recorder.add(director.shot(take))
            done += 1
            progress(done, film.frames)


def still(film: Film, run: Run, at: object, progress: Progress) -> Image.Image:
    director, time = Director(run, checked(film, run), lambda *_: progress(0, 1)), AT.parse(at)
    if time > film.seconds:
        raise InputError(f"the film ends at {film.seconds:g} s, so it has no frame at {time:g} s")
    director.rehearse()
    return picture_of(director.shot(director.take(time)), film.size, smooth=film.smooth)
