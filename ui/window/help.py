"""The manual, offline."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from workbench.files import read_text
from workbench.models.registry import MODELS
from workbench.sdk.reference import reference

from ..kit.widgets import row

_FIRST_PAGES = ("tour", "workbench", "view", "glossary")
_PAGES_AFTER_THE_MODELS = (
    "landscapes",
    "specimens",
    "scenarios",
    "lessons",
    "history",
    "chronicle",
    "chemistry",
    "analysis",
    "why-it-won",
    "measures",
    "sweeps",
    "figures",
    "video",
    "films",
    "command-line",
    "python",
    "console",
    "writing-a-model",
    "files",
    "installing",
    "devices",
)
_MARGIN = 16
_FOLDER = Path(str(files("workbench.manual")))
_REFERENCES = _FOLDER / "reference"


def _text_of(path: Path) -> str:
    """A reference page comes from its model's declarations, as a plug-in has no file for it."""
    return reference(MODELS[path.stem]) if path.parent == _REFERENCES else read_text(path)


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        path = Path(QUrl(url).toLocalFile())
        if path.suffix == ".png":
            return self._fitted(QImage(str(path)))
        return _text_of(path) if path.parent == _REFERENCES else super().loadResource(kind, url)

    def _fitted(self, picture: QImage) -> QImage:
        """No wider than the page."""
        room = round(self.viewport().width() - 2 * _MARGIN - self.verticalScrollBar().sizeHint().width())
        if picture.width() > room > 0:
            picture = picture.scaledToWidth(
                round(room * self.devicePixelRatioF()), Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(self.devicePixelRatioF())
        return picture


class Manual(QDialog):
    """The workbench's pages, with each installed model's page and its reference among them."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Microcosm Workbench manual")
        self.contents, self.page = QListWidget(), _Browser()
        self.page.setOpenExternalLinks(True)
        self._paths = [_FOLDER / f"{name}.md" for name in _FIRST_PAGES]
        for model in MODELS.values():
            self._paths += [model.home.manual, _REFERENCES / f"{model.name}.md"]
        self._paths += [_FOLDER / f"{name}.md" for name in _PAGES_AFTER_THE_MODELS]
        self.contents.addItems([_text_of(path).strip().partition("\n")[0].lstrip("# ") for path in self._paths])
        self.contents.currentRowChanged.connect(self._show_row)
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 20)
        self.page.document().setDocumentMargin(_MARGIN)
        self.setLayout(row(self.contents, (self.page, 1), margin=4))
        self.resize(parent.size() * 0.85)

    def turn_to(self, name: str) -> None:
        """Opens at the page of the model with this name, or else at the workbench's own NAME.md."""
        line = self._paths.index(MODELS[name].home.manual if name in MODELS else _FOLDER / f"{name}.md")
        self.show()  # first, so that pictures are fitted to the page's real width
        self.contents.setCurrentRow(line)
        self._show_row(line)  # A link may have led away from the row that is already chosen.
        self.raise_()

    def _show_row(self, line: int) -> None:
        url = QUrl.fromLocalFile(str(self._paths[line]))
        if url.toLocalFile() != self.page.source().toLocalFile():
            # Qt would look for its pictures beside the last page.
            self.page.clear()
            self.page.document().setBaseUrl(url)
        self.page.setSource(url, QTextDocument.ResourceType.MarkdownResource)
