import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from support.driver import choose, click, drag, hover, pause, scroll, type_into, wait_until
from support.worlds import garden, lineage_colour
from workbench.ui.view.colours import colour_table


def test_cells_are_coloured_by_lineage_over_the_channel(app):
    assert app.window.windowTitle() == "Microcosm Workbench"
    assert (app.colour_at(5, 5), app.colour_at(10, 20)) == (lineage_colour(1), lineage_colour(2))
    assert app.colour_at(30, 10) == tuple(colour_table(app.run.channels[0], for_cells=False)[128])


def test_every_channel_is_drawn_on_its_legends_scale(launch):
    run = garden().step(100)
    run.edit("add_molecules", {"x": 30, "y": 9}, formula="AB", bond_multiplier=2)
    run.edit("set_flow", {"x": 30, "y": 12}, rate=0.125)
    run.edit("hold_enval", {"x": 30, "y": 14}, value=0.25, rate=0.125)
    run.edit("build_wall", {"x": 30, "y": 16})
    app = launch(run)
    legend = app.window.legend
    choose(legend.cells.chooser, "Hidden")
    for channel in run.channels:
        choose(legend.tiles.chooser, channel.label)
        values, picture = app.run.channel(channel.name), app.picture()
        low, high = (float(end.text()) for end in legend.tiles.ends)
        assert low <= values.min() < values.max() <= high
        assert (low == -high) == (channel.scale == "diverging")
        table = colour_table(channel, for_cells=False)
        for y, x in np.argwhere(run.channel("wall") == 0):
            across, down = app.at(x, y)
            expected = table[round((values[y, x] - low) / (high - low) * 255)]
            assert np.abs(picture[int(down), int(across)] - expected).max() <= 2


def test_cells_can_be_coloured_by_every_trait(app):
    legend = app.window.legend
    for trait in app.run.traits[1:]:
        choose(legend.cells.chooser, trait.label)
        value = app.run.trait_map(trait.name)[20, 10]
        low, high = (float(end.text()) for end in legend.cells.ends)
        expected = colour_table(trait, for_cells=True)[round((value - low) / (high - low) * 255)]
        assert np.abs(np.array(app.colour_at(10, 20)) - expected).max() <= 3, trait.name


def test_a_range_can_be_fixed_and_a_faulty_one_is_refused(app):
    legend, table = app.window.legend, colour_table(app.run.channels[0], for_cells=False)
    type_into(legend.tiles.ends[0], "0")
    assert (app.colour_at(30, 10), legend.tiles.auto.isChecked()) == (tuple(table[0]), False)
    type_into(legend.tiles.ends[1], "-3")
    assert "left end" in legend.problem.text()
    click(legend.tiles.auto)
    assert (app.colour_at(30, 10), legend.problem.isVisible()) == (tuple(table[128]), False)


def test_zoom_keeps_the_tile_under_the_cursor_and_fit_undoes_it(app):
    pixel, whole = app.at(10, 20), app.picture()
    scroll(app.view, pixel, 30)
    assert app.view.camera.scale > 100
    assert app.view.camera.site_at(pixel) == 20 * 40 + 10
    app.press("detail")
    assert (app.picture() == lineage_colour(2)).all(axis=2).sum() > 10_000
    app.press("detail")
    app.press("Fit")
    assert (app.picture() == whole).all()


@pytest.mark.parametrize(("tool", "button"), [("v", Qt.MouseButton.LeftButton), ("b", Qt.MouseButton.RightButton)])
def test_panning_crosses_the_seams(app, tool, button):
    app.key(tool)
    beyond_the_seams = app.at(35, 25)
    drag(app.view, app.at(20, 15), app.at(15, 10), app.at(10, 5), button=button)
    assert app.at(5, 5) == pytest.approx(beyond_the_seams, abs=1.5)
    assert (app.colour_at(5, 5), app.run.log) == (lineage_colour(1), ())


def test_hovering_reads_out_the_tile(app):
    hover(app.view, app.at(15, 20))
    assert app.window.status_line.pointer.text() == "x 15, y 20  ·  Enval 0  ·  Lineage 3"


def test_full_screen_shows_the_world_alone_and_gives_the_docks_back(app):
    docks = app.window.docks.docks
    docks["scatter"].close()
    app.key("F11")
    assert not any(dock.isVisible() for dock in docks.values())
    assert app.colour_at(5, 5) == lineage_colour(1)
    app.key("Esc")
    assert (app.window.isFullScreen(), docks["overview"].isVisible(), docks["scatter"].isVisible()) == (
        False,
        True,
        False,
    )


def test_play_pause_step_and_speed(app):
    before = app.picture()
    app.press("Step")
    assert app.run.tick == 1
    choose(app.window.toolbar.speed, "Flat out")
    app.press("play")
    wait_until(lambda: app.session.status.tick > 300)
    app.key("Space")
    stopped = app.run.tick
    pause(0.1)
    assert (app.run.tick, app.window.status_line.clock.text()) == (stopped, f"Tick {stopped:,}")
    assert (app.picture() != before).any()
    assert app.run.digest() == garden().step(stopped).digest()


def test_a_set_speed_is_not_exceeded(app):
    choose(app.window.toolbar.speed, "1 tick/s")
    began = time.monotonic()
    app.press("play")
    pause(0.5)
    app.press("play")
    assert 1 <= app.run.tick <= time.monotonic() - began + 2


def test_reset_and_seed(app):
    app.press("Step")
    app.settle().press("Reset")
    assert app.run.digest() == garden().digest()
    type_into(app.window.toolbar.seed, "<b>another</b>")
    assert app.run.digest() == garden(seed="<b>another</b>").digest()
    type_into(app.window.toolbar.seed, "")
    assert "A seed is" in app.message
