"""What is to be shown of a world, and the arrays that show it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.models.contract import Layer, Model, layer_named

NO_CELL = -3e38
"""Stands in for NaN, which shaders cannot test for."""

Range = tuple[float, float]


@dataclass(frozen=True)
class Look:
    channel: str
    trait: str | None
    """None hides the cells."""
    channel_range: Range | None = None
    """None fits the range to each frame."""
    trait_range: Range | None = None

    @staticmethod
    def usual(model: Model) -> "Look":
        return Look(model.channels[0].name, model.traits[0].name)


@dataclass(frozen=True, eq=False)
class Painted:
    """A layer's values, and those that the ends of its colour map stand for."""

    layer: Layer
    values: NDArray[np.float32]
    range: Range


@dataclass(frozen=True, eq=False)
class Frame:
    tick: int
    tiles: Painted
    cells: Painted | None
    selected: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    """The sites of the selected cells."""
    focus: int | None = None
    """The inspected site."""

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


def capture(run: Run, look: Look) -> Frame:
    channel, values = layer_named("channel", run.model.channels, look.channel), run.channel(look.channel)
    tiles, cells = Painted(channel, values, look.channel_range or fitted_range(channel, values)), None
    if look.trait is not None:
        trait, values = layer_named("trait", run.model.traits, look.trait), run.trait_map(look.trait)
        span = (0, 1) if trait.scale == "categorical" else look.trait_range or fitted_range(trait, values)
        cells = Painted(trait, np.fmax(values, np.float32(NO_CELL), out=values), span)
    return Frame(run.tick, tiles, cells)


def _on_one_scale(one: Painted, other: Painted) -> tuple[Painted, Painted]:
    both = min(one.range[0], other.range[0]), max(one.range[1], other.range[1])
    return replace(one, range=both), replace(other, range=both)


def side_by_side(one: Frame, other: Frame) -> tuple[Frame, Frame]:
    """The two with the same ranges, so that one legend serves both."""
    tiles = _on_one_scale(one.tiles, other.tiles)
    cells = _on_one_scale(one.cells, other.cells) if one.cells and other.cells else (None, None)
    return replace(one, tiles=tiles[0], cells=cells[0]), replace(other, tiles=tiles[1], cells=cells[1])


def difference(one: Frame, other: Frame, look: Look) -> Frame:
    """The first's channel less the second's, under the cells whose trait differs between them."""
    one, other = side_by_side(one, other)
    layer = replace(one.tiles.layer, label=f"{one.tiles.layer.label} difference", scale="diverging")
    values, cells = one.tiles.values - other.tiles.values, None
    if one.cells and other.cells:
        ours, theirs = one.cells.values, other.cells.values
        either = np.where(ours == np.float32(NO_CELL), theirs, ours)
        cells = replace(one.cells, values=np.where(ours == theirs, np.float32(NO_CELL), either))
    return replace(one, tiles=Painted(layer, values, look.channel_range or fitted_range(layer, values)), cells=cells)
