"""Keeps enough unused records on the device for the feed, without asking at every tick how many are left.

Which tiles are washed, and what they are fed, are independent draws that do not depend on the world's contents. So
Bernstein's inequality bounds what any number of ticks can take: if that is m atoms on average, and one refill brings
at most r, then it is under 1.25 m + 160 r, except with a chance of e⁻⁶⁰. The host counts that much against the queue,
as though nothing came back, and looks only when its count runs out. kernels/microcosm/spares.cl is the other side.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.models.microcosm.landscape_layout import SPARE_ENDS

_TICKS_BETWEEN_LOOKS = 100
_MOST_FOR_LATER_TICKS = 2**23
"""A strong flow through a large world is looked at more often, rather than given more memory than this."""


class Demand(NamedTuple):
    """What the feed of a batch takes."""

    mean_atoms: float
    """In a tick, at the season's height."""
    most_atoms: int
    """In one refill."""


class Pool(Protocol):
    """Where the records come from."""

    @property
    def pool_size(self) -> int: ...

    def claim_records(self, atoms: int) -> int: ...


class Spares:
    """The queue of a batch, which starts empty."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.queue = DeviceArray(self._device, np.uint32, 0)
        self.ends = self._device.upload(np.zeros(1, SPARE_ENDS))
        self._certain = 0
        """The records that are left if the mean demand, with its margin, has been taken and none given back."""

    def provide_for(self, ticks: int, pool: Pool, demand: Demand) -> int:
        """Sets records aside for one tick at least and `ticks` at most, and returns for how many."""
        per_tick, margin = math.ceil(1.25 * demand.mean_atoms), 160 * demand.most_atoms
        if self._certain < per_tick + margin or self.queue.size < pool.pool_size:
            for_later = min(per_tick * _TICKS_BETWEEN_LOOKS, _MOST_FOR_LATER_TICKS)
            self._look(pool, per_tick + margin + for_later // 2, per_tick + margin + for_later)
        provided = min(ticks, (self._certain - margin) // per_tick) if per_tick else ticks
        self._certain -= provided * per_tick
        return provided

    def _look(self, pool: Pool, enough: int, wanted: int) -> None:
        """Counts the queue, and fills it up if it is short. It must have room for every record of the pool."""
        ends = self.ends.read()[0]
        taken, mask = int(ends["taken"]), int(ends["mask"])
        self._certain = (int(ends["given"]) - taken) % 2**32
        if self._certain >= enough and self.queue.size >= pool.pool_size:
            return
        missing = max(0, wanted - self._certain)
        first = pool.claim_records(missing)
        kept = self.queue.read()[(taken + np.arange(self._certain)) & mask]
        records = np.concatenate([kept, np.arange(first, first + missing, dtype=np.uint32)])
        self.queue = DeviceArray(self._device, np.uint32, 1 << pool.pool_size.bit_length())
        self.queue.write(records)
        self.ends.write(np.array([(0, len(records), self.queue.size - 1)], SPARE_ENDS))
        self._certain = len(records)
