"""Counting what passes between groups of cells, such as meals. kernels/common/flows.cl is its other side.

A *flow* is a row of sums under a key: a kind, a group of cells, and three words that the kind gives meaning to. A
cell's *group* is twice its lineage, plus 1 if it is among the chosen cells. Flows lie outside the state.
"""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Argument, Device, DeviceArray
from workbench.device.structs import Struct, numbered
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.engine import Capability, HasCells
from workbench.sdk.kernel_arguments import Number, Shared

COMMON_KINDS = ("meal", "living")
"""A model's kinds of flow begin with these. A meal is about the prey's group. The living are a stock of cells."""
MEAL, LIVING = range(len(COMMON_KINDS))

_KEY_WORDS = 5
_SUMS = ("count", "energy", "bonus")
FLOW = Struct("Flow", [("key", "u4", _KEY_WORDS), ("first", "u4"), *((name, "i8") for name in _SUMS)])
"""`first` is the first tick that added to it. `bonus` is a second amount of energy, for the kinds that need one."""
_SETTINGS = Struct(
    "FlowSettings", [(name, "u4") for name in ("clade_lineage", "chosen_count", "horizon", "period", "overflowed")]
)
_ARRAYS = (
    Shared("flows", FLOW),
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


def merged(pieces: Iterable[Flows]) -> Flows:
    """One row for each key, in an order that does not depend on the device."""
    flows = np.concatenate([np.empty(0, FLOW), *pieces])
    if not len(flows):
        return flows
    key = flows["key"].astype(np.uint64)
    words = np.stack([key[:, 4], key[:, 2] << 32 | key[:, 3], key[:, 0] << 32 | key[:, 1]])
    order = np.lexsort(words)
    starts = np.append(0, 1 + np.flatnonzero(np.diff(words[:, order]).any(axis=0)))
    distinct = flows[order[starts]]
    distinct["first"] = np.minimum.reduceat(flows["first"][order], starts)
    for name in _SUMS:
        distinct[name] = np.add.reduceat(flows[name][order], starts)
    return np.asarray(distinct)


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

    def __init__(self, worlds: DeviceWorlds, chosen: Chosen, room: int, period: int) -> None:
        """`room` is the rows of the table, a power of two. `period` is described with `forget_until`."""
        assert worlds.count == 1, "flows are counted in the one world of a run"
        device = worlds.device
        self._settings = np.zeros(1, _SETTINGS)
        self._settings["clade_lineage"] = chosen.clade_lineage
        self._settings["chosen_count"] = len(chosen.ids)
        self._settings["period"] = period
        in_clade = np.zeros(worlds.width * worlds.height if chosen.clade_lineage else 0, np.uint8)
        in_clade[chosen.clade_tiles] = 1
        self._arrays = {
            "flow_settings": device.upload(self._settings),
            "chosen_ids": device.upload(np.sort(chosen.ids)),
            "in_clade": device.upload(in_clade),
        }
        self._worlds = worlds
        self.resize(room)

    @property
    def room(self) -> int:
        """The rows of the table."""
        return self._arrays["flows"].size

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
        table, settings = self._arrays["flows"].read(), self._arrays["flow_settings"].read()
        if settings["overflowed"][0]:
            raise TableFullError
        self._arrays["flows"].clear()
        flows: Flows = table[table["key"][:, 0] != 0]
        flows["key"] -= 1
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
    def count_formula(self, formula: str, sites: NDArray[Any], *, held: bool) -> NDArray[np.float32]:
        """The molecules that lie on each of these sites; or those `held` by its cell, with NaN where it has none."""
