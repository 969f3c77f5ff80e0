"""The inspected tile and cell: its details, its enzymes' response, and its latest reactions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTabWidget, QTreeWidget, QTreeWidgetItem

from workbench import InputError, WorkbenchError
from workbench.runs.specimens import has_specimens
from workbench.sdk.inspection import CellEvent, Change, Chart, Description, Node

from ..kit.forms import save_json
from ..kit.node_tree import NodeTree, copy_json
from ..kit.plots import Plot, curve_pen
from ..kit.session import Panel
from ..kit.widgets import ProblemLabel, button, capitalised, column, label, row, shown, tooltip
from ..session.open_run import OpenRun, Status
from ..session.selection import Kin
from .assay import AssayPanel
from .declarations import Context
from .specimens import SpecimensPanel


@dataclass(frozen=True)
class Inspection:
    heading: str
    description: Description | None = None
    """None if there is nothing new to show, as for a dead cell."""
    cell: int | None = None
    story: tuple[CellEvent, ...] = ()
    kin: Kin | None = None


def inspect(open_run: OpenRun) -> Inspection:
    selection, run = open_run.selection, open_run.run
    noun = capitalised(run.model.cell_noun.one)
    if selection.site is None:
        values = open_run.run.statistics()
        nodes = [
            Node(statistic.name, values[statistic.name], statistic.help) for statistic in open_run.run.model.statistics
        ]
        return Inspection("The whole world. Click anything in it to inspect it.", Description(nodes))
    if selection.cell is None:
        return Inspection("The tile that you clicked.", run.describe(selection.site))
    site, end, story = selection.inspected_site(), selection.end, tuple(selection.story)
    if site is not None:
        return Inspection(
            f"{noun} {selection.cell}. Double-click a blue value to change it.",
            run.describe(site, selection.cell),
            selection.cell,
            story,
            selection.inspected_kin,
        )
    fate = f"died at tick {end.tick:,}: {end.text}" if end else "is not alive at this tick"
    return Inspection(f"{noun} {selection.cell} {fate}.", None, selection.cell, story, selection.inspected_kin)


class InspectorPanel(Panel[Inspection]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        specimens = context.panel("specimens", SpecimensPanel)
        assay = context.panel("assay", AssayPanel)
        self._shown = Inspection("")
        self._description = Description([])
        self.heading, self.problem = label(wraps=True), ProblemLabel()
        self.heading.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.tree, self.response, self.reactions = NodeTree(), Plot(), QTreeWidget()
        self.reactions.setRootIsDecorated(False)
        self.reactions.setAlternatingRowColors(True)
        self.reactions.setHeaderLabels(["Reactions appear here as they happen"])
        self.response.add_legend()
        self.response.item.setMouseEnabled(x=False, y=False)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        for page, title in ((self.tree, "Details"), (self.response, "Response"), (self.reactions, "Reactions")):
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self.invalidate)
        self.whole_selection = QCheckBox("Edit all selected")
        self.whole_selection.setToolTip(tooltip("Make each change in every selected cell, not only in this one."))
        self.copy = button("content-copy", "Copy this tab as JSON", self._copy)
        self.patch = button("content-save-outline", "Save this genome as a patch", self._save_patch)
        self.keep = button("flask-outline", "Keep this cell as a specimen", specimens.keep_inspected)
        self.contest = button("sword-cross", "Set two specimens against each other", assay.ask_for_contest)
        tools = row(self.whole_selection, None, self.copy, self.patch, self.keep, self.contest)
        self.setLayout(column(self.heading, (self.tabs, 1), self.problem, tools))
        self.tree.change_wanted.connect(self._change)
        self.whole_selection.toggled.connect(lambda checked: setattr(self.tree, "edits_many", checked))
        self.tree.assay_wanted.connect(
            lambda change: assay.ask_for_knockout(change, self._shown.kin) if self._shown.kin else None
        )
        self.tree.refused.connect(self.problem.report)
        self.tree.editing_ended.connect(self.invalidate)

    def rebuild(self, status: Status) -> None:
        for page in (self.response, self.reactions):
            self.tabs.setTabVisible(self.tabs.indexOf(page), status.model.narrate is not None)
        self.tabs.tabBar().setVisible(status.model.narrate is not None)
        for widget in (self.patch, self.keep, self.contest):
            widget.setVisible(has_specimens(status.model))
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
        self.keep.setEnabled(result.description is not None and description.specimen is not None)
        page = self.tabs.currentWidget()
        if page is self.tree:
            self.tree.show_nodes(description.nodes)
        elif page is self.response:
            self._draw_response(description.chart)
        else:
            self._list_reactions(result.story)

    def _draw_response(self, chart: Chart | None) -> None:
        item = self.response.item
        item.clear()
        self.response.item.setTitle(None if chart else "No metabolic enzyme is inspected")
        if chart:
            self.response.name_axes(chart.x_label, chart.y_label)
            for number, (name, values) in enumerate(chart.curves.items()):
                item.plot(chart.x, values, pen=curve_pen(number), name=name, antialias=True)
            item.addItem(
                pg.InfiniteLine(
                    chart.present, pen="#D55E00", label="here", labelOpts={"color": "#D55E00", "position": 0.1}
                )
            )
            item.setRange(xRange=(chart.x[0], chart.x[-1]), yRange=(0, 1))

    def _list_reactions(self, story: tuple[CellEvent, ...]) -> None:
        position = self.reactions.verticalScrollBar().value()
        self.reactions.clear()
        if story:
            self.reactions.setHeaderLabels(["tick", "reaction", *story[0].details])
        for event in reversed(story):
            figures = (f"{value:+.4f}" if isinstance(value, float) else value for value in event.details.values())
            QTreeWidgetItem(self.reactions, [shown(event.tick), event.text, *figures])
        for place in range(self.reactions.columnCount()):
            self.reactions.resizeColumnToContents(place)
        self.reactions.verticalScrollBar().setValue(position)

    def _change(self, change: Change) -> None:
        everyone, seen = self.whole_selection.isChecked(), self._description

        def make(open_run: OpenRun) -> None:
            (site,) = open_run.run.locate(np.array([seen.cell]))
            if site < 0:
                raise InputError(f"this {open_run.run.model.cell_noun.one} is no longer alive")
            # An enzyme is named by its place, which another may have taken in a running world.
            if open_run.run.describe(int(site), seen.cell).patch != seen.patch:
                raise InputError("this cell's genome changed meanwhile; look at it again")
            open_run.change_selected(change) if everyone else open_run.change(change, [site])

        self.problem.report()
        self.session.do(make, failed=self.problem.report)

    def _copy(self) -> None:
        page, chart = self.tabs.currentWidget(), self._description.chart
        data: Any = {node.name: node.to_json() for node in self._description.nodes}
        if page is self.reactions:
            data = [{"tick": one.tick, "reaction": one.text, **one.details} for one in self._shown.story]
        elif page is self.response and chart:
            data = {chart.x_label: chart.x.tolist(), **{name: values.tolist() for name, values in chart.curves.items()}}
        copy_json(data)

    def _save_patch(self) -> None:
        try:
            save_json(self, "patch", self._description.patch)
        except WorkbenchError as error:
            self.problem.report(str(error))
