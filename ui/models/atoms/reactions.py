"""The editor of the atoms' reaction rules."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QMenu, QSplitter

from workbench import InputError
from workbench.making.atoms import scene_of
from workbench.models.atoms import composing
from workbench.models.atoms.parameters import rules_of
from workbench.models.atoms.reactions import PATTERN_OFFSETS, RULE_FIELDS, Action, Rule, rule_sentence
from workbench.models.atoms.scene import Scene
from workbench.models.atoms.verdicts import Verdict, verdict_on
from workbench.sdk.idle_entries import IdleEntry

from ...docks.brush import BrushPanel
from ...docks.editor import ListEditor, ModelPanel, swapped, without
from ...kit.widgets import button, column, label
from ...session.open_run import OpenRun
from .pattern_grid import PatternGrid
from .rule_form import RuleForm

_NEW_RULES: dict[Action, str] = {
    "propel": "Swim: propel the molecule",
    "orient": "Turn when stuck: orient the atom",
    "create": "Grow: create an atom beside it",
    "bond": "Stick: bond to a neighbour",
    "unbond": "Let go: unbond from a neighbour",
    "grapple": "Swing: grapple a neighbour round it",
    "type": "Change: give the atom another type",
    "destroy": "Destroy a neighbour",
}
_EATING = "Eat: digest the food ahead of it"
_SHARES_OF_LIST_AND_FORM = [1500, 3000]
_NO_RULES = "There are no rules yet. Press Draw and drag over a few cells, and then press Add to give them a rule."


class _Workpiece(NamedTuple):
    """What a change to the rules is worked out from, on the worker's thread."""

    rules: Sequence[Rule]
    """Those in force, which may hold a change that is not shown yet."""
    scene: Scene
    atom: int | None
    """The row of the inspected atom."""


class _Findings(NamedTuple):
    idle: Sequence[IdleEntry]
    place: int
    verdict: Verdict | None
    """On the rule at that place."""


def _workpiece(open_run: OpenRun) -> _Workpiece:
    scene = scene_of(open_run.run)
    rows = np.flatnonzero(scene.atoms["id"] == open_run.selection.cell)
    return _Workpiece(rules_of(scene.parameters), scene, int(rows[0]) if len(rows) else None)


def _findings(place: int, open_run: OpenRun) -> _Findings:
    scene = scene_of(open_run.run)
    rules = rules_of(scene.parameters)
    verdict = verdict_on(scene, rules[place]) if 0 <= place < len(rules) else None
    return _Findings(open_run.run.idle_entries(), place, verdict)


def _with_surroundings(rule: Rule, piece: _Workpiece) -> Rule:
    if piece.atom is None:
        raise InputError("click an atom in the world first, with the Select tool (V)")
    return composing.with_surroundings(rule, piece.scene, piece.atom)


class ReactionsPanel(ModelPanel[_Findings]):
    """Lists the rules in words, above what the chosen one does now, its pattern and its fields."""

    def build(self) -> None:
        self.pattern = PatternGrid()
        self.form = RuleForm(self.pattern)
        self.verdict = label(wraps=True)
        # The form would otherwise jump as the words change while the world runs.
        self.verdict.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.pen = button("draw", "Draw a molecule: drag over cells to fill them with bonded atoms", self._draw, "Draw")
        self.afresh = button("file-outline", "Delete every rule. Undo brings them back.", self._clear, "Start afresh")
        self.rules = ListEditor("rule", self.verdict, self.form, hint=_NO_RULES, tools=(self.pen, self.afresh))
        if halves := self.rules.findChild(QSplitter):
            halves.setSizes(_SHARES_OF_LIST_AND_FORM)
        self.new_rules = self._menu_of_new_rules()
        self.setLayout(column((self.rules, 1), self.problem))
        self.rules.chosen.connect(self._show_rule)
        self.rules.add_wanted.connect(self._offer_new_rules)
        self.rules.remove_wanted.connect(self._remove)
        self.rules.swap_wanted.connect(self._swap)
        self.form.entered.connect(self._enter)
        self.pattern.symbol_chosen.connect(self._change_pattern)
        self.pattern.target_chosen.connect(self._change_target)
        self.pattern.surroundings_wanted.connect(lambda: self._change_rule(_with_surroundings))

    def _menu_of_new_rules(self) -> QMenu:
        menu = QMenu(self)
        for action, words in _NEW_RULES.items():
            menu.addAction(words, partial(self._add, action))
            if action == "orient":
                menu.addAction(_EATING, self._add_eating)
                menu.addSeparator()
        return menu

    def _offer_new_rules(self) -> None:
        self.new_rules.popup(self.rules.add.mapToGlobal(self.rules.add.rect().bottomLeft()))

    def _draw(self) -> None:
        brush = self.context.panel("brush", BrushPanel)
        brush.kinds.setCurrentIndex(brush.kinds.findData("draw_molecule"))
        brush.brush_size.setValue(1)
        self.context.show_panel("brush")
        self.context.viewport.set_tool("brush")

    def _change_rules(
        self, change: Callable[[_Workpiece], Sequence[Rule]], done: Callable[[], object] = lambda: None
    ) -> None:
        def work(open_run: OpenRun) -> None:
            piece = _workpiece(open_run)
            try:
                rules = list(change(piece))
            except IndexError:
                # An edit or an undo was still on its way when the user pointed at the rule.
                raise InputError("that entry has been deleted") from None
            if rules != piece.rules:
                open_run.run.set(rules=rules)

        self.problem.report()
        self.work_on_world(work, done, "Applying the change")

    def _change_rule(self, change: Callable[[Rule, _Workpiece], Rule]) -> None:
        place = self.rules.place

        def among_the_others(piece: _Workpiece) -> list[Rule]:
            return [*piece.rules[:place], change(piece.rules[place], piece), *piece.rules[place + 1 :]]

        self._change_rules(among_the_others)

    def _add(self, action: Action) -> None:
        self._change_rules(
            lambda piece: [*piece.rules, composing.new_rule(action, piece.scene, piece.atom)], self.rules.choose_last
        )

    def _add_eating(self) -> None:
        self._change_rules(
            lambda piece: [*piece.rules, *composing.eating_rules(piece.scene, piece.rules, piece.atom)],
            self.rules.choose_last,
        )

    def _clear(self) -> None:
        self._change_rules(lambda _: [])

    def _remove(self, place: int) -> None:
        self._change_rules(lambda piece: without(piece.rules, place))

    def _swap(self, one: int, other: int) -> None:
        self._change_rules(
            lambda piece: swapped(piece.rules, one, other), lambda: self.rules.entries.setCurrentRow(other)
        )

    def _enter(self, name: str, value: object) -> None:
        if name == "action":
            action = RULE_FIELDS[name].parse(value)
            self._change_rule(lambda rule, piece: composing.with_action(rule, action, piece.scene))
        else:
            self._change_rule(lambda rule, _: composing.with_fields(rule, {name: value}))

    def _change_pattern(self, cell: int, symbol: str) -> None:
        self._change_rule(lambda rule, _: composing.with_condition(rule, cell, symbol))

    def _change_target(self, cell: int) -> None:
        x, y = PATTERN_OFFSETS[cell]
        self._change_rule(lambda rule, _: composing.with_fields(rule, {"x": x, "y": y}))

    def _show_rule(self) -> None:
        rule = rules_of(self.parameters)[self.rules.place]
        self.pattern.show_rule(rule)
        self.form.show_rule(rule)
        self.invalidate()

    def follow_parameters(self) -> None:
        rules = rules_of(self.parameters)
        self.afresh.setEnabled(bool(rules))
        self.rules.show_entries(
            [f"{number}. {rule['name'] or 'rule'}: {rule_sentence(rule)}" for number, rule in enumerate(rules, 1)]
        )

    def reading(self) -> Callable[[OpenRun], _Findings]:
        return partial(_findings, self.rules.place)

    def present(self, result: _Findings) -> None:
        warnings = {idle.place: f"It has no effect, because {idle.reason}." for idle in result.idle}
        self.rules.show_warnings(warnings)
        if result.place == self.rules.place:
            self.verdict.setText(str(result.verdict or ""))
            self.verdict.setVisible(result.place not in warnings)

    def refused(self, message: str) -> None:
        super().refused(message)
        self.follow_parameters()
