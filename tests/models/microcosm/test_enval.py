import numpy as np
import pytest
from support.scene import Scene, enzyme

import workbench


@pytest.mark.parametrize(("x", "y"), [(4, 4), (0, 0), (7, 7)])
def test_smoothing_spreads_one_tile_over_its_eight_neighbours(x, y):
    scene = Scene(enval=0, enval_smoothing=0.18)
    scene.enval[y, x] = 1
    expected = np.zeros((8, 8))
    expected[:3, :3], expected[1, 1] = 0.02, 0.84
    field = scene.step().fields[0]
    assert field == pytest.approx(np.roll(expected, (y - 1, x - 1), (0, 1)), abs=1e-5)
    assert field.sum() == 1


@pytest.mark.parametrize("alpha", [0.18, 1, 0.001])
def test_smoothing_follows_its_formula_and_keeps_the_sum_exactly(alpha):
    scene = Scene(enval_smoothing=alpha)
    scene.enval = np.random.default_rng(1).uniform(-3, 3, (8, 8))
    first = scene.step(0)
    before = first.fields[0]
    means = sum(np.roll(before, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1)) / 9
    assert first.step().fields[0] == pytest.approx((1 - alpha) * before + alpha * means, abs=1e-5)
    assert first.step(6000).fields[0].sum() == before.sum()


@pytest.mark.parametrize(("x", "y", "radius"), [(4, 4, 2), (0, 7, 2), (7, 1, 2), (0, 0, 1)])
def test_local_enval_is_the_mean_of_the_block(x, y, radius):
    scene = Scene(sensing_radius=radius, stress_exponent=1)
    scene.enval = np.random.default_rng(2).uniform(0, 1, (8, 8))
    local = np.roll(scene.enval, (radius - y, radius - x), (0, 1))[: 2 * radius + 1, : 2 * radius + 1].mean()
    outcome = scene.cell(x, y, optimal_enval=0, enval_stress_factor=1).step()
    assert outcome.cells.timer == pytest.approx([0.01 + local], abs=1e-5)


def test_deposits_are_made_before_smoothing():
    scene = Scene(enval_smoothing=0.18, scatter_radius=0).cell(enzymes=[enzyme("anabolase")]).molecules("A", "B", "C")
    assert scene.step().fields[0, 4, 3:6] == pytest.approx(0.5 - 0.54 * np.array([0.02, 0.84, 0.02]), abs=1e-4)


def test_enval_saturates_and_that_is_counted():
    pump = enzyme("anabolase", enval_pump=8, enval_sigma=1000)
    outcome = Scene(enval=-63, scatter_radius=0).cell(enzymes=[pump]).molecules("A", "B").step()
    assert (outcome.fields[0, 4, 4], outcome.statistics["saturations"]) == (-64, 1)


def test_the_default_world_never_saturates():
    assert workbench.new(preset="pond").step(2000).statistics()["saturations"] == 0
