"""A genome in words, and the changes that its editor makes. Each change is given as new parameters."""

from collections.abc import Iterable
from typing import Any

from workbench.errors import InputError
from workbench.models.morphogenesis.genome import (
    NOUNS,
    Entry,
    Genome,
    by_id,
    entries_of,
    fields_of,
    names_in,
    references,
    titled,
)
from workbench.models.morphogenesis.parameters import NONE, VIEW_TABLES
from workbench.sdk.fields import Named, Values, plain

_NEGATED = {"above": "at most", "below": "at least", "equal to": "not"}


def listing(phrases: Iterable[str], last: str = "and") -> str:
    *others, final = phrases
    return f"{', '.join(others)} {last} {final}" if others else final


def condition_phrase(genome: Genome, condition: Entry) -> str:
    if condition["kind"] == "type":
        return f"the cell is {'not ' * condition['negated']}{names_in(genome, 'types')[condition['type']]}"
    comparison = _NEGATED[condition["comparison"]] if condition["negated"] else condition["comparison"]
    if condition["kind"] == "neighbours":
        return f"the number of neighbours is {comparison} {condition['neighbours']}"
    return f"{names_in(genome, 'morphogens')[condition['morphogen']]} is {comparison} {plain(condition['threshold'])}"


def action_phrase(genome: Genome, action: Entry) -> str:
    names = names_in(genome, "morphogens")
    amounts = [(names[int(key)], value) for key, value in action.get("amounts", {}).items()]
    match action["kind"]:
        case "change type":
            return f"become {names_in(genome, 'types')[action['type']]}"
        case "divide" if amounts:
            return f"divide (the daughter gets {listing(f'{100 * value:.4g}% of {name}' for name, value in amounts)})"
        case "change morphogens" if amounts:
            return listing(f"{'remove' if value < 0 else 'add'} {plain(abs(value))} {name}" for name, value in amounts)
        case "transport" if amounts:
            return listing(
                f"{'pull' if value < 0 else 'push'} {name} by {plain(abs(value))}" for name, value in amounts
            )
    return str(action["kind"]) if action["kind"] in ("die", "divide") else "do nothing"


def gene_sentence(genome: Genome, gene: Entry) -> str:
    conditions, actions = (by_id({"genome": genome}, table) for table in ("conditions", "actions"))

    def clause(role: str) -> str:
        phrases = (condition_phrase(genome, conditions[member]) for member in gene[f"{role}s"])
        return listing(phrases, "or" if gene[f"any_{role}"] else "and")

    doing = ", then ".join(action_phrase(genome, actions[member]) for member in gene["actions"]) or "do nothing"
    if not gene["activators"]:
        return f"Never {doing}: the gene has no activator." if gene["actions"] else "It has no activator, so it is off."
    return f"When {clause('activator')}{', unless ' + clause('inhibitor') if gene['inhibitors'] else ''}: {doing}."


def in_words(genome: Genome, table: str, entry: Entry) -> str:
    if table == "morphogens":
        return f"diffusion {plain(entry['diffusion'])}, decay {plain(entry['decay'])}"
    phrases = {"conditions": condition_phrase, "actions": action_phrase, "genes": gene_sentence}
    return phrases[table](genome, entry) if table in phrases else ""


def completed(parameters: Values, table: str, entry: Entry) -> Entry:
    """With just the fields of its kind: those it has, and else defaults or the first thing that can be referred to."""
    whole = {}
    for name, field in fields_of(table, entry).items():
        whole[name] = entry.get(name, field.default)
        if whole[name] is None and isinstance(field, Named):
            if not (choices := field.names(parameters)):
                raise InputError(f"first add a {NOUNS[f'{name}s']} for it to refer to")
            whole[name] = next(iter(choices))
    return whole


def with_entries(parameters: Values, table: str, entries: list[Entry]) -> dict[str, Any]:
    return {"genome": {**parameters["genome"], table: entries}}


def with_values(parameters: Values, table: str, identity: int, values: Entry) -> dict[str, Any]:
    entries = by_id(parameters, table)
    # Amounts mean something else to another kind of action.
    kept = {
        name: value
        for name, value in entries[identity].items()
        if name != "amounts" or values.get("kind") in (None, entries[identity]["kind"])
    }
    entries[identity] = completed(parameters, table, kept | values)
    return with_entries(parameters, table, list(entries.values()))


def with_new_entry(parameters: Values, table: str, values: Entry) -> dict[str, Any]:
    entries = by_id(parameters, table)
    identity = next(number for number in range(len(entries) + 1) if number not in entries)
    return with_entries(parameters, table, [*entries.values(), completed(parameters, table, values | {"id": identity})])


def with_new_palette_cell(parameters: Values) -> dict[str, Any]:
    if not (types := list(by_id(parameters, "types"))):
        raise InputError("first add a cell type")
    return {"palette": [*parameters["palette"], {"name": f"Cell {len(parameters['palette']) + 1}", "type": types[0]}]}


def without_entry(parameters: Values, table: str, identity: int) -> dict[str, Any]:
    """Refuses, saying where, if it is in use. A morphogen's amounts in cells go with it."""
    entries = by_id(parameters, table)
    users = [title for title, entry in entries_of(parameters["genome"]) if (table, identity) in references(entry)]
    if table == "types":
        users += [f"the palette's cell {cell['name']!r}" for cell in parameters["palette"] if cell["type"] == identity]
        users += ["the starting cells"] * any(cell["type"] == identity for cell in parameters["cells"])
    if users:
        raise InputError(f"{titled(table, entries[identity])} is used by {listing(users)}")
    del entries[identity]
    changes = with_entries(parameters, table, list(entries.values()))
    shown = {name: NONE for name, own in VIEW_TABLES.items() if own == table and parameters["view"][name] == identity}
    changes["view"] = {**parameters["view"], **shown}
    for name in ("cells", "palette") if table == "morphogens" else ():
        changes[name] = [
            {**cell, "amounts": {key: value for key, value in cell["amounts"].items() if int(key) != identity}}
            for cell in parameters[name]
        ]
    return changes
