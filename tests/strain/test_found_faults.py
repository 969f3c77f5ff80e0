"""Files that a reader once failed on, each as the smallest that shows the fault."""

import json

import pytest
from workbench.ui.film.reading import parse_film

import workbench
from workbench.runs.map_files import read_array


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
