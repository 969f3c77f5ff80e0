import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget
from support.driver import USUALLY_OPEN, click, pause, pixels_of, wait_until
from support.worlds import garden, lineage_colour

from workbench.folders import user_folder


def test_each_dock_floats_docks_again_closes_and_comes_back_with_the_view_intact(app):
    for title in sorted(app.window.docks.offered):
        if (dock := app.window.docks.docks[title]).isHidden():
            dock.toggleViewAction().trigger()
        app.settle().panel(title)
        click((bar := app.window.docks.titles[title]).float_button)
        app.settle()
        assert dock.isFloating()
        assert pixels_of(dock.widget().grab().toImage()).std() > 3
        assert app.colour_at(5, 5) == lineage_colour(1)
        click(bar.float_button)
        app.panel(title)
        assert not dock.isFloating()
        click(bar.close_button)
        assert not dock.isVisible()
        dock.toggleViewAction().trigger()
        assert not app.panel(title).visibleRegion().isEmpty()
        if title == "notes":
            dock.close()  # Its column leaves the cells too small to show their plain colour.
    assert app.colour_at(5, 5) == lineage_colour(1)


def test_a_hidden_dock_is_asked_for_nothing(app, monkeypatch):
    asked = []
    for title in ("Histogram", "Inspector", "Time series"):
        monkeypatch.setattr(app.panels[title], "reading", lambda title=title: asked.append(title))
    app.window.docks.docks["inspector"].close()
    app.press("Step")
    app.settle()
    assert asked == ["Time series"]


def test_the_layout_is_remembered_and_can_be_reset(app, launch):
    bottom = Qt.DockWidgetArea.BottomDockWidgetArea
    app.window.addDockWidget(bottom, app.window.docks.docks["scatter"])
    app.window.docks.docks["tree"].close()
    app.window.close()
    wait_until(lambda: not app.window.isVisible())
    again = launch(garden())
    docks = again.window.docks.docks
    assert (again.window.dockWidgetArea(docks["scatter"]), docks["tree"].isVisible()) == (bottom, False)
    again.press("Reset Layout")
    assert (
        docks["scatter"] in again.settle().window.tabifiedDockWidgets(docks["histogram"]),
        docks["tree"].isVisible(),
    ) == (True, True)


@pytest.mark.parametrize("size", [(1366, 700), (3840, 2100)])
@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_the_usual_layout_fits_and_leaves_the_view_most_of_the_room(app, size, theme):
    app.window.resize(*size)
    app.settle().press("Reset Layout")
    app.press(theme)
    pause(0.1)
    assert app.window.size().toTuple() == size
    assert app.view.width() > size[0] / 2
    assert app.colour_at(5, 5) == lineage_colour(1)
    plot = pixels_of(app.panels["Time series"].plots[0].plot.grab().toImage())
    assert (plot.mean() > 128) == (theme == "Light")


@pytest.mark.parametrize(
    "stored",
    [
        b"\xff\x00 not JSON",
        b"[1, 2]",
        json.dumps(
            {
                "docks": "AAAA/wAAAAD9AAAA",
                "geometry": "é",
                "theme": 7,
                "recent": [1, None],
                "plots of microcosm": ["gone", 3],
            }
        ).encode(),
    ],
)
def test_corrupt_settings_never_stop_the_window(launch, stored):
    (user_folder() / "settings.json").write_bytes(stored)
    app = launch(garden())
    assert app.colour_at(5, 5) == lineage_colour(1)
    assert {title for title, dock in app.window.docks.docks.items() if dock.isVisible()} == USUALLY_OPEN


def test_the_manual_opens_on_the_model(app):
    app.press("This Model")
    manual = app.window.manual()
    assert "Transmutase" in manual.page.toPlainText()
    for line in range(manual.contents.count()):
        click(manual.contents.viewport(), manual.contents.visualItemRect(manual.contents.item(line)).center())
        assert manual.page.toPlainText().startswith(manual.contents.item(line).text())


def test_what_another_window_covered_is_painted_again(app):
    def on_screen():
        pause(0.3)
        return pixels_of(app.window.screen().grabWindow(0, *app.window.geometry().getRect()).toImage())

    before = on_screen()
    cover = QWidget(app.window, Qt.WindowType.ToolTip)
    cover.setStyleSheet("background: red")
    cover.setGeometry(app.window.geometry())
    cover.show()
    assert (on_screen() == (255, 0, 0)).all()
    cover.close()
    assert (on_screen() == before).all()
