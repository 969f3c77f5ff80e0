"""Student's t test of a mean, and Holm's allowance for making many tests."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.05


def two_sided_p(t: float, freedom: int) -> float:
    """With t = √n tan θ the density is cos^(n−1) θ, whose tail a fine sum integrates well."""
    angles = np.linspace(math.atan(abs(t) / math.sqrt(freedom)), math.pi / 2, 4001)
    tail = np.sum(np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)) * (angles[1] - angles[0])
    whole = math.sqrt(math.pi) / 2 * math.exp(math.lgamma(freedom / 2) - math.lgamma((freedom + 1) / 2))
    return min(1.0, float(tail / whole))


def p_of_zero_mean(values: NDArray[Any], *, are_tied: bool = False) -> float:
    """The chance of a mean this far from 0 if the true one is 0. It is NaN for a single value.

    Values that are all alike give t nothing to go by, so they get the p of the sign test. So do values of one sign
    that `are_tied`, as those are that come from the same difference of whole counts.
    """
    count = len(values)
    if count < 2:
        return math.nan
    if np.ptp(values) == 0 or (are_tied and np.ptp(np.sign(values)) == 0):
        return 2.0 ** (1 - count) if values[0] else 1.0
    return two_sided_p(float(values.mean() / values.std(ddof=1)) * math.sqrt(count), count - 1)


def holm(p: NDArray[np.float64]) -> NDArray[np.float64]:
    """Adjusted p: the chance that any true null falls below a level is at most that level, whatever ties the tests."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted
