"""The editor of the atoms' reaction rules, with a pattern that is clicked together."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, qGray
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from workbench.models.atoms import reactions
from workbench.models.atoms.engine import TRAITS
from workbench.models.atoms.reactions import CENTRE, PATTERN_OFFSETS, RULE_FIELDS, SYMBOLS, TYPE_NAMES, TYPES, Rule
from workbench.sdk.fields import Values

from ...docks.editor import ListEditor, ModelPanel, RecordForm, changed, swapped, without
from ...kit.widgets import column, label, row, tooltip

_MEANINGS = dict(zip(SYMBOLS, ("anything", "empty", "occupied", *TYPE_NAMES), strict=True))
_COLOURS = dict(zip(TYPES, TRAITS[0].colours, strict=True))
_AIMED = ("x", "y", "type")
_TIMED = ("delay", "duration")
_FIELDS_OF_ACTION = {
    "none": (),
    "create": (*_AIMED, "direction", "mirror", *_TIMED),
    "grapple": (*_AIMED, "direction", *_TIMED),
    "orient": (*_AIMED, "direction", "mirror", *_TIMED),
    "type": (*_AIMED, *_TIMED, "scores"),
    "propel": (*_AIMED, "direction", "strength", "tendency", *_TIMED),
}


class PatternGrid(QWidget):
    symbol_chosen = Signal(int, str)
    target_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons, grid = [QPushButton() for _ in PATTERN_OFFSETS], QGridLayout()
        grid.setSpacing(2)
        for place, cell in enumerate(self.buttons):
            cell.setFixedSize(34, 34)
            cell.setMenu(menu := QMenu(cell))
            for symbol in TYPES if place == CENTRE else SYMBOLS:
                menu.addAction(f"{symbol}   {_MEANINGS[symbol]}", partial(self._choose, place, symbol))
            menu.addSeparator()
            menu.addAction("Make this the target", partial(self._choose, place, None))
            grid.addWidget(cell, *divmod(place, 3))
        advice = label(
            "The atom is in the middle, facing up. Click a cell to change it. The target has a red border.",
            wraps=True,
        )
        advice.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(grid, (advice, 1), margin=2))

    def _choose(self, place: int, symbol: str | None) -> None:
        self.symbol_chosen.emit(place, symbol) if symbol else self.target_chosen.emit(place)

    def show_rule(self, rule: Rule) -> None:
        for place, (cell, symbol) in enumerate(zip(self.buttons, reactions.entries(rule), strict=True)):
            fill = _COLOURS.get(symbol, "#3a3f47")
            border = "3px solid #d1453b" if place == reactions.target_place(rule) else "1px solid #808080"
            ink = "black" if qGray(QColor(fill).rgb()) > 110 else "white"
            cell.setText(symbol)
            cell.setToolTip(tooltip(_MEANINGS[symbol]))
            cell.setStyleSheet(
                f"QPushButton {{ background: {fill}; color: {ink}; border: {border}; font-weight: bold }}"
                "QPushButton::menu-indicator { width: 0 }"
            )


class ReactionsPanel(ModelPanel[None]):
    def build(self) -> None:
        self.pattern, self.form = PatternGrid(), RecordForm()
        self.rules = editor = ListEditor("rule", self.pattern, self.form)
        self.setLayout(column((editor, 1), self.problem))
        editor.chosen.connect(self._show_rule)
        new_rule = {"name": "new rule", "pattern": ".../.c./..."}
        editor.add_wanted.connect(
            lambda: self.redesign(lambda old: {"rules": [*old["rules"], new_rule]}, editor.choose_last)
        )
        editor.remove_wanted.connect(lambda place: self.redesign(lambda old: {"rules": without(old["rules"], place)}))
        editor.swap_wanted.connect(
            lambda one, other: self.redesign(
                lambda old: {"rules": swapped(old["rules"], one, other)}, lambda: editor.entries.setCurrentRow(other)
            )
        )
        self.form.entered.connect(lambda name, value: self._change(**{name: value}))
        self.pattern.symbol_chosen.connect(self._change_pattern)
        self.pattern.target_chosen.connect(
            lambda place: self._change(x=PATTERN_OFFSETS[place][0], y=PATTERN_OFFSETS[place][1])
        )

    @property
    def _rule(self) -> Rule:
        return dict(self.parameters["rules"][self.rules.place])

    def _change(self, **values: Any) -> None:
        place = self.rules.place
        self.redesign(lambda old: {"rules": changed(old["rules"], place, **values)})

    def _change_pattern(self, cell: int, symbol: str) -> None:
        """From the rule in force, which may hold a change that is not shown yet."""
        place = self.rules.place

        def change(old: Values) -> Values:
            pattern = reactions.with_entry(old["rules"][place], cell, symbol)["pattern"]
            return {"rules": changed(old["rules"], place, pattern=pattern)}

        self.redesign(change)

    def _show_rule(self) -> None:
        names = ("name", "action", *_FIELDS_OF_ACTION.get(self._rule["action"], (*_AIMED, *_TIMED)))
        self.pattern.show_rule(self._rule)
        self.form.show_record(map(RULE_FIELDS.__getitem__, names), self._rule, self.parameters)

    def follow_parameters(self) -> None:
        numbered = enumerate(self.parameters["rules"], 1)
        self.rules.show_entries(
            [f"{number}. {rule['name'] or 'rule'}: {reactions.rule_sentence(rule)}" for number, rule in numbered]
        )

    def refused(self, message: str) -> None:
        super().refused(message)
        self.follow_parameters()
