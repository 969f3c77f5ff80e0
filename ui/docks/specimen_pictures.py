"""Specimens' pictures for the window. Each is made beside the open run when it is first wanted, and kept on disk."""

import hashlib
import io
import json
import logging
from collections.abc import Generator
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QIcon, QPixmap

from workbench import WorkbenchError
from workbench.device.device import Device
from workbench.files import replacing, writing
from workbench.folders import cache_folder
from workbench.sdk.model import Model

from ..kit.panel import cause_of
from ..kit.session import Session
from ..kit.tasks import Task
from ..kit.widgets import icon
from ..tools.viewport import Viewport
from ..video.developing import developed
from ..video.portraits import at_size, portrait_shot
from ..video.settings import Shot
from ..view.offscreen import Offscreen

_SIZE = 256


@cache
def _release() -> str:
    return version("microcosm-workbench")


class Pictured:
    """A specimen whose picture is wanted."""

    def __init__(self, model: Model, specimen: Any) -> None:
        self.model, self.specimen = model, specimen
        identity = [_release(), model.name, model.rules_version, specimen]
        self.key = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:32]
        """It follows from all that the picture does, so a picture can never be that of an earlier specimen."""


def _stored(key: str) -> Path:
    return cache_folder("specimen-pictures") / f"{key}.png"


def _shoot(model: Model, specimens: dict[str, Any], device: Device) -> Generator[tuple[str, Shot | str], None, None]:
    """Gives each key with its shot, or with the reason why there is none."""
    for key, specimen in specimens.items():
        shot: Shot | str
        try:
            shot = portrait_shot(model, specimen, device)
        except WorkbenchError as error:
            shot = str(error)
        except Exception as error:  # a plug-in's fault must not cost the others their pictures
            logging.getLogger(__name__).exception("a specimen's picture failed")
            shot = cause_of(error)
        yield key, shot


class SpecimenPictures(QObject):
    """Ask for a picture at any time, and ask again when one has `arrived`."""

    arrived = Signal()

    def __init__(self, session: Session, viewport: Viewport, parent: QObject) -> None:
        super().__init__(parent)
        self._viewport = viewport
        self._offscreen: Offscreen | None = None
        self._icons: dict[str, QIcon] = {}
        self._problems: dict[str, str] = {}
        self._waiting: dict[Model, dict[str, Any]] = {}
        self._under_way: set[str] = set()
        self._task = Task(session, self)
        self._task.yielded.connect(self._develop)
        self._task.ended.connect(self._end)

    @property
    def is_busy(self) -> bool:
        return self._task.running

    def icon(self, pictured: Pictured) -> QIcon:
        """The picture, or a sign that stands in for it while it is being made, or if it cannot be."""
        key = pictured.key
        if key not in self._icons and key not in self._problems and key not in self._under_way:
            if (stored := QPixmap(str(_stored(key)))).isNull():
                self._waiting.setdefault(pictured.model, {})[key] = pictured.specimen
                self._start()
            else:
                self._keep(key, stored)
        if key in self._icons:
            return self._icons[key]
        return icon("image-off-outline" if key in self._problems else "timer-sand")

    def problem(self, pictured: Pictured) -> str:
        """Why it has no picture, if making one has failed."""
        return self._problems.get(pictured.key, "")

    def _keep(self, key: str, picture: QPixmap) -> None:
        self._icons[key] = QIcon(picture)
        self._icons[key].addPixmap(picture, QIcon.Mode.Selected)  # Qt would tint it

    def _start(self) -> None:
        if self._waiting and not self._task.running:
            model, specimens = self._waiting.popitem()
            self._under_way = set(specimens)
            self._task.start(partial(_shoot, model, specimens), model)

    def _develop(self, taken: tuple[str, Shot | str]) -> None:
        key, shot = taken
        self._under_way.discard(key)
        if isinstance(shot, str):
            self._problems[key] = shot
        else:
            self._offscreen = self._offscreen or Offscreen((_SIZE, _SIZE), self._viewport.canvas)
            image = developed(at_size(shot, _SIZE), self._offscreen, (_SIZE, _SIZE), smooth=True)
            image.save(contents := io.BytesIO(), "png")
            picture = QPixmap()
            picture.loadFromData(contents.getvalue())
            self._keep(key, picture)
            self._store(_stored(key), contents.getvalue())
        self.arrived.emit()

    @staticmethod
    def _store(path: Path, contents: bytes) -> None:
        """If that fails, the picture is only made again at the next launch."""
        with suppress(WorkbenchError), writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as temporary:
                temporary.write_bytes(contents)

    def _end(self, problem: str) -> None:
        left, self._under_way = self._under_way, set()
        if problem:
            self._problems |= dict.fromkeys(left, problem)
            self.arrived.emit()
        if problem or not left:  # otherwise it was stopped, as the window is closing
            self._start()
