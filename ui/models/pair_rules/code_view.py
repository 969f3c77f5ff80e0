"""A JavaScript editor: colours from the syntax tree, line numbers, and a fault marked at its line."""

from typing import Any

from PySide6.QtCore import QEvent, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from workbench.models.pair_rules.javascript.syntax import tolerant_tree, walk
from workbench.models.pair_rules.tabulating import LONGEST_RULE

_INKS = {
    # On a light page, and on a dark one.
    "keyword": ("#8a2bbf", "#d2a8ff"),
    "number": ("#0550ae", "#79c0ff"),
    "string": ("#a3500a", "#ffb86b"),
    "comment": ("#4f7a55", "#8fb996"),
}
_FAULT = QColor(220, 60, 50, 70)
_PAUSE_MILLISECONDS = 300


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, view: QPlainTextEdit) -> None:
        super().__init__(view.document())
        self._view = view
        self._spans: dict[int, list[tuple[int, int | None, str]]] = {}
        """For each line, the bytes from and to which each kind runs."""

    def refresh(self) -> None:
        self._spans = {}
        for node in walk(tolerant_tree(self._view.toPlainText()[:LONGEST_RULE])):
            kind = "keyword" if not node.is_named and node.type.isalpha() else node.type
            (first, start), (last, end) = node.start_point, node.end_point
            for line in range(first, last + 1) if kind in _INKS else ():
                self._spans.setdefault(line, []).append(
                    (start if line == first else 0, end if line == last else None, kind)
                )
        self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        dark, encoded = self._view.palette().base().color().lightness() < 128, text.encode(errors="replace")
        for *ends, kind in self._spans.get(self.currentBlock().blockNumber(), ()):
            start, end = (len(encoded[:place].decode(errors="ignore").encode("utf-16-le")) // 2 for place in ends)
            self.setFormat(start, end - start, QColor(_INKS[kind][dark]))


class _Gutter(QWidget):
    def __init__(self, view: "CodeView") -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        self._view.paint_line_numbers()


class CodeView(QPlainTextEdit):
    paused = Signal()
    """The user has stopped typing for a moment."""
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        self.faulty_line: int | None = None
        self._gutter, self._highlighter, self._pause, self._seen = _Gutter(self), _Highlighter(self), QTimer(self), ""
        self.setViewportMargins(self.fontMetrics().horizontalAdvance("0000"), 0, 0, 0)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._rest)
        self.textChanged.connect(self._note_change)

    def _note_change(self) -> None:
        if self.toPlainText() != self._seen:  # colouring counts as a change too
            self._seen = self.toPlainText()
            self.mark_fault(None)
            self._pause.start(_PAUSE_MILLISECONDS)

    def _rest(self) -> None:
        self._highlighter.refresh()
        self.paused.emit()

    def replace_text(self, text: str) -> None:
        """As an edit that Ctrl+Z takes back."""
        if text != self.toPlainText():
            cursor, scrolled = QTextCursor(self.document()), self.verticalScrollBar().value()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(text)
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.verticalScrollBar().setValue(scrolled)
            self._highlighter.refresh()

    def mark_fault(self, line: int | None) -> None:
        self.faulty_line = line
        mark: Any = QTextEdit.ExtraSelection()  # the stubs lack its members
        mark.format.setBackground(_FAULT)
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        mark.cursor = self._cursor_at(line or 1)
        self.setExtraSelections([mark] if line else [])

    def _cursor_at(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(min(line, self.blockCount()) - 1))

    def scroll_to_fault(self) -> None:
        if self.faulty_line:
            self.setTextCursor(self._cursor_at(self.faulty_line))

    def paint_line_numbers(self) -> None:
        block = self.firstVisibleBlock()
        with QPainter(self._gutter) as painter:
            painter.setPen(self.palette().placeholderText().color())
            while (
                block.isValid()
                and (top := self.blockBoundingGeometry(block).translated(self.contentOffset()).top()) < self.height()
            ):
                area = QRect(0, round(top), self._gutter.width() - 4, self.fontMetrics().height())
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                block = block.next()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        area = self.contentsRect()
        self._gutter.setGeometry(area.left(), area.top(), self.viewportMargins().left(), area.height())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._highlighter.rehighlight()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.submitted.emit()
        else:
            line = self.textCursor().block().text()
            self.insertPlainText("\n" + line[: len(line) - len(line.lstrip())])
            self.ensureCursorVisible()
