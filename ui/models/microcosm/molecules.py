"""A table of the formulas that exist, how many there are of each and since when. Choosing one maps it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.runs.chemistry import Chemistry
from workbench.sdk.declarations import Noun
from workbench.sdk.state import Table, select_rows

from ...docks.chemistry_panel import ChemistryPanel, Preparation
from ...docks.declarations import Context
from ...docks.unmapping import unmap_button
from ...kit.sankey import Dot
from ...kit.sankey_view import paint_dots
from ...kit.widgets import tooltip
from ...session.open_run import OpenRun
from .emblems import emblem_of, with_subscripts
from .mapping import mapped_formula, show_on_map

_COLUMNS = {
    "formula": ("Formula", "Its atoms. Click one to map it."),
    "count": ("Count", "The molecules at the last of these ticks, lying and held."),
    "lying": ("Lying", "Those on tiles. For some of the cells, those on their own tiles."),
    "held": ("Held", "Those inside cells."),
    "at_start": ("At the start", "The count at the first of these ticks."),
    "made": ("Made", "Those that enzymes made in these ticks."),
    "eaten": ("Eaten", "Those that enzymes used up in these ticks."),
    "since": (
        "Since tick",
        "The first of these ticks at which the world had one. Choose Since tick 0 to look further.",
    ),
}
_NAMES = list(_COLUMNS)
_FORMULAS, _MOLECULES = Noun("formula", "formulas"), Noun("molecule", "molecules")
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_DISPLAY, _DECORATION, _ALIGNMENT = int(_Role.DisplayRole), int(_Role.DecorationRole), int(_Role.TextAlignmentRole)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_EMBLEM_PIXELS = 20


class _Rows(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__()
        self._view = view
        self.table: Table = {}
        self.start = 0
        self._order = _NAMES.index("count"), Qt.SortOrder.DescendingOrder

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.get("formula", ()))

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading, tip = _COLUMNS[_NAMES[section]]
        alignment = _RIGHT if section else Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return {_DISPLAY: heading, _ALIGNMENT: alignment, int(_Role.ToolTipRole): tooltip(tip)}.get(role)

    def data(self, index: _Index, role: int = 0) -> Any:
        name = _NAMES[index.column()]
        if role == _DISPLAY:
            value = self.table[name][index.row()].item()
            if name == "formula":
                return with_subscripts(value)
            return f"≤ {value:,}" if name == "since" and 0 < value == self.start else f"{value:,}"
        if role == _DECORATION and name == "formula":
            return self._emblem(self.table[name][index.row()].item())
        return _RIGHT if role == _ALIGNMENT and name != "formula" else None

    def _emblem(self, formula: str) -> QPixmap:
        ratio, middle = self._view.devicePixelRatio(), _EMBLEM_PIXELS / 2
        picture = QPixmap(round(_EMBLEM_PIXELS * ratio), round(_EMBLEM_PIXELS * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        reach = middle - 1
        dots = [
            Dot(middle + x * reach, middle + y * reach, radius * reach, ink) for x, y, radius, ink in emblem_of(formula)
        ]
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_dots(painter, dots)
        return picture

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = column, order
        self.fill(self.table)

    def fill(self, table: Table) -> None:
        self.beginResetModel()
        if table:
            order = np.argsort(table[_NAMES[self._order[0]]], kind="stable")
            table = select_rows(table, order if self._order[1] == Qt.SortOrder.AscendingOrder else order[::-1])
        self.table = table
        self.endResetModel()


def _tabulate(chemistry: Chemistry, _: OpenRun) -> tuple[str, Table]:
    table = chemistry.table("molecules")
    counts = table["count"]
    found = f"{_MOLECULES.counted(int(counts.sum()))} of {_FORMULAS.counted(int(np.count_nonzero(counts)))}"
    where = "" if chemistry.whose.is_world else ", in these cells and on their tiles"
    new = np.count_nonzero(counts[table["since"] > chemistry.start])
    return (
        f"Tick {chemistry.end:,} has {found}{where}. Of the formulas, {new:,} arose after tick {chemistry.start:,}.",
        table,
    )


class MoleculesPanel(ChemistryPanel[Table]):
    tables = (("molecules", "Molecules"),)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._viewport = context.viewport
        self.view = view = QTableView()
        self.rows = _Rows(view)
        view.setModel(self.rows)
        view.setShowGrid(False)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(max(_EMBLEM_PIXELS + 2, self.fontMetrics().height() + 6))
        view.horizontalHeader().setHighlightSections(False)
        view.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("At the start") + 24)
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.setAlternatingRowColors(True)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setAutoScroll(False)
        view.sortByColumn(_NAMES.index("count"), Qt.SortOrder.DescendingOrder)
        view.setSortingEnabled(True)
        view.selectionModel().selectionChanged.connect(self._choose)
        self.rows.modelReset.connect(self._mark_mapped)
        self._viewport.framed.connect(self._unmark_if_unmapped)
        self.unmap = unmap_button(context)
        self.arrange(view, self.unmap)

    def preparation(self) -> Preparation[Table]:
        return _tabulate

    def display(self, shown: Table | None) -> None:
        self.rows.start = self.answer.chemistry.start if self.answer else 0
        self.rows.fill(shown or {})

    def _mark_mapped(self) -> None:
        if self.rows.table and (formula := mapped_formula(self._viewport)):
            for line in np.flatnonzero(self.rows.table["formula"] == formula).tolist():
                self.view.selectRow(line)

    def _chosen(self) -> str | None:
        lines = self.view.selectionModel().selectedRows()
        return str(self.rows.table["formula"][lines[0].row()]) if lines else None

    def _unmark_if_unmapped(self) -> None:
        if self._chosen() not in (None, mapped_formula(self._viewport)):
            self.view.clearSelection()

    def _choose(self) -> None:
        if (formula := self._chosen()) and formula != mapped_formula(self._viewport):
            show_on_map(self._viewport, formula)
