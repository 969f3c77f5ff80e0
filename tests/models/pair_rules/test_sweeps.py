"""Pair rules on the kernels."""

from collections import Counter

import numpy as np
import pytest

import workbench
from workbench.device.discovery import open_device
from workbench.models.pair_rules.memory import alias_tables
from workbench.models.pair_rules.table import CERTAIN
from workbench.models.pair_rules.tables import outcome_table
from workbench.models.pair_rules.tabulating import tabulate
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario


def world(weights, body, side=64):
    rule = f"function proportion() {{ return {weights} }} function algorithm(x) {{ {body} }}"
    return workbench.new(model="pair-rules", rule=rule, width=side, height=side, sample_every=0)


def ensemble(preset, runs, side, mortality=None):
    scenario = choose_scenario("pair-rules", preset)
    rule = scenario.parameters["rule"].replace("= 0.38", f"= {mortality or 0.38}")
    histories = [History(scenario.changed(seed, {"width": side, "height": side, "rule": rule})) for seed in range(runs)]
    return Batch(open_device(), histories)


def measured(batch, sweep):
    """By run: seven shares in %, and S."""
    batch.step(sweep - batch.tick)
    return np.array([list(values.values())[:8] for values in batch.statistics()]) * [*[100] * 7, 1]


def assert_agree(values, known, runs):
    """Within four standard errors of the difference, and the last digit that the known figures give."""
    for place, (mean, deviation) in known.items():
        error = (deviation**2 / runs + values[:, place].var(ddof=1) / len(values)) ** 0.5
        assert abs(values[:, place].mean() - mean) <= 4 * error + deviation / 4, place


def test_the_statistics_of_simple_grids():
    run = world([1, 0], "return x")
    assert [run.statistics()[name] for name in ("same_neighbours", "neighbours_0_0", "neighbours_1_0")] == [8, 8, None]
    run.edit("paint", np.indices((64, 64)).sum(axis=0) % 2 == 1, type=1)
    assert [run.statistics()[name] for name in ("same_neighbours", "share_1", "neighbours_0_1", "neighbours_1")] == [
        4,
        0.5,
        4,
        4,
    ]
    assert (run.channel("same_neighbours") == 4).all()


def test_a_random_start():
    start = measured(ensemble("chain", 8, 512), 0).mean(axis=0)
    assert start[:4] == pytest.approx([9.04, 0.45, 90.42, 0.09], abs=0.06)
    assert start[7] == pytest.approx(8 * ((start[:4] / 100) ** 2).sum(), abs=0.005)


def test_alias_tables_hold_every_chance_exactly():
    source = "function proportion() { return [1,1,1,1,1,1,1] } function algorithm(x) { var r = Math.random();"
    source += "if (r < 1e-9) return x; var n = Math.floor(r * r * 49); return [n % 7, Math.floor(n / 7)] }"
    dealt = Counter()
    for column in alias_tables(outcome_table(source))[3, 5].tolist():
        dealt[divmod(column >> 8 & 255, 16)] += column >> 16
        dealt[divmod(column & 255, 16)] += CERTAIN // 64 - (column >> 16)
    assert dealt == tabulate(source).outcomes[3, 5]


def test_a_chance_of_one_in_a_million_on_the_kernel():
    run = world([1, 0], "if (Math.random() < 1e-6) x[0] = 1; return x", 512).step(1000)
    assert run.statistics()["share_1"] * 512**2 == pytest.approx(262, abs=4 * 262**0.5)


def test_an_actor_reaches_each_of_its_eight_neighbours_alike():
    run, marked = (
        world([1, 0, 0], "return x[0] == 1 && Math.random() < 0.2 ? [1, 2] : x", 512),
        np.zeros((512, 512), bool),
    )
    marked[::4, ::4] = True
    run.edit("paint", marked, type=1)
    hits = (np.roll(run.step(8).channel("type"), (1, 1), (0, 1)) == 2).reshape(128, 4, 128, 4).mean(axis=(0, 2))
    around = np.delete(hits[:3, :3], 4)
    assert (hits.sum(), around) == (pytest.approx(around.sum()), pytest.approx([around.mean()] * 8, rel=0.07))


def test_chain_begins_as_measured():
    batch = ensemble("chain", 12, 512)
    assert_agree(measured(batch, 20), {0: (66.47, 0.09), 1: (0.005, 0.005), 2: (30.76, 0.19), 3: (2.76, 0.19)}, 100)
    assert_agree(measured(batch, 50), {0: (92.34, 0.17), 1: (0.09, 0.08), 2: (6.68, 0.08), 3: (0.89, 0.07)}, 100)


def test_the_chain_preset_goes_through_its_six_epochs():
    run = workbench.new(model="pair-rules", preset="chain", sample_every=0)
    shares = {
        sweep: list(run.step(sweep - run.tick).statistics().values())[:4] for sweep in (5, 20, 50, 100, 400, 1500)
    }
    assert shares[5][2] > 0.65
    assert shares[20][3] > max(0.02, shares[5][3], shares[50][3])
    assert (shares[50][0] > 0.9, 0 < shares[100][1] < 0.04, min(shares[400][1:3]) > 0.15) == (True,) * 3
    assert shares[1500] == pytest.approx([0.092, 0.584, 0.069, 0.255], abs=0.025)


S = 7


@pytest.mark.parametrize(
    ("preset", "mortality", "known"),
    [
        (
            "war",
            None,
            {
                10: {3: (13.8, 0.2), S: (5.37, 0.02)},
                100: {3: (4.79, 0.11), S: (7.04, 0.02)},
                1000: {3: (1.74, 0.13), S: (7.65, 0.03)},
            },
        ),
        (
            "pasture",
            None,
            {
                100: {0: (44.5, 0.9), 1: (19.4, 0.7), 2: (26.8, 0.7), 3: (4.6, 0.2), 4: (4.8, 0.2), S: (4.03, 0.03)},
                1000: {0: (37.8, 0.8), 1: (23.2, 0.5), 2: (27.3, 0.6), 3: (5.9, 0.8), 4: (5.9, 0.9), S: (3.86, 0.03)},
            },
        ),
        ("rock-paper-scissors", None, {1000: {0: (33.3, 1), 1: (33.3, 1), S: (5.23, 0.04)}}),
        ("contact", 0.2, {500: {1: (73.8, 0.2), S: (5.04, 0.02)}}),
        ("contact", 0.3, {500: {1: (52.7, 0.2), S: (4.37, 0.01)}}),
        ("contact", 0.38, {500: {1: (25.3, 0.5), S: (5.52, 0.04)}}),
        ("contact", 0.43, {500: {1: (0, 0.1), S: (8, 0.01)}}),
    ],
)
def test_the_other_rules_agree_with_sequential_runs(preset, mortality, known):
    batch = ensemble(preset, 4, 256, mortality)
    for sweep, figures in known.items():
        assert_agree(measured(batch, sweep), figures, 8)


@pytest.mark.slow
def test_the_contact_process_at_its_critical_point():
    batch = ensemble("contact", 6, 512, 0.409)
    assert_agree(measured(batch, 100), {1: (10.4, 0.2)}, 3)
    assert_agree(measured(batch, 1000), {1: (4.0, 0.4)}, 3)


@pytest.mark.slow
def test_chain_often_dies_out_and_else_saturates():
    batch = ensemble("chain", 40, 512)
    alive = measured(batch, 100)[:, 1] > 0
    assert 0.1 < 1 - alive.mean() < 0.5
    assert_agree(measured(batch, 400)[alive], {0: (53, 6), 1: (20, 4), 2: (21.1, 1.2), 3: (6, 3)}, 10)
    assert_agree(measured(batch, 1500)[alive], {0: (9.2, 0.4), 1: (58.4, 0.8), 2: (6.9, 0.3), 3: (25.5, 0.4)}, 10)


def test_a_new_rule_keeps_the_grid_and_one_with_other_types_is_refused():
    run = world([1, 1], "return x").step(3)
    grid = run.channel("type")
    run.set(rule=world([0, 1], "return [0, 0]").parameters["rule"])
    assert (run.channel("type") == grid).all()
    with pytest.raises(workbench.InputError, match="has 3 types and this world has 2, so it needs a new world"):
        run.set(rule=world([1, 1, 1], "return x").parameters["rule"])
    assert (len(run.log), run.step(20).statistics()["share_0"]) == (1, 1)


def test_sides_are_multiples_of_four():
    with pytest.raises(workbench.InputError, match="multiples of 4"):
        world([1], "return x", 30)
