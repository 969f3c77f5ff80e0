import numpy as np
import pytest
from support.scene import assert_even, assert_share, assert_uniform

import workbench
from workbench.models.microcosm.formulas import formula_of
from workbench.models.microcosm.tables import ATOMS
from workbench.runs.scenario import choose_scenario


@pytest.fixture(scope="module")
def world():
    return workbench.new(width=100, height=100, initial_cells=5000, base_enval=0.3)


def test_the_default_world():
    run = workbench.new()
    assert (run.seed, run.channel("enval").shape, run.statistics()["population"]) == ("42", (240, 320), 32)


def test_every_tile_starts_with_the_base_enval(world):
    assert world.channel("enval") == pytest.approx(0.3, abs=1e-6)


def test_an_unset_base_enval_is_drawn_from_the_seed():
    scenario = choose_scenario().changed(parameters={"width": 8, "height": 8})
    states = [scenario.model.create(str(seed), scenario.parameters) for seed in range(300)]
    assert_uniform([state.parameters["base_enval"] for state in states], -1, 1)


@pytest.mark.parametrize(
    ("formula", "chance", "period"),
    [
        ("A", 1, 36),
        ("B", 0.6, 56),
        ("C", 0.45, 71),
        ("D", 0.12, 83),
        ("E", 0.08, 33),
        ("F", 0.05, 45),
        ("BC", 0.05, 71),
    ],
)
def test_the_soup(world, formula, chance, period):
    molecules = world.table("molecules")
    chosen = np.array([formula_of(row) for row in zip(*(molecules[name] for name in ATOMS), strict=True)]) == formula
    counts = np.bincount(molecules["tile"][chosen], minlength=10_000)
    assert counts.max() == 1
    assert_share(counts == 1, chance)
    assert set(molecules["bond_multiplier"][chosen]) == {1}
    assert set(molecules["last_hop"][chosen]) == {"none"}
    assert (molecules["wait"][chosen].min(), molecules["wait"][chosen].max()) == (1, period)


def test_founders_stand_on_distinct_random_tiles_with_lineages_of_their_own(world):
    cells = world.cells()
    assert len(set(cells["tile"])) == len(set(cells["lineage"])) == len(set(cells["id"])) == 5000
    assert_even(zip(cells["x"] // 50, cells["y"] // 50, strict=True), [(0, 0), (0, 1), (1, 0), (1, 1)])
    assert world.statistics()["molecules_in_cells"] == 0


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("energy", 1.2, 3), ("optimal_enval", 0.2, 0.4), ("repro_threshold", 2, 8), ("decay_time", 700, 2700)],
)
def test_founders_drawn_fields(world, name, low, high):
    assert_uniform(world.cells()[name], low, high)


def test_founders_fixed_fields(world):
    expected = {"default_secretion_prob": 0.15, "mutation_rate": 0.06, "post_divide_mortality": 0, "timer": 0}
    expected |= {"desired_element_reserve": 2, "enval_stress_factor": 0.02, "enval_mutation_floor": 0.03}
    expected |= {"maintenance_cost_per_sec": 0.05, "parent": -1, "generation": 0, "birth_tick": 0}
    cells = world.cells()
    for name, value in expected.items():
        assert cells[name] == pytest.approx(value, abs=2e-5), name


def test_founders_enzymes(world):
    enzymes = {name: column.reshape(-1, 3) for name, column in world.table("enzymes").items()}
    assert (enzymes["enzyme_type"] == ["anabolase", "catabolase", "defensase"]).all()
    assert (enzymes["specificity"] == ["ABC", "ABC", ""]).all()
    expected = {
        "secretion_prob": [0.12, 0.15, np.nan],
        "enval_throughput": [0.18, 0.14, np.nan],
        "enval_energy_fraction": [2 / 3, 2 / 3, np.nan],
        "enval_release_fraction": [1 / 3, 1 / 3, np.nan],
        "enval_pump": [0.3, 0.3, np.nan],
        "bond_multiplier": [1.18, np.nan, np.nan],
        "bond_cost_fraction": [0.7, np.nan, np.nan],
        "bond_harvest_fraction": [np.nan, 1, np.nan],
    }
    for name, values in expected.items():
        assert np.allclose(enzymes[name], values, atol=2e-5, equal_nan=True), name
    assert_uniform(enzymes["enval_sigma"][:, :2].ravel(), 0.16, 0.24)
    levels = enzymes["combat_level"][:, 2]
    assert (levels.mean(), levels.std()) == pytest.approx((100, 10), abs=0.5)


@pytest.mark.parametrize(
    ("width", "height", "founders"), [(8, 8, 64), (9, 11, 0), (4096, 8, 300), (8, 4096, 300), (515, 9, 99)]
)
def test_extreme_shapes_run(width, height, founders):
    run = workbench.new(width=width, height=height, initial_cells=founders, base_enval=0.05).step(80)
    run.check_invariants()
    assert run.statistics()["births"] >= founders
    assert run.statistics()["molecule_moves"] > 0
