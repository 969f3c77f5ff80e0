from itertools import product

import numpy as np
import pytest
from support.scene import Scene, assert_even, assert_share, assert_uniform, enzyme, fighter

BLOCK = set(product(range(2, 7), repeat=2)) - {(4, 4)}
READY = {"energy": 10, "repro_threshold": 6}


def hemmed_in(*free):
    scene = Scene()
    for x, y in BLOCK - set(free):
        scene.cell(x, y)
    return scene


def test_the_timer_rises_by_dt_without_gain():
    assert Scene().cell().step(7).cells.timer == pytest.approx([0.07], abs=1e-5)


@pytest.mark.parametrize(("timer", "expected"), [(1, 1 - 0.2 * 0.5193), (0.05, 0)])
def test_gains_turn_the_timer_back(timer, expected):
    outcome = Scene().cell(enzymes=[enzyme("catabolase")], timer=timer).molecules(("ABC", 1.18)).step()
    assert outcome.cells.timer == pytest.approx([expected], abs=1e-4)


def test_losses_do_not_count_against_gains():
    enzymes = [enzyme("anabolase", secretion_prob=0), enzyme("catabolase", enval_sigma=1000)]
    outcome = Scene().cell(enzymes=enzymes, timer=1).molecules("A", "B", "C").step()
    assert outcome.cells.timer == pytest.approx([1 - 0.2 * 0.5193], abs=1e-4)


def test_maintenance():
    outcome = Scene().cell(maintenance_cost_per_sec=0.05).step(100)
    assert (outcome.cells.energy[0], outcome.statistics["energy_maintenance"]) == pytest.approx((4.95, 0.05), abs=1e-4)


def test_a_cell_dies_at_zero_energy_and_drops_its_molecules_on_its_tile():
    alive = Scene(dt=0.5).cell(energy=1, maintenance_cost_per_sec=1, holds=["AB", "C"]).step()
    dead = alive.step()
    assert (len(alive.cells), len(dead.cells), dead.statistics["deaths"]) == (1, 0, 1)
    assert (sorted(dead.molecules.formula), dead.molecules.places) == (["AB", "C"], [(4, 4)] * 2)
    assert not dead.molecules.held.any()


def test_a_cell_with_no_energy_dies_even_if_it_pays_no_maintenance():
    assert len(Scene().cell(energy=0).step().cells) == 0


@pytest.mark.parametrize(("holds", "taken"), [([], 1), (["A3"], 1), (["A2", "B2"], 0)])
def test_it_takes_in_one_molecule_while_it_holds_under_twice_its_reserve(holds, taken):
    outcome = Scene().cell(desired_element_reserve=2, holds=holds).molecules("D", "E", "F").step()
    assert outcome.statistics["molecules_in_cells"] == len(holds) + taken


def test_the_molecule_taken_in_is_drawn_uniformly():
    molecules = Scene().cell(desired_element_reserve=2).molecules("A", "B", "CD").trials().molecules
    assert_even(molecules.formula[molecules.held], ["A", "B", "CD"])


@pytest.mark.parametrize(("mismatch", "enzymes"), [(0, 1), (0.3, 1), (-0.3, 4), (0.01, 10), (20, 2)])
def test_stress(mismatch, enzymes):
    outcome = Scene(0.5 + mismatch).cell(enzymes=fighter(0, 1) * enzymes, enval_stress_factor=0.02).step()
    assert outcome.cells.timer == pytest.approx([0.01 + 0.02 * abs(mismatch) ** 1.6 * enzymes], rel=5e-5, abs=2e-6)


def test_it_dies_once_the_timer_is_above_its_decay_time_and_its_energy_is_lost():
    alive = Scene(dt=0.5).cell(decay_time=1).step(2)
    dead = alive.step()
    assert (len(alive.cells), len(dead.cells), dead.statistics["energy_lost"]) == (1, 0, 5)


def test_a_dying_cell_does_not_divide():
    assert len(Scene().cell(decay_time=0.001, **READY).step().cells) == 0


@pytest.mark.parametrize(("energy", "cells"), [(6, 1), (6.001, 2)])
def test_it_divides_only_above_its_threshold(energy, cells):
    assert len(Scene().cell(energy=energy, repro_threshold=6).step().cells) == cells


def test_the_child_takes_a_uniform_empty_tile_and_a_share_of_the_energy():
    outcome = Scene().cell(timer=3, **READY).trials()
    assert_even(outcome.children.places, BLOCK)
    assert_uniform(outcome.children.energy, 4.5, 5.5)
    assert np.bincount(outcome.cells.copy, outcome.cells.energy).tolist() == [10] * 2500
    assert set(outcome.children.timer) == {0}
    assert outcome.cells.at(4, 4).timer == pytest.approx(3.01, abs=1e-5)


def test_division_crosses_the_seams_and_can_be_kept_close():
    outcome = Scene(division_radius=1).cell(0, 7, **READY).trials(copies=20)
    assert_even(outcome.children.places, set(product((7, 0, 1), (6, 7, 0))) - {(0, 7)})


def test_a_child_knows_its_parent_birth_tick_generation_and_lineage():
    cells = Scene().cell(0, 0).cell(energy=20, repro_threshold=6).step(2).cells
    family = cells[cells.lineage == 2]
    assert sorted(zip(family.generation, family.birth_tick, strict=True)) == [(0, 0), (1, 1), (1, 2), (2, 2)]
    generations = dict(zip(family.id, family.generation, strict=True)) | {-1: -1}
    assert [generations[parent] + 1 for parent in family.parent] == family.generation.tolist()


def test_the_child_takes_each_molecule_with_even_odds():
    molecules = Scene().cell(holds=["A", "B"], **READY).trials().molecules
    assert molecules.held.all()
    kept = molecules.at(4, 4)
    assert_even(np.bincount(kept.copy, kept.atoms_a + 2 * kept.atoms_b, 2500), [0, 1, 2, 3])


def test_with_no_empty_tile_nothing_happens():
    assert hemmed_in().cell(post_divide_mortality=1, **READY).step().cells.at(4, 4).energy == [10]
    assert hemmed_in((6, 2)).cell(**READY).step().children.places == [(6, 2)]


def test_post_divide_mortality():
    outcome = Scene().cell(post_divide_mortality=0.3, holds=["A"], **READY).trials()
    assert len(outcome.children) == 2500
    assert_share(np.bincount(outcome.cells.copy) == 1, 0.3)


def test_of_two_parents_after_one_tile_either_wins_and_the_loser_is_unchanged():
    scene = Scene(division_radius=1)
    for x, y in set(product(range(2, 7), range(3, 6))) - {(3, 4), (4, 4), (5, 4)}:
        scene.cell(x, y)
    outcome = scene.cell(3, 4, **READY).cell(5, 4, **READY).trials()
    assert outcome.children.places == [(4, 4)] * 2500
    untouched = [outcome.cells.at(x, 4).energy == 10 for x in (3, 5)]
    assert (untouched[0] != untouched[1]).all()
    assert_share(untouched[0], 0.5)


def test_a_tile_freed_in_this_tick_is_not_empty_until_the_next():
    first = hemmed_in((3, 3)).cell(3, 3, energy=0).cell(**READY).step()
    assert (len(first.children), first.step().children.places) == (0, [(3, 3)])


def test_a_child_first_acts_on_the_next_tick():
    outcome = Scene().cell(energy=100, repro_threshold=6, maintenance_cost_per_sec=1).step()
    assert (len(outcome.cells), outcome.statistics["cell_steps"]) == (2, 1)
    assert outcome.cells.energy.sum() == pytest.approx(99.99, abs=1e-5)
