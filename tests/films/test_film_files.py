"""Reading, refusing, writing and keeping films."""

import io
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support.worlds import garden
from workbench.ui.cli.main import main
from workbench.ui.film.film import Film, Framing, Key, Overlay
from workbench.ui.film.reading import parse_film
from workbench.ui.film.sources import Source, attached_film
from workbench.ui.film.writing import film_toml
from workbench.ui.session.selection import Picked

import workbench
from workbench.files import parse_toml
from workbench.runs.journal import Journal

START = 'run = "garden.microcosm"\nsize = "64x36"\n[[keys]]\nat = 0\n[[keys]]\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    garden().step(20).save(folder / "garden.microcosm")
    return folder


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("tick = 21", "tick 21 is not on Branch 1, which runs from 0 to 20"),
        ("tick = 2.5", "tick must be a whole number"),
        ("branch = 2", "unknown branch 2"),
        ("beside = 1", "which the key shows already"),
        ("difference = true", "needs `beside`"),
        ("camera = { x = 400 }", "x = 400 is outside the world"),
        ("camera = { tiles_across = 0 }", "camera: tiles_across must be"),
        ("camera = { zoom = 2 }", "camera: unknown setting 'zoom'"),
        ("camera = { follow = true }", "nothing is selected"),
        ("camera = { follow = true, x = 1 }", "cannot both follow"),
        ('colour = "enrgy"', "did you mean energy"),
        ('colour = "= 1 + nothing"', "nothing"),
        ('channel = "Q lying"', "a formula is letters"),
        ("colour_range = [2, 1]", "must rise"),
        ("select = { lineage = 99 }", "no such cell is alive at tick 0"),
        ("select = { energy = 1 }", "unknown kind of selection"),
        ('overlays = ["plot"]', "overlay 1: the kind plot needs `of`"),
        ('overlays = [{ kind = "plot", of = "popultion" }]', "did you mean population"),
        ('overlays = [{ kind = "picture", of = "logo" }]', "unknown picture"),
        ('overlays = [{ kind = "counter", x = 40 }]', "x must be a number from 0 to 1"),
        ("caption = 3", "caption must be text"),
    ],
)
def test_a_bad_key_is_refused_by_its_number_before_anything_is_written(folder, tmp_path, capsys, key, cause):
    (film := folder / "film.toml").write_text(f"{START}at = 1.5\n{key}\n")
    (out := tmp_path / "a.mp4").write_text("precious")
    assert main(["film", str(film), "--out", str(out), "--force"]) == 2
    assert re.fullmatch(rf".*film.toml: key 2 \(at 1.5 s\): .*{re.escape(cause)}.*\n", capsys.readouterr().err)
    assert out.read_text() == "precious"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{START}tick = 1", "key 2: it needs `at`"),
        (f"{START}at = 0", "key 2 (at 0 s): it must come after"),
        (f"{START}at = 1\ncolor = 'age'", "key 2: unknown setting 'color'; did you mean colour"),
        ('run = "garden.microcosm"', "has no keys"),
        ("[[keys]]\nat = 0", "names no run"),
        ('run = "other.microcosm"\n[[keys]]\nat = 0', "other.microcosm"),
        ('size = "large"', "1080p, 4K, square, upright"),
        ('pictures.logo = "garden.microcosm"', "not a PNG"),
    ],
)
def test_a_bad_film_is_refused_with_its_cause(folder, tmp_path, capsys, text, cause):
    (film := folder / "film.toml").write_text(text)
    assert main(["film", str(film), "--out", str(tmp_path / "a.mp4")]) == 2
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_letter_that_no_font_has_is_refused_and_not_drawn_as_a_box(monkeypatch):
    monkeypatch.setattr("workbench.analysis.figures.lettering._family_with", lambda letter: letter == "é" or None)
    with pytest.raises(workbench.InputError, match=r"key 1 .*no font on this system can draw '捕'"):
        workbench.attach_film(garden(), {"keys": [{"at": 0, "caption": "é 捕\u200d"}]})


_RANGES = st.sampled_from([None, (0, 1.5)])
_KEYS = st.builds(
    Key,
    tick=st.integers(0, 2),
    branch=st.integers(1, 2),
    camera=st.sampled_from([Framing(), Framing(1, 2.5), Framing(1, 2, 30), Framing(follow=True)]),
    channel=st.sampled_from(["enval", "mass"]),
    channel_range=_RANGES,
    colour=st.sampled_from(["none", "= age"]),
    colour_range=_RANGES,
    marks=st.booleans(),
    select=st.sampled_from([None, Picked((2**60,)), Picked((1, 2)), Picked(kin=("clade", 3)), Picked((4,), None, 1)]),
    caption=st.sampled_from(["", 'a "b" \\ c\n捕食']),
    overlays=st.sampled_from([(), (Overlay("plot", ("a", "b"), 0.25, 1, 2), Overlay("counter", (), 1, 1))]),
    cut=st.booleans(),
    beside=st.sampled_from([None, 3, 4]),
    difference=st.booleans(),
).filter(lambda key: (key.select or not key.camera.follow) and (key.beside or not key.difference))


@given(st.lists(_KEYS, min_size=2, max_size=6))
def test_any_film_is_read_back_from_its_toml_as_it_was(keys):
    film = Film(tuple(Key(**vars(key) | {"at": place / 2}) for place, key in enumerate(keys)), (100, 50), 12, "#102030")
    assert parse_film(parse_toml(film_toml(film, Path("a.microcosm"), Path()))) == film


def test_a_film_and_its_pictures_are_kept_in_the_runs_file_and_in_its_journal(tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "logo.png")
    text = '[pictures]\nlogo = "logo.png"\n[[keys]]\nat = 0\noverlays = [{ kind = "picture", of = "logo" }]'
    (tmp_path / "film.toml").write_text(text, "utf-8-sig", newline="\r\n")
    run = garden().step(5)
    workbench.attach_film(run, tmp_path / "film.toml")
    (tmp_path / "logo.png").unlink()
    film = attached_film(run.history.attachments)
    assert Image.open(io.BytesIO(film.pictures["logo"])).getpixel((0, 0)) == (255, 0, 0)

    run.save(tmp_path / "a.microcosm")
    (tmp_path / "films").mkdir()
    workbench.save_film(tmp_path / "a.microcosm", tmp_path / "films" / "b.toml")
    assert (tmp_path / "films" / "b.toml").read_text().startswith('run = "../a.microcosm"\n')
    assert Source.of(tmp_path / "films" / "b.toml").film == film

    journal = Journal.begin(run.history.scenario)
    for _ in range(2):
        journal.note(run.step(1).history, run.tick)
    assert attached_film(journal.recover().history.attachments) == film
    workbench.attach_film(run, None)
    journal.note(run.history, run.tick)
    assert journal.recover().history.attachments == {}
    journal.discard()


def test_a_runs_film_may_name_no_other_file():
    with pytest.raises(workbench.InputError, match="the picture 'logo': expected a table"):
        attached_film({"film": {"pictures": {"logo": "logo.png"}}})
