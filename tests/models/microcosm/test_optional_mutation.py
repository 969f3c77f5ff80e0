"""The five genes that mutate only if they are given a step."""

import pytest
from support.scene import Scene, assert_even, assert_share, assert_uniform

GENES = {
    "mutation_rate": 0.5,
    "post_divide_mortality": 0.25,
    "desired_element_reserve": 5,
    "enval_mutation_floor": 0.125,
    "maintenance_cost_per_sec": 2,
}
STEPS = {
    "mutation_rate_step": 0.2,
    "post_divide_mortality_step": 0.2,
    "element_reserve_step": 2,
    "enval_mutation_floor_step": 0.2,
    "maintenance_cost_step": 0.2,
}


def children(steps, **genes):
    return Scene(**steps).cell(repro_threshold=1, **GENES | genes).trials().children


@pytest.mark.parametrize("steps", [{}, dict.fromkeys(STEPS, 0)], ids=["unset", "zero"])
def test_without_a_step_none_of_them_changes(steps):
    born = children(steps)
    assert {gene: set(getattr(born, gene)) for gene in GENES} == {gene: {value} for gene, value in GENES.items()}


@pytest.mark.parametrize(
    ("step", "gene", "low", "high"),
    [
        ("mutation_rate_step", "mutation_rate", 0.4, 0.6),
        ("post_divide_mortality_step", "post_divide_mortality", 0.05, 0.45),
        ("enval_mutation_floor_step", "enval_mutation_floor", 0.1, 0.15),
        ("maintenance_cost_step", "maintenance_cost_per_sec", 1.6, 2.4),
    ],
)
def test_a_step_moves_its_own_gene_with_the_chance_of_mutation(step, gene, low, high):
    born, usual = children({step: STEPS[step]}), children({})
    values = getattr(born, gene)
    assert_share(values != GENES[gene], 0.5)
    assert_uniform(values[values != GENES[gene]], low, high)
    assert [name for name, column in vars(born).items() if (column != getattr(usual, name)).any()] == [gene]


def test_the_reserve_moves_by_whole_atoms():
    assert_even(children(STEPS, mutation_rate=1).desired_element_reserve.tolist(), {3, 4, 6, 7})


def test_they_stay_within_their_ranges_and_maintenance_never_rounds_to_nothing():
    edges = {"mutation_rate": 1, "post_divide_mortality": 0, "desired_element_reserve": 0}
    born = children(dict.fromkeys(STEPS, 1), **edges, maintenance_cost_per_sec=6e-5)
    assert (born.mutation_rate.max(), born.post_divide_mortality.min()) == (1, 0)
    assert set(born.desired_element_reserve) == {0, 1}
    assert born.maintenance_cost_per_sec.min() == pytest.approx(0.5 / 2**20 / 0.01)
