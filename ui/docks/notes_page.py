"""Shows Markdown that came from someone else's file, so it loads nothing and follows no link by itself."""

from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

_DIALECT = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_PICTURE = "\ufffc"
"""Stands for a picture in a document's text."""
_MARGIN = 6


def _remove_pictures(document: QTextDocument) -> None:
    """Qt would read a picture's file as it lays the page out, even if `loadResource` gave it nothing."""
    found = document.find(_PICTURE)
    while not found.isNull():
        found.insertText("[picture]", QTextCharFormat())
        found = document.find(_PICTURE, found)


class NotesPage(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._text: str | None = None
        self._document: QTextDocument | None = None

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        return None

    def addresses(self) -> list[str]:
        """Of its links, in their order."""
        found = []
        block = self.document().begin()
        while block.isValid():
            piece = block.begin()
            while not piece.atEnd():
                found.append(piece.fragment().charFormat().anchorHref())
                piece += 1
            block = block.next()
        return list(dict.fromkeys(filter(None, found)))

    def show_markdown(self, text: str) -> None:
        """The same text keeps its place, so that starting a world again does not lose the reader's."""
        if text == self._text:
            return
        document = QTextDocument(self)
        document.setDefaultFont(self.font())
        document.setMarkdown(text, _DIALECT)
        _remove_pictures(document)
        document.setDocumentMargin(_MARGIN)
        self.setDocument(document)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        if self._document is not None:
            self._document.deleteLater()
        self._text, self._document = text, document
