"""Births, deaths and watched cells' reactions, on their way from the device."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import DeviceArray
from workbench.errors import InputError
from workbench.models.columns import NOBODY, TILE
from workbench.models.genealogy import Origins
from workbench.models.microcosm import layout
from workbench.models.microcosm.columns import CELL_FIELDS, ENZYME_FIELDS, ENZYME_SLOTS
from workbench.models.microcosm.memory import Memory
from workbench.models.quantities import Choice, Real, Whole, by_name
from workbench.models.state import LAST_TICK, Columns, Table

_HEADER = (
    Whole("world", None, "The world's place in its batch.", 0, 2**32),
    Whole("tick", None, "The tick in which it happened.", 0, LAST_TICK),
    TILE,
    Whole("cell", None, "The cell's id.", *CELL_FIELDS["id"].stored_range),
)
EVENTS: dict[str, Columns] = {
    "lives": by_name(
        *_HEADER,
        Choice("kind", None, "A birth, or the cause of a death.", layout.LIFE_EVENT_KINDS),
        Whole("other", None, "The id of the parent or the predator, or −1.", NOBODY, 2**56),
        Whole("enzymes_passed", None, "A bit for each of the prey's enzymes that the predator took.", 0, 1023),
    ),
    "reactions": by_name(
        *_HEADER,
        Whole("slot", None, "The enzyme's place in the genome.", 0, ENZYME_SLOTS - 1),
        ENZYME_FIELDS["enzyme_type"],
        Real("energy", None, "The change of the cell's energy.", -1e9, 1e9),
        Real("enval", None, "The change of the field's sum.", -1e9, 1e9),
        Whole("substrates", None, "Atoms A to F of each of three molecules; zeros for none.", 0, 65_535),
        Whole("products", None, "Atoms A to F of each of two molecules; zeros for none.", 0, 65_535),
    ),
}

_AMPLE_TICKS, _AMPLE_BYTES = 200, 2**27
"""A buffer lasts this long or is this large, unless one tick needs more. A CPU spends only the part that is used."""


class EventCollector:
    """Sizes the device's buffers for the worst that some ticks could report, and empties them that often."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._desk = np.zeros(1, layout.EVENT_DESK)
        self._lives: list[NDArray[Any]] = []
        self._reactions: list[NDArray[Any]] = []
        self.origins = Origins()
        self.safe_ticks = LAST_TICK
        """How many ticks may run between calls of `collect`."""

    def listen(self, *, lives: bool, watched: Sequence[int]) -> None:
        if len(watched) > layout.MOST_WATCHED:
            raise InputError(f"at most {layout.MOST_WATCHED} cells can be watched at once")
        self._desk["recording"], self._desk["watching"] = lives, len(watched)
        self._desk["watched"][0, : len(watched)] = watched
        self._size_buffers()

    def trace(self) -> None:
        self._desk["tracing"] = True
        self._size_buffers()

    def _size_buffers(self) -> None:
        memory, desk = self._memory, self._desk[0]
        # In one tick, at most half the tiles see a birth, and each at most one death.
        births_and_deaths, watched = memory.tiles * 3 // 2, int(desk["watching"])
        most_in_a_tick = {
            "life_events": births_and_deaths if desk["recording"] else watched,
            "reaction_events": watched * ENZYME_SLOTS,
            "origins": births_and_deaths * int(desk["tracing"]),
        }
        self.safe_ticks = LAST_TICK
        for name, most in most_in_a_tick.items():
            buffer, most = getattr(memory, name), most * memory.worlds
            size = max(most, min(_AMPLE_TICKS * most, _AMPLE_BYTES // buffer.dtype.itemsize))
            if size != buffer.size:
                setattr(memory, name, DeviceArray(memory.device, buffer.dtype, size))
            self.safe_ticks = min(self.safe_ticks, size // most if most else LAST_TICK)
        memory.desk.write(self._desk)

    def collect(self) -> None:
        if self.safe_ticks == LAST_TICK:
            return
        memory = self._memory
        desk = memory.desk.read()[0]
        if desk["life_events"]:
            self._lives.append(memory.life_events.read(0, int(desk["life_events"])))
        if desk["reaction_events"]:
            self._reactions.append(memory.reaction_events.read(0, int(desk["reaction_events"])))
        if desk["origins"]:
            self.origins.add(memory.origins.read(0, int(desk["origins"])))
        if desk != self._desk[0]:
            memory.desk.write(self._desk)

    def take(self) -> dict[str, Table]:
        lives = _in_order(self._lives, layout.LIFE_EVENT, "kind")
        reactions = _in_order(self._reactions, layout.REACTION_EVENT, "slot")
        self._lives, self._reactions = [], []
        return {
            "lives": {name: lives[name] for name in EVENTS["lives"]},
            "reactions": {name: reactions[name] for name in EVENTS["reactions"]},
        }


def _in_order(pieces: list[NDArray[Any]], dtype: np.dtype[Any], within_tile: str) -> NDArray[Any]:
    events = np.concatenate([np.empty(0, dtype), *pieces])
    return events[np.lexsort([events[key] for key in (within_tile, "tile", "tick", "world")])]
