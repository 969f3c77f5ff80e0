"""What the window shows at each level of detail, its key, and the camera that follows."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from support.driver import choose, click, drag, hover, pixels_of, scroll, wait_until
from support.worlds import busy, garden, lineage_colour
from workbench.ui.session.selection import CLADE
from workbench.ui.tools import painter
from workbench.ui.view.colours import rgb_of

import workbench
from workbench.models.microcosm.looks import ELEMENT_COLOURS, ENZYME_COLOURS
from workbench.sdk.declarations import Layer

PLAIN = {"enzymes": [{"enzyme_type": "anabolase"}]}


def look(app, scale, centre):
    camera = app.view.camera
    app.view.set_camera(replace(camera, zoom=camera.zoom * scale / camera.scale, centre=centre))
    return app.picture()


def pixels_like(picture, colour):
    return int((np.abs(picture - rgb_of(colour)).max(axis=2) < 14).sum())


def key_lines(app):
    return app.settle().view.key.listing.accessibleDescription().splitlines()


def test_a_colony_has_an_outline_on_ground_of_its_own_hue_and_is_brighter_where_it_has_energy(launch):
    run = workbench.new(width=240, height=180, initial_cells=0)
    run.edit("set_enval", value=1)
    run.edit("place_specimen", {"x": 100, "y": 70, "width": 40, "height": 40}, specimen=PLAIN | {"energy": 1})
    run.edit("kill", {"x": 120, "y": 80, "width": 10, "height": 10})
    run.edit("place_specimen", {"x": 120, "y": 80, "width": 10, "height": 10}, specimen=PLAIN | {"energy": 9})
    run.edit("build_wall", {"x": 20, "y": 20, "width": 5, "height": 5})
    app = launch(run)
    app.press("marks")
    choose(app.window.legend.cells.chooser, "Generation")
    ground, outline, poor, rich = (sum(app.colour_at(*tile)) for tile in ((60, 100), (99, 100), (110, 100), (125, 85)))
    assert outline < ground / 2
    assert rich > 1.3 * poor
    for channel in ("Enval", "Element A"):
        choose(app.window.legend.tiles.chooser, channel)
        assert app.colour_at(22, 22) == pytest.approx(rgb_of("#7d828c"), abs=1), "walls always show"


def test_more_is_seen_at_each_level_the_key_says_what_and_detail_can_be_turned_off(launch):
    run = garden()
    run.edit("add_molecules", {"x": 4, "y": 6}, formula="F3", count=3)
    app = launch(run)
    app.key("k")
    seen, listed = [], []
    for scale in (22, 33, 120):
        picture = look(app, scale, (5, 6))
        seen.append(
            [pixels_like(picture, colour) > 0 for colour in (ENZYME_COLOURS["anabolase"], ELEMENT_COLOURS["F"])]
        )
        listed.append([line in key_lines(app) for line in ("Anabolase: joins molecules", "F")])
    assert seen == listed == [[False, False], [True, False], [True, True]]
    click(app.view.key.detail)
    picture = app.picture()
    assert (pixels_like(picture, ENZYME_COLOURS["anabolase"]), app.action("detail").isChecked()) == (0, False)
    across, down = map(int, app.at(5, 6))
    assert (picture[down, across - 50 : across + 50] == lineage_colour(1)).all()
    assert "Size: energy" not in key_lines(app)


def test_marks_are_drawn_alike_after_a_rewind_and_can_be_turned_off(launch):
    app = launch(busy().step(50))
    straight = app.picture()
    app.ask(lambda open_run: open_run.advance(100))
    app.session.seek(50)
    assert (app.picture() == straight).all()
    assert pixels_like(straight, "#b9bec7") > 100
    app.press("marks")
    assert pixels_like(app.picture(), "#b9bec7") < pixels_like(straight, "#b9bec7") / 3


def test_a_large_world_is_drawn_from_patches_as_it_would_be_whole(launch):
    run = workbench.new(model="pair-rules", width=1080, height=1440).step(1)
    app, types = launch(run), run.channel("type")
    colours = np.array([rgb_of(colour) for colour in run.channels[0].colours])
    assert app.view.frame.patch.stride > 1
    picture = look(app, 8, (3, 1436))
    assert app.view.frame.tiles.values.size < types.size / 50
    for y, x in np.ndindex(40, 40):
        across, down = app.at(x - 20, y - 20)
        assert (picture[int(down), int(across)] == colours[int(types[y - 20, x - 20])]).all()
    hover(app.view, app.at(1079, 2))
    assert app.window.status_line.pointer.text().startswith("x 1079, y 2  ·  Type")


def test_a_picture_that_is_drawn_in_bands_is_whole(app, monkeypatch):
    monkeypatch.setattr(painter, "_LONGEST_AT_ONCE", 0)
    monkeypatch.setattr(painter, "_SECONDS_PER_BAND", 1e-6)
    at_once, camera = look(app, 30, (6, 6)), app.view.camera
    app.view.fit()
    assert (app.picture() != at_once).any()
    app.view.set_camera(camera)
    wait_until(lambda: (pixels_of(app.window.screen().grabWindow(app.view.winId()).toImage()) == at_once).all())


def test_the_camera_follows_descendants_or_a_clade_until_it_is_panned(launch):
    run = workbench.new(width=120, height=90, initial_cells=0, base_enval=0.05)
    specimen = PLAIN | {"energy": 2000, "genome": {"repro_threshold": 1, "mutation_rate": 0}}
    run.edit("place_specimen", [80 * 120 + 2, 20 * 120 + 60], specimen=specimen)
    app = launch(run)
    app.press("follow")
    assert "Select some cells" in app.message
    click(app.view, app.at(2, 80))
    app.press("follow-descendants")
    close = app.settle().view.camera
    assert close.centre == pytest.approx((2.5, 80.5))
    app.ask(lambda open_run: open_run.advance(400))
    camera, selected = app.settle().view.camera, app.selected
    assert 100 < len(selected) < app.run.statistics()["population"]
    assert 1 < camera.zoom < close.zoom
    pixels = np.array([app.at(site % 120, site // 120) for site in selected])
    assert ((pixels > 0) & (pixels < camera.view)).all()
    scroll(app.view, (5, 5), 2)
    assert (app.settle().view.camera.centre, app.view.camera.zoom > camera.zoom) == (camera.centre, True)
    drag(app.view, (200, 200), (260, 200))
    assert not app.action("follow").isChecked()

    app.ask(lambda open_run: open_run.run.edit("kill", selected))
    app.ask(lambda open_run: open_run.selection.select_kin((CLADE, 1)))
    app.press("follow")
    assert app.settle().view.camera.centre == pytest.approx((60.5, 20.5), abs=4)


def test_an_auto_range_holds_while_the_world_runs_and_is_fitted_at_rest(app):
    def shown_after(value):
        tick = app.session.status.tick
        app.session.do(lambda open_run: open_run.run.edit("set_enval", value=value))
        wait_until(lambda: abs(np.median(app.view.frame.tiles.values) - value) < 0.05 and app.view.frame.tick > tick)
        return app.view.frame.tiles.range[1]

    app.press("play")
    assert [shown_after(value) for value in (1.9, 0.7)] == [2, 2]
    app.press("play")
    wait_until(lambda: app.view.frame.tiles.range[1] == 1)


@dataclass(frozen=True)
class Column:
    layer = Layer("column", "Column", "Its x.")

    def values(self, run, patch):
        tiles = run.cell_columns([])["tile"]
        return patch.of_cells(tiles, tiles % 40)


def test_a_colouring_that_is_not_the_models_is_listed_and_goes_with_its_world(app):
    legend = app.window.legend
    app.view.colour_cells(Column())
    hover(app.settle().view, app.at(15, 20))
    assert (legend.cells.chooser.currentText(), app.window.status_line.pointer.text()[-9:]) == ("Column", "Column 15")
    choose(legend.tiles.chooser, "Molecular mass")
    assert app.settle().view.frame.cells.layer.label == "Column"
    assert app.open(garden()).view.frame.cells.layer.label == legend.cells.chooser.currentText() == "Lineage"
