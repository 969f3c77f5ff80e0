"""The key, which lies over a corner of the view and explains what is drawn at this zoom."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QVBoxLayout, QWidget

from workbench.sdk.looks import Symbol

from ..kit.widgets import column, label, row, tooltip
from ..view.atlas import icon_of
from ..view.key import is_seen, sections

_MARGIN = 8


class Key(QFrame):
    switched = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAutoFillBackground(True)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.detail, self.marks = QCheckBox("Detail"), QCheckBox("Marks")
        self.detail.setToolTip(tooltip("Without it every cell is flat, and has exactly the colour of its value."))
        self.marks.setToolTip(tooltip("The brief traces of births, deaths and the inspected cell's reactions."))
        for switch in (self.detail, self.marks):
            switch.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            switch.clicked.connect(self.switched)
        self._list = QWidget()
        self._listed: object = None
        self._holder = column(self._list, row(self.detail, self.marks, None), margin=_MARGIN)
        self.setLayout(self._holder)
        self.hide()

    def list_symbols(self, symbols: list[Symbol], scale: float) -> None:
        """Those that can be seen at this scale, and a line that says what more there is."""
        seen = [symbol for symbol in symbols if is_seen(symbol, scale)]
        closer = any(symbol not in seen and scale < symbol.level.complete for symbol in symbols)
        if (seen, closer) != self._listed:
            self._listed = seen, closer
            old, self._list = self._list, self._list_of(seen, closer=closer)
            self._holder.replaceWidget(old, self._list)
            old.hide()
            old.deleteLater()
            self._list.show()
            self.adjustSize()
        self.move(_MARGIN, _MARGIN)

    def _list_of(self, symbols: list[Symbol], *, closer: bool) -> QWidget:
        widget = QWidget()
        lines = QVBoxLayout(widget)
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(0)
        for heading, rows in sections(symbols):
            title = label(heading)
            font = title.font()
            font.setBold(True)
            title.setFont(font)
            lines.addWidget(title)
            for members in rows:
                lines.addLayout(row(*(part for one in members for part in (self._icon(one), label(one.label))), None))
            lines.addSpacing(3)
        if closer:
            lines.addWidget(label("Zoom in to see more."))
        elif not symbols:
            lines.addWidget(label("There are only colours, which the legend explains."))
        return widget

    def _icon(self, symbol: Symbol) -> QLabel:
        ratio = self.devicePixelRatioF()
        side = round((self.fontMetrics().height() + 4) * ratio)
        pixels = icon_of(symbol, side)
        picture = QPixmap.fromImage(QImage(pixels.data, side, side, QImage.Format.Format_RGBA8888).copy())
        picture.setDevicePixelRatio(ratio)
        icon = QLabel()
        icon.setPixmap(picture)
        return icon
