"""Panels and actions that a model brings, and what the window does when they fail."""

import itertools
import json
import shutil
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from support.driver import click
from support.worlds import garden

import workbench
from workbench.folders import user_folder
from workbench.models import registry

BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea
RELEASED = Path(__file__).parents[2] / "released" / "0.2.0"
_NUMBERS = itertools.count()
_START = """
from workbench import InputError
from workbench.ui.docks.declarations import ActionSpec, Menu, PanelSpec, Place
from workbench.ui.docks.editor import ModelPanel
from workbench.ui.kit.widgets import column, label

class Clock(ModelPanel):
    def build(self):
        self.text = label()
        self.setLayout(column(self.text))

    def rebuild(self, status):
        self.text.clear()

    def reading(self):
        return lambda open_run: open_run.run.tick

    def present(self, tick):
        self.text.setText(f"tick {tick}")

def step(ticks):
    return lambda context: context.session.do(lambda open_run: open_run.advance(ticks))
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Adds a model with no cells, milestones or specimens, whose module of panels ends with this source."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_problems", {})

    def add(name, source, **changes):
        package = tmp_path / f"interface_{next(_NUMBERS)}"
        package.mkdir()
        (package / "__init__.py").touch()
        (package / "panels.py").write_text(_START + textwrap.dedent(source))
        base = registry.MODELS["pair-rules"]
        home = replace(base.home, interface=package.name)
        model = replace(base, name=name, title=name.title(), home=home, own_file=None, milestones=(), **changes)
        monkeypatch.setitem(registry._models.found(), name, model)
        return lambda: workbench.new(model=name, width=16, height=16)

    return add


def in_view(app):
    docks = app.settle().window.docks.docks
    return {panel_id for panel_id, dock in docks.items() if not dock.visibleRegion().isEmpty()}


def test_two_models_use_one_title_id_and_shortcut_and_each_gets_its_own(launch, install):
    source = """
    PANELS = [PanelSpec("clock", "Rule", Clock), PanelSpec("late", "Late", Clock, Place.BOTTOM)]
    ACTIONS = [
        ActionSpec("leap", "&Leap", step({}), Menu.RUN, shortcut="Ctrl+G", enabled=lambda status: status.tick < 5),
        ActionSpec("late", "Late", lambda context: context.show_panel("late")),
    ]
    """
    one, other = install("one", source.format(3)), install("other", source.format(7), pace=45)
    app = launch(one())
    for _ in range(3):
        app.settle().key("Ctrl+G")
    assert (app.panel("Rule").text.text(), app.action("Leap").isEnabled()) == ("tick 6", False)
    app.open(other()).key("Ctrl+G")
    assert (app.panel("Rule").text.text(), app.window.toolbar.speed.currentText()) == ("tick 7", "45 ticks/s")
    assert {panel_id for panel_id in in_view(app) if "/" in panel_id} == {"other/clock"}
    app.press("Late")
    assert "other/late" in in_view(app)
    app.open(garden()).key("Ctrl+G")
    assert (app.run.tick, [panel_id for panel_id in in_view(app) if "/" in panel_id], app.message) == (0, [], "")


def test_whatever_cannot_be_added_is_named_at_launch_and_the_rest_is_there(launch, install):
    install("unread", "import no_such_module")
    install("twice", 'PANELS = [PanelSpec("a", "A", Clock)] * 2')
    install("misspelt", "PANEL = []")
    partly = install(
        "partly",
        """
        class Bad(Clock):
            def __init__(self, context):
                super().__init__(context)
                1 / 0

            def build(self):
                raise AssertionError("it was never made")

        PANELS = [PanelSpec("bad", "Bad", Bad), PanelSpec("clock", "Clock", Clock)]
        ACTIONS = [
            ActionSpec("greedy", "Greedy", step(1), shortcut="Ctrl+S"),
            ActionSpec("garbled", "Garbled", step(1), shortcut="Crtl+G"),
            ActionSpec("leap", "Leap", step(4)),
        ]
        """,
    )
    app = launch(partly())
    for name, cause in [
        ("'unread'", "no_such_module"),
        ("'twice'", "two have the id 'a'"),
        ("'misspelt'", "neither PANELS nor ACTIONS"),
        ("panel 'Bad'", "ZeroDivisionError"),
        ("action 'greedy'", "Ctrl+S belongs to the action Save"),
        ("action 'garbled'", "is not a shortcut"),
    ]:
        assert any(name in line and cause in line for line in app.message.splitlines()), (name, app.message)
    app.press("Leap")
    assert app.panel("Clock").text.text() == "tick 4"


@pytest.mark.parametrize("method", ["build", "rebuild", "reading", "present"])
def test_a_panel_that_fails_is_named_and_put_away(launch, install, caplog, method):
    world = install(
        "faulty",
        f"""
        class Faulty(Clock):
            def {method}(self, *arguments):
                raise KeyError("gone")

        PANELS = [PanelSpec("faulty", "Broken", Faulty, Place.LOWER_LEFT), PanelSpec("clock", "Clock", Clock)]
        """,
    )
    app = launch(world())
    assert app.message == "The Broken panel of Faulty failed, and was put away: KeyError: 'gone'"
    app.open(world()).press("Step")
    assert (app.panel("Clock").text.text(), "faulty/faulty" in in_view(app), len(caplog.records)) == (
        "tick 1",
        False,
        1,
    )
    caplog.clear()


def test_a_reading_that_fails_is_reported_once_and_tried_again(launch, install):
    world = install(
        "faulty",
        """
        class Late(Clock):
            def reading(self):
                return lambda open_run: open_run.run.tick if open_run.run.tick > 1 else open_run.run.channel("none")

        PANELS = [PanelSpec("late", "Late", Late)]
        """,
    )
    app = launch(world())
    assert app.message.startswith("The Late panel of Faulty could not read the world: unknown channel")
    app.window.banner.hide()
    app.press("Step")
    assert app.message == ""
    app.press("Step")
    assert app.panel("Late").text.text() == "tick 2"


def test_an_action_that_fails_is_named_and_the_others_stay_up_to_date(launch, install, caplog):
    world = install(
        "faulty",
        """
        ACTIONS = [
            ActionSpec("unsure", "Unsure", step(1), enabled=lambda status: status.no_such_thing),
            ActionSpec("crash", "&Crash…", lambda context: 1 / 0),
            ActionSpec("lost", "Lost", lambda context: context.show_panel("inspecter")),
        ]
        """,
    )
    app = launch(world())
    assert app.message.startswith("The action Unsure of Faulty failed, and was withdrawn: AttributeError")
    app.press("Crash")
    assert app.message.startswith("The action Crash of Faulty failed: ZeroDivisionError")
    app.press("Lost")
    assert "did you mean inspector" in app.message
    assert len(caplog.records) == 2
    caplog.clear()


def test_a_model_with_no_cells_and_no_edits_has_the_rest_of_the_window(launch, install):
    app = launch(install("bare", "PANELS = []", edits=type(registry.MODELS["pair-rules"].edits)())())
    assert app.window.docks.offered == {
        "overview",
        "inspector",
        "parameters",
        "time-series",
        "chronicle",
        "pause-on",
        "notes",
        "film",
        "console",
        "sweep",
    }
    click(app.view, app.at(3, 3), times=2)
    for panel_id in app.window.docks.offered - {"sweep", "console"}:
        assert app.panel(panel_id).isVisible()
    app.press("Step")
    assert (app.run.tick, app.message, list(app.panel("Pause on").boxes)) == (1, "", ["crossing"])
    assert [name for name in ("select-all", "brush-tool", "export-cells") if app.action(name).isEnabled()] == []


def test_a_layout_outlasts_a_plug_in_that_comes_goes_and_comes_back(launch, install, monkeypatch):
    first = launch(garden()).window
    first.addDockWidget(BOTTOM, first.docks.docks["scatter"])
    first.leave()

    world = install("visitor", 'PANELS = [PanelSpec("clock", "Clock", Clock, Place.LOWER_LEFT)]')
    app = launch(garden())
    window, docks = app.window, app.window.docks.docks
    assert (window.dockWidgetArea(docks["scatter"]), docks["visitor/clock"].isHidden()) == (BOTTOM, True)
    assert "visitor/clock" in in_view(app.open(world()))
    assert window.dockWidgetArea(docks["visitor/clock"]) == Qt.DockWidgetArea.LeftDockWidgetArea
    app.open(garden()).window.leave()

    with monkeypatch.context() as without:
        without.delitem(registry._models.found(), "visitor")
        window = launch(garden()).window
        assert window.dockWidgetArea(window.docks.docks["scatter"]) == BOTTOM
        window.leave()
    assert "visitor/clock" in in_view(launch(world()))


def test_a_layout_that_version_0_2_stored_is_restored(launch):
    """It had Scatter along the bottom, Reactions tabbed with Brush, and Experiment and Parameters closed."""
    shutil.copy(RELEASED / "settings.json", user_folder())
    assert "Rule" in json.loads((RELEASED / "settings.json").read_text())["docks put away"]
    app = launch(workbench.new(model="atoms"))
    window, docks = app.window, app.window.docks.docks
    assert window.dockWidgetArea(docks["scatter"]) == BOTTOM
    assert docks["brush"] in window.tabifiedDockWidgets(docks["atoms/reactions"])
    assert [docks[one].isHidden() for one in ("atoms/reactions", "atoms/experiment", "parameters")] == [
        False,
        True,
        True,
    ]
    assert "pair-rules/rule" in in_view(app.open(workbench.new(model="pair-rules")))
