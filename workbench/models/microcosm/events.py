"""Births, deaths and watched cells' reactions, on their way from the device."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.lists import ListReader
from workbench.device.structs import Struct
from workbench.errors import InputError
from workbench.models.microcosm import layout
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.tables import CELL_FIELDS, ENZYME_FIELDS, ENZYME_SLOTS
from workbench.models.microcosm.taxa import GENEALOGY
from workbench.sdk.columns import NOBODY, TILE
from workbench.sdk.fields import Choice, Real, Whole, by_name
from workbench.sdk.genealogy import Origins
from workbench.sdk.state import LAST_TICK, Columns, Table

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

_SMALLEST_BUFFER = 1 << 16
_LONGEST_STRETCH = 200


class Halt(NamedTuple):
    """The launch that ran out of room for new taxa. Those after it did nothing."""

    tick: int
    kernel: int


class EventCollector:
    """Empties the device's buffers, and says how often that must be.

    The buffers of events are sized for the worst that a stretch of ticks could report. That of new taxa is always in
    use, so it is kept small, and the kernels halt if it fills.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._emptied = np.zeros(1, layout.EVENT_COUNTERS)
        """What the device's counters are set to when its buffers have been emptied."""
        self._lives: list[NDArray[Any]] = []
        self._reactions: list[NDArray[Any]] = []
        self.origins = Origins(GENEALOGY)
        self._readers = {name: ListReader() for name in ("life_events", "reaction_events", "origins")}
        self._safe_ticks = self._likely_ticks = LAST_TICK
        self.saturated: set[int] = set()
        """The worlds in which some value had saturated, at the last call of `collect`."""

    @property
    def stretch(self) -> int:
        """How many ticks to run between calls of `collect`."""
        return min(self._safe_ticks, self._likely_ticks)

    def listen(self, *, lives: bool, watched: Sequence[int]) -> None:
        if len(watched) > layout.MOST_WATCHED:
            raise InputError(f"at most {layout.MOST_WATCHED} cells can be watched at once")
        memory = self._memory
        # In one tick, at most half the tiles see a birth, and each at most one death.
        most_lives = memory.count * (memory.tiles * 3 // 2 if lives else len(watched))
        most_reactions = memory.count * len(watched) * ENZYME_SLOTS
        self._safe_ticks = min(
            self._make_room("life_events", most_lives), self._make_room("reaction_events", most_reactions)
        )
        self._emptied["recording"] = lives
        self._emptied["watching"] = len(watched)
        self._emptied["watched"][0, : len(watched)] = watched
        memory.arrays["counters"].write(self._emptied)

    def _make_room(self, name: str, most_per_tick: int) -> int:
        """Sizes a buffer of events, and returns the ticks that cannot overfill it."""
        buffer = self._memory.arrays[name]
        size = max(_SMALLEST_BUFFER, 2 * most_per_tick) if most_per_tick else 0
        if buffer.size != size:
            held = [array.nbytes for array in self._memory.arrays.values()]
            self._memory.device.require_memory("this world with its events", [*held, size * buffer.dtype.itemsize])
            self._memory.set(**{name: DeviceArray(buffer.device, buffer.dtype, size)})
        return size // most_per_tick if most_per_tick else LAST_TICK

    def trace(self) -> None:
        memory = self._memory
        if not memory.arrays["origins"].size:
            room = layout.origin_room(memory.count * memory.tiles)
            memory.set(origins=DeviceArray(memory.device, GENEALOGY.origin, room))
            self._likely_ticks = 1
            self._emptied["origin_room"] = room
            memory.arrays["counters"].write(self._emptied)

    def collect(self, ticks: int = 0) -> Halt | None:
        """Waits for the device, usually with one read. `ticks` were launched since the last call."""
        memory = self._memory
        lists = [reader.likely_part(memory.arrays[name]) for name, reader in self._readers.items()]
        counted, totals, *beginnings = memory.device.read_together(
            memory.arrays["counters"].part(), memory.totals.folded(), *lists
        )
        self.saturated = memory.totals.nonzero_in(totals, "saturations")
        counters = counted[0]
        keepers = self._lives.append, self._reactions.append, self.origins.add
        for (name, reader), beginning, keep in zip(self._readers.items(), beginnings, keepers, strict=True):
            if len(records := reader.completed(beginning, int(counters[name]))):
                keep(records)
        halt = Halt(int(counters["halted_tick"]), int(counters["halted_kernel"])) if counters["halted_tick"] else None
        if halt:
            ticks -= memory.tick - halt.tick
            self._emptied["smoothed_tick"] = halt.tick if layout.TICK_KERNELS[halt.kernel] == "feed_and_smooth" else 0
        if ticks and memory.arrays["origins"].size:
            begun = int(counters["origins"])
            reserved_by_one_tick = int(counters["reserved"]) - begun
            half_filling = ticks * (memory.arrays["origins"].size - reserved_by_one_tick) // (2 * begun + 1)
            self._likely_ticks = max(1, min(half_filling, _LONGEST_STRETCH))
        if counted.tobytes() != self._emptied.tobytes():
            memory.arrays["counters"].write(self._emptied)
        return halt

    def take(self) -> dict[str, Table]:
        lives = _in_order(self._lives, layout.LIFE_EVENT, "kind")
        reactions = _in_order(self._reactions, layout.REACTION_EVENT, "slot")
        self._lives, self._reactions = [], []
        return {
            "lives": {name: lives[name] for name in EVENTS["lives"]},
            "reactions": {name: reactions[name] for name in EVENTS["reactions"]},
        }


def _in_order(pieces: list[NDArray[Any]], record: Struct, within_tile: str) -> NDArray[Any]:
    events = np.concatenate([np.empty(0, record), *pieces])
    return events[np.lexsort([events[key] for key in (within_tile, "tile", "tick", "world")])]
