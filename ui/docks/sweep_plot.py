"""A sweep's means with their intervals, or as a heat map, each with its n."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray

from workbench.analysis.plans import Plan
from workbench.analysis.summaries import Summary
from workbench.analysis.sweep_folder import Sweep

from ..kit.plots import CURVE_COLOURS, Plot
from ..kit.widgets import shown

_HEAT_BINS = 8
_MOST_LABELS_FOR_ALL = 12
"""With more points, the title gives the commonest n, and only the others have labels."""
_MOST_LABELS = 200
_BESIDE_THE_TITLE = 110
"""The pixels that an axis and the key take."""
_LABEL_INK = "#808080"


class _Axis:
    """Where a parameter's values stand. A grid's are evenly spaced; random ones are to scale, or in bins."""

    def __init__(self, plan: Plan, name: str, *, binned: bool) -> None:
        self._grid, self._binned = list(plan.levels(name)), binned
        self._scale: Any = np.log if name in plan.log_random else float
        low, high = {**plan.random, **plan.log_random}.get(name, (0, 1))
        self._ends = self._scale(low), self._scale(high)
        marks = (np.geomspace if name in plan.log_random else np.linspace)(low, high, 5)
        self.length = len(self._grid) or _HEAT_BINS
        self.ticks = [(place, shown(value)) for place, value in enumerate(self._grid)] or [
            (place, f"{mark:.3g}") for place, mark in zip(np.linspace(-0.5, _HEAT_BINS - 0.5, 5), marks, strict=True)
        ]

    def place(self, value: Any) -> float:
        if self._grid:
            return self._grid.index(value)
        share = (self._scale(value) - self._ends[0]) / (self._ends[1] - self._ends[0] or 1)
        return min(max(0, int(share * _HEAT_BINS)), _HEAT_BINS - 1) if self._binned else float(share * _HEAT_BINS - 0.5)


class SweepPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.means = pg.ScatterPlotItem(pen=None, brush=CURVE_COLOURS[0])
        self.bars, self.heat = pg.ErrorBarItem(pen=CURVE_COLOURS[0]), pg.ImageItem()
        for part in (self.heat, self.bars, self.means):
            self.item.addItem(part)
        self.key = self.add_key(self.heat)
        self.key.hide()
        self.item.setMouseEnabled(x=False, y=False)
        self.name_axes("parameter", "mean")
        self.places = np.empty((0, 2))
        """Of each summary that was drawn."""
        self.labels: list[Any] = []

    def draw(self, sweep: Sweep, measure: str, title: str, by: list[str], summaries: Sequence[Summary]) -> None:
        """A measure, which people know by `title`, against the one or two parameters by which the summaries are."""
        axes = {name: _Axis(sweep.plan, name, binned=len(by) == 2) for name in by}
        places = [[axis.place(one.point[name]) for one in summaries] for name, axis in axes.items()]
        means = [one.mean for one in summaries]
        self.places = np.array([*(places or [[0] * len(means)]), means][:2], float).T
        for side, axis in zip(("bottom", "left"), [*axes.values(), None, None], strict=False):
            self.item.getAxis(side).setTicks([axis.ticks] if axis else None)
        self.item.setXRange(-0.5, (axes[by[0]].length if by else 1) - 0.5, padding=0.02)
        self.key.setVisible(len(by) == 2)
        self.heat.setVisible(len(by) == 2)
        while self.labels:
            self.item.removeItem(self.labels.pop())
        if len(by) == 2:
            self.name_axes(*by)
            self.key.getAxis("left").setLabel("mean")
            notes = self._draw_heat(sweep.summaries(measure, by, lambda name, value: axes[name].place(value)), axes)
            self._entitle([title, *notes])
        else:
            self.name_axes(by[0] if by else "all runs", "mean")
            self._entitle([f"{title}, 95% interval", *self._draw_means(summaries)])

    def _entitle(self, parts: list[str]) -> None:
        """On one line if it fits, since a dock is low."""
        metrics = self.fontMetrics()
        fits = metrics.horizontalAdvance("; ".join(parts)) < self.width() - _BESIDE_THE_TITLE
        self.item.setTitle(("; " if fits else "<br>").join(map(escape, parts)), size="9pt", color=_LABEL_INK)
        height = metrics.height() * (1 if fits else len(parts)) + 6
        self.item.titleLabel.setMaximumHeight(height)
        self.item.layout.setRowFixedHeight(0, height)

    def _draw_means(self, summaries: Sequence[Summary]) -> list[str]:
        (x, means), margins = self.places.T, np.nan_to_num(np.array([one.margin for one in summaries], float))
        known = ~np.isnan(means)
        self.means.setData(x[known], means[known])
        self.bars.setData(x=x[known], y=means[known], height=2 * margins[known], beam=0.1)
        low, high = ((means - margins)[known].min(), (means + margins)[known].max()) if known.any() else (0, 1)
        span = (high - low) or max(1, abs(high))
        self.item.setYRange(low, high + span / 5, padding=0.05)  # with room for the labels
        tops = np.where(known, means + margins, low)
        return self._give_n(summaries, np.column_stack([x, tops]), color=_LABEL_INK, anchor=(0.5, 1))

    def _draw_heat(self, bins: Sequence[Summary], axes: dict[str, _Axis]) -> list[str]:
        across, up = axes.values()
        places = np.array([list(one.point.values()) for one in bins], int).reshape(-1, 2)
        heat = np.full((across.length, up.length), np.nan)
        heat[tuple(places.T)] = [one.mean for one in bins]
        low, high = (0, 1) if np.isnan(heat).all() else (np.nanmin(heat), np.nanmax(heat))
        levels, nothing = (low, high + (low == high)), np.empty(0)
        self.means.clear()
        self.bars.setData(x=nothing, y=nothing, height=nothing)
        self.heat.setImage(heat, levels=levels, rect=(-0.5, -0.5, *heat.shape))
        self.key.setLevels(levels)
        self.item.setYRange(-0.5, up.length - 0.5, padding=0.02)
        return self._give_n(bins, places, color="white", fill="#00000070", anchor=(0.5, 0.5))

    def _give_n(self, summaries: Sequence[Summary], places: NDArray[Any], **style: Any) -> list[str]:
        """Labels the points, so that a saved figure has their n, and gives what is left for the title to say."""
        counts = Counter(one.n for one in summaries)
        notes, usual = [], None
        if len(summaries) > _MOST_LABELS_FOR_ALL:
            usual = counts.most_common(1)[0][0]
            notes = [f"n = {usual} unless marked" if len(counts) > 1 else f"n = {usual}"]
        marked = [(one, place) for one, place in zip(summaries, places, strict=True) if one.n != usual]
        if len(marked) > _MOST_LABELS:
            notes, marked = [f"n = {min(counts)} to {max(counts)}"], []
        for one, place in marked:
            self.labels.append(label := pg.TextItem(f"n = {one.n}", **style))
            label.setPos(*map(float, place))
            self.item.addItem(label, ignoreBounds=True)
        if blanks := sum(one.blanks for one in summaries):
            notes.append(f"no value in {blanks:,} of {sum(len(one.runs) for one in summaries):,} runs")
        return notes
