"""Makes new entries of a genome, each with the values and the company that it needs in order to do something."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.morphogenesis import designing
from workbench.models.morphogenesis.entries import Genome, ListName
from workbench.models.morphogenesis.genome import by_id, genome_of, names_in
from workbench.models.morphogenesis.naming import free_name, outdated_names, usual_names
from workbench.models.morphogenesis.tables import CONCENTRATION
from workbench.sdk.fields import Values
from workbench.sdk.state import Table

_TYPE_COLOURS = {
    "Blue": "#3b7ddd",
    "Green": "#009e73",
    "Pink": "#f2a0c8",
    "Purple": "#8a4fbf",
    "White": "#eeeeee",
    "Red": "#d7301f",
    "Yellow": "#f0e442",
    "Brown": "#7a4a21",
}
_MORPHOGEN_NAMES = ("Signal", "Scent", "Ink", "Echo", "Glow", "Trace")
"""Words, since "add 100 Signal 2" is hard to read."""
_FADING = "Fade, unless a later gene colours the cell"
_FIGURES = range(1, 7)
_ENOUGH_CELLS = 50
"""A smaller body says little about the concentrations that it will have when it has grown."""
_MIDDLING = (0.35, 0.65)
"""A new threshold leaves a share of the cells above it that lies between these."""


def rounded(value: float, figures: int) -> float:
    """To so many significant figures. It is never so small that it would be refused for rounding to 0."""
    return max(float(f"{value:.{figures}g}"), CONCENTRATION.decode(1))


class Workshop:
    """Gathers the changes of one edit. Each method that makes an entry gives its id."""

    def __init__(self, parameters: Values, read_cells: Callable[[Sequence[str]], Table]) -> None:
        """`read_cells` gives columns of the living cells, by which thresholds are chosen."""
        self.parameters = dict(parameters)
        self.colouring: str | None = None
        """The name of the trait that shows what was made last, unless any will."""
        self._read_cells = read_cells
        self._old_morphogens = by_id(self.genome["morphogens"])

    @property
    def genome(self) -> Genome:
        return genome_of(self.parameters)

    @property
    def ceiling(self) -> float:
        return float(self.parameters["max_concentration"])

    def name_of(self, list_name: ListName, identity: int) -> str:
        return names_in(self.genome, list_name)[identity]

    def _set(self, list_name: ListName, identity: int, values: Values) -> None:
        self.parameters |= designing.with_values(self.parameters, list_name, identity, values)

    def _rename(self, list_name: ListName, identity: int, name: str) -> None:
        self._set(list_name, identity, {"name": free_name(name, names_in(self.genome, list_name).values())})

    def add(self, list_name: ListName, name: str = "", **values: object) -> int:
        """Adds an entry at the end of its list. A condition or an action needs no name."""
        self.parameters |= designing.with_new_entry(self.parameters, list_name, values)
        identity = self.genome[list_name][-1]["id"]
        self._rename(list_name, identity, name or usual_names(self.genome, list_name)[identity])
        return identity

    def change(self, list_name: ListName, identity: int, **values: object) -> None:
        """Gives an entry other values. No condition or action is left with a usual name that has become untrue."""
        old = self.genome
        self._set(list_name, identity, values)
        for named_list in ("conditions", "actions"):
            for outdated, name in outdated_names(old, self.genome, named_list).items():
                self._rename(named_list, outdated, name)

    def held(self, morphogen: int) -> NDArray[Any]:
        """Its concentration in each living cell that has some."""
        if morphogen not in self._old_morphogens:
            return np.zeros(0)
        trait = f"morphogen_{morphogen}"
        concentrations = self._read_cells([trait])[trait]
        return np.asarray(concentrations[concentrations > 0])

    # Morphogens and types

    def morphogen(self) -> int:
        """One that nothing makes yet. At the full rate, diffusion overshoots, and the borders of bands flicker."""
        taken = names_in(self.genome, "morphogens").values()
        name = next((name for name in _MORPHOGEN_NAMES if name not in taken), _MORPHOGEN_NAMES[0])
        return self.add("morphogens", name, diffusion=0.5, decay=0.05)

    def signal(self) -> int:
        """A morphogen with a gene that makes it at the rim, so that it fades towards the middle of the body."""
        morphogen = self.morphogen()
        self.gene_for(self.make(morphogen), self.at_the_rim())
        return morphogen

    def cell_type(self) -> int:
        """One that is named after its colour."""
        types = self.genome["types"]
        taken = {cell_type["name"] for cell_type in types} | {cell_type["colour"] for cell_type in types}
        free = [(name, colour) for name, colour in _TYPE_COLOURS.items() if taken.isdisjoint((name, colour))]
        name, colour = free[0] if free else list(_TYPE_COLOURS.items())[len(types) % len(_TYPE_COLOURS)]
        return self.add("types", name, colour=colour)

    def passing_type(self) -> int:
        """A type that a cell keeps only while a gene gives it.

        A type is otherwise kept and inherited for ever. Every cell is born at the rim, so a gene that colours the
        rim would in time colour the whole body.
        """
        cell_type = self.cell_type()
        plain_type = self.genome["types"][0]["id"]
        if cell_type == plain_type:
            return cell_type
        has_it = self.is_of_type(cell_type)
        fading = next((gene for gene in self.genome["genes"] if gene["name"] == _FADING), None)
        if fading:
            self.change("genes", fading["id"], activators=[*fading["activators"], has_it], any_activator=True)
        else:
            self.add("genes", _FADING, activators=[has_it], actions=[self.become(plain_type)], any_activator=True)
            *others, fading = self.genome["genes"]
            self.parameters |= designing.with_entries(self.parameters, "genes", [fading, *others])
        return cell_type

    # Conditions

    def always(self) -> int:
        return self.add("conditions", kind="neighbours", comparison="below", neighbours=7)

    def at_the_rim(self) -> int:
        return self.add("conditions", kind="neighbours", comparison="below", neighbours=6)

    def enclosed(self) -> int:
        return self.add("conditions", kind="neighbours", comparison="above", neighbours=5)

    def is_of_type(self, cell_type: int) -> int:
        return self.add("conditions", kind="type", type=cell_type)

    def is_strong(self, morphogen: int, threshold: float | None = None) -> int:
        threshold = threshold or self.telling_threshold(morphogen)
        return self.add("conditions", morphogen=morphogen, comparison="above", threshold=threshold)

    def is_weak(self, morphogen: int) -> int:
        threshold = self.telling_threshold(morphogen)
        return self.add("conditions", morphogen=morphogen, comparison="below", threshold=threshold)

    def telling_threshold(self, morphogen: int) -> float:
        """A round number that parts the cells in two. It lies above those in use, so that it marks out a new band."""
        in_use = [
            condition["threshold"]
            for condition in self.genome["conditions"]
            if condition["kind"] == "morphogen" and condition["morphogen"] == morphogen
        ]
        highest = max((threshold for threshold in in_use if threshold < self.ceiling), default=0)
        held = self.held(morphogen)
        if len(held) < _ENOUGH_CELLS:
            return rounded(highest + (self.ceiling - highest) / 5, 2)
        beyond = held[held > highest]
        values = beyond if len(beyond) >= _ENOUGH_CELLS else held
        middle = float(np.median(values))
        for figures in _FIGURES:
            threshold = rounded(middle, figures)
            if _MIDDLING[0] <= (values > threshold).mean() <= _MIDDLING[1]:
                return threshold
        return rounded(middle / 2, 2)  # Most cells hold the very same.

    # Actions

    def divide(self) -> int:
        return self.add("actions", kind="divide")

    def die(self) -> int:
        return self.add("actions", kind="die")

    def become(self, cell_type: int) -> int:
        self.colouring = "type"
        return self.add("actions", kind="change type", type=cell_type)

    def make(self, morphogen: int) -> int:
        return self._on_morphogen("change morphogens", morphogen, self.ceiling)

    def use_up(self, morphogen: int) -> int:
        return self._on_morphogen("change morphogens", morphogen, -self.ceiling)

    def push(self, morphogen: int) -> int:
        return self._on_morphogen("transport", morphogen, 1)

    def _on_morphogen(self, kind: str, morphogen: int, amount: float) -> int:
        self.colouring = f"morphogen_{morphogen}"
        return self.add("actions", kind=kind, amounts={str(morphogen): amount})

    # Genes

    def gene_for(self, action: int, activator: int, name: str = "") -> int:
        """It is named after its action, unless a name is given."""
        return self.add("genes", name or self.name_of("actions", action), activators=[activator], actions=[action])
