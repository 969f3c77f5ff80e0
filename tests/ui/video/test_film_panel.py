import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from support.driver import (
    button_named,
    click,
    drag,
    file_named,
    pixels_of,
    scroll,
    type_into,
    wait_until,
)
from support.videos import decoded
from support.worlds import garden, lineage_colour, microcosm

import workbench


def at_rest(app, panel):
    wait_until(lambda: panel.player.is_idle and app.session.is_idle)
    return app.settle()


def card_of(panel, kind):
    (card,) = (one for one in panel.screen_.cards if one.isVisible() and one.overlay and one.overlay.kind == kind)
    return card


def offer(menu, title):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == title).trigger()


def in_view(app, x, y):
    """The pixel of a tile while the view is within the guide."""
    area, pixel = app.view.picture_area(), app.at(x, y)
    scale = area.height() / app.view.camera.view[1]
    return area.x() + pixel[0] * scale, area.y() + pixel[1] * scale


def test_a_film_is_directed_in_the_view_and_the_command_renders_the_same_frames(launch, tmp_path):
    app = launch(garden().step(40).seek(0))
    panel = app.panel("Film")
    type_into(panel.size_.lineEdit(), "160x90")
    type_into(panel.fps.line, "1")
    at_rest(app, panel)
    area = app.view.canvas.native.geometry()
    assert area.width() / area.height() == pytest.approx(16 / 9, abs=0.01)

    click(panel.add)
    at_rest(app, panel).session.seek(30)
    at_rest(app, panel)
    scroll(app.view, in_view(app, 15, 20), 4)
    click(app.view, in_view(app, 15, 20))
    assert app.selected == [20 * 40 + 15]
    app.view.colour_cells("energy")
    framed = app.settle().view.camera
    click(panel.add)
    at_rest(app, panel)
    type_into(panel.caption, "Alone <b>")
    offer(panel.menu, "Muller Plot")
    at_rest(app, panel)
    card = card_of(panel, "muller")
    start = card.geometry().center()
    drag(app.view, start, start + QPoint(-40, 60), QPoint(start.x() - 60, app.view.height() - 2))
    at_rest(app, panel)
    first, second = panel.film.keys
    assert [(key.at, key.tick, key.colour) for key in (first, second)] == [(0, 0, "lineage"), (3, 30, "energy")]
    assert (first.caption, second.caption, len(second.select.cells)) == ("", "Alone <b>", 1)
    assert (second.overlays[-1].kind, second.overlays[-1].y, len(first.overlays)) == ("muller", 1, 2)
    assert 0.5 < second.overlays[-1].x < 0.95
    assert panel.length.text() == "Length 0:03.0, 4 frames"

    # A click on a key takes the view there, and scrubbing shows the film's own frames.
    click(panel.timeline, panel.timeline.key_point(0))
    at_rest(app, panel)
    assert (app.run.tick, app.selected, app.view.layer_choice.trait, app.view.camera.zoom) == (0, [], "lineage", 1)
    assert not panel.screen_.picture.isVisible()
    drag(panel.timeline, (panel.timeline.x_of(0.9), 4), (panel.timeline.x_of(2), 4))
    at_rest(app, panel)
    assert app.run.tick == 20
    previewed = pixels_of(panel.screen_.picture.image)
    wanted = workbench.film_still(app.run, 2, size=previewed.shape[1::-1])
    assert np.abs(previewed - np.asarray(wanted)).mean() < 1
    click(panel.play)
    at_rest(app, panel)
    assert (app.run.tick, app.selected) == (30, [20 * 40 + 15])
    assert (*app.view.camera.centre, app.view.camera.zoom) == pytest.approx((*framed.centre, framed.zoom), abs=0.01)

    app.will_answer(button_named("Yes"), file_named(tmp_path / "a.microcosm"), file_named(tmp_path / "a.toml"))
    click(panel.save)
    wait_until((tmp_path / "a.toml").exists)
    app.will_answer(file_named(tmp_path / "window.png"))
    click(panel.render_)
    assert "Saved 4 frames" in app.message
    assert microcosm("film", tmp_path / "a.toml", "--out", tmp_path / "command.png", DISPLAY="").returncode == 0
    np.testing.assert_equal(decoded(tmp_path / "command.png"), decoded(tmp_path / "window.png"))

    film = panel.film
    app.open(garden())
    assert panel.film.keys == ()
    app.open(workbench.load(tmp_path / "a.microcosm"))
    assert (panel.film, app.session.status.unsaved) == (film, False)


def test_a_draft_is_retimed_by_dragging_and_every_change_can_be_taken_back(launch):
    run = garden(width=120).step(30)
    run.edit("kill", [20 * 120 + 10])
    app = launch(run.step(30))
    app.press("Make a Film of This Run")
    panel = app.panel("Film")
    at_rest(app, panel)
    draft, line = panel.film, panel.timeline
    assert [key.camera.x for key in draft.keys if key.caption.startswith("Kill")] == [10]
    x, y = line.key_point(1)
    drag(line, (x, y), (x + 20, y), (line.x_of(100), y))
    assert panel.film.keys[1].at == pytest.approx(draft.keys[2].at - 0.1)
    at_rest(app, panel)
    click(panel.undo)
    assert panel.film == draft
    type_into(panel.tick.line, "999")
    at_rest(app, panel)
    assert "(at 2.5 s): tick 999 is not on Branch 1" in panel.problem.text()
    click(panel.undo)
    click(panel.undo)
    assert (panel.film.keys, app.run.history.attachments) == ((), {})


def test_a_still_has_the_films_size_and_a_legend_and_never_overwrites(app, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.ui.docks.film_files.user_pictures_path", lambda: tmp_path)
    panel = app.panel("Film")
    assert panel.size_.currentText() == "1080p"
    type_into(panel.size_.lineEdit(), "400x200")
    (tmp_path / "Microcosm tick 0.png").write_text("precious")
    app.view.switch(detail=False)
    app.key("p")
    app.settle()
    still = np.asarray(Image.open(tmp_path / "Microcosm tick 0 (2).png"))
    assert (still.shape, (tmp_path / "Microcosm tick 0.png").read_text()) == ((200, 400, 3), "precious")
    assert tuple(still[round(6.5 * 200 / 30), round(200 + (6.5 - 20) * 200 / 30)]) == lineage_colour(1)
    assert not still[:, -60:].any(), "the bars are black"
    assert still[15:60, :60].max() > 200, "the legend lies over one of them"
