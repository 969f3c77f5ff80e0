"""The open model's library, as every list of specimens in the window shows it."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal
from PySide6.QtGui import QIcon

from workbench import InputError, WorkbenchError
from workbench.files import reason
from workbench.runs.specimens import Library
from workbench.sdk.model import Model

from ..kit.widgets import icon
from .specimen_pictures import Pictured, SpecimenPictures


class Entry(NamedTuple):
    pictured: Pictured | None
    """None if its file cannot be read."""
    description: str
    """Or else why its file cannot be read."""


class Catalogue(QObject):
    """It reads no file until it is asked, and follows what the Console or another window does to the library."""

    changed = Signal()
    """The entries may be others now, or another is chosen."""

    def __init__(self, pictures: SpecimenPictures, parent: QObject) -> None:
        super().__init__(parent)
        self.pictures = pictures
        self._library: Library | None = None
        self._entries: dict[str, Entry] | None = None
        self._read_before: dict[Path, tuple[object, Entry]] = {}
        """With what their files were like then, so that a change of one file does not read them all again."""
        self._chosen = ""
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(lambda _: self.reread())

    @property
    def library(self) -> Library:
        if self._library is None:
            raise InputError("no world with specimens is open")
        return self._library

    def open(self, model: Model) -> None:
        self._library = Library(model)
        with suppress(WorkbenchError):
            self._library.stock()
        self.reread()

    def reread(self, choosing: str | None = None) -> None:
        self._entries = None
        self._chosen = self._chosen if choosing is None else choosing
        self.changed.emit()

    def entries(self) -> dict[str, Entry]:
        """By name."""
        if self._entries is None and self._library:
            self._entries = {name: self._entry(name) for name in self._library.names()}
            folder = self._library.folder
            if folder.is_dir() and str(folder) not in self._watcher.directories():
                self._watcher.addPath(str(folder))
        return self._entries or {}

    def _entry(self, name: str) -> Entry:
        path = self.library.path(name)
        try:
            found = path.stat()
            stamp = found.st_ino, found.st_mtime_ns, found.st_size
            if path not in self._read_before or self._read_before[path][0] != stamp:
                specimen, description = self.library.entry(name)
                self._read_before[path] = stamp, Entry(Pictured(self.library.model, specimen), description or "")
        except OSError as error:
            return Entry(None, f"{path}: {reason(error)}")
        except WorkbenchError as error:
            return Entry(None, str(error))
        return self._read_before[path][1]

    @property
    def chosen(self) -> str:
        """The name of the one that the brush places. It is empty only if the library is."""
        return self._chosen if self._chosen in self.entries() else next(iter(self.entries()), "")

    def choose(self, name: str) -> None:
        if name != self._chosen:
            self._chosen = name
            self.changed.emit()

    def read(self, name: str) -> Any:
        """As its file is now. Raises InputError."""
        if not name:
            raise InputError("your library has no specimen; keep one first")
        return self.library.read(name)

    def icon(self, entry: Entry) -> QIcon:
        return self.pictures.icon(entry.pictured) if entry.pictured else icon("alert-outline")
