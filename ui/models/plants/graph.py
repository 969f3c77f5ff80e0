"""Draws a genome as a graph: a card for each gene, and an arrow for each way from one to another."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from workbench.models.plants.genes import NOTHING, SIDES, grown_by, question, sentence, slots, used_conditions
from workbench.models.plants.remarks import remarks
from workbench.models.plants.routes import Routes, is_empty

from ...kit.widgets import capitalised, icon, tooltip
from .graph_layout import Arrow, Box, GraphLayout
from .shapes import shape_of

DIMMED = 0.45
"""The opacity of a gene that cannot be reached."""
_PADDING = 5
_HEAD = 4.5
_WARNING = "#d99000"
_QUARTER_TURNS = {"left": 3, "ahead": 0, "right": 1}
_Align = Qt.AlignmentFlag


def _rectangle(box: Box) -> QRectF:
    return QRectF(box.x, box.y, box.width, box.height)


def _either(words: Iterable[object]) -> str:
    return " or ".join(dict.fromkeys(map(str, words)))


class _Canvas(QWidget):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.routes: Routes | None = None
        self.plan: GraphLayout | None = None
        self.selected: int | None = None
        self.remarks: dict[int, list[str]] = {}

    def _gene_at(self, point: QPointF) -> int | None:
        return self.plan.gene_at(point.x(), point.y()) if self.plan else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (gene := self._gene_at(event.position())) is not None:
            self.clicked.emit(gene)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_gene = self._gene_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_gene else Qt.CursorShape.ArrowCursor)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or self.routes is None:
            return super().event(event)
        words = []
        if (gene := self._gene_at(QPointF(event.pos()))) is not None:
            genes = self.routes.genes
            words = [f"Gene {gene}:", sentence(genes[gene], slots(len(genes))), *self.remarks[gene]]
        QToolTip.showText(event.globalPos(), tooltip(" ".join(words)), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.routes is None or self.plan is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            # The selected gene's arrows come last, so that they lie on top where lanes are shared.
            for arrow in sorted(self.plan.arrows, key=self._concerns_selected):
                self._draw_arrow(painter, arrow)
            painter.setPen(self.palette().placeholderText().color())
            for heading, (x, y) in self.plan.headings:
                painter.drawText(QPointF(x, y), heading)
            for gene, box in self.plan.chips.items():
                self._draw_frame(painter, self.routes, gene, _rectangle(box))
                painter.drawText(_rectangle(box), _Align.AlignCenter, str(gene))
            for gene, box in self.plan.cards.items():
                self._draw_card(painter, self.routes, gene, _rectangle(box))

    def _concerns_selected(self, arrow: Arrow) -> bool:
        return self.selected in (arrow.source, arrow.target)

    def _draw_arrow(self, painter: QPainter, arrow: Arrow) -> None:
        is_strong = self._concerns_selected(arrow)
        colour = (self.palette().link() if is_strong else self.palette().placeholderText()).color()
        points = [QPointF(*point) for point in arrow.points]
        tip = points[-1]
        painter.setPen(QPen(colour, 2 if is_strong else 1))
        painter.drawPolyline([*points[:-1], tip - QPointF(0, _HEAD)])
        painter.drawText(points[0] + QPointF(4, self.fontMetrics().ascent()), arrow.by)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon([tip, tip - QPointF(_HEAD, 2 * _HEAD), tip - QPointF(-_HEAD, 2 * _HEAD)])

    def _draw_frame(self, painter: QPainter, routes: Routes, gene: int, frame: QRectF) -> None:
        """It leaves the painter ready for the gene's words, and dimmed if they are to be."""
        palette = self.palette()
        painter.setOpacity(1 if routes.reaches(gene) else DIMMED)
        painter.setBrush(palette.window())
        if gene == self.selected:
            painter.setPen(QPen(palette.link().color(), 2.5))
        else:
            painter.setPen(QPen(palette.placeholderText().color(), 1))
        painter.drawRoundedRect(frame, _PADDING, _PADDING)
        painter.setPen(palette.windowText().color())

    def _draw_card(self, painter: QPainter, routes: Routes, gene: int, frame: QRectF) -> None:
        self._draw_frame(painter, routes, gene, frame)
        inside = frame.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        line = self.fontMetrics().height()
        bold = QFont(self.font())
        bold.setBold(True)
        painter.setFont(bold)
        painter.drawText(inside, _Align.AlignTop, f"Gene {gene}" if gene else "Gene 0, the start")
        painter.setFont(self.font())
        if routes.reaches(gene) and self.remarks[gene]:
            icon("alert", _WARNING).paint(painter, QRectF(inside.right() - line, inside.top(), line, line).toRect())

        body = inside.adjusted(0, line, 0, 0)
        if is_empty(routes.genes[gene]):
            painter.drawText(body, _Align.AlignCenter, "empty")
        elif used_conditions(routes.genes[gene]):
            self._draw_decision(painter, routes, gene, body)
        else:
            self._draw_growth(painter, routes, gene, body)

    def _draw_growth(self, painter: QPainter, routes: Routes, gene: int, body: QRectF) -> None:
        """Its three sides, side by side."""
        width, side_of_shape = body.width() / len(SIDES), 2.4 * self.fontMetrics().height()
        for place, side in enumerate(SIDES):
            value = routes.genes[gene][place]
            child = grown_by(value)
            cell = QRectF(body.left() + place * width, body.top() + _PADDING, width, body.height() - _PADDING)
            if child == NOTHING:
                painter.drawText(cell, _Align.AlignCenter, "–")
                continue
            shape = QRectF(cell.center().x() - side_of_shape / 2, cell.top(), side_of_shape, side_of_shape)
            painter.drawImage(shape, shape_of(child, _QUARTER_TURNS[side]))
            words = f"→ {value % len(routes.genes)}" if child == "sprout" else child
            painter.drawText(cell, _Align.AlignBottom | _Align.AlignHCenter, words)

    def _draw_decision(self, painter: QPainter, routes: Routes, gene: int, body: QRectF) -> None:
        """Its question in two lines, and a line for each answer that it can get."""
        metrics, stored = self.fontMetrics(), routes.genes[gene]
        for number, words in enumerate(self._in_two_lines(capitalised(question(stored)), body.width())):
            painter.drawText(body.adjusted(0, number * metrics.height(), 0, 0), _Align.AlignTop, words)
        for number, (by, is_met) in enumerate({"yes": True, "no": False}.items(), 2):
            branches = [branch for branch in routes.branches(gene) if branch.is_met == is_met]
            if not branches:
                continue
            commands = _either(one.commands.words[stored[one.place]] for one in branches if one.command_in(stored))
            targets = _either(link.target for link in routes.exits(gene) if link.by == by)
            onward = f" → {targets}" if targets else ""
            room = int(body.width() - metrics.horizontalAdvance(onward))
            words = metrics.elidedText(f"{by}: {commands}".strip(), Qt.TextElideMode.ElideRight, room)
            painter.drawText(body.adjusted(0, number * metrics.height(), 0, 0), _Align.AlignTop, words + onward)

    def _in_two_lines(self, text: str, width: float) -> tuple[str, str]:
        metrics, words = self.fontMetrics(), text.split()
        count = len(words)
        while count > 1 and metrics.horizontalAdvance(" ".join(words[:count])) > width:
            count -= 1
        rest = metrics.elidedText(" ".join(words[count:]), Qt.TextElideMode.ElideRight, int(width))
        return " ".join(words[:count]), rest


class GeneGraph(QScrollArea):
    """It wraps its rows to its width, and scrolls. Pointing at a gene gives its whole sentence."""

    clicked = Signal(int)
    """With a gene's number."""

    def __init__(self) -> None:
        super().__init__()
        self.canvas = _Canvas()
        self.canvas.clicked.connect(self.clicked)
        self.setWidget(self.canvas)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setAccessibleName("The genes as a graph")

    def show_routes(self, routes: Routes | None, selected: int | None = None) -> None:
        canvas = self.canvas
        has_moved_on = selected != canvas.selected
        canvas.routes, canvas.selected = routes, selected
        canvas.remarks = {gene: remarks(routes, gene) for gene in range(len(routes.genes))} if routes else {}
        self._lay_out()
        if has_moved_on and selected is not None:
            box = self.box_of(selected)
            middle = box.center().toPoint()
            self.ensureVisible(middle.x(), middle.y(), math.ceil(box.width() / 2), math.ceil(box.height()))

    def box_of(self, gene: int) -> QRectF:
        """Where a gene is drawn on the canvas."""
        assert self.canvas.plan is not None
        return _rectangle((self.canvas.plan.cards | self.canvas.plan.chips)[gene])

    def _lay_out(self) -> None:
        canvas = self.canvas
        # Room is always left for the scroll bar, or its coming and going would change the layout that called for it.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * self.frameWidth()
        canvas.plan = GraphLayout(canvas.routes, width, canvas.fontMetrics().height()) if canvas.routes else None
        if canvas.plan:
            canvas.resize(max(width, math.ceil(canvas.plan.width)), math.ceil(canvas.plan.height))
        else:
            canvas.resize(0, 0)
        canvas.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()
