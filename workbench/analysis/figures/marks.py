"""What a figure is made of. Every text is plain, colours are "#rrggbb", and NaN leaves a gap.

A mark with a `label` is in its graph's legend. Marks that share a label share an entry, as a mean does with its band.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from numpy.typing import ArrayLike

# Okabe and Ito's colours, less those that vanish on white or on black.
CURVE_COLOURS = ("#2f8fd6", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#8c8c8c")
GREY = "#707070"

Dashes = Literal["solid", "dashed", "dotted", "dashdot"]
Symbol = Literal["circle", "ring", "cross", "diamond", "square", "triangle"]


def hex_colour(colour: Iterable[int]) -> str:
    """From red, green and blue, each out of 255."""
    return "#" + bytes(map(int, colour)).hex()


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    label: str = ""
    colour: str = CURVE_COLOURS[0]


@dataclass(frozen=True, eq=False)
class Line(Mark):
    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    dashes: Dashes = "solid"
    faint: bool = False
    """Thin and pale, as for one replicate under a mean."""
    steps: bool = False
    """Whether each value holds until the next x."""


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """A pale area between two curves, such as an interval."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A solid area between two curves, such as a layer of a stack. It covers the areas before it."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    _: KW_ONLY
    hatched: bool = False


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    symbol: Symbol = "circle"
    size: ArrayLike = 4
    """The width in points, for all or for each."""
    colours: Sequence[str] | None = None
    """One for each point, in place of `colour`."""
    faint: bool = False
    x_interval: tuple[ArrayLike, ArrayLike] | None = None
    y_interval: tuple[ArrayLike, ArrayLike] | None = None
    """The lower and the upper ends of error bars."""


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Upright bars, each from its `left` to its `right`. `bottom` stacks them on others."""

    left: ArrayLike
    right: ArrayLike
    height: ArrayLike
    _: KW_ONLY
    bottom: ArrayLike = 0
    colours: Sequence[str] | None = None


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Separate straight lines, as rows of x₀, y₀, x₁, y₁."""

    ends: ArrayLike
    _: KW_ONLY
    colours: Sequence[str] | None = None
    dashes: Dashes = "solid"
    faint: bool = False


@dataclass(frozen=True, eq=False)
class Arrows(Mark):
    """Rows of x₀, y₀, x₁, y₁. They bend a little, so that two between the same places do not cover each other."""

    ends: ArrayLike
    _: KW_ONLY
    widths: ArrayLike = 1
    """In points, for all or for each."""
    colours: Sequence[str] | None = None
    gap: float = 6
    """The points that are left free at each end, for what stands there."""


@dataclass(frozen=True, eq=False)
class Heat(Mark):
    """Values indexed [x, y] between these edges, with a colour bar that `label` names. NaN is left blank."""

    x_edges: ArrayLike
    y_edges: ArrayLike
    values: ArrayLike
    _: KW_ONLY
    log: bool = False
    ramp: Sequence[str] = ()
    """The colours from the least value to the greatest. The default is viridis."""
    range: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule(Mark):
    """A thin line across the whole graph, at an x or at a y."""

    x: float | None = None
    y: float | None = None
    colour: str = GREY
    dashes: Dashes = "solid"


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """Words at a place in the graph."""

    x: float
    y: float
    text: str
    _: KW_ONLY
    side: Literal["centre", "above", "below", "left", "right"] = "centre"
    colour: str = "#000000"
    boxed: bool = False
    """Whether it has a pale ground, so that it can be read on any colour."""
    optional: bool = False
    """Whether it is left out where it would cover an earlier label."""


@dataclass(frozen=True)
class Axis:
    label: str
    _: KW_ONLY
    log: bool = False
    range: tuple[float | None, float | None] = (None, None)
    """From the left or the bottom, so it may run backwards. An end that is None follows the marks."""
    ticks: Mapping[float, str] | None = None
    """The text at each place, as for categories. An empty mapping leaves the axis without a scale."""


@dataclass(frozen=True, eq=False)
class Graph:
    """One pair of axes. A plain text stands for an `Axis` with that label. Later marks lie over earlier ones."""

    x: Axis | str
    y: Axis | str
    marks: Sequence[Mark]
    title: str = ""
    height: float = 1
    """Compared with the other graphs of its figure."""

    @property
    def axes(self) -> tuple[Axis, Axis]:
        x, y = (Axis(axis) if isinstance(axis, str) else axis for axis in (self.x, self.y))
        return x, y
