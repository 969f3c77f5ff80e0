"""What a newcomer sees, the room that the world gets, and the Chronicle."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from support.driver import click, clipped_labels, file_named, pause, type_into, wait_until
from support.lively import lively
from support.worlds import SQUARE, garden, read_csv, sites

import workbench
from workbench.folders import user_folder
from workbench.models.registry import BUILT_IN


def in_front(app):
    pause(0.05)
    return {name for name, dock in app.settle().window.docks.docks.items() if not dock.visibleRegion().isEmpty()}


def test_the_world_itself_covers_over_half_of_a_small_window(app):
    camera = app.view.camera
    assert app.window.welcome.isVisible()
    assert camera.extent[0] * camera.extent[1] * camera.scale**2 > 1366 * 768 / 2
    assert in_front(app) == {"overview", "time-series"}


def test_every_model_is_introduced_with_figures_and_keeps_half_of_the_window(app):
    overview = app.panels["Overview"]
    for name, model in BUILT_IN.items():
        app.open(workbench.new(lively(name)).step(3))
        assert "overview" in in_front(app)
        assert app.view.width() * app.view.height() > 1366 * 768 / 2, name
        assert overview.introduction.text() == model.introduction != ""
        assert 2 <= len(overview.figures) <= 7
        assert all(figure.text() for figure in overview.figures.values())
        assert clipped_labels(app.window) == []


def test_the_figures_are_the_worlds_and_a_click_brings_the_inspector(app):
    figures = {headline.label: figure.text() for headline, figure in app.panels["Overview"].figures.items()}
    assert (figures["living cells"], figures["in the largest lineage"]) == ("20", "80%")
    click(app.view, app.at(5, 5))
    assert "inspector" in in_front(app.settle())
    app.panel("Overview")
    app.press("Step")
    assert "overview" in in_front(app)


def test_a_figure_of_one_has_its_words_in_the_singular(app):
    app.open(workbench.new(width=16, height=16, initial_cells=1))
    assert {"living cell", "lineage left"} < {caption.text() for caption in app.panels["Overview"].captions.values()}


def test_the_brush_comes_with_its_tool_and_does_not_move_the_world(app):
    size = app.view.size()
    app.key("B")
    assert ("brush" in in_front(app), app.view.size()) == (True, size)
    app.key("V")
    assert "inspector" in in_front(app)


def test_a_dock_has_a_title_only_when_no_tab_names_it(app):
    layout = app.window.docks

    def titled():
        return {name for name in in_front(app) if layout.titles[name].shows_title}

    assert titled() == set()
    layout.docks["histogram"].setFloating(True)
    layout.bring_forward("sweep")
    assert titled() == {"histogram", "sweep"}
    layout.bring_forward("assay")
    assert titled() == {"histogram"}


def test_a_layout_that_version_0_3_stored_stays_as_it_was_and_gains_the_new_panels(launch):
    shutil.copy(Path(__file__).parents[2] / "released" / "0.3.0" / "settings.json", user_folder())
    app = launch(garden())
    window, docks = app.window, app.window.docks.docks
    assert in_front(app) == {"brush", "specimens", "lineages", "histogram", "scatter"}
    assert window.dockWidgetArea(docks["brush"]) == Qt.DockWidgetArea.LeftDockWidgetArea
    assert docks["overview"] in window.tabifiedDockWidgets(docks["inspector"])
    assert docks["chronicle"] in window.tabifiedDockWidgets(docks["histogram"])
    assert (docks["tree"].isHidden(), docks["console"].isHidden()) == (True, True)


class TestChronicle:
    @pytest.fixture
    def app(self, launch):
        run = garden(width=80, height=60).step(10)
        run.edit("kill", {"x": 15, "y": 20})
        return launch(run.step(90))

    def go_to(self, app, kind):
        panel = app.panel("Chronicle")
        item = panel.list.topLevelItem([event.kind for event in panel.listed].index(kind))
        click(panel.list.viewport(), panel.list.visualItemRect(item).center())
        return app.settle()

    def test_a_click_goes_to_the_time_and_the_place_and_the_future_stays_listed(self, app):
        whole = workbench.chronicle(app.run)
        self.go_to(app, "extinction")
        camera = app.view.camera
        assert (app.run.tick, camera.centre, camera.zoom > 2) == (25, (15.5, 20.5), True)
        self.go_to(app, "start")
        assert (app.run.tick, app.view.camera.zoom, app.panels["Chronicle"].listed) == (0, 1, whole)

    def test_it_follows_an_undo_and_exports_what_it_lists(self, app, tmp_path):
        panel = app.panel("Chronicle")
        click(panel.edits)
        app.will_answer(file_named(tmp_path / "a.csv"))
        click(panel.export)
        app.settle()
        assert [(row["tick"], row["kind"]) for row in read_csv(tmp_path / "a.csv")] == [
            ("0", "start"),
            ("25", "extinction"),
        ]
        app.press("undo")
        assert app.settle().panels["Chronicle"].list.topLevelItemCount() == 1

    def test_a_sweep_selects_its_lineage_even_in_a_run_that_kept_no_samples(self, launch):
        run = workbench.new(garden().history.scenario, sample_every=0).step(5)
        run.edit("kill", sites((10, 20), (15, 20), (20, 20)))
        assert self.go_to(launch(run.step(95)), "sweep").selected == SQUARE


class TestTypingAFutureTick:
    def test_it_runs_there_exactly_from_the_past_too(self, app):
        for tick in (137, 20, 234):
            type_into(app.window.timeline.tick, str(tick))
            wait_until(lambda tick=tick: app.session.status.tick == tick and not app.session.playing)
        assert app.run.digest() == garden().step(234).digest()
        assert app.window.timeline.end.text() == "of 234"

    def test_a_pause_gives_the_goal_up(self, app):
        type_into(app.window.timeline.tick, "2000000000")
        wait_until(lambda: app.window.timeline.end.text() == "running to 2,000,000,000")
        app.key("Space")
        assert app.run.tick < 2_000_000_000
        assert (app.session.worker.goal, app.window.timeline.end.text()[:2]) == (None, "of")
