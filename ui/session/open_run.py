"""The open run and all that follows it. Only the worker's thread touches an OpenRun."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from workbench import DeviceError, OutputError, Run, WorkbenchError
from workbench.analysis.chronicle import Chronicler
from workbench.device.device import Device
from workbench.lineage.phylogeny import Phylogeny
from workbench.measures.definitions import Measures, as_statistics
from workbench.outputs import claiming
from workbench.runs.edit_parsing import describe_edit
from workbench.runs.log import Log
from workbench.runs.outline import last_number
from workbench.runs.runfile import write_run
from workbench.runs.scenario import Scenario
from workbench.sdk.declarations import Layer, Statistic
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Change
from workbench.sdk.model import Model

from ..video.settings import FRAME, VideoSettings
from ..view.camera import Camera
from ..view.capturing import Watcher, capture
from ..view.frame import Frame, LayerChoice
from .autosave import Autosave
from .comparison import Comparison
from .kin_series import KinSeries
from .pause_conditions import PauseCondition, trips
from .recording import Recording, ViewState
from .selection import Selection

TICKS_WORTH_KEEPING = 1000
"""A new world that nobody has touched can be left without a prompt until it is this old."""

REPLAY_SECONDS = 0.1
"""A reading that replays the past does so for about this long at a time."""

_NUMBERS = itertools.count()


@dataclass(frozen=True)
class Status:
    """What the window may know of the open run without asking. It stays as it is while the run goes on."""

    run_number: int
    """Tells one opened run from another."""
    stamp: tuple[int, ...]
    """Changes whenever a panel might show something else."""
    scenario: Scenario
    """What the run began as."""
    path: Path | None
    """The file that it is saved in."""
    device: str
    """The name of the device that runs it."""
    tick: int
    seed: str
    parameters: Values
    """Those in force at this tick."""
    unsaved: bool
    new_design: bool
    """Whether its scenario has a rule or a genome that is kept nowhere else."""
    undo: str | None
    """The edit that Undo would take back, in words."""
    can_redo: bool
    branch: int
    """The number of the present branch."""
    branches: dict[int, str]
    """The name of each branch, by its number."""
    compared: int | None
    """The number of the branch that is shown beside it."""
    difference: bool
    """Whether the view shows the difference between the two."""
    armed: frozenset[str]
    """The ids of the conditions that will pause the world."""
    recorded: int | None
    """The frames so far, if a recording is under way."""
    start: int
    """The first tick that the branch can go back to."""
    end: int
    """The last tick that it has reached."""
    log: Log
    """The branch's edits, including any after this tick."""
    bookmarks: dict[int, str]
    """Their names, by tick."""
    inspection: int | None
    """Changes whenever the user inspects or selects something, and is None while nothing is inspected."""
    measures: Measures
    """Those that are sampled with the statistics, by name."""
    attachments: Mapping[str, Any]
    """What is saved with the run beside its history, such as its film."""

    @property
    def model(self) -> Model:
        return self.scenario.model

    @property
    def channels(self) -> Sequence[Layer]:
        """What can colour this world's tiles."""
        return self.model.channels(self.parameters)

    @property
    def traits(self) -> Sequence[Layer]:
        """What can colour its cells."""
        return self.model.traits(self.parameters)

    @property
    def world_statistics(self) -> Sequence[Statistic]:
        """The statistics that mean something in this world, with their labels, and then its measures."""
        return [*self.model.statistics_in(self.parameters), *as_statistics(self.measures)]


def _stamp_of(path: Path | None) -> tuple[int, int] | None:
    """It changes whenever the file does, and is None if there is no file."""
    with suppress(OSError):
        if path and path.is_file():
            status = path.stat()
            return status.st_mtime_ns, status.st_size
    return None


class Host(Protocol):
    """What an open run needs of the worker."""

    view_state: ViewState | None

    def tell(self, message: str) -> None: ...

    def progress(self, done: int, total: int) -> None: ...

    def show_busy(self, label: str) -> None: ...


class OpenRun:
    """What a panel's reading and a session's job are handed, on the worker's thread.

    `run` is the Run, with all of its Python API. `selection` knows the selected and the inspected cells, and
    `comparison` the branch that is shown beside it. Keep none of them once the reading or the job has returned.
    """

    def __init__(
        self,
        run: Run,
        path: Path | None,
        host: Host,
        *,
        unsaved: bool = False,
        new_design: bool = False,
        is_borrowed: bool = False,
    ) -> None:
        self.run, self.path, self._host = run, path, host
        self.number = next(_NUMBERS)
        self.selection, self.comparison = Selection(run), Comparison(run, host.progress)
        self.chronicler, self.kin_series = Chronicler(run), KinSeries(run)
        self._watcher = Watcher(run, self.selection)
        self.recording: Recording | None = None
        self._pause_conditions: dict[str, PauseCondition] = {}
        self._autosave, self._autosave_failed = Autosave(run), False
        self._new_design = new_design
        self._file_stamp = _stamp_of(path)
        self._saved_work = None if unsaved else self._work_done()
        self._saved_ticks = self._ticks_run() if path else TICKS_WORTH_KEEPING
        if is_borrowed:
            self._saved_ticks += self._ticks_run()

    def _work_done(self) -> object:
        """What the user has made: edits, branches, bookmarks, measures and attachments."""
        history = self.run.history
        branches = [(last_number(branch.log), dict(branch.bookmarks)) for branch in history.branches]
        return history.branch.number, branches, history.measures, history.attachments

    def _ticks_run(self) -> int:
        return sum(branch.end for branch in self.run.history.branches)

    @property
    def unsaved(self) -> bool:
        return self._new_design or self._work_done() != self._saved_work or self._ticks_run() > self._saved_ticks

    def status(self) -> Status:
        run, branch = self.run, self.run.history.branch
        undoable = run.undoable
        return Status(
            run_number=self.number,
            stamp=(self.number, run.tick, run.revision, self.selection.version, self.comparison.version),
            scenario=run.history.scenario,
            path=self.path,
            device=run.device.name,
            tick=run.tick,
            seed=run.seed,
            parameters=run.parameters,
            unsaved=self.unsaved,
            new_design=self._new_design,
            undo=describe_edit(run.model, undoable.edit) if undoable else None,
            can_redo=run.can_redo,
            branch=branch.number,
            branches={other.number: other.name for other in run.history.branches},
            compared=self.comparison.number,
            difference=self.comparison.difference,
            armed=frozenset(self._pause_conditions),
            recorded=self.recording.frames if self.recording else None,
            start=branch.start,
            end=branch.end,
            log=branch.log,
            bookmarks=dict(branch.bookmarks),
            inspection=None if self.selection.site is None else self.selection.version,
            measures=run.measures,
            attachments=run.history.attachments,
        )

    def advance(self, ticks: int) -> bool:
        """Steps, recording on the way, and says whether to go on."""
        run, goal = self.run, self.run.tick + ticks
        sides = self._sides()
        while run.tick < goal:
            to_frame = self.recording.ticks_to_next_frame(run.tick) if self.recording else None
            stride = min(1 if sides else goal - run.tick, to_frame or ticks, self.kin_series.ticks_to_sample or ticks)
            run.step(stride)
            self.kin_series.take()
            if stride == to_frame:
                self._record_frame()
            before, sides = sides, self._sides()
            if tripped := [name for name in sides if trips(before[name], sides[name])]:
                causes = "; ".join(self._pause_conditions.pop(name).message for name in tripped)
                self._host.tell(f"paused at tick {run.tick:,}: {causes}")
                return False
        return True

    def _sides(self) -> dict[str, int]:
        return {name: condition.side(self.run, self.selection) for name, condition in self._pause_conditions.items()}

    def set_pause_condition(self, name: str, condition: PauseCondition | None) -> None:
        """Arms a condition in place of any with this id, or disarms that one."""
        self._pause_conditions.pop(name, None)
        if condition:
            self._pause_conditions[name] = condition

    def start_recording(self, settings: VideoSettings, *, as_seen: bool) -> None:
        self.stop_recording()
        self.recording = Recording(settings, self.run.tick, as_seen=as_seen)
        self._record_frame()

    def _record_frame(self) -> None:
        recording, view_state = self.recording, self._host.view_state
        if recording and view_state:
            try:
                choice, settings = view_state.layer_choice, recording.recorder.settings
                if recording.as_seen:
                    camera = settings.camera_for(self.run, view_state.framing.camera, self.comparison.panes)
                    frames = self.frames(choice, camera)
                else:
                    frames = (capture(self.run, choice, settings.camera_for(self.run, None)),)
                recording.add(self.run, frames, view_state)
            except OutputError as error:
                self.recording = None
                self._host.tell(f"the recording stopped: {error}")

    def stop_recording(self) -> None:
        recording, self.recording = self.recording, None
        if recording:
            try:
                recording.recorder.close()
                self._host.tell(f"saved {FRAME.counted(recording.frames)} as {recording.recorder.settings.path}")
            except OutputError as error:
                self._host.tell(f"the recording stopped: {error}")

    def compare_with(self, number: int | None, *, difference: bool = False) -> None:
        self.comparison.show(number, difference=difference)

    def fork(self) -> None:
        self.compare_with(self.run.fork())

    def settle(self, *, resting: bool) -> None:
        """Brings all that follows the run up to date, after anything has happened to it."""
        self.selection.catch_up()
        self.comparison.check()
        for notice in self.run.take_notices():
            self._host.tell(notice)
        try:
            if self.unsaved:
                self._autosave.keep_up(self._work_done(), now=resting)
            else:
                self._autosave.stop()
        except DeviceError:
            raise
        except WorkbenchError as error:
            if not self._autosave_failed:
                self._host.tell(f"autosave is failing, so a crash would lose unsaved work: {error}")
            self._autosave_failed = True

    def flush_journal(self) -> None:
        """Writes the journal now, or raises."""
        self._autosave.keep_up(self._work_done(), now=True)

    def phylogeny(self) -> Phylogeny:
        def progress(done: int, total: int) -> None:
            self._host.show_busy("Numbering the taxa of an older run")
            self._host.progress(done, total)

        return self.run.phylogeny(progress)

    def frames(self, layer_choice: LayerChoice, camera: Camera) -> tuple[Frame, ...]:
        """`camera` is that of one pane."""
        return self.comparison.frames(self._watcher.capture(layer_choice, camera), layer_choice)

    def select_descendants(self) -> None:
        def progress(done: int, total: int) -> None:
            self._host.show_busy("Tracing the descendants")
            self._host.progress(done, total)

        self.selection.select_descendants(progress)

    def change(self, change: Change, where: object) -> None:
        """Makes a logged edit on some tiles. `where` is passed over by an edit that names its cell."""
        run = self.run
        where = where if run.model.edits[change.kind].tool == "brush" else None
        run.edit(change.kind, where, **change.arguments)

    def change_selected(self, change: Change) -> None:
        """Makes a logged edit on the tiles of the selected cells."""
        if not len(sites := np.unique(self.selection.sites())):
            raise WorkbenchError(f"no living {self.run.model.cell_noun.one} is selected")
        self.change(change, sites)

    @property
    def file_has_changed(self) -> bool:
        """Whether something else has written the run's file since it was opened or saved here."""
        return _stamp_of(self.path) not in (self._file_stamp, None)

    def save(self, path: Path) -> None:
        try:
            saved = self.run.saved()
        except DeviceError:
            saved = self.run.saved_from_history()
        with claiming([path], force=True):
            write_run(path, saved)
        self.path, self._saved_work, self._saved_ticks = path, self._work_done(), self._ticks_run()
        self._new_design = False
        self._file_stamp = _stamp_of(path)

    def move_to(self, device: Device) -> None:
        self.compare_with(None)
        self.run.move_to(device, self._host.progress)

    def close(self, *, keep_journal: bool = False) -> None:
        self.stop_recording()
        self._autosave.close(keep=keep_journal)
