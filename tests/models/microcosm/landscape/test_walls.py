"""Nothing passes a wall, even one that is a single tile thick or runs diagonally."""

import numpy as np
import pytest
from support.scene import SIDE, Outcome, Scene, assert_even, fighter
from support.worlds import busy

import workbench

Y, X = np.mgrid[:24, :24]
RINGS = {
    "square": np.maximum(abs(X - 12), abs(Y - 12)) - 6,
    "diamond": abs(X - 12) + abs(Y - 12) - 8,
    "across the seam": np.maximum(np.minimum(X, 24 - X), np.minimum(Y, 24 - Y)) - 6,
}
"""Each is 0 on a closed wall, and negative inside it."""


def walled(scene, *places, copies=1):
    """The scene's run, with a wall on these tiles of each copy."""
    mask = np.zeros((SIDE, SIDE), bool)
    for x, y in places:
        mask[y, x] = True
    run = scene.start(copies)
    run.edit("build_wall", np.tile(mask, (copies, copies)))
    return run


def column(x):
    return [(x, y) for y in range(SIDE)]


def inside_of(run, ring):
    tables, inside = run.state().tables, np.flatnonzero(ring < 0)
    cells, molecules = (np.isin(tables[name]["tile"], inside) for name in ("cells", "molecules"))
    return [
        tables["tiles"]["enval"][inside].tolist(),
        [column[cells].tolist() for column in tables["cells"].values()],
        [column[molecules].tolist() for column in tables["molecules"].values()],
    ]


@pytest.mark.parametrize("ring", RINGS.values(), ids=RINGS)
def test_what_is_done_outside_a_closed_wall_changes_nothing_inside(ring):
    calm, stirred = (busy(width=24, height=24, initial_cells=150, maintenance_cost_per_sec=0.1) for _ in range(2))
    for run, outside in ((calm, np.zeros_like(ring, bool)), (stirred, ring > 0)):
        run.edit("build_wall", ring == 0)
        run.edit("add_enval", outside, amount=0.2)
        run.edit("add_molecules", outside, formula="D", count=3)
        run.edit("place_specimen", outside, specimen={"enzymes": [*fighter(5000, 0), {"enzyme_type": "anabolase"}]})
        run.step(150).check_invariants()
    assert calm.channel("occupancy")[ring < 0].sum() > 20
    assert calm.statistics() != stirred.statistics()
    assert inside_of(calm, ring) == inside_of(stirred, ring)


def test_smoothing_evens_enval_out_on_each_side_of_a_wall_and_keeps_its_sum():
    ring = RINGS["diamond"]
    run = workbench.new(width=24, height=24, initial_cells=0, base_enval=0, enval_smoothing=1)
    run.edit("set_enval", value=np.where((ring < 0) & (X > 12), 1.0, 0) + 5 * (ring == 0))
    run.edit("build_wall", ring == 0)
    mean = run.channel("enval")[ring < 0].mean()
    enval = run.step(1000).channel("enval")
    assert enval[ring < 0] == pytest.approx(mean, abs=1e-3)
    assert set(enval[ring > 0]) == {0}
    assert set(enval[ring == 0]) == {5}


def test_a_child_is_born_evenly_on_its_parents_side_of_a_wall():
    run = walled(Scene().cell(repro_threshold=1), *column(5), copies=40)
    expected = {(x, y) for x in (2, 3, 4) for y in range(2, 7)} - {(4, 4)}
    assert_even(Outcome(run.step(1)).children.places, expected)


def test_a_child_can_be_born_round_a_corner_but_not_straight_behind_a_wall():
    places = set(Outcome(walled(Scene().cell(repro_threshold=1), (5, 4), copies=40).step(1)).children.places)
    assert {(x, y) for x in range(2, 7) for y in range(2, 7)} - places == {(4, 4), (5, 4), (6, 4)}


@pytest.mark.parametrize(("walls", "survivors"), [([(5, 4), (4, 5)], 2), ([(5, 4)], 1)])
def test_a_predator_reaches_a_diagonal_neighbour_unless_both_ways_are_walled(walls, survivors):
    scene = Scene().cell(4, 4, fighter(200, 0)).cell(5, 5, fighter(0, 1))
    assert len(Outcome(walled(scene, *walls).step(1)).cells) == survivors


@pytest.mark.parametrize("radius", [1, 2])
def test_a_cell_senses_the_mean_of_the_tiles_on_its_side(radius):
    scene = Scene(enval=0.25, sensing_radius=radius, stress_exponent=1).cell(optimal_enval=0, enval_stress_factor=1)
    scene.enval[:, 5:] = 9
    scene.enval[:, 3] = 1
    run = walled(scene, *column(5))
    local = {1: 1.25 / 2, 2: 1.5 / 3}[radius]
    assert run.describe(4 * SIDE + 4).nodes[-1].to_json()["local_enval"] == pytest.approx(local)
    assert Outcome(run.step(1)).cells.timer == pytest.approx(0.01 + local, abs=1e-4)


def test_a_molecule_hops_evenly_to_the_open_tiles_beside_it():
    run = walled(Scene().molecules("A", wait=1), (5, 4), (4, 3), copies=20)
    assert_even(Outcome(run.step(1)).molecules.places, {(3, 4), (4, 5)})


def test_a_wall_takes_the_place_of_what_was_there_and_no_edit_puts_anything_on_it():
    run, half = busy().step(5), {"x": 0, "y": 0, "width": 9, "height": 13}
    run.edit("build_wall", half)
    run.edit("add_molecules")
    run.edit("place_founders")
    run.check_invariants()
    assert run.channel("wall").tolist() == (1 - run.channel("occupancy")).tolist()
    assert not run.channel("mass")[:, :9].any()
    assert len(run.table("walls")["tile"]) == 9 * 13


def test_a_wall_that_is_removed_leaves_no_trace():
    plain, opened = busy(), busy()
    corner = {"x": 17, "y": 11, "width": 4, "height": 4}
    opened.edit("build_wall", corner)
    opened.edit("remove_wall")
    plain.edit("kill", corner)
    plain.edit("clear_molecules", corner)
    assert "walls" not in opened.state().tables
    assert opened.step(60).digest() == plain.step(60).digest()
