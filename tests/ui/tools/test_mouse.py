import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.driver import LEFT, SHIFT, choose, click, drag, drop, file_named, hover, type_into, wait_until
from support.worlds import SQUARE, garden, lineage_colour, sites


def test_click_and_shift_click(app):
    click(app.view, app.at(10, 20))
    assert app.selected == sites((10, 20))
    click(app.view, app.at(15, 20), SHIFT)
    assert app.selected == sites((10, 20), (15, 20))
    assert app.colour_at(15, 20) == lineage_colour(3)
    assert sum(app.colour_at(20, 20)) < sum(lineage_colour(4)) / 2, "the other cells are dimmed"
    click(app.view, app.at(10, 20), SHIFT)
    assert app.selected == sites((15, 20))
    click(app.view, app.at(30, 10))
    assert app.selected == []


def test_a_double_click_selects_the_lineage_with_cells_yet_to_be_born(app):
    click(app.view, app.at(10, 20), times=2)
    app.ask(lambda open_run: open_run.run.edit("patch_genome", patch={"genome": {"repro_threshold": 0.5}}))
    app.press("Step")
    cells = app.run.cells()
    assert app.selected == cells["tile"][cells["lineage"] == 2].tolist()
    assert len(app.selected) == 2


def test_box_select_also_across_a_seam(app):
    app.press("Box Select")
    drag(app.view, app.at(22, 22), app.at(12, 18))
    assert app.selected == sites((15, 20), (20, 20))
    app.view.set_camera(app.view.camera.panned((20 * app.view.camera.scale, 0)))
    drag(app.view, app.at(38, 2), app.at(12, 12), keys=SHIFT)
    assert app.selected == sorted(SQUARE + sites((15, 20), (20, 20)))
    app.key("Esc")
    assert app.selected == []


def test_lasso_select_follows_a_bent_outline(app):
    app.press("Lasso Select")
    corners = [(8, 17), (13, 17), (13, 22), (17, 22), (17, 17), (22, 17), (22, 25), (8, 25)]
    drag(app.view, *(app.at(*corner) for corner in corners))
    assert app.selected == sites((10, 20), (20, 20))


def brush(app, kind, size=1, shape="round", **arguments):
    panel = app.panel("Brush")
    choose(panel.kinds, kind)
    type_into(panel.brush_size, str(size))
    choose(panel.brush_shape, shape)
    for name, text in arguments.items():
        type_into(panel.forms[panel.kinds.currentData()].inputs[name].line, text)
    return panel


@pytest.mark.parametrize(
    ("size", "shape", "tiles"), [(1, "round", 1), (2, "round", 4), (3, "round", 5), (5, "round", 21), (5, "square", 25)]
)
def test_a_brush_edits_exactly_what_its_preview_shows(app, size, shape, tiles):
    brush(app, "Set enval", size, shape, value="0.25")
    plain = app.picture()
    hover(app.view, app.at(0, 14))
    lit = (app.picture() != plain).any(axis=2)
    previewed = np.array([[lit[int(app.at(x, y)[1]), int(app.at(x, y)[0])] for x in range(40)] for y in range(30)])
    click(app.view, app.at(0, 14))
    assert ((app.run.channel("enval") == 0.25) == previewed).all()
    assert previewed.sum() == tiles


def test_a_fast_stroke_has_no_gaps_and_touches_each_tile_once(app):
    brush(app, "Add enval", amount="-0.5")
    drag(app.view, app.at(1, 1), app.at(38, 28), app.at(1, 1))
    enval = app.run.channel("enval")
    assert set(enval.ravel()) == {0, -0.5}
    assert enval[:, 1:39].any(axis=0).all()
    assert enval[1:29].any(axis=1).all()
    assert len(app.run.log) == 1


def test_escape_gives_up_a_stroke(app):
    brush(app, "Kill", 20)
    drag(app.view, app.at(5, 5), app.at(8, 8), release=False)
    app.key("Esc")
    QTest.mouseRelease(app.view.windowHandle(), LEFT)
    assert app.run.log == ()


def test_the_molecule_brushes(app):
    atoms = app.run.statistics()["atoms"]
    brush(app, "Add molecules", formula="D2E", count="3")
    click(app.view, app.at(30, 10))
    assert app.run.statistics()["atoms"] == atoms + 9
    brush(app, "Clear molecules")
    click(app.view, app.at(30, 10))
    assert app.run.channel("mass")[10, 30] == 0
    app.run.check_invariants()


def test_the_founder_specimen_and_kill_brushes(app):
    brush(app, "Place founders")
    drag(app.view, app.at(30, 10), app.at(32, 10))
    shelf = app.panel("Specimens").shelf
    click(shelf.viewport(), shelf.visualItemRect(shelf.item(2)).center())
    brush(app, "Place specimen")
    drag(app.view, app.at(30, 12), app.at(32, 12))
    assert app.run.trait_map("lineage")[[10, 12], 30:33].tolist() == [[6, 7, 8], [9, 9, 9]]
    assert (app.run.trait_map("attack")[12, 30], app.colour_at(30, 10)) == (180, lineage_colour(6))
    brush(app, "Kill", 8, "square")
    click(app.view, app.at(31, 11))
    assert app.run.statistics()["population"] == 20


def test_a_patch_from_a_file_applies_once_per_cell_per_stroke_and_can_be_written(app, tmp_path):
    patch = {
        "schema": "microcosm.genome_patch.v1",
        "genome": {},
        "enzymes": [{"op": "append", "enzyme": {"enzyme_type": "attackase"}}],
    }
    (tmp_path / "in.json").write_text(json.dumps(patch), "utf-8-sig")
    editor = brush(app, "Patch genome", 3).forms["patch_genome"].inputs["patch"]
    app.will_answer(file_named(tmp_path / "in.json"), file_named(tmp_path / "out"))
    click(editor.open)
    click(editor.save)
    drag(app.settle().view, app.at(9, 20), app.at(16, 20), app.at(9, 20))
    assert app.run.trait_map("attack")[20, 10:21:5].tolist() == [100, 100, 0]
    assert json.loads((tmp_path / "out.json").read_text()) == patch


def test_a_faulty_argument_is_refused_at_its_field_and_paints_nothing(app):
    field = brush(app, "Add enval", amount="lots").forms["add_enval"].inputs["amount"]
    assert (field.problem.isVisible(), "a number from -64 to 64" in field.problem.text()) == (True, True)
    click(app.view, app.at(3, 3))
    assert (app.run.log, "'lots'" in app.message) == ((), True)


def test_an_edit_can_be_applied_to_the_selection_or_the_whole_world(app):
    panel = brush(app, "Kill")
    click(panel.to_selection)
    assert "No living cell is selected" in app.message
    app.key("v")
    click(app.view, app.at(5, 5), times=2)
    click(app.panel("Brush").to_selection)
    assert app.run.statistics()["population"] == 4
    click(panel.to_world)
    assert app.run.statistics()["population"] == 0


def test_a_stroke_on_a_running_world_undoes_to_its_tick_and_redoes_to_the_tick_left(app):
    brush(app, "Add enval", 9)
    app.press("play")
    wait_until(lambda: app.session.status.tick > 5)
    drag(app.view, app.at(5, 5), app.at(20, 20))
    wait_until(lambda: app.session.status.log and app.session.status.tick > app.session.status.log[0].tick + 10)
    app.press("play")
    edited_at, left, picture = app.run.log[0].tick, app.run.digest(), app.picture()
    app.key("Ctrl+Z")
    assert app.run.digest() == garden().step(edited_at).digest()
    app.key("Ctrl+Shift+Z")
    assert (app.run.digest(), (app.picture() == picture).all()) == (left, True)


def test_a_kept_specimen_can_be_dragged_into_another_world(app, launch):
    click(app.view, app.at(15, 20))
    original = app.ask(lambda open_run: open_run.run.engine.describe(0, 20 * 40 + 15).specimen)
    click(app.panel("Specimens").keep)
    app.settle()
    other = launch(garden(seed="other", width=50))
    shelf = other.panel("Specimens").shelf
    shelf.setCurrentItem(*shelf.findItems("Lineage 3, tick 0", Qt.MatchFlag.MatchExactly))
    data = shelf.mimeData([shelf.currentItem()])
    drop(other.view, data, other.at(45, 3))
    assert other.run.engine.describe(0, 3 * 50 + 45).specimen == original
    drop(other.view, data, other.at(45, 3))
    assert "already has a cell" in other.message
