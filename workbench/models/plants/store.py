"""The genomes of a batch on the device, one in each slot.

They can be most of a world's memory, and a GPU allows one buffer a quarter of its own. So the slots are dealt in turn
to four arrays, as `genome_in` in kernels/plants/world.cl expects.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device

SHELVES = ("shelf_0", "shelf_1", "shelf_2", "shelf_3")
"""The names of the arrays."""


def store_bytes(slots: int, stride: int) -> list[int]:
    return [-(-slots // len(SHELVES)) * stride] * len(SHELVES)


class GenomeStore:
    def __init__(self, device: Device, slots: int, stride: int) -> None:
        """`stride` is the bytes of one slot."""
        self._stride = stride
        sizes = store_bytes(slots, stride)
        self.arrays = {name: DeviceArray(device, np.uint8, size) for name, size in zip(SHELVES, sizes, strict=True)}

    def grow(self, slots: int) -> None:
        """Replaces its `arrays`, and keeps what they held."""
        sizes = store_bytes(slots, self._stride)
        self.arrays = {name: self.arrays[name].grown(size) for name, size in zip(SHELVES, sizes, strict=True)}

    def write(self, first_slot: int, genomes: NDArray[np.uint8]) -> None:
        """Fills neighbouring slots. A genome may be shorter than its slot."""
        for row in range(len(SHELVES)):
            place, shelf = divmod(first_slot + row, len(SHELVES))
            padded = np.pad(genomes[row :: len(SHELVES)], ((0, 0), (0, self._stride - genomes.shape[1])))
            self.arrays[SHELVES[shelf]].write(padded, place * self._stride)

    def take(self, slots: NDArray[Any]) -> NDArray[np.uint8]:
        """The bytes of each of these slots, as a row."""
        genomes = np.empty((len(slots), self._stride), np.uint8)
        places, shelves = np.divmod(slots, len(SHELVES))
        for shelf, array in enumerate(self.arrays.values()):
            rows = array.as_rows(self._stride).take(places[shelves == shelf])
            genomes[shelves == shelf] = rows.view(np.uint8).reshape(-1, self._stride)
        return genomes
