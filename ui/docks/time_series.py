"""Statistics, measures, lineages and clades over time, in any number of plots that share their time axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QWidget

from workbench import InputError
from workbench.analysis.figures import Figure, hex_colour
from workbench.sdk.declarations import Statistic, layer_named
from workbench.sdk.state import Table
from workbench.tabular import write_csv

from ..kit.figure_button import FigureButton
from ..kit.panel import Panel
from ..kit.plots import legible
from ..kit.widgets import ShrinkingLabel, ask_path, button, capitalised, column, row, scroller, tooltip
from ..session.kin_series import name_of
from ..session.open_run import REPLAY_SECONDS, OpenRun, Status
from ..session.selection import CLADE, Kin
from ..view.colours import category_colour, category_name
from .declarations import Context
from .measures_dialog import ask_for_measures
from .series_plot import AXIS_WIDTH, BranchCurves, SeriesPlot

_LOGARITHMIC = "(log)"
"""Stands among the names of a stored plot's statistics."""
_LAYOUT_MILLISECONDS = 30
_LIGHTEST_CURVE = 115
"""Out of 255. A thin line in one of the map's pale colours would vanish on white."""
_NOTHING = BranchCurves("", ())


def _is_outdated(words: Sequence[str], known: set[str]) -> bool:
    """Whether a plot is only of statistics that the world lacks, and so would be empty."""
    names = set(words) - {_LOGARITHMIC}
    return bool(names) and names.isdisjoint(known)


def _selected_kin(open_run: OpenRun) -> tuple[Kin, Statistic]:
    """The selected clade or lineage, or else the inspected cell's lineage, and the curve that counts its cells."""
    run, selection, cells = open_run.run, open_run.selection, open_run.run.model.cells
    assert cells is not None
    lineage = cells.lineage
    kin = selection.kin if selection.kin and selection.kin[0] in (CLADE, lineage.trait) else selection.inspected_kin
    if kin is None:
        clade = ", or a clade in the Tree" if run.model.genealogy else ""
        raise InputError(f"first click any {cells.noun.one} of the {lineage.noun.one} to plot{clade}")
    if kin[0] == CLADE:
        title, colour = f"Clade {kin[1]}", None
    else:
        trait = layer_named("trait", run.traits, lineage.trait)
        title = f"{capitalised(lineage.noun.one)} {category_name(trait, kin[1])}"
        colour = legible(hex_colour(category_colour(trait, kin[1])), _LIGHTEST_CURVE).name()
    return kin, Statistic(name_of(kin), f"Its living {cells.noun.many}.", cells.noun.many, label=title, colour=colour)


class Samples(NamedTuple):
    own: BranchCurves
    compared: BranchCurves | None
    """Of the branch that is shown beside the present one."""
    tick: int
    end: int
    done: float
    """The share of the lineages' and clades' past that has been replayed."""


def _samples(open_run: OpenRun, kins: Sequence[Kin]) -> Samples:
    run, comparison, branch = open_run.run, open_run.comparison, open_run.run.history.branch
    own_kin, other_kin, done = open_run.kin_series.read(kins, comparison.number, REPLAY_SECONDS)
    other = comparison.series()
    compared = BranchCurves(f"Branch {comparison.number}", (other, other_kin)) if other else None
    return Samples(BranchCurves(branch.name, (run.series(), own_kin)), compared, run.tick, branch.end, done)


class TimeSeriesPanel(Panel[Samples]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self.plots: list[SeriesPlot] = []
        self._own = _NOTHING
        self._other: BranchCurves | None = None
        self._kins: dict[Kin, Statistic] = {}
        """The lineages and clades of this run that the user has asked for."""
        self._measures: set[str] = set()
        """The run's, so that a new one is plotted as it appears."""
        self._span: Sequence[float] | None = None
        """The ticks in view, or None for all of them."""
        self._usual: object = None
        """The model and its usual plot. None while plots are being set up, which is no choice of the user's."""
        self._shows_a_lesson = False
        self._stack, holder, self._area = column(margin=0), QWidget(), scroller()
        holder.setLayout(self._stack)
        self._area.setWidget(holder)
        self.add = button("plus", "Add another plot", self._add_another, "Plot")
        self.add_kin = button("plus", "", self._ask_for_kin, "Lineage")
        self.add_measure = button(
            "plus",
            "Plot an expression of your own, such as a mean over some of the cells",
            lambda: ask_for_measures(self, self.session),
            "Measure",
        )
        self.whole = button(
            "arrow-expand-horizontal", "Show the whole run, and follow it", lambda: self._look_at(None), "All"
        )
        self.export = button("export", "Save the plots' data as CSV", self._export)
        self.note = ShrinkingLabel()
        self.note.hide()
        self.session.configured.connect(self._set_up_plots)
        figure = FigureButton(self.session, "time-series", self.figure)
        tools = row(self.add, self.add_kin, self.add_measure, None, self.whole, self.export, figure)
        self.setLayout(column((self._area, 1), self.note, tools))

    def rebuild(self, status: Status) -> None:
        self._span = self._other = None
        self._own = _NOTHING
        if self._kins:
            self._usual = None  # The stored plots come back, which have none of them.
        self._kins = {}
        self._measures = set(status.measures)
        self.add_kin.setVisible(status.model.cells is not None)
        if cells := status.model.cells:
            noun = cells.lineage.noun.one
            self.add_kin.setText(capitalised(noun))
            clade = " or clade" if status.model.genealogy else ""
            self.add_kin.setToolTip(tooltip(f"Plot the size of the selected {noun}{clade}, over the whole run"))

    def _lasting_names(self, plot: SeriesPlot) -> list[str]:
        """A lineage or a clade means nothing in another run."""
        passing = {statistic.name for statistic in self._kins.values()}
        return [name for name in plot.names if name not in passing]

    def _choices(self, status: Status) -> list[Statistic]:
        return [*status.world_statistics, *self._kins.values()]

    def _ask_for_kin(self) -> None:
        self.session.do(_selected_kin, lambda found: self._plot_kin(*found))

    def _plot_kin(self, kin: Kin, statistic: Statistic) -> None:
        assert self.session.status is not None
        self._kins[kin] = statistic
        for plot in self.plots:
            plot.offer(self._choices(self.session.status))
        alike = (plot for plot in self.plots if all(one.unit == statistic.unit for one in plot.chosen))
        if host := next(alike, None):
            host.add(statistic.name)
        else:
            self._add_plot([statistic.name])

    def _set_up_plots(self, status: Status) -> None:
        statistics = self._choices(status)
        usual = status.model.plotted_in(status.parameters)
        known = {statistic.name for statistic in statistics}
        if (status.model, usual) != self._usual or any(_is_outdated(plot.names, known) for plot in self.plots):
            self._usual = None
            stored = map(str.split, self.session.settings.texts(f"plots of {status.model.name}"))
            while self.plots:
                self._remove_plot(self.plots[0])
            for words in [words for words in stored if not _is_outdated(words, known)] or [list(usual)]:
                self._add_plot(words)
            self._usual = status.model, usual
        for plot in self.plots:
            plot.offer(statistics)
        plotted = {name for plot in self.plots for name in plot.names}
        for name in status.measures:
            if name not in self._measures | plotted:
                self._add_plot([name])
        self._measures = set(status.measures)
        self._draw()

    def show_plots(self, plots: Sequence[Sequence[str]]) -> None:
        """Shows a lesson's plots, which are not stored as the user's choice. With none, the user's come back."""
        status = self.session.status
        if status is None or not (plots or self._shows_a_lesson):
            return
        self._shows_a_lesson = bool(plots)
        usual, self._usual = self._usual, None
        if not plots:
            self._set_up_plots(status)
            return
        while self.plots:
            self._remove_plot(self.plots[0])
        for names in plots:
            self._add_plot(list(names))
        self._usual = usual

    def described(self) -> tuple[tuple[str, ...], ...]:
        """The names of each plot's statistics, as a lesson keeps them."""
        return tuple(tuple(names) for plot in self.plots if (names := self._lasting_names(plot)))

    def _show_last_plot(self) -> None:
        bar = self._area.verticalScrollBar()
        bar.setValue(bar.maximum())

    def _add_another(self) -> None:
        if status := self.session.status:
            plotted = {name for plot in self.plots for name in plot.curves}
            self._add_plot([one.name for one in status.world_statistics if one.name not in plotted][:1])

    def _add_plot(self, words: list[str]) -> None:
        """From the names of its statistics, with "(log)" among them for a logarithmic scale."""
        if not self.session.status:
            return
        names = [word for word in words if word != _LOGARITHMIC]
        plot = SeriesPlot(self._choices(self.session.status), names, _LOGARITHMIC in words)
        box, scene = plot.plot.item.getViewBox(), plot.plot.graph.scene()
        plot.changed.connect(self._plots_changed)
        plot.plot.item.getAxis("left").labels_resized.connect(self._line_up, Qt.ConnectionType.QueuedConnection)
        plot.remove.clicked.connect(lambda: self._remove_plot(plot))
        box.sigRangeChangedManually.connect(lambda _: self._look_at(box.viewRange()[0]))
        scene.sigMouseMoved.connect(lambda position: self._point_at(box, position))
        scene.sigMouseClicked.connect(lambda event: self._go_to(box, event))
        self.plots.append(plot)
        self._stack.addWidget(plot, 1)
        if self._usual:
            QTimer.singleShot(_LAYOUT_MILLISECONDS, self, self._show_last_plot)
        self._plots_changed()

    def _remove_plot(self, plot: SeriesPlot) -> None:
        self.plots.remove(plot)
        plot.hide()
        plot.plot.item.getViewBox().unregister()
        plot.deleteLater()
        self._plots_changed()

    def _line_up(self) -> None:
        axes = [plot.plot.item.getAxis("left") for plot in self.plots]
        width = max([AXIS_WIDTH, *(axis.room_wanted for axis in axes if axis.logMode)])
        for axis in axes:
            axis.setWidth(width)

    def _plots_changed(self) -> None:
        self._line_up()
        if self._usual and (status := self.session.status):
            described = [
                " ".join([*names, _LOGARITHMIC] if plot.log.isChecked() else names)
                for plot in self.plots
                if (names := self._lasting_names(plot)) or not plot.names
            ]
            self.session.settings.set(f"plots of {status.model.name}", described)
        self._draw()
        if self._kins:
            self.invalidate()

    def reading(self) -> Callable[[OpenRun], Samples]:
        plotted = {name for plot in self.plots for name in plot.names}
        kins = [kin for kin, statistic in self._kins.items() if statistic.name in plotted]
        return lambda open_run: _samples(open_run, kins)

    def present(self, result: Samples) -> None:
        self._own, self._other = result.own, result.compared
        for plot in self.plots:
            plot.present_line.setPos(result.tick)
            plot.present_line.setVisible(result.tick < result.end)
        self._draw()
        self.note.setText(f"Replaying the past to count it, {result.done:.0%} done…")
        self.note.setVisible(result.done < 1)
        if result.done < 1:
            self.invalidate()

    def _look_at(self, span: Sequence[float] | None) -> None:
        self._span = span
        self._draw()

    def _shown_span(self) -> Sequence[float]:
        return self._span or (0, float(self._sampled_ticks().max(initial=100)))

    def _draw(self) -> None:
        self.whole.setEnabled(self._span is not None)
        span = self._shown_span()
        for plot in self.plots:
            plot.draw(self._own, self._other, span)

    def _point_at(self, box: Any, position: QPointF | None) -> None:
        nearest = None
        if position is not None and box.sceneBoundingRect().contains(position) and len(ticks := self._sampled_ticks()):
            nearest = float(ticks[np.abs(ticks - box.mapSceneToView(position).x()).argmin()])
        for plot in self.plots:
            plot.point_at(nearest, self._own, self._other)

    def leaveEvent(self, event: Any) -> None:
        self._point_at(None, None)

    def _go_to(self, box: Any, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and box.sceneBoundingRect().contains(event.scenePos()):
            self.session.seek(round(box.mapSceneToView(event.scenePos()).x()))

    def _sampled_ticks(self) -> NDArray[Any]:
        """Either branch may have run further than the other."""
        return np.union1d(self._own.ticks, self._other.ticks) if self._other else self._own.ticks

    def _table(self) -> Table:
        """A column for each curve."""
        table: Table = {"tick": (ticks := self._sampled_ticks())}
        for name in (name for plot in self.plots for name in plot.curves):
            table[name] = self._own.at(name, ticks)
            if self._other:
                table[f"{name} ({self._other.name})"] = self._other.at(name, ticks)
        return table

    def _require_whole_curves(self) -> None:
        if not self.note.isHidden():
            raise InputError("the past is still being replayed, so the curves are not whole yet")

    def figure(self) -> Figure | None:
        status, span = self.session.status, self._shown_span()
        if status is None or not len(self._own.ticks):
            return None
        self._require_whole_curves()
        graphs = [plot.graph(self._own, self._other, span) for plot in self.plots if plot.curves]
        return Figure(
            graphs, self._table(), f"n = 1 run of {status.model.title}, with the seed {status.scenario.seed}."
        )

    def _export(self) -> None:
        try:
            self._require_whole_curves()
        except InputError as error:
            self.session.message.emit(str(error))
            return
        table = self._table()
        if path := ask_path(self, "Export the plots' data", {"csv": "Tables"}, "plots"):
            self.session.send(lambda: write_csv(path, table), label="Exporting")
