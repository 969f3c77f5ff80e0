"""Each factor and argument of a sweep takes effect, and its means count what is independent."""

from pathlib import Path

import pytest
from support.worlds import read_csv

import workbench
from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_folder import Sweep
from workbench.device.discovery import open_device

WORLD = """
[parameters]
width = 32
height = 24
base_enval = 0.05
[[edits]]
kind = "set_parameters"
enval_smoothing = 0.0
"""
SMOOTHING = 'scenario = "world.toml"\nsteps = 100\nreplicates = 2\n[grid]\nenval_smoothing = [0.01, 0.2, 0.9]'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def swept(plan, world=WORLD, **options):
    Path("world.toml").write_text(world)
    Path("plan.toml").write_text(plan)
    return workbench.sweep("plan.toml", "out", **options)


def test_a_factor_beats_an_edit_at_tick_0_in_every_run_of_a_batch():
    table = swept(SMOOTHING)
    assert len(set(table["digest"])) == 6
    for seed, value, digest in zip(table["seed"], table["enval_smoothing"], table["digest"], strict=True):
        alone = workbench.new("world.toml", seed=seed, enval_smoothing=value).step(100)
        assert (alone.parameters["enval_smoothing"], alone.digest()) == (value, digest)


@pytest.mark.parametrize("timing", ["tick = 50", "every = 50"])
def test_a_later_edit_that_would_override_a_factor_is_refused_by_name(timing):
    with pytest.raises(workbench.InputError, match=r"enval_smoothing .* edit 1 would override it at tick 50"):
        swept(SMOOTHING, WORLD + timing)
    assert not Path("out").exists()


def test_a_factor_that_does_nothing_adds_no_evidence():
    swept(
        "steps = 1200\nreplicates = 4\n[parameters]\nwidth = 32\nheight = 24\ninitial_cells = 4\nbase_enval = 0.05\n"
        "[grid]\nmaintenance_cost_per_sec = [0.05, 0.2]\nmeal_timer_relief = [0.05, 0.1, 0.2, 0.4, 0.8]"
    )
    summaries = Sweep.load("out").summaries("population", ["maintenance_cost_per_sec"])
    assert [(one.n, one.mean, round(one.margin, 1)) for one in summaries] == [(4, 30.5, 37.5), (4, 14.75, 11.1)]


@pytest.mark.parametrize(("density", "ending"), [(1, ("finished", "60")), (0, ("extinct", "20"))])
def test_a_run_is_not_extinct_if_a_scheduled_edit_brings_new_cells(density, ending):
    edits = f'[[edits]]\nkind = "kill"\ntick = 15\n[[edits]]\nkind = "place_founders"\ntick = 45\ndensity = {density}'
    swept('scenario = "world.toml"\nsteps = 60\nevery = 10\nreplicates = 1', WORLD + edits)
    (row,) = read_csv(Path("out/results.csv"))
    assert (row["status"], row["tick"]) == ending
    assert row["digest"] == workbench.new("world.toml").step(int(row["tick"])).digest()


def test_an_argument_that_could_not_be_used_is_refused_before_the_folder_is_made():
    for options, cause in (
        ({"device": "no such device"}, "no such device"),
        ({"scheduler": " "}, "scheduler must be"),
        ({"device": open_device(), "scheduler": "not an address"}, "device must be a name"),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            swept(SMOOTHING, **options)
    with pytest.raises(workbench.InputError, match="plan must be a path or a dict"):
        workbench.sweep(5, "out")
    assert not Path("out").exists()


RULE = """var rate = 0.1, other = 0;
function proportion() { return [1, 1] }
function algorithm(x) { %s; return Math.random() < rate ? [0, 0] : x }"""


@pytest.mark.parametrize("statement", ["var rate = 0.5", "rate = 0.5", "if (other == 0) return x"])
@pytest.mark.parametrize(
    "design",
    [
        {"grid": {"rule.rate": [0.2, 0.3]}},
        {"random": {"rule.rate": [0.2, 0.3]}, "samples": 2},
        {"treatments": {"usual": {"parameters": {"rule.rate": 0.1}}, "more": {"parameters": {"rule.rate": 0.3}}}},
    ],
    ids=["grid", "random", "treatment"],
)
def test_a_variable_that_its_rule_shadows_or_reassigns_is_refused(statement, design):
    def plan(statement):
        return {"model": "pair-rules", "parameters": {"rule": RULE % statement}, "steps": 1, **design}

    assert read_plan(plan("")).runs == 16
    with pytest.raises(workbench.InputError, match=r"rule\.rate .* declared again or assigned"):
        read_plan(plan(statement))


@pytest.mark.parametrize(
    "waking",
    [
        {"grid": {"rule.rate": [0.2, 0.3], "rule.other": [0, 1]}},
        {"grid": {"rule.rate": [0.2, 0.3]}, "edits": [{"kind": "set_parameters", "tick": 1, "rule.other": 1}]},
    ],
    ids=["factor", "edit"],
)
def test_a_variable_that_matters_only_in_some_runs_or_at_some_ticks_is_accepted(waking):
    rule = RULE % "if (other == 0) return x"
    assert "rule.rate" in read_plan({"model": "pair-rules", "parameters": {"rule": rule}, "steps": 1, **waking}).varied
