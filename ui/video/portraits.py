"""A specimen's picture: the specimen is placed in a small world, which is drawn as the view would draw it."""

from dataclasses import replace
from typing import Any

import numpy as np

from workbench import InputError, Run
from workbench.device.device import Device
from workbench.runs.history import History
from workbench.runs.keyframes import Keyframe
from workbench.runs.scenario import Scenario
from workbench.runs.specimens import SPECIMEN, placing_edit
from workbench.sdk.model import Model

from ..view.camera import Camera
from ..view.capturing import capture
from ..view.frame import LayerChoice
from .settings import Shot

_VIEW = 256, 256
"""Levels of detail go by this size, so that a specimen looks alike in pictures of every size."""
_MARGIN = 0.12
"""On each side, as a share of the specimen's size."""
_SMALL_SIDE = 16


def _just_placed(model: Model, specimen: Any, device: Device) -> tuple[Run, list[int]]:
    """For a model that declares no pose: a small default world, and the ids of the cells that placing added."""
    sides = dict.fromkeys(("width", "height"), _SMALL_SIDE)
    try:
        scenario = Scenario.of_model(model, {"parameters": sides})
    except InputError:
        scenario = Scenario.of_model(model, {})
    run = Run(History(scenario), None, device)
    width, height = run.parameters["width"], run.parameters["height"]
    before = run.cell_columns(["id"])
    rows, columns = np.divmod(np.arange(width * height), width)
    distances = np.hypot(columns - width // 2, rows - height // 2)
    distances[before["tile"]] = np.inf
    site, kind = int(np.argmin(distances)), placing_edit(model)
    if kind.tool == "brush":
        run.edit(kind.name, [site], **{SPECIMEN: specimen})
    else:
        x, y = model.lattice_in(run.parameters).middle(site % width, site // width)
        run.edit(kind.name, None, x=x, y=y, **{SPECIMEN: specimen})
    return run, np.setdiff1d(run.cell_columns(["id"])["id"], before["id"]).tolist()


def _posed(model: Model, specimen: Any, device: Device) -> tuple[Run, list[int]]:
    if model.specimens.pose is None:
        return _just_placed(model, specimen, device)
    state = model.specimens.pose(specimen, device)
    run = Run(History(Scenario(model, state.seed, state.parameters)), Keyframe(state, ()), device)
    return run, run.cell_columns(["id"])["id"].tolist()


def _framing(run: Run, ids: list[int]) -> Camera:
    """Of these cells, or of the whole world if there are none."""
    width, height = run.parameters["width"], run.parameters["height"]
    whole = Camera.fitted((width, height), _VIEW, run.model.lattice_in(run.parameters))
    if not ids:
        return whole
    rows, columns = np.divmod(run.locate(np.array(ids)), width)
    middles = np.array(whole.lattice.middle(columns, rows))
    low, high = middles.min(axis=1), middles.max(axis=1)
    side = (float((high - low).max()) + 1) * (1 + 2 * _MARGIN)
    x, y = ((low + high) / 2).tolist()
    return replace(whole, centre=(x, y), zoom=max(1, max(whole.extent) / side))


def portrait_shot(model: Model, specimen: Any, device: Device) -> Shot:
    """Ready to be drawn as a square of any size. It needs no OpenGL, and so may be taken on any thread."""
    run, ids = _posed(model, specimen, device)
    with run:
        choice = replace(LayerChoice.usual(model, run.parameters), marks=False)
        return Shot((capture(run, choice, _framing(run, ids)),))


def at_size(shot: Shot, size: int) -> Shot:
    """The shot for a picture with this many pixels along a side."""
    (frame,) = shot.frames
    assert frame.camera is not None
    return Shot((replace(frame, camera=replace(frame.camera, density=size / _VIEW[0])),))
