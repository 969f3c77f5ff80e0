import base64
import json

import pytest
from PySide6.QtWidgets import QTabBar
from support.driver import USUALLY_OPEN
from support.worlds import garden
from workbench.ui.window.stored_layout import read_layout

from workbench.folders import user_folder


def arrangement(app):
    window = app.settle().window
    docks = {title: dock.geometry() for title, dock in window.docks.docks.items() if not dock.visibleRegion().isEmpty()}
    bars = [bar for bar in window.findChildren(QTabBar) if not bar.visibleRegion().isEmpty()]
    return docks, sorted([bar.tabText(place) for place in range(bar.count())] for bar in bars)


def test_a_damaged_layout_gives_the_default_one(app, launch):
    usual, whole = arrangement(app), bytes(app.window.saveState().data())
    endless = whole[:9] + b"\x7f" + whole[10:]
    for damaged in (whole[:8], whole[:12], whole[:400], endless, whole.replace(b"\0b\0r", b"\0X\0r")):
        (user_folder() / "settings.json").write_text(json.dumps({"docks": base64.b64encode(damaged).decode()}))
        assert arrangement(launch(garden())) == usual


def test_a_layout_is_taken_only_if_all_of_it_is_there(app):
    docks = app.window.docks.docks
    docks["brush"].setFloating(True)
    docks["tree"].close()
    app.window.docks.bring_forward("sweep")
    whole = bytes(app.settle().window.saveState().data())
    assert [length for length in range(len(whole) + 1) if read_layout(whole[:length])] == [len(whole)]


@pytest.mark.parametrize("odd", [None, 7, "purple\0", ["\0", 1, "\ud800", "Rule"], {"a": 1}])
def test_settings_of_the_wrong_kind_are_passed_over(launch, odd):
    names = ["docks", "geometry", "docks put away", "theme", "recent", "device", "welcomed", "plots of microcosm"]
    (user_folder() / "settings.json").write_text(json.dumps(dict.fromkeys(names, odd)))
    app = launch(garden())
    app.window.recent.aboutToShow.emit()
    shown = {title for title, dock in app.window.docks.docks.items() if dock.isVisible()}
    assert shown == USUALLY_OPEN
    assert (app.window.menus.actions["system-theme"].isChecked(), app.message) == (True, "")
