"""A run's specimens, pictures and films, from a script."""

import io

import av
import numpy as np
import pytest
from PIL import Image
from support.lively import lively
from support.worlds import busy, garden, lineage_colour, python

import workbench


def test_a_specimen_placed_in_a_world_is_the_same_specimen():
    for run, kind in ((busy().step(30), None), (workbench.new(lively("plants")).step(3), "sprout")):
        cells = run.cells()
        specimen = run.specimen(cells["id"][cells["type"] == kind][0] if kind else cells["id"][-1])
        run.edit("kill")
        run.edit("place_specimen", [7], specimen=specimen)
        assert run.specimen(run.cells()["id"][0]) == specimen


def test_a_specimen_that_there_is_not_is_refused():
    plants = workbench.new(model="plants", preset="garden").step(30)
    wood = plants.cells()["id"][plants.cells()["type"] == "wood"][0]
    for run, cell, cause in (
        (busy(), 10**13, "no living cell has the id"),
        (busy(), "first", "id must be"),
        (plants, wood, "carries no genome"),
        (workbench.new(lively("pair-rules")), 1, "has no specimens"),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            run.specimen(cell)


def test_a_script_with_no_display_draws_and_films_a_run(tmp_path):
    """In a process of its own, as a window that another test has opened would change how it is drawn."""
    garden().save(tmp_path / "garden.microcosm")
    script = f"""
import os, sys, workbench
os.chdir({str(tmp_path)!r})
run = workbench.load("garden.microcosm")
assert not {{"vispy", "matplotlib", "PySide6"}} & set(sys.modules)
digest = run.digest()
run.picture(size=(80, 60), detail=False).save("cells.png")
run.picture(size=(80, 60), colour="none").save("bare.png")
open("notebook.png", "wb").write(run._repr_png_())
assert run.digest() == digest
for ticks in (55, 25):
    run.record("film.mp4", ticks, every=10, size=(80, 60), counter=True)
    run.seek(0).record("frames.png", ticks, size=(80, 60))
assert run.tick == 25
"""
    ended = python(script, DISPLAY="")
    assert ended.returncode == 0, ended.stderr
    cells, bare = (np.asarray(Image.open(tmp_path / name)) for name in ("cells.png", "bare.png"))
    assert (cells.shape, tuple(cells[13, 13]), bare[13, 13].max() < 60) == ((60, 80, 3), lineage_colour(1), True)
    assert Image.open(io.BytesIO((tmp_path / "notebook.png").read_bytes())).size == (720, 540)
    with av.open(str(tmp_path / "film.mp4")) as film:
        assert len(list(film.decode(video=0))) == 3
    assert len(list(tmp_path.glob("frames-*.png"))) == 3


def test_bad_options_are_refused_before_the_run_moves_or_a_film_is_replaced(tmp_path):
    run, film = garden(), tmp_path / "film.mp4"
    film.write_text("mine")
    for path, options, cause in (
        (film, {"channel": "envl"}, "did you mean enval"),
        (film, {"colour": "hue"}, "unknown trait"),
        (film, {"legnd": True}, "did you mean legend"),
        (film, {"size": 80}, "size is a width and a height"),
        (film, {"every": 0}, "ticks per frame must be"),
        (film, {"plot": "cellz"}, "unknown statistic"),
        (film, {"legend": "please"}, "legend must be"),
        (tmp_path / "film.avi", {}, "unknown video format"),
        (tmp_path / "film.png", {"fps": 10}, "no frame rate"),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            run.record(path, 10, **options)
    assert (run.tick, film.read_text(), len(list(tmp_path.iterdir()))) == (0, "mine", 1)
