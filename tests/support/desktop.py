"""The parts of a desktop that the window's tests start for themselves."""

import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 60
_screens = []


def root_property(name):
    return subprocess.run(["xprop", "-root", name], capture_output=True, text=True, check=True).stdout


def has_window_manager():
    """One that has stopped leaves its mark on the root window. Only a living one's own window has the mark too."""
    name = "_NET_SUPPORTING_WM_CHECK"
    named = re.search("0x[0-9a-f]+", root_property(name))
    if named is None:
        return False
    return named[0] in subprocess.run(["xprop", "-id", named[0], name], capture_output=True, text=True).stdout


def stacking_order():
    """The ids of the windows that the window manager shows, from the back to the front."""
    return [int(word, 16) for word in re.findall("0x[0-9a-f]+", root_property("_NET_CLIENT_LIST_STACKING"))]


@contextmanager
def _serving(command, is_ready, **environment):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | environment, **quiet) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not is_ready():
                assert process.poll() is None, f"{command[0]} stopped"
                assert time.monotonic() < deadline, f"{command[0]} never got ready"
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def start_virtual_screen():
    """An Xvfb like that of packaging/test.sh. Returns its DISPLAY.

    It ends with this process and no sooner, as Qt ends a process whose screen has gone.
    """
    command = ["setpriv", "--pdeathsig=TERM", "Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-noreset"]
    _screens.append(subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
    return f":{int(_screens[-1].stdout.readline())}"


@contextmanager
def window_manager():
    """Openbox, unless the display has a window manager already."""
    if has_window_manager():
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        ready = Path(folder) / "ready"
        command = ["openbox", "--sm-disable", "--startup", f"touch {ready}"]
        with _serving(command, ready.exists, XDG_CONFIG_HOME=folder, XDG_CACHE_HOME=folder):
            yield


@contextmanager
def wayland():
    """A Weston with no screen. Gives the environment of a program that is to use it, and has no X11."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["weston", "--backend=headless-backend.so", "--no-config", "--socket=test", "--use-pixman"]
        with _serving(
            [*command, "--width=1366", "--height=768"], (Path(folder) / "test").exists, XDG_RUNTIME_DIR=folder
        ):
            yield {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "test", "QT_QPA_PLATFORM": "wayland", "DISPLAY": ""}
