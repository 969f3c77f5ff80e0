"""A genome: five lists of named entries, which refer to one another by id."""

from collections.abc import Iterator, Mapping
from typing import Any

from workbench.errors import InputError, quoted, within
from workbench.sdk.fields import (
    Choice,
    Colour,
    Document,
    Field,
    Named,
    Real,
    Switch,
    Text,
    Values,
    Whole,
    by_name,
    listed,
    parse_record,
)

Entry = dict[str, Any]
Genome = Mapping[str, list[Entry]]

AMOUNT_BITS, SHARE_BITS = 16, 24
MOST_AMOUNT = 30_000
LAST_ID = 2**31 - 1
MOST = {"morphogens": 64, "types": 250, "conditions": 512, "actions": 512, "genes": 512}
NOUNS = {
    "morphogens": "morphogen",
    "types": "cell type",
    "conditions": "condition",
    "actions": "action",
    "genes": "gene",
}
CONDITION_KINDS = ("morphogen", "type", "neighbours")
COMPARISONS = ("above", "below", "equal to")
ACTION_KINDS = ("change morphogens", "change type", "die", "divide", "transport")
_MOST_REFERENCES = 20_000


def amount(name: str, default: float | None, help: str, low: float = 0) -> Real:
    return Real(name, default, help, low, MOST_AMOUNT, bits=AMOUNT_BITS, dtype="u4")


def share(name: str, default: float, help: str, low: float = 0) -> Real:
    return Real(name, default, help, low, 1, bits=SHARE_BITS)


def names_in(genome: Genome, table: str) -> dict[int, str]:
    return {entry["id"]: entry["name"] or f"{NOUNS[table]} {entry['id']}" for entry in genome[table]}


def reference(name: str, table: str, help: str, default: int | None = None) -> Named:
    return Named(name, default, help, 0, LAST_ID, lambda parameters: names_in(parameters["genome"], table))


def amounts(value_field: Real) -> Document:
    """A value for each of some morphogens, under its id."""
    identity = Whole("a morphogen's id", None, "", 0, LAST_ID)

    def check(given: object) -> dict[str, float]:
        if not isinstance(given, Mapping):
            raise InputError(f"amounts must be a table of morphogens' ids and numbers, not {quoted(given)}")
        return {str(identity.parse(key)): value_field.parse(value) for key, value in given.items()}

    return Document("amounts", {}, value_field.help, "a value for each of some morphogens", check)


ACTION_VALUES = {
    "change morphogens": amount("a change", 0, "What is added at once; it may be negative.", -MOST_AMOUNT),
    "divide": share("a share", 0.5, "The daughter's share."),
    "transport": share("a bias", 0, "From −1, which pulls, to 1, which pushes.", -1),
}
ID_LISTS = {"activators": "conditions", "inhibitors": "conditions", "actions": "actions"}
"""A gene's lists, and what each holds."""

_ID = Whole("id", None, "", 0, LAST_ID)
_COMPARISON = Choice("comparison", "above", "Above and below are strict.", COMPARISONS)
_FIELDS: dict[str, list[Field]] = {
    "morphogens": [
        share("diffusion", 1, "D, how readily it passes between touching cells."),
        share("decay", 0.1, "λ, the share that is lost each step."),
    ],
    "types": [Colour("colour", "#e69f00", "Its colour in the view.")],
    "conditions": [
        Choice("kind", "morphogen", "What is tested.", CONDITION_KINDS),
        Switch("negated", False, "Inverts the result."),
    ],
    "actions": [Choice("kind", "divide", "What it does.", ACTION_KINDS)],
    "genes": [
        *(listed(name, "id", _MOST_REFERENCES, _ID.parse) for name in ID_LISTS),
        *(Switch(f"any_{name}", False, f"One true {name} is enough.") for name in ("activator", "inhibitor")),
    ],
}
_FIELDS_OF_KIND: dict[str, list[Field]] = {
    "morphogen": [
        reference("morphogen", "morphogens", "The morphogen to test."),
        _COMPARISON,
        amount("threshold", 0, "The concentration to compare with.", -MOST_AMOUNT),
    ],
    "type": [reference("type", "types", "The type that the cell must have.")],
    "neighbours": [_COMPARISON, Whole("neighbours", 6, "The number of occupied neighbours to compare with.", -1, 7)],
    "change type": [reference("type", "types", "The cell's new type.")],
    **{kind: [amounts(field)] for kind, field in ACTION_VALUES.items()},
}


def fields_of(table: str, entry: object) -> dict[str, Field]:
    """Those that an entry has, which may depend on its kind."""
    fields = by_name(_ID, Text("name", "", "What it is called."), *_FIELDS[table])
    if "kind" in fields and isinstance(entry, Mapping):
        fields |= by_name(*_FIELDS_OF_KIND.get(fields["kind"].parse(entry.get("kind", fields["kind"].default)), []))
    return fields


def titled(table: str, entry: Entry) -> str:
    return f"the {NOUNS[table]} {quoted(entry['name']) if entry['name'] else entry['id']}"


def references(entry: Entry) -> Iterator[tuple[str, int]]:
    """The tables and ids that an entry of the genome, or a cell, refers to."""
    yield from ((f"{key}s", entry[key]) for key in ("morphogen", "type") if key in entry)
    yield from (("morphogens", int(key)) for key in entry.get("amounts", ()))
    yield from ((table, member) for key, table in ID_LISTS.items() for member in entry.get(key, ()))


def check_references(genome: Genome, users: Iterator[tuple[str, Entry]]) -> None:
    known = {(table, entry["id"]) for table, entries in genome.items() for entry in entries}
    for title, entry in users:
        for table, identity in references(entry):
            if (table, identity) not in known:
                raise InputError(f"{title} refers to the {NOUNS[table]} with id {identity}, which does not exist")


def entries_of(genome: Genome) -> Iterator[tuple[str, Entry]]:
    return ((titled(table, entry), entry) for table, entries in genome.items() for entry in entries)


def _table(table: str) -> Document:
    return listed(table, NOUNS[table], MOST[table], lambda entry: parse_record("key", fields_of(table, entry), entry))


def check_genome(given: object) -> Genome:
    with within("genome"):
        genome = parse_record("list", {table: _table(table) for table in MOST}, given)
        for table, entries in genome.items():
            if len({entry["id"] for entry in entries}) < len(entries):
                raise InputError(f"two {NOUNS[table]}s have one id")
        if sum(len(gene[key]) for gene in genome["genes"] for key in ID_LISTS) > _MOST_REFERENCES:
            raise InputError(f"the genes' lists hold at most {_MOST_REFERENCES:,} entries in all")
        check_references(genome, entries_of(genome))
    return genome


CELL_FIELDS = by_name(reference("type", "types", "Its type."), amounts(amount("a concentration", 0, "What it holds.")))
"""Of a cell as it is described apart from a world."""


def cell_list(name: str, noun: str, most: int, help: str, fields: Mapping[str, Field]) -> Document:
    return listed(name, noun, most, lambda cell: parse_record("key", fields, cell), help)


def by_id(parameters: Values, table: str) -> dict[int, Entry]:
    return {entry["id"]: entry for entry in parameters["genome"][table]}


def places_in(parameters: Values, table: str) -> dict[int, int]:
    """Each id's place in its list."""
    return {entry["id"]: place for place, entry in enumerate(parameters["genome"][table])}
