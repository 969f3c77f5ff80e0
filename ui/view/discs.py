"""Draws cells that move freely, with their bonds. Every shape is a capsule: all points within a radius of a line."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy import gloo

from .camera import Camera, Point
from .colours import colours_of
from .frame import Frame

_VERTEX = """
uniform vec2 centre;
uniform vec2 view;
uniform float scale;
attribute vec4 line;
attribute vec4 ink;
attribute vec3 corner;  // x and y from -1 to 1, and the radius
varying vec2 local;     // in pixels, from the capsule's middle, with x along it
varying vec2 size;      // half its line's length, and its radius
varying vec4 colour;
void main() {
    vec2 half_line = (line.zw - line.xy) / 2.0;
    vec2 along = length(half_line) > 1e-6 ? normalize(half_line) : vec2(1.0, 0.0);
    size = vec2(length(half_line), corner.z) * scale;
    local = corner.xy * (vec2(size.x, 0.0) + size.y + 1.0);
    vec2 point = line.xy + half_line + (local.x * along + local.y * vec2(-along.y, along.x)) / scale;
    colour = ink;
    gl_Position = vec4((point - centre) / view * vec2(2.0, -2.0), 0.0, 1.0);
}
"""
_FRAGMENT = """
varying vec2 local;
varying vec2 size;
varying vec4 colour;
uniform float shading;
void main() {
    float inside = size.y - length(vec2(max(abs(local.x) - size.x, 0.0), local.y));
    float rim = 1.0 - clamp(inside / (0.11 * size.y + 0.5), 0.0, 1.0);
    gl_FragColor = vec4(colour.rgb * (1.0 - 0.5 * shading * rim * rim), colour.a * clamp(inside + 0.5, 0.0, 1.0));
}
"""
_CORNERS = np.array([(-1, -1), (1, -1), (-1, 1), (1, -1), (1, 1), (-1, 1)], np.float32)
_CAPSULE_CORNER = np.dtype([("line", "f4", 4), ("ink", "f4", 4), ("corner", "f4", 3)])
_WHITE, _DARK, _BOND = (1, 1, 1, 1), (0, 0, 0, 0.7), (0.95, 0.95, 0.95, 0.9)


def _capsules(starts: NDArray[Any], ends: NDArray[Any], radius: float, ink: Any) -> NDArray[Any]:
    corners = np.zeros((len(starts), len(_CORNERS)), _CAPSULE_CORNER)
    corners["line"] = np.hstack([starts, ends])[:, None]
    corners["ink"] = np.reshape(ink, (-1, 1, 4))
    corners["corner"][..., :2], corners["corner"][..., 2] = _CORNERS, radius
    return corners.ravel()


def _shapes(frame: Frame) -> list[NDArray[Any]]:
    if frame.discs is None or frame.cells is None or frame.disc_values is None:
        return []
    discs = frame.discs
    places, chosen = discs.places, np.isin(discs.ids, frame.selected_cells)
    opacity = np.where(chosen | (chosen.sum() <= 1), 1, 0.35)
    values = np.nan_to_num(frame.disc_values)
    opacity = opacity * ~np.isnan(frame.disc_values)
    fills = np.column_stack([colours_of(frame.cells.layer, values, frame.cells.range) / 255, opacity])
    tips = places + 0.4 * discs.headings
    # A barb on the side to which the atom counts its directions.
    barbs = (
        places
        + 0.24 * discs.headings
        + np.where(discs.mirrored, -0.15, 0.15)[:, None] * discs.headings[:, ::-1] * (1, -1)
    )
    headings = _capsules(places, tips, 0.035, _DARK), _capsules(tips, barbs, 0.035, _DARK)
    return [
        _capsules(places[chosen], places[chosen], 0.56, _WHITE),
        _capsules(places, places, 0.48, fills),
        _capsules(places[discs.bonds[:, 0]], places[discs.bonds[:, 1]], 0.08, _BOND),
        *(headings if frame.has_detail else ()),
    ]


class DiscRenderer:
    def __init__(self) -> None:
        self._program = gloo.Program(_VERTEX, _FRAGMENT)
        self._buffer = gloo.VertexBuffer(np.zeros(1, _CAPSULE_CORNER))

    def draw(self, frame: Frame, camera: Camera, guide: tuple[Point, Point] | None) -> None:
        shapes = _shapes(frame) + ([_capsules(np.array(guide[:1]), np.array(guide[1:]), 0.06, _WHITE)] if guide else [])
        if not sum(map(len, shapes)):
            return
        self._buffer.set_data(np.concatenate(shapes))
        self._program.bind(self._buffer)
        for name, value in {
            "centre": camera.centre,
            "view": np.divide(camera.view, camera.scales),
            "scale": camera.scale,
            "shading": frame.has_detail,
        }.items():
            self._program[name] = value
        gloo.set_state(blend=True, blend_func=("src_alpha", "one_minus_src_alpha", "zero", "one"))
        self._program.draw("triangles")
