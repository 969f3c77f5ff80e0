"""The editor of the atoms' reaction rules."""

from collections.abc import Callable, Sequence

from workbench.models.atoms.parameters import rules_of
from workbench.models.atoms.reactions import (
    PATTERN_OFFSETS,
    RULE_FIELDS,
    Action,
    Rule,
    check_rule,
    rule_sentence,
    with_entry,
)
from workbench.sdk.fields import Values

from ...docks.editor import ListEditor, ModelPanel, RecordForm, changed, swapped, without
from ...kit.widgets import column
from .pattern_grid import PatternGrid

_NEW_RULE = check_rule({"name": "new rule", "pattern": ".../.c./..."})
_AIMED = ("x", "y", "type")
_TIMED = ("delay", "duration")
_FIELDS_OF_ACTION: dict[Action, tuple[str, ...]] = {
    "none": (),
    "bond": (*_AIMED, *_TIMED),
    "unbond": (*_AIMED, *_TIMED),
    "create": (*_AIMED, "direction", "mirror", *_TIMED),
    "grapple": (*_AIMED, "direction", *_TIMED),
    "orient": (*_AIMED, "direction", "mirror", *_TIMED),
    "type": (*_AIMED, *_TIMED, "scores"),
    "destroy": (*_AIMED, *_TIMED),
    "propel": (*_AIMED, "direction", "strength", "tendency", *_TIMED),
}


class ReactionsPanel(ModelPanel[None]):
    """Lists the rules in words, above the chosen one's pattern and the fields that its action uses."""

    def build(self) -> None:
        self.pattern = PatternGrid()
        self.form = RecordForm()
        self.rules = ListEditor("rule", self.pattern, self.form)
        self.setLayout(column((self.rules, 1), self.problem))
        self.rules.chosen.connect(self._show_rule)
        self.rules.add_wanted.connect(self._add)
        self.rules.remove_wanted.connect(self._remove)
        self.rules.swap_wanted.connect(self._swap)
        self.form.entered.connect(self._enter)
        self.pattern.symbol_chosen.connect(self._change_pattern)
        self.pattern.target_chosen.connect(self._change_target)

    def _change_rules(
        self, change: Callable[[Sequence[Rule]], Sequence[Values]], done: Callable[[], object] = lambda: None
    ) -> None:
        """`change` is given the rules in force, which may hold a change that is not shown yet."""
        self.redesign(lambda old: {"rules": change(rules_of(old))}, done)

    def _add(self) -> None:
        self._change_rules(lambda rules: [*rules, _NEW_RULE], self.rules.choose_last)

    def _remove(self, place: int) -> None:
        self._change_rules(lambda rules: without(rules, place))

    def _swap(self, one: int, other: int) -> None:
        self._change_rules(lambda rules: swapped(rules, one, other), lambda: self.rules.entries.setCurrentRow(other))

    def _enter(self, name: str, value: object) -> None:
        place = self.rules.place
        self._change_rules(lambda rules: changed(rules, place, **{name: value}))

    def _change_pattern(self, cell: int, symbol: str) -> None:
        place = self.rules.place
        self._change_rules(lambda rules: changed(rules, place, **with_entry(rules[place], cell, symbol)))

    def _change_target(self, cell: int) -> None:
        place = self.rules.place
        x, y = PATTERN_OFFSETS[cell]
        self._change_rules(lambda rules: changed(rules, place, x=x, y=y))

    def _show_rule(self) -> None:
        rule = rules_of(self.parameters)[self.rules.place]
        fields = [RULE_FIELDS[name] for name in ("name", "action", *_FIELDS_OF_ACTION[rule["action"]])]
        self.pattern.show_rule(rule)
        self.form.show_record(fields, rule, self.parameters)

    def follow_parameters(self) -> None:
        numbered = enumerate(rules_of(self.parameters), 1)
        self.rules.show_entries(
            [f"{number}. {rule['name'] or 'rule'}: {rule_sentence(rule)}" for number, rule in numbered]
        )

    def refused(self, message: str) -> None:
        super().refused(message)
        self.follow_parameters()
