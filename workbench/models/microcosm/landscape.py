"""The walls, flow, feed and held enval of a batch's worlds.

No tick changes them, so the host keeps what was painted, as it keeps the parameters. The device gets planes in which
the two are merged, and gets them only once some world needs them.
"""

from collections.abc import Container, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import Argument, DeviceArray
from workbench.errors import DeviceError, DeviceLostError, InputError
from workbench.models.microcosm import landscape_layout as layout
from workbench.models.microcosm import walls
from workbench.models.microcosm.feeds import (
    MOST_FEED_KINDS,
    Feed,
)
from workbench.models.microcosm.landscape_tables import (
    MOST_FEEDS,
    PAINTED,
    feeds_in,
    feeds_table,
    table_in,
)
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.spares import Demand
from workbench.models.microcosm.stretches import STRETCH, STRETCHES_IN_A_ROW, stretches_of
from workbench.models.microcosm.terrain import RATES, Terrain, Usual, among
from workbench.sdk.fields import Values
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, Table, joined, row_count, select_rows, sorted_by


class Needs(NamedTuple):
    """What a tick must do for a whole batch."""

    any_hold: bool
    top_flow_rate: int
    demand: Demand


class Landscape:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.terrains: dict[int, Terrain] = {}
        self._known_needs: Needs | None = None

    def load(self, world: int, state: State) -> None:
        painted = {name: table_in(state.tables, name) for name in PAINTED}
        painted = {name: {key: column.copy() for key, column in table.items()} for name, table in painted.items()}
        feeds = feeds_in(table_in(state.tables, "feeds"))
        terrain = Terrain(self._memory.tiles, Usual.of(state.parameters), painted, feeds)
        self._adopt(world, terrain, None, terrain.walls)

    def configure(self, world: int, parameters: Values) -> None:
        old, usual = self.terrains[world], Usual.of(parameters)
        if usual != old.usual:
            self._adopt(world, Terrain(old.tiles, usual, old.painted, old.painted_feeds), None, old.walls[:0])

    def tables(self, world: int) -> dict[str, Table]:
        terrain = self.terrains[world]
        tables = {**terrain.painted, "feeds": feeds_table(terrain.painted_feeds)}
        return {
            name: {key: column.copy() for key, column in table.items()}
            for name, table in tables.items()
            if row_count(table)
        }

    def is_wall(self, world: int, tiles: Sites) -> NDArray[np.bool_]:
        return among(tiles, self.terrains[world].walls)

    # Painting

    def paint(self, world: int, name: str, sites: Sites, **columns: Any) -> None:
        """Gives these sites rows of one of the PAINTED tables, with these stored values."""
        self._repaint(world, name, sites, columns, self.terrains[world].painted_feeds)

    def erase(self, world: int, name: str, sites: Sites) -> None:
        self._repaint(world, name, sites, None, self.terrains[world].painted_feeds)

    def paint_feed(self, world: int, sites: Sites, feed: Feed | None, strength: Any) -> None:
        """None stands for the feed of the parameters."""
        terrain = self.terrains[world]
        if not feed:
            self.paint(world, "feed_tiles", sites, feed=0, feed_strength=strength if feed is None else 0)
            return
        old = terrain.painted["feed_tiles"]
        kept = set(np.unique(old["feed"][~among(old["tile"], sites)]).tolist())
        same = [number for number, other in terrain.painted_feeds.items() if other == feed]
        free = [number for number in range(1, MOST_FEEDS + 1) if number not in kept]
        if not same and not free:
            raise InputError(f"a world can be painted with at most {MOST_FEEDS} different feeds at once")
        number = (same or free)[0]
        columns = {"feed": number, "feed_strength": strength}
        self._repaint(world, "feed_tiles", sites, columns, {**terrain.painted_feeds, number: feed})

    def _repaint(
        self, world: int, name: str, sites: Sites, columns: Mapping[str, Any] | None, feeds: Mapping[int, Feed]
    ) -> None:
        old = self.terrains[world]
        table = select_rows(old.painted[name], ~among(old.painted[name]["tile"], sites))
        if columns is not None:
            rows = {column: np.broadcast_to(values, len(sites)) for column, values in columns.items()}
            table = sorted_by(joined(table, {"tile": sites, **rows}), "tile")
        if name == "feed_tiles":
            feeds = {number: feeds[number] for number in np.unique(table["feed"]).tolist() if number}
        terrain = Terrain(old.tiles, old.usual, {**old.painted, name: table}, feeds)
        if name == "walls":
            self._adopt(world, terrain, sites, sites, RATES)
        else:
            self._adopt(world, terrain, sites, sites[:0], PAINTED[name])

    # The device

    def _adopt(
        self,
        world: int,
        terrain: Terrain,
        changed: Sites | None,
        changed_walls: Sites,
        planes: Container[str] = layout.GROUND,
    ) -> None:
        """`changed` are the tiles on which these `planes` of the ground may differ from before, or None for all."""
        memory = self._memory
        needs_ground = not memory.numbers["has_ground"] and (terrain.top_flow_rate or terrain.holds)
        if len(terrain.walls) and not memory.numbers["has_walls"]:
            self._make_reach()
        if needs_ground:
            self._make_ground()
        self.terrains[world] = terrain
        self._known_needs = None
        if len(changed_walls) and memory.numbers["has_walls"]:
            near = walls.tiles_near(changed_walls, memory.width, memory.height)
            reach = walls.reach_of(near, terrain.walls, memory.width, memory.height)
            memory.put(world, "reach", near, reach)
            memory.put(world, "clearance", near, walls.clearance_of(reach))
        if needs_ground:
            for other in self.terrains:
                self._send_ground(other, None, layout.GROUND)
        elif memory.numbers["has_ground"]:
            self._send_ground(world, changed, planes)

    def _require_room(self, what: str, *tile_bytes: int) -> None:
        """For arrays that have so many bytes for each tile."""
        memory = self._memory
        array_bytes = [memory.count * memory.tiles * one for one in tile_bytes]
        memory.device.require_memory(f"{what} a {memory.width} × {memory.height} world", array_bytes)

    def _make_reach(self) -> None:
        memory = self._memory
        self._require_room("building walls in", 4, 1)
        reach = np.full(memory.count * memory.tiles, walls.ALL_PLACES, np.uint32)
        clearance = np.full(len(reach), walls.FAR_FROM_WALLS, np.uint8)
        memory.set(has_walls=1, reach=memory.device.upload(reach), clearance=memory.device.upload(clearance))

    def _make_ground(self) -> None:
        memory = self._memory
        self._require_room("a landscape for", 4 * len(layout.GROUND))
        ground = DeviceArray(memory.device, np.int32, memory.count * len(layout.GROUND) * memory.tiles)
        feeds = DeviceArray(memory.device, layout.FEED_ITEM, memory.count * layout.FEED_SLOTS * (MOST_FEED_KINDS + 1))
        stretches = DeviceArray(memory.device, STRETCH, memory.count * memory.height * STRETCHES_IN_A_ROW)
        memory.set(has_ground=1, ground=ground, feeds=feeds, stretches=stretches)

    def _send_ground(self, world: int, tiles: Sites | None, planes: Container[str]) -> None:
        memory, terrain = self._memory, self.terrains[world]
        for plane, name in enumerate(layout.GROUND):
            if name not in planes:
                continue
            first = (world * len(layout.GROUND) + plane) * memory.tiles
            if tiles is None:
                memory.arrays["ground"].write(terrain.values(name, np.arange(memory.tiles, dtype=np.int32)), first)
            else:
                memory.arrays["ground"].put(first + tiles.astype(np.int64), terrain.values(name, tiles))
        if "hold_rate" in planes:
            rows = np.arange(memory.height) if tiles is None else np.flatnonzero(np.bincount(tiles // memory.width))
            self._send_stretches(world, rows)
        items = np.zeros((layout.FEED_SLOTS, MOST_FEED_KINDS + 1), layout.FEED_ITEM)
        for number, feed in terrain.feeds.items():
            for place, one in enumerate(feed):
                items[number, place] = one.atoms, one.bond_multiplier, one.amount
        memory.arrays["feeds"].write(items.ravel(), world * items.size)

    def _send_stretches(self, world: int, rows: NDArray[Any]) -> None:
        memory, terrain = self._memory, self.terrains[world]
        tiles = (rows[:, None] * memory.width + np.arange(memory.width)).astype(np.int32).ravel()
        rates, swings = (terrain.values(name, tiles).reshape(-1, memory.width) for name in ("hold_rate", "enval_swing"))
        places = (world * memory.height + rows[:, None]) * STRETCHES_IN_A_ROW + np.arange(STRETCHES_IN_A_ROW)
        memory.arrays["stretches"].put(places.ravel(), stretches_of(rates, swings).ravel())

    @property
    def _needs(self) -> Needs:
        if self._known_needs is None:
            terrains = self.terrains.values()
            demands = [one.demand for one in terrains]
            self._known_needs = Needs(
                any(one.holds for one in terrains),
                max(one.top_flow_rate for one in terrains),
                Demand(sum(one.mean_atoms for one in demands), max(one.most_atoms for one in demands)),
            )
        return self._known_needs

    @property
    def finishes_ticks(self) -> bool:
        """Whether any world holds enval or has flow."""
        return self._needs.any_hold or self._needs.top_flow_rate > 0

    def provide_for(self, ticks: int) -> int:
        """Readies the feed for one tick at least and `ticks` at most, and returns for how many."""
        needs = self._needs
        memory = self._memory
        try:
            return memory.spares.provide_for(ticks, memory, needs.demand) if needs.top_flow_rate else ticks
        except (InputError, DeviceError) as error:
            # The tick may be half done, so the run must go on from a keyframe, as when a device is lost.
            raise DeviceLostError(f"there is no room for the feed at tick {memory.tick:,}: {error}") from error

    @property
    def arguments(self) -> dict[str, Argument]:
        """What the stage that holds enval and washes tiles out takes. `provide_for` may replace the arrays."""
        needs = self._needs
        spares = self._memory.spares
        return {
            "any_hold": needs.any_hold,
            "top_flow_rate": needs.top_flow_rate,
            "spare_queue": spares.queue,
            "spare_ends": spares.ends,
        }
