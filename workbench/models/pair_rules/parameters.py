"""The shape of a world and its rule, with the types that the rule names."""

from typing import Any

from workbench.errors import InputError
from workbench.models.pair_rules import HOME
from workbench.models.pair_rules.javascript.syntax import text_of
from workbench.models.pair_rules.labels import Label, labels_of
from workbench.models.pair_rules.places import Setting
from workbench.models.pair_rules.stored import EarlierRule, check_stored_or_new, table_of
from workbench.models.pair_rules.variables import declared_numbers, with_number
from workbench.sdk.columns import grouped, sides
from workbench.sdk.declarations import Layer
from workbench.sdk.fields import Document, Field, Real, Switch, Values, by_name

BLOCK = 4
"""The side of the squares that a round cuts the world into."""


class _RuleText(Document):
    """Its numbers are the variables that are declared with a plain number: at the top, or only once."""

    def meaning(self, value: Any) -> object:
        return table_of(value)

    def numbers(self, value: Any) -> dict[str, float]:
        return {name: float(text_of(node)) for name, node in declared_numbers(value).items()}

    def with_number(self, value: Any, path: str, number: float) -> Any:
        text = with_number(value, path, number)
        if not isinstance(value, EarlierRule):
            return text
        # A stored scenario may schedule this change, and then it must give the table that it gave at the time.
        return value if text == value else EarlierRule.of(text)


_CHAIN = (HOME.presets / "chain.js").read_text("utf-8")
_WALLS = Switch("walls", None, "If true, the world's edges are walls. Otherwise it wraps round.", optional=True)
MIXING = Real(
    "mixing",
    None,
    "If set, the chance that an actor's partner is any pixel in the world, and not one of its neighbours.",
    0,
    1,
    optional=True,
    live=True,
    group="Rule",
)
PARAMETERS: dict[str, Field] = {
    **by_name(*grouped("World", *sides(512), _WALLS, live=False), MIXING),
    "rule": _RuleText(
        "rule",
        _CHAIN,
        "The rule, in JavaScript. The default is that of the preset Chain.",
        "the text of a rule file",
        check_stored_or_new,
        live=True,
        group="Rule",
    ),
}


def type_labels(parameters: Values) -> list[Label]:
    return labels_of(parameters["rule"], len(table_of(parameters["rule"]).weights))


def channels(parameters: Values) -> list[Layer]:
    labels = type_labels(parameters)
    names = tuple(label.name for label in labels)
    colours = tuple(label.colour for label in labels)
    return [
        Layer("type", "Type", "The pixel's type.", "categorical", names, colours),
        Layer("same_neighbours", "Like neighbours", "How many of its neighbours have its type.", range=(0, 8)),
    ]


def check_parameters(parameters: Values) -> None:
    if parameters["width"] % BLOCK or parameters["height"] % BLOCK:
        raise InputError(f"width and height must be multiples of {BLOCK}")
    refusals, setting = table_of(parameters["rule"]).refusals, Setting.of(parameters)
    if setting.has_walls and (refusal := refusals.get(Setting(has_walls=True))):
        raise InputError(f"{refusal}; this happens with walls, where a pixel at the edge has only 5 or 3 neighbours")
    if refusal := refusals.get(setting):
        cause = "a distant partner has dx = 0 and dy = 0, and is not counted in place.around"
        raise InputError(f"{refusal}; this happens with mixing, where {cause}")
