"""Where the gene graph's cards and arrows go. It needs no Qt.

The genes that can be reached stand on a grid, in rows by their distance from gene 0. Arrows keep to the gaps between
the rows and the gutters between the columns, so none crosses a card. Those to one gene share their lanes.
"""

from collections import defaultdict
from dataclasses import dataclass

from workbench.models.plants.routes import Routes, is_empty

Point = tuple[float, float]

PORTS = {"left": 1 / 6, "ahead": 1 / 2, "right": 5 / 6, "yes": 0.2, "no": 0.8}
"""Where along a card's lower edge each kind of arrow leaves it."""
_ENTRY = 0.35
"""Where along its upper edge they arrive, which is in line with no port."""
_NARROWEST_CARD, _WIDEST_CARD = 11.5, 16
"""In lines of text."""
_MARGIN = 10
_LANE = 6
_ROOM_FOR_GUTTER = 26
_HEAD_ROOM = 12


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x <= self.width and 0 <= y - self.y <= self.height


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int
    by: str
    """One of PORTS."""
    points: list[Point]


class GraphLayout:
    def __init__(self, routes: Routes, width: float, line: float) -> None:
        """`line` is the height of a line of text, from which all sizes follow."""
        self._line = line
        columns = max(1, int((width - _MARGIN) // (_NARROWEST_CARD * line + _ROOM_FOR_GUTTER)))
        filling = (width - _MARGIN) // columns - _ROOM_FOR_GUTTER
        self._card = (max(_NARROWEST_CARD * line, min(filling, _WIDEST_CARD * line)), 5 * line + _MARGIN)
        self.cards: dict[int, Box] = {}
        self.chips: dict[int, Box] = {}
        """The empty genes that cannot be reached, which need only their numbers."""
        self.arrows: list[Arrow] = []
        self.headings: list[tuple[str, Point]] = []
        self.height: float = 0
        self._lay_out_reachable(routes, columns)

        others = [gene for gene in range(len(routes.genes)) if not routes.reaches(gene)]
        written = [gene for gene in others if not is_empty(routes.genes[gene])]
        empty = [gene for gene in others if gene not in written]
        self.cards |= self._flow("These cannot be reached", written, self._card, width)
        self.chips = self._flow("These are empty, and cannot be reached", empty, (2 * line, 1.5 * line), width)
        right_edges = [box.x + box.width for box in self.cards.values()]
        self.width = _MARGIN + max(*right_edges, 0, *(x for arrow in self.arrows for x, _ in arrow.points))

    def gene_at(self, x: float, y: float) -> int | None:
        return next((gene for gene, box in (self.cards | self.chips).items() if box.holds(x, y)), None)

    def _lay_out_reachable(self, routes: Routes, columns: int) -> None:
        rows: list[list[int]] = []
        for gene, depth in sorted(routes.depths.items(), key=lambda pair: pair[1]):
            if not rows or len(rows[-1]) == columns or routes.depths[rows[-1][0]] != depth:
                rows.append([])
            rows[-1].append(gene)
        places = {gene: (row, column) for row, genes in enumerate(rows) for column, gene in enumerate(genes)}
        links = list(dict.fromkeys((link.source, link.target, link.by) for link in routes.links))

        # A gap lies above the row with its number, and a gutter to the right of the column with its number.
        gaps: dict[int, dict[int, int]] = defaultdict(dict)
        gutters: dict[int, dict[int, int]] = defaultdict(dict)
        for source, target, _ in links:
            below_source, (above_target, column) = places[source][0] + 1, places[target]
            needed = [gaps[below_source], gaps[above_target]]
            if below_source != above_target:
                needed.append(gutters[column])
            for lanes in needed:
                lanes.setdefault(target, len(lanes))

        width, height = self._card
        lefts: list[float] = [_MARGIN]
        for column in range(columns - 1):
            lefts.append(lefts[-1] + width + _LANE * (len(gutters[column]) + 2))
        first_lanes: list[float] = []
        for row, genes in enumerate([*rows, []]):
            first_lanes.append(self.height + (self._line + 2 if row else _MARGIN))  # under the ports' labels
            self.height = first_lanes[row] + (_LANE * (len(gaps[row]) - 1) + _HEAD_ROOM if gaps[row] else 0)
            for column, gene in enumerate(genes):
                self.cards[gene] = Box(lefts[column], self.height, width, height)
            if genes:
                self.height += height

        for source, target, by in links:
            start, end = self.cards[source], self.cards[target]
            below_source, (above_target, column) = places[source][0] + 1, places[target]
            port, entry = start.x + PORTS[by] * width, end.x + _ENTRY * width
            first, last = (first_lanes[gap] + _LANE * gaps[gap][target] for gap in (below_source, above_target))
            points = [(port, start.y + height), (port, first)]
            if below_source != above_target:
                gutter = end.x + width + _LANE * (gutters[column][target] + 1.5)
                points += [(gutter, first), (gutter, last)]
            self.arrows.append(Arrow(source, target, by, [*points, (entry, last), (entry, end.y)]))

    def _flow(self, heading: str, genes: list[int], size: Point, width: float) -> dict[int, Box]:
        """Adds a section of boxes in lines, below all that there is."""
        if not genes:
            return {}
        self.headings.append((heading, (_MARGIN, self.height + self._line)))
        top = self.height + self._line + _LANE
        across, down = size[0] + _LANE, size[1] + _LANE
        in_a_line = max(1, int((width - _MARGIN) // across))
        boxes = {
            gene: Box(_MARGIN + place % in_a_line * across, top + place // in_a_line * down, *size)
            for place, gene in enumerate(genes)
        }
        self.height = boxes[genes[-1]].y + down + _LANE
        return boxes
