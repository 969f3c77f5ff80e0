"""What a video is to be, and one frame's worth of what goes into it."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from workbench import InputError, Run
from workbench.errors import quoted, unknown
from workbench.outputs import Output, numbered_files, numbered_path
from workbench.sdk.declarations import Noun
from workbench.sdk.fields import Whole
from workbench.sdk.state import LAST_TICK

from ..view.camera import Camera
from ..view.frame import Frame

FORMATS = {"mp4": "MP4 videos", "webm": "WebM videos", "gif": "GIF animations", "png": "PNG sequences"}
FRAME = Noun("frame", "frames")

WIDTH, HEIGHT = (Whole(name, None, f"The video's {name}.", 16, 4096, unit="pixels") for name in ("width", "height"))
EVERY = Whole("ticks per frame", 10, "The ticks from one frame to the next.", 1, LAST_TICK)
FRAME_RATE = Whole("frame rate", 30, "The frames that play in a second.", 1, 120)

SIZES = {
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "4K": (3840, 2160),
    "square": (1080, 1080),
    "upright": (1080, 1920),
}

_FASTEST_GIF = 50


def parse_size(size: object, name: str = "size") -> tuple[int, int]:
    """From one of SIZES, from a text such as 1280x720, or from a pair of numbers."""
    sides = size
    if isinstance(size, str):
        named = {word.lower(): pixels for word, pixels in SIZES.items()}
        sides = named.get(size.strip().lower()) or re.split("[xX×]", size)
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise InputError(f"{name} is written as 1280x720, or is one of {', '.join(SIZES)}, not {quoted(size)}")
    return WIDTH.parse(sides[0]), HEIGHT.parse(sides[1])


@dataclass(frozen=True)
class VideoSettings:
    path: Path
    size: tuple[int, int]
    every: int = EVERY.default
    frame_rate: int = FRAME_RATE.default
    counter: bool = False
    legend: bool = False
    plot: str | None = None
    """The name of the statistic to plot."""
    key: bool = False
    smooth: bool = False
    """Whether each pixel is the mean of four, so that edges do not crawl when the camera moves."""

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise unknown("video format", self.format, FORMATS)
        if self.format == "gif" and self.frame_rate > _FASTEST_GIF:
            raise InputError(f"a GIF plays at most {_FASTEST_GIF} frames a second")

    @property
    def format(self) -> str:
        return self.path.suffix.lower().removeprefix(".")

    def camera_for(self, run: Run, seen: Camera | None, panes: int = 1) -> Camera:
        """One that shows the whole world, or else as much from top to bottom as the view's own, in the same detail."""
        width, height = self.size[0] // panes, self.size[1]
        if seen is None:
            return Camera.fitted(
                (run.parameters["width"], run.parameters["height"]),
                (width, height),
                run.model.lattice_in(run.parameters),
            )
        return replace(seen, view=(seen.view[1] * width / height, seen.view[1]), density=height / seen.view[1])

    def picture_path(self, number: int) -> Path:
        """Of one frame of a PNG sequence."""
        return numbered_path(self.path, number)

    def existing_pictures(self) -> list[Path]:
        return numbered_files(self.path) if self.format == "png" else []

    @property
    def output(self) -> Output:
        """For `workbench.outputs.claiming`."""
        return Output(self.path, numbered=True) if self.format == "png" else Output(self.path, streamed=True)


def crisp_size(extent: tuple[float, float]) -> tuple[int, int]:
    """Up to about full HD, with an even number of pixels to a tile, since video keeps colour for pairs of pixels."""
    world = math.ceil(extent[0]), math.ceil(extent[1])
    scale = min(1920 // world[0], 1080 // world[1])
    scale = max(1, scale - scale % 2)
    return max(WIDTH.low, world[0] * scale), max(HEIGHT.low, world[1] * scale)


@dataclass(frozen=True, eq=False)
class Curve:
    """A statistic's samples so far."""

    label: str
    ticks: NDArray[np.float64]
    values: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Card:
    """A finished, translucent picture to lay over a frame."""

    image: Image.Image
    corner: tuple[int, int]
    """Where its top left goes."""


@dataclass(frozen=True, eq=False)
class Shot:
    frames: tuple[Frame, ...]
    camera: Camera | None = None
    """The view's, or None for the whole world. A frame is drawn with its own, which was made from this."""
    background: tuple[float, float, float] = (0, 0, 0)
    curve: Curve | None = None
    fading_in: tuple[tuple[tuple[Frame, ...], float], ...] = ()
    """Other frames to lay over these in turn, each with its opacity."""
    cards: tuple[Card, ...] = ()
