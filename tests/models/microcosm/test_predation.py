from itertools import combinations, product

import numpy as np
import pytest
from support.scene import Scene, assert_even, assert_share, enzyme, fighter

NEIGHBOURS = [(x, y) for y, x in product((3, 4, 5), repeat=2) if (x, y) != (4, 4)]
STRONG = fighter(500, 500)


def marked(*levels):
    """Enzymes told apart by their levels."""
    return [enzyme("defensase", combat_level=level) for level in levels]


@pytest.mark.parametrize(
    ("one", "other", "survivors"),
    [
        ((120, 100), (0, 100), [1]),
        ((120, 100), (105, 100), [1]),
        ((120, 100), (120, 100), [1, 2]),
        ((100, 100), (0, 100), [1, 2]),
        ((120, 100), (130, 109), [2]),
        ((120, 50), (70, 100), [1, 2]),
    ],
)
def test_who_beats_whom(one, other, survivors):
    assert Scene().cell(4, 4, fighter(*one)).cell(5, 4, fighter(*other)).step().cells.lineage.tolist() == survivors


def test_levels_add_up():
    assert len(Scene().cell(4, 4, fighter(60, 1) * 2).cell(5, 4, marked(60, 59)).step().cells) == 1
    assert len(Scene().cell(4, 4, fighter(60, 1) * 2).cell(5, 4, marked(60, 60)).step().cells) == 2


def test_it_eats_all_eight_neighbours_in_a_fixed_order_and_nobody_further():
    scene = Scene().cell(4, 4, STRONG).cell(6, 4)
    for level, (x, y) in enumerate(NEIGHBOURS, 1):
        scene.cell(x, y, marked(level))
    outcome = scene.step()
    assert outcome.cells.places == [(4, 4), (6, 4)]
    assert outcome.enzymes.at(4, 4).combat_level.tolist() == [500, 500, *range(1, 9)]
    assert [outcome.statistics[name] for name in ("predations", "deaths", "enzyme_transfers", "energy_eaten")] == [
        8,
        8,
        8,
        40,
    ]


def test_it_eats_across_the_seams():
    assert Scene().cell(0, 0, STRONG).cell(7, 7).step().cells.places == [(0, 0)]


def test_kin_are_spared_and_predation_can_be_switched_off():
    assert len(Scene().cell(4, 4, STRONG).cell(5, 4, lineage=1).step().cells) == 2
    assert len(Scene(predation=False).cell(4, 4, STRONG).cell(5, 4).step().cells) == 2


@pytest.mark.parametrize(("timer", "expected"), [(1, 0.41), (0.1, 0)])
def test_the_winner_takes_energy_and_molecules(timer, expected):
    scene = Scene().cell(4, 4, STRONG, timer=timer, holds=["A"]).cell(5, 4, energy=3, holds=["B", "CD"])
    outcome = scene.molecules("E", x=5).step()
    assert (outcome.cells.energy, outcome.cells.timer) == ([8], pytest.approx([expected], abs=1e-5))
    assert sorted(outcome.molecules.at(4, 4).formula) == ["A", "B", "CD"]
    assert outcome.molecules.held.tolist() == [True, True, True, False]


def test_taken_enzymes_work_for_the_winner():
    outcome = Scene().cell(4, 4, STRONG).cell(5, 4, [enzyme("anabolase")]).molecules("A", "B").step(2)
    assert outcome.molecules.formula == ["AB"]


def test_a_random_subset_is_appended_if_they_do_not_all_fit():
    enzymes = Scene().cell(4, 4, STRONG * 4).cell(5, 4, marked(1, 2, 3, 4)).trials().enzymes
    levels = enzymes.combat_level.reshape(-1, 10)
    assert (levels[:, :8] == 500).all()
    assert_even(map(tuple, levels[:, 8:]), list(combinations((1, 2, 3, 4), 2)))


def test_in_a_full_genome_each_enzyme_may_replace_a_different_one():
    outcome = Scene().cell(4, 4, STRONG * 5).cell(5, 4, marked(*range(1, 11))).trials()
    levels = outcome.enzymes.combat_level.reshape(-1, 10)
    for level in range(1, 11):
        assert_share((levels == level).any(axis=1), 0.25)
    assert_even(np.nonzero(levels < 500)[1], range(10))
    assert outcome.statistics["enzyme_transfers"] == (levels < 500).sum()


def test_newborns_are_eaten_and_eat():
    def nursery(parent, stranger):
        scene = Scene(combat_level_keep=1)
        for x, y in set(product(range(2, 7), repeat=2)) - {(4, 4), (6, 4)}:
            scene.cell(x, y, marked(1000), lineage=1)
        return scene.cell(4, 4, parent, energy=10, repro_threshold=6, lineage=1).cell(7, 4, stranger).step()

    eaten, eating = nursery(marked(1), STRONG), nursery(STRONG, marked(1))
    assert (eaten.statistics["predations"], len(eaten.children)) == (1, 0)
    assert (eating.statistics["predations"], eating.children.enzyme_count) == (1, [3])


def test_of_several_predators_one_is_picked_fairly():
    cells = Scene().cell(3, 3, STRONG).cell(5, 3, fighter(101, 1)).cell(4, 5, STRONG).cell(4, 4).trials().cells
    winners = cells[cells.energy == 10]
    assert len(winners) == 2500
    assert_even(winners.lineage, [1, 2, 3])


def test_a_predator_that_is_itself_claimed_does_not_eat():
    outcome = Scene().cell(3, 4, STRONG).cell(4, 4, fighter(200, 200)).cell(5, 4).step()
    assert (outcome.cells.places, outcome.cells.energy.tolist()) == ([(3, 4), (5, 4)], [10, 5])


def test_claims_use_the_levels_before_any_meal():
    first = Scene().cell(4, 4, fighter(101, 500)).cell(3, 4, fighter(90, 100)).cell(5, 4, marked(150)).step()
    assert (len(first.cells), len(first.step().cells)) == (2, 1)


def test_energy_saturates_and_that_is_counted():
    scene = Scene(division_radius=1).cell(4, 4, STRONG, energy=90_000)
    for x, y in NEIGHBOURS:
        scene.cell(x, y, energy=2000, repro_threshold=2000)
    outcome = scene.step()
    assert (outcome.cells.energy, outcome.statistics["saturations"], outcome.statistics["energy_lost"]) == (
        [100_000],
        3,
        6000,
    )
