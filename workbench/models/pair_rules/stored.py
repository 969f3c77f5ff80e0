"""Rules in stored runs. One that version 0.2.0 ran keeps the table that it had then, right or wrong."""

import functools
import itertools
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from workbench.errors import InputError
from workbench.models.pair_rules.first_reader import tabulating as first_reader
from workbench.models.pair_rules.labels import Label, with_labels
from workbench.models.pair_rules.table import CERTAIN, MOST_TYPES, PAIR_COLUMNS, Pair, Rule
from workbench.models.pair_rules.tabulating import LONGEST_RULE, check_rule, tabulate
from workbench.sdk.archive import Archive
from workbench.sdk.state import State, require

_READER, _PRESENT_READER = "rule_reader", 2
"""Stands beside each rule that is read as new input is. Version 0.2.0 wrote nothing beside its rules."""
_TABLE = "rule_table"
"""Stands beside a rule of version 0.2.0 that has been saved again."""
_ROUNDING = 1e-12
"""Two tables that differ by less differ only in how a maths library rounded."""


class _StoredTable(TypedDict):
    weights: Sequence[float]
    outcomes: Sequence[Sequence[int]]
    """As `Rule.rows` gives them."""


class EarlierRule(str):
    """A rule's text, with the table that version 0.2.0 made of it. To a digest it is the text alone."""

    table: Rule

    @staticmethod
    def of(text: str, table: Rule | None = None) -> "EarlierRule":
        require(len(text) <= LONGEST_RULE, f"a rule file has at most {LONGEST_RULE:,} characters")
        made = EarlierRule(text.replace("\r\n", "\n").replace("\r", "\n"))
        made.table = table or first_reader.tabulate(str(made))
        return made

    @functools.cached_property
    def misreading(self) -> str:
        """Empty if the table is, but for rounding, the one that the text gives today."""
        try:
            today = tabulate(str(self))
        except InputError as error:
            return f"version 0.2.0 accepted this rule, which is now refused ({error})"
        return "" if _are_alike(today, self.table) else "version 0.2.0 misread this rule"


def _are_alike(one: Rule, other: Rule) -> bool:
    if one.outcomes.keys() != other.outcomes.keys() or not all(map(math.isclose, one.weights, other.weights)):
        return False
    return all(
        abs(ends.get(end, 0) - other.outcomes[pair].get(end, 0)) < _ROUNDING * CERTAIN
        for pair, ends in one.outcomes.items()
        for end in {*ends, *other.outcomes[pair]}
    )


def table_of(rule: str) -> Rule:
    return rule.table if isinstance(rule, EarlierRule) else tabulate(rule)


def misreading_of(rule: str) -> str:
    return rule.misreading if isinstance(rule, EarlierRule) else ""


def relabelled(rule: str, labels: Sequence[Label]) -> str:
    """Naming a type changes only comments, so it never changes the table."""
    text = with_labels(rule, labels)
    return EarlierRule.of(text, rule.table) if isinstance(rule, EarlierRule) else text


def check_stored_or_new(value: object) -> str:
    return value if isinstance(value, EarlierRule) else check_rule(value)


def _outcomes_in(rows: Sequence[Sequence[int]]) -> dict[Pair, dict[Pair, int]]:
    outcomes: dict[Pair, dict[Pair, int]] = {}
    for actor, neighbour, new_actor, new_neighbour, chance in rows:
        outcomes.setdefault((actor, neighbour), {})[new_actor, new_neighbour] = chance
    return outcomes


def _table_from_json(data: _StoredTable) -> Rule:
    table = Rule(tuple(map(float, data["weights"])), _outcomes_in(data["outcomes"]))
    weights = table.weights
    problem = "a rule's stored table is damaged"
    require(1 <= len(weights) <= MOST_TYPES and min(weights) >= 0 and 0 < sum(weights) < math.inf, problem)
    pairs = list(itertools.product(range(len(weights)), repeat=2))
    require(all(type(number) is int for row in data["outcomes"] for number in row), problem)
    require(list(table.outcomes) == pairs, problem)
    for ends in table.outcomes.values():
        require(ends.keys() <= set(pairs) and min(ends.values()) > 0 and sum(ends.values()) == CERTAIN, problem)
    return table


class RuleArchive(Archive):
    """Rules are found under the key `rule`: in parameters, and in the edits that set them."""

    def __init__(self) -> None:
        self._earlier: dict[str, EarlierRule] = {}

    def written(self, data: Any) -> Any:
        if isinstance(data, list | tuple):
            return [self.written(item) for item in data]
        if not isinstance(data, Mapping):
            return data
        if isinstance(rule := data.get("rule"), EarlierRule):
            return {**data, _TABLE: _StoredTable(weights=rule.table.weights, outcomes=rule.table.rows())}
        if isinstance(rule, str):
            return {**data, _READER: _PRESENT_READER}
        return {key: self.written(value) for key, value in data.items()}

    def read(self, data: Any) -> Any:
        if isinstance(data, list):
            return [self.read(item) for item in data]
        if not isinstance(data, dict):
            return data
        if not isinstance(text := data.get("rule"), str):
            return {key: self.read(value) for key, value in data.items()}
        rest = {key: value for key, value in data.items() if key not in (_READER, _TABLE)}
        if _READER in data:
            require(data[_READER] == _PRESENT_READER, "its rule was read by a later version of this program")
            return rest
        if text not in self._earlier:
            self._earlier[text] = EarlierRule.of(text, _table_from_json(data[_TABLE]) if _TABLE in data else None)
        return rest | {"rule": self._earlier[text]}

    def learn_from(self, state: State) -> None:
        """The machine that ran the rule may have rounded otherwise than this one, and the state holds its table."""
        if isinstance(rule := state.parameters["rule"], EarlierRule):
            columns = (state.tables["outcomes"][name].tolist() for name in (*PAIR_COLUMNS, "chance"))
            rule.table = replace(rule.table, outcomes=_outcomes_in(list(zip(*columns, strict=True))))

    def afresh(self, data: Any) -> Any:
        return json.loads(json.dumps(data))

    def misreading(self, data: Any) -> str:
        if isinstance(data, Mapping | list):
            members = data.values() if isinstance(data, Mapping) else data
            return next(filter(None, map(self.misreading, members)), "")
        return misreading_of(data)
