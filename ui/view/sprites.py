"""Draws the small shapes over the cells: organelles, molecules and marks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy import gloo

from workbench.sdk.looks import SHAPES

from .atlas import ACROSS, REACH
from .camera import Camera
from .colours import rgb_of
from .frame import DIMMED, Frame
from .shaders import fragment_shader

_VERTEX = """
uniform vec2 world;
uniform vec2 centre;
uniform vec2 view;
uniform float scale;
uniform float wraps;
attribute vec2 corner;  // in the shape's own radii
attribute vec4 pose;    // the place, the radius and the angle
attribute vec4 ink;
attribute vec2 square;
attribute vec3 level;   // the scales at which it begins to show and is complete, and its least radius in pixels
varying vec4 spot;
varying vec3 shape;
varying vec4 colour;
void main() {
    float strength = smoothstep(level.x, level.y, scale);
    float radius = strength > 0.0 ? max(pose.z, level.z / scale) : 0.0;
    vec2 offset = wraps > 0.5 ? mod(pose.xy - centre + world / 2.0, world) - world / 2.0 : pose.xy - centre;
    vec2 ahead = vec2(cos(pose.w), sin(pose.w));
    offset += radius * (corner.x * ahead + corner.y * vec2(-ahead.y, ahead.x));
    spot = vec4(corner, offset);
    shape = vec3(square, radius);
    colour = vec4(ink.rgb, ink.a * strength);
    gl_Position = vec4(offset / view * vec2(2.0, -2.0), 0.0, 1.0);
}
"""
_CORNERS = 0.98 * REACH * np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)], np.float32)
_TRIANGLES = np.array([0, 1, 2, 1, 3, 2], np.uint32)
_CORNER = np.dtype([("corner", "f4", 2), ("pose", "f4", 4), ("ink", "f4", 4), ("square", "f4", 2), ("level", "f4", 3)])
_LEAST_MARK_PIXELS = {"burst": 5.5, "cross": 3.0, "bud": 2.2}
"""From afar these are drawn larger than their tiles, and the rarer event is the larger."""


def _corners(frame: Frame) -> NDArray[Any]:
    sprites, styles = frame.sprites, np.zeros(len(frame.looks.symbols), _CORNER)
    for style, symbol in zip(styles, frame.looks.symbols, strict=True):
        style["ink"][:3] = np.divide(rgb_of(symbol.colour), 255)
        style["square"] = divmod(SHAPES.index(symbol.shape), ACROSS)[::-1]
        style["level"] = symbol.level.begins, symbol.level.complete, _LEAST_MARK_PIXELS.get(symbol.shape, 0)
    posed = styles[sprites["symbol"]]
    posed["pose"] = np.column_stack([sprites["place"], sprites["radius"], sprites["angle"]])
    posed["ink"][:, 3] = sprites["opacity"]
    if frame.selected is not None and frame.dims_others:
        x, y = (np.floor(sprites["place"]).astype(np.int64) % frame.size).T
        places = frame.patch.places_of(y * frame.size[0] + x)
        posed["ink"][:, 3] *= np.where((places >= 0) & frame.selected.ravel()[places], 1, DIMMED)
    corners = np.repeat(posed, len(_CORNERS))
    corners["corner"] = np.tile(_CORNERS, (len(posed), 1))
    return corners


class SpriteRenderer:
    def __init__(self, atlas: gloo.Texture2D) -> None:
        self._atlas = atlas
        self._programs: dict[bool, gloo.Program] = {}
        self._corners = gloo.VertexBuffer(np.zeros(1, _CORNER))
        self._triangles = gloo.IndexBuffer(_TRIANGLES)
        self._frame: Frame | None = None

    def draw(self, frame: Frame, camera: Camera) -> None:
        if not len(frame.sprites):
            return
        if frame is not self._frame:
            self._corners.set_data(_corners(frame))
            firsts = len(_CORNERS) * np.arange(len(frame.sprites), dtype=np.uint32)
            self._triangles.set_data((firsts[:, None] + _TRIANGLES).ravel())
            self._frame = frame
        wraps = frame.lattice.wraps
        if wraps not in self._programs:
            self._programs[wraps] = gloo.Program(_VERTEX, fragment_shader("sprite", WRAPS=wraps))
        program = self._programs[wraps]
        program.bind(self._corners)
        for name, value in {**camera.uniforms, "atlas": self._atlas, "world": frame.size, "wraps": wraps}.items():
            program[name] = value
        gloo.set_state(blend=True, blend_func=("src_alpha", "one_minus_src_alpha", "zero", "one"))
        program.draw("triangles", self._triangles)
