"""Compares the tables of rule files with what Node.js does when it runs them."""

import json
import math
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from workbench.models.pair_rules.javascript.conversions import as_text, known
from workbench.models.pair_rules.javascript.members import length_of, own_members
from workbench.models.pair_rules.javascript.registry import Builtin
from workbench.models.pair_rules.javascript.syntax import RuleError
from workbench.models.pair_rules.javascript.values import Function, JsObject, is_array
from workbench.models.pair_rules.table import CERTAIN, Question
from workbench.models.pair_rules.tabulating import tabulate

TOLERANCE = 1e-11


@dataclass(frozen=True)
class Program:
    source: str
    sides: int = 6
    """It cuts its draws only at multiples of 1 / sides. 0 is for a program with one draw, which may cut it anywhere."""
    places: tuple = (None,)
    """Those in which Node.js calls it, each as {dx, dy, around}. With None, it is given the pair alone."""


def _shown(machine, value, depth):
    value = known(machine, value)
    if isinstance(value, Function):
        return "function"
    if isinstance(value, str):
        return f"'{value}'"
    if not isinstance(value, JsObject):
        if isinstance(value, float):
            machine.note_sign_matters(value)
        return "-0" if value == 0 and math.copysign(1, value) < 0 else as_text(machine, value)
    if depth == 3:
        return "deep"
    members = ",".join(f"{key}:{_shown(machine, item, depth + 1)}" for key, item in own_members(machine, value))
    return f"{length_of(machine, value) if is_array(value) else ''}{{{members}}}"


def _fingerprint(machine, total, value):
    for letter in _shown(machine, value, 0):
        total = (total * 31 + ord(letter)) % 1000003
    return total


FINGERPRINT = Builtin("fingerprint", _fingerprint, 2, False)
"""Folds all of a value into a number, as its twin in oracle.js does, so that any difference changes a rule's result."""


def ask_node(programs):
    script, given = Path(__file__).with_name("oracle.js"), json.dumps([asdict(program) for program in programs])
    return json.loads(subprocess.run(["node", script], input=given.encode(), stdout=subprocess.PIPE, check=True).stdout)


def table_or_refusal(source):
    """A refusal that names no line is raised."""
    try:
        return tabulate.__wrapped__(source)
    except RuleError as refusal:
        return refusal


def _chances_in(table, pair, place):
    outcome = table.outcome_of(pair)
    while isinstance(outcome, Question):
        outcome = outcome.answers[[place["dx"], place["dy"], *place["around"]][outcome.fact]]
    return outcome


def disagreement(table, answer):
    """In words, or None."""
    if "error" in answer:
        return f"Node.js says {answer['error']}"
    if list(table.weights) != answer["weights"]:
        return f"the weights are {table.weights}, and in Node.js {answer['weights']}"
    for one in answer["pairs"]:
        pair, place = tuple(one["pair"]), one["place"]
        if place and (place["dx"] or place["dy"]) and not place["around"][pair[1]]:
            continue  # A partner that is a neighbour is among the counts.
        ours = {f"{a},{b}": chance / CERTAIN for (a, b), chance in _chances_in(table, pair, place).items()}
        for end in ours | one["chances"]:
            if not -TOLERANCE <= ours.get(end, 0) - one["chances"].get(end, 0) <= one["unexplored"] + TOLERANCE:
                return f"{pair} in {place} gives {ours}, and in Node.js {one['chances']}"
    return None
