"""A run's title, description and notes, with its sliders. It also opens the run as its lesson asks."""

import re
import secrets
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer, QUrl

from workbench import InputError
from workbench.runs.lessons import ATTACHMENT, NOTES_PANEL, Lesson, lesson_among, link_problems

from ..kit.panel import Panel
from ..kit.widgets import ProblemLabel, button, column, row
from ..session.open_run import OpenRun, Status
from .declarations import Context
from .notes_editor import NotesEditor
from .notes_page import NotesPage
from .notes_sliders import Sliders
from .staging import follow_link, show_view
from .time_series import TimeSeriesPanel

_NO_NOTES = "This world has no notes. Press **Edit** to write some, which are saved with the run."
_LAYOUT_MILLISECONDS = 30
_SEEDS = 1_000_000


def _literal(text: str) -> str:
    """Markdown that shows this text as it is."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def _attach(lesson: Lesson, open_run: OpenRun) -> None:
    history = open_run.run.history
    history.attach(ATTACHMENT, None if lesson == history.scenario.lesson else lesson.to_json())


class NotesPanel(Panel[None]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._context = context
        self.lesson = Lesson()
        self._attached: object = None
        self._run_number: int | None = None
        self._is_restarting = False
        """Whether the next run is just this one started again, which leaves the window as the user has it."""
        self.page, self.sliders, self.problem = NotesPage(), Sliders(context), ProblemLabel()
        self.page.anchorClicked.connect(self._follow)
        self.again = button("restart", "Start again from tick 0, with the same seed", self._restart, "Start again")
        self.reseed = button("dice-5-outline", "Start again with another seed", self._reseed, "New seed")
        self.edit = button("pencil-outline", "Edit the notes, the opening and the sliders", self._edit, "Edit")
        tools = row(self.again, self.reseed, None, self.edit)
        self.setLayout(column((self.page, 1), self.problem, self.sliders, tools))
        context.documents.restarted.connect(partial(self._expect, restart=True))
        context.documents.chosen.connect(partial(self._expect, restart=False))
        self.session.configured.connect(self._show)
        self.session.changed.connect(self._follow_run)

    def _expect(self, *, restart: bool) -> None:
        self._is_restarting = restart

    def _show(self, status: Status) -> None:
        scenario, problems = status.scenario, []
        self._attached = status.attachments.get(ATTACHMENT)
        try:
            self.lesson = lesson_among(status.attachments, scenario.lesson)
        except InputError as error:
            self.lesson = scenario.lesson
            problems.append(str(error))
        title = f"## {_literal(' '.join(scenario.title.split()))}" if scenario.title else ""
        parts = title, _literal(scenario.description), self.lesson.notes
        self.page.show_markdown("\n\n".join(filter(None, parts)) or _NO_NOTES)
        self.sliders.offer(self.lesson.sliders, status)
        problems += self.lesson.problems(status.model, status.parameters, status.measures)
        problems += link_problems(self.page.addresses(), status.model, status.parameters)
        self.problem.report("\n".join(problems))

    def _follow_run(self, status: Status) -> None:
        """It comes after `opened` and `configured`, so the view and the plots have taken up a new run."""
        if status.attachments.get(ATTACHMENT) != self._attached:
            self._show(status)
        if status.run_number != self._run_number:
            self._run_number = status.run_number
            if not self._is_restarting:
                self._open(status)
            self._is_restarting = False

    def _open(self, status: Status) -> None:
        lesson, panels = self.lesson, self.lesson.panels
        if panels is None:
            panels = (NOTES_PANEL,) if lesson.notes or lesson.sliders or status.scenario.description else ()
        self._context.panel("time-series", TimeSeriesPanel).show_plots(lesson.plots)
        for panel_id in panels:
            try:
                self._context.for_model(status.model).show_panel(panel_id)
            except InputError as error:
                self.session.notice.emit(f"the opening panels: {error}")
        if lesson.view.to_json():
            # The panels that have just opened take room from the view.
            QTimer.singleShot(_LAYOUT_MILLISECONDS, self, partial(self._open_view, status.run_number))

    def _open_view(self, run_number: int, *, was_waiting: bool = False) -> None:
        """A world that is slow to appear has a bar above the view, so the view is set again once that has gone."""
        if run_number != self._run_number:
            return
        viewport = self._context.viewport
        viewport.fit()
        with suppress(InputError):  # it is among the problems that are shown
            show_view(viewport, self.lesson.view)
        is_waiting = viewport.frame is None and viewport.is_awaited
        if is_waiting or was_waiting:
            QTimer.singleShot(_LAYOUT_MILLISECONDS, self, partial(self._open_view, run_number, was_waiting=is_waiting))

    def _follow(self, url: QUrl) -> None:
        follow_link(self._context, url.toString())

    def _restart(self, seed: str | None = None) -> None:
        try:
            self._context.documents.restart(seed)
        except InputError as error:
            self.session.message.emit(str(error))

    def _reseed(self) -> None:
        self._restart(str(secrets.randbelow(_SEEDS)))

    def _edit(self) -> None:
        status = self.session.status
        if status and (lesson := NotesEditor(self._context, status, self.lesson).ask()):
            self.session.do(partial(_attach, lesson))
