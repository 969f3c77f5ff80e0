"""What the panels of chemistry have in common: one choice of cells and of ticks, one count, and saving tables."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMenu, QProgressBar, QToolButton, QWidget

from workbench import InputError
from workbench.outputs import refuse_if_claimed_elsewhere
from workbench.runs.chemistry import Chemistry, Span
from workbench.sdk.fields import Whole
from workbench.sdk.state import LAST_TICK

from ..kit.forms import WholeBox
from ..kit.panel import Panel
from ..kit.session import Session
from ..kit.widgets import ShrinkingLabel, ask_path, button, capitalised, column, label, narrow_combo, row, tooltip
from ..session.chemistry import ChemistryCount, Question, Subject
from ..session.open_run import OpenRun, Status
from .declarations import Context

_SPANS = {
    **{f"Last {ticks:,} ticks": Span(last=ticks) for ticks in (100, 1000, 10_000)},
    "Since tick 0": Span(),
}
_BETWEEN = "Between ticks"
_USUAL = Question(Subject.SELECTION, Span(last=1000))
_UNSEEN_SECONDS = 1
"""Counting goes on this long after the last panel was hidden, so that a change of tabs needs no replay."""

_Shown = TypeVar("_Shown")
Preparation = Callable[[Chemistry, OpenRun], tuple[str, _Shown]]
"""It gives a few sentences that sum the chemistry up, and what to display."""


class _Shared(QObject):
    """The question that all of a session's chemistry panels ask. It ends the counting when none can be seen."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.question, self.count = _USUAL, ChemistryCount()
        self.panels: list[Panel[Any]] = []
        self._last_seen: float | None = None
        session.polled.connect(self._stop_if_unseen)
        session.opened.connect(self._begin_afresh)

    def ask(self, question: Question) -> None:
        if question != self.question:
            self.question = question
            self.changed.emit()

    def note_reading(self) -> None:
        self._last_seen = time.monotonic()

    def _stop_if_unseen(self) -> None:
        if self._last_seen is None:
            return
        if any(not panel.visibleRegion().isEmpty() for panel in self.panels):
            self._last_seen = time.monotonic()
        elif time.monotonic() > self._last_seen + _UNSEEN_SECONDS:
            self._stop()

    def _stop(self) -> None:
        self._last_seen = None
        self._session.send(self.count.stop, reads_only=True)
        for panel in self.panels:
            panel.invalidate()

    def _begin_afresh(self) -> None:
        if self._last_seen is not None:
            self._stop()
        if self.question.span.end is not None:
            self.ask(replace(self.question, span=_USUAL.span))


@dataclass(frozen=True)
class Answer(Generic[_Shown]):
    chemistry: Chemistry
    summary: str
    shown: _Shown


class ChemistryPanel(Panel[Answer[_Shown] | float | str]):
    """A subclass gives `preparation` and `display`, and calls `arrange` with its own widgets."""

    period = 1
    tables: ClassVar[Sequence[tuple[str, str]]]
    """The name and the title of each table that it saves. Those that the model lacks are left out."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._shared = self.session.findChild(_Shared) or _Shared(self.session)
        self._shared.panels.append(self)
        self.answer: Answer[_Shown] | None = None

        self.subject, self.span = narrow_combo(15), narrow_combo(13)
        self.subject.setAccessibleName("Whose chemistry")
        self.span.setAccessibleName("Which ticks")
        self.span.addItems([*_SPANS, _BETWEEN])
        self.start, self.end = (WholeBox(Whole(name, 0, f"The {name}.", 0, LAST_TICK)) for name in ("start", "end"))
        self._ticks = QWidget()
        self._ticks.setLayout(row(self.start, label("and"), self.end))
        self.subject.activated.connect(self._choose_subject)
        self.span.activated.connect(self._choose_span)
        for box in (self.start, self.end):
            box.setKeyboardTracking(False)
            box.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 12))
            box.editingFinished.connect(self._choose_ticks)

        self.title, self.summary = ShrinkingLabel(), label(wraps=True)
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.replaying = QProgressBar()
        self.replaying.setFormat("Replaying, %p%")
        self.replaying.hide()
        self.save_button = button("table-arrow-down", "Save a table as CSV", lambda: None)
        self._save_menu = QMenu(self)
        self.save_button.setMenu(self._save_menu)
        self.save_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._shared.changed.connect(self._follow_question)

    def arrange(self, body: QWidget, *buttons: QWidget) -> None:
        bar = row(
            self.subject, self.span, self._ticks, (self.title, 1), (self.replaying, 1), *buttons, self.save_button
        )
        self.setLayout(column(bar, self.summary, (body, 1)))

    def preparation(self) -> Preparation[_Shown]:
        """Like a reading, the function that it gives is called on the worker's thread, and must touch no widget."""
        raise NotImplementedError

    def display(self, shown: _Shown | None) -> None:
        """With None, there is nothing to show."""
        raise NotImplementedError

    def rebuild(self, status: Status) -> None:
        cells = status.model.cells
        assert cells is not None
        lineage = cells.lineage.noun.one
        subjects = {
            Subject.SELECTION: (
                "What is selected",
                f"One {cells.noun.one} stands for its {lineage}, and none for all.",
            ),
            Subject.WORLD: ("The world", "Count all, whatever is selected."),
            Subject.LINEAGE: (f"Selected {lineage}", f"That of the {cells.noun.one} that was last clicked."),
            Subject.CLADE: ("Selected clade", "As chosen in the Tree or in the Muller plot."),
            Subject.CELLS: (
                f"Selected {cells.noun.many}",
                "Count only those that are selected, without their descendants.",
            ),
        }
        self.subject.clear()
        for place, (subject, (title, tip)) in enumerate(subjects.items()):
            self.subject.addItem(title, subject)
            self.subject.setItemData(place, tooltip(tip), Qt.ItemDataRole.ToolTipRole)
        self._save_menu.clear()
        for name, title in self.tables:
            if name in (table.name for table in status.model.flow_tables):
                self._save_menu.addAction(f"{title}…", partial(self._save, name))
        self.present("")
        self._follow_question()

    def _follow_question(self) -> None:
        subject, span = self._shared.question.subject, self._shared.question.span
        self.subject.setCurrentIndex(self.subject.findData(subject))
        self.span.setCurrentText(next((title for title, usual in _SPANS.items() if usual == span), _BETWEEN))
        self._ticks.setVisible(span.end is not None)
        if span.end is not None:
            self.start.setValue(span.start)
            self.end.setValue(span.end)
        self.invalidate()

    def _choose_subject(self) -> None:
        self._shared.ask(replace(self._shared.question, subject=self.subject.currentData()))

    def _choose_span(self) -> None:
        assert self.session.status is not None
        shown = self.answer.chemistry if self.answer else None
        frozen = Span(shown.start, shown.end) if shown else Span(0, self.session.status.tick)
        self._shared.ask(replace(self._shared.question, span=_SPANS.get(self.span.currentText(), frozen)))

    def _choose_ticks(self) -> None:
        if self._shared.question.span.end is None:
            return
        try:
            span = Span.checked(self.start.checked_value(), self.end.checked_value())
        except InputError as error:
            self.session.message.emit(str(error))
        else:
            self._shared.ask(replace(self._shared.question, span=span))

    def reading(self) -> Callable[[OpenRun], Answer[_Shown] | float | str]:
        count, question, prepare = self._shared.count, self._shared.question, self.preparation()
        self._shared.note_reading()

        def read(open_run: OpenRun) -> Answer[_Shown] | float | str:
            found = count.read(open_run, question)
            return Answer(found, *prepare(found, open_run)) if isinstance(found, Chemistry) else found

        return read

    def present(self, result: Answer[_Shown] | float | str) -> None:
        is_replaying = isinstance(result, float)
        self.replaying.setVisible(is_replaying)
        self.title.setVisible(not is_replaying)
        if isinstance(result, float):
            self.replaying.setValue(round(100 * result))
            self.invalidate()
            return
        self.answer = None if isinstance(result, str) else result
        self.title.setText(capitalised(self.answer.chemistry.title) if self.answer else "")
        self.summary.setText(result.summary if isinstance(result, Answer) else result and f"{capitalised(result)}.")
        self.save_button.setEnabled(self.answer is not None)
        self.display(self.answer.shown if self.answer else None)

    def _save(self, name: str) -> None:
        """What is saved is what was shown at the click, though the world goes on behind the dialog."""
        answer = self.answer
        if answer and (path := ask_path(self, "Save the table", {"csv": "CSV tables"}, name.replace("_", "-"))):

            def write() -> None:
                refuse_if_claimed_elsewhere(path)
                answer.chemistry.save(name, path)

            self.session.send(write, lambda _: self.session.message.emit(f"saved {path.name}"))
