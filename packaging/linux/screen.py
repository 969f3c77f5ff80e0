"""Looks at the X screen, and uses its keyboard and mouse."""

import subprocess
import time
from collections.abc import Callable

import numpy as np
from PIL import ImageGrab

VIEW = (360, 200, 600, 420)
"""A part of the screen that the view covers in every layout. A panel within it would be taken for a world."""
PATIENCE_SECONDS = 600
"""A first launch compiles and verifies the kernels, which takes minutes on a busy machine."""


def call(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def wait_until(what: str, condition: Callable[[], object]) -> float:
    """Returns the seconds that it waited."""
    began = time.monotonic()
    while not condition():
        assert time.monotonic() < began + PATIENCE_SECONDS, f"never saw: {what}"
        time.sleep(0.05)
    return time.monotonic() - began


def view() -> np.ndarray:
    return np.asarray(ImageGrab.grab(VIEW).convert("RGB")).astype(int)


def shows_a_world() -> bool:
    """The bare screen is black and an empty window is grey; a world is dark and uneven, or else has bright colours."""
    pixels = view()
    is_dark_and_uneven = 10 < pixels.mean() < 100 and pixels.std(axis=(0, 1)).max() > 1
    is_half_painted = (pixels.min(axis=2) > 225).mean() > 0.03
    return (is_dark_and_uneven and not is_half_painted) or (np.ptp(pixels, axis=2) > 150).mean() > 0.005


def windows_titled(title: str) -> list[str]:
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    return subprocess.run(search, capture_output=True, text=True, check=False).stdout.split()


def in_window(title: str, *actions: object) -> str:
    """Waits for a window, gives it the keyboard for these actions of xdotool, and returns its id."""
    wait_until(f"the title {title}", lambda: windows_titled(title))
    time.sleep(1)
    window = windows_titled(title)[-1]
    call("xdotool", "windowfocus", "--sync", window, "sleep", "0.3", *actions)
    return window


def answer(title: str, text: str = "") -> None:
    """Types into a dialog, presses Enter, and waits for it to close."""
    dialog = in_window(title, "type", f"{text}\r")
    wait_until(f"{title} close", lambda: dialog not in windows_titled(title))
