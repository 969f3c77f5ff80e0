"""Each type's share, and who its neighbours are."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from workbench.models.pair_rules.parameters import type_labels
from workbench.sdk.declarations import Statistics

from ...docks.editor import ModelPanel
from ...kit.widgets import column, label, swatch, tooltip
from ...session.open_run import OpenRun


def _percent(share: float) -> str:
    return f"{share:.2%}".replace("100.00", "100")


class NeighboursPanel(ModelPanel[Statistics]):
    period = 0.1

    def build(self) -> None:
        self.table, self.like = QTableWidget(), label(wraps=True)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        caption = label("Each type's share, and its pixels' mean number of neighbours of each type.", wraps=True)
        self.setLayout(column(caption, (self.table, 1), self.like))

    def follow_parameters(self) -> None:
        labels, table = type_labels(self.parameters), self.table
        table.setRowCount(len(labels) + 1)
        table.setColumnCount(len(labels) + 1)
        table.setHorizontalHeaderItem(0, QTableWidgetItem("Share"))
        table.setVerticalHeaderItem(len(labels), QTableWidgetItem("All pixels"))
        for number, own in enumerate(labels):
            table.setVerticalHeaderItem(number, QTableWidgetItem(swatch(own.colour), f"{number} {own.name}"))
            table.setHorizontalHeaderItem(number + 1, heading := QTableWidgetItem(swatch(own.colour), str(number)))
            heading.setToolTip(tooltip(f"Neighbours of the type {own.name}"))

    def reading(self) -> Callable[[OpenRun], Statistics]:
        return lambda open_run: open_run.run.statistics()

    def present(self, result: Statistics) -> None:
        types = range(self.table.rowCount() - 1)
        rows = [
            [result[f"share_{centre}"], *(result[f"neighbours_{centre}_{other}"] for other in types)]
            for centre in types
        ]
        for line, values in enumerate([*rows, [1, *(result[f"neighbours_{other}"] for other in types)]]):
            for place, value in enumerate(values):
                item = QTableWidgetItem("" if value is None else f"{value:.2f}" if place else _percent(value))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.table.setItem(line, place, item)
        self.like.setText(f"S, the mean number of neighbours of a pixel's own type: {result['same_neighbours']:.3f}")
