"""What is shown above the view while a world is on its way."""

import time

from PySide6.QtWidgets import QProgressBar, QWidget

from ..kit.widgets import column, label
from ..tools.viewport import Viewport

_WAIT = "Preparing the world. The first time on a device, its kernels are compiled, which takes some seconds."
_SECONDS_BEFORE_WAIT = 0.2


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
        lacks_picture = self._viewport.frame is None and self._viewport.is_awaited
        if not (session.is_opening or lacks_picture):
            self._settled_at = now
        self.setVisible(now - self._settled_at > _SECONDS_BEFORE_WAIT)
