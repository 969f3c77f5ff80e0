"""The key, which lies over a corner of the view and explains what is drawn at this zoom."""

import functools
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from workbench.sdk.looks import Symbol

from ..kit.widgets import column, row, tooltip
from ..view.atlas import icon_of
from ..view.key import is_seen, sections

_MARGIN, _GAP = 8, 5


class _Entry(NamedTuple):
    text: str
    symbol: Symbol | None = None
    is_heading: bool = False


@functools.cache
def _icon(symbol: Symbol, side: int) -> QImage:
    return QImage(icon_of(symbol, side).tobytes(), side, side, QImage.Format.Format_RGBA8888).copy()


class _List(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[list[_Entry]] = []

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 4

    def _font(self, entry: _Entry) -> QFont:
        font = QFont(self.font())
        font.setBold(entry.is_heading)
        return font

    def _width(self, entry: _Entry) -> int:
        icon = self._line_height + _GAP if entry.symbol else 0
        return icon + QFontMetrics(self._font(entry)).horizontalAdvance(entry.text) + _GAP

    def set_lines(self, lines: list[list[_Entry]]) -> None:
        if lines != self._lines:
            self._lines = lines
            self.setFixedSize(max(sum(map(self._width, line)) for line in lines), len(lines) * self._line_height)
            self.setAccessibleDescription("\n".join(entry.text for line in lines for entry in line))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        side = self._line_height
        with QPainter(self) as painter:
            for number, line in enumerate(self._lines):
                left, top = 0, number * side
                for entry in line:
                    words = QRect(left, top, self._width(entry), side)
                    if entry.symbol:
                        icon = _icon(entry.symbol, round(side * self.devicePixelRatioF()))
                        painter.drawImage(QRect(left, top, side, side), icon)
                        words.setLeft(left + side + _GAP)
                    painter.setFont(self._font(entry))
                    painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, entry.text)
                    left += self._width(entry)


class Key(QFrame):
    switched = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAutoFillBackground(True)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.detail, self.marks = QCheckBox("Detail"), QCheckBox("Marks")
        self.detail.setToolTip(
            tooltip(
                "Draw relief, shapes and organelles. Without this, every cell is flat, in exactly its value's colour."
            )
        )
        self.marks.setToolTip(tooltip("The brief traces of births, deaths and the inspected cell's reactions."))
        for switch in (self.detail, self.marks):
            switch.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            switch.clicked.connect(self.switched)
        self.listing = _List()
        self.setLayout(column(self.listing, row(self.detail, self.marks, None), margin=_MARGIN))
        self.move(_MARGIN, _MARGIN)
        self.hide()

    def list_symbols(self, symbols: list[Symbol], scale: float) -> None:
        """Those that can be seen at this scale, and a line that says whether there is more."""
        seen = [symbol for symbol in symbols if is_seen(symbol, scale)]
        lines = []
        for heading, rows in sections(seen):
            lines.append([_Entry(heading, is_heading=True)])
            lines += [[_Entry(symbol.label, symbol) for symbol in members] for members in rows]
        if any(symbol not in seen and scale < symbol.level.complete for symbol in symbols):
            lines.append([_Entry("Zoom in to see more.")])
        self.listing.set_lines(lines or [[_Entry("There are only colours, which the legend explains.")]])
        self.adjustSize()
