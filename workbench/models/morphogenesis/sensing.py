"""What living cells sense now, for the view and the inspector. The next step's kernel decides the same."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.morphogenesis.designing import condition_phrase, gene_sentence, listing
from workbench.models.morphogenesis.genome import COMPARISONS, Entry, by_id, names_in, places_in
from workbench.models.morphogenesis.parameters import COLOURINGS, NONE, axial
from workbench.models.morphogenesis.state import CONCENTRATION, EDITS
from workbench.sdk.declarations import Layer
from workbench.sdk.fields import Choice, Values
from workbench.sdk.inspection import Change, Description, Node

_TESTS = dict(zip(COMPARISONS, (operator.gt, operator.lt, operator.eq), strict=True))


def traits(parameters: Values) -> list[Layer]:
    genome, view = parameters["genome"], parameters["view"]
    types, colours = tuple(names_in(genome, "types").values()), tuple(entry["colour"] for entry in genome["types"])

    def yes_or_no(table: str, help: str, *states: str) -> list[Layer]:
        kind, own_colours = table.removesuffix("s"), tuple(view[state] for state in states)
        return [
            Layer(f"{kind}_{key}", f"{kind.capitalize()}: {name}", help, "categorical", states, own_colours)
            for key, name in names_in(genome, table).items()
        ]

    layers = [
        Layer("type", "Cell type", "Its type's place in the genome's list.", "categorical", types, colours),
        Layer("three_morphogens", "Three morphogens", "The view's red, green and blue morphogens.", "rgb"),
        Layer("one_morphogen", "One morphogen", "The view's grey morphogen.", "rgb"),
        *(
            Layer(f"morphogen_{key}", f"Morphogen: {name}", "Its concentration.")
            for key, name in names_in(genome, "morphogens").items()
        ),
        Layer("neighbours", "Neighbours", "n, its occupied neighbours.", range=(0, 6)),
        Layer("age", "Age", "The steps since it was born."),
        *yes_or_no("genes", "Whether the gene is active.", "inactive", "active"),
        *yes_or_no("conditions", "Whether the condition is true.", "unmet", "met"),
    ]
    return sorted(layers, key=lambda layer: layer.name != chosen_trait(view))


def chosen_trait(view: Values) -> str:
    own = ("three_morphogens", "one_morphogen", "type", f"gene_{view['gene']}", f"condition_{view['condition']}")
    return own[COLOURINGS.index(view["colouring"])]


@dataclass
class Senses:
    """Of some cells. Each array is read from the device only if it is needed."""

    parameters: Values
    tick: int
    tiles: NDArray[Any]
    read: Callable[[str], NDArray[Any]]
    read_concentrations: Callable[[], NDArray[np.uint32]]

    @cached_property
    def _concentrations(self) -> NDArray[np.uint32]:
        return self.read_concentrations()

    def _stored(self, morphogen: int) -> NDArray[np.uint32]:
        return self._concentrations[:, places_in(self.parameters, "morphogens")[morphogen]]

    def _brightness(self, part: str) -> NDArray[Any]:
        view = self.parameters["view"]
        if view[part] == NONE:
            return np.zeros(len(self.tiles), np.int64)
        scale = 255 * view["amplifier"] * CONCENTRATION.scale / self.parameters["max_concentration"]
        return np.asarray(np.minimum(255, self._stored(view[part]) * scale + 0.5).astype(np.int64))

    def is_met(self, identity: int) -> NDArray[np.bool_]:
        condition = by_id(self.parameters, "conditions")[identity]
        if condition["kind"] == "type":
            result = self.read("type") == places_in(self.parameters, "types")[condition["type"]]
        elif condition["kind"] == "neighbours":
            result = _TESTS[condition["comparison"]](self.column("neighbours"), condition["neighbours"])
        else:
            threshold = CONCENTRATION.encode(condition["threshold"])
            result = _TESTS[condition["comparison"]](self._stored(condition["morphogen"]), threshold)
        return np.asarray(result != condition["negated"])

    def holds(self, gene: Entry, role: str) -> NDArray[np.bool_]:
        results = [self.is_met(member) for member in gene[f"{role}s"]] or [np.zeros(len(self.tiles), bool)]
        return np.asarray(np.any(results, axis=0) if gene[f"any_{role}"] else np.all(results, axis=0))

    def column(self, name: str) -> NDArray[Any]:
        kind, _, key = name.partition("_")
        match name:
            case "q" | "r":
                values = axial(self.tiles, self.parameters)[name == "r"]
            case "age":
                values = self.tick - self.column("birth_tick")
            case "neighbours":
                values = np.bitwise_count(self.read("touching"))
            case "three_morphogens":
                values = self._brightness("red") << 16 | self._brightness("green") << 8 | self._brightness("blue")
            case "one_morphogen":
                values = self._brightness("grey") * 0x010101
            case _ if kind == "morphogen":
                return CONCENTRATION.decode_array(self._stored(int(key)))
            case _ if kind == "condition":
                values = self.is_met(int(key))
            case _ if kind == "gene":
                gene = by_id(self.parameters, "genes")[int(key)]
                values = self.holds(gene, "activator") & ~self.holds(gene, "inhibitor")
            case _:
                values = self.read(name)
        return np.asarray(values, np.int64)


def _gene_node(senses: Senses, gene: Entry, name: str) -> Node:
    genome, conditions = senses.parameters["genome"], by_id(senses.parameters, "conditions")
    names = names_in(genome, "conditions")
    met = {member: bool(senses.is_met(member)[0]) for member in gene["activators"] + gene["inhibitors"]}

    def those(role: str, *, true: bool) -> str:
        deciding = [f"“{names[member]}”" for member in gene[f"{role}s"] if met[member] == true]
        return f"{listing(deciding)} {'are' if len(deciding) > 1 else 'is'} {str(true).lower()}"

    activated, inhibited = (bool(senses.holds(gene, role)[0]) for role in ("activator", "inhibitor"))
    if not activated:
        verdict = f"off, because {those('activator', true=False) if gene['activators'] else 'it has no activator'}"
    else:
        verdict = (
            f"blocked, because {those('inhibitor', true=True)}"
            if inhibited
            else f"active, because {those('activator', true=True)}"
        )
    details = [
        Node(
            f"{role.capitalize()} {names[member]}:",
            f"{str(met[member]).lower()} ({condition_phrase(genome, conditions[member])})",
            prose=True,
        )
        for role in ("activator", "inhibitor")
        for member in gene[f"{role}s"]
    ]
    sentence = Node("", gene_sentence(genome, gene), prose=True)
    return Node(
        f"{name}:", f"{verdict}.", children=[sentence, *details], prose=True, marked=activated and not inhibited
    )


def _type_node(senses: Senses) -> Node:
    names = names_in(senses.parameters["genome"], "types")
    ids = {name if list(names.values()).count(name) == 1 else f"{name} ({key})": key for key, name in names.items()}
    options = tuple(ids)
    field = Choice("type", None, "Its type.", options)
    own = options[int(senses.column("type")[0])]
    return Node("type", own, field=field, change=lambda name: Change("", "set_type", {"type": ids[name]}))


def describe(senses: Senses, *, occupied: bool) -> Description:
    def value(name: str) -> Any:
        return senses.column(name)[0].item()

    def setting(morphogen: int, concentration: float) -> Change:
        return Change("", "set_morphogen", {"morphogen": morphogen, "concentration": concentration})

    site, genome = Node("site", f"q {value('q')}, r {value('r')}"), senses.parameters["genome"]
    if not occupied:
        return Description([site])
    field = EDITS["set_morphogen"].arguments["concentration"]
    morphogens = [
        Node(name, value(f"morphogen_{key}"), field=field, change=partial(setting, key))
        for key, name in names_in(genome, "morphogens").items()
    ]
    genes = [
        _gene_node(senses, gene, name)
        for gene, name in zip(genome["genes"], names_in(genome, "genes").values(), strict=True)
    ]
    nodes = [
        _type_node(senses),
        Node("genes", f"{sum(gene.marked for gene in genes)} of {len(genes)} active", children=genes, expanded=True),
        Node("morphogens", len(morphogens), children=morphogens, expanded=True),
        *(Node(name, value(name)) for name in ("neighbours", "age")),
        site,
    ]
    return Description(nodes, value("id"))
