"""What is to be shown of a world, and the arrays that show it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.declarations import Layer
from workbench.sdk.fields import Values
from workbench.sdk.figures import Armour, Discs, Stems
from workbench.sdk.lattices import Lattice
from workbench.sdk.looks import ORGANELLES, Looks
from workbench.sdk.model import Model
from workbench.sdk.patches import Patch
from workbench.sdk.showing import SPRITE, WALL_SIZE

from .camera import Camera
from .colouring import Colouring
from .colours import STEPS

NO_CELL = -3e38
"""Stands in for NaN, which shaders cannot test for."""

DIMMED = 0.3
"""The opacity of the cells that are not selected."""
_PLAIN_SIZE = 243

Range = tuple[float, float]


@dataclass(frozen=True)
class LayerChoice:
    channel: str | Colouring
    trait: str | Colouring | None
    """None hides the cells."""
    channel_range: Range | None = None
    """None fits the range to each frame."""
    trait_range: Range | None = None
    marks: bool = True
    """Whether births, deaths and reactions leave marks."""
    detail: bool = True
    """Without it every cell is flat, and has exactly the colour of its value."""

    @staticmethod
    def usual(model: Model, parameters: Values) -> "LayerChoice":
        return LayerChoice(
            model.channels(parameters)[0].name, next((trait.name for trait in model.traits(parameters)), None)
        )


@dataclass(frozen=True, eq=False)
class Painted:
    """A layer's values, and those that the ends of its colour map stand for."""

    layer: Layer
    values: NDArray[np.float32]
    range: Range
    is_fitted: bool = False
    """Whether the range follows the values, as the user chose none and the layer has none of its own."""

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing to fit a range to: only zeros, or no cell."""
        return not ((self.values != 0) & (self.values > np.float32(NO_CELL))).any()


@dataclass(frozen=True, eq=False)
class Frame:
    """All that is drawn of a world. It follows from a run's tick and the view's state, and from nothing else."""

    tick: int
    patch: Patch
    """The sites that its maps hold."""
    tiles: Painted
    cells: Painted | None
    lattice: Lattice
    looks: Looks = field(default_factory=Looks)
    sizes: NDArray[np.uint8] | None = None
    """As an engine's `sizes_at` gives them."""
    has_detail: bool = True
    is_near: bool = False
    """Whether it was read from near enough for single cells to be drawn."""
    bodies: Stems | Armour | None = None
    sprites: NDArray[Any] = field(default_factory=lambda: np.empty(0, SPRITE))
    discs: Discs | None = None
    disc_values: NDArray[Any] | None = None
    overview: "Frame | None" = None
    """A coarse frame of the whole world, if the patch is only a part of it."""
    selected: NDArray[np.bool_] | None = None
    """For each sample, whether it has a selected cell. It is None while nothing is selected."""
    selected_cells: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """The ids of the selected discs."""
    dims_others: bool = False
    focus: int | None = None
    """The inspected site."""
    camera: Camera | None = None
    """The one that it was read for."""

    @property
    def shows_insides(self) -> bool:
        """Whether its cells turn clear from nearby."""
        return any(symbol.level == ORGANELLES for symbol in self.looks.symbols)

    def overview_on_its_scales(self) -> "Frame | None":
        if (overview := self.overview) is None:
            return None
        cells = replace(overview.cells, range=self.cells.range) if overview.cells and self.cells else None
        return replace(overview, tiles=replace(overview.tiles, range=self.tiles.range), cells=cells)

    def sample_near(self, site: int) -> tuple[int, tuple[int, int]] | None:
        """The site that is drawn in this one's place, and its row and column in the maps, if they hold it."""
        (y, x), stride = divmod(site, self.size[0]), self.patch.stride
        drawn = (y - y % stride) * self.size[0] + x - x % stride
        place = int(self.patch.places_of(np.array(drawn)))
        return (drawn, divmod(place, self.patch.size[0])) if place >= 0 else None

    def disc_at(self, point: tuple[float, float]) -> int | None:
        """The row of the nearest disc that covers a point."""
        distances = np.hypot(*(self.discs.places - point).T) if self.discs else np.empty(0)
        return int(distances.argmin()) if distances.min(initial=1) <= 0.5 else None

    def cell_at(self, point: tuple[float, float]) -> int | None:
        """That disc's id."""
        return None if self.discs is None or (row := self.disc_at(point)) is None else int(self.discs.ids[row])

    @property
    def size(self) -> tuple[int, int]:
        """The world's."""
        return self.patch.world


def _round_step(size: float) -> float:
    """The least of 1, 2 and 5 times a power of ten that reaches `size`."""
    power = math.floor(math.log10(size))
    return next(step for factor in (1, 2, 5, 10) if (step := float(f"{factor}e{power}")) >= size * (1 - 1e-5))


def fitted_range(layer: Layer, values: NDArray[np.float32]) -> Range:
    """Round numbers that cover the values, so that the legend does not change with every frame."""
    if layer.range or layer.scale in ("categorical", "rgb"):
        return layer.range or (0, STEPS - 1)
    low, high = float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))
    reach = max(-low, high)
    if layer.scale == "diverging":
        reach = _round_step(reach) if reach > 0 else 1
        return -reach, reach
    if not reach > 0:
        return 0, 1
    if low == high:
        return (0, _round_step(reach)) if low > 0 else (-_round_step(reach), 0)
    step = _round_step((high - low) / 4)
    return math.floor(low / step + 1e-4) * step, math.ceil(high / step - 1e-4) * step


def painted(
    layer: Layer, values: NDArray[np.float32], chosen: Range | None, elsewhere: Painted | None = None
) -> Painted:
    """A fitted range also covers the values that were seen `elsewhere` in the world. NaN becomes NO_CELL."""
    is_fitted = chosen is None and layer.range is None and layer.scale in ("sequential", "diverging")
    known = values
    if is_fitted and elsewhere:
        known = np.append(values, elsewhere.values[elsewhere.values > NO_CELL / 2])
    return Painted(layer, np.fmax(values, np.float32(NO_CELL)), chosen or fitted_range(layer, known), is_fitted)


def _on_one_scale(one: Painted, other: Painted) -> tuple[Painted, Painted]:
    both = min(one.range[0], other.range[0]), max(one.range[1], other.range[1])
    return replace(one, range=both), replace(other, range=both)


def side_by_side(one: Frame, other: Frame) -> tuple[Frame, Frame]:
    """The two with the same ranges, so that one legend serves both."""
    tiles = _on_one_scale(one.tiles, other.tiles)
    cells = _on_one_scale(one.cells, other.cells) if one.cells and other.cells else (None, None)
    return replace(one, tiles=tiles[0], cells=cells[0]), replace(other, tiles=tiles[1], cells=cells[1])


def difference(one: Frame, other: Frame, layer_choice: LayerChoice) -> Frame:
    """The first's channel less the second's, under the cells whose trait differs between them."""
    one, other = side_by_side(one, other)
    overview = difference(one.overview, other.overview, layer_choice) if one.overview and other.overview else None
    layer = Layer("difference", f"{one.tiles.layer.label} difference", one.tiles.layer.help, "diverging")
    values, cells = one.tiles.values - other.tiles.values, None
    if one.cells and other.cells:
        ours, theirs = one.cells.values, other.cells.values
        either = np.where(ours == np.float32(NO_CELL), theirs, ours)
        cells = replace(one.cells, values=np.where(ours == theirs, np.float32(NO_CELL), either))
    return Frame(
        one.tick,
        one.patch,
        painted(layer, values, layer_choice.channel_range, overview.tiles if overview else None),
        cells,
        one.lattice,
        sizes=None if one.sizes is None else walls_only(one.sizes),
        has_detail=one.has_detail,
        is_near=one.is_near,
        overview=overview,
        selected=one.selected,
        dims_others=one.dims_others,
        focus=one.focus,
        camera=one.camera,
    )


def walls_only(sizes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Sizes that keep the walls, and make all cells alike."""
    return np.where(sizes == WALL_SIZE, np.uint8(WALL_SIZE), np.uint8(_PLAIN_SIZE))
