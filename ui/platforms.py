"""Workarounds for particular systems."""

import os
import sys

import psutil

from workbench import WorkbenchError

OPENGL_ADVICE = (
    "install a graphics driver (Debian and Ubuntu: sudo apt install libgl1 libegl1 libgl1-mesa-dri)"
    if sys.platform == "linux"
    else "install the driver from your graphics card's maker"
)


def own_command() -> list[str]:
    """What starts the `microcosm` command of this installation."""
    return [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", "workbench.ui"]


def follow_software_opengl() -> None:
    """On Windows with no graphics driver Qt falls back on an OpenGL of its own, and vispy must use the same."""
    if sys.platform == "win32":
        for library in psutil.Process().memory_maps():
            if library.path.lower().endswith("opengl32sw.dll"):
                os.environ.update(VISPY_GL_LIB=library.path, QT_OPENGL="software")


def require_display() -> None:
    """Qt aborts the process where it finds no display, so this must run before Qt starts."""
    if sys.platform != "linux":
        return
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise WorkbenchError("there is no display to open a window on; `microcosm run` needs none")
    # vispy loads OpenGL as X11 does, and floating docks cannot be placed on Wayland, so XWayland is preferred.
    if os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb")


def prepare_offscreen_drawing() -> None:
    """Mesa's EGL looks for a display unless it is told not to, before vispy loads it."""
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")


def end_offscreen_drawing() -> None:
    """vispy leaves its EGL context current after a picture, and Qt could then draw nothing on this thread."""
    if egl := sys.modules.get("vispy.ext.egl"):
        egl.eglMakeCurrent(egl.eglGetDisplay(), egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, egl.EGL_NO_CONTEXT)


def yield_to_the_window() -> None:
    """Lowers this thread's priority, and so that of the threads that PoCL starts from it.

    Only Linux keeps a priority for each thread; elsewhere the call would slow the window too.
    """
    if sys.platform == "linux":
        os.nice(8)
