"""An assay's forks as curves, and a screen's variants as a ranked list."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.analysis.assays import TICKS, Outcome, Ranking
from workbench.analysis.assays.outcomes import CONTROL_COLOUR, SELECTION_NAME, TREATED_COLOUR
from workbench.analysis.assays.ranking import BETTER, WORSE

from ..kit.plots import Plot
from ..kit.widgets import capitalised, tooltip

_CLICK_PIXELS = 12
_HEADINGS = {
    "Variant": "The one that does worst comes first.",
    "s": f"The selection coefficient, {SELECTION_NAME}, with its 95% interval.",
    "Count": "The mean at the end, in its forks / in the controls.",
    "p": "Adjusted for the number of tests, by Holm's method.",
    "Verdict": "Whether the variant does better or worse than the genome itself, at an adjusted p below 0.05.",
}
_COUNTS, _VERDICT = map(list(_HEADINGS).index, ("Count", "Verdict"))


class ForksPlot(Plot):
    """A thin curve for each fork and each control, under the mean of each side."""

    fork_chosen = Signal(int, bool, int)
    """By a double click: the pair, whether it is its control, and the tick."""

    def __init__(self) -> None:
        super().__init__()
        self._outcome: Outcome | None = None
        self.add_legend()
        sides = {"changed": TREATED_COLOUR, "control": CONTROL_COLOUR}
        self.forks = [self.item.plot(pen=f"{colour}70", connect="finite") for colour in sides.values()]
        self.means = [self.item.plot(pen=pg.mkPen(colour, width=2), name=name) for name, colour in sides.items()]
        self.place_legend()
        self.item.setXRange(0, TICKS.default, padding=0)
        self.setToolTip("Double-click a thin curve to open that fork at that tick, beside its pair.")
        self.graph.scene().sigMouseClicked.connect(self._click)

    def draw(self, outcome: Outcome | None) -> None:
        self._outcome = outcome
        if outcome is None:
            for curve in (*self.forks, *self.means):
                curve.setData([], [])
            return
        for forks, mean, counts in zip(self.forks, self.means, (outcome.treated, outcome.controls), strict=True):
            # One curve with a gap after each fork is far quicker to draw than a curve for each.
            gapped = np.column_stack([counts, np.full(len(counts), np.nan)])
            forks.setData(np.tile(np.append(outcome.ticks, outcome.ticks[-1]), len(counts)), gapped.ravel())
            mean.setData(outcome.ticks, counts.mean(axis=0))
        self.item.enableAutoRange()

    def _click(self, event: Any) -> None:
        box, outcome = self.item.getViewBox(), self._outcome
        if not (outcome and event.double() and box.sceneBoundingRect().contains(event.scenePos())):
            return
        point = box.mapSceneToView(event.scenePos())
        tick = int(np.clip(round(point.x()), outcome.ticks[0], outcome.ticks[-1]))
        heights = [np.interp(tick, outcome.ticks, fork) for fork in (*outcome.treated, *outcome.controls)]
        distances = np.abs(np.subtract(heights, point.y()) / box.viewPixelSize()[1])
        if distances.min() <= _CLICK_PIXELS:
            is_control, pair = divmod(int(distances.argmin()), len(outcome.seeds))
            self.fork_chosen.emit(pair, bool(is_control), tick)


class RankingList(QTreeWidget):
    """The variants that were not tested come last, each with the reason."""

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setHeaderItem(heading := QTreeWidgetItem(list(_HEADINGS)))
        self.header().setStretchLastSection(False)
        for place, help in enumerate(_HEADINGS.values()):
            heading.setToolTip(place, tooltip(help))
            mode = QHeaderView.ResizeMode.ResizeToContents if place else QHeaderView.ResizeMode.Stretch
            self.header().setSectionResizeMode(place, mode)

    @property
    def chosen(self) -> str | None:
        item = self.currentItem()
        return item.text(0) if item else None

    def fill(self, ranking: Ranking | None) -> None:
        """The chosen variant stays chosen, wherever more pairs have moved it."""
        chosen = self.chosen
        self.blockSignals(True)
        self.clear()
        if ranking:
            self.setHeaderLabel(capitalised(ranking.kind))
            table = ranking.table()
            for values in zip(*(column.tolist() for column in table.values()), strict=True):
                self.addTopLevelItem(item := _ranked_item(dict(zip(table, values, strict=True))))
                if item.text(0) == chosen or self.currentItem() is None:
                    self.setCurrentItem(item)
            for name, reason in ranking.untested.items():
                item = QTreeWidgetItem(self, [name, "", "", "", "not tested"])
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                for place in (0, _VERDICT):
                    item.setToolTip(place, tooltip(f"{name}: {reason}."))
        self.blockSignals(False)


def _ranked_item(row: dict[str, Any]) -> QTreeWidgetItem:
    selection, p = f"{row['selection']:+.2f}", ""
    if row["pairs"] > 1:
        selection += f" ± {row['high'] - row['selection']:.2f}"
        p = f"{row['p_adjusted']:.2g}"
    counts = f"{row['treated']:,.0f} / {row['control']:,.0f}"
    item = QTreeWidgetItem([row["variant"], selection, counts, p, row["verdict"]])
    item.setToolTip(0, tooltip(row["variant"]))
    rivals = f"Its rivals: {row['treated_rivals']:,.0f} / {row['control_rivals']:,.0f}."
    item.setToolTip(_COUNTS, tooltip(f"{rivals} It died out in {row['extinct']} of {row['pairs']} forks."))
    font = item.font(_VERDICT)
    font.setBold(row["verdict"] in (BETTER, WORSE))
    item.setFont(_VERDICT, font)
    return item
