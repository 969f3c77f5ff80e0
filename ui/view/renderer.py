"""Draws frames with OpenGL. The window, pictures and videos all go through this."""

from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy import gloo

from .camera import Camera
from .colours import STEPS, colour_table
from .frame import Frame

Colour = tuple[float, float, float]

_CORNERS = """
attribute vec2 corner;
varying vec2 place;
void main() {
    place = corner * vec2(0.5, -0.5);
    gl_Position = vec4(corner, 0.0, 1.0);
}
"""


def _texture(values: NDArray[Any], **formats: str) -> gloo.Texture2D:
    return gloo.Texture2D(values, interpolation="nearest", wrapping="clamp_to_edge", **formats)


class Renderer:
    """Its methods need a vispy canvas whose context is current."""

    def __init__(self) -> None:
        self._program = gloo.Program(_CORNERS, (files(__package__) / "world.glsl").read_text("utf-8"))
        self._program["corner"] = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)], np.float32)
        for name in ("tiles", "cells"):
            self._program[name] = _texture(np.zeros((1, 1), np.float32), format="red", internalformat="r32f")
        for name in ("selected", "overlay"):
            self._program[name] = _texture(np.zeros((1, 1), np.uint8))
        self._program["colours"] = _texture(np.zeros((2, STEPS, 3), np.uint8))
        self._frame: Frame | None = None
        self._overlay: NDArray[np.bool_] | None = None

    def _load(self, frame: Frame) -> None:
        program, cells, (width, height) = self._program, frame.cells or frame.tiles, frame.size
        tables = colour_table(frame.tiles.layer, for_cells=False), colour_table(cells.layer, for_cells=True)
        program["colours"].set_data(np.stack(tables))
        program["tiles"].set_data(frame.tiles.values)
        if frame.cells:
            program["cells"].set_data(frame.cells.values)
        program["tile_range"], program["cell_range"] = frame.tiles.range, cells.range
        program["show_cells"], program["categorical"] = frame.cells is not None, cells.layer.scale == "categorical"
        chosen = 0 if frame.selected is None else len(frame.selected)
        program["show_selected"], program["dim_others"] = chosen > 0, chosen > 1
        if frame.selected is not None and chosen:
            marks = np.zeros((height, width), np.uint8)
            marks.flat[frame.selected] = 255
            program["selected"].set_data(marks)
        program["focus"] = (-1, -1) if frame.focus is None else (frame.focus % width + 0.5, frame.focus // width + 0.5)
        self._frame = frame

    def draw(self, frame: Frame, camera: Camera, background: Colour, overlay: NDArray[np.bool_] | None = None) -> None:
        """Fills the current viewport. Arrays are uploaded only when they are other objects than last time."""
        program = self._program
        if frame is not self._frame:
            self._load(frame)
        if overlay is not None and overlay is not self._overlay:
            program["overlay"].set_data(overlay.view(np.uint8) * np.uint8(255))
        self._overlay = overlay
        program["show_overlay"], program["background"] = overlay is not None, background
        program["world"], program["centre"] = frame.size, camera.centre
        program["view"], program["scale"] = camera.view, camera.scale
        gloo.set_state(blend=False, depth_test=False)
        program.draw("triangle_strip")


class Panes:
    """Draws one frame, or two side by side through one camera."""

    def __init__(self) -> None:
        self._renderers = Renderer(), Renderer()

    def draw(
        self,
        frames: tuple[Frame, ...],
        camera: Camera,
        pixels: tuple[int, int],
        background: Colour,
        overlay: NDArray[np.bool_] | None = None,
    ) -> None:
        gloo.set_viewport(0, 0, *pixels)
        gloo.clear(color=background)
        for place, (renderer, frame) in enumerate(zip(self._renderers, frames, strict=False)):
            width = pixels[0] // len(frames)
            gloo.set_viewport(place * width, 0, width, pixels[1])
            renderer.draw(frame, camera, background, None if place else overlay)
        if len(frames) > 1:
            gloo.set_state(scissor_test=True)
            gloo.set_scissor(pixels[0] // 2 - 2, 0, 4, pixels[1])
            gloo.clear(color=background)
            gloo.set_state(scissor_test=False)
