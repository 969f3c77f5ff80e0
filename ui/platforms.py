"""Workarounds for particular systems."""

import os
import sys

from workbench import WorkbenchError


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


def yield_to_the_window() -> None:
    """Lowers this thread's priority, and so that of the threads that PoCL starts from it.

    Only Linux keeps a priority for each thread; elsewhere the call would slow the window too.
    """
    if sys.platform == "linux":
        os.nice(8)
