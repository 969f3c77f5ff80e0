"""A run's measures are sampled with its statistics, and stay true whatever is done with its history."""

import numpy as np
import pytest
from support.lively import lively
from support.worlds import read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.models.registry import BUILT_IN
from workbench.runs.journal import Journal

# The model counts both on the device, so each sample can be checked against its own row.
CELLS, ENZYMES = "count(cells)", 'count(enzymes.enzyme_type == "anabolase")'


def new(**options):
    return workbench.new(lively("microcosm"), sample_every=5, **options)


def assert_true_of_every_branch(run, **statistics):
    for branch in run.history.branches:
        columns = branch.series.columns()
        assert columns["tick"].tolist() == list(range(0, branch.end + 1, 5))
        for name, statistic in statistics.items():
            assert columns[name].tolist() == columns[statistic].tolist(), (branch, name)


def branch_out(run):
    run.step(40).seek(20)
    run.edit("kill", {"x": 0, "y": 0, "width": 9, "height": 9})
    return run.step(30)


def test_functions_and_expressions_are_sampled_and_change_nothing():
    run = branch_out(new(statistics={"mine": lambda world: len(world.cells()["id"]), "anabolic": ENZYMES}))
    assert_true_of_every_branch(run, mine="population", anabolic="anabolases")
    assert run.seek(33).statistics()["mine"] == run.statistics()["population"]
    assert run.seek(50).digest() == branch_out(new()).digest()
    assert [statistic.name for statistic in run.world_statistics][-2:] == ["mine", "anabolic"]


@pytest.mark.parametrize("model", BUILT_IN)
def test_a_measure_that_comes_late_gets_the_past_that_it_would_have_had(model):
    measures = {"mine": "mean(cells.x * cells.age)" if BUILT_IN[model].cells else "mean(tiles.x * tiles.type)"}
    early = workbench.new(lively(model), sample_every=4, statistics=measures).step(12)
    late = workbench.new(lively(model), sample_every=4).step(12).seek(6)
    late.track(measures)
    assert late.series()["mine"].tolist() == early.series()["mine"].tolist()
    assert (len(set(late.series()["mine"])), late.tick) == (4, 6)


def test_a_redefined_measure_is_redone_in_every_branch_and_in_what_redo_returns_to():
    run = branch_out(new(statistics={"mine": CELLS}))
    beside = run.beside(1, 40)
    run.edit("kill")
    run.undo()
    run.track({"mine": ENZYMES})
    beside.step(10)
    run.redo()
    assert_true_of_every_branch(run, mine="anabolases")
    run.track({"mine": None})
    assert "mine" not in {**run.step(5).series(), **run.statistics()}


def test_a_replay_that_is_stopped_keeps_its_work_and_can_go_on():
    def stop_halfway(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    run = new().step(40)
    with pytest.raises(KeyboardInterrupt):
        run.track({"mine": CELLS}, stop_halfway)
    assert np.isnan(run.series()["mine"]).tolist() == [False] * 5 + [True] * 3 + [False]
    run.track({"mine": CELLS})
    assert_true_of_every_branch(run, mine="population")


def test_a_file_keeps_an_expression_and_only_the_samples_of_a_function(tmp_path):
    def mine(world):
        return world.statistics()["births"]

    branch_out(new(statistics={"mine": mine, "anabolic": ENZYMES})).save(tmp_path / "a.microcosm")
    run = workbench.load(tmp_path / "a.microcosm").step(10)
    assert run.measures == {"anabolic": ENZYMES}
    assert_true_of_every_branch(run, anabolic="anabolases")
    assert np.isnan(run.series()["mine"]).tolist() == [False] * 11 + [True] * 2
    assert_true_of_every_branch(workbench.load(tmp_path / "a.microcosm", statistics={"mine": mine}), mine="births")


def test_a_recovered_run_has_the_measures_that_came_after_its_checkpoint():
    run = new(statistics={"mine": CELLS, "gone": CELLS}).step(20)
    journal = Journal.begin(run.history.scenario)
    journal.checkpoint(run.saved())
    run.step(10).track({"mine": ENZYMES, "later": CELLS, "gone": None})
    journal.note(run.history, run.tick)
    recovered = journal.recover().resume()
    journal.discard()
    assert_true_of_every_branch(recovered, mine="anabolases", later="population")
    assert "gone" not in recovered.series()


def test_a_function_that_fails_later_is_blank_and_is_reported_once():
    run = new(statistics={"richest": lambda world: world.cells()["energy"].max()}).step(5)
    with pytest.warns(RuntimeWarning, match="richest: its function raised ValueError"):
        run.edit("kill")
    assert np.isnan(run.step(10).series()["richest"]).tolist() == [False, True, True, True]
    assert sum("richest" in notice for notice in run.take_notices()) == 1


def test_a_refused_measure_changes_nothing():
    run = new(statistics={"mine": CELLS}).step(10)
    for measures, cause in (
        ({"population": CELLS}, "already names"),
        ({"population": None}, "already names"),
        ({"my cells": CELLS}, "letters, digits and _"),
        ({"other": None}, "unknown measure"),
        ({"other": lambda world: world.cell()}, "other: its function raised AttributeError"),
        ({"other": lambda world: world.cells()["age"]}, "must give a number"),
        ({f"other_{number}": CELLS for number in range(50)}, "at most 50"),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            run.track({"mine": ENZYMES, **measures})
    assert run.measures == {"mine": CELLS}
    assert_true_of_every_branch(run, mine="population")


def test_the_command_writes_measures_and_a_saved_run_goes_on_with_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lively("microcosm").save("world.toml")
    shared = ["run", "--steps=10", "--stats-every=5", "--replicates=2"]
    assert main([*shared, "--scenario=world.toml", f"--measure=mine={ENZYMES}", "--snapshot-out=a.microcosm"]) == 0
    assert main([*shared, "--snapshot-in=a.microcosm", f"--measure=alive={CELLS}", "--csv=a.csv"]) == 0
    rows = read_csv(tmp_path / "a.csv")
    assert [(row["mine"], row["alive"]) for row in rows] == [(row["anabolases"], row["population"]) for row in rows]
    assert_true_of_every_branch(workbench.load("a-r2.microcosm"), mine="anabolases")
    assert (len(rows), main([*shared, "--measure=mine=mean(energy)"])) == (6, 2)
