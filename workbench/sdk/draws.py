"""Random numbers on the host: hashes of seed, edit number, site and purpose, like the kernels'."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.fields import FIXED_BITS, ONE


def hash_text(*parts: str | int) -> int:
    """64 bits from a seed's text and whatever else tells one stream from another."""
    return int.from_bytes(hashlib.sha256("\0".join(map(str, parts)).encode()).digest()[:8], "little")


class Draws:
    """Gives an array of draws, one for each site, per named purpose. Results are in fixed point."""

    def __init__(self, seed: str, edit: int, sites: NDArray[Any]) -> None:
        self._seed, self._edit = seed, edit
        self._counters = sites.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)

    def bits(self, purpose: str) -> NDArray[np.uint64]:
        """SplitMix64, which gives distinct sites distinct values."""
        bits = self._counters + np.uint64(hash_text(self._seed, self._edit, purpose))
        bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
        return np.asarray(bits ^ (bits >> 31), np.uint64)

    def unit(self, purpose: str) -> NDArray[np.int64]:
        """Uniform in [0, 1)."""
        return (self.bits(purpose) >> (64 - FIXED_BITS)).astype(np.int64)

    def between(self, purpose: str, low: int, high: int) -> NDArray[np.int64]:
        """Uniform from `low` up to, but not including, `high`."""
        return low + (((high - low) * self.unit(purpose)) >> FIXED_BITS)

    def gaussian(self, purpose: str) -> NDArray[np.int64]:
        """The sum of twelve uniforms: mean 0 and variance 1."""
        return np.asarray(sum(self.unit(f"{purpose} {term}") for term in range(12)) - 6 * ONE)
