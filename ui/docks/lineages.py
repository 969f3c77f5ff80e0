"""A sortable table of the living lineages, clans or types. Choosing one highlights it on the map."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from workbench.analysis.figures import Axis, Bars, Figure, Graph, hex_colour
from workbench.sdk.declarations import Layer, layer_named
from workbench.sdk.state import Table, select_rows

from ..kit.figure_button import FigureButton
from ..kit.panel import Panel
from ..kit.widgets import capitalised, column, row, shown
from ..session.open_run import OpenRun, Status
from ..session.selection import Kin
from ..view.colours import category_colour, category_name
from .declarations import Context

_AVERAGED_TRAITS = 6
_MOST_BARS = 20
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class Census(NamedTuple):
    table: Table
    """A row for each living lineage."""
    headings: list[str]
    kinship: Layer
    """The trait that tells lineages apart."""
    selected: Kin | None
    tick: int


def tabulate(open_run: OpenRun) -> Census:
    declared, traits = open_run.run.model.cells, open_run.run.traits
    assert declared is not None
    kinship = layer_named("trait", traits, declared.lineage.trait)
    averaged = [trait for trait in traits if trait.scale in ("sequential", "diverging")][:_AVERAGED_TRAITS]
    cells = open_run.run.cell_columns([trait.name for trait in (kinship, *averaged)])
    members = cells[kinship.name]
    sizes = np.bincount(members)
    alive = np.flatnonzero(sizes)
    table: Table = {"kin": alive, "size": sizes[alive], "share": np.round(100 * sizes[alive] / max(1, len(members)), 1)}
    headings = [kinship.label, capitalised(declared.noun.many), "Share %"]
    for trait in averaged:
        table[f"mean_{trait.name}"] = np.round(np.bincount(members, cells[trait.name])[alive] / sizes[alive], 2)
        headings.append(f"{trait.label}, mean")
    return Census(table, headings, kinship, open_run.selection.kin, open_run.run.tick)


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table: Table = {}
        self.headings: list[str] = []
        self.kinship = Layer("", "", "")
        self._order = 1, Qt.SortOrder.DescendingOrder

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.column(0)) if self.table else 0

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table)

    def column(self, number: int) -> NDArray[Any]:
        return list(self.table.values())[number]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_heading = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if is_heading and section < len(self.headings) else None

    def data(self, index: _Index, role: int = 0) -> Any:
        # Qt asks for every role of every cell, so the comparisons are with plain numbers.
        if role == _DISPLAY:
            value = self.column(index.column())[index.row()].item()
            return shown(value) if index.column() else category_name(self.kinship, value)
        if role == _DECORATION and index.column() == 0:
            return QColor(*category_colour(self.kinship, self.column(0)[index.row()]))
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = column, order
        self.fill(self.table)

    def fill(self, table: Table) -> None:
        if table:
            keys = list(table.values())[min(self._order[0], len(table) - 1)]
            self.beginResetModel()
            self.table = select_rows(
                table, np.argsort(keys if self._order[1] == Qt.SortOrder.AscendingOrder else -keys, kind="stable")
            )
            self.endResetModel()


_DISPLAY, _DECORATION = int(_Role.DisplayRole), int(_Role.DecorationRole)


class LineagesPanel(Panel[Census]):
    period = 1

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self.rows, self.view = _Rows(), QTableView()
        self.view.setShowGrid(False)
        self._chosen: int | None = None
        self._tick = 0
        self.view.setModel(self.rows)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.view.horizontalHeader().setHighlightSections(False)
        self.view.setAlternatingRowColors(True)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setAutoScroll(False)
        self.view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
        self.view.setSortingEnabled(True)
        self.view.selectionModel().selectionChanged.connect(self._choose)
        self.rows.modelReset.connect(self._mark_chosen)
        self.figure = FigureButton(self.session, "lineages", self._figure)
        self.setLayout(column(self.view, row(None, self.figure)))

    def rebuild(self, status: Status) -> None:
        """Until the new world has been read, a click on one of the old world's rows would select by mistake."""
        self.rows.fill(select_rows(self.rows.table, np.arange(0)))

    def reading(self) -> Callable[[OpenRun], Census]:
        return tabulate

    def present(self, result: Census) -> None:
        table, headings, self.rows.kinship, kin, self._tick = result
        self._chosen = kin[1] if kin and kin[0] == self.rows.kinship.name else None
        fresh = headings != self.rows.headings
        self.rows.headings = headings
        self.rows.fill(table)
        if fresh:
            self.view.resizeColumnsToContents()

    def _figure(self) -> Figure | None:
        """The largest as bars, with the whole table beside them."""
        table, kinship = self.rows.table, self.rows.kinship
        if not self.rows.rowCount():
            return None
        table = select_rows(table, np.argsort(-table["size"], kind="stable"))
        names = [category_name(kinship, kin) for kin in table["kin"].tolist()]
        colours = [hex_colour(category_colour(kinship, kin)) for kin in table["kin"][:_MOST_BARS]]
        places = np.arange(len(colours))
        bars = Bars(places - 0.4, places + 0.4, table["size"][:_MOST_BARS], colours=colours)
        graph = Graph(Axis(kinship.label, ticks=dict(enumerate(names[:_MOST_BARS]))), self.cell_noun.many, [bars])
        part = f" The largest {_MOST_BARS} of {len(names):,} are drawn." if len(names) > _MOST_BARS else ""
        note = f"n = {self.cell_noun.counted(int(table['size'].sum()))} at tick {self._tick:,}.{part}"
        return Figure([graph], table | {"kin": np.array(names, object)}, note)

    def _kin_at(self, line: int) -> int:
        return int(self.rows.column(0)[line])

    def _mark_chosen(self) -> None:
        for line in np.flatnonzero(self.rows.column(0) == self._chosen).tolist():
            self.view.selectRow(line)

    def _choose(self) -> None:
        rows = self.view.selectionModel().selectedRows()
        if rows and (kin := self._kin_at(rows[0].row())) != self._chosen:
            self._chosen = kin
            trait = self.rows.kinship.name
            self.session.do(lambda open_run: open_run.selection.select_kin((trait, kin)))
