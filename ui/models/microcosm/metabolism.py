"""What some cells eat and make, by which enzymes, and where their energy comes from and goes."""

from collections.abc import Mapping, Sequence

from workbench.models.microcosm.formulas import atoms_of
from workbench.models.microcosm.looks import ENZYME_COLOURS
from workbench.runs.chemistry import Chemistry
from workbench.sdk.state import Table

from ...docks.declarations import Context
from ...docks.sankey_panel import SankeyPanel
from ...kit.sankey import NEUTRAL, Link, Node, Sankey, percent
from ...kit.widgets import capitalised
from ...session.open_run import OpenRun
from .emblems import emblem_of, with_subscripts
from .mapping import EnzymeColouring, show_on_map, unmap_button

_DOINGS = {
    "anabolase": "It joins molecules made of {}, which stores energy in their bonds.",
    "catabolase": "It splits a molecule made of {}, and gains the energy of its bonds.",
    "transmutase": "It changes one atom of {} into another element.",
}
_ENVAL_COLOUR, _STORE_COLOUR = "#5b97dd", "#b9a15a"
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
    ("out", "maintenance"): Node("Living", NEUTRAL, help="Maintenance, which every cell pays in every tick."),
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
_CELLS = Node("", "#6c737d", help="All that passed through the cells.")


def _formula_node(formula: str) -> Node:
    return Node(with_subscripts(formula), NEUTRAL, formula, "Click to map it.", emblem_of(formula))


def _enzyme_node(enzyme_type: str, specificity: str) -> Node:
    words = f"{_DOINGS[enzyme_type].format(', '.join(specificity))} Click to map the cells that have it."
    return Node(
        f"{enzyme_type} {specificity}", ENZYME_COLOURS[enzyme_type], EnzymeColouring(enzyme_type, specificity), words
    )


def _matter(metabolism: Table) -> Sankey:
    """In atoms, so that as much leaves each enzyme as enters it."""
    enzymes = list(zip(metabolism["enzyme_type"].tolist(), metabolism["specificity"].tolist(), strict=True))
    formulas = metabolism["formula"].tolist()
    enzyme_nodes = {enzyme: _enzyme_node(*enzyme) for enzyme in set(enzymes)}
    formula_nodes = {formula: (_formula_node(formula), sum(atoms_of(formula))) for formula in set(formulas)}
    links = []
    for enzyme, formula, eaten, made in zip(
        enzymes, formulas, metabolism["eaten"].tolist(), metabolism["made"].tolist(), strict=True
    ):
        worker, (molecule, size) = enzyme_nodes[enzyme], formula_nodes[formula]
        if eaten:
            links.append(Link(0, molecule, worker, eaten * size, worker.colour))
        if made:
            links.append(Link(1, worker, molecule, made * size, worker.colour))
    return Sankey(("Eaten", "By enzyme", "Made"), links, "atoms", "No reaction took place in these ticks")


def _energy(energy: Table) -> Sankey:
    flows = dict(
        zip(
            zip(energy["direction"].tolist(), energy["flow"].tolist(), strict=True),
            energy["energy"].tolist(),
            strict=True,
        )
    )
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


def _leading(amounts: Mapping[Node, float], *, lower: bool = False) -> str:
    """Such as "AB (60%) and A (25%)"."""
    total, largest = sum(amounts.values()), sorted(amounts, key=lambda node: -amounts[node])
    named = [node for place, node in enumerate(largest[:3]) if not place or amounts[node] >= 0.05 * total]
    parts = [f"{node.label.lower() if lower else node.label} ({percent(amounts[node] / total)})" for node in named]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _summary(chemistry: Chemistry, matter: Sankey, energy: Sankey) -> str:
    whose = chemistry.whose
    who = "The cells" if whose.is_world else capitalised(whose.in_words(chemistry.model))
    if chemistry.found_nobody:
        return "None of these cells was alive in these ticks."
    sentences = [f"{who} ate mostly {_leading(matter.amounts(0))}." if matter.links else f"{who} ate no molecule."]
    if sources := energy.amounts(0):
        sentences.append(f"The energy came from {_leading(sources, lower=True)}.")
    return " ".join(sentences)


class MetabolismPanel(SankeyPanel):
    tables = (
        ("metabolism", "Molecules Eaten and Made"),
        ("reactions", "Reactions of Each Enzyme"),
        ("energy", "Energy"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context, "metabolism", unmap_button(context))
        self.view.chosen.connect(lambda subject: show_on_map(context.viewport, subject))

    @staticmethod
    def prepare(chemistry: Chemistry, open_run: OpenRun) -> tuple[str, Sequence[Sankey]]:
        matter, energy = _matter(chemistry.table("metabolism")), _energy(chemistry.table("energy"))
        return _summary(chemistry, matter, energy), (matter.limited(_MOST_NAMED), energy)
