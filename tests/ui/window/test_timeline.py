import numpy as np
import pytest
from support.driver import button_named, choose, choose_named, click, drag, pause, pixels_of, type_into, wait_until
from support.scene import Scene
from support.worlds import garden, lineage_colour
from workbench.ui.view.colours import colour_table

import workbench


@pytest.fixture
def app(launch):
    return launch(garden().step(400))


def on_track(app, tick):
    return app.window.timeline.track.x_of(tick), 12


def test_dragging_typing_and_stepping_back_reach_any_tick_exactly(app):
    timeline = app.window.timeline
    drag(timeline.track, *(on_track(app, tick) for tick in (390, 20, 250, 100)))
    assert app.run.tick == pytest.approx(100, abs=1)
    type_into(timeline.tick, "37")
    app.settle().press("Step Back")
    assert (app.run.digest(), app.session.status.end, app.view.frame.tick) == (garden().step(36).digest(), 400, 36)
    type_into(timeline.tick, "-1")
    assert "from 0 to" in timeline.problem.text()


def test_edits_and_bookmarks_are_marked_and_a_click_snaps_to_them(app, tmp_path):
    def name_it(dialog):
        dialog.setTextValue("<boom>")
        dialog.accept()

    app.ask(lambda open_run: (open_run.run.edit("kill"), open_run.advance(3600), open_run.run.seek(1234)))
    app.will_answer(name_it)
    app.key("Ctrl+B")
    track = app.settle().window.timeline.track
    for tick, colour in ((400, (0xD5, 0x5E, 0)), (1234, (0, 0x9E, 0x73))):
        assert np.nonzero((pixels_of(track.grab().toImage()) == colour).all(axis=2))[1].mean() == pytest.approx(
            track.x_of(tick), abs=2
        )
        click(track, (track.x_of(tick) + 2, 12))
        assert app.run.tick == tick
    app.run.save(tmp_path / "a.microcosm")
    assert workbench.load(tmp_path / "a.microcosm").history.branch.bookmarks == {1234: "<boom>"}


def test_editing_in_the_past_starts_a_branch_and_the_old_future_is_kept(app):
    old, bar = app.run.digest(), app.window.branch_bar
    type_into(app.window.timeline.tick, "100")
    app.key("b")
    click(app.settle().view, app.at(20, 10))
    assert (app.run.history.branch.end, bar.present.currentText()) == (100, "Branch 2")
    choose(bar.present, "Branch 1")
    type_into(app.settle().window.timeline.tick, "400")
    assert app.run.digest() == old
    choose(bar.compared, "Branch 2")
    app.settle().will_answer(button_named("Yes"))
    click(bar.delete)
    assert (len(app.run.history.branches), len(app.view.frames), bar.isVisible()) == (1, 1, False)


def test_fork_and_compare(app):
    app.press("Fork and Compare")
    app.ask(
        lambda open_run: (
            open_run.run.edit("kill", {"x": 5, "y": 5}),
            open_run.run.edit("add_enval", {"x": 30, "y": 5}, amount=-1),
        )
    )
    drag(app.view, app.at(20, 15), app.at(25, 17), app.at(30, 19))
    assert (app.colour_at(5, 5, pane=1), app.colour_at(5, 5) != lineage_colour(1)) == (lineage_colour(1), True)
    assert app.colour_at(8, 8) == app.colour_at(8, 8, pane=1) == lineage_colour(1)

    click(app.window.branch_bar.difference)
    table = colour_table(app.run.channels[0], for_cells=False)
    assert [app.colour_at(*tile) for tile in ((30, 5), (8, 8), (5, 5))] == [
        tuple(table[0]),
        tuple(table[128]),
        lineage_colour(1),
    ]

    app.ask(lambda open_run: open_run.advance(100))
    (plot,) = app.panels["Time series"].plots
    np.testing.assert_equal(plot.compared["population"].getData()[1], garden().step(500).series()["population"])
    np.testing.assert_equal(plot.curves["population"].getData()[1], app.run.series()["population"])


def play_until_paused(app, text):
    choose(app.window.toolbar.speed, "Flat out")
    (box,) = (box for box in app.panel("Pause on").boxes.values() if box.text() == text)
    click(box, (6, 8))
    app.settle().press("play")
    wait_until(lambda: not app.session.playing)
    assert f"Paused at tick {app.run.tick:,}" in app.message
    assert not box.isChecked()
    return app.run.tick


def test_pausing_when_a_statistic_crosses_a_value(launch):
    app = launch(garden())
    panel = app.panel("Pause on")
    choose_named(panel.statistic, "molecule_moves")
    type_into(panel.value.line, "1000")
    moves = workbench.new(app.run.history.scenario, sample_every=1).step(100).series()["molecule_moves"]
    assert play_until_paused(app, "Statistic reaches:") == np.argmax(moves >= 1000)


def test_pausing_at_the_first_attackase(launch):
    world = {"width": 40, "height": 30, "base_enval": 0.05, "mutation_rate": 0.3}
    first = np.argmax(workbench.new(**world, sample_every=1).step(600).series()["attackases"] > 0)
    assert play_until_paused(launch(workbench.new(**world)), "An attackase appears") == first > 0


@pytest.mark.parametrize(("box", "tick"), [("Inspected cell dies", 7), ("Its lineage dies out", 33)])
def test_pausing_at_a_death(launch, box, tick):
    scene = Scene(dt=1).cell(4, 4, decay_time=6.5).cell(1, 1, decay_time=32.5, lineage=1).cell(6, 6)
    app = launch(scene.start())
    click(app.view, app.at(4, 4))
    assert play_until_paused(app, box) == tick


def test_a_world_that_opens_behind_the_question_keeps_its_branches(app):
    app.press("Fork and Compare")
    other = garden().step(5)
    other.fork()

    def answer_late(box):
        shown = app.session.status.run_number
        app.session.open(lambda _: other)
        wait_until(lambda: app.session.worker.status.run_number != shown)
        pause(0.1)
        button_named("Yes")(box)

    app.settle().will_answer(answer_late)
    click(app.window.branch_bar.delete)
    assert (len(app.settle().session.status.branches), "so that was not done" in app.message) == (2, True)
