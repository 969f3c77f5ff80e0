"""A film and the open run: keys from the view, the view from a key, and overlays for what the view shows.

All of it runs on the worker's thread.
"""

from dataclasses import replace

from workbench import WorkbenchError
from workbench.runs.outline import last_number
from workbench.runs.playhead import Progress

from ..session.open_run import OpenRun
from ..video.choices import NO_CELLS
from ..video.settings import Card, Shot
from ..view.camera import Camera
from ..view.frame import Frame, LayerChoice
from .aiming import framing_of
from .checking import checked
from .colourings import name_of
from .director import Director, Picture, Take
from .film import Film, Key, Overlay
from .moments import Moment


def _at_present(open_run: OpenRun, key: Key) -> Key:
    """With the open run's tick and branches."""
    run, comparison = open_run.run, open_run.comparison
    labels = key.labels if key.beside == comparison.number else ()
    key = replace(key, tick=run.tick, branch=run.history.branch.number, beside=comparison.number)
    return replace(key, difference=comparison.difference, labels=labels)


def key_from_view(open_run: OpenRun, like: Key, choice: LayerChoice, camera: Camera) -> Key:
    """It has the time, the caption and the overlays of `like`."""
    key, picked = _at_present(open_run, like), open_run.selection.picked()
    framing = framing_of(camera if picked else replace(camera, following=None), key.panes)
    key = replace(key, camera=framing, select=picked, marks=choice.marks, detail=choice.detail)
    key = replace(key, channel=name_of(choice.channel), channel_range=choice.channel_range)
    return replace(key, colour=name_of(choice.trait or NO_CELLS), colour_range=choice.trait_range)


class Previewer:
    """Keeps a director for as long as the run's branches stay as they are."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._director: Director | None = None
        self._serves: object = None
        self._checked: tuple[Film, Film] | None = None

    def forget(self) -> None:
        self._director = self._checked = None

    def _director_of(self, open_run: OpenRun, film: Film) -> Director:
        run = open_run.run
        branches = [(branch, branch.number, last_number(branch.log)) for branch in run.history.branches]
        serves = open_run.number, run.device, branches, run.measures
        if self._director is None or serves != self._serves:
            self._director, self._checked = Director(run, film, self._progress, for_scrubbing=True), None
            self._serves = serves
        self._director.film = film
        return self._director

    def _directing(self, open_run: OpenRun, film: Film) -> Director:
        director = self._director_of(open_run, film)
        if self._checked is None or self._checked[0] != film:
            self._checked = film, checked(film, open_run.run)
        director.film = self._checked[1]
        return director

    def shot(self, open_run: OpenRun, film: Film, time: float) -> Shot:
        director = self._directing(open_run, film)
        try:
            return director.shot(director.take(time))
        except WorkbenchError:
            director.recover()
            raise

    def visit(self, open_run: OpenRun, film: Film, time: float) -> tuple[LayerChoice, Camera]:
        """Takes the open run and its selection to this time of the film, and gives the rest for the view."""
        look, choice, camera = self._directing(open_run, film).view_at(time)
        run = open_run.run
        open_run.compare_with(None)
        if look.branch != run.history.branch.number:
            run.switch_branch(look.branch or 0, self._progress)
        if look.tick != run.tick:
            run.seek(look.tick or 0, self._progress)
        open_run.compare_with(look.beside, difference=look.difference)
        if look.select is None:
            open_run.selection.clear()
        elif look.select != open_run.selection.picked():
            open_run.selection.pick(look.select, self._progress)
        return choice, camera

    def _take_of(self, open_run: OpenRun, film: Film, like: Key, frames: tuple[Frame, ...]) -> tuple[Director, Take]:
        key = _at_present(open_run, Key(like.at, beside=like.beside, labels=like.labels))
        alone = replace(film, keys=(replace(key, caption=like.caption, overlays=like.overlays),))
        moment = Moment.of(checked(alone, open_run.run), like.at)
        picture = Picture(moment.before, frames, 1, Director.graphs_of(open_run.run, moment))
        return self._director_of(open_run, film), Take(moment, [picture])

    def cards(
        self, open_run: OpenRun, film: Film, like: Key, frames: tuple[Frame, ...]
    ) -> list[tuple[Overlay | None, Card]]:
        """The caption and the overlays of `like`, for the frames that the view shows."""
        director, take = self._take_of(open_run, film, like, frames)
        return director.laid_out(take)

    def still(self, open_run: OpenRun, film: Film, like: Key, frames: tuple[Frame, ...]) -> Shot:
        director, take = self._take_of(open_run, film, like, frames)
        return director.shot(take)
