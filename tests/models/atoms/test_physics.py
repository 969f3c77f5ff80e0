"""Moving, colliding and propelling."""

import numpy as np
import pytest
from support.dish import RING_BONDS, Dish, ring

MIDDLE = {"x": 20.5, "y": 20.5}


def near(expected):
    return pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("speed", "moved"), [(0.4, 0.36), (1, 0.45)])
def test_a_free_atom_moves_at_its_capped_and_slowed_speed(speed, moved):
    assert Dish([MIDDLE | {"vx": speed}]).step().atom(0, "x", "y") == near((20.5 + moved, 20.5))


def test_one_force_slides_a_resting_ring_until_it_stops():
    dish = Dish(ring(20.5, 20.5, ax=2 / 8), bonds=RING_BONDS)
    moved = [dish.step(ticks).atom(0, "x")[0] - 20.5 for ticks in (1, 1, 300)]
    assert moved == [near(0.225), near(0.4275), pytest.approx(2.25, abs=3e-4)]
    assert not dish.atoms["vx"].any()


def test_a_ring_and_a_resting_atom_get_opposite_impulses():
    dish = Dish([*ring(20.5, 20.5, vx=0.3 / 0.9), {"x": 22.7, "y": 20.5}], bonds=RING_BONDS).step()
    assert (dish.atom(0, "ax")[0] * 8, dish.atom(8, "ax")[0]) == near((-0.5333, 0.5333))
    assert dish.step().atoms["vx"].tolist() == near([0.21] * 8 + [0.45])


def test_a_lone_atom_rebounds_from_the_floor():
    dish = Dish([{"x": 5, "y": 0.7, "vy": -0.3 / 0.9}]).step()
    assert (dish.atom(0, "ay"), dish.step().atom(0, "vx", "vy")) == (near((0.5994,)), near((0, 0.2695)))


def test_a_molecule_is_cut_short_at_a_wall_in_one_piece():
    dish = Dish(
        [{"x": 49.9, "y": 5, "vx": 0.4, "vy": 0.1}, {"x": 48, "y": 5, "vx": 0.4, "vy": 0.1}], bonds=[(0, 1)]
    ).step()
    assert (dish.atoms["x"].tolist(), dish.atoms["y"].tolist()) == (near([50, 48.1]), near([5.09, 5.09]))


def test_parting_atoms_and_those_of_one_molecule_do_not_collide():
    assert not Dish([MIDDLE | {"vx": -0.1}, {"x": 20.9, "y": 20.5}]).step().atoms["ax"].any()
    assert not Dish([MIDDLE | {"vx": 0.1}, {"x": 20.9, "y": 20.5, "vx": 0.1}], bonds=[(0, 1)]).step().atoms["ax"].any()


def test_only_the_hardest_contact_collides_and_a_wall_comes_first():
    dish = Dish([{"x": 19.5, "y": 20.5, "vx": 0.1}, MIDDLE, {"x": 21.5, "y": 20.5, "vx": -0.2}]).step()
    assert dish.atoms["ax"].tolist() == near([0, -0.18, 0.18])
    dish = Dish([{"x": 5, "y": 0.5, "vy": -0.01}, {"x": 5, "y": 1.5, "vy": -0.4}]).step()
    assert dish.atoms["ay"].tolist() == near([0.01798, 0])


def test_joined_molecules_take_the_mean_velocity():
    bond = {"pattern": ".../.cf/...", "action": "bond", "x": 1}
    dish = Dish(
        [MIDDLE | {"type": "c", "vy": 0.3}, {"x": 21.6, "y": 20.5}, {"x": 22.6, "y": 20.5}], [bond], [(1, 2)]
    ).step()
    assert dish.atoms["vy"].tolist() == near([0.09] * 3)


def entry(atom, weight, x=0, y=0):
    return {"atom": atom, "weight": weight, "force_x": x, "force_y": y, "first_due": 1, "last_due": 1}


@pytest.mark.parametrize(("weights", "shares"), [((5, 3), (0.625, 0.375)), ((0.1,), (0.1, 0))])
def test_an_entry_is_picked_by_its_weight(weights, shares):
    atoms = [{"x": place % 50 + 0.5, "y": place // 50 + 0.5} for place in range(2500)]
    entries = [entry(atom, weight, x=place + 1) for atom in range(2500) for place, weight in enumerate(weights)]
    dish = Dish(atoms, propulsions=entries).step()
    assert [np.mean(dish.atoms["ax"] == force) for force in (1, 2)] == pytest.approx(shares, abs=0.03)
    assert not len(dish.propulsions["atom"])


def test_a_molecule_gets_the_weighted_mean_of_its_picks():
    pair, entries = [MIDDLE, {"x": 21.5, "y": 20.5}], [entry(0, 5, x=0.1), entry(1, 0.1, y=2)]
    dishes = (Dish(pair, bonds=[(0, 1)], propulsions=entries, seed=str(seed)).step() for seed in range(40))
    assert {tuple(round(2 * part, 4) for part in dish.atom(1, "ax", "ay")) for dish in dishes} == {
        (0.1, 0),
        (0.098, 0.0392),
    }
