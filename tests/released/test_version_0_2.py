"""What version 0.2.0 wrote, in every model, with the digests that it gave. Some of it has that version's faults."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from support.worlds import read_csv, replayed_plainly
from workbench.ui.cli.main import main

import workbench
from workbench.folders import user_folder
from workbench.runs.journal import Journal
from workbench.runs.opening import PAST_IS_LOST

HERE = Path(__file__).parent / "0.2.0"

DIGESTS = {
    "microcosm": ("c17edee742b64094", "5e58f79361ed4c20", "ef8f03bc25eee1ce"),
    "plants": ("46a8dc1e2385f639", "8faf91bfcea21a80", "eaea29ba78c722a6"),
    "pair-rules": ("1c16f9a25b8f3e70", "caa6eddadf629e41", "99934d97b475f794"),
    "morphogenesis": ("a226cb9c610a740c", "fd4a9989b1075a37", "7d885fec1dee915c"),
    "atoms": ("ff819fe5c45abb8e", "b3eea38670132cd4", "34e8708eed73cd5b"),
}
"""Of the edited branch at ticks 120 and 150, and of the unedited one at 140."""
TAXA = {"microcosm": 231, "plants": 27}


def assert_every_branch_is_true(run, every):
    for branch in run.history.branches:
        np.testing.assert_equal(branch.series.columns(), replayed_plainly(run, branch, every).series())


@pytest.mark.parametrize("model", DIGESTS)
def test_a_run_opens_whole_rewinds_and_goes_on(model):
    run, (saved, later, unedited) = workbench.load(HERE / f"{model}.microcosm"), DIGESTS[model]
    assert (run.tick, run.digest()[:16], run.history.branch.bookmarks) == (120, saved, {20: "edited"})
    if model in TAXA:
        assert (len(run.phylogeny()), run.phylogeny().traced_from) == (TAXA[model], 0)
    assert_every_branch_is_true(run, 10)
    assert run.step(30).digest()[:16] == later
    assert run.seek(10).seek(150).digest()[:16] == later
    run.switch_branch(1)
    assert run.digest()[:16] == unedited


@pytest.mark.parametrize("model", DIGESTS)
def test_a_replay_gives_the_same_run(model):
    run = workbench.replay(HERE / f"{model}.replay")
    assert (run.digest()[:16], run.history.branch.bookmarks) == (DIGESTS[model][0], {20: "edited"})


@pytest.mark.parametrize(
    ("name", "every", "ends"),
    [
        ("beyond-the-end", 25, [500, 500]),
        ("edit-beyond-the-end", 25, [500, 500]),
        ("borrowed-sample", 25, [500, 500]),
        ("recovered", 25, [500, 400]),
        ("outdated-sample", 5, [60]),
    ],
)
def test_a_file_with_a_fault_opens_with_its_series_mended(name, every, ends, tmp_path):
    path = HERE / "faulty" / f"{name}.microcosm"
    run = workbench.load(path)
    assert [branch.end for branch in run.history.branches] == ends
    assert_every_branch_is_true(run, every)
    assert main(["export", str(path), f"--csv={tmp_path}/a.csv"]) == 0
    assert [int(row["population"]) for row in read_csv(tmp_path / "a.csv")] == run.series()["population"].tolist()
    assert main(["run", f"--snapshot-in={path}", "--steps=0", f"--snapshot-out={tmp_path}/a.microcosm"]) == 0
    assert_every_branch_is_true(workbench.load(tmp_path / "a.microcosm"), every)


def test_a_file_whose_edits_are_out_of_order_goes_on_from_its_state(tmp_path):
    run = workbench.load(HERE / "faulty" / "edits-out-of-order.microcosm")
    assert (run.tick, run.digest()[:16], run.history.branch.start) == (350, "ae79629ec324070a", 350)
    run.step(10).save(tmp_path / "a.microcosm")
    run = workbench.load(tmp_path / "a.microcosm")
    run.switch_branch(1)
    assert run.seek(100).digest() == workbench.new(width=16, height=16).step(100).digest()


def test_a_file_whose_scenario_a_caller_altered_has_one_past_and_says_so(tmp_path, capsys):
    path = HERE / "faulty" / "altered-scenario.microcosm"
    run = workbench.load(path)
    assert (run.tick, run.history.branch.start, run.take_notices()) == (30, 30, [PAST_IS_LOST])
    with pytest.raises(workbench.InputError, match="cannot be replayed"):
        run.seek(10)
    assert main(["run", f"--snapshot-in={path}", "--steps=5", f"--snapshot-out={tmp_path}/a.microcosm"]) == 0
    assert workbench.load(tmp_path / "a.microcosm").history.branch.start == 30
    assert main(["export", str(path), f"--replay={tmp_path}/a.replay"]) == 2
    assert "cannot be replayed" in capsys.readouterr().err


def test_a_file_in_which_a_genome_was_only_set_again_keeps_its_past():
    run = workbench.load(HERE / "same-genome.microcosm")
    assert (run.history.branch.start, run.take_notices()) == (0, [])
    assert_every_branch_is_true(run, 5)


def test_a_crash_journal_is_recovered_with_every_sample():
    shutil.copytree(HERE / "journal", user_folder("journals") / "run-left")
    (journal,) = Journal.abandoned()
    run = journal.recover().resume()
    journal.release()
    assert (run.tick, run.digest()[:16], run.history.branch.bookmarks) == (400, "bb909d7d4b7651e2", {400: "culled"})
    assert [branch.end for branch in run.history.branches] == [500, 400]
    assert_every_branch_is_true(run, 25)


def test_an_experiment_goes_on_as_it_would_have(tmp_path):
    shutil.copy(HERE / "experiment.json", tmp_path)
    job = ["evolve", "--generations=5", f"--out={tmp_path}/experiment.json", "--resume", f"--csv={tmp_path}/a.csv"]
    assert main(job) == 0
    assert read_csv(tmp_path / "a.csv") == read_csv(HERE / "experiment-at-5.csv")
