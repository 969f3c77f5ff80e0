"""Who eats whom, and who lives on molecules that another made. A click on a lineage selects it on the map."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.figures import hex_colour
from workbench.runs.chemistry import Chemistry
from workbench.sdk.declarations import Noun, layer_named
from workbench.sdk.state import Table, select_rows

from ..kit.plots import legible
from ..kit.sankey import Link, Node, Sankey, others_node, percent
from ..kit.widgets import capitalised
from ..session.open_run import OpenRun
from ..view.colours import category_colour
from .chemistry_panel import Preparation
from .declarations import Context
from .sankey_panel import SankeyPanel
from .unmapping import unmap_button

_MOST_NAMED = 30
"""Plants can have thousands of clans. The rest are joined before anything is drawn."""
_LIGHTEST = 185
"""A paler ribbon would vanish on white."""


class _Groups:
    """Names and colours the groups of cells in the tables. A group is twice a lineage, plus 1 for its chosen part."""

    def __init__(self, chemistry: Chemistry, open_run: OpenRun) -> None:
        cells = chemistry.model.cells
        assert cells is not None
        self._chemistry, self._cells = chemistry, cells
        self._kinship = layer_named("trait", open_run.run.traits, cells.lineage.trait)
        living = chemistry.table("living")
        self._living = dict(zip(self.of(living, "lineage").tolist(), living["cells"].tolist(), strict=True))

    @staticmethod
    def of(table: Table, role: str) -> NDArray[np.int64]:
        return np.asarray(2 * table[role] + table.get(f"{role}_chosen", 0))

    def are_asked_about(self, table: Table, role: str) -> NDArray[np.bool_]:
        whose, groups = self._chemistry.whose, self.of(table, role)
        if whose.is_chosen:
            return np.asarray(groups % 2 == 1)
        return np.asarray(groups // 2 == whose.lineage) if whose.lineage else np.full(len(groups), True)

    def name(self, group: int) -> str:
        whose, lineage = self._chemistry.whose, f"{self._cells.lineage.noun.one} {group // 2}"
        if group % 2:
            return f"selected of {lineage}" if whose.clade is None else f"clade {whose.clade}"
        return f"rest of {lineage}" if group + 1 in self._living else lineage

    def _is_the_subject(self, group: int) -> bool:
        """Whether it is the one lineage or clade that is asked about."""
        whose = self._chemistry.whose
        return group // 2 == whose.lineage or (whose.clade is not None and group % 2 == 1)

    def node(self, group: int) -> Node:
        alive = self._cells.noun.counted(self._living.get(group, 0))
        tip = f"It has {alive} at tick {self._chemistry.end:,}. Click to select its {self._cells.lineage.noun.one}."
        colour = legible(hex_colour(category_colour(self._kinship, group // 2)), _LIGHTEST).name()
        return Node(capitalised(self.name(group)), colour, group // 2, tip, comes_first=self._is_the_subject(group))

    def _nodes(self, groups: NDArray[np.int64], amounts: NDArray[Any]) -> tuple[list[Node], NDArray[Any]]:
        """The largest groups' nodes and one for the rest, and the place among these of each row."""
        distinct, places = np.unique(groups, return_inverse=True)
        is_another = np.array([not self._is_the_subject(group) for group in distinct.tolist()], bool)
        order = np.lexsort((-np.bincount(places, amounts), is_another))
        named = len(order) if len(order) <= _MOST_NAMED + 1 else _MOST_NAMED
        nodes = [*map(self.node, distinct[order[:named]].tolist()), others_node(len(order) - named)]
        return nodes, np.minimum(np.argsort(order), named)[places]

    def links(self, table: Table, source: str, target: str, amount: str) -> list[Link]:
        """Each has the colour of the group that is eaten."""
        sources, from_places = self._nodes(self.of(table, source), table[amount])
        targets, to_places = self._nodes(self.of(table, target), table[amount])
        sums = np.zeros((len(sources), len(targets)))
        np.add.at(sums, (from_places, to_places), table[amount])
        return [
            Link(0, sources[one], targets[other], float(sums[one, other]), sources[one].colour)
            for one, other in np.argwhere(sums).tolist()
        ]


def _meals(chemistry: Chemistry, groups: _Groups) -> tuple[str, Sankey]:
    web, noun = chemistry.table("food_web"), chemistry.model.cell_noun
    eaten, lost = (int(web["meals"][groups.are_asked_about(web, role)].sum()) for role in ("predator", "prey"))
    if chemistry.whose.is_world:
        summary = f"Predators ate {noun.counted(eaten)}."
        nothing = f"No {noun.one} was eaten in these ticks"
    else:
        summary = f"{capitalised(chemistry.whose.in_words(chemistry.model))} ate {noun.counted(eaten)}"
        summary += f", and lost {lost:,} to predators."
        nothing = "They caught no prey, and were not eaten"
    if chemistry.whose.lineage and chemistry.whose.lineage not in chemistry.table("living")["lineage"]:
        summary += " It has died out."
    links = groups.links(web, "prey", "predator", "meals")
    return summary, Sankey(("Prey", "Predators"), links, "meals", nothing)


def _cross_feeding(chemistry: Chemistry, groups: _Groups, lineage: Noun) -> tuple[str, Sankey]:
    fed = chemistry.table("cross_feeding")
    is_by_another = (fed["maker"] != 0) & (groups.of(fed, "maker") != groups.of(fed, "eater"))
    eaten = fed["molecules"] * groups.are_asked_about(fed, "eater")
    summary = ""
    if eaten.any():
        others, nobody = (percent(eaten[rows].sum() / eaten.sum()) for rows in (is_by_another, fed["maker"] == 0))
        maker = "others" if chemistry.whose.is_chosen else f"another {lineage.one}"
        summary = f"Of the molecules eaten, {others} were made by {maker}, and {nobody} by no cell in these ticks."
    links = groups.links(select_rows(fed, is_by_another), "maker", "eater", "molecules")
    return summary, Sankey(("Made molecules", "Ate them"), links, "molecules", "None ate what another made")


def _diagrams(chemistry: Chemistry, open_run: OpenRun) -> tuple[str, Sequence[Sankey]]:
    assert chemistry.model.cells is not None
    groups = _Groups(chemistry, open_run)
    halves = [_meals(chemistry, groups)]
    if "cross_feeding" in chemistry.names:
        halves.append(_cross_feeding(chemistry, groups, chemistry.model.cells.lineage.noun))
    return " ".join(summary for summary, _ in halves).strip(), [sankey for _, sankey in halves]


class FoodWebPanel(SankeyPanel):
    tables = (("food_web", "Who Ate Whom"), ("cross_feeding", "Who Ate Whose Molecules"))

    def __init__(self, context: Context) -> None:
        unmap = unmap_button(context)
        super().__init__(context, "food-web", unmap)
        self.unmap = unmap
        self.view.chosen.connect(self._select)

    def preparation(self) -> Preparation[Sequence[Sankey]]:
        return _diagrams

    def _select(self, lineage: int) -> None:
        cells = self.answer.chemistry.model.cells if self.answer else None
        assert cells is not None
        self.session.do(lambda open_run: open_run.selection.select_kin((cells.lineage.trait, lineage)))
