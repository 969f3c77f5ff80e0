"""The family tree and the Muller plot. A click in either chooses a clade, which the map and the other then show."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QCheckBox

from workbench.analysis.figures import Figure
from workbench.sdk.columns import NOBODY

from ..kit.figure_button import FigureButton
from ..kit.panel import Panel
from ..kit.plots import Plot
from ..kit.widgets import ShrinkingLabel, button, column, label, row
from ..session.family import Family
from ..session.family_figures import muller_figure, tree_figure
from ..session.open_run import OpenRun, Status
from ..session.selection import CLADE
from ..view.colours import STEPS, category_colour
from .declarations import Context
from .lineage_lines import LineageLines, Segments

_MARK_INK = "#808080"
"""Grey, since every hue stands for a lineage."""
_FADED = 70
"""The opacity, out of 255, of all but the chosen clade."""
_REST_OF_THE_CELLS = (140, 140, 140)
_MULLER_SIZE = 480, 320
_HATCHING = np.indices(_MULLER_SIZE).sum(axis=0) % 8 < 4
"""Tells the rest of the cells from a grey lineage."""
_CLICK_PIXELS = 12


def _segments(ends: NDArray[Any], grain: tuple[float, float]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Turns rows of x₀, y₀, x₁, y₁ into pairs of points, with only one of any that would cover the same pixels."""
    _, distinct = np.unique(
        np.floor(ends / (*grain, *grain)).astype(np.int64) @ (1 << 45, 1 << 30, 1 << 15, 1), return_index=True
    )
    return ends[distinct][:, ::2].ravel(), ends[distinct][:, 1::2].ravel()


class TreeDrawing(NamedTuple):
    family: Family
    segments: dict[str, Segments]
    """By the kind of line."""


class MullerDrawing(NamedTuple):
    family: Family
    owners: NDArray[np.int32]
    """The row of the taxon at each pixel."""
    picture: NDArray[np.uint8]
    height: float
    """What the top of the picture stands for."""


_Drawing = TypeVar("_Drawing")


class _FamilyPanel(Panel[_Drawing]):
    period = 1

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context.session)
        self.plot = Plot()
        self.figure = FigureButton(self.session, name, lambda: self.figure_of(self.family) if self.family else None)
        self.family: Family | None = None
        self.plot.graph.scene().sigMouseClicked.connect(self._click)

    def rebuild(self, status: Status) -> None:
        self.family = None

    def row_at(self, point: QPointF) -> int | None:
        raise NotImplementedError

    def figure_of(self, family: Family) -> Figure:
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
            lambda open_run: open_run.selection.select_kin(kin) if kin else open_run.selection.clear(),
            lambda _: self.invalidate(),
        )


class TreePanel(_FamilyPanel[TreeDrawing]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "tree")
        self._whole = True
        item = self.plot.item
        self.plot.name_axes("tick", "taxa")
        self.plot.add_legend()
        item.getAxis("left").setStyle(showValues=False, tickLength=0)
        item.invertY(True)
        item.getViewBox().sigRangeChangedManually.connect(lambda _: self._follow_whole_tree(whole=False))
        item.getViewBox().sigResized.connect(lambda _: self.invalidate())
        self.lines = {
            "living": LineageLines("living"),
            "extinct": LineageLines("extinct", opacity=110),
            "predation": LineageLines("predation", style=Qt.PenStyle.DotLine),
            "chosen": LineageLines(None),
        }
        self.transfer = pg.PlotCurveItem(pen=pg.mkPen(_MARK_INK, width=2, style=Qt.PenStyle.DashLine))
        self.edited = pg.ScatterPlotItem(symbol="d", size=8, pen=None, brush=_MARK_INK, name="edited")
        for part in (*self.lines.values(), self.transfer, self.edited):
            item.addItem(part)
        self.plot.place_legend()
        self.caption = label(wraps=True)
        self.caption.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.plot.setToolTip("Scroll to zoom in on the small clades. Double-click a taxon to go to its origin.")
        self.all = button(
            "arrow-expand-all", "Show the whole tree, and follow it", lambda: self._follow_whole_tree(whole=True), "All"
        )
        self.up = button("arrow-up-left", "Choose this taxon's parent", self._choose_parent, "Parent")
        self.go = button("history", "Go to the tick at which this taxon arose", self._go_to_origin, "Its origin")
        export = button(
            "export", "Save the tree as ALife Data Standard CSV or Newick", context.documents.export_phylogeny
        )
        self.setLayout(column((self.plot, 1), self.caption, row(self.all, self.up, self.go, None, self.figure, export)))

    def rebuild(self, status: Status) -> None:
        super().rebuild(status)
        self._whole = True
        assert status.model.genealogy is not None
        legend, predation = self.plot.item.legend, self.lines["predation"]
        legend.removeItem(predation)
        if "predation" in status.model.genealogy.causes:
            legend.addItem(predation, predation.name())
        self.plot.place_legend()

    def _follow_whole_tree(self, *, whole: bool) -> None:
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

    def reading(self) -> Callable[[OpenRun], TreeDrawing]:
        box = self.plot.item.getViewBox()
        pixels, view = (max(1, box.width()), max(1, box.height())), None if self._whole else box.viewRange()

        def lay_out(open_run: OpenRun) -> TreeDrawing:
            family = Family.of(open_run)
            taxa, places, tick = family.tree.taxa, family.tree.layout[0], family.tree.tick
            (left, right), (top, bottom) = view or ((0, max(1, tick)), (0, max(1, len(places))))
            grain = (right - left) / pixels[0], (bottom - top) / pixels[1]
            origins, ends = taxa["origin"], family.line_ends()
            forks = np.where(taxa["parent"] == NOBODY, places, places[taxa["parent"]])
            seen = (places >= top) & (forks <= bottom) & (ends >= left) & (origins <= right) & family.drawn(grain[1])
            kinds = np.where(family.in_chosen_clade(), "chosen", np.where(taxa["cells"] > 0, "living", "extinct"))
            fork_kinds = np.where((family.tree.causes == "predation") & (kinds != "chosen"), "predation", kinds)
            lines = np.hstack([(origins, places, ends, places), (origins, forks, origins, places)]).T.astype(float)
            kinds, seen = np.append(kinds, fork_kinds), np.tile(seen, 2)
            hues = np.tile(taxa["kin"] % STEPS, 2)

            def by_colour(rows: NDArray[np.bool_]) -> Segments:
                own_lines, own_hues = lines[rows], hues[rows]
                members: dict[tuple[int, int, int], list[int]] = {}
                for hue in np.unique(own_hues).tolist():
                    members.setdefault(category_colour(family.kinship, hue), []).append(hue)
                return {ink: _segments(own_lines[np.isin(own_hues, same)], grain) for ink, same in members.items()}

            return TreeDrawing(family, {kind: by_colour(seen & (kinds == kind)) for kind in self.lines})

        return lay_out

    def present(self, result: TreeDrawing) -> None:
        self.family, segments = result
        tree, places = self.family.tree, self.family.tree.layout[0]
        for kind, line in self.lines.items():
            line.set_segments(segments[kind])
            line.setOpacity(1 if kind == "chosen" or self.family.chosen is None else _FADED / 255)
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

    def figure_of(self, family: Family) -> Figure:
        return tree_figure(family, None if self._whole else self.plot.item.getViewBox().viewRange())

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


class MullerPanel(_FamilyPanel[MullerDrawing]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "muller")
        self.image, self.shares, self.caption = pg.ImageItem(), QCheckBox("Shares"), ShrinkingLabel()
        self._owners, self._area = np.zeros((0, 0), np.int32), QRectF()
        self.plot.item.addItem(self.image)
        self.plot.item.setMouseEnabled(x=False, y=False)
        self.shares.setToolTip("Fill the height at every tick")
        self.shares.toggled.connect(self.invalidate)
        self.setLayout(column((self.plot, 1), row(self.shares, (self.caption, 1), self.figure)))

    def reading(self) -> Callable[[OpenRun], MullerDrawing]:
        as_shares = self.shares.isChecked()

        def paint(open_run: OpenRun) -> MullerDrawing:
            family = Family.of(open_run)
            owners, height = family.tree.muller(*_MULLER_SIZE, as_shares=as_shares)
            inks = np.vstack([family.colours(), (0, 0, 0), _REST_OF_THE_CELLS])
            opacity = np.append(np.where(family.in_chosen_clade() | (family.chosen is None), 255, _FADED), (0, 160))
            picture = np.column_stack([inks, opacity]).astype(np.uint8)[owners]
            picture[(owners == NOBODY) & _HATCHING] = 0
            return MullerDrawing(family, owners, picture, height)

        return paint

    def present(self, result: MullerDrawing) -> None:
        self.family, self._owners, picture, height = result
        first = self.family.tree.traced_from
        self._area = QRectF(first, 0, max(1, self.family.tree.tick - first), height)
        self.image.setImage(picture, levels=(0, 255), rect=self._area)
        self.plot.item.setRange(self._area, padding=0)
        cells = self.family.noun.many
        self.plot.name_axes("tick", f"share of {cells}" if self.shares.isChecked() else cells)
        self.caption.setText(self.family.caption())

    def figure_of(self, family: Family) -> Figure:
        return muller_figure(family, as_shares=self.shares.isChecked())

    def row_at(self, point: QPointF) -> int | None:
        shares = (point.x() - self._area.left()) / self._area.width(), point.y() / self._area.height()
        x, y = (
            min(max(0, int(share * side)), side - 1) for share, side in zip(shares, self._owners.shape, strict=True)
        )
        return int(self._owners[x, y]) if self._owners[x, y] >= 0 else None
