"""Counting what passes between groups of cells, such as meals. kernels/common/flows.cl is its other side.

A *flow* is a row of sums under a key: a kind, a group of cells, and three words that the kind gives meaning to. A
cell's *group* is twice its lineage, plus 1 if it is among the chosen cells. Flows lie outside the state.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import Argument, DeviceArray
from workbench.device.device import Device
from workbench.device.structs import Struct, numbered
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.engine import Capability, HasCells
from workbench.sdk.kernel_arguments import Number, Shared

COMMON_KINDS = ("meal", "living")
"""A model's kinds of flow begin with these. A meal is about the prey's group. The living are a stock of cells."""
MEAL, LIVING = range(len(COMMON_KINDS))
LOG_TICKS = 25

_KEY_WORDS = 5
_NEVER = 0xFFFFFFFF
_SUMS = ("count", "energy", "bonus")
FLOW = Struct("Flow", [("key", "u4", _KEY_WORDS), ("first", "u4"), *((name, "i8") for name in _SUMS)])
"""`first` is the first tick that added to it. `bonus` is a second amount of energy, for the kinds that need one."""
_SETTING_NAMES = ("clade_lineage", "chosen_count", "horizon", "period", "lanes", "lane_room", "overflowed")
_SETTINGS = Struct("FlowSettings", [(name, "u4") for name in _SETTING_NAMES])
_ARRAYS = (
    Shared("flows", FLOW),
    Shared("flow_log", FLOW),
    Shared("flow_settings", _SETTINGS),
    Shared("chosen_ids", "i8", read_only=True),
    Shared("in_clade", "u1"),
)
FLOW_MEMBERS = (Number("flow_room", "uint"), *_ARRAYS)
"""For a `Program` that lists the file `common/flows`. Its kernels read a cell's id as `w->id[tile]`."""

Flows = NDArray[Any]
"""Rows of FLOW."""


def flow_constants(kinds: Sequence[str]) -> dict[str, int]:
    """For a `Program` whose kinds of flow are these, which kernels know as FLOW_MEAL and so on."""
    return {"FLOW_KEY_WORDS": _KEY_WORDS, "MOST_FLOW_PROBES": 64, **numbered(kinds, "FLOW_")}


def not_counting(device: Device) -> dict[str, Argument]:
    """The values of FLOW_MEMBERS while nothing is counted. They take no memory."""
    return {"flow_room": 0, **{array.name: DeviceArray(device, array.dtype, 0) for array in _ARRAYS}}


def _packed(keys: NDArray[Any]) -> NDArray[np.uint64]:
    """Rows of numbers that sort as the keys do. Most of a key's bits are 0, so one row is usually enough."""
    words, free_bits = [np.zeros(len(keys), np.uint64)], 64
    for column in np.ascontiguousarray(keys.T):
        for half in (column >> 16, column & 0xFFFF):
            bits = int(half.max(initial=0)).bit_length()
            if bits > free_bits:
                words.append(np.zeros(len(keys), np.uint64))
                free_bits = 64
            if bits:
                words[-1] = words[-1] << np.uint64(bits) | half
                free_bits -= bits
    return np.stack(words)


def distinct_keys(keys: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Each of the keys once, in rising order; and the place among these of each that was given."""
    words = _packed(keys)
    order = np.argsort(words[0]) if len(words) == 1 else np.lexsort(words[::-1])
    is_new = np.ones(len(keys), bool)
    is_new[1:] = np.diff(words[:, order]).any(axis=0)
    places = np.empty(len(keys), np.intp)
    places[order] = np.cumsum(is_new) - 1
    return keys[order[is_new]], places


def summed_at(keys: NDArray[Any], places: NDArray[np.intp], flows: Flows) -> Flows:
    """A row for each key, with the sums of the flows that have its place."""
    sums = np.zeros(len(keys), FLOW)
    sums["key"], sums["first"] = keys, _NEVER
    np.minimum.at(sums["first"], places, flows["first"])
    for name in _SUMS:
        np.add.at(sums[name], places, flows[name])
    return sums


def merged(flows: Flows) -> Flows:
    """One row for each key, in an order that does not depend on the device."""
    return summed_at(*distinct_keys(flows["key"]), flows)


def joined(pieces: Iterable[Flows]) -> Flows:
    """All their rows. NumPy would copy records field by field, which takes far longer than as plain bytes."""
    return np.concatenate([np.empty(0, np.uint8), *(piece.view(np.uint8) for piece in pieces)]).view(FLOW)


class TableFullError(Exception):
    """Some flow found no room on the device, so the sums are incomplete, and must be counted again."""


@dataclass(frozen=True, eq=False)
class Chosen:
    """The cells that are counted apart from the rest of their lineages. By default there are none."""

    ids: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """Single cells, which need not be alive yet."""
    clade_tiles: NDArray[Any] = field(default_factory=lambda: np.empty(0, np.int32))
    """Where the cells of a clade now stand. Their descendants belong to it too."""
    clade_lineage: int = 0
    """The lineage that the clade lies in."""


class FlowCounter:
    """The arrays in which one world's flows are counted. They outlast the `DeviceWorlds` that they are bound to."""

    def __init__(self, worlds: DeviceWorlds, chosen: Chosen, room: int, period: int, log_room: int = 0) -> None:
        """`room` is the rows of the table, a power of two. `period` is described with `forget_until`.

        A model with many flows in every tick is quicker on a CPU if it gives `log_room` for those of LOG_TICKS.
        """
        assert worlds.count == 1, "flows are counted in the one world of a run"
        device = worlds.device
        self._settings = np.zeros(1, _SETTINGS)
        self._settings["clade_lineage"] = chosen.clade_lineage
        self._settings["chosen_count"] = len(chosen.ids)
        self._settings["period"] = period
        self._lanes = device.handle.max_compute_units if log_room and device.schedule.span > 1 else 0
        lane_room = 2 + log_room // max(1, self._lanes)
        self._settings["lanes"], self._settings["lane_room"] = self._lanes, lane_room
        log = DeviceArray(device, FLOW, self._lanes * lane_room)
        log.clear()
        in_clade = np.zeros(worlds.width * worlds.height if chosen.clade_lineage else 0, np.uint8)
        in_clade[chosen.clade_tiles] = 1
        self._arrays = {
            "flow_log": log,
            "flow_settings": device.upload(self._settings),
            "chosen_ids": device.upload(np.sort(chosen.ids)),
            "in_clade": device.upload(in_clade),
        }
        self._worlds = worlds
        self._stock_room = room
        self.resize(room)

    @property
    def room(self) -> int:
        """The rows of the table."""
        return self._arrays["flows"].size

    @property
    def has_log(self) -> bool:
        """If so, call `empty_log` every LOG_TICKS. That only saves time: a log that is full loses nothing."""
        return bool(self._lanes)

    def empty_log(self) -> None:
        """Adds the flows in the log to the table, without waiting."""
        self._worlds.launch_over_items("empty_flow_log", self._lanes)

    def bind(self, worlds: DeviceWorlds) -> None:
        """Makes the kernels of these worlds count here. Call it whenever an engine lays its world out afresh."""
        self._worlds = worlds
        worlds.set(flow_room=self.room, **self._arrays)

    def resize(self, room: int) -> None:
        """Replaces the table, which must have been taken, with an empty one."""
        device = self._worlds.device
        device.require_memory("the table of flows", [room * FLOW.dtype.itemsize])
        self._arrays["flows"] = DeviceArray(device, FLOW, room)
        self._arrays["flows"].clear()
        self._arrays["flow_settings"].write(self._settings)
        self.bind(self._worlds)

    def forget_until(self, tick: int) -> None:
        """What was made in this tick or earlier has no maker from now on.

        With a `period`, a flow that names a maker also names the multiple of the period after which the thing was
        made. So the flows of a span that begins at a later multiple can be had without counting again.
        """
        self._settings["horizon"] = tick
        self._arrays["flow_settings"].write(self._settings)

    def take(self) -> Flows:
        """Empties the table, and gives what it held. Raises TableFullError, after which it must be resized."""
        if self.has_log:
            self.empty_log()
        return self._emptied()

    def take_stocks(self, count_stocks: Callable[[], None]) -> Flows:
        """What that function counts, in a table of its own, which is smaller and so quicker. Call `take` first."""
        table = self._arrays["flows"]
        try:
            while True:
                self.resize(self._stock_room)
                count_stocks()
                with suppress(TableFullError):
                    return self._emptied()
                self._stock_room *= 4
        finally:
            self._arrays["flows"] = table
            self.bind(self._worlds)

    def _emptied(self) -> Flows:
        parts = (self._arrays[name].part() for name in ("flows", "flow_settings"))
        table, settings = self._worlds.device.read_together(*parts)
        if settings["overflowed"][0]:
            raise TableFullError
        self._arrays["flows"].clear()
        flows: Flows = np.compress(table["key"][:, 0] != 0, table)
        flows["key"] -= 1
        flows["first"] = ~flows["first"]
        return flows


class CountsFlows(HasCells):
    """It can count who eats whom, and whatever else the model's `flow_tables` are made from."""

    lacking = "this model has no chemistry or food web"

    @abstractmethod
    def start_counting(self, chosen: Chosen, room: int, period: int) -> FlowCounter:
        """Counts from now on, in place of any earlier counter. The arguments are those of FlowCounter."""

    @abstractmethod
    def stop_counting(self) -> None:
        """After this, counting costs neither time nor memory."""

    @abstractmethod
    def count_stocks(self) -> None:
        """Adds what there is now, such as the living cells, to the counter's table."""


class HasFormulas(Capability):
    """Its one world has molecules that a formula names."""

    lacking = "this model has no molecules with formulas"

    @abstractmethod
    def count_enzyme(self, enzyme_type: str, specificity: str, sites: NDArray[Any]) -> NDArray[np.float32]:
        """For each site, how many enzymes of this class and specificity its cell has, with NaN where there is none."""

    @abstractmethod
    def count_formula(self, formula: str, sites: NDArray[Any], *, held: bool) -> NDArray[np.float32]:
        """The molecules that lie on each of these sites; or those `held` by its cell, with NaN where it has none."""
