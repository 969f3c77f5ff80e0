"""Reaction rules: what one holds, how it is checked, and how it reads in words.

A rule is written for an atom that faces north. It is JSON data, as it is part of a world's parameters.
"""

from collections.abc import Mapping
from typing import Literal, TypedDict, cast, get_args

from workbench.errors import InputError, quoted
from workbench.sdk.field_values import parse_record
from workbench.sdk.fields import Choice, Document, Field, Real, Switch, Text, Whole, by_name, plain

Action = Literal["none", "bond", "unbond", "create", "grapple", "orient", "type", "destroy", "propel"]
ACTIONS: tuple[Action, ...] = get_args(Action)
"""Due signals act in this order."""

TYPES = "f1cs4dx7"
"""The symbol of each type of atom. A type is stored as its place here."""
TYPE_NAMES = ("food", "type 1", "corner", "side", "type 4", "digesting", "digested", "type 7")

EMPTY = "_"
OCCUPIED = "*"
IGNORED = "."
SYMBOLS = IGNORED + EMPTY + OCCUPIED + TYPES
"""All that an entry of a pattern can be."""

DIRECTIONS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
OFFSETS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
"""The x and y of the neighbouring cell in each of the DIRECTIONS."""
PATTERN_OFFSETS = tuple((x, y) for y in (1, 0, -1) for x in (-1, 0, 1))
"""The x and y of each entry of a pattern, row by row from the north-west."""
CENTRE = PATTERN_OFFSETS.index((0, 0))

MOST_RULES = 1000
FARTHEST_TARGET = 10


class Rule(TypedDict):
    """A rule that has passed `check_rule`. RULE_FIELDS explains each key, and gives its limits."""

    name: str
    pattern: str
    action: Action
    x: int
    y: int
    type: str
    direction: int
    mirror: bool
    strength: float
    tendency: float
    delay: int
    duration: int
    scores: bool


def _check_pattern(pattern: object) -> str:
    rows = pattern.split("/") if isinstance(pattern, str) else []
    if [len(row) for row in rows] != [3, 3, 3] or not set("".join(rows)) <= set(SYMBOLS):
        raise InputError(
            f"a pattern is three rows of three of {' '.join(SYMBOLS)}, as in _f./.c./..., not {quoted(pattern)}"
        )
    return "/".join(rows)


RULE_FIELDS: dict[str, Field] = by_name(
    Text("name", "", "What the rule is for."),
    Document("pattern", ".../.../...", "The 3 × 3 cells around an atom that faces north.", "a pattern", _check_pattern),
    Choice("action", "none", "What a match does.", ACTIONS),
    Whole("x", 0, "The target's cells to the atom's right.", -FARTHEST_TARGET, FARTHEST_TARGET),
    Whole("y", 0, "The target's cells ahead of the atom.", -FARTHEST_TARGET, FARTHEST_TARGET),
    Choice("type", "f", "t: the type that is acted on, made or changed to.", tuple(TYPES)),
    Whole("direction", 0, "k, in eighths of a turn clockwise.", 0, 7),
    Switch("mirror", False, "Whether a created or oriented atom gets the opposite mirror flag."),
    Real("strength", 0, "The force of a propulsion.", 0, 50),
    Real("tendency", 0, "The weight of a propulsion.", -50, 50),
    Whole("delay", 0, "The steps until the signal is due.", 0, 10_000),
    Whole("duration", 1, "The steps for which it is due.", 1, 10_000),
    Switch("scores", False, "Whether each atom whose type it changes counts as food eaten."),
)

_AIMED = ("x", "y", "type")
_TIMED = ("delay", "duration")
KEYS_OF_ACTION: dict[Action, tuple[str, ...]] = {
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
"""The keys that each action makes use of, beside the pattern."""


def check_rule(given: object) -> Rule:
    """The whole rule, with a default for each key that is not given. Raises InputError for a faulty one."""
    rule = cast(Rule, parse_record("key", RULE_FIELDS, given))
    if rule["action"] in ("grapple", "type") and target_place(rule) is None:
        raise InputError(f"the target of a {rule['action']} must lie within the 3 × 3 pattern")
    return rule


def with_values(rule: Rule, values: Mapping[str, object]) -> Rule:
    """A copy of the rule with other values for some keys. Raises InputError if they make it faulty."""
    return check_rule({**rule, **values})


def entries(rule: Rule) -> str:
    """The nine symbols of the rule's pattern, in the order of PATTERN_OFFSETS."""
    return rule["pattern"].replace("/", "")


def with_entry(rule: Rule, place: int, symbol: str) -> Rule:
    """A copy of the rule with another symbol at one place of its pattern."""
    symbols = entries(rule)[:place] + symbol + entries(rule)[place + 1 :]
    return {**rule, "pattern": f"{symbols[:3]}/{symbols[3:6]}/{symbols[6:]}"}


def ring_entries(rule: Rule) -> list[str]:
    """The eight symbols around the pattern's centre, in the order of DIRECTIONS."""
    return [entries(rule)[PATTERN_OFFSETS.index(offset)] for offset in OFFSETS]


def target_place(rule: Rule) -> int | None:
    """The place of the rule's target in its pattern, or None for a target beyond it."""
    target = rule["x"], rule["y"]
    return PATTERN_OFFSETS.index(target) if target in PATTERN_OFFSETS else None


def target_entry(rule: Rule) -> str:
    """What the rule's pattern asks of its target. It asks nothing of one beyond it."""
    place = target_place(rule)
    return IGNORED if place is None else entries(rule)[place]


def rule_title(place: int, rule: Rule) -> str:
    """Such as "Rule 22 (wander)", for the rule at this place from 0."""
    return f"Rule {place + 1} ({rule['name']})" if rule["name"] else f"Rule {place + 1}"


def type_name(symbol: str) -> str:
    """Such as "corner" for c."""
    return TYPE_NAMES[TYPES.index(symbol)]


def _target_phrase(rule: Rule) -> str:
    target = rule["x"], rule["y"]
    if target == (0, 0):
        return "here"
    if target in OFFSETS:
        return f"to the {DIRECTIONS[OFFSETS.index(target)]}"
    return f"at {target}"


def _action_phrase(rule: Rule) -> str:
    kind = type_name(rule["type"])
    where = _target_phrase(rule)
    toward = DIRECTIONS[rule["direction"]]
    match rule["action"]:
        case "none":
            return "do nothing"
        case "bond" | "unbond" | "destroy":
            return f"{rule['action']} {kind} {where}"
        case "create":
            return f"create {kind} {where}, facing {toward}"
        case "grapple":
            return f"grapple {kind} {where}, and turn it by {rule['direction']}"
        case "orient":
            return f"turn {kind} {where} to face {toward}"
        case "type":
            old = type_name(target_entry(rule)) if target_entry(rule) in TYPES else "the atom"
            return f"change {old} {where} into {kind}"
        case "propel":
            return f"propel {kind} {where} toward {toward}, strength {plain(rule['strength'])}"


def rule_sentence(rule: Rule) -> str:
    """What the rule does, such as "bond food to the E"."""
    if entries(rule)[CENTRE] not in TYPES:
        return f"{_action_phrase(rule)} (never: its centre is not a type)"
    return _action_phrase(rule)
