"""Draws frames with OpenGL. The window, pictures and videos all go through this."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy import gloo

from .camera import Camera, Point
from .colours import STEPS, colour_table
from .discs import DiscRenderer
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


_SMALLEST_DISC = 6
"""In pixels. A smaller cell fills its tile."""


@dataclass(frozen=True, eq=False)
class Marks:
    """What a tool is about to do."""

    overlay: NDArray[np.bool_] | None = None
    guide: tuple[Point, Point] | None = None
    """A line in the world."""


NO_MARKS = Marks()


def _texture(values: NDArray[Any], **formats: str) -> gloo.Texture2D:
    return gloo.Texture2D(values, interpolation="nearest", wrapping="repeat", **formats)


class Renderer:
    """Its methods need a vispy canvas whose context is current."""

    def __init__(self) -> None:
        self._programs: dict[str, gloo.Program] = {}
        self._inputs: dict[str, Any] = {
            "corner": gloo.VertexBuffer(np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)], np.float32)),
            "colours": _texture(np.zeros((2, STEPS, 3), np.uint8)),
        }
        for name in ("tiles", "cells"):
            self._inputs[name] = _texture(np.zeros((1, 1), np.float32), format="red", internalformat="r32f")
        for name in ("stems", "selected", "overlay"):
            self._inputs[name] = _texture(np.zeros((1, 1), np.uint8))
        self._discs = DiscRenderer()
        self._frame: Frame | None = None
        self._overlay: NDArray[np.bool_] | None = None

    def _program(self, **switches: bool) -> gloo.Program:
        header = "".join(f"#define {name} {str(on).lower()}\n" for name, on in switches.items())
        if header not in self._programs:
            self._programs[header] = gloo.Program(
                _CORNERS, header + (files(__package__) / "world.glsl").read_text("utf-8")
            )
        return self._programs[header]

    def _load(self, frame: Frame) -> None:
        inputs, cells, (width, height) = self._inputs, frame.cells or frame.tiles, frame.size
        tables = colour_table(frame.tiles.layer, for_cells=False), colour_table(cells.layer, for_cells=True)
        inputs["colours"].set_data(np.stack(tables))
        inputs["tiles"].set_data(frame.tiles.values)
        if frame.cells:
            inputs["cells"].set_data(frame.cells.values)
        if frame.stems:
            inputs["stems"].set_data(frame.stems.bits)
        if len(frame.selected):
            marks = np.zeros((height, width), np.uint8)
            marks.flat[frame.selected] = 255
            inputs["selected"].set_data(marks)
        inputs.update(tile_range=frame.tiles.range, cell_range=cells.range, dim_others=len(frame.selected) > 1)
        inputs.update(
            show_cells=frame.cells is not None and frame.discs is None, categorical=cells.layer.scale == "categorical"
        )
        inputs.update(world=frame.size, focus=frame.lattice.middle(*divmod(frame.focus or 0, width)[::-1]))
        self._frame = frame

    def draw(self, frame: Frame, camera: Camera, background: Colour, marks: Marks) -> None:
        """Fills the current viewport. Arrays are uploaded only when they are other objects than last time."""
        if frame is not self._frame:
            self._load(frame)
        overlay, close = marks.overlay, camera.scale >= _SMALLEST_DISC
        if overlay is not None and overlay is not self._overlay:
            self._inputs["overlay"].set_data(overlay.view(np.uint8) * np.uint8(255))
        self._overlay = overlay
        view = np.divide(camera.view, camera.scales)
        self._inputs.update(background=background, centre=camera.centre, view=view, scale=camera.scale)
        program = self._program(
            WRAPS=frame.lattice.wraps,
            HEXAGONS=frame.lattice.hexagonal,
            RGB=frame.cells is not None and frame.cells.layer.scale == "rgb",
            CLOSE=close,
            STEMS=close and frame.stems is not None,
            SELECTED=len(frame.selected) > 0 and frame.discs is None,
            FOCUS=frame.focus is not None and not (frame.discs and len(frame.selected)),
            OVERLAY=overlay is not None,
        )
        for name, value in self._inputs.items():
            program[name] = value
        gloo.set_state(blend=False, depth_test=False)
        program.draw("triangle_strip")
        self._discs.draw(frame, camera, marks.guide)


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
        marks: Marks = NO_MARKS,
    ) -> None:
        gloo.set_viewport(0, 0, *pixels)
        gloo.clear(color=background)
        for place, (renderer, frame) in enumerate(zip(self._renderers, frames, strict=False)):
            width = pixels[0] // len(frames)
            gloo.set_viewport(place * width, 0, width, pixels[1])
            renderer.draw(frame, camera, background, NO_MARKS if place else marks)
        if len(frames) > 1:
            gloo.set_state(scissor_test=True)
            gloo.set_scissor(pixels[0] // 2 - 2, 0, 4, pixels[1])
            gloo.clear(color=background)
            gloo.set_state(scissor_test=False)
