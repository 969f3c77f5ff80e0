"""What a model declares of how it is drawn. The key is made from this, so all that is drawn has its meaning there."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, get_args

from workbench.sdk.state import Columns

Shape = Literal[
    # Bodies.
    "ball", "bead", "colony", "relief", "bricks", "sizes", "spiked", "walled", "hexagon", "pointer", "link",
    # What lies within cells.
    "stack", "capsule", "diamond", "triangle", "shield",
    # The parts of plants. They grow toward +x.
    "leaf", "root", "antenna", "sprout", "seed", "knot",
    # Marks. Those with a direction point toward +x.
    "ring", "reticle", "bud", "burst", "cross", "rays", "arrow",
]  # fmt: skip
SHAPES: tuple[Shape, ...] = get_args(Shape)
WALL_SHAPE: Shape = "bricks"
"""That of the symbol for walls, which cannot be turned off."""


@dataclass(frozen=True)
class Level:
    """A level of detail, which fades in as the view zooms from one scale to another, in pixels to a tile."""

    begins: float
    complete: float

    def strength(self, scale: float) -> float:
        """From 0, where it is not drawn, to 1."""
        share = min(max((scale - self.begins) / (self.complete - self.begins), 0), 1)
        return share * share * (3 - 2 * share)


ALWAYS = Level(-1, 0)
MARKS = Level(1.1, 1.8)
"""Any further out, marks would hide the world."""
BODIES = Level(5, 9)
"""Single cells, in place of colonies."""
ORGANELLES = Level(24, 34)
MOLECULES = Level(34, 48)


@dataclass(frozen=True)
class Symbol:
    """Something that the view draws, and its line in the key."""

    label: str
    """What it means, in a few words."""
    shape: Shape
    colour: str
    """Its #rrggbb. For what takes a cell's own colour, this is an example."""
    level: Level
    """Where it appears."""
    _: KW_ONLY
    group: str
    """The heading that it has in the key."""
    until: Level | None = None
    """The level that replaces it."""
    is_mark: bool = False
    """Whether it is the brief trace of an event."""

    def strength(self, scale: float) -> float:
        """How much of it shows at this many pixels to a tile, from 0 to 1."""
        return self.level.strength(scale) * (1 - self.until.strength(scale) if self.until else 1)


@dataclass(frozen=True, kw_only=True)
class Looks:
    """Without any of this, a model's cells are flat: squares from afar, and discs from nearby."""

    symbols: Sequence[Symbol] = ()
    """In the order of the key. An engine's sprites name them by their places here."""
    colonies: bool = False
    """Whether, from afar, neighbouring cells merge into colonies with an outline and relief."""
    grid: bool = False
    """Whether faint lines part the sites, from nearby."""
    smooth_channels: Collection[str] = ()
    """Fields whose colours run from one site into the next."""
    backdrops: Collection[str] = ()
    """Channels that only give the eye something to go by, and so have no legend."""
    traces_descendants: bool = False
    """Whether the camera can follow a cell's descendants, as the engine `TracesHeirs`."""
    recent: Columns = field(default_factory=dict)
    """The columns of the table of recent events, among them `tile`, if the engine `KeepsRecentEvents`."""

    @property
    def has_marks(self) -> bool:
        """Whether any event leaves one."""
        return any(symbol.is_mark for symbol in self.symbols)
