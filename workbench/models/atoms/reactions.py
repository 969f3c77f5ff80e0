"""Reaction rules, and the 24 of the Maxwell molecule."""

from collections.abc import Mapping
from typing import Any

from workbench.errors import InputError, quoted
from workbench.sdk.fields import Choice, Document, Field, Real, Switch, Text, Whole, by_name, parse_record, plain

Rule = dict[str, Any]

TYPES = "f1cs4dx7"
TYPE_NAMES = ("food", "type 1", "corner", "side", "type 4", "digesting", "digested", "type 7")
EMPTY, OCCUPIED, IGNORED = "_", "*", "."
SYMBOLS = IGNORED + EMPTY + OCCUPIED + TYPES
DIRECTIONS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
OFFSETS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
ACTIONS = ("none", "bond", "unbond", "create", "grapple", "orient", "type", "destroy", "propel")
"""Due signals act in this order."""
MOST_RULES = 1000
FARTHEST_TARGET = 10

PATTERN_OFFSETS = tuple((x, y) for y in (1, 0, -1) for x in (-1, 0, 1))
CENTRE = 4


def entries(rule: Rule) -> str:
    """The nine symbols, in the order of PATTERN_OFFSETS."""
    return str(rule["pattern"]).replace("/", "")


def with_entry(rule: Rule, place: int, symbol: str) -> Rule:
    symbols = entries(rule)[:place] + symbol + entries(rule)[place + 1 :]
    return {**rule, "pattern": f"{symbols[:3]}/{symbols[3:6]}/{symbols[6:]}"}


def target_place(rule: Rule) -> int | None:
    return PATTERN_OFFSETS.index((rule["x"], rule["y"])) if (rule["x"], rule["y"]) in PATTERN_OFFSETS else None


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


def check_rule(given: object) -> Rule:
    rule = parse_record("key", RULE_FIELDS, given)
    if rule["action"] in ("grapple", "type") and target_place(rule) is None:
        raise InputError(f"the target of a {rule['action']} must lie within the 3 × 3 pattern")
    return rule


def rule_sentence(rule: Rule) -> str:
    place, kind, toward = (rule["x"], rule["y"]), TYPE_NAMES[TYPES.index(rule["type"])], DIRECTIONS[rule["direction"]]
    where = (
        f"to the {DIRECTIONS[OFFSETS.index(place)]}" if place in OFFSETS else f"at {place}" if any(place) else "here"
    )
    doing = {
        "none": "do nothing",
        "create": f"create {kind} {where}, facing {toward}",
        "grapple": f"grapple {kind} {where}, and turn it by {rule['direction']}",
        "orient": f"turn {kind} {where} to face {toward}",
        "type": f"change the atom {where} to {kind}",
        "propel": f"propel {kind} {where} toward {toward}, strength {plain(rule['strength'])}",
    }.get(rule["action"], f"{rule['action']} {kind} {where}")
    return doing if entries(rule)[CENTRE] in TYPES else f"{doing} (never: its centre is not a type)"


def _rule(name: str, pattern: str, action: str, target: int | None, kind: str, k: int = 0, **more: Any) -> Rule:
    x, y = (0, 0) if target is None else OFFSETS[target]
    fields: Mapping[str, Any] = {"name": name, "pattern": pattern, "action": action, "x": x, "y": y, "type": kind}
    return check_rule({**fields, "direction": k, **more})


INGESTING = (
    _rule("swing food toward a side", "_f./.c./...", "grapple", 0, "f", 7),
    _rule("swing it on", "f../_c./...", "grapple", 7, "f", 7),
    _rule("hold it while blocked", ".../fc./*..", "grapple", 6, "f"),
    _rule("hold it while the gut is full", ".../fc./.*.", "grapple", 6, "f"),
    _rule("pull it into the gap", ".../fc./__.", "grapple", 6, "f", 7),
    _rule("pull it into the gut", ".../.c./f_.", "grapple", 5, "f", 7),
    _rule("swing from the right", "..f/.c_/...", "grapple", 1, "f", 1),
    _rule("hold from the right, blocked", ".../.cf/..*", "bond", 2, "f"),
    _rule("hold from the right, gut full", ".../.cf/.*.", "bond", 2, "f"),
    _rule("hold from the right, open", ".../.cf/.__", "bond", 2, "f"),
    _rule("hold it in the gut", ".../.c./.f.", "grapple", 4, "f"),
    _rule("a side opens", ".f./.s./._.", "destroy", None, "s"),
    _rule("rebuild the north side", "c_c/.f./c.c", "create", 0, "s", 0),
    _rule("rebuild the west side", "c.c/_f./c.c", "create", 6, "s", 6),
    _rule("rebuild the east side", "c.c/.f_/c.c", "create", 2, "s", 2),
    _rule("rebuild the south side", "c.c/.f./c_c", "create", 4, "s", 4),
    _rule("digest", "c.c/.f./c.c", "type", None, "d", scores=True),
    _rule("finish digesting", ".../.d./...", "type", None, "x"),
    _rule("clear the gut", ".../.x./...", "destroy", None, "x"),
    _rule("close the ring to the left", ".../cs./...", "bond", 6, "c"),
    _rule("close the ring to the right", ".../.sc/...", "bond", 2, "c"),
)
FORAGING = (
    _rule("wander", "._./.c./...", "propel", None, "c", 0, strength=2, tendency=0.1),
    _rule("slide along a patch", ".f./.c./...", "propel", None, "c", 2, strength=0.1, tendency=5, duration=20),
    _rule("turn its corner", ".f./.c./...", "propel", None, "c", 0, strength=0.1, tendency=3, delay=20, duration=50),
)
