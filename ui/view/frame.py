"""What is to be shown of a world, and the arrays that show it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.device.device import device_errors
from workbench.sdk.declarations import Layer
from workbench.sdk.fields import Values
from workbench.sdk.figures import Discs, Stems
from workbench.sdk.lattices import Lattice
from workbench.sdk.model import Model
from workbench.sdk.patches import Patch

from .colouring import Colouring, cell_colouring, tile_colouring
from .colours import STEPS

NO_CELL = -3e38
"""Stands in for NaN, which shaders cannot test for."""

Range = tuple[float, float]


@dataclass(frozen=True)
class LayerChoice:
    channel: str | Colouring
    trait: str | Colouring | None
    """None hides the cells."""
    channel_range: Range | None = None
    """None fits the range to each frame."""
    trait_range: Range | None = None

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
    tick: int
    tiles: Painted
    cells: Painted | None
    lattice: Lattice
    stems: Stems | None = None
    discs: Discs | None = None
    disc_values: NDArray[Any] | None = None
    selected: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    """The sites of the selected cells."""
    selected_cells: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    focus: int | None = None
    """The inspected site."""

    def disc_at(self, point: tuple[float, float]) -> int | None:
        """The row of the nearest disc that covers a point."""
        distances = np.hypot(*(self.discs.places - point).T) if self.discs else np.empty(0)
        return int(distances.argmin()) if distances.min(initial=1) <= 0.5 else None

    def cell_at(self, point: tuple[float, float]) -> int | None:
        """That disc's id."""
        return None if self.discs is None or (row := self.disc_at(point)) is None else int(self.discs.ids[row])

    @property
    def size(self) -> tuple[int, int]:
        height, width = self.tiles.values.shape
        return width, height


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


def _painted(layer: Layer, values: NDArray[np.float32], chosen: Range | None) -> Painted:
    is_fitted = chosen is None and layer.range is None and layer.scale in ("sequential", "diverging")
    return Painted(layer, values, chosen or fitted_range(layer, values), is_fitted)


@device_errors()
def capture(run: Run, layer_choice: LayerChoice) -> Frame:
    patch = Patch.whole((run.parameters["width"], run.parameters["height"]))
    colouring = tile_colouring(run, layer_choice.channel)
    channel, values = colouring.layer, colouring.values(run, patch)
    frame = Frame(run.tick, _painted(channel, values, layer_choice.channel_range), None, run.model.lattice)
    if layer_choice.trait is None:
        return frame
    colouring, figures = cell_colouring(run, layer_choice.trait), run.figures()
    trait, values = colouring.layer, colouring.values(run, patch)
    cells = _painted(trait, values, layer_choice.trait_range)
    frame = replace(frame, cells=replace(cells, values=np.fmax(values, np.float32(NO_CELL), out=values)))
    if isinstance(figures, Discs):
        return replace(frame, discs=figures, disc_values=run.cell_columns([trait.name])[trait.name])
    return replace(frame, stems=figures)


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
    layer = Layer(one.tiles.layer.name, f"{one.tiles.layer.label} difference", one.tiles.layer.help, "diverging")
    values, cells = one.tiles.values - other.tiles.values, None
    if one.cells and other.cells:
        ours, theirs = one.cells.values, other.cells.values
        either = np.where(ours == np.float32(NO_CELL), theirs, ours)
        cells = replace(one.cells, values=np.where(ours == theirs, np.float32(NO_CELL), either))
    return Frame(
        one.tick,
        _painted(layer, values, layer_choice.channel_range),
        cells,
        one.lattice,
        selected=one.selected,
        focus=one.focus,
    )
