"""Reading and writing only the pixels that an edit concerns."""

from workbench.models.pair_rules.memory import Memory
from workbench.sdk.excerpts import Excerpt
from workbench.sdk.regions import Sites


class PixelsExcerpt(Excerpt):
    """It has only the table `pixels`, as no edit needs another."""

    def __init__(self, memory: Memory, world: int, sites: Sites) -> None:
        self._memory, self._world = memory, world
        self.tiles = sites
        self.tables = {"pixels": {"type": memory.take(world, "pixels", sites)}}

    def write_back(self) -> bool:
        self._memory.put(self._world, "pixels", self.tiles, self.tables["pixels"]["type"])
        return True
