"""A genome in words, for its editor and the inspector."""

from collections.abc import Iterable

from workbench.models.morphogenesis.entries import (
    Action,
    Comparison,
    Condition,
    Gene,
    Genome,
    ListName,
    Morphogen,
    Role,
)
from workbench.models.morphogenesis.genome import amounts_of, by_id, conditions_of, names_in, one_is_enough
from workbench.sdk.fields import plain

_NEGATED: dict[Comparison, str] = {"above": "at most", "below": "at least", "equal to": "not"}
_USUAL_NEIGHBOURS = {
    ("below", 6): "the cell is at the rim",
    ("above", 5): "the cell is enclosed",
    ("below", 7): "the cell is alive",
}
"""Plainer words for the commonest tests of the number of neighbours."""


def listing(phrases: Iterable[str], last: str = "and") -> str:
    """Such as "a, b and c". There must be at least one."""
    *others, final = phrases
    return f"{', '.join(others)} {last} {final}" if others else final


def _morphogen_phrase(morphogen: Morphogen) -> str:
    return f"diffusion {plain(morphogen['diffusion'])}, decay {plain(morphogen['decay'])}"


def condition_phrase(genome: Genome, condition: Condition) -> str:
    """Such as "Signal is above 1.2"."""
    if condition["kind"] == "type":
        verb = "is not" if condition["negated"] else "is"
        return f"the cell {verb} {names_in(genome, 'types')[condition['type']]}"
    comparison = _NEGATED[condition["comparison"]] if condition["negated"] else condition["comparison"]
    if condition["kind"] == "neighbours":
        usual = _USUAL_NEIGHBOURS.get((comparison, condition["neighbours"]))
        return usual or f"the number of neighbours is {comparison} {condition['neighbours']}"
    return f"{names_in(genome, 'morphogens')[condition['morphogen']]} is {comparison} {plain(condition['threshold'])}"


def action_phrase(genome: Genome, action: Action) -> str:
    """Such as "add 2 Signal"."""
    if action["kind"] == "change type":
        return f"become {names_in(genome, 'types')[action['type']]}"
    names = names_in(genome, "morphogens")
    amounts = [(names[morphogen], value) for morphogen, value in amounts_of(action).items()]
    match action["kind"]:
        case "divide" if amounts:
            return f"divide (the daughter gets {listing(f'{100 * value:.4g}% of {name}' for name, value in amounts)})"
        case "change morphogens" if amounts:
            return listing(f"{'remove' if value < 0 else 'add'} {plain(abs(value))} {name}" for name, value in amounts)
        case "transport" if amounts:
            return listing(
                f"{'pull' if value < 0 else 'push'} {name} by {plain(abs(value))}" for name, value in amounts
            )
        case "die" | "divide":
            return action["kind"]
        case _:
            return "do nothing"


def member_phrase(genome: Genome, list_name: ListName, identity: int) -> str:
    """Of the condition or the action with this id."""
    if list_name == "actions":
        return action_phrase(genome, by_id(genome["actions"])[identity])
    return condition_phrase(genome, by_id(genome["conditions"])[identity])


def _clause(genome: Genome, gene: Gene, role: Role) -> str:
    conditions = by_id(genome["conditions"])
    phrases = (condition_phrase(genome, conditions[member]) for member in conditions_of(gene, role))
    return listing(phrases, "or" if one_is_enough(gene, role) else "and")


def gene_sentence(genome: Genome, gene: Gene) -> str:
    """Such as "When Fuel is above 0.5: divide."."""
    actions = by_id(genome["actions"])
    doing = ", then ".join(action_phrase(genome, actions[member]) for member in gene["actions"]) or "do nothing"
    if not gene["activators"]:
        return f"Never {doing}: the gene has no activator." if gene["actions"] else "It has no activator, so it is off."
    if not gene["inhibitors"]:
        return f"When {_clause(genome, gene, 'activator')}: {doing}."
    return f"When {_clause(genome, gene, 'activator')}, unless {_clause(genome, gene, 'inhibitor')}: {doing}."


def list_in_words(genome: Genome, list_name: ListName) -> list[str]:
    """A line for each entry of one list: its name, and what it is or does."""
    names = names_in(genome, list_name).values()
    match list_name:
        case "types":
            return list(names)
        case "morphogens":
            words = [_morphogen_phrase(morphogen) for morphogen in genome["morphogens"]]
        case "conditions":
            words = [condition_phrase(genome, condition) for condition in genome["conditions"]]
        case "actions":
            words = [action_phrase(genome, action) for action in genome["actions"]]
        case "genes":
            words = [gene_sentence(genome, gene) for gene in genome["genes"]]
    return [f"{name}: {own}" for name, own in zip(names, words, strict=True)]
