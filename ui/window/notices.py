"""The banner for messages, and the status bar."""

import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QToolButton

from ..kit.panel import Panel
from ..kit.session import Session
from ..kit.widgets import ShrinkingLabel, button, label, row, sentence, tooltip
from ..session.open_run import OpenRun, Status

_SECONDS_BEFORE_PROGRESS = 0.3
SECONDS_TO_READ_A_NOTICE = 6.0
_MOST_NOTICES = 3


class Banner(QFrame):
    """Shows a message, without stopping the user's work, until it is closed or the user has moved on.

    None goes by time alone, as the user may be away.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._notices: list[str] = []
        self._shown_at = 0.0
        self._expiry = QTimer(self)
        self._expiry.timeout.connect(self._expire)
        session.message.connect(self.report)
        session.notice.connect(self._add_notice)
        session.moved_on.connect(self._outdate)
        session.opening.connect(self.hide)
        self.setStyleSheet("Banner { background: #f6dfa4; border-radius: 3px } QLabel { color: #2a2008 }")
        self.text = label(wraps=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(100)
        self.setLayout(row((self.text, 1), button("close", "Close this message", self.hide), margin=4))
        self.hide()

    def report(self, message: str) -> None:
        if message:
            self._notices = []
            self._show(sentence(message))

    def _add_notice(self, notice: str) -> None:
        """It stands below those that came too lately to have been read."""
        if notice:
            unread = self._notices if self.isVisible() and not self._was_read() else []
            self._notices = [*(old for old in unread if old != notice), notice][-_MOST_NOTICES:]
            self._show("\n".join(map(sentence, self._notices)))

    def _show(self, text: str) -> None:
        self._expiry.stop()
        self._shown_at = time.monotonic()
        self.text.setText(text)
        self.show()

    def _was_read(self) -> bool:
        return not self._notices or time.monotonic() >= self._shown_at + SECONDS_TO_READ_A_NOTICE

    def _outdate(self, moment: float) -> None:
        if self._shown_at < moment:
            self._expiry.start(100)
            self._expire()

    def _expire(self) -> None:
        # The view moves up when this goes, which must not happen in the middle of a stroke.
        if self._was_read() and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._expiry.stop()
            self.hide()


class Counts(NamedTuple):
    population: int | None
    """None in a model without cells."""
    selected: int


def _count(open_run: OpenRun) -> Counts:
    cells = open_run.run.model.cells
    population = int(open_run.run.statistics()[cells.population] or 0) if cells else None
    return Counts(population, len(open_run.selection.sites()))


class StatusLine(Panel[Counts]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.clock, self.counts, self.pointer, self.job = label(), label(), ShrinkingLabel(), label()
        self.progress, self.cancel = QProgressBar(), QToolButton()
        self.progress.setTextVisible(False)
        self.progress.setFixedSize(120, 12)
        self.cancel.setText("Cancel")
        self.cancel.clicked.connect(session.worker.cancel)
        layout = row(self.clock, self.counts, (self.pointer, 1), self.job, self.progress, self.cancel)
        layout.setContentsMargins(4, 0, 4, 0)
        layout.setSpacing(16)
        self.setLayout(layout)
        self.setMinimumHeight(self.cancel.sizeHint().height())
        self.pointer.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._recent: deque[tuple[float, int]] = deque(maxlen=8)
        self._idle_at = 0.0
        session.polled.connect(self._show_job)
        session.changed.connect(self._show_clock)

    def rebuild(self, status: Status) -> None:
        self.counts.clear()
        self._recent.clear()

    def reading(self) -> Callable[[OpenRun], Counts]:
        return _count

    def present(self, result: Counts) -> None:
        parts = [] if result.population is None else [self.cell_noun.counted(result.population)]
        if result.selected:
            parts.append(f"{result.selected:,} selected")
        if self.session.playing and self.session.status:
            self._recent.append((time.monotonic(), self.session.status.tick))
            (began, first), (ended, last) = self._recent[0], self._recent[-1]
            parts += [f"{(last - first) / (ended - began):,.0f} ticks/s"] if last > first else []
        self.counts.setText("  ·  ".join(parts))

    def _show_clock(self) -> None:
        if status := self.session.status:
            self.clock.setText(
                f"Tick {status.tick:,}" + (f"  ·  ● Recording, {status.recorded:,} frames" if status.recorded else "")
            )
            self.clock.setToolTip(tooltip(f"Running on {status.device}"))
        if self._recent and not self.session.playing:
            self._recent.clear()
            self.invalidate()

    def _show_job(self) -> None:
        busy, now = self.session.worker.busy, time.monotonic()
        self._idle_at = self._idle_at if busy else now
        name, share = busy if busy and now - self._idle_at > _SECONDS_BEFORE_PROGRESS else ("", None)
        self.job.setText(name)
        self.progress.setVisible(bool(name))
        self.progress.setMaximum(0 if share is None else 1000)
        self.progress.setValue(round(1000 * (share or 0)))
        self.cancel.setVisible(share is not None)
