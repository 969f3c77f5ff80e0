"""What a film is. Each of its keys is whole here; only a file leaves out what stays as it was."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..session.selection import Picked
from ..video.choices import NO_CELLS
from ..video.settings import FRAME_RATE, SIZES
from ..view.frame import Range

CAPTION, COUNTER, LEGEND, SHAPES, PICTURE = "caption", "counter", "legend", "key", "picture"
PLOT, HISTOGRAM, SCATTER, LINEAGES, MULLER, TREE = "plot", "histogram", "scatter", "lineages", "muller", "tree"
OVERLAY_KINDS = (COUNTER, LEGEND, SHAPES, PLOT, HISTOGRAM, SCATTER, LINEAGES, MULLER, TREE, PICTURE, CAPTION)

SHORT_SIDE = 720
"""Whatever its size, a frame has the detail and the layout of one with this many pixels along its shorter side."""

_OWN_PLACES = {COUNTER: (0, 0), LEGEND: (0, 0.1), SHAPES: (0, 0.7), CAPTION: (0.5, 1)}
_PLACES_OF_PLOTS = ((1, 0), (1, 0.5), (0, 0.6), (0.5, 0), (0.5, 0.5))


@dataclass(frozen=True)
class Overlay:
    kind: str
    of: tuple[str, ...]
    """The statistics or traits of a plot, or the name of a picture."""
    x: float
    y: float
    """From 0 at the left or the top to 1 at the right or the bottom, so that it fits a frame of any shape."""
    size: float = 1

    @property
    def subject(self) -> tuple[str, tuple[str, ...]]:
        """What it shows. A key has only one overlay of each subject."""
        return self.kind, self.of

    @staticmethod
    def beside(others: Iterable["Overlay"], kind: str, of: tuple[str, ...] = ()) -> "Overlay":
        """In the usual place of its kind. A plot takes the first such place that is free."""
        taken = {(other.x, other.y) for other in others}
        free = next((place for place in _PLACES_OF_PLOTS if place not in taken), _PLACES_OF_PLOTS[-1])
        return Overlay(kind, of, *_OWN_PLACES.get(kind, free))


@dataclass(frozen=True)
class Framing:
    """Where the camera looks, in tiles. By default it shows the whole world."""

    x: float | None = None
    y: float | None = None
    """The column and the row in the middle of the frame. None is the middle of the world."""
    tiles_across: float | None = None
    """None shows all of the world, or all of the cells that are followed."""
    follow: bool = False
    """Whether the middle is wherever the selected cells are."""


@dataclass(frozen=True)
class Key:
    """All that is seen at one moment. A branch, a tick or a colouring that is None is the run's usual one."""

    at: float = 0
    """In seconds."""
    tick: int | None = None
    branch: int | None = None
    beside: int | None = None
    """The branch in the right half of the frame."""
    difference: bool = False
    """Whether the two branches are shown as one picture of their difference."""
    labels: tuple[str, ...] = ()
    """What the two halves are called, if not by their branches' names."""
    camera: Framing = Framing()
    channel: str | None = None
    channel_range: Range | None = None
    colour: str | None = None
    colour_range: Range | None = None
    marks: bool = True
    detail: bool = True
    select: Picked | None = None
    caption: str = ""
    overlays: tuple[Overlay, ...] = ()
    cut: bool = False
    """Whether the key before it is held until this one, with nothing between them."""

    @property
    def panes(self) -> int:
        return 1 if self.beside is None or self.difference else 2

    @property
    def shows_cells(self) -> bool:
        return self.colour not in (None, NO_CELLS)

    @property
    def shown_overlays(self) -> tuple[Overlay, ...]:
        """With one for the caption if there is a caption, whether or not it has been placed."""
        others = tuple(overlay for overlay in self.overlays if overlay.kind != CAPTION)
        placed = next((overlay for overlay in self.overlays if overlay.kind == CAPTION), Overlay.beside((), CAPTION))
        return (*others, placed) if self.caption else others


@dataclass(frozen=True)
class Film:
    keys: tuple[Key, ...] = ()
    """In order of their times, no two of which are the same."""
    size: tuple[int, int] = SIZES["1080p"]
    fps: int = FRAME_RATE.default
    background: str = "#000000"
    smooth: bool = True
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """The PNG files that its overlays show, by name."""

    @property
    def seconds(self) -> float:
        return self.keys[-1].at if self.keys else 0

    @property
    def frames(self) -> int:
        """The first shows the first key, and the last shows the last."""
        return round(self.seconds * self.fps) + 1

    def time_of(self, frame: int) -> float:
        return self.seconds if frame and frame >= self.frames - 1 else frame / self.fps

    @property
    def view(self) -> tuple[float, float]:
        """The frame's size as a camera knows it."""
        scale = SHORT_SIDE / min(self.size)
        return self.size[0] * scale, self.size[1] * scale

    def place_at(self, time: float) -> int:
        """That of the key in force: the last one that has been reached, or else the first."""
        return max(0, sum(key.at <= time for key in self.keys) - 1)

    def name_of(self, place: int) -> str:
        """What a message calls a key."""
        return f"key {place + 1} (at {self.keys[place].at:g} s)"

    def with_key(self, key: Key) -> "Film":
        """In place of any at the same time."""
        keys = [*(other for other in self.keys if other.at != key.at), key]
        return replace(self, keys=tuple(sorted(keys, key=lambda other: other.at)))

    def without_key(self, place: int) -> "Film":
        return replace(self, keys=self.keys[:place] + self.keys[place + 1 :])

    def with_overlays(self, place: int, overlays: tuple[Overlay, ...]) -> "Film":
        """Changes those of a key. What changes there changes in the next keys too, for as long as they agreed."""
        old, new = ({one.subject: one for one in group} for group in (self.keys[place].overlays, overlays))
        changing = [subject for subject in old | new if old.get(subject) != new.get(subject)]
        keys = list(self.keys)
        for later in range(place, len(keys)):
            own = {overlay.subject: overlay for overlay in keys[later].overlays}
            changing = [subject for subject in changing if own.get(subject) == old.get(subject)]
            changed = own | {subject: new.get(subject) for subject in changing}
            keys[later] = replace(keys[later], overlays=tuple(filter(None, changed.values())))
        return replace(self, keys=tuple(keys))
