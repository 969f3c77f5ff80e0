"""Whole-array work on a forest that is given as each node's parent, with −1 for a root. Parents come first.

Each function doubles its stride up the tree, so a trunk of a million nodes takes twenty passes.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]


def _strides(parents: Rows) -> Iterator[tuple[Rows, Rows]]:
    """The nodes that have an ancestor 1, 2, 4… steps up, and those ancestors."""
    above = parents.astype(np.intp)
    nodes = np.flatnonzero(above >= 0)
    ancestors = above[nodes]
    while len(nodes):
        yield nodes, ancestors
        above[nodes] = ancestors = above[ancestors]
        going_on = np.flatnonzero(ancestors >= 0)
        nodes, ancestors = nodes[going_on], ancestors[going_on]


def clade_sums(parents: Rows, values: NDArray[Any]) -> NDArray[np.int64]:
    """Over each node and its descendants."""
    sums = values.astype(np.int64)
    for nodes, ancestors in _strides(parents):
        np.add.at(sums, ancestors, sums[nodes])
    return sums


def path_sums(parents: Rows, values: NDArray[Any]) -> NDArray[np.int64]:
    """Over each node and its ancestors."""
    sums = values.astype(np.int64)
    for nodes, ancestors in _strides(parents):
        sums[nodes] += sums[ancestors]
    return sums


def nearest(parents: Rows, chosen: NDArray[np.bool_]) -> Rows:
    """For each node, itself if it is chosen, or else its nearest chosen ancestor, or else −1."""
    found = np.append(np.where(chosen, np.arange(len(parents)), parents), -1)
    while not np.array_equal(further := found[found], found):
        found = further
    return found[:-1]


def preorder(parents: Rows) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each node's place when every clade follows its founder, elder siblings first; and the size of its clade."""
    sizes, order = clade_sums(parents, np.ones(len(parents))), np.argsort(parents, kind="stable")
    before = np.cumsum(sizes[order]) - sizes[order]
    offsets = np.empty(len(parents), np.int64)
    offsets[order] = before - before[np.searchsorted(parents[order], parents[order])]
    return path_sums(parents, offsets + (parents >= 0)), sizes
