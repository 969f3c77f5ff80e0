"""The dialog that edits a run's notes, its opening and its sliders."""

from dataclasses import replace

import tomli_w
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QPushButton, QTabWidget, QWidget

from workbench import InputError
from workbench.files import parse_toml
from workbench.runs.lessons import Lesson, Link, link_problems

from ..kit.dialogs import CheckedDialog
from ..kit.widgets import column, label, row
from ..session.open_run import Status
from .declarations import Context
from .notes_page import NotesPage
from .staging import as_shown, view_in

_EXAMPLE = (
    "This is TOML, as in a scenario. For a slider, add a line [[sliders]], and below it the lines "
    'parameter = "its name", from = 0 and to = 1.'
)


class NotesEditor(CheckedDialog[Lesson]):
    def __init__(self, context: Context, status: Status, lesson: Lesson) -> None:
        super().__init__(context.window, "Edit the notes", "Keep")
        self._context, self._status, self._first = context, status, lesson
        self.notes, self.preview, self.settings = QPlainTextEdit(), NotesPage(), QPlainTextEdit()
        self.notes.setPlaceholderText("Write in Markdown: # Heading, **bold**, - a list")
        self.notes.textChanged.connect(lambda: self.preview.show_markdown(self.notes.toPlainText()))
        self.notes.setPlainText(lesson.notes)
        self.settings.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._show_settings(lesson)
        self.paused = QCheckBox("Start paused")
        self.paused.setChecked(lesson.paused)
        self.link, self.capture = QPushButton("Link to this tick and view"), QPushButton("Open as the window is now")
        self.link.clicked.connect(self._insert_link)
        self.capture.clicked.connect(self._capture)
        writing, opening, self.tabs = QWidget(), QWidget(), QTabWidget()
        writing.setLayout(column(row((self.notes, 1), (self.preview, 1)), row(self.link, None)))
        opening.setLayout(column(label(_EXAMPLE, wraps=True), (self.settings, 1), row(self.capture, None)))
        self.tabs.addTab(writing, "Notes")
        self.tabs.addTab(opening, "Opening and sliders")
        self.setLayout(column((self.tabs, 1), self.problem, row(self.paused, self.buttons), margin=10))
        self.resize(860, 520)

    def _show_settings(self, lesson: Lesson) -> None:
        self.settings.setPlainText(tomli_w.dumps(replace(lesson, notes="", paused=False).to_json()))

    def _typed(self) -> Lesson:
        data = parse_toml(self.settings.toPlainText())
        if "notes" in data:
            raise InputError("write the notes on the Notes page")
        lesson = Lesson.from_json({**data, "notes": self.notes.toPlainText()})
        return replace(lesson, paused=lesson.paused or self.paused.isChecked())

    def _insert_link(self) -> None:
        tick, cursor = (self._context.session.status or self._status).tick, self.notes.textCursor()
        words = cursor.selectedText() or f"tick {tick:,}"
        cursor.insertText(f"[{words}]({Link(tick, view_in(self._context.viewport)).address})")
        self.notes.setFocus()

    def _capture(self) -> None:
        try:
            lesson = self._typed()
        except InputError as error:
            self.problem.report(str(error))
        else:
            self.problem.report()
            self.paused.setChecked(lesson.paused)
            self._show_settings(as_shown(self._context, lesson))

    def entered(self) -> Lesson:
        lesson, status = self._typed(), self._status
        for problem in lesson.problems(status.model, status.parameters, status.measures):
            raise InputError(problem)
        for problem in link_problems(self.preview.addresses(), status.model, status.parameters):
            raise InputError(problem)
        for panel_id in lesson.panels or ():
            self._context.for_model(status.model).panel(panel_id, QWidget)
        # A preset keeps its notes out of the way. Those that a user writes are meant to be seen.
        is_rewritten = lesson.notes != self._first.notes and lesson.panels == self._first.panels
        return lesson.showing_notes() if is_rewritten else lesson
