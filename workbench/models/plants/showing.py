"""The part of the engine that serves the view. It reads only the tiles that are on screen."""

import functools
from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.models.plants.looks import SYMBOLS
from workbench.models.plants.memory import Memory
from workbench.models.plants.parameters import UNIT
from workbench.models.plants.tables import CELL_FIELDS, LONE, WALL, WOOD
from workbench.sdk.columns import NOBODY
from workbench.sdk.engine import DrawsFigures, HasCells
from workbench.sdk.figures import Stems
from workbench.sdk.looks import SHAPES
from workbench.sdk.patches import Patch
from workbench.sdk.showing import FULL_SIZE, WALL_SIZE, DrawsBodies, ShowsPatches

# These are indexed by a tile's type, which may also be WALL or EMPTY.
_SHAPES = np.array([*(SHAPES.index(symbol.shape) for symbol in SYMBOLS), 0, 0], np.uint8)
_SIZES = np.array([*(FULL_SIZE for _ in SYMBOLS), WALL_SIZE, 0], np.uint8)


class PlantsShowing(HasCells, ShowsPatches, DrawsBodies, DrawsFigures):
    width: int
    height: int

    @property
    @abstractmethod
    def memory(self) -> Memory: ...

    @property
    @abstractmethod
    def tick(self) -> int: ...

    def _plane_at(self, world: int, patch: Patch, name: str) -> NDArray[Any]:
        return patch.read(self.memory.arrays[name], world * self.width * self.height)

    def channel_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        if name != "poison":
            return np.asarray(self._plane_at(world, patch, name) / (UNIT if name == "charge" else 1), np.float32)
        categories = DeviceArray(self.memory.device, np.uint8, patch.size[0] * patch.size[1])
        arguments = {"chosen_world": world, **patch.arguments}
        self.memory.launch_over_items("sample_poison", categories.size, 1, categories=categories, **arguments)
        return categories.read().reshape(patch.shape).astype(np.float32)

    def trait_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        if name == "organism":  # A plant's base may lie off the screen.
            return patch.of(self.trait_map(world, name))
        read = functools.partial(self._plane_at, world, patch)
        types = read("type")
        if name == "type":
            values = types
        elif name == "age":
            values = self.tick - read("birth_tick").astype(np.int64)
        else:
            values = CELL_FIELDS[name].decode_array(read(name))
        return np.where(types < WALL, values, np.nan).astype(np.float32)

    def taxa_at(self, world: int, patch: Patch) -> NDArray[np.int64]:
        read = functools.partial(self._plane_at, world, patch)
        return np.where(read("type") < WALL, read("genome"), NOBODY)

    def sizes_at(self, world: int, patch: Patch) -> NDArray[np.uint8]:
        return np.asarray(_SIZES[self._plane_at(world, patch, "type")])

    def bodies_at(self, world: int, patch: Patch) -> Stems:
        read = functools.partial(self._plane_at, world, patch)
        types, parents = read("type"), read("parent")
        toward_parent = 1 << parents & 15
        bits = (read("children") | toward_parent | (types == WOOD).view(np.uint8) << 4) * (types < WALL)
        return Stems(bits, _SHAPES[types], np.where(parents == LONE, read("facing"), (parents + 2) % 4))

    def figures(self, world: int) -> Stems:
        return self.bodies_at(world, Patch.whole((self.width, self.height)))
