"""A run that can be stepped, read, edited, rewound and saved."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import device_errors
from workbench.errors import DeviceError, InputError, WorkbenchError, quoted
from workbench.files import PathLike
from workbench.lineage.phylogeny import Phylogeny
from workbench.lineage.tracing import Tracer
from workbench.measures.definitions import Definition, Measures, as_statistics
from workbench.outputs import refuse_if_claimed_elsewhere
from workbench.runs.batch import Batch, uninterrupted
from workbench.runs.branch import Branch
from workbench.runs.chemistry import Chemistry, Span, Whose
from workbench.runs.chemistry_watch import ChemistryWatch, checked_watch, replayed_chemistry
from workbench.runs.drawing import PictureOptions, drawing
from workbench.runs.edit_parsing import CHANGE_RULES, RESEED, SET_PARAMETERS, make_edit
from workbench.runs.enlarging import enlarged
from workbench.runs.history import History
from workbench.runs.idle_parameters import idle_notices
from workbench.runs.keyframes import Keyframe
from workbench.runs.known_cells import refuse_unknown_cells
from workbench.runs.log import Entry, Log, log_until
from workbench.runs.map_files import self_contained
from workbench.runs.outlook import outlook_of
from workbench.runs.playhead import Playhead, Progress, check_progress
from workbench.runs.present import Present
from workbench.runs.reports import Reports
from workbench.runs.retracing import retraced, take_owed_samples
from workbench.runs.runfile import Saved, write_run
from workbench.runs.tracking import change_measures, measure_the_past
from workbench.runs.verification.choosing import DeviceChoice as DeviceChoice
from workbench.runs.verification.choosing import device_for
from workbench.sdk.declarations import Statistic
from workbench.sdk.edit import Edit
from workbench.sdk.field_values import settings_in
from workbench.sdk.fields import Values, Whole
from workbench.sdk.idle_entries import IdleEntry
from workbench.sdk.state import LAST_TICK, Table
from workbench.seeds import entered_seed

if TYPE_CHECKING:
    from PIL.Image import Image
    from typing_extensions import Unpack

_TICKS = Whole("ticks", None, "", 0, LAST_TICK)
_BRANCH = Whole("a branch's number", None, "", 0, LAST_TICK)
_LONGEST_BOOKMARK = 200


class Run(Present):
    """Make one with `workbench.new` or `workbench.load`."""

    def __init__(
        self,
        history: History,
        start: Keyframe | None = None,
        device: DeviceChoice = None,
        sample_every: int | None = None,
    ) -> None:
        """Stands at the keyframe, or at tick 0. `sample_every` is the history's, or else the model's, unless given."""
        self._history = history
        model = history.scenario.model
        usual = history.sample_every or model.sample_every
        history.sample_every = usual if sample_every is None else sample_every
        self.device = device_for(model, device)
        self.revision = 0
        """Rises whenever the world changes other than by stepping."""
        self._redo: list[tuple[Branch, int]] = []
        self._reports = Reports(model.events)
        self._has_retraced = False
        self._playhead = Playhead(history, self.device, start)
        if start is not None:
            history.keep(start)

    def __repr__(self) -> str:
        size = f"{self.parameters['width']} × {self.parameters['height']}"
        return f"<{self.model.title} run, {size}, seed {self.seed!r}, tick {self.tick}>"

    @property
    def _batch(self) -> Batch:
        return self._playhead.batch

    @property
    def playhead(self) -> Playhead:
        return self._playhead

    @property
    def history(self) -> History:
        return self._history

    @property
    def sample_every(self) -> int:
        return self._history.sample_every

    @property
    def world_statistics(self) -> Sequence[Statistic]:
        """The statistics that mean something in this world, with their labels, and then its measures."""
        return [*self.model.statistics_in(self._batch.headers[0].parameters), *as_statistics(self.measures)]

    @property
    def log(self) -> Log:
        """The edits that led here."""
        return log_until(self.history.branch.log, self.tick)

    def take_notices(self) -> list[str]:
        """Messages for the user, such as of scheduled edits that did not fit the world. Each is given once."""
        return self._reports.take_notices(self._batch)

    def add_notice(self, notice: str) -> None:
        self._batch.notices.append(notice)

    # Stepping

    def step(self, ticks: int = 1, progress: Progress | None = None) -> Run:
        """Advances. From a tick in the past, it follows the branch's recorded edits."""
        goal = self.tick + _TICKS.parse(ticks)
        check_progress(progress)
        self._playhead.step_to(goal, progress)
        return self

    def take_owed_samples(self, progress: Progress | None = None) -> None:
        """Replays each stretch whose samples were lost in a crash or are in doubt. Usually there is none."""
        take_owed_samples(self.history, self.device, progress)

    # Reading the history. `Present` reads the world itself.

    def series(self) -> Table:
        """The branch's sampled statistics, as a column for `tick` and for each of them."""
        self.take_owed_samples()
        return self.history.branch.series.columns()

    @device_errors()
    def idle_entries(self) -> list[IdleEntry]:
        """The genes or rules that can have no effect on the world as it is now, each with the reason."""
        return list(self.model.idle_entries(outlook_of(self._batch, self.history)))

    @property
    def measures(self) -> Measures:
        """The expressions and functions that are sampled with the statistics, by name."""
        return self._history.measures

    @device_errors()
    def track(
        self, measures: Mapping[str, Definition | None], progress: Progress | None = None, *, past: bool = True
    ) -> None:
        """Adds measures to `statistics` and `series`, or with None removes them. `past` replays to fill them in."""
        check_progress(progress)
        branches = list(dict.fromkeys([*self.history.branches, *(branch for branch, _ in self._redo)]))
        with uninterrupted():
            defined = change_measures(self._batch, branches, measures)
            self.revision += 1
        if past:
            measure_the_past(self.history, branches, defined, self.device, progress)

    def tracer(self, progress: Progress | None = None) -> Tracer:
        """What follows the taxa. A tree that was stored without its numbers first gets them from one replay."""
        if self._batch.tracer(0).provisional and not self._has_retraced:
            if keyframes := retraced(self.history, self._playhead.keyframe(), self.device, progress):
                self.history.forget_provisional_keyframes()
                for keyframe in keyframes:
                    self.history.keep(keyframe)
                self.move_to(self.device)
            self._has_retraced = True
        return self._batch.tracer(0)

    @device_errors()
    def phylogeny(self, progress: Progress | None = None) -> Phylogeny:
        """The family tree up to this tick. `progress` is called only if the tree must be numbered by a replay."""
        check_progress(progress)
        taxa, samples = self.tracer(progress).counted()
        assert self.model.genealogy is not None
        return Phylogeny(self.tick, taxa, samples, self.model.genealogy)

    @device_errors()
    def in_clade(self, taxon: int) -> NDArray[np.bool_]:
        """For each row of `cells`, whether it belongs to this taxon or to one that descends from it."""
        return self.tracer().in_clade(taxon)

    def chemistry(
        self,
        start: int = 0,
        end: int | None = None,
        *,
        lineage: int | None = None,
        clade: int | None = None,
        cells: Iterable[int] | None = None,
        progress: Progress | None = None,
    ) -> Chemistry:
        """Tables of molecules, metabolism and the food web, from a replay of the ticks after `start` up to `end`.

        The end is by default this tick. They are of the world, a lineage, a clade, or the cells with these ids.
        """
        check_progress(progress)
        whose, span = Whose.checked(lineage, clade, cells), Span.checked(start, end)
        refuse_unknown_cells(self, whose.cells or (), progress)
        return replayed_chemistry(self, whose, span, progress)

    def watch_chemistry(
        self,
        start: int | None = None,
        *,
        last: int | None = None,
        lineage: int | None = None,
        clade: int | None = None,
        cells: Iterable[int] | None = None,
    ) -> ChemistryWatch:
        """Counts the `last` ticks, or all after `start`, as the run steps. So its `read` needs no replay."""
        watch = checked_watch(self, Whose.checked(lineage, clade, cells), Span.checked(start, None, last), follows=True)
        watch.read()
        return watch

    def listen(self, *, lives: bool = False, watched: Iterable[int] = (), every_tick: bool = True) -> None:
        """Collects every birth and death, or the reactions and deaths of the cells with these ids.

        Without `every_tick`, a seek forward may jump to a keyframe, which is quicker but misses what lies between.
        """
        self._reports.listen(self._batch, lives, watched, every_tick)

    def take_events(self) -> dict[str, Table]:
        return self._reports.take_events(self._batch)

    # Drawing

    def picture(self, **options: Unpack[PictureOptions]) -> Image:
        """The world as the window draws it, as a Pillow image. It needs OpenGL, but no display.

        `size` is its width and height. `channel` colours the tiles, and `colour` is the trait that colours the cells,
        or "none" to hide them. `counter=True` shows the tick, `legend=True` what the colours mean, and `key=True` what
        the shapes do. With `marks=False` births and deaths leave none, and with `detail=False` every cell is flat.
        """
        picture: Image = drawing().picture(self, options)
        return picture

    def record(
        self,
        path: PathLike,
        ticks: int,
        *,
        every: int | None = None,
        fps: int | None = None,
        plot: str | None = None,
        progress: Progress | None = None,
        **options: Unpack[PictureOptions],
    ) -> Run:
        """Advances by `ticks`, and films that as an .mp4, .webm or .gif, or as numbered .png files.

        It takes the options of `picture` and of `microcosm record`, and replaces a film that is there.
        """
        drawing().record(self, path, ticks, every, fps, plot, progress, options)
        return self

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows. Without OpenGL it shows the run in words."""
        try:
            drawing().notebook_picture(self).save(contents := io.BytesIO(), "png")
        except WorkbenchError:
            return None
        return contents.getvalue()

    # Editing

    def edit(self, kind: str, where: object = None, **arguments: object) -> None:
        """Makes one of the model's edits on some tiles (by default, all), whole or not at all."""
        given = self_contained(self.model, {**arguments, "kind": kind, "where": where}, Path())
        edit = make_edit(self.model, self.parameters, kind, {name: given[name] for name in arguments}, given["where"])
        self.model.edits.check_arguments_are_used(edit, lambda: self.state().tables)
        self._apply(edit)

    def set(self, **parameters: object) -> None:
        self._apply(make_edit(self.model, self.parameters, SET_PARAMETERS, parameters))
        # The edit holds a whole document, and no longer says which of its numbers were given.
        given = settings_in(self.model.parameters, parameters)
        self._tell_of_idle({name: value for name, value in given.items() if name not in self.model.parameters})

    def reseed(self, seed: str | int) -> None:
        self._apply(make_edit(self.model, self.parameters, RESEED, {"seed": entered_seed(seed, self.seed)}))

    def apply(self, edit: Edit) -> None:
        """Makes an edit from a log. It is checked again, since it may have come from another world."""
        parameters = self._batch.headers[0].parameters
        if edit.sites is not None and edit.size != (parameters["width"], parameters["height"]):
            raise InputError(f"that edit was made for a {edit.size[0]} × {edit.size[1]} world")
        kind = self.model.edits.get(edit.kind)
        where = edit.sites if kind and kind.tool == "brush" else None
        self._apply(make_edit(self.model, parameters, edit.kind, edit.arguments, where))

    def _apply(self, edit: Edit) -> None:
        with uninterrupted():
            self._playhead.edit(edit)
            self._redo.clear()
            self.revision += 1
        if edit.kind == SET_PARAMETERS:
            self._tell_of_idle(edit.arguments)

    def _tell_of_idle(self, settings: Values) -> None:
        self._batch.notices += idle_notices(settings, self.history.scenario, self.log, self.tick, [self.parameters])

    @property
    def undoable(self) -> Entry | None:
        log = self.log
        return log[-1] if log and log[-1].edit.kind != CHANGE_RULES else None

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self, progress: Progress | None = None) -> None:
        """Goes back to just before the last edit. What followed it is kept for `redo`, and as a branch."""
        entry = self.undoable
        if entry is None:
            raise InputError("there is nothing to undo")
        check_progress(progress)
        with uninterrupted():
            self._redo.append((self.history.branch, self.tick))
            self.history.take_back(self.log)
            self._reopen_before(entry.tick)
        self._catch_up(entry.tick, progress)

    def redo(self, progress: Progress | None = None) -> None:
        """Returns to the tick that the last `undo` left."""
        if not self._redo:
            raise InputError("there is nothing to redo")
        check_progress(progress)
        with uninterrupted():
            branch, tick = self._redo.pop()
            self.history.put_back(branch)
            self._reopen_before(tick)
        self._catch_up(tick, progress)

    # Moving in time

    def seek(self, tick: int, progress: Progress | None = None) -> Run:
        """Goes to any tick of the branch, exactly as it was."""
        tick, branch = _TICKS.parse(tick), self.history.branch
        if tick < branch.start:
            raise InputError(f"ticks before {branch.start} ran under other rules, and cannot be replayed")
        check_progress(progress)
        keyframe = None if self._reports.needs_every_tick else self.history.keyframe_before(branch, tick)
        if tick < self.tick or (keyframe and keyframe.state.tick > self.tick):
            self._reopen_before(tick)
            self._catch_up(min(tick, branch.end), progress)
        else:
            self.revision += 1
        return self.step(tick - self.tick, progress)

    def bookmark(self, name: str, tick: int | None = None) -> None:
        """Names the present tick of this branch, or another. An empty name removes the bookmark."""
        branch = self.history.branch
        tick = Whole("tick", None, "", 0, branch.end).parse(self.tick if tick is None else tick)
        if not isinstance(name, str) or len(name) > _LONGEST_BOOKMARK:
            raise InputError(f"a bookmark's name is text of at most {_LONGEST_BOOKMARK} characters, not {quoted(name)}")
        branch.set_bookmark(tick, name.strip())

    def fork(self) -> int:
        """Goes on from here in a new branch, and returns the number of the old one."""
        old = self.history.branch
        self._redo.clear()
        self.history.fork(self.log, self.tick)
        self.revision += 1
        return old.number

    def delete_branch(self, number: int) -> None:
        self.history.delete(self.history.branch_numbered(_BRANCH.parse(number)))
        self._redo.clear()

    def switch_branch(self, number: int, progress: Progress | None = None) -> None:
        """Goes to the same tick of another branch, or as near as that branch comes."""
        branch = self.history.replayable(_BRANCH.parse(number))
        tick = max(branch.start, min(self.tick, branch.end))
        check_progress(progress)
        with uninterrupted():
            self._redo.clear()
            self.history.switch(branch)
            self._reopen_before(tick)
        self._catch_up(tick, progress)

    def beside(self, number: int, tick: int, progress: Progress | None = None) -> Run:
        """A second world, at this tick of one of the branches. It extends that branch, and is not to be edited."""
        history = self.history.beside(self.history.replayable(number))
        tick = max(tick, history.branch.start)
        start = history.keyframe_before(history.branch, tick)
        return Run(history, start, self.device, self.sample_every).seek(tick, progress)

    def move_to(self, device: DeviceChoice, progress: Progress | None = None) -> None:
        """Rebuilds the world on another device, which needs nothing from the old one. If it fails, the run stays."""
        check_progress(progress)
        opened = device_for(self.model, device)
        playhead = Playhead(self.history, opened, self.history.keyframe_before(self.history.branch, self.tick))
        playhead.catch_up(self.tick, progress)
        with uninterrupted():
            self.take_over(playhead)
            self.device = opened
            self.revision += 1

    def take_over(self, playhead: Playhead) -> None:
        """Goes on with a replay that has reached this tick, in place of its own world, which is the same."""
        self._reports.go_on_listening(playhead.batch)
        with uninterrupted():
            self._reports.collect_notices(self._batch)
            self._reports.collect_events(self._batch)
            self._batch.close()
            self._playhead = playhead

    def enlarged(self, progress: Progress | None = None) -> Run:
        """The same run, replayed to the same tick in the middle of a world with sides twice as long."""
        larger = Run(enlarged(self.history), None, self.device, self.sample_every)
        larger.take_owed_samples(progress)
        return larger.seek(self.tick, progress)

    def _reopen_before(self, tick: int) -> None:
        with uninterrupted():
            self._reports.collect_notices(self._batch)
            self._reports.drop_events()
            self._batch.close()
            start = self.history.keyframe_before(self.history.branch, tick)
            self._playhead = Playhead(self.history, self.device, start, self._playhead.keyframe_cost)
            self.revision += 1

    def _catch_up(self, tick: int, progress: Progress | None) -> None:
        try:
            self._playhead.catch_up(tick, progress)
        finally:
            self._reports.go_on_listening(self._batch)

    # Saving

    def saved(self) -> Saved:
        """All that a file holds. It stays as it is while the run goes on."""
        return Saved(self.history.copy(), self._playhead.keyframe(), self.statistics())

    def saved_from_history(self) -> Saved:
        """For when the device is lost. It stands at the last keyframe, and holds every tick and edit beyond that."""
        history = self.history
        keyframe = history.keyframe_before(history.branch, history.branch.end)
        if keyframe is None:
            raise DeviceError("the device is lost and the run has no keyframe yet; save it as a scenario instead")
        return Saved(history.copy(), keyframe, {})

    def save(self, path: PathLike) -> None:
        """Writes a .microcosm file. If that fails, a file already there is left whole."""
        refuse_if_claimed_elsewhere(path)
        write_run(path, self.saved())
