"""Opening, saving and recovering runs, with a prompt before unsaved work is lost."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

import workbench
from workbench import InputError, Run
from workbench.errors import MissingModelError
from workbench.files import real_path
from workbench.lineage.phylogeny import PHYLOGENY_KINDS
from workbench.models.registry import DEFAULT_MODEL, model_named
from workbench.outputs import claiming
from workbench.runs.edit_parsing import SET_PARAMETERS
from workbench.runs.exports import write_cells, write_fields, write_own_file, write_phylogeny, write_statistics
from workbench.runs.history import History
from workbench.runs.journal import Journal
from workbench.runs.lessons import ATTACHMENT, Lesson, lesson_among
from workbench.runs.log import log_until
from workbench.runs.replays import REPLAY_SUFFIX
from workbench.runs.runfile import SUFFIX
from workbench.runs.scenario import Scenario, choose_scenario, is_scenario_name, scenario_kinds
from workbench.runs.verification.choosing import DeviceChoice
from workbench.sdk.fields import Document, Values

from ..kit.session import Session
from ..kit.widgets import ask, ask_path
from ..session.open_run import TICKS_WORTH_KEEPING, OpenRun, Status
from .gallery import Gallery
from .scenario_writer import ScenarioWriter

_RUN, _SCENARIO, _CSV = {SUFFIX[1:]: "Runs"}, {"toml": "Scenarios"}, {"csv": "Tables"}
_REPLAY = {REPLAY_SUFFIX[1:]: "Replays"}
_MOST_RECENT = 8
_LOSING_ALL = "What is not saved will be lost."
_LOSING_THE_PAST = "Your design goes along to the new run, but the rest of this one will be lost."
_Answer = QMessageBox.StandardButton


def _designs(scenario: Scenario) -> list[object]:
    """Such as its rule or its genome, and its lesson."""
    documents = [name for name, one in scenario.model.parameters.items() if isinstance(one, Document)]
    return [*(scenario.parameters[name] for name in documents), scenario.lesson]


def _is_only_a_design(status: Status, ticks_worth_keeping: int) -> bool:
    """Whether starting again, with the parameters as they are set, would lose nothing."""
    is_short = status.tick == status.end <= ticks_worth_keeping and len(status.branches) == 1
    has_extras = bool(status.bookmarks or status.attachments.keys() - {ATTACHMENT})
    return is_short and not has_extras and all(entry.edit.kind == SET_PARAMETERS for entry in status.log)


class Documents(QObject):
    """Replaces and saves the open run as the File menu does. Each method returns before its work is done."""

    chosen = Signal()
    """The user has chosen another world, from the gallery or a file."""
    restarted = Signal()
    """The next world to open is the present one, started again."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.next_seed: str | None = None
        self.next_parameters: dict[str, object] = {}
        """With `next_seed`, what the user has typed that waits for the world to start again."""
        session.opened.connect(self._forget_waiting_values)

    @property
    def waiting(self) -> list[str]:
        """The names of the values that wait."""
        return [*self.next_parameters] if self.next_seed is None else ["seed", *self.next_parameters]

    def _forget_waiting_values(self) -> None:
        self.next_seed = None
        self.next_parameters.clear()

    def when_work_is_safe(
        self, proceed: Callable[[], object], *, closing: bool = False, warning: str = _LOSING_ALL
    ) -> None:
        """Calls `proceed` unless the user keeps the present run, or saving it fails."""

        def decide() -> None:
            status = self._session.status
            if status is None or not status.unsaved:
                proceed()
                return
            playing = self._session.playing
            self._session.play(False)
            question = f"Save {status.path.name if status.path else 'this run'} first? {warning}"
            answer = ask(
                self._window,
                question,
                _Answer.Save | _Answer.Discard | _Answer.Cancel,
                _Answer.Save,
                {_Answer.Discard: "Discard"},
            )
            if answer == _Answer.Discard:
                proceed()
            elif answer != _Answer.Save or not self.save(then=proceed):
                self._session.play(playing)

        if (busy := self._session.worker.busy) and busy[1] is not None:
            names = {_Answer.Yes: "Stop it", _Answer.No: "Let it finish"}
            if (
                ask(self._window, f"This is still under way: {busy[0]}.", _Answer.Yes | _Answer.No, _Answer.No, names)
                != _Answer.Yes
            ):
                return
            self._session.worker.cancel()
        if closing and not self._session.worker.has_essential_work:
            self._session.take_status()
            QTimer.singleShot(0, self, decide)  # not behind the worker, which may be compiling kernels
        else:
            self._session.after_jobs(decide)

    def start(self, scenario: Scenario, *, play: bool = True) -> None:
        """Opens a new world, once the user has saved or given up any unsaved work."""
        session = self._session
        self.chosen.emit()
        self.when_work_is_safe(lambda: session.open(lambda device: Run(History(scenario), None, device), play=play))

    def new(self) -> None:
        """Lets the user choose a new world from the gallery."""
        status = self._session.status
        if scenario := Gallery(self._window, status.model.name if status else DEFAULT_MODEL).ask():
            self.start(scenario)

    def scenario_as_set(self) -> Scenario:
        """The open run's, with the parameters that the user has set since, and with its notes as they are now."""
        status = self._session.status
        assert status is not None
        edits = (entry.edit for entry in log_until(status.log, status.tick) if entry.edit.kind == SET_PARAMETERS)
        scenario = replace(status.scenario, lesson=lesson_among(status.attachments, status.scenario.lesson))
        return scenario.starting_with({name: value for edit in edits for name, value in edit.arguments.items()})

    def restart(
        self,
        seed: str | None = None,
        parameters: Values | None = None,
        *,
        from_a_file: bool = False,
        ticks_worth_keeping: int = TICKS_WORTH_KEEPING,
    ) -> None:
        """From tick 0, with the waiting values. A rule or a genome that the user has made goes along, as unsaved work.

        A run that has nothing else to lose is then left without a prompt, unless it has passed `ticks_worth_keeping`.
        Raises InputError.
        """
        session = self._session
        if session.status is None:
            return
        seed = self.next_seed if seed is None else seed
        parameters = {**self.next_parameters, **(parameters or {})}
        self.scenario_as_set().changed(seed, parameters)
        meant, is_busy = session.status.run_number, bool((busy := session.worker.busy) and busy[1] is not None)

        def go_on() -> None:
            if (status := session.status) is None or status.run_number != meant:
                return
            try:
                scenario = self.scenario_as_set().changed(seed, parameters)
            except InputError as error:
                session.message.emit(str(error))
                return
            if from_a_file:  # The words were about another rule or genome.
                scenario = replace(scenario, title="", description="", lesson=Lesson())
            is_new = not from_a_file and (status.new_design or _designs(scenario) != _designs(status.scenario))
            history = History(scenario)
            history.measures = status.measures
            make = partial(Run, history, None)
            play = session.playing

            def begin() -> None:
                self.restarted.emit()
                session.open(make, play=play, new_design=is_new)

            if is_new and not is_busy and _is_only_a_design(status, ticks_worth_keeping):
                begin()
            else:
                self.when_work_is_safe(begin, warning=_LOSING_THE_PAST if is_new else _LOSING_ALL)

        if is_busy:
            go_on()
        else:
            session.after_jobs(go_on)  # so that a value whose field has only just been left is part of it

    def open(self, path: Path | None = None) -> None:
        """Opens a run, a replay or a scenario. Without a path, it asks for one."""
        session = self._session
        chosen = path or ask_path(
            self._window, "Open", _RUN | {suffix[1:]: name for suffix, name in scenario_kinds().items()} | _REPLAY
        )
        if chosen is None:
            return
        suffix = chosen.suffix.lower()
        is_scenario = is_scenario_name(chosen)

        def make(device: DeviceChoice) -> Run:
            if suffix == REPLAY_SUFFIX:
                return workbench.replay(chosen, device=device, progress=session.worker.progress)
            if is_scenario:
                return workbench.new(chosen, device=device)
            return workbench.load(chosen, device=device, progress=session.worker.progress)

        own_file = None if is_scenario or suffix == REPLAY_SUFFIX else chosen
        self.chosen.emit()
        self.when_work_is_safe(lambda: session.open(make, own_file, play=is_scenario))

    def begin(self, path: Path | None) -> None:
        """Opens a file, or the first model's showcase."""
        if path:
            self.open(path)
        else:
            self.start(choose_scenario(preset=model_named(DEFAULT_MODEL).showcase))

    def save(self, *, rename: bool = False, then: Callable[[], object] = lambda: None) -> bool:
        """Returns False if the user gave no file."""
        path = self._session.status.path if self._session.status else None
        chosen = path if path and not rename else ask_path(self._window, "Save", _RUN, str(path or f"run{SUFFIX}"))
        if chosen is None:
            return False
        if chosen is path:
            self._save_unless_changed(chosen, then)
        else:
            self._save_as(chosen, then)
        return True

    def _save_as(self, path: Path, then: Callable[[], object]) -> None:
        self._session.do(lambda open_run: open_run.save(path), lambda _: then(), label="Saving")

    def _save_unless_changed(self, path: Path, then: Callable[[], object]) -> None:
        def save(open_run: OpenRun) -> bool:
            if open_run.file_has_changed:
                return False
            open_run.save(path)
            return True

        def finish(is_saved: bool) -> None:
            if is_saved:
                then()
                return
            question = f"Another program has changed {path.name} since it was opened here. Replace it?"
            names = {_Answer.Yes: "Replace", _Answer.Save: "Save as…"}
            answer = ask(self._window, question, _Answer.Yes | _Answer.Save | _Answer.Cancel, _Answer.Save, names)
            if answer == _Answer.Yes:
                self._save_as(path, then)
            elif answer == _Answer.Save:
                self.save(rename=True, then=then)

        self._session.do(save, finish, label="Saving")

    def save_scenario(self) -> None:
        status = self._session.status
        if status and (scenario := ScenarioWriter(self._window, status, self.waiting).ask()):
            self._export("Save as scenario", _SCENARIO, "scenario", lambda _, path: scenario.save(path))

    def _export(self, title: str, kinds: dict[str, str], name: str, write: Callable[[Run, Path], object]) -> None:
        if not (path := ask_path(self._window, title, kinds, name)):
            return

        def work(open_run: OpenRun) -> None:
            with claiming([path], [open_run.path], force=True):
                write(open_run.run, path)

        self._session.do(work, label=title)

    def export_cells(self) -> None:
        if status := self._session.status:
            cells = status.model.cell_noun.many
            self._export(f"Export {cells}", _CSV, cells, write_cells)

    def export_fields(self) -> None:
        self._export("Export fields", {"npz": "NumPy arrays"}, "fields", write_fields)

    def export_statistics(self) -> None:
        self._export("Export statistics", _CSV, "statistics", write_statistics)

    def export_replay(self) -> None:
        write = partial(workbench.save_replay, progress=self._session.worker.progress)
        self._export("Export replay", _REPLAY, "run", write)

    def export_phylogeny(self) -> None:
        self._export(
            "Export the family tree",
            PHYLOGENY_KINDS,
            "tree",
            partial(write_phylogeny, progress=self._session.worker.progress),
        )

    def export_own_file(self) -> None:
        if self._session.status and (kind := self._session.status.model.own_file):
            self._export(
                "Export",
                {kind.suffixes[0][1:]: kind.label},
                self._session.status.scenario.title or "world",
                write_own_file,
            )

    def enlarge(self) -> None:
        worker = self._session.worker

        def work(open_run: OpenRun) -> None:
            worker.replace_open_run(
                OpenRun(open_run.run.enlarged(worker.progress), open_run.path, worker, unsaved=True)
            )

        self._session.opening.emit()
        self._session.do(work, label="Enlarging the world")

    def remember(self, path: Path) -> None:
        settings, name = self._session.settings, str(real_path(path))
        settings.set("recent", [name, *(other for other in settings.texts("recent") if other != name)][:_MOST_RECENT])

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in self._session.settings.texts("recent"):
            menu.addAction(name.replace("&", "&&"), partial(self.open, Path(name)))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def offer_recovery(self, otherwise: Callable[[], object]) -> None:
        """Asks about each run that a crash left behind, before any is open. Calls `otherwise` if none is recovered."""
        journals = Journal.abandoned()
        while journals:
            journal = journals.pop(0)
            question = f"A run with unsaved work was left on {journal.written:%d %B at %H:%M}. Recover it?"
            names = {_Answer.Open: "Recover", _Answer.Discard: "Discard", _Answer.Cancel: "Ask next time"}
            answer = ask(self._window, question, _Answer.Open | _Answer.Discard | _Answer.Cancel, _Answer.Open, names)
            if answer == _Answer.Open:
                self._recover(journal, otherwise)
                break
            if answer == _Answer.Discard:
                journal.discard()
            else:
                journal.release()
        else:
            otherwise()
        for journal in journals:
            journal.release()

    def _recover(self, journal: Journal, otherwise: Callable[[], object]) -> None:
        worker = self._session.worker

        def work() -> None:
            try:
                recovery = journal.recover()
            except MissingModelError as error:
                journal.release()
                raise InputError(f"{error}. The run is kept, and will be offered again") from error
            except InputError as error:
                raise InputError(f"{error}. It is kept in {journal.set_aside()}") from error
            if recovery.set_aside:
                worker.tell(f"the autosave would not load, so the run was replayed. It is kept as {recovery.set_aside}")
            run = recovery.resume(self._session.devices.choose, worker.progress)
            worker.playing = False
            worker.replace_open_run(open_run := OpenRun(run, None, worker, unsaved=True))
            # The old journal goes only once the new one holds the same work.
            open_run.flush_journal()
            journal.discard()

        def failed(message: str) -> None:
            otherwise()
            self._session.failed_to_start.emit(message)

        self._session.send(work, failed=failed, label="Recovering")
