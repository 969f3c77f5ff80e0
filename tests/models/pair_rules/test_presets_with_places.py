"""The presets that use places, mixing or walls show what their descriptions and notes say."""

import numpy as np
import pytest

import workbench
from workbench.runs.scenario import choose_scenario


def preset(name, **parameters):
    return workbench.new(model="pair-rules", preset=name, sample_every=0, **parameters)


def shares(run, ticks, every=1):
    """By sample and type."""
    samples = (run.step(every).statistics() for _ in range(ticks // every))
    return np.array([[sample[f"share_{number}"] for number in range(3)] for sample in samples])


def well_mixed(start, infection, recovery, ticks):
    """Integrates dS/dt = -infection S I and dI/dt = infection S I - recovery I."""
    (susceptible, ill), steps, curve = start, 1000, []
    for _ in range(ticks):
        for _ in range(steps):
            infected = infection * susceptible * ill / steps
            susceptible -= infected
            ill += infected - recovery * ill / steps
        curve.append([susceptible, ill, 1 - susceptible - ill])
    return np.array(curve)


@pytest.mark.parametrize(("mixing", "walls", "follows"), [(1, None, True), (1, True, True), (0.5, None, False)])
def test_at_full_mixing_an_epidemic_follows_the_well_mixed_equations(mixing, walls, follows):
    """The ill start in one corner, which makes no difference only if place makes none."""
    run = preset("epidemic", width=512, height=512, mixing=mixing, walls=walls)
    run.edit("paint", {"x": 0, "y": 0, "width": 80, "height": 80}, type=1)
    start = run.statistics()
    # The ill infect only in the meetings in which they do not recover.
    expected = well_mixed((start["share_0"], start["share_1"]), (1 - 0.08) * 0.6, 0.08, 40)
    assert (np.abs(shares(run, 40) - expected).max() < 0.02) == follows


def test_a_little_travel_makes_the_epidemic_peak_sooner_and_higher():
    travelling, staying = (shares(preset("epidemic", mixing=mixing), 200, 10)[:, 1] for mixing in (0.002, 0))
    assert travelling.max() > 1.5 * staying.max()
    assert travelling.argmax() < staying.argmax()


@pytest.mark.slow
def test_the_epidemic_stays_if_immunity_wanes():
    runs = [preset("epidemic", width=128, height=128, **{"rule.waning": waning}) for waning in (0, 0.01)]
    lasting, waning = (shares(run.step(300), 200, 20)[:, 1].mean() for run in runs)
    assert (lasting, waning > 0.04) == (0, True)


def test_the_forest_burns_grows_back_and_burns_again():
    _, trees, fire = shares(preset("forest-fire"), 600, 50).T
    first_burn, regrowth, second_burn = trees[:6].min(), trees[6:9].max(), trees[9:].min()
    assert (0.1 < first_burn < regrowth - 0.15, 0.1 < second_burn < regrowth - 0.15, fire.all()) == (True, True, True)


@pytest.mark.parametrize("wind", [-1, 1])
def test_fire_runs_with_the_wind(wind):
    run = preset("forest-fire", width=96, height=96, **{"rule.wind": wind, "rule.lightning": 0})
    run.edit("paint", type=1)
    run.edit("paint", {"x": 48, "y": 48, "radius": 2}, type=2)
    burnt = np.nonzero(run.step(40).channel("type") != 1)[1]
    assert wind * (burnt.mean() - 48) > 8


def test_sand_and_water_settle_in_layers_on_the_floor_and_none_is_lost():
    run = preset("falling-sand", **{"rule.pouring": 0})
    before = np.bincount(run.channel("type").astype(int).ravel())
    types = run.step(800).channel("type").astype(int)
    air, water, sand = (np.nonzero(types == number)[0] for number in range(3))
    assert (np.bincount(types.ravel()) == before).all()
    assert np.percentile(air, 97) < np.percentile(water, 3)
    assert np.percentile(water, 75) < np.percentile(sand, 10)
    assert np.ptp((types == 0).sum(axis=0)) <= 4


def test_a_spout_piles_up_a_heap():
    run = preset("falling-sand", width=64, height=48)
    run.edit("paint", type=0)
    run.edit("paint", {"x": 32, "y": 10}, type=4)
    depths = (run.step(900).channel("type")[20:] == 2).sum(axis=0)
    assert depths[31:34].min() > depths[[24, 40]].max() > depths[[4, 60]].max() == 0


@pytest.mark.parametrize(("noise", "has_regions"), [(0.02, True), (0.2, False)])
def test_the_vote_forms_growing_regions_unless_it_is_noisy(noise, has_regions):
    run = preset("majority-vote", width=128, height=128, **{"rule.noise": noise})
    early, late = (run.step(ticks).statistics()["same_neighbours"] for ticks in (3, 147))
    assert (late > 7 and late > early + 0.5) == has_regions


def test_a_small_lead_wins_the_vote():
    rule = choose_scenario("pair-rules", "majority-vote").parameters["rule"].replace("[1, 1]", "[9, 11]")
    assert preset("majority-vote", rule=rule, width=128, height=128).step(300).statistics()["share_1"] > 0.9
