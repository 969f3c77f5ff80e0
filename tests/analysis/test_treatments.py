"""Each run of a designed plan is held against the same run, made by hand."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from support.lively import lively
from support.worlds import read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_folder import Sweep
from workbench.device.device import Device
from workbench.runs.scenario import Scenario

SHOCK = {"kind": "add_enval", "amount": 0.3, "tick": 10, "every": 20}
BREADTH = "mean(enzymes.enval_sigma)"
PLAN = {
    "scenario": "world.toml",
    "steps": 50,
    "every": 20,
    "replicates": 3,
    "control": "constant",
    "treatments": {"shocked": {"parameters": {"mutation_rate": 0.2}, "edits": [SHOCK]}, "constant": {}},
    "measures": {"breadth": BREADTH},
}
TABLES = ("results.csv", "series.csv", "contrasts.csv")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lively("microcosm").save("world.toml")


def tables(folder):
    return [Path(folder, name).read_bytes() for name in TABLES]


def shocked(run, steps, amount=0.3, ticks=(10, 30, 50)):
    first = run.tick
    for tick in ticks:
        run.seek(first + tick).edit("add_enval", amount=amount)
    return run.seek(first + steps)


def repeated_by_its_command(row, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.chdir("out")
        assert main([*shlex.split(row["command"])[1:], "--json"]) == 0
    return json.loads(capsys.readouterr().out)["digest"] == row["digest"]


def test_treatments_cross_with_the_grid_and_each_table_is_true_of_the_runs(capsys, monkeypatch):
    workbench.sweep(PLAN | {"grid": {"enval_smoothing": [0.1, 0.9]}}, "out")
    rows, series, contrasts = (read_csv(Path("out", name)) for name in TABLES)
    assert [row["treatment"] for row in rows] == ["shocked"] * 6 + ["constant"] * 6
    for row in rows[::5]:
        own = {"seed": row["seed"], "enval_smoothing": row["enval_smoothing"]}
        if row["treatment"] == "shocked":
            run = shocked(workbench.new("world.toml", mutation_rate=0.2, **own), 50)
        else:
            run = workbench.new("world.toml", **own).step(50)
        assert run.digest() == row["digest"]
        assert float(row["breadth"]) == pytest.approx(np.nanmean(run.table("enzymes")["enval_sigma"]))
        looks = [look for look in series if look["run"] == row["run"]]
        assert [look["tick"] for look in looks] == ["0", "20", "40", "50"]
        for look in looks:
            run.seek(int(look["tick"]))
            assert (float(look["breadth"]), int(look["births"])) == (run.measure(BREADTH), run.statistics()["births"])
    assert repeated_by_its_command(rows[4], capsys, monkeypatch)

    (found,) = (one for one in contrasts if (one["measure"], one["enval_smoothing"]) == ("breadth", "0.9"))
    treated, control = (np.array([float(row["breadth"]) for row in rows[first : first + 3]]) for first in (3, 9))
    difference, margin = (treated - control).mean(), 4.3027 * (treated - control).std(ddof=1) / np.sqrt(3)
    assert (found["treatment"], found["control"], found["n"]) == ("shocked", "constant", "3")
    assert [float(found[name]) for name in ("difference", "low", "high", "control_mean")] == pytest.approx(
        [difference, difference - margin, difference + margin, control.mean()], rel=1e-3
    )


def test_a_file_and_a_dict_are_one_plan_however_it_is_batched_or_interrupted(monkeypatch):
    Path("plan.toml").write_text(tomli_w.dumps(PLAN | {"grid": {"max_enzymes": [4, 6]}}))
    workbench.sweep("plan.toml", "whole")
    monkeypatch.setattr(Device, "batch_tiles", 1)
    running = Sweep.begin(read_plan("plan.toml"), "out").running()
    for _ in range(7):
        next(filter(None, running))
    running.close()
    with Path("out/looks.bin").open("ab") as looks:
        looks.write(b'{"run": 7, "digest": "0", "looks": 4}\n\0\0')
    assert Sweep.load("out").unfinished == list(range(7, 12))
    workbench.sweep(PLAN | {"scenario": Path("world.toml"), "grid": {"max_enzymes": np.arange(4, 7, 2)}}, "out")
    assert tables("out") == tables("whole")


def test_runs_whose_looks_are_lost_are_made_again():
    workbench.sweep(PLAN, "out")
    before, looks = tables("out"), Path("out/looks.bin")
    looks.write_bytes(looks.read_bytes()[:-1])
    assert len(Sweep.load("out").unfinished) == 1
    looks.unlink()
    workbench.sweep("out/plan.toml", "out")
    assert tables("out") == before


def test_a_treatments_own_scenario_gets_the_plans_seeds_and_parameters():
    lively("microcosm", max_enzymes=3).changed("its own seed").save("other.toml")
    treatments = {"usual": {}, "few/enzymes": {"scenario": "other.toml"}}
    plan = PLAN | {"treatments": treatments, "control": None, "seed": "s", "parameters": {"enval_smoothing": 0.5}}
    table = workbench.sweep(plan, "out")
    by_hand = workbench.new("other.toml", seed="s-r3", enval_smoothing=0.5).step(50)
    Path("other.toml").unlink()
    assert table["digest"][5] == by_hand.digest() == Sweep.load("out").repeat(5).digest()
    assert {row["control"] for row in read_csv(Path("out/contrasts.csv"))} == {"usual"}
    own = Path("out/scenario-2.toml")
    own.write_text(own.read_text().replace("max_enzymes = 3", "max_enzymes = 4"))
    with pytest.raises(workbench.InputError, match="has been changed since"):
        Sweep.load("out")


def test_an_edits_argument_and_timing_are_factors(capsys, monkeypatch):
    treatments = {"constant": {}, "shocked": {"edits": [{"kind": "add_enval", "tick": 10}]}}
    grid = {"edits": {"add_enval": {"amount": [0.1, -0.4], "every": [15, 100]}}}
    workbench.sweep(PLAN | {"treatments": treatments, "grid": grid, "replicates": 1}, "out")
    rows = read_csv(Path("out/results.csv"))
    assert {row["digest"] for row in rows[:4]} == {workbench.new("world.toml").step(50).digest()}
    for row in rows[4:]:
        amount, ticks = row["edits.add_enval.amount"], range(10, 51, int(row["edits.add_enval.every"]))
        assert row["digest"] == shocked(workbench.new("world.toml"), 50, amount, ticks).digest()
    assert repeated_by_its_command(rows[6], capsys, monkeypatch)


def test_one_of_a_scenarios_edits_of_a_kind_is_varied_by_its_number():
    edits = [{"kind": "kill", "tick": tick, "where": {"x": 0, "y": 0, "width": 2, "height": 9}} for tick in (0, 5)]
    world = Scenario.from_json(lively("microcosm").to_json() | {"edits": edits})
    plan = {"scenario": world, "steps": 5, "replicates": 1}
    table = workbench.sweep(plan | {"grid": {"edits.kill.2.where.width": [1, 19]}}, "out")
    for width, digest in zip((1, 19), table["digest"], strict=True):
        run = workbench.new("world.toml")
        run.edit("kill", edits[0]["where"])
        run.step(5).edit("kill", edits[1]["where"] | {"width": width})
        assert run.digest() == digest


def test_a_start_is_reseeded_and_its_edits_count_from_where_it_stands(capsys, monkeypatch):
    evolved = workbench.new("world.toml", statistics={"breadth": "-1"}).step(20)
    evolved.set(enval_pump=0.2)
    evolved.step(20).edit("kill")
    evolved.seek(33).save("evolved.microcosm")
    treatment = {"parameters": {"enval_smoothing": 0.5}, "edits": [SHOCK | {"tick": 0, "until": 25}]}
    plan = PLAN | {"scenario": None, "start": "evolved.microcosm", "treatments": {"constant": {}, "shocked": treatment}}
    workbench.sweep(plan, "out")
    rows, before = read_csv(Path("out/results.csv")), tables("out")
    assert len({row["digest"] for row in rows}) == 6
    for row in rows[::2]:
        run = workbench.load("evolved.microcosm")
        run.reseed(row["seed"])
        if row["treatment"] == "shocked":
            run.set(enval_smoothing=0.5)
        assert shocked(run, 50, ticks=(0, 20) if row["treatment"] == "shocked" else ()).digest() == row["digest"]
    assert [look["tick"] for look in read_csv(Path("out/series.csv"))][:4] == ["33", "53", "73", "83"]
    workbench.sweep(plan | {"start": evolved}, "out")
    with pytest.raises(workbench.InputError, match="holds another sweep"):
        workbench.sweep(plan | {"start": evolved.seek(34)}, "out")
    Path("evolved.microcosm").unlink()
    assert (repeated_by_its_command(rows[5], capsys, monkeypatch), tables("out")) == (True, before)
    opened = Sweep.load("out").repeat(5)
    assert -1 not in opened.series()["breadth"]
    assert (opened.seek(0).seek(83).digest(), opened.statistics()["breadth"]) == (
        rows[5]["digest"],
        float(rows[5]["breadth"]),
    )


def test_a_mean_curve_counts_the_extinct_and_ends_at_the_summary():
    cull = {"kind": "kill", "tick": 15, "where": {"x": 0, "y": 0, "width": 4, "height": 8}}
    treatments = {"culled": {"edits": [cull]}, "constant": {}}
    few = {"initial_cells": 1, "width": 8, "height": 8}
    plan = PLAN | {"treatments": treatments, "parameters": few, "steps": 60, "every": 10, "replicates": 8}
    workbench.sweep(plan, "out")
    sweep = Sweep.load("out")
    for measure in ("population", "breadth"):
        curves, summary = sweep.curves(measure, ["treatment"])[0], sweep.summaries(measure, ["treatment"])[0]
        deaths = [sweep.rows[run]["tick"] for run in curves.runs if sweep.rows[run]["status"] == "extinct"]
        assert 0 < len(deaths) < 7
        assert (curves.label, curves.extinctions[:, 0].tolist()) == ("culled", deaths)
        assert (curves.mean[-1], curves.margin[-1], curves.n[-1]) == pytest.approx(
            (summary.mean, summary.margin, 8 if measure == "population" else 8 - len(deaths))
        )
    assert sweep.curves("booms", []) == []


def test_a_measure_can_stop_a_run_and_be_watched():
    plan = {"scenario": "world.toml", "steps": 50, "every": 10, "replicates": 1, "watch": "late"}
    table = workbench.sweep(plan | {"measures": {"late": "tick"}, "stop": {"statistic": "late", "at_least": 25}}, "out")
    assert (table["status"][0], table["tick"][0], table["peak"][0]) == ("stopped", 30, 30)
    assert not Path("out/contrasts.csv").exists()


def test_a_series_file_that_the_user_put_in_an_older_folder_is_never_replaced():
    shutil.copytree(Path(__file__).parents[1] / "released/sweeps/interrupted", "out")
    Path("out/series.csv").write_text("mine")
    with pytest.raises(workbench.InputError, match=r"series\.csv of its own"):
        workbench.sweep("out/plan.toml", "out")
    assert Path("out/series.csv").read_text() == "mine"


def treated(**treatment):
    return {"treatments": {"constant": {}, "other": treatment}}


FROM_A_RUN = {"scenario": None, "start": "saved.microcosm"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"control": "constnt"}, "control: .* did you mean constant"),
        ({"treatments": {}}, "there are none"),
        ({"treatments": ["a", "b"]}, "each treatment must be a table"),
        (treated(mutation_rate=0.2), "treatment other: unknown key 'mutation_rate'"),
        (treated(parameters={"mutation_rat": 0.2}), "treatment other: .* did you mean mutation_rate"),
        (treated(parameters={"mutation_rate": 2}), "treatment other: mutation_rate must be"),
        (treated(edits=SHOCK), "edits must be a list"),
        (treated(edits=[SHOCK | {"amout": 1}]), "treatment other: the edit 'add_enval': .* did you mean amount"),
        (treated(edits=[{"amount": 1}]), "an edit has no kind"),
        (treated(edits=[SHOCK | {"tick": 51}]), "never reach tick 51"),
        (treated(edits=[{"kind": "reseed", "seed": 1}]), "cannot reseed"),
        (treated(scenario="missing.toml"), "treatment other: missing.toml"),
        (treated(preset="garden"), "preset of the model plants"),
        (treated(parameters={"dt": 0.1}) | {"grid": {"dt": [0.2]}}, "its value in the treatment other"),
        (
            treated(edits=[{"kind": "set_parameters", "enval_pump": 0.1}]) | {"grid": {"enval_pump": [0.2]}},
            "an edit cannot set it too",
        ),
        ({"grid": {"edits.kill.tick": [1]}}, "no treatment and no scenario has such an edit"),
        ({"grid": {"edits.add_envl.amount": [1]}}, "did you mean add_enval"),
        ({"grid": {"edits.add_enval.amout": [1]}}, "did you mean amount"),
        ({"grid": {"edits.add_enval.amount": [0.5, "0.50"]}}, "has a value twice"),
        ({"grid": {"edits.add_enval.amount": [1, 1000]}}, "amount = 1000"),
        ({"grid": {"edits.add_enval.tick": [1, 99]}}, "never reach tick 99"),
        ({"grid": {"edits.1.amount": [1]}}, "as edits.add_enval.amount does"),
        ({"grid": {"edits.add_enval.amount": [1], "edits.add_enval.1.amount": [2]}}, "vary the same argument"),
        ({"edits": [SHOCK], "grid": {"edits.add_enval.amount": [1]}}, "say which is varied"),
        ({"measures": {"breadth": "mean(enzymes.sigma)"}}, "the measure breadth: .* did you mean enval_sigma"),
        ({"measures": {"breadth": len}}, "expressions in quotes"),
        ({"measures": {"status": "tick"}}, "status already names"),
        ({"measures": {"dt": "tick"}, "grid": {"dt": [0.1]}}, "dt already names"),
        ({"replicates": 50_001}, "100,002 runs"),
        ({"start": "saved.microcosm"}, "takes no preset and no scenario"),
        (FROM_A_RUN | {"start": "world.toml"}, "not a Microcosm Workbench run"),
        (FROM_A_RUN | {"model": "plants"}, "a run of microcosm, not of plants"),
        (FROM_A_RUN, "treatment shocked: mutation_rate only shapes a new world"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_plan_is_refused_before_anything_is_written(changes, cause):
    if changes.get("start") == "saved.microcosm":
        workbench.new("world.toml").save("saved.microcosm")
    with pytest.raises(workbench.InputError, match=cause):
        workbench.sweep(PLAN | changes, "out")
    assert not Path("out").exists()


def test_a_control_may_be_named_by_its_number():
    workbench.sweep(PLAN | {"treatments": {"1": {}, "0": {}}, "control": 0}, "out")
    assert {row["control"] for row in read_csv(Path("out/contrasts.csv"))} == {"0"}
