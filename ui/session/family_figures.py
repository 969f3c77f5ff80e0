"""The family tree and the Muller plot as figures, in the map's colours and with their chief clades named."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from workbench.analysis.figures import GREY, Area, Axis, Figure, Graph, Label, Mark, Points, Segments, hex_colour
from workbench.lineage.trees import nearest
from workbench.sdk.columns import NOBODY
from workbench.sdk.state import Table

from ..view.colours import category_colour
from .family import Family

_MOST_NAMED = 10
_LONGEST_NAME = 58
_THINNEST_NAMED_BAND = 0.02
"""As a share of the plot's height."""
_TREE_PIXELS = 330
"""A printed tree has as many lines as one of this height on a screen."""
_WIDTH = 180


def _name(family: Family, row: int) -> str:
    return textwrap.shorten(family.name(row), _LONGEST_NAME, placeholder="…")


def _chief(family: Family, rows: NDArray[Any], weights: NDArray[Any]) -> list[int]:
    """The weightiest of these rows, and the chosen clade if it is among them."""
    ranked = rows[np.lexsort((-weights, rows != family.chosen))]
    return [int(row) for row in ranked[:_MOST_NAMED]]


def _identities(family: Family, rows: NDArray[Any]) -> Table:
    """The rest of the cells, whose row is −1, are taxon 0."""
    tree = family.tree
    names = {row: tree.difference(row) if row != NOBODY else "" for row in set(rows.tolist())}
    return {
        "taxon": tree.numbers_of(rows),
        "parent": tree.numbers_of(np.append(tree.taxa["parent"], NOBODY)[rows]),
        family.lineage.one: np.append(tree.taxa["kin"], 0)[rows],
        "difference": np.array([names[row] for row in rows.tolist()], object),
    }


def muller_figure(family: Family, *, as_shares: bool) -> Figure:
    tree, cells = family.tree, family.noun.many
    ticks, owners, tops = tree.muller_bands()
    totals = tops[:, -1]
    if len(ticks) == 1:  # an area needs a width
        ticks, tops = np.append(ticks, ticks + 1), np.repeat(tops, 2, axis=0)
    edges = np.column_stack([np.zeros(len(tops)), tops])
    edges /= np.maximum(edges[:, -1:], 1) if as_shares else 1
    height = max(1.0, edges.max())
    # Each clade is one area from its lower band to its upper, and its descendants are then laid over it.
    rows, lower = np.unique(owners, return_index=True)
    upper = len(owners) - 1 - np.unique(owners[::-1], return_index=True)[1]
    thickness = np.diff(edges)[:, lower]
    is_notable = (2 * thickness.max(axis=0) >= _THINNEST_NAMED_BAND * height) | (rows == family.chosen)
    is_notable &= rows != NOBODY
    # A clade that has swept may have few cells of its own, as its descendants have taken over.
    weights = 2 * thickness.max(axis=0) + (edges[:, upper + 1] - edges[:, lower]).max(axis=0) / 4
    named = _chief(family, rows[is_notable], weights[is_notable])
    colours = family.colours()
    marks: list[Mark] = []
    labels: dict[int, Label] = {}
    for band in np.argsort(lower).tolist():
        row, low, high = int(rows[band]), edges[:, lower[band]], edges[:, upper[band] + 1]
        if row == NOBODY:
            marks.append(Area(ticks, low, high, label="rare clades", colour="#a0a0a0", hatched=True))
            continue
        # Only the censuses around those at which it has cells, so that a long run's figure stays small.
        lived = np.flatnonzero(high > low)
        span = slice(max(0, lived.min(initial=len(low)) - 1), lived.max(initial=0) + 2)
        label = _name(family, row) if row in named else ""
        marks.append(Area(ticks[span], low[span], high[span], label=label, colour=hex_colour(colours[row])))
        if label:
            own_top = high if upper[band] == lower[band] + 1 else edges[:, lower[band] + 1]
            labels[row] = _label_within(ticks, low, own_top, str(tree.taxa["taxon"][row]))
    x = Axis("tick", range=(ticks[0], ticks[-1]))
    y = Axis(f"share of {cells}" if as_shares else cells, range=(0, height))
    samples = tree.samples
    data = {"tick": samples["tick"], **_identities(family, samples["row"]), cells: samples["cells"]}
    note = (
        f"Each clade lies within its parent's, in a shade of its {family.lineage.one}'s colour, and is named by its "
        f"first taxon. n = {family.noun.counted(round(totals[-1]))} at tick {tree.tick:,}; "
        f"censuses: {len(totals):,}."
    )
    return Figure([Graph(x, y, [*marks, *(labels[row] for row in named)])], data, note, 110, _WIDTH)


def _label_within(ticks: NDArray[Any], low: NDArray[Any], high: NDArray[Any], text: str) -> Label:
    """Where the tallest box of a label's width fits in a band, clear of the plot's sides."""
    places = np.linspace(ticks[0], ticks[-1], 100)
    bottoms = sliding_window_view(np.interp(places, ticks, low), 5).max(axis=1)
    tops = sliding_window_view(np.interp(places, ticks, high), 5).min(axis=1)
    is_there = np.interp(places[2:-2], ticks, high - low) > 0
    best = np.where(is_there, tops - bottoms, -np.inf).argmax()
    return Label(places[best + 2], (bottoms[best] + tops[best]) / 2, text, boxed=True, optional=True)


def tree_figure(family: Family, view: Sequence[Sequence[float]] | None, pixels: int = _TREE_PIXELS) -> Figure:
    """Of the whole tree, or of the ticks and the places in a view of it."""
    tree, taxa, places = family.tree, family.tree.taxa, family.tree.layout[0]
    (left, right), (top, bottom) = view or ((tree.traced_from, max(tree.traced_from + 1, tree.tick)), (0, len(tree)))
    origins, ends = taxa["origin"], family.line_ends()
    is_drawn = (places >= top) & (places <= bottom) & (ends >= left) & (origins <= right)
    is_drawn &= family.drawn(max(1, bottom - top) / pixels)
    rows = np.flatnonzero(is_drawn)
    # The lines that are drawn are evenly spaced. One whose parent is out of view forks from beyond the edge.
    heights = np.searchsorted(np.sort(places[rows]), places) - 0.5 * ~is_drawn
    forks = np.where(taxa["parent"] == NOBODY, heights, heights[taxa["parent"]])
    lives = np.column_stack([origins, heights, np.minimum(ends, right), heights])
    births = np.column_stack([origins, forks, origins, heights])
    hues = {kin: hex_colour(category_colour(family.kinship, kin)) for kin in np.unique(taxa["kin"][rows]).tolist()}

    def lines(*parts: tuple[NDArray[Any], NDArray[np.bool_]], **style: Any) -> list[Mark]:
        chosen = [np.flatnonzero(which & is_drawn) for _, which in parts]
        colours = [hues[kin] for kin in taxa["kin"][np.concatenate(chosen)].tolist()]
        pieces = np.vstack([part[own] for (part, _), own in zip(parts, chosen, strict=True)])
        return [Segments(pieces, colours=colours, colour=GREY, **style)] if colours else []

    is_alive, by_predation, is_edited = taxa["clade_cells"] > 0, tree.causes == "predation", family.edited() & is_drawn
    founders = np.flatnonzero((taxa["parent"] == NOBODY) & np.isin(taxa["kin"], list(hues)))
    chief_kins = dict.fromkeys(taxa["kin"][founders[np.argsort(-taxa["clade_cells"][founders])]].tolist())
    marks: list[Mark] = [
        *(
            Segments([], label=f"{family.lineage.one} {kin}", colour=hues[kin])
            for kin in list(chief_kins)[: _MOST_NAMED // 2]
        ),
        *lines((lives, ~is_alive), (births, ~is_alive & ~by_predation), label="extinct clade", faint=True),
        *lines((lives, is_alive), (births, is_alive & ~by_predation)),
        *lines((births, by_predation), label="gain by predation", dashes="dotted"),
    ]
    if is_edited.any():
        marks.append(
            Points(origins[is_edited], heights[is_edited], label="edit", colour=GREY, symbol="diamond", size=3)
        )
    # A taxon that is not drawn counts toward the nearest that is.
    weights = np.bincount(nearest(taxa["parent"], is_drawn) + 1, taxa["cells"], len(tree) + 1)[1:]
    worthy = rows[((weights[rows] > 0) & (ends[rows] >= min(right, tree.tick))) | (rows == family.chosen)]
    for row in _chief(family, worthy, weights[worthy]):
        marks.append(Label(lives[row, 2], heights[row], _name(family, row), side="right", optional=True))
    x = Axis("tick", range=(left, right))
    y = Axis("taxa", ticks={}, range=(len(rows), -1))
    data = _identities(family, rows) | {
        "origin": origins[rows],
        "end": np.where(taxa["end"] == NOBODY, np.nan, taxa["end"])[rows],
        "cause": tree.causes[rows],
        family.noun.many: taxa["cells"][rows],
        f"clade_{family.noun.many}": taxa["clade_cells"][rows],
    }
    note = (
        f"A line runs from a taxon's origin to its end, in the colour of its {family.lineage.one}. "
        f"n = {len(tree):,} taxa at tick {tree.tick:,}."
    )
    if len(rows) < len(tree):
        note += f" The chief {len(rows):,} are drawn."
    return Figure([Graph(x, y, marks)], data, note, 140, _WIDTH)
