"""A parameter that is painted over, or has nothing to act on, is never ignored in silence."""

import numpy as np
import pytest

import workbench
from workbench.analysis.plans import read_plan
from workbench.errors import InputError

SMALL = {"width": 16, "height": 12, "initial_cells": 20}
WEST = {"x": "0%", "y": "0%", "width": "50%", "height": "100%"}
EAST = {**WEST, "x": "50%"}
FLOWS = {"flow_rate": [0.001, 0.01]}


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"preset": "wild", "grid": FLOWS}, "flow_rate would have no effect, as set_flow"),
        ({"preset": "wild", "parameters": {"flow_rate": 0}}, "flow_rate would have no effect"),
        ({"preset": "gradient", "random": {"enval_swing": [0, 1]}}, "change that edit's swing"),
        (
            {"preset": "gradient", "treatments": {"calm": {}, "seasonal": {"parameters": {"enval_swing": 0.3}}}},
            "treatment seasonal: enval_swing would have no effect",
        ),
        ({"grid": FLOWS, "edits": [{"kind": "set_flow", "where": half} for half in (WEST, EAST)]}, "set_flow"),
        ({"grid": {"feed": ["A", "B"]}}, "no tile has a flow"),
        ({"grid": {"hold_rate_swing": [0, 1]}}, "no tile's enval is held"),
        ({"preset": "gradient", "grid": {"season_length": [100, 200]}}, "nothing follows the seasons"),
    ],
)
def test_a_plan_is_refused_if_its_parameter_can_have_no_effect(plan, cause):
    with pytest.raises(InputError, match=cause):
        read_plan({"steps": 100, **plan})


@pytest.mark.parametrize(
    "plan",
    [
        {"grid": FLOWS, "edits": [{"kind": "set_flow", "where": WEST}]},
        {"grid": FLOWS, "edits": [{"kind": "set_flow", "tick": 50}]},
        {"grid": FLOWS, "edits": [{"kind": "set_flow"}, {"kind": "reset_landscape", "tick": 50}]},
        {"grid": FLOWS, "treatments": {"painted": {"edits": [{"kind": "set_flow"}]}, "plain": {}}},
        {"grid": {"dispersal": [0, 1]}, "parameters": {"feed": None, "season_length": ""}},
        {"grid": {"feed": ["A", "B"], "flow_rate": [0, 0.01]}},
        {"preset": "chemostat", "grid": {"feed": ["A", "B"]}, "edits": [{"kind": "set_feed", "strength": 2}]},
        {"preset": "wild", "grid": {"season_length": [100, 200], "flow_swing": [0, 1]}},
    ],
)
def test_a_parameter_that_matters_in_some_run_can_be_varied(plan):
    assert len(read_plan({"steps": 100, **plan}).points) >= 2


def test_the_paint_of_a_saved_start_counts():
    run = workbench.new(**SMALL).step(5)
    run.edit("set_flow")
    with pytest.raises(InputError, match="flow_rate would have no effect"):
        read_plan({"start": run, "steps": 10, "grid": FLOWS})


def test_a_single_run_names_a_parameter_that_is_painted_over():
    run = workbench.new(preset="gradient", enval_swing=0.3, flow_rate=0.01, **SMALL)
    assert [notice.split()[0] for notice in run.take_notices()] == ["enval_swing"]
    run.set(hold_rate=0.5, dispersal=0.1)
    assert [notice.split()[0] for notice in run.take_notices()] == ["hold_rate"]
    run.edit("reset_landscape", WEST)
    run.set(held_enval=0.5)
    assert run.take_notices() == []


@pytest.mark.parametrize("rates", [[0, 0.05], [None, 0.05]])
def test_a_sweep_over_the_flow_has_its_ledger(tmp_path, rates):
    plan = {"parameters": SMALL, "steps": 50, "every": 10, "replicates": 1, "grid": {"flow_rate": rates}}
    table = workbench.sweep({**plan, "stop": {"statistic": "cells_washed", "at_least": 1}}, tmp_path / "flow")
    assert list(table["status"]) == ["finished", "stopped"]
    assert table["cells_washed"][1] == table["deaths"][1] > 0


def test_a_plan_from_python_takes_a_mask(tmp_path):
    edits = [{"kind": "build_wall", "where": np.eye(12, 16, dtype=bool)}]
    plan = {"parameters": SMALL, "steps": 1, "replicates": 1, "edits": edits, "measures": {"walls": "sum(tiles.wall)"}}
    assert list(workbench.sweep(plan, tmp_path / "walled")["walls"]) == [12]


def test_what_is_no_number_in_a_csv_is_quoted_in_its_refusal(tmp_path):
    (path := tmp_path / "hills.csv").write_text("1|2\n3|4\n")
    with pytest.raises(InputError, match=r"'1\|2'"):
        workbench.new(**SMALL).edit("set_enval", value={"array": path, "stretch": True})
