"""The menu that adds overlays to a key, and takes them away."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDockWidget, QMenu, QWidget

from workbench import WorkbenchError
from workbench.analysis.figures import Figure

from ..film.film import COUNTER, HISTOGRAM, LEGEND, LINEAGES, MULLER, PLOT, SCATTER, SHAPES, TREE, Overlay
from ..film.reading import MOST_CURVES, read_picture
from ..kit.figure_button import FigureButton
from ..kit.widgets import ask_path, capitalised
from ..session.open_run import Status
from ..session.trait_rows import plottable
from ..view.labels import label_of
from .declarations import Context
from .distributions import ScatterPanel
from .time_series import TimeSeriesPanel


def _literal(text: str) -> str:
    """A menu takes & for the mark before a letter for Alt."""
    return text.replace("&", "&&")


class OverlayMenu(QMenu):
    toggled = Signal(str, object)
    """With an overlay's kind, and what it is of."""
    pictured = Signal(str, bytes)
    """With a name and a PNG file."""

    def __init__(self, context: Context, parent: QWidget, present: Callable[[], Iterable[Overlay]]) -> None:
        super().__init__(parent)
        self._context, self._present = context, present
        self._plots, self._histograms = QMenu("Plot over Time", self), QMenu("Histogram", self)
        self._figures = QMenu("Picture of a Panel's Figure", self)
        self.aboutToShow.connect(self._fill)
        self._figures.aboutToShow.connect(self._list_figures)

    def _offer(self, menu: QMenu, title: str, kind: str, *of: str) -> None:
        action = menu.addAction(_literal(title), lambda: self.toggled.emit(kind, of))
        action.setCheckable(True)
        action.setChecked(any(overlay.subject == (kind, of) for overlay in self._present()))

    def _fill(self) -> None:
        for menu in (self, self._plots, self._histograms):
            menu.clear()
        if (status := self._context.session.status) is None:
            return
        self._offer(self, "Tick Counter", COUNTER)
        self._offer(self, "Legend", LEGEND)
        if status.model.looks.symbols:
            self._offer(self, "Key to the Shapes", SHAPES)
        self.addSeparator()
        self._offer_plots(status)
        if cells := status.model.cells:
            self.addMenu(self._histograms)
            for layer in plottable(status.model, status.parameters):
                self._offer(self._histograms, layer.label, HISTOGRAM, layer.name)
            self._offer(self, "Scatter, as in Its Panel", SCATTER, *self._context.panel("scatter", ScatterPanel).traits)
            self._offer(self, capitalised(cells.lineage.noun.many), LINEAGES)
        if status.model.genealogy:
            self._offer(self, "Muller Plot", MULLER)
            self._offer(self, "Tree", TREE)
        self.addSeparator()
        self.addMenu(self._figures)
        self.addAction("Picture from a File…", self._ask_for_picture)

    def _offer_plots(self, status: Status) -> None:
        labels = {statistic.name: label_of(statistic) for statistic in status.world_statistics}
        self.addMenu(self._plots)
        for plot in self._context.panel("time-series", TimeSeriesPanel).plots:
            if len(names := [name for name in plot.curves if name in labels][:MOST_CURVES]) > 1:
                self._offer(self._plots, ", ".join(labels[name] for name in names), PLOT, *names)
        self._plots.addSeparator()
        for name, label in labels.items():
            self._offer(self._plots, label, PLOT, name)

    def _list_figures(self) -> None:
        """Whatever a panel would save as a figure just now, such as a food web or a sweep."""
        self._figures.clear()
        docks: Iterable[QDockWidget] = self._context.window.findChildren(QDockWidget)
        for dock in docks:
            buttons: Iterable[FigureButton] = () if dock.isHidden() else dock.findChildren(FigureButton)
            for button in buttons:
                with suppress(WorkbenchError):
                    if (figure := button.describe()) and figure.graphs:
                        name = f"{dock.windowTitle()} {button.text().rstrip('…')}".strip()
                        self._figures.addAction(_literal(name), partial(self._draw, name, figure))
        if self._figures.isEmpty():
            self._figures.addAction("No open panel has a figure yet").setEnabled(False)

    def _draw(self, name: str, figure: Figure) -> None:
        self._context.session.do(
            lambda _: figure.drawn("png"), partial(self.pictured.emit, name), label="Drawing the figure"
        )

    def _ask_for_picture(self) -> None:
        if path := ask_path(self._context.window, "Lay a picture over the film", {"png": "PNG pictures"}):
            self._context.session.do(lambda _: read_picture(path), partial(self.pictured.emit, path.stem))
