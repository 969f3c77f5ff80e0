"""The inspected tile and cell: its details, the model's chart of it, and its latest events."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTabWidget, QTreeWidget, QTreeWidgetItem

from workbench import InputError, WorkbenchError
from workbench.analysis.figures import CURVE_COLOURS, Axis, Figure, Graph, Line, Mark, Rule
from workbench.analysis.figures.marks import Dashes
from workbench.runs.specimens import has_specimens
from workbench.sdk.inspection import CellEvent, Change, Chart, Description, InspectorWords, Node, nodes_to_json

from ..kit.figure_button import FigureButton
from ..kit.forms import save_json
from ..kit.node_tree import NodeTree, copy_json
from ..kit.panel import Panel
from ..kit.plots import Plot, curve_pen
from ..kit.widgets import ProblemLabel, button, capitalised, column, label, row, shown, tooltip
from ..session.open_run import OpenRun, Status
from ..session.selection import Kin
from ..view.labels import help_of, label_of
from .assay import AssayPanel, can_hold_contests
from .declarations import Context
from .descent import DescentPanel, has_heredity
from .specimens import SpecimensPanel, specimen_noun


@dataclass(frozen=True)
class Inspection:
    heading: str
    description: Description | None = None
    """None if there is nothing new to show, as for a dead cell."""
    cell: int | None = None
    story: tuple[CellEvent, ...] = ()
    kin: Kin | None = None
    site: int | None = None
    """Given if a site is inspected that has no cell."""


def inspect(open_run: OpenRun) -> Inspection:
    selection, run = open_run.selection, open_run.run
    if selection.site is None:
        values = run.statistics()
        nodes = [Node(label_of(one), values.get(one.name), help_of(one), key=one.name) for one in run.world_statistics]
        return Inspection("The whole world. Click anything in it to inspect it.", Description(nodes))
    if selection.cell is None:
        return Inspection("The tile that you clicked.", run.describe(selection.site), site=selection.site)
    name = f"{capitalised(run.model.cell_noun.one)} {selection.cell}"
    description = None
    if (site := selection.inspected_site()) is not None:
        description = run.describe(site, selection.cell)
        heading = f"{name}. Double-click a blue value to change it." if _any_editable(description.nodes) else f"{name}."
    elif selection.end:
        heading = f"{name} died at tick {selection.end.tick:,}: {selection.end.text}."
    else:
        heading = f"{name} is not alive at this tick."
    return Inspection(heading, description, selection.cell, tuple(selection.story), selection.inspected_kin)


def _any_editable(nodes: Sequence[Node]) -> bool:
    return any(node.field or _any_editable(node.children) for node in nodes)


class InspectorPanel(Panel[Inspection]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        specimens = context.panel("specimens", SpecimensPanel)
        assay = context.panel("assay", AssayPanel)
        self._words = InspectorWords()
        self._gathers = False
        self._shown = Inspection("")
        self._description = Description([])
        self.heading, self.problem = label(wraps=True), ProblemLabel()
        self.heading.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.tree, self.chart, self.events = NodeTree(), Plot(), QTreeWidget()
        self.events.setRootIsDecorated(False)
        self.events.setAlternatingRowColors(True)
        self.chart.add_legend()
        self.chart.item.setMouseEnabled(x=False, y=False)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        for page, title in ((self.tree, "Details"), (self.chart, ""), (self.events, "")):
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self.invalidate)
        self.whole_selection = QCheckBox("Edit all selected")
        self.copy = button("content-copy", "Copy this tab as JSON", self._copy)
        self.patch = button("content-save-outline", "Save this genome as a patch", self._save_patch)
        self.keep = button("flask-outline", "Keep as a specimen", specimens.keep_inspected, "Keep")
        self.contest = button("sword-cross", "Set two specimens against each other", assay.ask_for_contest)
        trace = context.panel("descent", DescentPanel).trace_inspected
        self.descent = button("source-branch", "Trace its line of descent, and test each change", trace)
        self.figure = FigureButton(self.session, "chart", self._chart_figure)
        buttons = self.figure, self.copy, self.patch, self.keep, self.descent, self.contest
        tools = row(self.whole_selection, None, *buttons)
        self.setLayout(column(self.heading, (self.tabs, 1), self.problem, tools))
        self.tree.change_wanted.connect(self._change)
        self.whole_selection.toggled.connect(lambda checked: setattr(self.tree, "edits_many", checked))
        self.tree.assay_wanted.connect(
            lambda change: assay.ask_for_knockout(change, self._shown.kin) if self._shown.kin else None
        )
        self.tree.refused.connect(self.problem.report)
        self.tree.editing_ended.connect(self.invalidate)

    def rebuild(self, status: Status) -> None:
        model = status.model
        self._words = words = model.inspector_words
        self.tabs.setTabText(self.tabs.indexOf(self.chart), words.chart)
        self.tabs.setTabText(self.tabs.indexOf(self.events), capitalised(words.event.many))
        self.tabs.setTabVisible(self.tabs.indexOf(self.events), model.narrate is not None)
        self.events.setColumnCount(1)
        self.events.setHeaderLabels([f"{capitalised(words.event.many)} appear here as they happen"])
        cell = model.cell_noun.one
        self.whole_selection.setToolTip(tooltip(f"Make each change in every selected {cell}, not only in this one."))
        self.keep.setToolTip(tooltip(f"Keep this {specimen_noun(model)} as a specimen"))
        self.keep.setVisible(has_specimens(model))
        self.patch.setVisible(any("patch" in kind.arguments for kind in model.edits.values()))
        self._gathers = model.specimens.gather is not None
        self.descent.setVisible(has_heredity(model))
        self.contest.setVisible(can_hold_contests(model))
        edits_many = all(kind.tool == "brush" for kind in status.model.edits.values()) and bool(status.traits)
        self.whole_selection.setVisible(edits_many)
        if not edits_many:
            self.whole_selection.setChecked(False)
        self.problem.report()
        self.tree.give_up_editing()
        self._description = Description([])
        self.present(Inspection(""))

    def reading(self) -> Callable[[OpenRun], Inspection]:
        return inspect

    def present(self, result: Inspection) -> None:
        self.heading.setText(result.heading)
        if self.tree.editing:
            return
        if result.cell != self._shown.cell:
            self.problem.report()
            self._description = Description([])
        # A dead cell's last details stay in view.
        self._description = description = result.description or self._description
        self._shown = result
        self.patch.setEnabled(description.patch is not None)
        can_be_kept = description.cell is not None if self._gathers else description.specimen is not None
        self.keep.setEnabled(result.description is not None and can_be_kept)
        self.tabs.setTabVisible(self.tabs.indexOf(self.chart), bool(description.chart or self._words.no_chart))
        self.tabs.tabBar().setVisible(sum(map(self.tabs.isTabVisible, range(self.tabs.count()))) > 1)
        self.descent.setEnabled(result.cell is not None)
        page = self.tabs.currentWidget()
        self.figure.setVisible(page is self.chart)
        if page is self.tree:
            self.tree.show_nodes(description.nodes)
        elif page is self.chart:
            self._draw_chart(description.chart)
        else:
            self._list_events(result.story)

    def _draw_chart(self, chart: Chart | None) -> None:
        item = self.chart.item
        item.clear()
        item.setTitle(None if chart else escape(self._words.no_chart))
        if chart:
            self.chart.name_axes(chart.x_label, chart.y_label)
            for number, (name, values) in enumerate(chart.curves.items()):
                item.plot(chart.x, values, pen=curve_pen(number), name=escape(name), antialias=True)
            item.addItem(
                pg.InfiniteLine(
                    chart.present, pen="#D55E00", label="here", labelOpts={"color": "#D55E00", "position": 0.1}
                )
            )
            item.enableAutoRange(axis="y")
            item.setRange(xRange=(chart.x[0], chart.x[-1]), yRange=chart.y_range)

    def _chart_figure(self) -> Figure | None:
        if (chart := self._description.chart) is None:
            return None
        marks: list[Mark] = [Rule(x=chart.present, label="here", dashes="dashed")]
        for number, (name, values) in enumerate(chart.curves.items()):
            rounds, colour = divmod(number, len(CURVE_COLOURS))
            dashes: Dashes = "dashdot" if rounds % 2 else "solid"
            marks.append(Line(chart.x, values, label=name, colour=CURVE_COLOURS[colour], dashes=dashes))
        cell = self._description.cell
        title = "" if cell is None else f"{capitalised(self.cell_noun.one)} {cell}"
        graph = Graph(chart.x_label, Axis(chart.y_label, range=chart.y_range or (None, None)), marks, title)
        return Figure([graph], {chart.x_label: chart.x, **chart.curves})

    def _list_events(self, story: tuple[CellEvent, ...]) -> None:
        position = self.events.verticalScrollBar().value()
        self.events.clear()
        if story:
            self.events.setHeaderLabels(["tick", self._words.event.one, *story[0].details])
        for event in reversed(story):
            figures = (f"{value:+.4f}" if isinstance(value, float) else value for value in event.details.values())
            QTreeWidgetItem(self.events, [shown(event.tick), event.text, *figures])
        for place in range(self.events.columnCount()):
            self.events.resizeColumnToContents(place)
        self.events.verticalScrollBar().setValue(position)

    def _change(self, change: Change) -> None:
        everyone, seen, bare_site = self.whole_selection.isChecked(), self._description, self._shown.site

        def make(open_run: OpenRun) -> None:
            if seen.cell is None and bare_site is not None:
                open_run.change(change, [bare_site])
                return
            cell = open_run.run.model.cell_noun.one
            (site,) = open_run.run.locate(np.array([seen.cell]))
            if site < 0:
                raise InputError(f"this {cell} is no longer alive")
            # A part of a genome may be named by its place, which another may have taken in a running world.
            if open_run.run.describe(int(site), seen.cell).patch != seen.patch:
                raise InputError(f"this {cell}'s genome changed meanwhile; look at it again")
            if everyone:
                open_run.change_selected(change)
            else:
                open_run.change(change, [site])

        self.problem.report()
        self.session.do(make, failed=self.problem.report)

    def _copy(self) -> None:
        page, chart = self.tabs.currentWidget(), self._description.chart
        data: object = nodes_to_json(self._description.nodes)
        if page is self.events:
            data = [{"tick": one.tick, self._words.event.one: one.text, **one.details} for one in self._shown.story]
        elif page is self.chart and chart:
            data = {chart.x_label: chart.x.tolist(), **{name: values.tolist() for name, values in chart.curves.items()}}
        copy_json(data)

    def _save_patch(self) -> None:
        try:
            save_json(self, "patch", self._description.patch)
        except WorkbenchError as error:
            self.problem.report(str(error))
