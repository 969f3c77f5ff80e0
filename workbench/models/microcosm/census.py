"""Counts a batch's tiles and cells on the device, and reads only the result. kernels/microcosm/census.cl counts."""

import math
from typing import Any, NamedTuple

import numpy as np

from workbench.device.arrays import DeviceArray
from workbench.device.reducing import RowFolder, ValueCounter, Way
from workbench.models.microcosm import layout
from workbench.models.microcosm.memory import Memory

_USUAL_LANES = 4096
_FEWEST_SPANS_PER_LANE = 16
_MOST_SPANS_PER_LANE = 256
"""A larger world gets more lanes, since one long launch would freeze a desktop."""


class Counted(NamedTuple):
    """Of one world."""

    census: dict[str, Any]
    """By the members of `layout.CENSUS`."""
    totals: dict[str, int]
    lineages_by_size: dict[int, int]
    """How many living lineages have each number of cells."""


def _ways() -> list[Way]:
    """How the lanes' numbers are put together."""
    extremes: dict[str, Way] = {"min": "least", "max": "most"}
    return [
        extremes.get(name.partition("_")[0], "sum")
        for name in layout.CENSUS.members
        for _ in range(math.prod(layout.CENSUS.dtype[name].shape))
    ]


class CensusTaker:
    """Keeps its arrays and kernels from one sample to the next, since making them takes longer than using them."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        spans = memory.tiles / memory.device.schedule.span
        self._lanes = math.ceil(min(spans / _FEWEST_SPANS_PER_LANE, max(_USUAL_LANES, spans / _MOST_SPANS_PER_LANE)))
        self._censuses = DeviceArray(memory.device, layout.CENSUS, memory.count * self._lanes)
        self._folder = RowFolder(self._censuses, memory.count, self._lanes, _ways())
        self._make_room(_highest_lineage(memory.totals.read_all()))

    def _make_room(self, highest_lineage: int) -> None:
        self._room = 1 + highest_lineage
        self._sizes = DeviceArray(self._memory.device, np.uint32, self._memory.count * self._room)
        self._size_counter = ValueCounter(self._sizes, self._memory.count)

    def take(self) -> list[Counted]:
        """It needs one read, unless edits have founded more lineages than it had room for."""
        memory = self._memory
        self._sizes.clear()
        memory.launch_over_items(
            "take_census",
            self._lanes,
            memory.count,
            censuses=self._censuses,
            lanes=self._lanes,
            lineage_sizes=self._sizes,
            lineages=self._room,
        )
        sizes, (censuses, summed) = self._size_counter.count(self._folder.fold(), memory.totals.folded())
        totals = memory.totals.by_name(summed)
        if (highest := _highest_lineage(totals)) >= self._room:
            self._make_room(highest * 5 // 4)
            return self.take()
        return [
            Counted(dict(zip(layout.CENSUS.members, census, strict=True)), own_totals, own_sizes)
            for census, own_totals, own_sizes in zip(censuses.tolist(), totals, sizes, strict=True)
        ]


def _highest_lineage(totals: list[dict[str, int]]) -> int:
    return max(own["lineages_founded"] for own in totals)
