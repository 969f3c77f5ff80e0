import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from support.lively import lively
from support.worlds import read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.analysis import sweep_runs as sweeping
from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_folder import Sweep
from workbench.device.device import Device
from workbench.runs.scenario import Scenario, choose_scenario

SMALL = {"width": 20, "height": 12}
GRID = """scenario = "world.toml"
steps = 60
every = 20
replicates = 2
[grid]
maintenance_cost_per_sec = [0.5, 40]
width = [19, 12]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lively("microcosm").save("world.toml")


def plan(text):
    Path("plan.toml").write_text(text, encoding="utf-8")
    return "plan.toml"


def results(folder="out"):
    return read_csv(Path(folder) / "results.csv")


@pytest.mark.parametrize(
    ("model", "varied"),
    [
        ("microcosm", "[log_random]\nmutation_rate = [0.01, 1]\n[grid]\npredation = [true, false]"),
        ("plants", "[random]\nlight_base = [5, 20]"),
        ("pair-rules", "[grid]\nrule.mortality = [0.01, 0.3]"),
        ("morphogenesis", "[grid]\ngenome.morphogens.0.decay = [0.01, 0.5]"),
        ("atoms", "[random]\nrestitution = [0, 1]"),
    ],
)
def test_each_row_is_repeated_by_its_command(model, varied, capsys, monkeypatch):
    (choose_scenario(model, "contact").changed(None, SMALL) if model == "pair-rules" else lively(model)).save(
        "world.toml"
    )
    samples = "samples = 2\n" * ("random" in varied)
    workbench.sweep(plan(f'scenario = "world.toml"\nsteps = 30\nreplicates = 2\n{samples}{varied}'), "out")
    rows = results()
    assert len({row["digest"] for row in rows}) == len(rows) >= 4
    Path("world.toml").unlink()
    monkeypatch.chdir("out")
    for row in rows[0], rows[-1]:
        assert main([*shlex.split(row["command"])[1:], "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["digest"] == row["digest"]


def test_a_scheduled_change_of_one_number_leaves_each_runs_others_alone():
    rule = "var birth = 1, death = 0;\nfunction proportion() { return [1, 1] }\nfunction algorithm(x) {\n"
    rule += "return !x[0] ? x : Math.random() < death ? [0, x[1]] : Math.random() < birth ? [1, 1] : x }"
    edit = {"kind": "set_parameters", "tick": 5, "rule.death": 0.2}
    Scenario.from_json({"model": "pair-rules", "parameters": SMALL | {"rule": rule}, "edits": [edit]}).save("a.toml")
    table = workbench.sweep(plan('scenario = "a.toml"\nsteps = 80\nreplicates = 1\n[grid]\nrule.birth = [1, 0]'), "out")
    assert (table["share_1"][0] > 0.5, table["share_1"][1]) == (True, 0)


def test_a_row_says_if_a_scheduled_edit_did_not_fit_its_world():
    table = workbench.sweep(
        plan('model = "plants"\npreset = "garden"\nsteps = 1\nreplicates = 1\n[grid]\ngenes = [32, 16]'), "out"
    )
    assert (table["notice"][0], "the specimen has 32 genes" in table["notice"][1]) == (None, True)


def test_statuses_and_summaries():
    workbench.sweep(plan(GRID + '[stop]\nstatistic = "population"\nat_least = 170'), "out")
    sweep, rows = Sweep.load("out"), results()
    for row in rows:
        cells = int(row["population"])
        assert row["status"] == ("extinct" if cells == 0 else "stopped" if cells >= 170 else "finished")
        assert (row["tick"] == "60") >= (row["status"] == "finished")
    assert {row["status"] for row in rows} == {"extinct", "stopped", "finished"}
    fed, starved = sweep.summaries("population", ["maintenance_cost_per_sec"])
    by_seed = np.reshape([int(row["population"]) for row in rows[:4]], (2, 2)).mean(axis=0)
    margin = 12.706 * np.std(by_seed, ddof=1) / np.sqrt(2)
    assert (fed.n, fed.mean, fed.margin) == pytest.approx((2, by_seed.mean(), margin), rel=1e-3)
    assert (starved.point, starved.statuses["extinct"]) == ({"maintenance_cost_per_sec": 40}, 4)


def test_random_points_fill_their_ranges_and_follow_the_seed():
    text = "steps = 1\nsamples = 4000\n[random]\nmax_enzymes = [3, 6]\n[log_random]\nmutation_rate = [0.0001, 1]"
    points = read_plan(plan(text)).points
    assert {point["max_enzymes"] for point in points} == {3, 4, 5, 6}
    assert np.quantile(np.log10([point["mutation_rate"] for point in points]), [0, 0.5, 1]) == pytest.approx(
        [-4, -2, 0], abs=0.1
    )
    assert read_plan(plan(text)).points == points != read_plan(plan("seed = 7\n" + text)).points


@pytest.mark.parametrize(
    ("values", "count"),
    [([10, 100, 60, 95, 50, 200, 150], 2), ([10, 100, 70, 100, 70], 0), ([1, 100, 2, 4, 2, 4, 2], 1), ([9, 5, 1], 0)],
)
def test_booms(values, count):
    booms = sweeping.Booms()
    for value in values:
        booms.see(value)
    assert (booms.count, booms.highest) == (count, max(values))


def test_an_interrupted_sweep_goes_on_to_the_same_table(monkeypatch):
    workbench.sweep(plan(GRID), "whole")
    monkeypatch.setattr(Device, "batch_tiles", 1)
    running = Sweep.begin(read_plan("plan.toml"), "out").running()
    kept = [next(filter(None, running))["run"] for _ in range(3)]
    with pytest.raises(workbench.InputError, match="another sweep is running"):
        workbench.sweep("plan.toml", "out")
    running.close()
    assert len(results()) == 3
    with Path("out/rows.jsonl").open("a") as journal:
        journal.write('{"run": 7, "status": "fini')
    rest = [row["run"] for row in Sweep.begin(read_plan("plan.toml"), "out").running() if row]
    assert (sorted(kept + rest), results()) == (list(range(8)), results("whole"))


def test_a_failed_run_is_reported_the_rest_go_on_and_it_is_tried_again(monkeypatch, capsys):
    def fragile(device, histories, *starts):
        if any(one.scenario.seed == "42" and one.scenario.parameters["width"] == 12 for one in histories):
            raise workbench.DeviceError("the device gave up")
        return batch(device, histories, *starts)

    batch = sweeping.Batch
    with monkeypatch.context() as patch:
        patch.setattr(sweeping, "Batch", fragile)
        assert main(["sweep", plan(GRID), "--out=out"]) == 1
    assert "run 2 failed: the device gave up" in capsys.readouterr().err
    assert [(row["run"], row["error"]) for row in results() if row["status"] == "failed" or not row["digest"]] == [
        (run, "the device gave up") for run in "26"
    ]
    assert [(one.n, one.blanks) for one in Sweep.load("out").summaries("population", ["width"])] == [(2, 0), (1, 2)]
    assert main(["sweep", "plan.toml", "--out=out"]) == 0
    assert all(row["digest"] and not row["error"] for row in results())


def test_another_plan_never_replaces_results_unasked(capsys):
    workbench.sweep(plan(GRID), "out")
    rows = results()
    assert main(["sweep", plan(GRID.replace("60", "20")), "--out=out"]) == 2
    assert ("holds another sweep" in capsys.readouterr().err, results()) == (True, rows)
    assert main(["sweep", "plan.toml", "--out=out", "--force"]) == 0
    assert {row["tick"] for row in results()} == {"20"}


def test_editing_the_folders_plan_never_relabels_its_rows(capsys):
    workbench.sweep(plan(GRID), "out")
    rows, own = results(), Path("out/plan.toml")
    own.write_text(own.read_text().replace("0.5", "0.7"))
    assert (main(["sweep", str(own), "--out=out"]), results()) == (2, rows)
    with pytest.raises(workbench.InputError, match="has been changed since"):
        Sweep.load("out")


def test_the_users_own_plan_is_never_overwritten():
    assert (main(["sweep", plan(GRID), "--out=.", "--force"]), Path("plan.toml").read_text()) == (2, GRID)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("replicates = 2", "needs steps"),
        ("steps = 5\nreplicate = 2", "replicates"),
        ("steps = 5\n[grid]\nmutation_rat = [1]", "mutation_rate"),
        ("steps = 5\n[grid]\nmutation_rate = [0.5, 2]", "mutation_rate must be"),
        ("steps = 5\n[grid]\nmutation_rate = 0.5", "must be a list"),
        ("steps = 5\n[grid]\nmutation_rate = []", "must be a list"),
        ("steps = 5\n[grid]\nmutation_rate = [0.1, 0.1]", "twice"),
        ('steps = 5\n[grid]\nmutation_rate = [0.1, "0.1"]', "mutation_rate has a value twice"),
        ("steps = 5\n[grid]\nmutation_rate = [0.1, 0.10000001]", "mutation_rate has a value twice"),
        ('steps = 5\n[grid]\npredation = [true, "on"]', "predation has a value twice"),
        ("steps = 5\n[parameters]\ndt = 0.1\n[grid]\ndt = [0.2, 0.3]", "dt is varied, so its value under"),
        ("steps = 5\n[random]\nmax_enzymes = [3.5, 6]", "max_enzymes is a whole number"),
        ('steps = 5\npreset = ""', "preset is blank"),
        ('steps = 5\n[stop]\nstatistic = "population"\nat_least = 5\nat_most = 50', "at_most must be below at_least"),
        ("steps = 5\n[grid]\nwidth = [99, 8]\ninitial_cells = [5000]", "width = 8, initial_cells = 5000"),
        ("steps = 5\n[random]\nmutation_rate = [1, 0]", "must not pass"),
        ("steps = 5\n[random]\npredation = [0, 1]", "not a number"),
        ("steps = 5\n[log_random]\nmutation_rate = [0, 1]", "above 0"),
        ("steps = 5\n[random]\ndt = [0.1, 1]\n[grid]\ndt = [1]", "varied twice"),
        ("steps = 5\nsamples = 3", "samples needs"),
        ("steps = 5\nreplicates = 100000\n[grid]\ndt = [0.1, 1]", "200,000 runs"),
        ('steps = 5\n[stop]\nstatistic = "cells"\nat_most = 1', "statistic"),
        ('steps = 5\n[stop]\nstatistic = "population"', "at_most or at_least"),
        ('steps = 5\nscenario = "missing.toml"', "missing.toml"),
        ('steps = 5\nmodel = "pair-rules"\n[grid]\nrule = ["x"]', "cannot be varied whole"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_is_written(text, cause, capsys):
    assert main(["sweep", plan(text), "--out=out"]) == 2
    assert (cause in capsys.readouterr().err, Path("out").exists()) == (True, False)
