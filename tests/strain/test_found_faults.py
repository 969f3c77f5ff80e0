"""What the fuzzers have found, each as the smallest file that shows it."""

import json

import pytest
from workbench.ui.film.reading import parse_film

import workbench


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
