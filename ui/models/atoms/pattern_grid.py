"""A rule's 3 × 3 pattern, as buttons whose menus choose what each cell must hold."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, qGray
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from workbench.models.atoms.layers import TYPE_COLOURS
from workbench.models.atoms.reactions import (
    CENTRE,
    PATTERN_OFFSETS,
    SYMBOLS,
    TYPE_NAMES,
    TYPES,
    Rule,
    entries,
    target_place,
)

from ...kit.widgets import label, row, tooltip

_MEANINGS = dict(zip(SYMBOLS, ("anything", "empty", "occupied", *TYPE_NAMES), strict=True))
_COLOURS = dict(zip(TYPES, TYPE_COLOURS, strict=True))


class PatternGrid(QWidget):
    """Its signals give a place in the pattern, row by row from the north-west."""

    symbol_chosen = Signal(int, str)
    target_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [self._button(place) for place in range(len(PATTERN_OFFSETS))]
        grid = QGridLayout()
        grid.setSpacing(2)
        for place, cell in enumerate(self.buttons):
            grid.addWidget(cell, *divmod(place, 3))
        advice = label(
            "The atom is in the middle, facing up. Click a cell to change it. The target has a red border.",
            wraps=True,
        )
        advice.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(grid, (advice, 1), margin=2))

    def _button(self, place: int) -> QPushButton:
        cell = QPushButton()
        cell.setFixedSize(34, 34)
        menu = QMenu(cell)
        for symbol in TYPES if place == CENTRE else SYMBOLS:
            menu.addAction(f"{symbol}   {_MEANINGS[symbol]}", partial(self._choose_symbol, place, symbol))
        menu.addSeparator()
        menu.addAction("Make this the target", partial(self._choose_target, place))
        cell.setMenu(menu)
        return cell

    def _choose_symbol(self, place: int, symbol: str) -> None:
        self.symbol_chosen.emit(place, symbol)

    def _choose_target(self, place: int) -> None:
        self.target_chosen.emit(place)

    def show_rule(self, rule: Rule) -> None:
        for place, (cell, symbol) in enumerate(zip(self.buttons, entries(rule), strict=True)):
            fill = _COLOURS.get(symbol, "#3a3f47")
            border = "3px solid #d1453b" if place == target_place(rule) else "1px solid #808080"
            ink = "black" if qGray(QColor(fill).rgb()) > 110 else "white"
            cell.setText(symbol)
            cell.setToolTip(tooltip(_MEANINGS[symbol]))
            cell.setStyleSheet(
                f"QPushButton {{ background: {fill}; color: {ink}; border: {border}; font-weight: bold }}"
                "QPushButton::menu-indicator { width: 0 }"
            )
