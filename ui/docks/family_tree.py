"""The family tree and the Muller plot. A click in either chooses a clade, which the map and the other then show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QCheckBox

from workbench.analysis.phylogeny import Phylogeny
from workbench.analysis.trees import clade_sums
from workbench.models.columns import NOBODY
from workbench.models.contract import Layer, Model
from workbench.models.genealogy import CAUSES

from ..view.colours import colours_of
from ..window.documents import Documents
from ..window.selection import CLADE
from ..window.session import Panel, Session
from ..window.stage import Stage, Status
from ..window.widgets import ShrinkingLabel, button, column, label, row
from .figures import figure_button
from .plots import Plot

_INKS = {"living": "#2f8fd6", "extinct": "#9a9a9a", "predation": "#CC79A7", "chosen": "#E69F00", "edited": "#D55E00"}
_BANDS = Layer("", "", "", "categorical")
_REST_OF_THE_CELLS = (140, 140, 140)
_MULLER_SIZE = 480, 320
_CLICK_PIXELS = 12
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_THINNEST_CLADE = 3
"""In pixels. A thinner one is left out until the user zooms in, so that a large tree is not a solid block."""
_HOW = {
    "founder": "a founder",
    "placed": "placed by an edit",
    "edit": "edited from taxon {parent}",
    "mutation": "a mutant of taxon {parent}",
    "predation": "from taxon {parent}, by eating taxon {donor}",
}


@dataclass(frozen=True, eq=False)
class Family:
    tree: Phylogeny
    chosen: int | None
    """A row."""

    @staticmethod
    def of(stage: Stage) -> "Family":
        tree, kin = stage.run.phylogeny(), stage.selection.kin
        return Family(tree, tree.row_of(kin[1] if kin and kin[0] == CLADE else None))

    def in_chosen_clade(self) -> NDArray[np.bool_]:
        places, sizes = self.tree.layout
        if self.chosen is None:
            return np.zeros(len(places), bool)
        return np.asarray((places >= places[self.chosen]) & (places < places[self.chosen] + sizes[self.chosen]))

    def drawn(self, taxa_per_pixel: float) -> NDArray[np.bool_]:
        """The taxa that are worth a line at this scale, and their ancestors."""
        taxa, rows = self.tree.taxa, np.arange(len(self.tree))
        notable = (self.tree.layout[1] >= _THINNEST_CLADE * taxa_per_pixel) | (rows == self.chosen)
        notable |= (taxa["peak"] >= taxa["peak"].max(initial=0) / 4) | self.edited()
        # A young tree has few large clades, so the most populous fill the room that there is.
        room = int(len(rows) / (_THINNEST_CLADE * taxa_per_pixel))
        scattered = rows * _GOLDEN_RATIO % 1  # so that equals are picked from all over the tree
        notable[np.argsort(scattered - taxa["clade_cells"])[:room]] = True
        return clade_sums(taxa["parent"], notable) > 0

    def edited(self) -> NDArray[np.bool_]:
        return np.isin(self.tree.taxa["cause"], [CAUSES.index(cause) for cause in ("placed", "edit")])

    def caption(self) -> str:
        tree, taxa = self.tree, self.tree.taxa
        if self.chosen is None:
            since = f", traced from tick {tree.traced_from:,}" * bool(tree.traced_from)
            return f"{len(tree):,} taxa, {np.count_nonzero(taxa['cells']):,} alive{since}. Click a clade."
        own = {name: int(values[self.chosen]) for name, values in taxa.items()}
        how = _HOW[CAUSES[own["cause"]]].format(parent=own["parent"] + 1, donor=own["donor"] + 1)
        life = f"{own['cells']:,} cells" if own["cells"] else f"gone by tick {own['end']:,}"
        difference = f": {words}" if (words := tree.difference(self.chosen)) else ""
        return (
            f"Taxon {self.chosen + 1} arose at tick {own['origin']:,}, {how}{difference}. "
            f"It has {tree.genotype(self.chosen)}; {life}. Its clade has {own['clade_cells']:,} cells."
        )


def _segments(ends: NDArray[Any], grain: tuple[float, float]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Turns rows of x₀, y₀, x₁, y₁ into pairs of points, with only one of any that would cover the same pixels."""
    _, distinct = np.unique(
        np.floor(ends / (*grain, *grain)).astype(np.int64) @ (1 << 45, 1 << 30, 1 << 15, 1), return_index=True
    )
    return ends[distinct][:, ::2].ravel(), ends[distinct][:, 1::2].ravel()


class _FamilyPanel(Panel):
    period = 1

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot()
        self.figure = figure_button(self.plot, "family", session.message.emit)
        self.family: Family | None = None
        self.plot.graph.scene().sigMouseClicked.connect(self._click)

    def suits(self, model: Model) -> bool:
        return model.genealogy is not None

    def rebuild(self, status: Status) -> None:
        self.family = None

    def row_at(self, point: QPointF) -> int | None:
        raise NotImplementedError

    def _click(self, event: Any) -> None:
        box = self.plot.item.getViewBox()
        if (
            self.family
            and event.button() == Qt.MouseButton.LeftButton
            and box.sceneBoundingRect().contains(event.scenePos())
        ):
            chosen = self.row_at(box.mapSceneToView(event.scenePos()))
            self.choose(chosen)
            if chosen is not None and event.double():
                self.session.seek(int(self.family.tree.taxa["origin"][chosen]))

    def choose(self, chosen: int | None) -> None:
        kin = None if chosen is None or self.family is None else (CLADE, int(self.family.tree.taxa["taxon"][chosen]))
        self.session.do(
            lambda stage: stage.selection.select_kin(kin) if kin else stage.selection.clear(),
            lambda _: self.invalidate(),
        )


class TreePanel(_FamilyPanel):
    def __init__(self, session: Session, documents: Documents) -> None:
        super().__init__(session)
        self._whole = True
        item = self.plot.item
        self.plot.name_axes("tick", "taxa")
        self.plot.add_legend()
        item.getAxis("left").setStyle(showValues=False, tickLength=0)
        item.invertY(True)
        item.getViewBox().sigRangeChangedManually.connect(lambda _: self._look(whole=False))
        item.getViewBox().sigResized.connect(lambda _: self.invalidate())
        names = {"living": "living", "extinct": "extinct", "predation": "predation", "chosen": None}
        self.lines = {
            kind: pg.PlotCurveItem(pen=_INKS[kind], connect="pairs", name=name) for kind, name in names.items()
        }
        self.transfer = pg.PlotCurveItem(pen=pg.mkPen(_INKS["predation"], width=2, style=Qt.PenStyle.DashLine))
        self.edited = pg.ScatterPlotItem(symbol="d", size=8, pen=None, brush=_INKS["edited"], name="edited")
        for part in (*self.lines.values(), self.transfer, self.edited):
            item.addItem(part)
        self.plot.place_legend()
        self.caption = label(wraps=True)
        self.caption.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.plot.setToolTip("Scroll to zoom in on the small clades. Double-click a taxon to go to its origin.")
        self.all = button(
            "arrow-expand-all", "Show the whole tree, and follow it", lambda: self._look(whole=True), "All"
        )
        self.up = button("arrow-up-left", "Choose this taxon's parent", self._choose_parent, "Parent")
        self.go = button("history", "Go to the tick at which this taxon arose", self._go_to_origin, "Its origin")
        export = button("export", "Save the tree as ALife Data Standard CSV or Newick", documents.export_phylogeny)
        self.setLayout(column((self.plot, 1), self.caption, row(self.all, self.up, self.go, None, self.figure, export)))

    def rebuild(self, status: Status) -> None:
        super().rebuild(status)
        self._whole = True

    def _look(self, *, whole: bool) -> None:
        self._whole = whole
        self.invalidate()

    def _chosen(self, name: str) -> int:
        return (
            NOBODY
            if self.family is None or self.family.chosen is None
            else int(self.family.tree.taxa[name][self.family.chosen])
        )

    def _choose_parent(self) -> None:
        self.choose(self._chosen("parent"))

    def _go_to_origin(self) -> None:
        self.session.seek(self._chosen("origin"))

    def reading(self) -> Callable[[Stage], Any]:
        box = self.plot.item.getViewBox()
        pixels, view = (max(1, box.width()), max(1, box.height())), None if self._whole else box.viewRange()

        def lay_out(stage: Stage) -> tuple[Family, dict[str, Any]]:
            family = Family.of(stage)
            taxa, places, tick = family.tree.taxa, family.tree.layout[0], family.tree.tick
            (left, right), (top, bottom) = view or ((0, max(1, tick)), (0, max(1, len(places))))
            grain = (right - left) / pixels[0], (bottom - top) / pixels[1]
            origins, ends = taxa["origin"], np.where(taxa["end"] == NOBODY, tick, taxa["end"])
            forks = np.where(taxa["parent"] == NOBODY, places, places[taxa["parent"]])
            # An extinct taxon's line runs on to its last child, which a pruned descendant may have had.
            np.maximum.at(ends, taxa["parent"][taxa["parent"] != NOBODY], origins[taxa["parent"] != NOBODY])
            seen = (places >= top) & (forks <= bottom) & (ends >= left) & (origins <= right) & family.drawn(grain[1])
            kinds = np.where(family.in_chosen_clade(), "chosen", np.where(taxa["cells"] > 0, "living", "extinct"))
            fork_kinds = np.where(
                (taxa["cause"] == CAUSES.index("predation")) & (kinds != "chosen"), "predation", kinds
            )
            lines = np.hstack([(origins, places, ends, places), (origins, forks, origins, places)]).T.astype(float)
            kinds, seen = np.append(kinds, fork_kinds), np.tile(seen, 2)
            return family, {kind: _segments(lines[seen & (kinds == kind)], grain) for kind in self.lines}

        return lay_out

    def present(self, result: tuple[Family, dict[str, Any]]) -> None:
        self.family, segments = result
        tree, places = self.family.tree, self.family.tree.layout[0]
        for kind, line in self.lines.items():
            line.setData(*segments[kind])
        edited = self.family.edited()
        self.edited.setData(tree.taxa["origin"][edited][-2000:], places[edited][-2000:])
        ends = [self._chosen("donor"), self.family.chosen] if self._chosen("donor") != NOBODY else []
        self.transfer.setData([self._chosen("origin")] * len(ends), places[np.array(ends, int)])
        if self._whole:
            self.plot.item.setRange(
                xRange=(tree.traced_from, max(tree.traced_from + 100, tree.tick)), yRange=(-1, len(tree))
            )
        self.caption.setText(self.family.caption())
        self.all.setEnabled(not self._whole)
        self.up.setEnabled(self._chosen("parent") != NOBODY)
        self.go.setEnabled(self.family.chosen is not None)

    def row_at(self, point: QPointF) -> int | None:
        """Of the lines that are equally near, to a pixel or two, the one with the largest clade."""
        assert self.family is not None
        tree, (across, down) = self.family.tree, self.plot.item.getViewBox().viewPixelSize()
        ends = np.where(tree.taxa["end"] == NOBODY, tree.tick, tree.taxa["end"])
        beside = np.maximum(0, np.maximum(tree.taxa["origin"] - point.x(), point.x() - ends))
        distances = np.hypot(beside / across, (tree.layout[0] - point.y()) / down)
        distances[~self.family.drawn(abs(down))] = np.inf
        near = np.flatnonzero(distances <= min(_CLICK_PIXELS, distances.min(initial=np.inf) + 1.5))
        return int(near[tree.taxa["clade_cells"][near].argmax()]) if len(near) else None


class MullerPanel(_FamilyPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.image, self.shares, self.caption = pg.ImageItem(), QCheckBox("Shares"), ShrinkingLabel()
        self._owners, self._area = np.zeros((0, 0), np.int32), QRectF()
        self.plot.item.addItem(self.image)
        self.plot.item.setMouseEnabled(x=False, y=False)
        self.shares.setToolTip("Fill the height at every tick")
        self.shares.toggled.connect(self.invalidate)
        self.setLayout(column((self.plot, 1), row(self.shares, (self.caption, 1), self.figure)))

    def reading(self) -> Callable[[Stage], Any]:
        as_shares = self.shares.isChecked()

        def paint(stage: Stage) -> tuple[Family, NDArray[np.int32], NDArray[np.uint8], float]:
            family = Family.of(stage)
            owners, height = family.tree.muller(*_MULLER_SIZE, as_shares=as_shares)
            # By name, which lasts, where a row changes with every pruning.
            inks = np.vstack(
                [colours_of(_BANDS, family.tree.taxa["taxon"] % 251, (0, 1)), (0, 0, 0), _REST_OF_THE_CELLS]
            )
            opacity = np.append(np.where(family.in_chosen_clade() | (family.chosen is None), 255, 70), (0, 160))
            return family, owners, np.column_stack([inks, opacity]).astype(np.uint8)[owners], height

        return paint

    def present(self, result: tuple[Family, NDArray[np.int32], NDArray[np.uint8], float]) -> None:
        self.family, self._owners, picture, height = result
        first = self.family.tree.traced_from
        self._area = QRectF(first, 0, max(1, self.family.tree.tick - first), height)
        self.image.setImage(picture, levels=(0, 255), rect=self._area)
        self.plot.item.setRange(self._area, padding=0)
        self.plot.name_axes("tick", "share of cells" if self.shares.isChecked() else "cells")
        self.caption.setText(self.family.caption())

    def row_at(self, point: QPointF) -> int | None:
        shares = (point.x() - self._area.left()) / self._area.width(), point.y() / self._area.height()
        x, y = (
            min(max(0, int(share * side)), side - 1) for share, side in zip(shares, self._owners.shape, strict=True)
        )
        return int(self._owners[x, y]) if self._owners[x, y] >= 0 else None
