"""The walls, flow, feed and held enval of a batch's worlds.

No tick changes them, so the host keeps what was painted, as it keeps the parameters. The device gets planes in which
the two are merged, and gets them only once some world needs them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import Argument, DeviceArray
from workbench.errors import DeviceError, DeviceLostError, InputError
from workbench.models.microcosm import landscape_layout as layout
from workbench.models.microcosm import walls
from workbench.models.microcosm.feeds import (
    AMOUNT,
    MOST_FEED_KINDS,
    Feed,
    Ingredient,
    mean_atoms,
    most_atoms,
    read_feed,
)
from workbench.models.microcosm.landscape_parameters import usual_hold
from workbench.models.microcosm.landscape_tables import (
    MOST_FEEDS,
    PAINTED,
    feeds_in,
    feeds_table,
    table_in,
)
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.parameters import SOUP
from workbench.models.microcosm.spares import Demand
from workbench.models.microcosm.stretches import STRETCH, STRETCHES_IN_A_ROW, stretches_of
from workbench.models.microcosm.tables import ELEMENTS
from workbench.sdk.fields import ONE, Values
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, Table, joined, row_count, select_rows, sorted_by

_RATES = ("flow_rate", "hold_rate")
_TABLE_OF = {column: name for name, columns in PAINTED.items() for column in columns if column != "tile"}


def _soup(parameters: Values) -> Feed:
    """What a new world's tiles start with."""
    amounts = {kind: AMOUNT.encode(parameters[f"initial_{kind.lower()}"]) for kind in SOUP}
    return tuple(
        Ingredient(amount, tuple(map(kind.count, ELEMENTS)), ONE) for kind, amount in amounts.items() if amount
    )


@dataclass(frozen=True)
class Usual:
    """What the parameters give to a tile that was not painted."""

    ground: Mapping[str, int]
    """As stored, for each plane."""
    feed: Feed
    flow_swing: float

    @staticmethod
    def of(parameters: Values) -> "Usual":
        real = {"flow_rate": parameters["flow_rate"] or 0, "feed_strength": 1, "feed": 0, **usual_hold(parameters)}
        feed = _soup(parameters) if parameters["feed"] is None else read_feed(parameters["feed"])
        return Usual({name: round(value * ONE) for name, value in real.items()}, feed, parameters["flow_swing"] or 0)


@dataclass(frozen=True, eq=False)
class Terrain:
    """One world's landscape. It is replaced, never changed."""

    tiles: int
    usual: Usual
    painted: Mapping[str, Table]
    painted_feeds: Mapping[int, Feed]

    @property
    def walls(self) -> Sites:
        return self.painted["walls"]["tile"]

    @property
    def feeds(self) -> dict[int, Feed]:
        return {0: self.usual.feed, **self.painted_feeds}

    @cached_property
    def top_flow_rate(self) -> int:
        return self._highest("flow_rate")

    @cached_property
    def holds(self) -> bool:
        return self._highest("hold_rate") > 0

    def _highest(self, rate: str) -> int:
        return int(self.painted[_TABLE_OF[rate]][rate].max(initial=self.usual.ground[rate]))

    def values(self, name: str, tiles: Sites) -> NDArray[np.int32]:
        """What one of the ground's planes holds on these tiles."""
        table = self.painted[_TABLE_OF[name]]
        if row_count(table) == self.tiles:
            values: NDArray[np.int32] = table[name][tiles].astype(np.int32)
        else:
            values = np.full(len(tiles), self.usual.ground[name], np.int32)
            is_painted = _among(tiles, table["tile"])
            values[is_painted] = table[name][np.searchsorted(table["tile"], tiles[is_painted])]
        if name in _RATES:
            values[_among(tiles, self.walls)] = 0
        return values

    @cached_property
    def demand(self) -> Demand:
        if not self.top_flow_rate:
            return Demand(0, 0)
        everywhere = np.arange(self.tiles, dtype=np.int32)
        rates, feed_numbers, strengths = (self.values(name, everywhere) for name in layout.GROUND[:3])
        # The kernel may round a rate up.
        peak_rates = np.minimum(rates * (1 + abs(self.usual.flow_swing)) + (rates > 0), ONE) / ONE
        refills = np.bincount(feed_numbers, peak_rates * strengths / ONE, layout.FEED_SLOTS)
        mean = sum(refills[number] * mean_atoms(feed) for number, feed in self.feeds.items())
        return Demand(mean, max(map(most_atoms, self.feeds.values())) * -(-int(strengths.max()) // ONE))


def _among(tiles: Sites, sorted_tiles: Sites) -> NDArray[np.bool_]:
    """As np.isin, but a few tiles take little time however many are painted."""
    if not len(sorted_tiles):
        return np.zeros(len(tiles), bool)
    return np.asarray(sorted_tiles.take(np.searchsorted(sorted_tiles, tiles), mode="clip") == tiles)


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
        return _among(tiles, self.terrains[world].walls)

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
        kept = set(np.unique(old["feed"][~_among(old["tile"], sites)]).tolist())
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
        table = select_rows(old.painted[name], ~_among(old.painted[name]["tile"], sites))
        if columns is not None:
            rows = {column: np.broadcast_to(values, len(sites)) for column, values in columns.items()}
            table = sorted_by(joined(table, {"tile": sites, **rows}), "tile")
        if name == "feed_tiles":
            feeds = {number: feeds[number] for number in np.unique(table["feed"]).tolist() if number}
        terrain = Terrain(old.tiles, old.usual, {**old.painted, name: table}, feeds)
        self._adopt(world, terrain, sites, sites if name == "walls" else sites[:0])

    # The device

    def _adopt(self, world: int, terrain: Terrain, changed: Sites | None, changed_walls: Sites) -> None:
        """`changed` are the tiles whose ground may differ from before, or None for all."""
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
                self._send_ground(other, None)
        elif memory.numbers["has_ground"]:
            self._send_ground(world, changed)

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

    def _send_ground(self, world: int, tiles: Sites | None) -> None:
        memory, terrain = self._memory, self.terrains[world]
        for plane, name in enumerate(layout.GROUND):
            first = (world * len(layout.GROUND) + plane) * memory.tiles
            if tiles is None:
                memory.arrays["ground"].write(terrain.values(name, np.arange(memory.tiles, dtype=np.int32)), first)
            else:
                memory.arrays["ground"].put(first + tiles.astype(np.int64), terrain.values(name, tiles))
        self._send_stretches(world, np.arange(memory.height) if tiles is None else np.unique(tiles // memory.width))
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
