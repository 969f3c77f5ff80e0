import multiprocessing

import numpy as np
import pytest
from support.driver import button_named, choose, click, file_named, scroll, wait_until
from support.videos import assert_alike, decoded
from support.worlds import garden, microcosm
from workbench.ui.video.settings import VideoSettings


def filled_in(suffix="png", combos=None, **texts):
    def answer(dialog):
        dialog.format.setCurrentIndex(dialog.format.findData(suffix))
        for name, text in (combos or {}).items():
            choose(getattr(dialog, name), text)
        for name, text in texts.items():
            dialog.inputs[name.replace("_", " ")].line.setText(str(text))
        dialog.accept()

    return answer


def record(app, path, **texts):
    app.will_answer(filled_in(path.suffix[1:], **texts), file_named(path))
    app.press("record")


def picture_at(app, tick):
    app.window.banner.hide()
    app.session.seek(tick)
    picture = app.picture()
    # Around the world a video is black, where the view has the window's colour.
    is_beside = (picture == app.view.palette().window().color().getRgb()[:3]).all(axis=2)
    picture[:, is_beside.all(axis=0)] = picture[is_beside.all(axis=1)] = 0
    return picture


@pytest.mark.parametrize("suffix", ["mp4", "webm", "gif", "png"])
def test_recording_captures_what_the_view_shows_and_drops_no_frame(app, tmp_path, suffix):
    scroll(app.view, app.at(8, 8), 3)
    choose(app.window.toolbar.speed, "Flat out")
    height, width, _ = app.picture().shape
    record(app, path := tmp_path / f"a é.{suffix}", ticks_per_frame=7)
    wait_until(lambda: app.session.status.tick > 70)
    app.press("play")
    last = app.run.tick
    assert app.window.menus.actions["record"].text() == "Stop &Recording"
    app.press("record")
    assert app.settle().window.menus.actions["record"].text() == "&Record…"
    assert f"Saved {last // 7 + 1} frames" in app.message
    frames = decoded(path)
    assert len(frames) == last // 7 + 1
    assert frames[0].shape[:2] == ((height + height % 2, width + width % 2) if suffix == "mp4" else (height, width))
    # The view's range flips between ±0.5 and ±1 in this world, and the video holds the wider one.
    picture_at(app, 0)
    app.window.legend.tiles.auto.click()
    assert app.window.legend.tiles.fixed == (-1, 1)
    for number in (0, 3, 5, len(frames) - 1):
        assert_alike(frames[number], picture_at(app, 7 * number), suffix)
    assert app.run.digest() == garden().step(app.run.tick).digest()


def test_the_past_is_rendered_with_its_edits_in_any_channel_as_the_command_renders_it(app, tmp_path):
    app.ask(
        lambda open_run: (
            open_run.advance(25),
            open_run.run.edit("clear_molecules"),
            open_run.advance(75),
            open_run.save(tmp_path / "a.microcosm"),
        )
    )
    digest = app.run.digest()
    choices = filled_in(combos={"channel": "Molecular mass"}, first_tick=10, last_tick=45, width=321, height=243)
    app.will_answer(choices, file_named(tmp_path / "past.png"))
    app.press("Render the Past")
    assert ("Saved 4 frames" in app.message, app.run.digest()) == (True, digest)
    frames = decoded(tmp_path / "past.png")
    assert [len(np.unique(frame[10:20, 200:300])) > 3 for frame in frames] == [True, True, False, False]
    flags = ["--from=10", "--steps=35", "--size=321x243", "--channel=mass", f"--out={tmp_path}/command.png"]
    assert microcosm("record", f"--snapshot-in={tmp_path}/a.microcosm", *flags, DISPLAY="").returncode == 0
    np.testing.assert_equal(decoded(tmp_path / "command.png"), frames)


def test_rendering_shows_progress_and_can_be_cancelled(launch, tmp_path):
    app = launch(garden().step(3000))
    app.will_answer(filled_in("mp4", ticks_per_frame=1), file_named(tmp_path / "past.mp4"))
    app.press("Render the Past")
    status_line = app.window.status_line
    wait_until(lambda: status_line.cancel.isVisible() and status_line.progress.value() > 0)
    app.will_answer(button_named("Let it finish"))
    app.window.close()
    reached = status_line.progress.value()
    wait_until(lambda: status_line.progress.value() > reached)
    click(status_line.cancel)
    assert ("Stopped at tick" in app.message, app.run.tick) == (True, 3000)
    assert 1 <= len(decoded(tmp_path / "past.mp4")) < 3000


def test_a_full_disk_stops_the_recording_and_leaves_the_run_going(app, tmp_path):
    (tmp_path / "full.mp4").symlink_to("/dev/full")
    settings = VideoSettings(tmp_path / "full.mp4", (64, 48), every=1)
    app.ask(lambda open_run: open_run.start_recording(settings, as_seen=False))
    app.press("play")
    assert_the_run_outlives_the_recording(app, "No space left")


def test_a_crashed_encoder_stops_the_recording_and_leaves_the_run_going(app, tmp_path):
    record(app, tmp_path / "a.webm")
    wait_until(lambda: (app.session.status.recorded or 0) > 2)
    multiprocessing.active_children()[0].kill()
    assert_the_run_outlives_the_recording(app, "the encoder stopped")


def assert_the_run_outlives_the_recording(app, cause):
    wait_until(lambda: app.window.banner.isVisible() and app.session.status.recorded is None)
    assert "The recording stopped" in app.window.banner.text.text()
    assert cause in app.window.banner.text.text()
    stopped = app.session.status.tick
    wait_until(lambda: app.session.status.tick > stopped + 10)


def test_a_video_of_the_past_follows_the_selected_descendants(launch, tmp_path):
    run = garden(width=120, height=90)
    specimen = {"energy": 500, "genome": {"repro_threshold": 1}, "enzymes": [{"enzyme_type": "anabolase"}]}
    run.edit("place_specimen", [70 * 120 + 100], specimen=specimen)
    app = launch(run.step(2))
    click(app.view, app.at(100, 70))
    app.press("follow-descendants")
    app.ask(lambda open_run: open_run.advance(98))
    first = picture_at(app, 0)
    app.will_answer(
        filled_in(combos={"framing": "What the view shows"}, ticks_per_frame=100), file_named(tmp_path / "a.png")
    )
    app.press("Render the Past")
    app.settle()
    frames = decoded(tmp_path / "a.png")
    assert_alike(frames[0], first, "png")
    height, width, _ = first.shape
    ring = frames[1][height // 2 - 150 : height // 2 + 150, width // 2 - 150 : width // 2 + 150]
    assert (ring.max(axis=2) > 150).mean() > 0.1, "the colony that has grown fills the middle"
