"""The log file, and the facts that a fault report needs."""

import faulthandler
import logging
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from vispy.gloo import gl

from workbench import DeviceError
from workbench.device.device import name_of
from workbench.device.discovery import list_devices
from workbench.folders import user_folder

from ..tools.viewport import Viewport

LOG = logging.getLogger("workbench")
LIBRARIES = (
    "microcosm-workbench",
    "numpy",
    "pyopencl",
    "PySide6-Essentials",
    "vispy",
    "pyqtgraph",
    "h5py",
    "av",
    "tree-sitter",
)

_LOG_BYTES = 2**20


def log_path() -> Path:
    return user_folder() / "workbench.log"


def start_log(tell: Callable[[str], None]) -> None:
    """From now on an unforeseen error is logged and shown, and the window goes on."""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        LOG.error("an unforeseen error", exc_info=(kind, error, trace))
        tell(f"an internal error occurred: {error!r}. Help → Log File has the details")

    sys.excepthook = report
    # A home folder that is full or read-only is no reason not to start.
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logging.getLogger().addHandler(handler)
        LOG.setLevel(logging.INFO)
        LOG.info("version %s started", version("microcosm-workbench"))
        if handler.stream:
            faulthandler.enable(handler.stream)


def diagnostics(viewport: Viewport) -> str:
    """Versions, devices and the world's size. It names no file and no user."""
    lines = [f"{platform.system()} {platform.release()} {platform.machine()}", f"Python {platform.python_version()}"]
    lines += [f"{name} {version(name)}" for name in LIBRARIES]
    viewport.canvas.set_current()
    lines.append(f"OpenGL: {gl.glGetParameter(gl.GL_RENDERER)}, {gl.glGetParameter(gl.GL_VERSION)}")
    try:
        lines += [f"OpenCL: {name_of(device)}, driver {device.driver_version}" for device in list_devices()]
    except DeviceError as error:
        lines.append(f"OpenCL: {error}")
    if status := viewport.session.status:
        model, size = status.model, f"{status.parameters['width']} × {status.parameters['height']}"
        lines.append(
            f"World: {model.name} (rules {model.rules_version}), {size}, tick {status.tick}, on {status.device}"
        )
    return "\n".join(lines) + "\n"
