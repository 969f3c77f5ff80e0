"""The table of what the running rule does."""

from itertools import islice

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from workbench.models.pair_rules.describing import Effect, effects_of
from workbench.models.pair_rules.parameters import type_labels
from workbench.sdk.fields import Values

from ...kit.widgets import column, label, tooltip

_MOST_ROWS = 300
_HEADINGS = "Actor, partner", "Place", "Become", "Chance"
_CONDITION = _HEADINGS.index("Place")


def _caption(effects: list[Effect], parameters: Values) -> str:
    if not effects:
        return "The running rule changes nothing in any meeting."
    caption = "What the running rule does. Other meetings change nothing."
    if any(condition.startswith(("dx is", "dy is")) for effect in effects for condition in effect.conditions):
        caption += " The partner lies dx to the right and dy down."
        if parameters["mixing"]:
            caption += " Both are 0 for a distant one."
    if len(effects) > _MOST_ROWS:
        caption += f" These are its first {_MOST_ROWS} rows; the Inspector shows what one pixel can do."
    return caption


class OutcomesView(QWidget):
    """It is filled only while it shows, since a large table takes a moment."""

    def __init__(self) -> None:
        super().__init__()
        self.table, self.caption = QTableWidget(0, len(_HEADINGS)), label(wraps=True)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setHorizontalHeaderLabels(_HEADINGS)
        self.table.setAlternatingRowColors(True)
        self.table.verticalHeader().hide()
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(len(_HEADINGS) - 1, QHeaderView.ResizeMode.ResizeToContents)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.setLayout(column(self.caption, (self.table, 1), margin=2))
        self._waiting: Values | None = None

    def follow(self, parameters: Values) -> None:
        self._waiting = parameters
        if self.isVisible():
            self._fill()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fill()

    def _fill(self) -> None:
        if (parameters := self._waiting) is None:
            return
        self._waiting = None
        names = [own.name for own in type_labels(parameters)]
        effects = list(islice(effects_of(parameters), _MOST_ROWS + 1))
        self.caption.setText(_caption(effects, parameters))
        self.table.setColumnHidden(_CONDITION, not any(effect.conditions for effect in effects))
        self.table.setRowCount(min(len(effects), _MOST_ROWS))
        for line, effect in enumerate(effects[:_MOST_ROWS]):
            before, after = (", ".join(names[number] for number in pair) for pair in (effect.pair, effect.result))
            place = "\n".join(effect.conditions) or "any"
            for number, text in enumerate((before, place, after, f"{effect.chance:.6g}")):
                self.table.setItem(line, number, item := QTableWidgetItem(text))
                item.setToolTip(tooltip(text))
