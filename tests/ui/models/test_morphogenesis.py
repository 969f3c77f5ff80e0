"""The hexagonal view and the genome's editors."""

import math
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QColorDialog
from support.driver import choose, click, drag, file_named, type_into

import workbench
from workbench.sdk.lattices import HEXAGONS


@pytest.fixture
def app(launch):
    return launch(workbench.new(model="morphogenesis", preset="healing", width=24, height=20))


def open_tab(app, title):
    panel = app.panel("Genome")
    click(panel.turners[title])
    return panel


def test_picking_and_drawing_agree_with_the_hexagons(app):
    app.run.edit("cut")
    app.run.edit("paint_cells", {"x": 7, "y": 5}, type=3)
    app.press("Step")
    picture, camera, (x, y) = app.picture(), app.view.camera, HEXAGONS.middle(7, 5)
    for angle in range(0, 360, 30):
        rim = 0.5 if angle % 60 else 1 / math.sqrt(3)
        for reach, inside in ((0.78, True), (1.12, False)):
            pixel = camera.to_pixel(
                (x + rim * reach * math.cos(math.radians(angle)), y + rim * reach * math.sin(math.radians(angle)))
            )
            assert (
                (camera.site_at(pixel) == 5 * 24 + 7) == inside == (picture[int(pixel[1]), int(pixel[0])].min() > 200)
            )
    assert app.at(7, 6)[1] < app.at(7, 5)[1] < app.at(6, 5)[1]
    click(app.view, app.at(7, 5))
    assert app.selected == [5 * 24 + 7]


def test_a_round_brush_and_a_box_cover_whole_hexagons(app):
    app.panel("Brush").brush_size.setValue(3)
    app.key("M")
    (left, top), (right, bottom) = app.at(12, 11), app.at(13, 9)
    drag(app.view, (left - 3, top - 3), (right + 3, bottom + 3))
    assert app.selected == [9 * 24 + 13, 10 * 24 + 12, 10 * 24 + 13, 11 * 24 + 12]
    app.key("B")
    click(app.view, app.at(12, 10))
    assert (app.run.statistics()["population"], len(app.run.log[0].edit.sites)) == (0, 7)


@pytest.mark.parametrize(
    ("colouring", "colour"),
    [
        ("three morphogens", (255, 0, 0)),
        ("one morphogen", (255, 255, 255)),
        ("type", (255, 255, 255)),
        ("gene", (32, 36, 43)),
        ("condition", (86, 233, 180)),
    ],
)
def test_each_of_the_five_colourings_colours_the_view(launch, colouring, colour):
    app = launch(workbench.new(model="morphogenesis", preset="healing", width=24, height=20).step(2))
    choose(open_tab(app, "Colours").forms["view"].inputs["colouring"].combo, colouring)
    assert app.colour_at(12, 10) == colour


def test_a_faulty_value_and_a_deletion_in_use_are_refused_with_the_reason(app):
    panel = open_tab(app, "Morphogens")
    type_into((decay := panel.forms["morphogens"].inputs["decay"]).line, "2")
    click(panel.lists["morphogens"].remove)
    assert (app.run.log, "'Signal' is used by the condition 'Strong'" in panel.problem.text()) == ((), True)
    type_into(decay.line, "0.5")
    assert app.run.parameters["genome"]["morphogens"][0]["decay"] == 0.5


def test_deleting_the_gene_in_view_falls_back_on_the_usual_colours(app):
    choose(app.window.legend.cells.chooser, "Gene: Signal")
    app.panel("Histogram")
    click(open_tab(app, "Genes").lists["genes"].remove)
    assert (app.message, app.window.legend.cells.chooser.currentText()) == ("", "Cell type")


def test_a_palette_cell_is_designed_and_painted(app):
    click(open_tab(app, "Palette").cells.add)
    type_into(app.settle().panels["Genome"].forms["palette"].inputs["amounts"].lines["1"], "12.5")
    choose(app.panel("Brush").kinds, "Paint from the palette")
    choose(app.panel("Brush").forms["paint_palette"].inputs["entry"].combo, "Cell 3")
    click(app.view, app.at(3, 3))
    assert app.run.trait_map("morphogen_1")[3, 3] == 12.5


def test_a_palette_cell_that_is_moved_stays_chosen(app):
    editor = open_tab(app, "Palette").cells
    first, second = (cell["name"] for cell in app.run.parameters["palette"])
    click(editor.down)
    assert [cell["name"] for cell in app.settle().run.parameters["palette"]] == [second, first]
    assert editor.entries.currentItem().text() == first


def test_the_inspector_says_what_decided_each_gene(app):
    click(app.view, app.at(12, 10))
    genes = app.panel("Inspector").tree.topLevelItem(1)
    assert [genes.child(place).text(0) for place in (0, 1, 3)] == [
        "▶ Signal: active, because “Is the source” is true.",
        "Near: off, because “Strong” is false.",
        "Far: blocked, because “Is the source” is true.",
    ]


def test_the_edge_is_reported_the_grid_enlarged_and_the_organism_exported(app, tmp_path):
    app.ask(lambda open_run: open_run.advance(70))
    assert "Enlarge World" in app.message
    app.press("Enlarge World")
    assert (app.run.tick, app.view.camera.world, app.run.statistics()["edge_cells"], app.message) == (
        70,
        (48, 40),
        0,
        "",
    )
    app.will_answer(file_named(tmp_path / "body"))
    app.press("export-own-file")
    assert np.array_equal(app.run.cells()["r"], workbench.new(tmp_path / "body.csim").cells()["r"])


@pytest.mark.parametrize("control", ["remove", "up", "name"])
def test_an_entry_that_is_deleted_while_the_worker_is_behind_cannot_be_changed(app, control):
    panel, caught_up = open_tab(app, "Genes"), threading.Event()
    genes, editor = app.run.parameters["genome"]["genes"], panel.lists["genes"]
    editor.choose_last()
    app.session.send(caught_up.wait)
    editor.remove.click()
    panel.forms["genes"].entered.emit("name", "Late") if control == "name" else getattr(editor, control).click()
    caught_up.set()
    assert app.settle().run.parameters["genome"]["genes"] == genes[:-1]
    assert "that entry has been deleted" in panel.problem.text().lower()


def test_a_colour_dialog_closes_with_the_input_that_opened_it(app):
    form = open_tab(app, "Types").forms["types"]
    click(form.inputs["colour"].button)
    assert isinstance(QApplication.activeModalWidget(), QColorDialog)
    form.show_record([], {}, app.run.parameters)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert (QApplication.activeModalWidget(), app.run.log) == (None, ())
