"""Means with 95% confidence intervals, from Student's t."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95


@functools.cache
def critical_t(freedom: int) -> float:
    """With t = √n tan θ the density is cos^(n−1) θ, which a fine sum integrates well."""
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 100_001)
    density = np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)
    within = np.append(0, np.cumsum(density)) / density.sum()
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE, within, angles))


def margin_of_ties(mean: Any, step: Any, count: int) -> Any:
    """The half-width for so many values that all agree, which leaves t no spread to go by.

    A share of further values could differ without one having been seen. They are taken to be the opposite of the
    mean, or at least one `step` from it. So the interval leaves out 0 only if the sign test does.
    """
    unseen = 1 - ((1 - CONFIDENCE) / 2) ** (1 / count)
    return unseen * np.maximum(2 * np.abs(mean), step)


@np.errstate(over="ignore", invalid="ignore")  # A measure near the largest double has an endless interval.
def mean_and_margin(values: NDArray[Any]) -> tuple[Any, Any]:
    """Over the first axis: the mean, and the half-width of its interval. What too few values cannot give is NaN."""
    count, blank = len(values), np.full(values.shape[1:], np.nan)[()]
    mean = values.mean(axis=0) if count else blank
    return mean, critical_t(count - 1) * values.std(axis=0, ddof=1) / math.sqrt(count) if count > 1 else blank
