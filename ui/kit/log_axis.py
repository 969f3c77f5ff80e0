"""An axis whose labels stay readable on a logarithmic scale, however much or little it spans."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

_PIXELS_PER_LABEL = 1.3
"""In lines of text."""
_WITHIN_A_DECADE = ((1, 2, 3, 4, 5, 6, 7, 8, 9), (1, 2, 3, 5, 7), (1, 2, 5), (1, 3))


def _evenly_spaced(low: float, high: float, digit: int, power: int) -> list[float]:
    step = digit * 10.0**power
    return [math.log10(count * step) for count in range(math.ceil(10**low / step), math.floor(10**high / step) + 1)]


def log_marks(low: float, high: float, least_gap: float) -> list[float]:
    """As many round numbers as fit between two ends, so far apart. All are given as powers of ten."""
    decades = range(math.floor(low), math.ceil(high) + 1)
    candidates: list[Sequence[float]] = []
    if high - low < 1:
        power = math.floor(math.log10(10**high - 10**low))
        candidates += [_evenly_spaced(low, high, digit, power + shift) for shift in (-1, 0) for digit in (1, 2, 5)]
    candidates += [
        [decade + math.log10(digit) for decade in decades for digit in digits] for digits in _WITHIN_A_DECADE
    ]
    candidates += [[decade for decade in decades if decade % stride == 0] for stride in range(1, len(decades) + 1)]
    in_view = ([mark for mark in marks if low <= mark <= high] for marks in candidates)
    return max((marks for marks in in_view if (np.diff(marks) >= least_gap).all()), key=len, default=[])


class LogAxis(pg.AxisItem):  # type: ignore[misc]
    """On a linear scale it is pyqtgraph's own."""

    labels_resized = Signal()
    room_wanted = 0
    """The width that its title and its logarithmic labels need. pyqtgraph leaves out a label that does not fit."""

    def _metrics(self) -> Any:
        return self.getViewWidget().fontMetrics()

    def logTickValues(self, minVal: float, maxVal: float, size: float, stdTicks: Any) -> list[tuple[Any, list[float]]]:
        if not -300 < minVal < maxVal - 1e-12 < 300:
            return []
        pixels = _PIXELS_PER_LABEL * self._metrics().height()
        return [(None, log_marks(minVal, maxVal, (maxVal - minVal) * pixels / size))]

    def logTickStrings(self, values: Sequence[float], scale: float, spacing: Any) -> list[str]:
        labels = [f"{10**value:,.10g}" if -4 <= value < 7 else f"{10**value:.8g}" for value in values]
        room = max(map(self._metrics().horizontalAdvance, labels), default=0) + 2 * self._metrics().height()
        if room != self.room_wanted:
            self.room_wanted = room
            self.labels_resized.emit()
        return labels
