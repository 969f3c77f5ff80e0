"""What a first launch shows above the view."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QWidget

from .session import Session
from .widgets import column, label, row

_WELCOME = (
    "Welcome. This world is alive, and the rows below it say what its colours mean. Scroll to zoom, drag to pan, "
    "and click a cell to look inside. Press B to paint, Ctrl+Z to undo, and drag the timeline to go back in time."
)
_WAIT = "Preparing the world. The first time on a device, its kernels are compiled, which takes some seconds."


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


class FirstWait(QWidget):
    """Shown while the first world is being made."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        bar = QProgressBar()
        bar.setRange(0, 0)
        self.setLayout(column(label(_WAIT, wraps=True), bar, margin=6))
        self.hide()
        session.polled.connect(lambda: self.setVisible(session.status is None and session.worker.busy is not None))
