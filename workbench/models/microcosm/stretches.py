"""The stretches of a row that have one hold rate and one swing, for kernels/microcosm/quick_holding.cl."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.structs import Struct

STRETCHES_IN_A_ROW = 12
"""Only so many are listed, from the row's start. The rest of the row is read tile by tile."""
STRETCH = Struct("Stretch", [("end", "i4"), ("hold_rate", "i4"), ("enval_swing", "i4")])
"""It begins at the column where the one before it ends. One that is not needed ends at 0."""


def stretches_of(hold_rates: NDArray[Any], swings: NDArray[Any]) -> NDArray[Any]:
    """Takes some whole rows of both planes, and returns STRETCHES_IN_A_ROW for each row."""
    is_last = np.ones(hold_rates.shape, bool)
    is_last[:, :-1] = (hold_rates[:, :-1] != hold_rates[:, 1:]) | (swings[:, :-1] != swings[:, 1:])
    numbers = np.cumsum(is_last, axis=1, dtype=np.int32) - 1
    rows, columns = np.nonzero(is_last & (numbers < STRETCHES_IN_A_ROW))
    stretches = np.zeros((len(hold_rates), STRETCHES_IN_A_ROW), STRETCH)
    places = rows, numbers[rows, columns]
    stretches["end"][places] = columns + 1
    stretches["hold_rate"][places] = hold_rates[rows, columns]
    stretches["enval_swing"][places] = swings[rows, columns]
    return stretches
