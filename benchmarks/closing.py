"""The memory that stays after a large world is closed: `python benchmarks/closing.py [--window] [MODEL...]`.

The window needs a screen, as from `xvfb-run`. There a world is closed by opening a small one.
"""

import argparse
import time

import psutil

import workbench

SIDE = 2048
WORLDS = {
    "microcosm": {"initial_cells": 400_000},
    "plants": {"founder_spacing": 8},
    "morphogenesis": {"preset": "spots"},
}


def resident():
    return psutil.Process().memory_info().rss / 2**20


def used_world(model, side, device=None):
    """It has stepped, been edited and gone back, so it has keyframes."""
    parameters = WORLDS[model] if side == SIDE else {}
    run = workbench.new(model=model, width=side, height=side, device=device, **parameters).step(2)
    run.reseed("other")
    return run.step(1).seek(2)


def from_python(model):
    used_world(model, 64).close()
    before = resident()
    run = used_world(model, SIDE)
    while_open = resident()
    del run
    return before, while_open, resident()


def in_the_window(model):
    from PySide6.QtWidgets import QApplication
    from workbench.ui.window.app import prepare_qt
    from workbench.ui.window.main_window import MainWindow

    prepare_qt()
    application = QApplication.instance() or QApplication([])
    window = MainWindow(safe_mode=True)
    window.show()

    def resident_with(side):
        window.session.open(lambda device: used_world(model, side, device))
        calm_since = time.monotonic()
        while time.monotonic() < calm_since + 3:
            application.processEvents()
            time.sleep(0.01)
            if not window.session.is_idle:
                calm_since = time.monotonic()
        return resident()

    figures = resident_with(64), resident_with(SIDE), resident_with(64)
    window.leave()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--window", action="store_true")
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"any of {', '.join(WORLDS)}; by default, all")
    options = parser.parse_args()
    for model in options.models or WORLDS:
        before, while_open, after = (in_the_window if options.window else from_python)(model)
        returned = (while_open - after) / (while_open - before)
        print(f"{model}: {before:.0f} MiB before, {while_open:.0f} open and {after:.0f} after; {returned:.0%} returned")


if __name__ == "__main__":
    main()
