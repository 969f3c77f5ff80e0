"""The counts of one assay, and what they say."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.figures import CURVE_COLOURS, GREY, Axis, Band, Figure, Graph, Line, Mark, Rule
from workbench.analysis.intervals import margin_of_ties, mean_and_margin
from workbench.sdk.state import Table

Counts = NDArray[np.int64]
"""By pair and sampled tick."""

SELECTION_TICKS = 1000
SELECTION_NAME = f"s per {SELECTION_TICKS:,} ticks"
TREATED_COLOUR, CONTROL_COLOUR = CURVE_COLOURS[4], CURVE_COLOURS[0]

_HALF_A_CELL = 0.5
"""Added to each count, so that a side that has died out still has a logarithm."""


@dataclass(frozen=True, eq=False)
class Outcome:
    seeds: list[str]
    ticks: NDArray[np.int64]
    treated: Counts
    """The changed cells and their descendants."""
    controls: Counts
    treated_rivals: Counts
    """What they competed with: the resident of a contest, or else all other cells."""
    control_rivals: Counts
    changed: int
    """The cells in which each fork differed from its control at the start."""
    notice: str = ""
    """The first that a fork gave, as of a scheduled edit that did not fit it or a value that saturated."""

    @staticmethod
    def of(
        seeds: list[str], ticks: NDArray[np.int64], treated: Counts, controls: Counts, changed: int, notice: str
    ) -> Outcome:
        """From copies of counts that are indexed first by side: the cells that are followed, and their rivals."""
        counts = (side.copy() for side in (treated[0], controls[0], treated[1], controls[1]))
        own, own_controls, rivals, control_rivals = counts
        return Outcome(list(seeds), ticks.copy(), own, own_controls, rivals, control_rivals, changed, notice)

    def difference(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """At each sampled tick, the mean of treated less control, and the half-width of its 95% interval."""
        differences = self.treated - self.controls
        mean, margin = mean_and_margin(differences)
        if self.has_no_effect:
            return mean, margin
        are_tied = np.ptp(differences, axis=0) == 0
        are_tied[0] = False  # The start is the same in every pair by design.
        return mean, np.maximum(margin, are_tied * margin_of_ties(mean, 1, len(self.seeds)))

    def _log_odds_ratios(self) -> NDArray[np.float64]:
        treated = (self.treated + _HALF_A_CELL) / (self.treated_rivals + _HALF_A_CELL)
        controls = (self.controls + _HALF_A_CELL) / (self.control_rivals + _HALF_A_CELL)
        return np.asarray(np.log(treated / controls))

    def selections(self) -> NDArray[np.float64]:
        """For each pair, how much faster ln(cells / rivals) rose in the fork than in its control, per 1,000 ticks."""
        return np.asarray(self._log_odds_ratios()[:, -1] * SELECTION_TICKS / (self.ticks[-1] - self.ticks[0]))

    def selection(self) -> tuple[float, float]:
        """The selection coefficient s, which is the mean of `selections`, and the half-width of its 95% interval."""
        mean, margin = mean_and_margin(self.selections())
        if (self.is_tied or not np.ptp(self.selections())) and not self.has_no_effect:
            one_cell = np.log1p(1 / (self.treated[:, -1] + _HALF_A_CELL)).mean()
            step = one_cell * SELECTION_TICKS / (self.ticks[-1] - self.ticks[0])
            margin = np.maximum(margin, margin_of_ties(mean, step, len(self.seeds)))
        return float(mean), float(margin)

    @property
    def has_no_effect(self) -> bool:
        """Whether every fork had its control's count at every sample, and ended with its odds."""
        return np.array_equal(self.treated, self.controls) and not self.selections().any()

    @property
    def is_tied(self) -> bool:
        """Whether every fork ended the same number of cells from its control, on both sides."""
        own = self.treated[:, -1] - self.controls[:, -1]
        rivals = self.treated_rivals[:, -1] - self.control_rivals[:, -1]
        return not np.ptp(own) and not np.ptp(rivals)

    def extinctions(self) -> tuple[int, int]:
        """The forks, and the controls, in which the cells that are followed had died out by the end."""
        return int((self.treated[:, -1] == 0).sum()), int((self.controls[:, -1] == 0).sum())

    def table(self) -> Table:
        seeds = np.repeat(np.array(self.seeds, object), len(self.ticks))
        return {
            "seed": seeds,
            "tick": np.tile(self.ticks, len(self.seeds)),
            "treated": self.treated.flatten(),
            "control": self.controls.flatten(),
            "changed": np.full(len(seeds), self.changed),
            "treated_rivals": self.treated_rivals.flatten(),
            "control_rivals": self.control_rivals.flatten(),
        }

    def figure(self, title: str = "", cells: str = "cells") -> Figure:
        """Each fork's count under the mean of its side, and below them what the selection coefficient is made of."""
        counts = [
            *self._curves(self.controls, "control", CONTROL_COLOUR),
            *self._curves(self.treated, "changed", TREATED_COLOUR),
        ]
        ratios = [Rule(y=0), *self._curves(self._log_odds_ratios(), "", GREY)]
        graphs = [
            Graph("tick", Axis(cells, range=(0, None)), counts, title),
            Graph("tick", f"ln({cells} / rivals), less the control's", ratios),
        ]
        note = f"Each fork is a thin line, under the mean with its 95% interval; n = {len(self.seeds)} pairs."
        if len(self.seeds) > 1:
            mean, margin = self.selection()
            note += f" s = {mean:+.3g} ± {margin:.2g} per {SELECTION_TICKS:,} ticks.".replace("-", "−")
        if any(extinct := self.extinctions()):
            note += f" The {cells} died out in {extinct[0]} forks and {extinct[1]} controls."
        return Figure(graphs, self.table(), note)

    def _curves(self, forks: NDArray[np.int64] | NDArray[np.float64], label: str, colour: str) -> list[Mark]:
        mean, margin = mean_and_margin(forks)
        return [
            *(Line(self.ticks, fork, colour=colour, faint=True) for fork in forks),
            Band(self.ticks, mean - margin, mean + margin, label=label, colour=colour),
            Line(self.ticks, mean, label=label, colour=colour),
        ]
