"""Counts cells or their parts in bins, for the histograms and scatters of panels and films."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.analysis.figures import Axis, Graph, Heat
from workbench.sdk.declarations import Layer, Noun

from ..view.colours import category_name
from .trait_rows import rows_of

BARS = 50
CROWDING = ("#56B4E9", "#0072B2", "#D55E00")
"""From one alone to the most that share a spot."""

_SCATTER_BINS = 80
_CHARACTERS_ACROSS, _LINES_UP = 60, 12
"""The text that the axes of a small plot have room for."""

_Counts = NDArray[np.int64]
_Edges = NDArray[np.float64]


def binned(values: NDArray[Any], most: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Each value's bin, and the bins' edges. Whole numbers get bins that hold equally many of them."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if values.dtype.kind in "iu":
        width = (high - low) // most + 1
        edges = np.arange(low, high + width + 1, width) - 0.5
    else:
        margin = 0 if high > low else max(abs(low), 1) / 2
        edges = np.linspace(low - margin, high + margin, most + 1)
    return np.minimum((values - edges[0]) / (edges[1] - edges[0]), len(edges) - 2).astype(np.int64), edges


def bins_for(layer: Layer, values: NDArray[Any], most: int) -> tuple[NDArray[np.int64], _Edges]:
    """Named categories never share a bin."""
    return binned(values, max(most, len(layer.categories) + 1))


def category_ticks(layer: Layer, edges: _Edges, counts: _Counts, *, upright: bool = False) -> dict[float, str] | None:
    """For an axis whose values have names. Where there is no room for all, the rarer categories give way."""
    if not layer.categories:
        return None

    def room(name: str) -> float:
        """In bins."""
        return len(counts) * (1 / _LINES_UP if upright else (len(name) + 1) / _CHARACTERS_ACROSS)

    ticks: dict[float, str] = {}
    for place in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
        name = category_name(layer, number := round(edges[place] + 0.5))
        if all(abs(number - other) >= (room(name) + room(text)) / 2 for other, text in ticks.items()):
            ticks[number] = name
    return ticks


class Scatter(NamedTuple):
    layers: list[Layer]
    noun: Noun
    tick: int
    edges: tuple[_Edges, _Edges]
    counts: _Counts
    """Indexed [across, up]."""

    @property
    def axes(self) -> tuple[Axis, Axis]:
        across, up = (
            Axis(layer.label, ticks=category_ticks(layer, edges, self.counts.sum(axis=other), upright=other == 0))
            for layer, edges, other in zip(self.layers, self.edges, (1, 0), strict=True)
        )
        return across, up

    @staticmethod
    def of(run: Run, layers: list[Layer], noun: Noun) -> "Scatter":
        rows = rows_of(run, [layer.name for layer in layers])
        (across, x), (up, y) = (bins_for(layer, rows[layer.name], _SCATTER_BINS) for layer in layers)
        counts = np.bincount(across * (len(y) - 1) + up, minlength=(len(x) - 1) * (len(y) - 1))
        return Scatter(layers, noun, run.tick, (x, y), counts.reshape(len(x) - 1, -1))

    def graph(self) -> Graph:
        crowding, most = np.where(self.counts > 0, self.counts, np.nan), max(8, self.counts.max())
        heat = Heat(*self.edges, crowding, label=self.noun.many.capitalize(), log=True, ramp=CROWDING, range=(1, most))
        return Graph(*self.axes, [heat])
