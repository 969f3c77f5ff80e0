"""The manual, offline."""

from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from workbench.models.registry import MODELS

from ..kit.widgets import row

_PAGES = (
    "workbench",
    *MODELS,
    "reference",
    "scenarios",
    "history",
    "analysis",
    "sweeps",
    "video",
    "command-line",
    "python",
    "files",
    "installing",
)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Microcosm Workbench manual")
        self._folder = files("workbench.manual")
        self.contents, self.page = QListWidget(), QTextBrowser()
        self.page.setOpenExternalLinks(True)
        for name in _PAGES:
            title = (self._folder / f"{name}.md").read_text("utf-8").partition("\n")[0].lstrip("# ")
            QListWidgetItem(title, self.contents).setData(Qt.ItemDataRole.UserRole, name)
        self.contents.currentItemChanged.connect(lambda item: self.turn_to(item.data(Qt.ItemDataRole.UserRole)))
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 20)
        self.page.document().setDocumentMargin(16)
        self.setLayout(row(self.contents, (self.page, 1), margin=4))
        self.resize(parent.size() * 0.85)

    def turn_to(self, name: str) -> None:
        self.contents.setCurrentRow(_PAGES.index(name))
        self.page.setSource(
            QUrl.fromLocalFile(str(self._folder / f"{name}.md")), QTextDocument.ResourceType.MarkdownResource
        )
        self.show()
        self.raise_()
