"""What some cells eat and make, by which enzymes, and where their energy comes from and goes."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QCheckBox

from workbench.models.microcosm.formulas import atoms_of
from workbench.models.microcosm.looks import ENZYME_COLOURS
from workbench.runs.chemistry import Chemistry
from workbench.sdk.state import Table

from ...docks.chemistry_panel import Preparation
from ...docks.declarations import Context
from ...docks.sankey_panel import SankeyPanel
from ...docks.unmapping import unmap_button
from ...kit.sankey import NEUTRAL, Link, Node, Sankey, percent
from ...kit.widgets import capitalised, tooltip
from ...session.open_run import OpenRun
from .colourings import EnzymeColouring
from .emblems import emblem_of, with_subscripts
from .mapping import show_on_map

_DOINGS = {
    "anabolase": "It joins molecules made of {}, which stores energy in their bonds.",
    "catabolase": "It splits a molecule made of {}, and gains the energy of its bonds.",
    "transmutase": "It changes one atom of {} into another element.",
}
_ENVAL_COLOUR, _STORE_COLOUR = "#5b97dd", "#b9a15a"
_LEAST_NAMED_SHARE = 0.04
_MOST_NAMED = 20
"""The rest are joined on the worker's thread, so that drawing is quick however many formulas there are."""

_DEAD = Node("Deaths", NEUTRAL, help="The energy of cells that died, were killed or were washed out.")
_ENERGY_NODES = {
    ("in", "enval"): Node("Enval", _ENVAL_COLOUR, help="Each reaction draws some from the field around the cell."),
    ("in", "catabolase"): Node("Splitting", ENZYME_COLOURS["catabolase"], help="The bonds that catabolases broke."),
    ("in", "transmutase"): Node(
        "Transmuting", ENZYME_COLOURS["transmutase"], help="Atoms turned into poorer elements."
    ),
    ("in", "prey"): Node("Prey", ENZYME_COLOURS["attackase"], help="The energy of the cells that they ate."),
    ("in", "parents"): Node("Parents", _STORE_COLOUR, help="What they were born with."),
    ("in", "placed"): Node("Placed", NEUTRAL, help="The energy of cells that edits placed."),
    ("out", "maintenance"): Node("Maintenance", NEUTRAL, help="What every cell pays in every tick to stay alive."),
    ("out", "anabolase"): Node("Joining", ENZYME_COLOURS["anabolase"], help="What anabolases paid for new bonds."),
    ("out", "catabolase"): Node(
        "Splitting", ENZYME_COLOURS["catabolase"], help="Splitting that cost more than it gave."
    ),
    ("out", "transmutase"): Node("Transmuting", ENZYME_COLOURS["transmutase"], help="Transmuting that cost energy."),
    ("out", "predators"): Node("Predators", ENZYME_COLOURS["attackase"], help="The energy of those that were eaten."),
    ("out", "children"): Node("Children", _STORE_COLOUR, help="What they gave to children that are not selected."),
    ("out", "over_the_limit"): Node("Overflow", NEUTRAL, help="Energy above the most that a cell can hold."),
}
_GROWTH = Node("Growth", _STORE_COLOUR, help="How much more the cells hold at the end than at the start.")
_RESERVES = Node("Reserves", _STORE_COLOUR, help="How much less the cells hold at the end than at the start.")
_CELLS = Node("cells", "#6c737d", help="All that passed through the cells.")


def _formula_node(formula: str) -> Node:
    return Node(with_subscripts(formula), NEUTRAL, formula, "Click to map it.", emblem_of(formula))


def _enzyme_node(enzyme_type: str, specificity: str) -> Node:
    words = f"{_DOINGS[enzyme_type].format(', '.join(specificity))} Click to map the cells that have it."
    return Node(
        f"{enzyme_type} {specificity}", ENZYME_COLOURS[enzyme_type], EnzymeColouring(enzyme_type, specificity), words
    )


def _nodes_of(amounts: Mapping[str, float]) -> dict[str, Node]:
    """Hundreds of formulas may each have a small share. Those with the same elements are shown as one."""
    least, families = _LEAST_NAMED_SHARE * sum(amounts.values()), defaultdict(list)
    for formula, amount in amounts.items():
        families["".join(filter(str.isalpha, formula)) if amount < least else formula, amount < least].append(formula)
    nodes: dict[str, Node] = {}
    for (elements, _), formulas in families.items():
        node = _formula_node(formulas[0]) if len(formulas) == 1 else _family_node(elements, formulas, amounts)
        nodes |= dict.fromkeys(formulas, node)
    return nodes


def _family_node(elements: str, formulas: Sequence[str], amounts: Mapping[str, float]) -> Node:
    commonest = sorted(formulas, key=lambda formula: -amounts[formula])[:3]
    words = f"{len(formulas):,} formulas of these elements, such as {', '.join(map(with_subscripts, commonest))}."
    return Node(f"Various {elements}", help=words, emblem=emblem_of(commonest[0]), stands_for=len(formulas))


def _atoms(metabolism: Table, *, net: bool) -> dict[str, NDArray[np.float64]]:
    """Those `eaten` and `made` in each row. The net amount of a formula is shared among the rows that have it."""
    formulas, places = np.unique(metabolism["formula"], return_inverse=True)
    sizes = np.array([sum(atoms_of(formula)) for formula in formulas.tolist()], float)[places]
    atoms = {name: metabolism[name] * sizes for name in ("eaten", "made")}
    if not net:
        return atoms
    totals = {name: np.bincount(places, amounts)[places] for name, amounts in atoms.items()}
    recycled = np.minimum(*totals.values())
    return {name: amounts * (totals[name] - recycled) / np.maximum(totals[name], 1) for name, amounts in atoms.items()}


def _matter(metabolism: Table, *, net: bool) -> Sankey:
    enzymes = list(zip(metabolism["enzyme_type"].tolist(), metabolism["specificity"].tolist(), strict=True))
    workers = {enzyme: _enzyme_node(*enzyme) for enzyme in set(enzymes)}
    formulas, links = metabolism["formula"].tolist(), []
    for column, amounts in enumerate(_atoms(metabolism, net=net).values()):
        rows = [(formulas[row], enzymes[row], float(amounts[row])) for row in np.flatnonzero(amounts).tolist()]
        by_formula: dict[str, float] = defaultdict(float)
        for formula, _, amount in rows:
            by_formula[formula] += amount
        nodes = _nodes_of(by_formula)
        for formula, enzyme, amount in rows:
            worker, molecule = workers[enzyme], nodes[formula]
            links.append(Link(column, *((worker, molecule) if column else (molecule, worker)), amount, worker.colour))
    nothing = "All that was eaten was made again" if formulas else "No reaction took place in these ticks"
    headings = ("Food", "Enzymes", "Products") if net else ("All eaten", "Enzymes", "All made")
    return Sankey(headings, links, "atoms", nothing, least_share=0.03, breadth=1.25).limited(_MOST_NAMED)


def _energy(energy: Table) -> Sankey:
    names = zip(energy["direction"].tolist(), energy["flow"].tolist(), strict=True)
    flows = dict(zip(names, energy["energy"].tolist(), strict=True))
    growth = flows.pop(("out", "stored_at_end")) - flows.pop(("in", "stored_at_start"))
    amounts = {(0, _RESERVES): -growth, (1, _GROWTH): growth}
    for (direction, flow), amount in flows.items():
        key = int(direction == "out"), _ENERGY_NODES.get((direction, flow), _DEAD)
        amounts[key] = amounts.get(key, 0) + amount
    links = [
        Link(column, *((_CELLS, node) if column else (node, _CELLS)), amount, node.colour)
        for (column, node), amount in amounts.items()
        if amount > 0
    ]
    return Sankey(("Energy from", "", "Energy to"), links, "units of energy", "No energy passed in these ticks")


def _leading(amounts: Mapping[Node, float], name: Callable[[Node], str]) -> str:
    """Such as "AB (60%) and A (25%)"."""
    total, largest = sum(amounts.values()), sorted(amounts, key=lambda node: -amounts[node])
    named = [node for place, node in enumerate(largest[:3]) if not place or amounts[node] >= 0.05 * total]
    parts = [f"{name(node)} ({percent(amounts[node] / total)})" for node in named]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _summary(chemistry: Chemistry, diet: Sankey, energy: Sankey) -> str:
    if chemistry.found_nobody:
        return "None of these cells was alive in these ticks."
    whose = chemistry.whose
    who = "The cells" if whose.is_world else capitalised(whose.in_words(chemistry.model))
    if food := diet.amounts(0):
        sentences = [f"{who} ate {_leading(food, lambda node: node.label.replace('Various', 'various'))}."]
    else:
        sentences = [f"{who} used up no molecule."]
    if sources := energy.amounts(0):
        sentences.append(f"The energy came from {_leading(sources, lambda node: node.label.lower())}.")
    return " ".join(sentences)


class MetabolismPanel(SankeyPanel):
    tables = (
        ("metabolism", "Molecules Eaten and Made"),
        ("reactions", "Reactions of Each Enzyme"),
        ("energy", "Energy"),
    )

    def __init__(self, context: Context) -> None:
        recycling = QCheckBox("Recycling")
        super().__init__(context, "metabolism", unmap_button(context), recycling)
        self.recycling = recycling
        recycling.setToolTip(tooltip("Also show the molecules that were both made and eaten, which are usually most."))
        recycling.toggled.connect(self.invalidate)
        self.view.chosen.connect(lambda subject: show_on_map(context.viewport, subject))

    def preparation(self) -> Preparation[Sequence[Sankey]]:
        shows_recycling = self.recycling.isChecked()

        def prepare(chemistry: Chemistry, _: OpenRun) -> tuple[str, Sequence[Sankey]]:
            matter = _matter(chemistry.table("metabolism"), net=not shows_recycling)
            energy = _energy(chemistry.table("energy"))
            return _summary(chemistry, matter, energy), (matter, energy)

        return prepare
