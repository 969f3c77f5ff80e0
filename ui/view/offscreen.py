"""Draws into an array, with no window."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy import app, gloo

from workbench import WorkbenchError

from ..platforms import OPENGL_ADVICE
from .camera import Camera
from .frame import Frame
from .renderer import Colour, Panes

BACKEND = "egl" if sys.platform == "linux" else "pyside6"
"""EGL needs no display. Elsewhere a window is made and never shown."""


def _destroy_egl_context(backend: Any) -> None:
    """vispy closes only the surface. The context has all the textures and shaders, which take 10 MiB or more."""
    from vispy.app.backends._egl import _EGL_DISPLAY, egl

    if context := backend._native_context:
        backend._native_context = None
        egl.eglMakeCurrent(_EGL_DISPLAY, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, egl.EGL_NO_CONTEXT)
        egl._lib.eglDestroyContext(_EGL_DISPLAY, context)


class Offscreen:
    def __init__(self, size: tuple[int, int], canvas: app.Canvas | None = None) -> None:
        """In a window, it borrows the context of that window's `canvas`, and is then not to be closed."""
        self._size = size
        try:
            self._canvas = canvas or app.Canvas(app=BACKEND, size=(16, 16), show=False, dpi=96)
        except RuntimeError as error:
            raise WorkbenchError(f"OpenGL is not available; {OPENGL_ADVICE}") from error
        self._target = gloo.FrameBuffer(color=gloo.RenderBuffer(size[::-1], "color"))
        self._panes = Panes()

    def resize(self, size: tuple[int, int]) -> None:
        if size != self._size:
            self._size = size
            self._target.resize(size[::-1])

    def draw(self, frames: tuple[Frame, ...], camera: Camera, background: Colour) -> NDArray[np.uint8]:
        """Red, green and blue, indexed [y, x]."""
        self._canvas.set_current()
        with self._target:
            for _ in self._panes.steps(frames, camera, self._size, background):
                pass
            return np.ascontiguousarray(self._target.read(alpha=False))

    def close(self) -> None:
        self._canvas.close()
        if BACKEND == "egl":
            _destroy_egl_context(self._canvas.native)
