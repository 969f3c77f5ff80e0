"""Steps a run and hands a recorder a shot every so many ticks."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from workbench import Run
from workbench.runs.playhead import Progress
from workbench.runs.series import envelope

from ..view.capturing import Subject, Watcher
from ..view.frame import LayerChoice
from ..view.labels import label_among
from .settings import Curve, Shot, VideoSettings

_PLOT_COLUMNS = 300


class ShotTaker(Protocol):
    settings: VideoSettings

    def add(self, shot: Shot) -> None: ...

    def close(self) -> None: ...


def _curve(run: Run, name: str) -> Curve:
    series = run.history.branch.series.until(run.tick).columns()
    label = label_among([*run.world_statistics, *run.model.statistics], name)
    if name not in series:  # as for a type that is added later
        return Curve(label, np.empty(0), np.empty(0))
    return Curve(label, *envelope(series["tick"], series[name], (0, run.tick), _PLOT_COLUMNS))


def add_shot(recorder: ShotTaker, run: Run, shot: Shot) -> None:
    """Adds the shot, with the run's plot up to now if the video has one."""
    if name := recorder.settings.plot:
        shot = replace(shot, curve=_curve(run, name))
    recorder.add(shot)


def film(
    recorder: ShotTaker,
    run: Run,
    ticks: int,
    layer_choice: LayerChoice,
    framing: Shot,
    progress: Progress,
    subject: Subject | None = None,
) -> None:
    """The first frame is the present tick. `framing` gives the camera and the background, `subject` a selection."""
    watcher, camera = Watcher(run, subject), recorder.settings.camera_for(run, framing.camera)
    first, every = run.tick, recorder.settings.every
    for tick in range(first, first + ticks + 1, every):
        run.step(tick - run.tick, lambda *_: progress(run.tick - first, ticks))
        add_shot(recorder, run, replace(framing, frames=(watcher.capture(layer_choice, camera),)))
