"""Reading a list whose length only the device knows, without one wait for the length and another for the items."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import DeviceArray, Part

_SPARE_ITEMS = 32


class ListReader:
    """Guesses a list's length from its earlier ones. Only a list that has outgrown the guess costs a second read.

    counters, beginning = device.read_together(counter_array.part(), reader.likely_part(array))
    items = reader.completed(beginning, counters["used"][0])
    """

    def __init__(self) -> None:
        self._likely_length = _SPARE_ITEMS

    def likely_part(self, array: DeviceArray, first: int = 0) -> Part:
        """What to read, along with the length, of the list that begins at this item."""
        self._part = array.part(first, min(self._likely_length, array.size - first))
        return self._part

    def completed(self, beginning: NDArray[Any], length: int) -> NDArray[Any]:
        """The whole list, from what was read of its likely part."""
        self._likely_length = max(length * 3 // 2 + _SPARE_ITEMS, self._likely_length * 7 // 8)
        if length <= len(beginning):
            return beginning[:length]
        rest = self._part.array.read(self._part.first + len(beginning), length - len(beginning))
        return np.concatenate([beginning, rest], dtype=beginning.dtype)
