"""A world may have statistics beyond its model's, and gain more as it runs."""

import copy

import numpy as np
import pytest
from support.worlds import read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.runs.scenario import Scenario, choose_scenario


def genome_with(types):
    genome = copy.deepcopy(choose_scenario("morphogenesis", "healing").parameters["genome"])
    genome["types"] += [{"id": 100 + place} for place in range(len(genome["types"]), types)]
    return genome


@pytest.fixture
def world(tmp_path, monkeypatch):
    """It gains a tenth type at tick 10, and all its cells take that type."""
    monkeypatch.chdir(tmp_path)
    edits = [
        {"tick": 10, "kind": "set_parameters", "genome": genome_with(10)},
        {"tick": 10, "kind": "set_type", "type": 109},
    ]
    healing = choose_scenario("morphogenesis", "healing").changed(None, {"width": 16, "height": 16})
    Scenario.from_json(healing.to_json() | {"edits": edits}).save("world.toml")
    return workbench.new("world.toml").step(10)


def test_a_series_gains_the_column_and_a_file_keeps_it(world):
    np.testing.assert_equal(world.series()["type_9"], [np.nan, np.nan, world.statistics()["population"]])
    world.save("a.microcosm")
    loaded = workbench.load("a.microcosm").series()
    assert list(loaded) == list(world.series())
    np.testing.assert_equal(loaded, world.series())


def test_a_commands_csv_has_it_from_the_first_row(world, tmp_path):
    assert main(["run", "--scenario=world.toml", "--steps=10", "--stats-every=5", "--csv=a.csv"]) == 0
    rows = read_csv(tmp_path / "a.csv")
    assert [row["type_9"] for row in rows] == ["", "", str(world.statistics()["population"])]


def test_a_sweep_can_stop_on_it_but_not_on_one_that_the_world_never_has(world, tmp_path):
    plan = 'scenario = "world.toml"\nsteps = 50\nevery = 5\nreplicates = 1\n[stop]\nstatistic = "{}"\nat_least = 1\n'
    (tmp_path / "plan.toml").write_text(plan.format("type_9"))
    table = workbench.sweep("plan.toml", "out")
    assert [table[name][0] for name in ("status", "tick", "type_9")] == [
        "stopped",
        10,
        world.statistics()["population"],
    ]
    (tmp_path / "plan.toml").write_text(plan.format("morphogen_7"))
    with pytest.raises(workbench.InputError, match="this world has no morphogen_7"):
        workbench.sweep("plan.toml", "other")
