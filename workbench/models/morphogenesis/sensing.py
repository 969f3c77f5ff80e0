"""What living cells sense now, for the view and the inspector. The next step's kernel decides the same."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.morphogenesis.coordinates import axial
from workbench.models.morphogenesis.entries import Gene, Genome, Role, Shown
from workbench.models.morphogenesis.genome import by_id, conditions_of, genome_of, one_is_enough, places_in
from workbench.models.morphogenesis.logic import COMPARE
from workbench.models.morphogenesis.parameters import NONE, view_of
from workbench.models.morphogenesis.tables import CONCENTRATION
from workbench.sdk.fields import Values


@dataclass
class Senses:
    """Of the cells on some tiles. Each result has an item for each. An array is read only if it is needed."""

    parameters: Values
    tick: int
    tiles: NDArray[Any]
    read: Callable[[str], NDArray[Any]]
    """Gives a plane's values on the tiles."""
    read_concentrations: Callable[[], NDArray[np.uint32]]

    @property
    def genome(self) -> Genome:
        return genome_of(self.parameters)

    @cached_property
    def _concentrations(self) -> NDArray[np.uint32]:
        return self.read_concentrations()

    def _stored(self, morphogen: int) -> NDArray[np.uint32]:
        return self._concentrations[:, places_in(self.genome["morphogens"])[morphogen]]

    def _brightness(self, part: Shown) -> NDArray[Any]:
        view = view_of(self.parameters)
        if view[part] == NONE:
            return np.zeros(len(self.tiles), np.int64)
        scale = 255 * view["amplifier"] * CONCENTRATION.scale / self.parameters["max_concentration"]
        return np.asarray(np.minimum(255, self._stored(view[part]) * scale + 0.5).astype(np.int64))

    def is_met(self, identity: int) -> NDArray[np.bool_]:
        """Whether the condition with this id is true."""
        condition = by_id(self.genome["conditions"])[identity]
        if condition["kind"] == "type":
            result = self.read("type") == places_in(self.genome["types"])[condition["type"]]
        elif condition["kind"] == "neighbours":
            result = COMPARE[condition["comparison"]](self.column("neighbours"), condition["neighbours"])
        else:
            threshold = CONCENTRATION.encode(condition["threshold"])
            result = COMPARE[condition["comparison"]](self._stored(condition["morphogen"]), threshold)
        return np.asarray(result != condition["negated"])

    def holds(self, gene: Gene, role: Role) -> NDArray[np.bool_]:
        """Whether the gene's activators, or its inhibitors, take effect. An empty list never does."""
        results = [self.is_met(member) for member in conditions_of(gene, role)]
        if not results:
            return np.zeros(len(self.tiles), bool)
        return np.asarray(np.any(results, axis=0) if one_is_enough(gene, role) else np.all(results, axis=0))

    def column(self, name: str) -> NDArray[Any]:
        """A trait, an axial coordinate or a plane."""
        match name.split("_"):
            case ["q"]:
                values, _ = axial(self.tiles, self.parameters)
            case ["r"]:
                _, values = axial(self.tiles, self.parameters)
            case ["age"]:
                values = self.tick - self.column("birth_tick")
            case ["neighbours"]:
                values = np.bitwise_count(self.read("touching"))
            case ["three", "morphogens"]:
                values = self._brightness("red") << 16 | self._brightness("green") << 8 | self._brightness("blue")
            case ["one", "morphogen"]:
                values = self._brightness("grey") * 0x010101
            case ["morphogen", identity]:
                return CONCENTRATION.decode_array(self._stored(int(identity)))
            case ["condition", identity]:
                values = self.is_met(int(identity))
            case ["gene", identity]:
                gene = by_id(self.genome["genes"])[int(identity)]
                values = self.holds(gene, "activator") & ~self.holds(gene, "inhibitor")
            case _:
                values = self.read(name)
        return np.asarray(values, np.int64)
