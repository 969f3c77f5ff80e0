"""Sweep folders of version 0.2.0, and one of 0.3.0. Each was interrupted after three of its four runs."""

import shutil
from pathlib import Path

import pytest
from support.worlds import read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.analysis.sweep_folder import Sweep

FOLDERS = Path(__file__).parent / "sweeps"


def copied(name, tmp_path):
    return Path(shutil.copytree(FOLDERS / name, tmp_path / name))


def stored(folder):
    return [(folder / name).read_bytes() for name in ("plan.toml", "scenario.toml", "rows.jsonl", "results.csv")]


@pytest.mark.parametrize(
    "name", ["interrupted", "overridden", "overridden-later", "refilled", "misread", "refused-rule", "of-0.3.0"]
)
def test_it_opens_whole_and_each_run_is_repeated_to_its_digest(name, tmp_path):
    sweep = Sweep.load(folder := copied(name, tmp_path))
    sweep.write_table()
    assert (len(sweep.rows), read_csv(folder / "results.csv")) == (3, read_csv(FOLDERS / name / "results.csv"))
    for run, row in sweep.rows.items():
        assert workbench.new(sweep.scenario_of(run)).step(row["tick"]).digest() == row["digest"]


def test_it_goes_on_to_the_table_that_its_own_version_gave(tmp_path):
    """Its seed has an accent that a new plan would spell otherwise."""
    folder = copied("interrupted", tmp_path)
    assert Sweep.load(folder).unfinished == [3]
    table = workbench.sweep(folder / "plan.toml", folder)
    assert [digest[:16] for digest in table["digest"]] == [
        "6221cf55286bb15a",
        "299f2e88cd66b87b",
        "5d55ee5e48da537a",
        "b831de99aeab71fe",
    ]
    assert read_csv(folder / "results.csv")[:3] == read_csv(FOLDERS / "interrupted/results.csv")


def test_only_the_runs_that_join_those_of_version_0_3_have_curves(tmp_path):
    folder = copied("of-0.3.0", tmp_path)
    assert (Sweep.load(folder).unfinished, Sweep.load(folder).curves("population", [])) == ([3], [])
    assert workbench.sweep(folder / "plan.toml", folder)["digest"][3][:16] == "adc8ee95036a3c1b"
    assert read_csv(folder / "results.csv")[:3] == read_csv(FOLDERS / "of-0.3.0/results.csv")
    assert [look["run"] for look in read_csv(folder / "series.csv")] == ["3"] * 5


@pytest.mark.parametrize(
    ("name", "cause"),
    [("overridden", "an edit at tick 0 overrode .* enval_smoothing"), ("overridden-later", "override it at tick 30")],
)
def test_rows_whose_factor_was_overridden_are_kept_and_never_joined_by_new_ones(name, cause, tmp_path):
    folder = copied(name, tmp_path)
    with pytest.raises(workbench.InputError, match=cause):
        list(Sweep.load(folder).running())
    with pytest.raises(workbench.InputError, match=cause):
        workbench.sweep(folder / "plan.toml", folder)
    assert stored(folder) == stored(FOLDERS / name)


@pytest.mark.parametrize("name", ["misread", "refused-rule"])
def test_rows_of_a_rule_that_was_misread_are_never_joined_by_new_ones(name, tmp_path):
    folder = copied(name, tmp_path)
    with pytest.raises(workbench.InputError, match="its rule is now read otherwise, or refused"):
        list(Sweep.load(folder).running())
    assert main(["sweep", str(folder / "plan.toml"), f"--out={folder}"]) == 2
    assert stored(folder) == stored(FOLDERS / name)


def test_an_overridden_sweep_can_be_run_again(tmp_path):
    folder = copied("overridden", tmp_path)
    assert main(["sweep", str(folder / "plan.toml"), f"--out={folder}", "--force"]) == 0
    assert len({row["digest"] for row in read_csv(folder / "results.csv")}) == 4


def test_runs_that_were_ended_before_an_edit_refilled_them_are_run_again(tmp_path):
    folder = copied("refilled", tmp_path)
    assert [row["status"] for row in read_csv(folder / "results.csv")] == ["extinct"] * 3
    assert workbench.sweep(folder / "plan.toml", folder)["status"].tolist() == ["finished"] * 4


def test_no_run_joins_old_ones_that_would_now_end_otherwise(tmp_path):
    folder = copied("interrupted", tmp_path)
    journal = folder / "rows.jsonl"
    journal.write_text(journal.read_text().replace('"digest": "', '"digest": "0'))
    before = stored(folder)
    with pytest.raises(workbench.InputError, match="now ends with another digest"):
        workbench.sweep(folder / "plan.toml", folder)
    assert stored(folder) == before
