"""Uses the installed example model in a real window: `python -m support.sandpile_in_the_window RUN SCREENSHOT`."""

import sys
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication
from workbench.ui.documents.gallery import Gallery
from workbench.ui.window.app import prepare_qt

from support.desktop import window_manager


def use(app, run_file, screenshot):
    from support.driver import click, clipped_labels, wait_until

    app.window.documents.open(run_file)
    run = app.run
    assert (run.model.name, run.tick, app.message) == ("sandpile", 2000, "")
    assert len(np.unique(app.picture().reshape(-1, 3), axis=0)) > 4

    grains = run.statistics()["grains"]
    click(app.panel("Brush").to_world)
    app.press("Step")
    assert ([entry.edit.kind for entry in app.run.log], app.run.tick) == (["pour"], 2001)
    assert app.run.statistics()["grains"] > grains
    panel, toppling = app.panel("Avalanche"), int((app.run.channel("grains") >= 4).sum())
    wait_until(lambda: panel.text.text() == f"Tiles about to topple: {toppling:,}")
    app.key("Ctrl+Z")
    assert (app.run.log, app.run.statistics()["grains"]) == ((), grains)

    click(app.view, app.at(20, 30))
    for panel_id in sorted(app.window.docks.offered):
        app.window.docks.docks[panel_id].show()
        app.panel(panel_id)
        assert (app.message, clipped_labels(app.window)) == ("", [])
    app.panel("Avalanche")
    app.window.screen().grabWindow(app.window.winId()).save(str(screenshot))

    gallery = Gallery(app.window, "sandpile")
    assert (gallery.entered().title, gallery.entered().model) == ("Heap", run.model)
    app.window.explain_model()
    manual = app.window.manual()
    assert "Grains that go over an edge are lost" in manual.page.toPlainText()
    manual.contents.setCurrentRow(manual.contents.currentRow() + 1)
    assert "The chance that a grain lands" in manual.page.toPlainText()


if __name__ == "__main__":
    prepare_qt()
    with window_manager():
        application = QApplication([])
        from support.driver import Driver  # It loads vispy, which needs Qt to be ready.

        driver = Driver()
        try:
            use(driver, *map(Path, sys.argv[1:]))
        finally:
            driver.close()
