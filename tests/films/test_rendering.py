"""Films as files, which are decoded. Each is drawn in a process of its own, with no display."""

import re
import signal
import subprocess
import time
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from support.videos import decoded
from support.worlds import COMMAND, garden, lineage_colour, microcosm, python

import workbench

DOCS = Path(__file__).parents[2] / "docs"


def example(language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / "films.md").read_text("utf-8"), re.DOTALL)[1]


def test_the_manuals_first_film_ends_on_its_place_with_its_caption(tmp_path):
    run = garden(width=130, height=90).step(3000)
    run.edit("place_founders", [80 * 130 + 120])
    run.save(tmp_path / "evolved.microcosm")
    (tmp_path / "film.toml").write_text(example("toml"))
    flags = "--out", tmp_path / "a.mp4", "--size=300x168", "--fps=1"
    result = microcosm("film", tmp_path / "film.toml", *flags, DISPLAY="", QT_QPA_PLATFORM="")
    assert (result.returncode, result.stderr, result.stdout[:8]) == (0, "", "5 frames")
    frames = decoded(tmp_path / "a.mp4")
    with av.open(tmp_path / "a.mp4") as container:
        assert [frame.time for frame in container.decode(video=0)] == [0, 1, 2, 3, 4]
    assert frames[0][:, :25].max() < 5, "the bars beside the whole world are black"
    assert frames[-1][80:88, 146:154].mean() > 1.5 * frames[-1][80:88, 166:174].mean(), "the new cell is in the middle"
    lettering = [(frame[150:164, 110:190].min(axis=2) > 150).sum() for frame in frames[-2:]]
    assert lettering[0] < 10 < 30 < lettering[1]


def test_python_fades_colourings_smooths_edges_and_draws_stills_as_the_films_frames(tmp_path):
    garden().step(10).save(tmp_path / "garden.microcosm")
    script = f"""
import os, workbench
os.chdir({str(tmp_path)!r})
keys = [{{"at": 0, "detail": False, "channel": "occupancy"}}, {{"at": 2, "colour": "none"}}]
keys += [{{"at": 3, "tick": 10, "colour": "energy", "caption": "مرحبا שלום"}}]
film = {{"run": "garden.microcosm", "size": (200, 105), "fps": 1, "background": "#336699", "keys": keys}}
workbench.render_film(film, "a.png", progress=lambda *counts: print(*counts))
workbench.film_still(film, 3).save("still.png")
workbench.film_still(film | {{"smooth": False}}, 2).save("rough.png")
"""
    result = python(script, DISPLAY="")
    assert (result.stderr, result.stdout.splitlines()[-1]) == ("", "4 4")
    frames = decoded(tmp_path / "a.png")
    full, half, none = (frame[23, 53] for frame in frames[:3])
    assert tuple(full) == pytest.approx(lineage_colour(1), abs=3)
    assert tuple(frames[0][50, 5]) == (0x33, 0x66, 0x99)
    assert np.abs(half - (full + none) / 2).max() <= 1 < 50 < np.abs(full - none).max()
    np.testing.assert_equal(np.asarray(Image.open(tmp_path / "still.png")), frames[3])
    # At 3.5 pixels to a tile, the square of cells begins half way through a pixel.
    rough = np.asarray(Image.open(tmp_path / "rough.png")).astype(int)
    assert np.abs(frames[2][23, 47] - (rough[23, 46] + rough[23, 48]) / 2).max() <= 1
    assert tuple(rough[23, 47]) in (tuple(rough[23, 46]), tuple(rough[23, 48]))
    assert tuple(rough[23, 46]) != tuple(rough[23, 48])


def test_a_film_that_is_stopped_leaves_the_frames_so_far(tmp_path):
    run = garden()
    workbench.attach_film(run, {"size": "64x36", "keys": [{"at": 0}, {"at": 3000}]})
    run.save(tmp_path / "a.microcosm")
    command = [*COMMAND, "film", tmp_path / "a.microcosm", "--out", out := tmp_path / "a.mp4"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (out.exists() and out.stat().st_size > 1500):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        stopped = re.search(r"stopped by SIGINT after (\d+) frames", process.communicate()[1])
    assert (process.returncode, len(decoded(out))) == (1, int(stopped[1]))


@pytest.mark.slow
def test_the_manuals_python_and_its_long_example_run(tmp_path):
    text = (DOCS / "arms-race.toml").read_text("utf-8")
    (tmp_path / "arms-race.toml").write_text(text)
    making, filming = (line.split() for line in re.findall("#   microcosm (.*)", text))
    for arguments in (making, [*filming, "--size=160x90", "--fps=1"]):
        subprocess.run([*COMMAND, *arguments], cwd=tmp_path, check=True)
    assert len(decoded(tmp_path / "arms-race.mp4")) == 31
    assert python(f"import os\nos.chdir({str(tmp_path)!r})\n{example('python')}").stderr == ""
    assert decoded(tmp_path / "draft.mp4")[0].shape == (180, 320, 3)
