import signal
import subprocess
import time

import av
import numpy as np
import pytest
from support.videos import assert_alike, decoded
from support.worlds import BUSY_FLAGS, COMMAND, busy, lineage_colour, microcosm, python
from workbench.ui.cli.main import main

RECORD = ["record", *BUSY_FLAGS]


def record(path, *flags):
    result = microcosm(*RECORD, f"--out={path}", *flags, DISPLAY="", QT_QPA_PLATFORM="")
    assert (result.returncode, result.stderr) == (0, "")
    return decoded(path)


@pytest.mark.parametrize("suffix", ["mp4", "webm", "gif", "png"])
def test_frames_follow_ticks_and_cells_have_their_colours(tmp_path, suffix):
    rate = [] if suffix == "png" else ["--fps=20"]
    flags = ["--steps=32", "--every=5", "--size=381x261", "--no-marks", "--no-detail", *rate]
    frames = record(path := tmp_path / f"http:a b.{suffix}", *flags)
    assert (len(frames), frames[0].shape[:2]) == (7, (262, 382) if suffix == "mp4" else (261, 381))
    run = busy()
    for frame in frames:
        cells = run.cells()
        expected = np.array([lineage_colour(lineage) for lineage in cells["lineage"]])
        assert np.abs(frame[cells["y"] * 20 + 10, cells["x"] * 20 + 10] - expected).mean() < (
            4 if suffix != "png" else 0.01
        )
        run.step(5)
    if suffix != "png":
        with av.open(path.open("rb")) as container:
            assert [frame.time for frame in container.decode(video=0)][-1] == pytest.approx(0.3, abs=0.01)


def test_4k_with_crisp_tiles(tmp_path):
    flags = ["--steps=0", "--size=3840x2160", "--colour=none", "--channel=mass"]
    (exact,), (encoded,) = record(tmp_path / "a.png", *flags), record(tmp_path / "a.mp4", *flags)
    assert exact.shape == (2160, 3840, 3)
    assert len(np.unique(exact[::3].reshape(-1, 3) @ (1, 256, 65536))) == len(np.unique(busy().channel("mass"))) + 1
    assert_alike(encoded, exact, "mp4")


def test_the_counter_legend_and_plot_each_take_a_corner_and_the_plot_grows(tmp_path):
    flags = ["--steps=200", "--every=100", "--size=760x520"]
    plain, decorated = (
        record(tmp_path / "a.png", *flags),
        record(tmp_path / "b.png", *flags, "--counter", "--legend", "--plot=births"),
    )
    changed = (plain[2] != decorated[2]).any(axis=2)
    assert [changed[y : y + 260, x : x + 380].any() for y in (0, 260) for x in (0, 380)] == [True, False, True, True]
    curves = [(frame[400:, 550:] == (86, 180, 233)).all(axis=2).sum() for frame in decorated]
    assert curves[0] < 10 < curves[2]


def test_marks_and_detail_are_filmed_unless_they_are_turned_off_and_the_key_takes_the_last_corner(tmp_path):
    flags = ["--steps=0", "--from=50", "--size=760x520"]
    usual, unmarked, flat, keyed = (
        record(tmp_path / f"{number}.png", *flags, *more)[0]
        for number, more in enumerate([[], ["--no-marks"], ["--no-marks", "--no-detail"], ["--key"]])
    )
    crosses, organelles = ((0xB9, 0xBE, 0xC7), (0x7D, 0xDC, 0x6F))

    def has(picture, colour):
        return (np.abs(picture.astype(int) - colour).max(axis=2) < 20).sum() > 30

    assert [has(picture, crosses) for picture in (usual, flat)] == [True, False]
    assert [has(picture, organelles) for picture in (usual, unmarked, flat)] == [True, True, False]
    changed = (usual != keyed).any(axis=2)
    assert (changed[:260, 380:].any(), changed[:, :380].any()) == (True, False)


def test_a_hidden_window_draws_what_egl_draws(tmp_path):
    arguments = [*RECORD, "--steps=0", "--size=190x130", f"--out={tmp_path}/b.png"]
    program = "from workbench.ui.view import offscreen; offscreen.BACKEND = 'pyside6'\n"
    program += f"from workbench.ui.cli.main import main; main({arguments})"
    assert python(program).returncode == 0
    np.testing.assert_equal(decoded(tmp_path / "b.png"), record(tmp_path / "a.png", "--steps=0", "--size=190x130"))


@pytest.mark.parametrize(
    ("suffix", "number"),
    [("mp4", signal.SIGKILL), ("webm", signal.SIGKILL), ("gif", signal.SIGKILL), ("mp4", signal.SIGTERM)],
)
def test_a_killed_process_leaves_a_file_that_plays(tmp_path, suffix, number):
    path, deadline = tmp_path / f"a.{suffix}", time.monotonic() + 120
    with subprocess.Popen(
        [*COMMAND, *RECORD, "--steps=100000000", "--every=1", "--size=190x130", f"--out={path}"]
    ) as process:
        while not path.exists() or path.stat().st_size < 150_000:
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.02)
        process.send_signal(number)
    assert len(decoded(path)) >= 5


@pytest.mark.parametrize("suffix", ["mp4", "webm", "gif"])
def test_a_full_disk_gets_one_message(tmp_path, suffix):
    (path := tmp_path / f"a.{suffix}").symlink_to("/dev/full")
    result = microcosm(*RECORD, "--steps=300", "--size=190x130", f"--out={path}")
    assert (result.returncode, result.stderr) == (
        1,
        f"microcosm: error: cannot write {path}: No space left on device\n",
    )


def test_forcing_a_shorter_sequence_leaves_no_stale_frames(tmp_path):
    record(tmp_path / "a.png", "--steps=30", "--size=19x16")
    assert main([*RECORD, "--steps=10", f"--out={tmp_path}/a.png"]) == 2
    assert len(record(tmp_path / "a.png", "--steps=10", "--size=19x16", "--force")) == 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--out=a.avi", "choose from mp4"),
        ("--size=big", "1280x720"),
        ("--size=8000x100", "from 16 to 4096"),
        ("--every=0", "ticks per frame"),
        ("--channel=envl", "did you mean enval"),
        ("--colour=linage", "did you mean lineage"),
        ("--plot=populaton", "did you mean population"),
        ("--out=a.gif --fps=60", "at most 50"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(flags, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([*RECORD, "--steps=1", "--out=a.mp4", *flags.split()]) == 2
    assert (words in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [])
