"""What an organism's cells can ever come to hold and to be, if nobody makes a new edit.

It errs towards the possible. Whatever the living cells, the starting cells, the palette or a brush has had counts as
present, in any amount and any combination, and so does whatever a gene that might be active then makes.
"""

from collections import Counter
from dataclasses import dataclass, field

from workbench.models.morphogenesis.entries import Action, Cell
from workbench.models.morphogenesis.genome import amounts_of, by_id, genome_of
from workbench.models.morphogenesis.logic import NEIGHBOURS, TYPE, Logic, Ranges, Sense, can_meet
from workbench.models.morphogenesis.parameters import palette_of, starting_cells_of
from workbench.models.morphogenesis.tables import CONCENTRATION
from workbench.sdk.idle_entries import Outlook

_ONLY_ZERO = frozenset({0})


@dataclass
class Prospects:
    """All that cannot be ruled out. Entries are given by their ids."""

    morphogens: set[int] = field(default_factory=set)
    """Those that a cell may hold."""
    types: set[int] = field(default_factory=set)
    """Those that a cell may have."""
    has_neighbours: bool = False
    """Whether there may be more than one cell."""
    genes: set[int] = field(default_factory=set)
    """Those that may be active."""
    actions: set[int] = field(default_factory=set)
    """Those of these genes."""
    added: Counter[int] = field(default_factory=Counter)
    """The most of each morphogen that these actions can add to a cell in one step, as it is stored."""

    def ranges(self, widest: Ranges) -> Ranges:
        """Those of the widest ranges that remain."""
        ranges = dict.fromkeys(widest, _ONLY_ZERO)
        for identity in self.morphogens:
            sense = Sense("morphogen", identity)
            ranges[sense] = widest[sense]
        if self.has_neighbours:
            ranges[NEIGHBOURS] = widest[NEIGHBOURS]
        # A world with no cell at all is waiting for the brush, which may bring any type.
        ranges[TYPE] = frozenset(self.types) or widest[TYPE]
        return ranges

    def allow_cell(self, cell: Cell) -> None:
        self.types.add(cell["type"])
        self.morphogens.update(int(key) for key, value in cell["amounts"].items() if value)

    def allow_action(self, action: Action) -> None:
        """Each counts once, as it runs at most once in a step."""
        if action["id"] in self.actions:
            return
        self.actions.add(action["id"])
        if action["kind"] == "change type":
            self.types.add(action["type"])
        elif action["kind"] == "divide":
            self.has_neighbours = True
        elif action["kind"] == "change morphogens":
            for morphogen, change in amounts_of(action).items():
                self.added[morphogen] += max(0, CONCENTRATION.encode(change))


def _without_genes(outlook: Outlook) -> Prospects:
    genome = genome_of(outlook.parameters)
    statistics = outlook.statistics
    starting_cells = starting_cells_of(outlook.parameters)
    prospects = Prospects(
        morphogens={one["id"] for place, one in enumerate(genome["morphogens"]) if statistics[f"morphogen_{place}"]},
        types={one["id"] for place, one in enumerate(genome["types"]) if statistics[f"type_{place}"]},
        has_neighbours=statistics["population"] != 1 or len(starting_cells) > 1,
    )
    for cell in (*starting_cells, *palette_of(outlook.parameters)):
        prospects.allow_cell(cell)
    for edit in (*outlook.past_edits, *outlook.coming_edits):
        if edit.kind in ("paint_cells", "paint_palette"):
            prospects.has_neighbours = True
        if edit.kind in ("paint_cells", "set_type"):
            prospects.types.add(edit.arguments["type"])
        if edit.kind == "set_morphogen" and edit.arguments["concentration"]:
            prospects.morphogens.add(edit.arguments["morphogen"])
    # An edit may name an entry that has since been deleted.
    prospects.types.intersection_update(by_id(genome["types"]))
    prospects.morphogens.intersection_update(by_id(genome["morphogens"]))
    return prospects


def prospects_of(outlook: Outlook, logic: Logic) -> Prospects:
    """No coming edit may change the genome, the palette or the morphogens' constants."""
    genome = genome_of(outlook.parameters)
    actions = by_id(genome["actions"])
    vanishing = CONCENTRATION.encode(outlook.parameters["diffusion_threshold"])
    lasting = [morphogen["id"] for morphogen in genome["morphogens"] if morphogen["decay"] < 1]
    prospects = _without_genes(outlook)
    waiting = [(gene, logic.active(gene)) for gene in genome["genes"]]
    while True:
        ranges = prospects.ranges(logic.widest)
        woken = [gene for gene, clauses in waiting if can_meet(clauses, ranges)]
        if not woken:
            return prospects
        for gene in woken:
            prospects.genes.add(gene["id"])
            for member in gene["actions"]:
                prospects.allow_action(actions[member])
        # Decay follows the actions, so what does not outlast it is never sensed.
        prospects.morphogens.update(identity for identity in lasting if prospects.added[identity] > vanishing)
        waiting = [(gene, clauses) for gene, clauses in waiting if gene["id"] not in prospects.genes]
