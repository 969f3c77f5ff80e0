"""Works out a rule file's table, by following every way that its random numbers can fall.

A case is a pair with the values of some facts of its place. Each pair starts as one case, with no facts. When the rule
reads a fact that its case lacks, the case gives way to one for each value of that fact. So the table grows only with
what the rule really reads.
"""

import functools
import itertools
from collections import deque
from dataclasses import dataclass, field

from workbench.errors import InputError, quoted
from workbench.models.pair_rules.calling import RuleFile
from workbench.models.pair_rules.javascript.machine import Machine, UndecidedError
from workbench.models.pair_rules.javascript.syntax import RuleError
from workbench.models.pair_rules.places import PLAIN, SETTINGS, WIDEST, Facts, Setting, name_of, values_of
from workbench.models.pair_rules.table import Chances, Pair, Question, Rule, simplified

LONGEST_RULE = 100_000
MOST_CASES = 10_000

_HOW_TO_READ_LESS = "read fewer counts of place.around, or read them only for the pairs that need them"


@dataclass
class _Case:
    pair: Pair
    facts: Facts
    chances: Chances | None = None
    next_fact: int = 0
    narrower: dict[int, "_Case"] = field(default_factory=dict)
    """For each value of the next fact, if the rule read one."""

    def outcome(self) -> Question | Chances | None:
        """None if the rule fails in it."""
        answers = {value: outcome for value, case in self.narrower.items() if (outcome := case.outcome())}
        return simplified(self.next_fact, answers) if answers else self.chances


class _Tabulation:
    def __init__(self, source: str, machine: Machine) -> None:
        self._machine = machine
        self._file = RuleFile(source, machine)
        self._types = len(self._file.weights)
        self._case_count = self._types**2
        self._refusals: dict[Setting, str] = {}
        # What is false only at the top of the file, such as a check for a browser, is nothing to remark on.
        true_at_the_top: set[tuple[int, bool]] = {(line, holds) for line, holds in machine.conditions if holds}
        self._conditions = {setting: set(true_at_the_top) for setting in SETTINGS}

    def rule(self) -> Rule:
        whole = [_Case((actor, other), {}) for actor, other in itertools.product(range(self._types), repeat=2)]
        # Wide cases go first, so that too many narrow ones are counted long before they would be worked out.
        waiting = deque(whole)
        while waiting:
            self._work_out(case := waiting.popleft())
            waiting += case.narrower.values()
        self._machine.check_all_calls()
        found = {case.pair: outcome for case in whole if (outcome := case.outcome())}
        outcomes = {pair: outcome for pair, outcome in found.items() if not isinstance(outcome, Question)}
        questions = {pair: outcome for pair, outcome in found.items() if isinstance(outcome, Question)}
        never_true = {
            setting: frozenset(line for line, _ in seen if (line, True) not in seen)
            for setting, seen in self._conditions.items()
        }
        return Rule(self._file.weights, outcomes, questions, self._refusals, self._file.slip, never_true)

    def _work_out(self, case: _Case) -> None:
        self._machine.conditions.clear()
        try:
            case.chances = self._file.chances(case.pair, case.facts)
        except UndecidedError as read:
            self._split(case, read.fact)
        except RuleError as fault:
            if not case.facts:
                raise
            self._note_fault(case, fault)
        for setting, seen in self._conditions.items():
            if not self._machine.conditions <= seen and setting.allows(case.facts, case.pair[1], self._types):
                seen.update(self._machine.conditions)

    def _split(self, case: _Case, fact: int) -> None:
        case.next_fact = fact
        for value in values_of(fact):
            if WIDEST.allows(facts := {**case.facts, fact: value}, case.pair[1], self._types):
                case.narrower[value] = _Case(case.pair, facts)
        self._case_count += len(case.narrower) - 1
        if self._case_count > MOST_CASES:
            problem = f"reading {name_of(fact)} here makes more than {MOST_CASES:,} cases of a pair in a place"
            self._machine.refuse(f"{problem}; {_HOW_TO_READ_LESS}")

    def _note_fault(self, case: _Case, fault: RuleError) -> None:
        """A fault that needs walls or a distant partner bars the rule only from the worlds that have them."""
        where = ", ".join(f"{name_of(fact)} = {value}" for fact, value in case.facts.items())
        if self._machine.is_exhausted:
            problem = f"this takes too long to work out for {self._case_count:,} cases of a pair in a place"
            raise RuleError(fault.line, f"{problem}; if no loop is endless, {_HOW_TO_READ_LESS}") from None
        placed = RuleError(fault.line, f"{fault.problem} (with {where})")
        if PLAIN.allows(case.facts, case.pair[1], self._types):
            raise placed from None
        for setting in SETTINGS:
            if setting.allows(case.facts, case.pair[1], self._types):
                self._refusals.setdefault(setting, str(placed))


def tabulate_on(source: str, machine: Machine) -> Rule:
    try:
        return _Tabulation(source, machine).rule()
    except RecursionError:
        machine.refuse("this is nested too deeply, or calls itself without end")


@functools.lru_cache(maxsize=64)
def tabulate(source: str) -> Rule:
    """Raises InputError, as a RuleError if the fault has a line."""
    return tabulate_on(source, Machine())


def check_rule(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"rule must be the text of a rule file, not {quoted(value)}")
    if len(value) > LONGEST_RULE:
        raise InputError(f"a rule file has at most {LONGEST_RULE:,} characters")
    if value.encode(errors="replace").decode() != value:
        raise InputError("the rule is not valid Unicode text")
    tabulate(source := value.replace("\r\n", "\n").replace("\r", "\n"))
    return source


def check_written_rule(text: str) -> str:
    """For a rule that is being written now, in which a slip is refused too."""
    if slip := tabulate(source := check_rule(text)).slip:
        raise InputError(slip)
    return source
