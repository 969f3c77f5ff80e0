"""Reading and writing only the tiles that an edit concerns."""

from workbench.models.morphogenesis.memory import Memory
from workbench.sdk.excerpts import Excerpt
from workbench.sdk.regions import Sites


class OrganismExcerpt(Excerpt):
    def __init__(self, memory: Memory, world: int, sites: Sites) -> None:
        self._memory, self._world = memory, world
        self.tiles = sites
        self.tables = memory.tables_on(world, sites)
        self._totals = {name: column.copy() for name, column in self.tables["totals"].items()}

    def write_back(self) -> bool:
        self._memory.replace_cells(self._world, self.tiles, self.tables)
        totals = self.tables["totals"]
        self._memory.totals.add(self._world, {name: totals[name] - before for name, before in self._totals.items()})
        return True
