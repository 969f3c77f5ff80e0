"""The library of specimens from Python: descriptions, pictures, and the files of earlier versions."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from workbench.ui.video.portraits import portrait_shot
from workbench.ui.view.frame import NO_CELL

import workbench
from workbench import InputError, sdk
from workbench.device.discovery import open_device
from workbench.models.registry import BUILT_IN
from workbench.runs.specimen_files import described, has_specimens, shipped
from workbench.runs.specimens import Library

ROOT = Path(__file__).parents[2]
MODELS = [name for name, model in BUILT_IN.items() if has_specimens(model)]
WORDS = 'Zoë\'s <b>"best"</b>,\n\t=1+1 🦠'


@pytest.mark.parametrize("model", MODELS)
def test_a_description_is_changed_and_travels_with_the_file_and_changes_no_world(model, tmp_path):
    library = workbench.specimens(model)
    assert all(map(library.description, library.names()))
    name = library.names()[0]
    specimen = library.read(name)
    library.describe(name, WORDS)
    library.export(name, tmp_path / "a.json")
    library.add_file("Copy", tmp_path / "a.json")
    assert (library.description("Copy"), library.read("Copy")) == (WORDS, specimen)

    def digest(given):
        run = workbench.new(model=model, width=16, height=16)
        run.edit("place_specimen", specimen=given, **({"x": 8, "y": 8} if model == "atoms" else {}))
        return run.digest()

    contents = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert digest(specimen) == digest(contents) == digest(tmp_path / "a.json") == digest(name)
    library.describe(name, "")
    assert library.description(name) == ""


@pytest.mark.parametrize(
    ("text", "cause"), [("x" * 2001, "at most 2,000"), (5, "plain text"), ("\ud800", "plain text")]
)
def test_a_faulty_description_is_refused_and_the_old_one_stays(text, cause):
    library = workbench.specimens()
    old = library.description("Predator")
    with pytest.raises(InputError, match=cause):
        library.describe("Predator", text)
    assert library.description("Predator") == old


def test_a_name_never_leads_out_of_the_library():
    with pytest.raises(InputError, match="unknown specimen"):
        workbench.specimens("plants").remove("../microcosm/Predator")
    with pytest.raises(InputError, match="has no specimens"):
        workbench.specimens("morphogenesis")


@pytest.mark.parametrize("model", ["microcosm", "plants"])
def test_a_library_of_an_earlier_version_opens_whole_and_its_shipped_specimens_gain_descriptions(model):
    library = Library(BUILT_IN[model])
    for path in (ROOT / "tests" / "released" / "specimens" / model).glob("*.json"):
        library.add_text(path.stem, path.read_text("utf-8"))
    (example,) = set(library.names()) & shipped(library.model).keys()
    assert (library.description("Kept"), bool(library.description(example))) == ("", True)
    written = json.loads(library.path("Kept").read_text("utf-8"))
    library.describe("Kept", "From last year.")
    assert library.read("Kept") == written


def test_a_picture_is_drawn_from_the_specimen():
    library = workbench.specimens()

    def red_pixels(name):
        red, green, blue = np.asarray(library.picture(name, size=64), int).transpose(2, 0, 1)
        return ((red > 200) & (green < 110) & (blue > 50)).sum()

    assert red_pixels("Predator") > 50
    assert red_pixels("Armoured") == 0


def test_a_molecule_that_was_kept_between_two_cells_is_pictured_in_the_middle():
    def picture(offset):
        rod = {"atoms": [{"type": "c", "x": x + offset, "y": offset} for x in (-1, 0, 1)]}
        return np.asarray(workbench.specimens("atoms").picture(rod, size=64))

    assert np.array_equal(picture(0.4), picture(0))


def test_a_plant_is_pictured_as_it_has_grown():
    (frame,) = portrait_shot(BUILT_IN["plants"], workbench.specimens("plants").read("Moss"), open_device()).frames
    assert (frame.cells.values > NO_CELL / 2).sum() > 30
    assert frame.is_near


def test_a_model_that_declares_nothing_is_pictured_by_the_cell_that_it_places():
    model = replace(BUILT_IN["microcosm"], specimens=sdk.Specimens())
    (frame,) = portrait_shot(model, workbench.specimens().read("Predator"), open_device()).frames
    assert 1 < frame.camera.view[0] / frame.camera.scale < 2
    assert frame.bodies.spikes.any()


def test_a_plugins_own_key_called_description_reaches_its_edit():
    edits = sdk.Edits()
    field = sdk.Document("specimen", None, "", "a specimen", dict)
    edits.declare("Place", field)(lambda draft, specimen: None)
    contents = {"description": "a dune", "grains": 3}
    assert described(replace(BUILT_IN["atoms"], edits=edits), contents) == (contents, "a dune")


def test_the_manuals_examples_run(tmp_path, capsys):
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "specimens.md").read_text("utf-8"), re.DOTALL))
    exec(examples["python"], {})
    assert capsys.readouterr().out == "Maxwell, as it set out. 24\n"
    (tmp_path / "a.toml").write_text(examples["toml"])
    assert len(workbench.new(tmp_path / "a.toml").parameters["rules"]) == 28
    run = workbench.new(model="atoms", maxwell=False, patches_min=0, patches_max=0)
    run.edit("place_specimen", x=5, y=5, specimen=json.loads(examples["json"]))
    assert run.step(20).cells()["y"].min() > 6
