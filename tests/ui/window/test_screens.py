"""Other screens than the tests' own: one at twice the scale, and one of Wayland."""

import json

from support.desktop import wayland
from support.worlds import python

from workbench.folders import user_folder


def test_every_window_fits_a_full_hd_screen_at_twice_the_scale(app, request):
    """In German, too. The stored size is that of a window at the usual scale."""
    app.window.resize(1700, 950)
    app.settle().window.leave()
    assert "geometry" in json.loads((user_folder() / "settings.json").read_text())
    result = python(
        "from support.screen_tour import main; main()",
        PYTHONPATH=str(request.config.rootpath / "tests"),
        QT_SCALE_FACTOR="2",
        LANGUAGE="de_DE",
        LC_NUMERIC="de_DE.UTF-8",
    )
    assert (result.stdout, "Traceback" in result.stderr) == ("Toured a screen of 960 × 540\n", False)


WATCH_A_WORLD = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workbench.ui.platforms import require_display
from workbench.ui.window.app import show_window
import workbench

def begin(window):
    def look():
        if window.viewport.frame and window.viewport.frame.tick > 30 and window.isVisible():
            picture = window.viewport.canvas.native.grabFramebuffer()
            colours = {picture.pixel(x, picture.height() // 2) for x in range(picture.width())}
            print(QApplication.platformName(), len(colours) > 10)
            window.leave()

    window.session.polled.connect(look)
    window.session.open(lambda device: workbench.new(width=24, height=24, initial_cells=300, device=device), play=True)

require_display()
show_window(begin)
"""


def test_the_window_opens_quietly_on_wayland():
    with wayland() as environment:
        result = python(WATCH_A_WORLD, **environment)
    assert (result.returncode, result.stdout, result.stderr) == (0, "wayland True\n", "")
