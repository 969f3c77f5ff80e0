"""A rule's 3 × 3 pattern, as buttons whose menus choose what each cell must hold."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, qGray
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from workbench.models.atoms.layers import TYPE_COLOURS
from workbench.models.atoms.reactions import (
    CENTRE,
    EMPTY,
    IGNORED,
    OCCUPIED,
    PATTERN_OFFSETS,
    SYMBOLS,
    TYPE_NAMES,
    TYPES,
    Rule,
    entries,
    target_place,
)

from ...kit.widgets import tooltip

_MEANINGS = dict(zip(SYMBOLS, ("anything", "empty", "occupied", *TYPE_NAMES), strict=True))
_ADVICE = "The atom is in the middle, facing up, and the target has a red border. Click a cell to change it."
_SHORT_WORDS = {IGNORED: "any", EMPTY: "none", OCCUPIED: "atom"}
_COLOURS = dict(zip(TYPES, TYPE_COLOURS, strict=True))


class PatternGrid(QWidget):
    """Its signals give a place in the pattern, row by row from the north-west."""

    symbol_chosen = Signal(int, str)
    target_chosen = Signal(int)
    surroundings_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [self._button(place) for place in range(len(PATTERN_OFFSETS))]
        grid = QGridLayout()
        grid.setSpacing(2)
        for place, cell in enumerate(self.buttons):
            grid.addWidget(cell, *divmod(place, 3))
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setRowStretch(3, 1)
        self.setLayout(grid)

    def _button(self, place: int) -> QPushButton:
        cell = QPushButton()
        cell.setFixedSize(38, 34)
        menu = QMenu(cell)
        menu.addSection("The rule is for atoms of the type" if place == CENTRE else "This neighbour must be")
        for symbol in TYPES if place == CENTRE else SYMBOLS:
            menu.addAction(f"{symbol}   {_MEANINGS[symbol]}", partial(self._choose_symbol, place, symbol))
        menu.addSeparator()
        menu.addAction("Copy the pattern from the selected atom", self.surroundings_wanted.emit)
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
            cell.setText(_SHORT_WORDS.get(symbol, symbol))
            font = "font-weight: bold" if symbol in TYPES else "font-size: 11px"
            cell.setToolTip(tooltip(f"This cell must be: {_MEANINGS[symbol]}. {_ADVICE}"))
            cell.setStyleSheet(
                f"QPushButton {{ background: {fill}; color: {ink}; border: {border}; {font} }}"
                "QPushButton::menu-indicator { width: 0 }"
            )
