"""One site for the inspector: its cell's type and morphogens, and what decides each gene in it."""

from workbench.models.morphogenesis.edits import EDITS
from workbench.models.morphogenesis.entries import Gene, Role
from workbench.models.morphogenesis.genome import ROLES, by_id, conditions_of, names_in
from workbench.models.morphogenesis.sensing import Senses
from workbench.models.morphogenesis.wording import condition_phrase, gene_sentence, listing
from workbench.sdk.fields import Choice
from workbench.sdk.inspection import Change, Description, Node


def _truth(true: bool) -> str:
    return "true" if true else "false"


def _gene_node(senses: Senses, gene: Gene, name: str) -> Node:
    genome = senses.genome
    conditions = by_id(genome["conditions"])
    names = names_in(genome, "conditions")
    met = {member: bool(senses.is_met(member)[0]) for member in gene["activators"] + gene["inhibitors"]}

    def those(role: Role, *, true: bool) -> str:
        deciding = [f"“{names[member]}”" for member in conditions_of(gene, role) if met[member] == true]
        return f"{listing(deciding)} {'are' if len(deciding) > 1 else 'is'} {_truth(true)}"

    activated, inhibited = (bool(senses.holds(gene, role)[0]) for role in ROLES)
    if not gene["activators"]:
        verdict = "off, because it has no activator."
    elif not activated:
        verdict = f"off, because {those('activator', true=False)}."
    elif inhibited:
        verdict = f"blocked, because {those('inhibitor', true=True)}."
    else:
        verdict = f"active, because {those('activator', true=True)}."

    details = [Node("", gene_sentence(genome, gene), prose=True)]
    for role in ROLES:
        for member in conditions_of(gene, role):
            finding = f"{_truth(met[member])} ({condition_phrase(genome, conditions[member])})"
            details.append(Node(f"{role.capitalize()} {names[member]}:", finding, prose=True))
    return Node(f"{name}:", verdict, children=details, prose=True, marked=activated and not inhibited)


def _type_node(senses: Senses) -> Node:
    names = names_in(senses.genome, "types")
    # Types may share a name, and the choice must tell them apart.
    ids = {name if list(names.values()).count(name) == 1 else f"{name} ({key})": key for key, name in names.items()}
    field = Choice("type", None, "Its type.", tuple(ids))
    own = field.decode(senses.column("type")[0])
    return Node("type", own, field=field, change=lambda name: Change("", "set_type", {"type": ids[name]}))


def _morphogen_node(senses: Senses, identity: int, name: str) -> Node:
    def change(concentration: float) -> Change:
        return Change("", "set_morphogen", {"morphogen": identity, "concentration": concentration})

    field = EDITS["set_morphogen"].arguments["concentration"]
    return Node(name, float(senses.column(f"morphogen_{identity}")[0]), field=field, change=change)


def describe(senses: Senses, *, occupied: bool) -> Description:
    """Of the one site that the senses are of."""

    def number(name: str) -> int:
        return int(senses.column(name)[0])

    site = Node("site", f"q {number('q')}, r {number('r')}")
    if not occupied:
        return Description([site])
    genome = senses.genome
    morphogens = [_morphogen_node(senses, identity, name) for identity, name in names_in(genome, "morphogens").items()]
    gene_names = names_in(genome, "genes")
    genes = [_gene_node(senses, gene, gene_names[gene["id"]]) for gene in genome["genes"]]
    nodes = [
        _type_node(senses),
        Node("genes", f"{sum(gene.marked for gene in genes)} of {len(genes)} active", children=genes, expanded=True),
        Node("morphogens", len(morphogens), children=morphogens, expanded=True),
        Node("neighbours", number("neighbours")),
        Node("age", number("age")),
        site,
    ]
    return Description(nodes, number("id"))
