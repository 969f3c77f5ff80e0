"""Reads a frame from a run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.device.device import device_errors
from workbench.runs.patches import bodies_at, has_bodies, sizes_at, sprites_of
from workbench.sdk.figures import Armour, Discs, Stems
from workbench.sdk.looks import WALL_SHAPE, Looks, Symbol
from workbench.sdk.patches import Patch
from workbench.sdk.showing import WALL_SIZE, Wanted

from .camera import Camera
from .colouring import ColoursEachCell, cell_colouring, tile_colouring
from .following import Follower
from .frame import NO_CELL, Frame, LayerChoice, painted, walls_only
from .scope import Scope


@dataclass(frozen=True)
class Attention:
    """What the user has picked out."""

    selected_at: Callable[[Patch], NDArray[np.bool_]] | None = None
    """For each of a patch's samples, whether it has a selected cell."""
    selected_cells: NDArray[np.int64] | None = None
    """Their ids, which are needed only where cells move freely."""
    dims_others: bool = False
    focus: int | None = None
    """The inspected site."""
    watched: int | None = None
    """The site of the inspected cell, while that lives."""


NO_ATTENTION = Attention()


class Subject(Protocol):
    """A selection, as the view needs it."""

    version: int
    """Changes when other cells are chosen."""

    def attention(self) -> Attention: ...

    def sites(self) -> NDArray[np.int32]: ...


def looks_for(looks: Looks, layer_choice: LayerChoice) -> Looks:
    """Without what has been turned off."""

    def is_drawn(symbol: Symbol) -> bool:
        is_on = layer_choice.marks if symbol.is_mark else layer_choice.detail
        return symbol.shape == WALL_SHAPE or (is_on and layer_choice.trait is not None)

    looks = replace(looks, symbols=tuple(filter(is_drawn, looks.symbols)))
    return looks if layer_choice.detail else replace(looks, colonies=False, grid=False, smooth_channels=())


def _maps(run: Run, patch: Patch, choice: LayerChoice, attention: Attention, overview: Frame | None) -> Frame:
    colouring = tile_colouring(run, choice.channel)
    elsewhere = overview.tiles if overview else None
    tiles, cells = painted(colouring.layer, colouring.values(run, patch), choice.channel_range, elsewhere), None
    sizes = sizes_at(run, patch) if has_bodies(run) else None
    if choice.trait is not None:
        colouring = cell_colouring(run, choice.trait)
        elsewhere = overview.cells if overview else None
        cells = painted(colouring.layer, colouring.values(run, patch), choice.trait_range, elsewhere)
    if sizes is not None:
        # A colouring may leave cells out, and those must not raise the relief.
        is_shown = cells.values > NO_CELL / 2 if cells else False
        sizes = sizes * (is_shown | (sizes == WALL_SIZE)) if choice.detail else walls_only(sizes)
    return Frame(
        run.tick,
        patch,
        tiles,
        cells,
        run.model.lattice_in(run.parameters),
        looks_for(run.model.looks, choice),
        sizes,
        has_detail=choice.detail,
        overview=overview,
        selected=attention.selected_at(patch) if attention.selected_at else None,
        dims_others=attention.dims_others,
        focus=attention.focus,
    )


def _with_figures(frame: Frame, run: Run, choice: LayerChoice, scope: Scope, attention: Attention) -> Frame:
    assert choice.trait is not None
    assert frame.cells is not None
    if has_bodies(run):
        bodies = bodies_at(run, frame.patch) if scope.has_bodies else None
        if not choice.detail:
            bodies = Stems(bodies.bits) if bodies and not isinstance(bodies, Armour) else None
        return replace(frame, bodies=bodies)
    figures = run.figures()
    if isinstance(figures, Discs):
        chosen = frame.selected_cells if attention.selected_cells is None else attention.selected_cells
        return replace(frame, discs=figures, disc_values=_disc_values(run, choice), selected_cells=chosen)
    if figures is None:
        return frame
    shapes, facing = (None if plane is None else frame.patch.of(plane) for plane in (figures.shapes, figures.facing))
    return replace(frame, bodies=Stems(frame.patch.of(figures.bits), shapes, facing))


def _disc_values(run: Run, choice: LayerChoice) -> NDArray[np.float32]:
    assert choice.trait is not None
    colouring = cell_colouring(run, choice.trait)
    if isinstance(choice.trait, str):
        return np.asarray(run.cell_columns([colouring.layer.name])[colouring.layer.name], np.float32)
    if isinstance(colouring, ColoursEachCell):
        return colouring.cell_values(run)
    whole = colouring.values(run, Patch.whole((run.parameters["width"], run.parameters["height"])))
    return np.asarray(whole.ravel()[run.cell_columns([])["tile"]])


def _with_sprites(frame: Frame, run: Run, scope: Scope, attention: Attention) -> Frame:
    if scope.sprites is None:
        return frame
    sprites = sprites_of(run, Wanted(scope.sprites, scope.symbols, attention.watched))
    if sprites is None:
        return frame
    # The frame's looks lack the symbols that are turned off, so it numbers the rest afresh.
    kept = frame.looks.symbols
    places = np.array([kept.index(symbol) if symbol in scope.symbols else -1 for symbol in run.model.looks.symbols])
    sprites = sprites[places[sprites["symbol"]] >= 0]
    sprites["symbol"] = places[sprites["symbol"]]
    return replace(frame, sprites=sprites)


def scope_for(camera: Camera, looks: Looks, layer_choice: LayerChoice) -> Scope:
    return Scope.of(camera, looks_for(looks, layer_choice))


@device_errors()
def capture(
    run: Run, layer_choice: LayerChoice, camera: Camera | None = None, attention: Attention = NO_ATTENTION
) -> Frame:
    """What this camera needs, and no more. Without one, the maps of the whole world, with no sprites."""
    if camera is None:
        scope = Scope(Patch.whole((run.parameters["width"], run.parameters["height"])))
    else:
        scope = scope_for(camera, run.model.looks, layer_choice)
    overview = _maps(run, scope.overview, layer_choice, attention, None) if scope.overview else None
    frame = replace(_maps(run, scope.maps, layer_choice, attention, overview), camera=camera, is_near=scope.has_bodies)
    if layer_choice.trait is None:
        return frame
    return _with_sprites(_with_figures(frame, run, layer_choice, scope, attention), run, scope, attention)


class Watcher:
    """Captures frame after frame of a run with its selection, which the camera may be following."""

    def __init__(self, run: Run, subject: Subject | None = None) -> None:
        self._run, self._subject = run, subject
        self._follower = Follower(run.model.pace)

    def capture(self, layer_choice: LayerChoice, camera: Camera) -> Frame:
        run, subject = self._run, self._subject
        if subject is None:
            return capture(run, layer_choice, camera)
        if camera.following is not None:
            camera = self._follower.aimed(camera, run.tick, subject.sites(), (subject.version, run.revision))
        return capture(run, layer_choice, camera, subject.attention())
