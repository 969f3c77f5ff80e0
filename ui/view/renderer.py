"""Draws frames with OpenGL. The window, pictures and videos all go through this."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy import gloo

from workbench.sdk.figures import Armour, Stems
from workbench.sdk.looks import BODIES, ORGANELLES, Level
from workbench.sdk.showing import WALL_SIZE

from .atlas import atlas
from .camera import Camera, Point
from .colours import STEPS, colour_table
from .discs import DiscRenderer
from .frame import DIMMED, Frame
from .scope import covers
from .shaders import fragment_shader
from .sprites import SpriteRenderer

Colour = tuple[float, float, float]
Area = tuple[int, int, int, int]
"""The left, bottom, width and height of a part of the canvas, in its own pixels."""

_CORNERS = """
attribute vec2 corner;
varying vec2 place;
void main() {
    place = corner * vec2(0.5, -0.5);
    gl_Position = vec4(corner, 0.0, 1.0);
}
"""
_GRID = Level(10, 24)


@dataclass(frozen=True, eq=False)
class Preview:
    """What a tool is about to do."""

    overlay: NDArray[np.bool_] | None = None
    guide: tuple[Point, Point] | None = None
    """A line in the world."""


NO_PREVIEW = Preview()


def _texture(values: NDArray[Any], interpolation: str = "nearest", **formats: str) -> gloo.Texture2D:
    return gloo.Texture2D(values, interpolation=interpolation, wrapping="repeat", **formats)


def _bands_of(area: Area, count: int) -> list[Area]:
    left, bottom, width, height = area
    edges = np.linspace(bottom, bottom + height, count + 1).astype(int).tolist()
    return [(left, low, width, high - low) for low, high in pairwise(edges)]


@contextmanager
def _within(area: Area) -> Iterator[None]:
    """Nothing is drawn outside it."""
    gloo.set_state(scissor_test=True)
    gloo.set_scissor(*area)
    yield
    gloo.set_state(scissor_test=False)


def _as_bytes(mask: NDArray[np.bool_]) -> NDArray[np.uint8]:
    return mask.view(np.uint8) * np.uint8(255)


def _forms(bodies: Stems | Armour) -> NDArray[np.uint8]:
    """As bodies.glsl reads them."""
    planes = (
        [bodies.spikes, bodies.walls] if isinstance(bodies, Armour) else [bodies.bits, bodies.shapes, bodies.facing]
    )
    given = [plane for plane in planes if plane is not None]
    forms = np.zeros((*given[0].shape, 4), np.uint8)
    forms[..., : len(given)] = np.stack(given, axis=-1)
    return forms


class _Programs:
    """Those that fill a viewport. Each is compiled when it is first needed."""

    def __init__(self) -> None:
        self._built: dict[object, gloo.Program] = {}
        self._corners = gloo.VertexBuffer(np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)], np.float32))

    def draw(self, files: tuple[str, ...], switches: dict[str, bool], inputs: dict[str, Any]) -> None:
        key = files, *switches.items()
        if key not in self._built:
            self._built[key] = gloo.Program(_CORNERS, fragment_shader(*files, **switches))
            self._built[key]["corner"] = self._corners
        program = self._built[key]
        for _, _, name in program.variables:
            if name in inputs:
                program[name] = inputs[name]
        gloo.set_state(blend=False, depth_test=False)
        program.draw("triangle_strip")


class _Maps:
    """One frame's patch, as textures. Arrays are uploaded only when they are other objects than last time."""

    def __init__(self, programs: _Programs, shapes: gloo.Texture2D) -> None:
        self._programs = programs
        self._inputs: dict[str, Any] = {
            "atlas": shapes,
            "colours": _texture(np.zeros((2, STEPS, 3), np.uint8)),
            "heights": _texture(np.zeros((1, 1), np.uint8), "linear"),
            "forms": _texture(np.zeros((1, 1, 4), np.uint8)),
            "colonies": _texture(np.zeros((1, 1, 4), np.uint8), "linear"),
        }
        for name in ("tiles", "cells"):
            self._inputs[name] = _texture(np.zeros((1, 1), np.float32), format="red", internalformat="r32f")
        for name in ("sizes", "selected", "overlay"):
            self._inputs[name] = _texture(np.zeros((1, 1), np.uint8))
        self._colonies = gloo.FrameBuffer(color=self._inputs["colonies"])
        self._frame: Frame | None = None
        self._overlay: NDArray[np.bool_] | None = None
        self._switches: dict[str, bool] = {}

    def load(self, frame: Frame, bands: int) -> Iterator[None]:
        """In steps, which may be given up. It changes the viewport."""
        if frame is self._frame:
            return
        self._frame = None
        inputs, cells, patch = self._inputs, frame.cells or frame.tiles, frame.patch
        tables = colour_table(frame.tiles.layer, for_cells=False), colour_table(cells.layer, for_cells=True)
        inputs["colours"].set_data(np.stack(tables))
        is_smooth = frame.tiles.layer.name in frame.looks.smooth_channels and patch.stride == 1
        inputs["tiles"].interpolation = "linear" if is_smooth else "nearest"
        inputs["tiles"].set_data(frame.tiles.values)
        if frame.cells:
            inputs["cells"].set_data(frame.cells.values)
        if frame.sizes is not None:
            inputs["sizes"].set_data(frame.sizes)
        if frame.bodies:
            inputs["forms"].set_data(_forms(frame.bodies))
        if frame.selected is not None:
            inputs["selected"].set_data(_as_bytes(frame.selected))
        inputs.update(tile_range=frame.tiles.range, cell_range=cells.range, dimmed=DIMMED if frame.dims_others else 1)
        inputs.update(patch_first=patch.first, patch_size=patch.size, patch_period=patch.period)
        inputs.update(patch_stride=patch.stride, world=frame.size, shading=frame.has_detail)
        inputs.update(focus=frame.lattice.middle(*divmod(frame.focus or 0, frame.size[0])[::-1]))
        of_cells = {
            "RGB": cells.layer.scale == "rgb",
            "CATEGORICAL": cells.layer.scale == "categorical",
            "SELECTED": frame.selected is not None and frame.discs is None,
        }
        self._switches = of_cells | {
            "WRAPS": frame.lattice.wraps,
            "HEXAGONS": frame.lattice.hexagonal,
            "SMOOTH": is_smooth,
            "CELLS": frame.cells is not None and frame.discs is None,
            "COLONIES": frame.looks.colonies and frame.cells is not None and frame.sizes is not None,
            "SIZES": frame.sizes is not None,
            "WALLS": frame.sizes is not None and bool(frame.sizes.max() == WALL_SIZE),
            "FOCUS": frame.focus is not None and not (frame.discs and len(frame.selected_cells)),
        }
        if self._switches["COLONIES"]:
            yield from self._light_colonies(frame, of_cells, bands)
        self._frame = frame

    def _light_colonies(self, frame: Frame, switches: dict[str, bool], bands: int) -> Iterator[None]:
        self._inputs["heights"].set_data(frame.sizes)
        self._colonies.resize(frame.patch.shape)
        whole = 0, 0, *frame.patch.size
        for band in _bands_of(whole, bands):
            with self._colonies, _within(band):
                gloo.set_viewport(*whole)
                self._programs.draw(("cells", "colonies"), switches, self._inputs)
            yield

    def draw(self, camera: Camera, background: Colour, overlay: NDArray[np.bool_] | None) -> None:
        """Fills as much of the viewport as the loaded frame's patch holds."""
        frame = self._frame
        assert frame is not None
        if overlay is not None and overlay is not self._overlay:
            self._inputs["overlay"].set_data(_as_bytes(overlay))
        self._overlay = overlay
        nearness = BODIES.strength(camera.scale) if frame.is_near else 0
        insides = ORGANELLES.strength(camera.scale) if frame.shows_insides and nearness else 0
        lines = _GRID.strength(camera.scale) if frame.looks.grid else 0
        self._inputs.update(camera.uniforms, background=background, nearness=nearness, insides=insides, lines=lines)
        stems = frame.bodies if nearness and isinstance(frame.bodies, Stems) else None
        switches = self._switches | {
            "FAR": nearness < 1,
            "NEAR": nearness > 0,
            "COLONIES": self._switches["COLONIES"] and insides < 1,
            "INSIDES": insides > 0,
            "ARMOUR": nearness > 0 and isinstance(frame.bodies, Armour),
            "STEMS": stems is not None,
            "SHAPED": stems is not None and stems.shapes is not None,
            "GRID": lines > 0,
            "OVERLAY": overlay is not None,
        }
        self._programs.draw(("cells", "bodies", "world"), switches, self._inputs)


class Renderer:
    """Its methods need a vispy canvas whose context is current."""

    def __init__(self, programs: _Programs, shapes: gloo.Texture2D) -> None:
        self._maps, self._overview = _Maps(programs, shapes), _Maps(programs, shapes)
        self._sprites, self._discs = SpriteRenderer(shapes), DiscRenderer()

    def steps(
        self, frame: Frame, camera: Camera, area: Area, background: Colour, preview: Preview, bands: int
    ) -> Iterator[None]:
        # A pan or a zoom can outrun the frames.
        overview = None if covers(frame.patch, camera) else frame.overview_on_its_scales()
        if overview:
            yield from self._overview.load(overview, 1)
        yield from self._maps.load(frame, bands)
        for band in _bands_of(area, bands):
            gloo.set_viewport(*area)
            with _within(band):
                for maps in (self._overview, self._maps) if overview else (self._maps,):
                    maps.draw(camera, background, preview.overlay)
            yield
        gloo.set_viewport(*area)
        self._sprites.draw(frame, camera)
        self._discs.draw(frame, camera, preview.guide)
        yield


class Panes:
    """Draws one frame, or two side by side through one camera."""

    def __init__(self) -> None:
        programs, shapes = _Programs(), _texture(atlas(), "linear", format="rg", internalformat="rg32f")
        self._renderers = Renderer(programs, shapes), Renderer(programs, shapes)

    def steps(
        self,
        frames: tuple[Frame, ...],
        camera: Camera,
        pixels: tuple[int, int],
        background: Colour,
        preview: Preview = NO_PREVIEW,
        bands: int = 1,
    ) -> Iterator[None]:
        """Draws a part at each step. The world's tiles and cells take one for each band."""
        gloo.set_clear_color(background)
        if not frames:
            gloo.clear(color=True)
        for place, (renderer, frame) in enumerate(zip(self._renderers, frames, strict=False)):
            width = pixels[0] // len(frames)
            area = place * width, 0, width, pixels[1]
            yield from renderer.steps(frame, camera, area, background, NO_PREVIEW if place else preview, bands)
        if len(frames) > 1:
            for gap in ((pixels[0] // 2 - 2, 0, 4, pixels[1]), (pixels[0] - pixels[0] % 2, 0, 1, pixels[1])):
                with _within(gap):
                    gloo.clear(color=True)
