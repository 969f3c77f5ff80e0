"""Painting a landscape with the mouse."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QDialogButtonBox
from support.driver import choose, click, drag, file_named, type_into


def brush(app, kind, size=1, **arguments):
    panel = app.panel("Brush")
    choose(panel.kinds, kind)
    type_into(panel.brush_size, str(size))
    inputs = panel.forms[panel.kinds.currentData()].inputs
    for name, text in arguments.items():
        type_into(inputs[name].line, text)
    return panel, inputs


def accept(dialog):
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))


def test_the_thinnest_wall_that_the_mouse_draws_holds_life_in_and_can_be_undone(app):
    brush(app, "Build wall")
    drag(app.view, *(app.at(*corner) for corner in ((7, 0), (14, 7), (7, 14), (0, 7), (7, 0))))
    app.ask(lambda open_run: open_run.run.edit("set_enval", {"x": 7, "y": 7, "radius": 2}, value=1))
    app.ask(lambda open_run: open_run.run.edit("kill"))
    enval = app.ask(lambda open_run: open_run.run.step(300).channel("enval"))
    y, x = np.mgrid[:30, :40]
    assert (enval[abs(x - 7) + abs(y - 7) < 6] > 0.1).all()
    assert not enval[abs(x - 7) + abs(y - 7) > 8].any()
    for _ in range(3):
        app.key("Ctrl+Z")
        app.settle()
    assert not app.run.channel("wall").any()


def test_flow_and_a_typed_feed_are_painted(app):
    brush(app, "Set flow", 5, rate="1")
    click(app.view, app.at(30, 10))
    _, inputs = brush(app, "Set feed", 3, feed="2 G")
    assert "letters from ABCDEF" in inputs["feed"].problem.text()
    type_into(inputs["feed"].line, "2 D3")
    click(app.view, app.at(30, 10))
    app.press("Step")
    assert app.run.channel("flow_rate").sum() == 21
    assert (app.run.channel("element_d") >= 6).sum() == 5


def test_the_brush_uncovers_a_gradient_until_a_number_is_typed(app):
    def fill_in(dialog):
        choose(dialog.inputs["gradient"].combo, "y")
        type_into(dialog.inputs["to"].line, "2.9", enter=False)
        accept(dialog)

    panel, inputs = brush(app, "Hold enval")
    app.will_answer(fill_in)
    click(inputs["value"].choose)
    assert inputs["value"].line.placeholderText() == "0 to 2.9 along y"
    drag(app.view, app.at(30, 0), app.at(30, 29))
    assert app.run.channel("held_enval")[:, 30] == pytest.approx(np.arange(30) / 10, abs=1e-5)
    assert not app.run.channel("hold_rate")[:, :30].any()
    type_into(inputs["value"].line, "-1")
    click(panel.to_world)
    assert set(app.run.channel("held_enval").flat) == {-1}


def test_walls_are_built_through_an_image_and_a_bad_one_keeps_the_dialog_open(app, tmp_path):
    page = np.full((60, 80), 255, np.uint8)
    page[40:, :20] = 0
    Image.fromarray(page).save(tmp_path / "R&D.png")
    (tmp_path / "bad.png").write_text("no picture")

    def fill_in(dialog):
        for name in ("bad.png", "R&D.png"):
            app.will_answer(file_named(tmp_path / name))
            click(dialog.file)
            accept(dialog)
            assert dialog.isVisible() == ("not an image" in dialog.problem.text()) == (name == "bad.png")

    panel, _ = brush(app, "Build wall")
    app.will_answer(fill_in)
    click(panel.to_image)
    assert app.run.channel("wall").tolist() == (page[::2, ::2] == 0).tolist()


def test_the_feed_is_among_the_parameters(app):
    type_into(app.panel("Parameters").rows["feed"].input.line, "a+.5 bc")
    assert app.run.parameters["feed"] == "A + 0.5 BC"
