"""Enval is drawn toward a target, which may differ from tile to tile and cycle in time."""

import math

import numpy as np
import pytest

import workbench


def lifeless(**parameters):
    usual = {"width": 16, "height": 8, "initial_cells": 0, "base_enval": 0.1, "enval_smoothing": 0}
    return workbench.new(**usual | parameters)


def mean_enval(run):
    run.check_invariants()
    return run.statistics()["enval_mean"]


def test_enval_moves_a_share_of_the_way_in_each_tick_and_the_ledger_counts_it():
    run = lifeless(held_enval=-0.4, hold_rate=0.1).step(7)
    assert mean_enval(run) == pytest.approx(-0.4 + 0.5 * 0.9**7, abs=1e-5)
    assert run.statistics()["enval_held"] == pytest.approx((mean_enval(run) - 0.1) * 16 * 8, abs=1e-3)


@pytest.mark.parametrize(
    ("parameters", "after"), [({"held_enval": 0}, 1.1 * 0.99), ({"hold_rate": 0.5}, 0.6), ({"enval_swing": 0}, 1.09)]
)
def test_any_one_of_the_parameters_turns_holding_on(parameters, after):
    run = lifeless(**parameters)
    run.edit("add_enval", amount=1)
    assert mean_enval(run.step(1)) == pytest.approx(after, abs=1e-5)


def test_the_target_follows_a_sine():
    run = lifeless(hold_rate=1, enval_swing=2, season_length=37)
    found = [run.step(1).statistics()["enval_mean"] for _ in range(80)]
    assert found == pytest.approx([0.1 + 2 * math.sin(2 * math.pi * tick / 37) for tick in range(1, 81)], abs=3e-6)


def test_the_rate_follows_the_season_and_never_passes_1():
    run = lifeless(held_enval=1, hold_rate=0.8, hold_rate_swing=-1, season_length=4)
    assert [mean_enval(run.step(1)) for _ in range(3)] == pytest.approx([0.1, 0.82, 1], abs=1e-5)


def test_a_painted_gradient_lasts_against_smoothing():
    run = lifeless(width=64, enval_smoothing=0.18)
    run.edit("hold_enval", value={"gradient": "x", "from": -0.5, "to": 0.5, "wave": True}, rate=0.1)
    expected = np.tile(-0.5 * np.cos(2 * np.pi * np.arange(64) / 64), (8, 1))
    assert run.channel("held_enval") == pytest.approx(expected, abs=1e-6)
    assert run.step(2000).channel("enval") == pytest.approx(expected, abs=0.005)


def test_two_halves_can_have_opposite_seasons_and_a_wall_is_not_held():
    run = lifeless(season_length=8)
    run.edit("hold_enval", value=0, rate=1, swing={"array": [[1], [-1]], "stretch": True})
    run.edit("build_wall", {"x": 0, "y": 0})
    enval = run.step(2).channel("enval")
    assert (enval[0, 0], enval[0, 1], enval[7, 1]) == pytest.approx((0.1, 1, -1), abs=1e-5)


def test_the_greatest_target_and_swing_stay_within_the_limit_of_enval():
    run = lifeless(base_enval=-64, held_enval=64, enval_swing=64, hold_rate=1, season_length=4)
    assert [mean_enval(run.step(1)) for _ in range(3)] == pytest.approx([64, 64, 0], abs=1e-4)
