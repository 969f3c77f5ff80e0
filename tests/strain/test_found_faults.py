"""Files that a reader once failed on, each as the smallest that shows the fault."""

import json

import h5py
import numpy as np
import pytest
from support.worlds import busy
from workbench.ui.film.reading import parse_film

import workbench
from workbench.models.atoms.experiment import Experiment
from workbench.runs.map_files import read_array
from workbench.sdk.grids import grid_of


def test_a_films_packed_picture_with_a_letter_beyond_ascii_is_refused():
    with pytest.raises(workbench.InputError, match="Base64"):
        parse_film({"pictures": {"logo": {"packed": "é"}}})


def test_a_sweeps_row_that_no_run_of_its_plan_could_give_is_refused(tmp_path):
    workbench.sweep({"steps": 2, "replicates": 1, "parameters": {"width": 8, "height": 8}}, tmp_path)
    row = json.loads((tmp_path / "rows.jsonl").read_text())
    for fault in ({"tick": 3}, {"tick": -1}, {"tick": 0.5}, {"digest": []}, {"notice": 1}, {"format_version": "3"}):
        (tmp_path / "rows.jsonl").write_text(json.dumps(row | fault) + "\n")
        with pytest.raises(workbench.InputError, match="does not belong to this plan"):
            workbench.Sweep.load(tmp_path)


@pytest.mark.parametrize(
    "text",
    ["0,5;-1\r\n2;0,25\r\n;\r\n", "0.5;-1\n2;0.25", "0.5\t-1\n2\t0.25\n", '"0.5","-1",\n"2", "0.25",\n'],
    ids=["decimal commas", "semicolons", "tabs", "quotes and a last comma"],
)
def test_an_array_is_read_however_a_spreadsheet_parts_its_numbers(text, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    assert read_array(tmp_path / "a.csv").tolist() == [[0.5, -1], [2, 0.25]]


@pytest.mark.parametrize("seed", ["\ud800", "", None, []])
def test_an_experiment_whose_seed_is_no_seed_is_refused(seed, tmp_path):
    Experiment.begin("random", "1").save(path := tmp_path / "a.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"seed": seed}))
    with pytest.raises(workbench.InputError, match="a seed is"):
        Experiment.load(path)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_an_array_with_more_than_a_double_holds_is_refused():
    with pytest.raises(workbench.InputError, match="must hold numbers within"):
        grid_of(np.full((1, 1), np.finfo(np.longdouble).max))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_measure_too_large_to_square_has_an_endless_interval_and_can_be_drawn(tmp_path):
    plan = {"steps": 1, "replicates": 2, "parameters": {"width": 8, "height": 8, "initial_cells": 9}}
    plan |= {"treatments": {"a": {}, "b": {"edits": [{"kind": "add_enval"}]}}}
    plan |= {"measures": {"vast": "1e200 * mean(tiles.enval) * mean(cells.x)"}}
    workbench.sweep(plan, tmp_path)
    assert workbench.Sweep.load(tmp_path).contrasts(["vast"])["high"].tolist() == [np.inf]
    for view in ("curves", "means", "contrasts"):
        workbench.sweep_figure(tmp_path, "vast", view=view).save(tmp_path / f"{view}.svg")


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_chronicle_is_read_from_a_file_whose_population_no_integer_holds(tmp_path):
    busy().step(20).save(path := tmp_path / "a.microcosm")
    with h5py.File(path, "r+") as file:
        file["series/1/population"][1] = 1e30
    assert workbench.chronicle(workbench.load(path))
