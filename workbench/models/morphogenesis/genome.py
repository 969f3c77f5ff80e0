"""A genome's fields and limits, how it is checked, and how its entries are found and named."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar, cast, get_args

from workbench.errors import InputError, quoted, within
from workbench.models.morphogenesis.entries import (
    Action,
    ActionKind,
    Amounts,
    Cell,
    Comparison,
    ConditionKind,
    Entry,
    Gene,
    Genome,
    ListName,
    Role,
)
from workbench.sdk.field_values import parse_record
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
)

AMOUNT_BITS = 16
SHARE_BITS = 24
MOST_AMOUNT = 30_000
LAST_ID = 2**31 - 1
MOST: dict[ListName, int] = {"morphogens": 64, "types": 250, "conditions": 512, "actions": 512, "genes": 512}
_MOST_MEMBERS = 20_000

NOUNS: dict[ListName, str] = {
    "morphogens": "morphogen",
    "types": "cell type",
    "conditions": "condition",
    "actions": "action",
    "genes": "gene",
}
ROLES: tuple[Role, ...] = get_args(Role)
MEMBER_LISTS: dict[str, ListName] = {"activators": "conditions", "inhibitors": "conditions", "actions": "actions"}
"""A gene's lists, and what each holds."""
REFERRED_LISTS: dict[str, ListName] = {"morphogen": "morphogens", "type": "types"}
"""The keys of a condition or an action that hold one id, and what that is the id of."""

# The kernels and Cellular Swarm's files number each of these in the order of its options.
CONDITION_KINDS: tuple[ConditionKind, ...] = get_args(ConditionKind)
COMPARISONS: tuple[Comparison, ...] = get_args(Comparison)
ACTION_KINDS: tuple[ActionKind, ...] = get_args(ActionKind)

_Entry = TypeVar("_Entry", bound=Entry)


def genome_of(parameters: Values) -> Genome:
    """The genome among a world's checked parameters."""
    genome: Genome = parameters["genome"]
    return genome


def by_id(entries: Sequence[_Entry]) -> dict[int, _Entry]:
    """The entries of one list, in order, under their ids."""
    return {entry["id"]: entry for entry in entries}


def places_in(entries: Sequence[Entry]) -> dict[int, int]:
    """Each id's place in its list."""
    return {entry["id"]: place for place, entry in enumerate(entries)}


def names_in(genome: Genome, list_name: ListName) -> dict[int, str]:
    """What each entry of a list is called, under its id. One without a name is such as "gene 3"."""
    return {entry["id"]: entry["name"] or f"{NOUNS[list_name]} {entry['id']}" for entry in genome[list_name]}


def titled(list_name: ListName, entry: Entry) -> str:
    """For a message, such as "the gene 'Grow'"."""
    return f"the {NOUNS[list_name]} {quoted(entry['name']) if entry['name'] else entry['id']}"


def conditions_of(gene: Gene, role: Role) -> list[int]:
    """The ids of the gene's activators or inhibitors."""
    return gene["activators"] if role == "activator" else gene["inhibitors"]


def one_is_enough(gene: Gene, role: Role) -> bool:
    """Whether one of those must be true, and not all."""
    return gene["any_activator"] if role == "activator" else gene["any_inhibitor"]


def amounts_of(action: Action) -> dict[int, float]:
    """Under their morphogens' ids. Some kinds of action have none."""
    if action["kind"] == "change type" or action["kind"] == "die":
        return {}
    return {int(morphogen): value for morphogen, value in action["amounts"].items()}


def amount(name: str, default: float | None, help: str, low: float = 0) -> Real:
    """A field that holds a concentration."""
    return Real(name, default, help, low, MOST_AMOUNT, bits=AMOUNT_BITS, dtype="u4")


def share(name: str, default: float, help: str, low: float = 0) -> Real:
    """A field that holds a fraction."""
    return Real(name, default, help, low, 1, bits=SHARE_BITS)


def reference(name: str, list_name: ListName, help: str, default: int | None = None) -> Named:
    """A field that holds the id of an entry of this list."""
    return Named(name, default, help, 0, LAST_ID, lambda parameters: names_in(genome_of(parameters), list_name))


def amounts(value_field: Real) -> Document:
    """A field that holds such a value for each of some morphogens."""
    identity = Whole("a morphogen's id", None, "", 0, LAST_ID)

    def check(given: object) -> Amounts:
        if not isinstance(given, Mapping):
            raise InputError(f"amounts must be a table of morphogens' ids and numbers, not {quoted(given)}")
        return {str(identity.parse(key)): value_field.parse(value) for key, value in given.items()}

    return Document("amounts", {}, value_field.help, "a value for each of some morphogens", check)


ACTION_VALUES = {
    "change morphogens": amount("a change", 0, "What is added at once; it may be negative.", -MOST_AMOUNT),
    "divide": share("a share", 0.5, "The daughter's share."),
    "transport": share("a bias", 0, "From −1, which pulls, to 1, which pushes.", -1),
}
"""What each of an action's amounts is, by its kind."""

_ID = Whole("id", None, "", 0, LAST_ID)
_COMPARISON = Choice("comparison", "above", "Above and below are strict.", COMPARISONS)
_FIELDS: dict[ListName, list[Field]] = {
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
        *(listed(name, "id", _MOST_MEMBERS, _ID.parse) for name in MEMBER_LISTS),
        *(Switch(f"any_{role}", False, f"One true {role} is enough.") for role in ROLES),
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
    "die": [],
    **{kind: [amounts(field)] for kind, field in ACTION_VALUES.items()},
}


def fields_of(list_name: ListName, entry: object) -> dict[str, Field]:
    """Those that an entry has, which may depend on its kind. The entry need not be checked or whole."""
    fields = by_name(_ID, Text("name", "", "What it is called."), *_FIELDS[list_name])
    if "kind" in fields and isinstance(entry, Mapping):
        kind = fields["kind"].parse(entry.get("kind", fields["kind"].default))
        fields |= by_name(*_FIELDS_OF_KIND[kind])
    return fields


class Reference(NamedTuple):
    """One use of an entry."""

    user: str
    """What uses it, in words."""
    list_name: ListName
    id: int


def references_in(genome: Genome) -> Iterator[Reference]:
    """Every use of one of its entries by another."""
    for condition in genome["conditions"]:
        user = titled("conditions", condition)
        if condition["kind"] == "morphogen":
            yield Reference(user, "morphogens", condition["morphogen"])
        elif condition["kind"] == "type":
            yield Reference(user, "types", condition["type"])
    for action in genome["actions"]:
        user = titled("actions", action)
        if action["kind"] == "change type":
            yield Reference(user, "types", action["type"])
        yield from (Reference(user, "morphogens", morphogen) for morphogen in amounts_of(action))
    for gene in genome["genes"]:
        user = titled("genes", gene)
        yield from (Reference(user, "conditions", member) for member in gene["activators"] + gene["inhibitors"])
        yield from (Reference(user, "actions", member) for member in gene["actions"])


def references_of_cells(user: str, cells: Sequence[Cell]) -> Iterator[Reference]:
    """The types and morphogens that any of the cells has, each once."""
    for identity in dict.fromkeys(cell["type"] for cell in cells):
        yield Reference(user, "types", identity)
    for key in dict.fromkeys(key for cell in cells for key in cell["amounts"]):
        yield Reference(user, "morphogens", int(key))


def check_references(genome: Genome, references: Iterable[Reference]) -> None:
    """Raises InputError for one to an entry that the genome lacks."""
    known = {list_name: places_in(genome[list_name]) for list_name in NOUNS}
    for user, list_name, identity in references:
        if identity not in known[list_name]:
            raise InputError(f"{user} refers to the {NOUNS[list_name]} with id {identity}, which does not exist")


def _list_field(list_name: ListName) -> Document:
    def check_entry(entry: object) -> Values:
        return parse_record("key", fields_of(list_name, entry), entry)

    return listed(list_name, NOUNS[list_name], MOST[list_name], check_entry)


_LISTS = by_name(*map(_list_field, NOUNS))


def check_genome(given: object) -> Genome:
    """The whole genome, with a default for each key that is not given. Raises InputError for a faulty one."""
    with within("genome"):
        genome = cast(Genome, parse_record("list", _LISTS, given))
        for list_name, noun in NOUNS.items():
            if len(places_in(genome[list_name])) < len(genome[list_name]):
                raise InputError(f"two {noun}s have one id")
        members = sum(len(gene["activators"] + gene["inhibitors"] + gene["actions"]) for gene in genome["genes"])
        if members > _MOST_MEMBERS:
            raise InputError(f"the genes' lists hold at most {_MOST_MEMBERS:,} entries in all")
        check_references(genome, references_in(genome))
    return genome
