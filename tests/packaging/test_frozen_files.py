"""The installers leave out parts of Qt, but none that the window loads."""

import ast
import re
from pathlib import Path

import PySide6
from support.desktop import wayland
from support.worlds import python

LIST_WHAT_IS_LOADED = """
import psutil
from workbench.ui.window.app import show_window
from PySide6.QtCore import QTimer

def begin(window):
    def list_and_leave():
        for library in psutil.Process().memory_maps():
            print(library.path)
        window.leave()

    QTimer.singleShot(300, list_and_leave)

show_window(begin)
"""


def unused_files(root):
    """The recipe's pattern. The recipe itself runs only within PyInstaller."""
    recipe = ast.parse((root / "packaging" / "frozen" / "microcosm.spec").read_text("utf-8"))
    assignments = (node for node in recipe.body if isinstance(node, ast.Assign))
    (call,) = (node.value for node in assignments if ast.unparse(node.targets[0]) == "UNUSED_FILES")
    return re.compile(call.args[0].value)


def test_the_installers_keep_what_the_window_loads_for_wayland(request):
    with wayland() as environment:
        loaded = python(LIST_WHAT_IS_LOADED, **environment).stdout.splitlines()
    packages = Path(PySide6.__file__).resolve().parents[1]
    own = [str(Path(path).relative_to(packages)) for path in loaded if Path(path).is_relative_to(packages / "PySide6")]
    needed = [name for name in own if "wayland" in name.lower()]
    assert any("platforms/libqwayland" in name for name in needed)
    assert list(filter(unused_files(request.config.rootpath).search, needed)) == []
