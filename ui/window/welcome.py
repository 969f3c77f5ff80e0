"""What is shown above the view on a first launch, and while a world is on its way."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QWidget

from ..kit.session import Session
from ..kit.widgets import column, label, row
from ..tools.viewport import Viewport

_WELCOME = (
    "Welcome. This world is alive, and the rows below it say what its colours mean. Scroll to zoom, drag to pan, "
    "and click a cell to look inside. Press B to paint, Ctrl+Z to undo, and drag the timeline to go back in time."
)
_WAIT = "Preparing the world. The first time on a device, its kernels are compiled, which takes some seconds."
_SECONDS_BEFORE_WAIT = 0.2


class Welcome(QFrame):
    def __init__(self, session: Session, browse: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.presets, self.dismiss = QPushButton("Other worlds…"), QPushButton("Got it")
        self.presets.clicked.connect(lambda: browse())
        self.dismiss.clicked.connect(self._dismiss)
        self.setLayout(row((label(_WELCOME, wraps=True), 1), column(self.presets, self.dismiss, margin=0), margin=6))
        self.setHidden(session.settings.get("welcomed", False))

    def _dismiss(self) -> None:
        self._session.settings.set("welcomed", True)
        self.hide()


class WorldWait(QWidget):
    """Shown from when a world is asked for until its first picture, if that takes long enough to notice."""

    def __init__(self, viewport: Viewport) -> None:
        super().__init__()
        self._viewport, self._settled_at = viewport, time.monotonic()
        bar = QProgressBar()
        bar.setRange(0, 0)
        self.setLayout(column(label(_WAIT, wraps=True), bar, margin=6))
        self.hide()
        viewport.session.polled.connect(self._follow)

    def _follow(self) -> None:
        session, now = self._viewport.session, time.monotonic()
        lacks_picture = self._viewport.frame is None and session.is_awaited(self._viewport)
        if not (session.is_opening or lacks_picture):
            self._settled_at = now
        self.setVisible(now - self._settled_at > _SECONDS_BEFORE_WAIT)
