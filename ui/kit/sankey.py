"""Diagrams of flows between columns of nodes, in which a ribbon's width is its amount. It needs no Qt."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

NEUTRAL = "#8f97a1"
_BAR, _GAP, _PADDING = 9, 3, 6
_THINNEST, _FAINTEST = 1.0, 0.25
"""A ribbon is drawn at least so thick. One that should be thinner than the second is left out, if it is not missed."""
_MOST_NODES = 10
_LABELS_SHARE = 0.38
"""The labels on one side take at most this share of the width."""


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str


@dataclass(frozen=True)
class Node:
    """Equal nodes in one column are the same node."""

    label: str
    colour: str = NEUTRAL
    subject: Hashable = None
    """What a click on it chooses, if anything."""
    help: str = ""
    emblem: tuple[Dot, ...] = ()
    """A small picture beside the label, within a circle of radius 1."""
    stands_for: int = 1
    is_the_rest: bool = False
    comes_first: bool = False
    """It heads its column however small it is, so that it is not joined with the rest."""


class Link(NamedTuple):
    column: int
    """That of its source. Its target is in the next."""
    source: Node
    target: Node
    amount: float
    colour: str


@dataclass(frozen=True)
class Sankey:
    headings: Sequence[str]
    """One for each column."""
    links: Sequence[Link]
    unit: str
    """What follows an amount, as in "meals"."""
    nothing: str
    """What is said in its place if it has no links."""
    least_share: float = 0
    """Nodes with less than this share of their column are not named."""
    breadth: float = 1
    """How wide it is, beside others."""

    def amounts(self, column: int) -> dict[Node, float]:
        """Of the column's nodes. The largest come first, and the rest last."""
        entering: dict[Node, float] = defaultdict(float)
        leaving: dict[Node, float] = defaultdict(float)
        for link in self.links:
            if link.column == column:
                leaving[link.source] += link.amount
            elif link.column == column - 1:
                entering[link.target] += link.amount
        amounts = {node: max(entering[node], leaving[node]) for node in [*entering, *leaving]}
        return dict(sorted(amounts.items(), key=lambda item: (item[0].is_the_rest, not item[0].comes_first, -item[1])))

    def limited(self, most: int, most_within: int | None = None) -> "Sankey":
        """With at most this many nodes in a column, or in an inner one. The last stands for all the rest."""
        stand_ins: dict[tuple[int, Node], Node] = {}
        for column in range(len(self.headings)):
            room = (most_within or most) if 0 < column < len(self.headings) - 1 else most
            amounts = self.amounts(column)
            least = self.least_share * sum(amounts.values())
            named = sum(amount >= least and not node.is_the_rest for node, amount in amounts.items())
            if len(rest := list(amounts)[min(named, room - 1) :]) > 1:
                others = others_node(sum(node.stands_for for node in rest))
                stand_ins |= {(column, node): others for node in rest}
        joined: dict[tuple[int, Node, Node], Link] = {}
        for link in self.links:
            source = stand_ins.get((link.column, link.source), link.source)
            target = stand_ins.get((link.column + 1, link.target), link.target)
            amount, colour = link.amount, link.colour
            if same := joined.get((link.column, source, target)):
                amount += same.amount
                colour = colour if colour == same.colour else NEUTRAL
            joined[link.column, source, target] = Link(link.column, source, target, amount, colour)
        return replace(self, links=list(joined.values()))


def others_node(count: int) -> Node:
    return Node(f"{count:,} others", stands_for=count, is_the_rest=True)


def amount_in_words(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 100 or amount == round(amount) else f"{amount:.3g}"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Words(NamedTuple):
    x: float
    y: float
    """That of their middle."""
    text: str
    side: Literal["left", "centre", "right"]
    """Where they lie from x."""
    style: Literal["plain", "faint", "heading", "boxed"] = "plain"
    rim: str = NEUTRAL
    """The colour of the box."""


@dataclass(frozen=True, eq=False)
class PlacedNode:
    node: Node
    bar: Box
    reach: Box
    """Its bar with its label, where the pointer finds it."""
    tip: str


@dataclass(frozen=True, eq=False)
class Ribbon:
    ends: tuple[PlacedNode, PlacedNode]
    x: NDArray[np.float64]
    top: NDArray[np.float64]
    width: float
    colour: str
    tip: str

    def holds(self, x: float, y: float) -> bool:
        return bool(self.x[0] <= x <= self.x[-1] and -1 <= y - np.interp(x, self.x, self.top) <= self.width + 1)


@dataclass
class Drawing:
    """In pixels, with y running down."""

    nodes: list[PlacedNode] = field(default_factory=list)
    ribbons: list[Ribbon] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)


@dataclass(frozen=True)
class Lettering:
    line: float
    """The height of a line of text."""
    width_of: Callable[[str], float]

    def shortened(self, text: str, room: float) -> str:
        while len(text) > 2 and self.width_of(text) > room:
            text = text[:-2] + "…"
        return text


def _scale(columns: Sequence[dict[Node, float]], height: float, least: float) -> float:
    """The most pixels for a unit at which every column fits, when each node takes at least `least` for its label."""

    def fits(scale: float) -> bool:
        return all(sum(max(scale * amount + _GAP, least) for amount in column.values()) <= height for column in columns)

    # Ribbons that filled the whole height would leave no gaps to tell them apart by.
    low, high = 0.0, 0.8 * height / max(sum(column.values()) for column in columns)
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


class _Layout:
    """Adds one diagram to a drawing."""

    def __init__(self, sankey: Sankey, area: Box, lettering: Lettering, drawing: Drawing) -> None:
        self._lettering, self._drawing, self._area = lettering, drawing, area
        self._row = lettering.line + 2
        self._top = area.top + 1.4 * lettering.line
        rows = int((area.bottom - self._top) / (1.25 * self._row))
        # An inner column's labels lie over the ribbons, so it has fewer.
        most = max(3, min(rows, _MOST_NODES))
        self._sankey = sankey = sankey.limited(most, max(3, most - 2))
        self._columns = [sankey.amounts(column) for column in range(len(sankey.headings))]
        self._scale = _scale(self._columns, area.bottom - self._top, self._row)
        self._share_room = lettering.width_of("100%") + _PADDING

    def add(self) -> None:
        area, last = self._area, len(self._columns) - 1
        first_x = area.left + self._label_room(0)
        lefts = np.linspace(first_x, area.right - self._label_room(last) - _BAR, last + 1).tolist()
        placed = [self._add_column(column, left) for column, left in enumerate(lefts)]
        for column in range(last):
            self._add_ribbons([link for link in self._sankey.links if link.column == column], *placed[column:][:2])

    def _emblem_room(self, column: int) -> float:
        return self._row + 2 if any(node.emblem for node in self._columns[column]) else 0

    def _label_room(self, column: int) -> float:
        labels = max(self._lettering.width_of(node.label) for node in self._columns[column])
        wanted = labels + self._emblem_room(column) + self._share_room + _PADDING + 1
        heading = self._lettering.width_of(self._sankey.headings[column]) * 1.1 - _BAR
        return min(max(wanted, heading), _LABELS_SHARE * (self._area.right - self._area.left))

    def _add_column(self, column: int, left: float) -> dict[Node, PlacedNode]:
        amounts, heading = self._columns[column], self._sankey.headings[column]
        middle = self._area.top + self._lettering.line / 2
        if column == 0:
            self._drawing.words.append(Words(self._area.left, middle, heading, "right", "heading"))
        elif column == len(self._columns) - 1:
            self._drawing.words.append(Words(self._area.right, middle, heading, "left", "heading"))
        else:
            self._drawing.words.append(Words(left + _BAR / 2, middle, heading, "centre", "heading"))

        slots = [max(self._scale * amount + _GAP, self._row) for amount in amounts.values()]
        spare = self._area.bottom - self._top - sum(slots)
        between = min(spare / len(slots), self._row)
        first = self._top + (spare - between * (len(slots) - 1)) / 2
        tops = accumulate((slot + between for slot in slots), initial=first)
        placed = {}
        for (node, amount), top, slot in zip(amounts.items(), tops, slots, strict=False):
            share, half = amount / sum(amounts.values()), max(self._scale * amount, 2 * _THINNEST) / 2
            bar = Box(left, top + slot / 2 - half, left + _BAR, top + slot / 2 + half)
            reach = self._add_label(column, node, percent(share), bar)
            tip = f"{node.label}: {amount_in_words(amount)} {self._sankey.unit}, {percent(share)}. {node.help}"
            placed[node] = PlacedNode(node, bar, Box(reach[0], top, reach[1], top + slot), tip.strip())
        self._drawing.nodes += placed.values()
        return placed

    def _add_label(self, column: int, node: Node, share: str, bar: Box) -> tuple[float, float]:
        """Gives how far the bar and its label reach to the left and to the right."""
        y, words = (bar.top + bar.bottom) / 2, self._drawing.words
        if 0 < column < len(self._columns) - 1:
            half = max(self._lettering.width_of(node.label), _BAR) / 2
            words.append(Words(bar.left + _BAR / 2, y, node.label, "centre", "boxed", node.colour))
            return bar.left + _BAR / 2 - half, bar.left + _BAR / 2 + half
        outward, edge = (-1, bar.left) if column == 0 else (1, bar.right)
        side: Literal["left", "right"] = "left" if column == 0 else "right"
        words.append(Words(edge + outward * _PADDING, y, share, side, "faint"))
        radius, used = self._row / 2, _PADDING + self._share_room
        x = edge + outward * (used + radius - 2)
        self._drawing.dots += [
            Dot(x + dot.x * radius, y + dot.y * radius, dot.radius * radius, dot.colour) for dot in node.emblem
        ]
        used += self._emblem_room(column)
        room = self._label_room(column)
        words.append(Words(edge + outward * used, y, self._lettering.shortened(node.label, room - used), side))
        return (bar.left - room, bar.right) if column == 0 else (bar.left, bar.right + room)

    def _add_ribbons(
        self, links: Sequence[Link], sources: dict[Node, PlacedNode], targets: dict[Node, PlacedNode]
    ) -> None:
        """At each bar, ribbons lie in the order of their other ends, so that none crosses another there."""
        along = np.linspace(0, 1, 33)
        eased = along**2 * (3 - 2 * along)
        filled: dict[PlacedNode, float] = defaultdict(float)
        largest: dict[PlacedNode, float] = defaultdict(float)
        for link in links:
            for placed in (sources[link.source], targets[link.target]):
                largest[placed] = max(largest[placed], link.amount)
        for link in sorted(links, key=lambda link: (sources[link.source].bar.top, targets[link.target].bar.top)):
            source, target = sources[link.source], targets[link.target]
            start, end = source.bar.top + filled[source], target.bar.top + filled[target]
            width = self._scale * link.amount
            filled[source] += width
            filled[target] += width
            if width < _FAINTEST and link.amount < min(largest[source], largest[target]):
                continue
            tip = f"{link.source.label} → {link.target.label}: {amount_in_words(link.amount)} {self._sankey.unit}"
            x = source.bar.right + along * (target.bar.left - source.bar.right)
            top = start + eased * (end - start)
            self._drawing.ribbons.append(Ribbon((source, target), x, top, max(width, _THINNEST), link.colour, tip))


def drawn(sankeys: Sequence[Sankey], size: tuple[float, float], lettering: Lettering, *, across: bool) -> Drawing:
    """The diagrams side by side if `across`, and otherwise one below another."""
    drawing, gap = Drawing(), 2 * lettering.line if across else lettering.line
    weights = np.cumsum([0, *(sankey.breadth if across else 1 for sankey in sankeys)])
    length = size[0] if across else size[1]
    edges = (_PADDING + weights / max(1, weights[-1]) * (length - 2 * _PADDING + gap)).tolist()
    for sankey, first, following in zip(sankeys, edges, edges[1:], strict=False):
        last = following - gap
        if across:
            area = Box(first, _PADDING, last, size[1] - _PADDING)
        else:
            area = Box(_PADDING, first, size[0] - _PADDING, last)
        if sankey.links:
            _Layout(sankey, area, lettering, drawing).add()
        else:
            middle = (area.left + area.right) / 2, (area.top + area.bottom) / 2
            drawing.words.append(Words(*middle, sankey.nothing, "centre", "faint"))
    return drawing
