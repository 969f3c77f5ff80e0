# PyInstaller's recipe, for all three systems. Run it through freeze.py.

import re
import sys
from importlib.metadata import files, version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from workbench.ui.window.app import DESKTOP_NAME
from workbench.ui.window.support import LIBRARIES
from workbench.ui.kit.widgets import TITLE

HERE = Path(SPECPATH)
ICON = str(HERE.parents[1] / "resources" / "icons" / "microcosm.png")

UNUSED_MODULES = ["tkinter", "_tkinter", "curses", "readline", "pydoc_data", "setuptools", "pip", "pyqtgraph.examples"]
# qtconsole brings these for Jupyter's kernels, which the Console does without.
UNUSED_MODULES += ["IPython", "ipykernel", "jupyter_client", "jupyter_core", "zmq", "jedi", "debugpy"]
UNUSED_MODULES += [
    "pyqtgraph.opengl",
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "UiTools", "DBus")),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Pdf|Network|VirtualKeyboard|WaylandCompositor|WaylandEglCompositor|WlShell|EglF[sS])"
    r"|PySide6/(Qt/)?translations/"
    r"|plugins/(egldeviceintegrations|generic|tls|networkinformation|platformthemes/libqgtk)"
    r"|plugins/wayland-graphics-integration-(server|client/(?!libqt-plugin-wayland-egl))"
    r"|plugins/wayland-shell-integration/(?!libxdg-shell)"
    r"|plugins/imageformats/(?!(lib)?qsvg)"
    r"|plugins/platforms/(?!(lib)?q(xcb|wayland|windows|cocoa))"
    r"|virtualkeyboard"
)
# These would run at every launch. One imports traitlets, to mend releases older than ours. The other gives Matplotlib an
# empty cache, so that every figure's process would search all the system's fonts again.
UNUSED_HOOKS = ("pyi_rth_traitlets", "pyi_rth_mplconfig")
# Of Linux's own libraries we carry only those that a desktop may lack. The rest must be the system's,
# above all libstdc++, or its graphics drivers would be loaded against our older copies.
CARRIED_LIBRARIES = re.compile(
    r"lib(python|ffi|crypto|ssl|bz2|sqlite3|SM|ICE|bsd|md\.|xkbcommon|xcb-(cursor|icccm|image|keysyms|render|shape|util|xkb))"
)


def is_wanted(entry):
    name, source = entry[0].replace("\\", "/"), str(entry[1])
    from_the_system = sys.platform == "linux" and source.startswith(("/lib/", "/usr/lib/")) and "/" not in name
    return not UNUSED_FILES.search(name) and (not from_the_system or CARRIED_LIBRARIES.match(name))


analysis = Analysis(
    [str(HERE / "launcher.py")],
    hiddenimports=[
        *(f"vispy.app.backends._{name}" for name in ("pyside6", "egl")),
        *collect_submodules("vispy.glsl"),
        *(file.name.partition(".")[0] for file in files("tomli") if "__mypyc" in file.name),
        # All of our own: the registry finds the models by their folders, and the Console may import any module.
        *collect_submodules("workbench", filter=lambda name: "workbench.testing" not in name, on_error="raise"),
    ],
    datas=[
        *collect_data_files("workbench"),
        *collect_data_files("vispy"),
        *collect_data_files("pyopencl", includes=["cl/*"]),
        *(entry for name in (*LIBRARIES, "pytools") for entry in copy_metadata(name)),
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=UNUSED_MODULES,
)
binaries, datas = ([entry for entry in entries if is_wanted(entry)] for entries in (analysis.binaries, analysis.datas))
scripts = [script for script in analysis.scripts if script[0] not in UNUSED_HOOKS]
archive = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else ICON
window, command = (
    EXE(archive, scripts, exclude_binaries=True, name=name, console=name == "microcosm", icon=icon, upx=False)
    for name in ("microcosm-workbench", "microcosm")
)
folder = COLLECT(window, command, binaries, datas, name="microcosm-workbench", upx=False)

if sys.platform == "darwin":
    run_type = {
        "CFBundleTypeName": "Microcosm run",
        "CFBundleTypeRole": "Editor",
        "CFBundleTypeExtensions": ["microcosm"],
    }
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=ICON,
        bundle_identifier=DESKTOP_NAME,
        version=version("microcosm-workbench"),
        info_plist={
            "CFBundleExecutable": "microcosm-workbench",
            "CFBundleDocumentTypes": [run_type],
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
        },
    )
