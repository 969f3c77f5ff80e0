"""Under the view: the run's past, with its edits and bookmarks, and its branches."""

import time
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QInputDialog, QLineEdit, QMenu, QToolButton, QToolTip, QWidget

from workbench import InputError
from workbench.runs.edit_parsing import describe_edit
from workbench.sdk.fields import Whole
from workbench.sdk.state import LAST_TICK

from ..kit.numbers import parse_typed
from ..kit.session import Session
from ..kit.widgets import ProblemLabel, ShrinkingLabel, button, column, confirm, label, row, tooltip
from ..session.open_run import Status

_MARGIN, _SNAP_PIXELS = 8, 4
_EDIT, _BOOKMARK = QColor("#D55E00"), QColor("#009E73")
_HOW = "Drag to go to any tick. Orange marks are edits, and green ones bookmarks."


class Track(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dragged_to: int | None = None
        self.setMinimumSize(80, 26)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that a field is left before the tick changes
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        session.changed.connect(lambda: self.update())

    def x_of(self, tick: int) -> float:
        status = self._session.status
        return _MARGIN + (self.width() - 2 * _MARGIN) * tick / max(1, status.end if status else 1)

    def _mark_near(self, status: Status, x: float) -> tuple[int, str] | None:
        marks = [
            *status.bookmarks.items(),
            *((entry.tick, describe_edit(status.model, entry.edit)) for entry in status.log),
        ]
        near = [mark for mark in marks if abs(self.x_of(mark[0]) - x) <= _SNAP_PIXELS]
        return min(near, key=lambda mark: abs(self.x_of(mark[0]) - x), default=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (status := self._session.status):
            return
        middle, now = self.height() / 2, self.x_of(status.tick if self._dragged_to is None else self._dragged_to)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.fillRect(QRectF(_MARGIN, middle - 2, self.width() - 2 * _MARGIN, 4), QColor("#60808080"))
            painter.fillRect(QRectF(_MARGIN, middle - 2, now - _MARGIN, 4), self.palette().highlight())
            edits = (entry.tick for entry in status.log)
            for ticks, colour, side in ((edits, _EDIT, 1), (status.bookmarks, _BOOKMARK, -1)):
                painter.setBrush(colour)
                for x in {round(self.x_of(tick)) for tick in ticks}:
                    painter.drawPolygon([QPointF(x + dx, middle + side * dy) for dx, dy in ((0, 4), (-4, 12), (4, 12))])
            painter.setBrush(self.palette().highlight())
            painter.drawEllipse(QPointF(now, middle), 6, 6)

    def _go(self, x: float, *, snap: bool) -> None:
        if status := self._session.status:
            mark = self._mark_near(status, x) if snap else None
            share = (x - _MARGIN) / (self.width() - 2 * _MARGIN)
            self._dragged_to = mark[0] if mark else round(max(0, min(1, share)) * status.end)
            self._session.seek(self._dragged_to)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._go(event.position().x(), snap=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._go(event.position().x(), snap=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged_to = None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (status := self._session.status):
            mark = self._mark_near(status, event.pos().x())
            QToolTip.showText(event.globalPos(), tooltip(f"Tick {mark[0]:,}: {mark[1]}" if mark else _HOW), self)
            return True
        return super().event(event)


class Timeline(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.track, self.tick, self.end, self.problem = Track(session), QLineEdit(), label(), ProblemLabel()
        self.tick.setFixedWidth(self.fontMetrics().horizontalAdvance("00,000,000") + 6)
        self.tick.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.tick.setToolTip("Type a tick and press Enter to go there. If it lies ahead, the world runs to it.")
        self.tick.returnPressed.connect(self._go_to_typed)
        self.tick.editingFinished.connect(self._finish_typing)
        session.moved_on.connect(self._outdate_problem)
        session.opened.connect(lambda: self.problem.report())
        self._refused_at = 0.0
        self.bookmarks = button("bookmark-outline", "Add a bookmark here, or go to one", lambda: None)
        self.bookmarks.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.bookmarks.setMenu(menu := QMenu(self.bookmarks))
        menu.aboutToShow.connect(lambda: self._list_bookmarks(menu))
        self.setLayout(column(row((self.track, 1), self.tick, self.end, self.bookmarks), self.problem, margin=0))
        session.changed.connect(self._show)

    def _show(self, status: Status) -> None:
        # While it has the keyboard, a running world must not overwrite what is being typed.
        if not self.tick.isModified() and not (self.tick.hasFocus() and self._session.playing):
            self.tick.setText(str(status.tick))
        goal = self._session.worker.goal if self._session.playing else None
        self.end.setText(f"of {status.end:,}" if goal is None else f"running to {goal:,}")

    def _finish_typing(self) -> None:
        if self.tick.isModified():
            self._go_to_typed()

    def _go_to_typed(self) -> None:
        self.tick.setModified(False)
        if status := self._session.status:
            try:
                self._session.run_to(
                    parse_typed(Whole("the tick", None, "", status.start, LAST_TICK), self.tick.text())
                )
                self.problem.report()
                self.tick.clearFocus()
            except InputError as error:
                self._refused_at = time.monotonic()
                self.problem.report(str(error))

    def _outdate_problem(self, moment: float) -> None:
        if self._refused_at < moment:
            self.problem.report()

    def _list_bookmarks(self, menu: QMenu) -> None:
        menu.clear()
        menu.addAction("Bookmark This Tick…", self.name_bookmark)
        menu.addSeparator()
        for tick, name in sorted(self._session.status.bookmarks.items()) if self._session.status else ():
            menu.addAction(f"{tick:,}: {name.replace('&', '&&')}", partial(self._session.seek, tick))

    def name_bookmark(self) -> None:
        if status := self._session.status:
            prompt = f"A name for tick {status.tick:,}. An empty one removes the bookmark."
            name, accepted = QInputDialog.getText(self, "Bookmark", prompt, text=status.bookmarks.get(status.tick, ""))
            if accepted:
                self._session.do(lambda open_run: open_run.run.bookmark(name, status.tick))


class BranchBar(QWidget):
    """Above the view, once there is more than one branch."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.present, self.compared, self.difference = QComboBox(), QComboBox(), QCheckBox("Difference")
        self.present.setToolTip("The branch that you watch and edit")
        self.compared.setToolTip("A branch to show beside it, at the same tick")
        self.difference.setToolTip(
            tooltip("Colour tiles by this branch's value minus the other's, and draw only the cells that differ.")
        )
        between = ShrinkingLabel()
        between.setText("Compare with")
        between.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.delete = button("delete-outline", "Delete the compared branch", self._delete)
        self.setLayout(row(self.present, (between, 1), self.compared, self.difference, self.delete, margin=2))
        self._listed: object = None
        self.present.activated.connect(self._switch)
        self.compared.activated.connect(self._compare)
        self.difference.clicked.connect(self._compare)
        session.changed.connect(self._show)
        self.hide()

    def _show(self, status: Status) -> None:
        listed = status.run_number, status.branch, status.compared, status.difference, list(status.branches)
        if listed != self._listed:
            self._listed = listed
            self.setVisible(len(status.branches) > 1)
            self.present.clear()
            self.compared.clear()
            self.compared.addItem("nothing", None)
            for number, name in status.branches.items():
                self.present.addItem(name, number)
                if number != status.branch:
                    self.compared.addItem(name, number)
            for combo, chosen in ((self.present, status.branch), (self.compared, status.compared)):
                combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
                combo.setCurrentIndex(max(0, combo.findData(chosen)))
            self.difference.setChecked(status.difference)
            self.difference.setEnabled(status.compared is not None)
            self.delete.setEnabled(status.compared is not None)

    def _switch(self) -> None:
        number = self.present.currentData()
        self._session.travel(lambda run, progress: run.switch_branch(number, progress), "Changing branch")

    def _compare(self) -> None:
        number, difference = self.compared.currentData(), self.difference.isChecked()
        self._session.do(
            lambda open_run: open_run.compare_with(number, difference=difference), label="Opening the branch"
        )

    def _delete(self) -> None:
        number = self.compared.currentData()
        if confirm(self, f"Delete branch {number} for good?"):
            self._session.do(lambda open_run: open_run.run.delete_branch(number))
