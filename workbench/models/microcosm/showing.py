"""The part of the engine that serves the view. It reads only the tiles that are on screen."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from workbench.device.arrays import Argument, DeviceArray
from workbench.models.microcosm import looks, sprites
from workbench.models.microcosm.layers import CHANNELS
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.picture_layout import CLOSE_UP, MARK, RECENT
from workbench.models.microcosm.tables import CELL_FIELDS
from workbench.sdk.columns import NOBODY
from workbench.sdk.figures import Armour
from workbench.sdk.patches import Patch
from workbench.sdk.showing import (
    SPRITE,
    DrawsBodies,
    DrawsSprites,
    KeepsRecentEvents,
    ShowsPatches,
    TracesHeirs,
    Wanted,
)
from workbench.sdk.state import Table, row_count


class MicrocosmShowing(ShowsPatches, DrawsBodies, DrawsSprites, KeepsRecentEvents, TracesHeirs):
    _memory: Memory

    def _sampled(
        self, kernel: str, world: int, patch: Patch, output: str, item: DTypeLike, **more: int
    ) -> NDArray[Any]:
        """Runs one of the kernels in picture.cl that fill an item for each sample."""
        array = DeviceArray(self._memory.device, item, patch.size[0] * patch.size[1])
        arguments: dict[str, Argument] = {"chosen_world": world, **patch.arguments, output: array, **more}
        self._memory.launch_over_items(kernel, array.size, 1, **arguments)
        return array.read().reshape(patch.shape)

    def _plane_at(self, world: int, name: str, patch: Patch) -> NDArray[Any]:
        return patch.read(self._memory.arrays[name], world * self._memory.tiles)

    def channel_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        number = [channel.name for channel in CHANNELS].index(name)
        return self._sampled("sample_channel", world, patch, "values", np.int32, channel=number).view(np.float32)

    def trait_at(self, world: int, name: str, patch: Patch) -> NDArray[np.float32]:
        if name == "age":
            stored = self._memory.tick - self._plane_at(world, "birth_tick", patch)
        else:
            stored = self._plane_at(world, name, patch)
        values: NDArray[np.float32] = stored.astype(np.float32)
        values *= CELL_FIELDS[name].scale if name in CELL_FIELDS else 1
        values[(stored if name == "lineage" else self._plane_at(world, "occupied", patch)) == 0] = np.nan
        return values

    def taxa_at(self, world: int, patch: Patch) -> NDArray[np.int64]:
        return np.where(self._plane_at(world, "occupied", patch), self._plane_at(world, "taxon", patch), NOBODY)

    def sizes_at(self, world: int, patch: Patch) -> NDArray[np.uint8]:
        return self._sampled("sample_sizes", world, patch, "sizes", np.uint8)

    def bodies_at(self, world: int, patch: Patch) -> Armour:
        def extent(name: str) -> NDArray[np.uint8]:
            levels = self._plane_at(world, name, patch).astype(np.float32)
            return np.asarray(np.ceil(255 * levels / (levels + looks.HALF_ARMOUR_LEVEL)), np.uint8)

        return Armour(extent("attack"), extent("defense"))

    def sprites(self, world: int, wanted: Wanted) -> NDArray[Any]:
        patch, width = wanted.patch, self._memory.width
        parts = [np.empty(0, SPRITE)]
        if looks.ORGANELLE_SYMBOLS[0] in wanted.symbols:
            tiles, seen = patch.sites.ravel(), self._close_ups(world, patch)
            parts.append(sprites.organelles(tiles, seen, width))
            if looks.ATOM_SYMBOLS[0] in wanted.symbols:
                parts += [sprites.lying_molecules(tiles, seen, width), sprites.held_molecules(tiles, seen, width)]
        if looks.BIRTH in wanted.symbols:
            parts.append(sprites.births_and_deaths(self._marks(world, patch), patch.world))
        if looks.GAIN in wanted.symbols and wanted.watched is not None:
            parts += self._reaction_on(world, wanted.watched)
        return np.concatenate(parts)

    def _close_ups(self, world: int, patch: Patch) -> NDArray[Any]:
        return self._sampled("look_closely", world, patch, "close_ups", CLOSE_UP).ravel()

    def _marks(self, world: int, patch: Patch) -> NDArray[Any]:
        memory, samples = self._memory, patch.size[0] * patch.size[1]
        marks, count = DeviceArray(memory.device, MARK, 2 * samples), memory.device.upload(np.zeros(1, np.uint32))
        arguments = {"chosen_world": world, **patch.arguments}
        memory.launch_over_items("list_marks", samples, 1, marks=marks, mark_count=count, **arguments)
        return marks.read(0, int(count.read()[0]))

    def _reaction_on(self, world: int, site: int) -> list[NDArray[Any]]:
        memory, tile = self._memory, np.array([site])
        recent = memory.take(world, "recent", tile)
        if recent["reaction_until"][0] <= memory.tick:
            return []
        y, x = divmod(site, memory.width)
        seen = self._close_ups(world, Patch((memory.width, memory.height), (x, y), (1, 1)))
        return [sprites.reaction(tile, seen, recent, memory.tick, memory.width)]

    def recent_events(self, world: int) -> Table:
        recent = self._memory.read(world, "recent")
        tiles = np.flatnonzero(np.maximum(recent["death_until"], recent["reaction_until"]) > self._memory.tick)
        return {"tile": tiles.astype(np.int32), **{name: recent[name][tiles] for name in RECENT.members}}

    def restore_recent_events(self, world: int, recent: Table) -> None:
        records = np.zeros(row_count(recent), RECENT)
        for name in RECENT.members:
            records[name] = recent[name]
        self._memory.put(world, "recent", recent["tile"], records)

    def name_heirs(self, world: int, tiles: NDArray[Any]) -> None:
        self._memory.write_at(world, "heir", tiles, np.ones(len(tiles), np.uint8))

    def heirs(self, world: int) -> NDArray[np.int64]:
        return self._memory.take(world, "id", np.flatnonzero(self._memory.read(world, "heir")))
