import numpy as np
import pytest
from support.scene import Scene, assert_even, assert_share

NORTH, EAST, SOUTH, WEST = AROUND = [(4, 3), (5, 4), (4, 5), (3, 4)]


def surrounded(mover, neighbours, **fields):
    """The mover has a turn in tick 1, and is told from the others by its β."""
    scene = Scene().molecules((mover, 2), wait=1, **fields)
    for (x, y), formulas in zip(AROUND, neighbours, strict=True):
        scene.molecules(*formulas, x=x, y=y)
    return scene


def movers(outcome):
    return outcome.molecules[outcome.molecules.bond_multiplier == 2]


@pytest.mark.parametrize(("formula", "period"), [("A", 36), ("B", 56), ("C", 71), ("ABC", 67), ("D100", 100)])
def test_a_lone_molecule_hops_once_every_period(formula, period):
    run = Scene().molecules(formula, wait=1).start()
    moves = [run.step().statistics()["molecule_moves"] for _ in range(2 * period + 1)]
    assert (np.flatnonzero(np.diff(moves, prepend=0)) + 1).tolist() == [1, 1 + period, 1 + 2 * period]


def test_the_diffusion_rate_is_capped():
    assert Scene(polarity_a=5).molecules("A", wait=1).step().molecules.wait == [25]


def test_turns_keep_their_rhythm_past_tick_65536():
    outcome = Scene().molecules("A", wait=1).step(66_000)
    assert outcome.statistics["molecule_moves"] == 1 + 65_999 // 36


def test_it_goes_to_the_lowest_density():
    outcome = surrounded("A3", [["A2"], ["A"], ["A2"], ["A5"]]).trials(copies=10)
    assert set(movers(outcome).places) == {EAST}
    assert set(movers(outcome).last_hop) == {"east"}


def test_density_weighs_each_element_by_the_molecules_own_count():
    # Densities for A3B: 10 on its own tile, then 3, 2, 3 and 9. C does not count.
    outcome = surrounded("A3B", [["A"], ["B2", "C9"], ["B3"], ["A3"]]).trials(copies=10)
    assert set(movers(outcome).places) == {EAST}


def test_it_stays_unless_a_neighbour_is_strictly_lower_and_keeps_its_rhythm():
    outcome = surrounded("A", [["A"]] * 4, last_hop="west").step()
    assert (movers(outcome).places, movers(outcome).wait, movers(outcome).last_hop) == ([(4, 4)], [36], ["west"])
    assert outcome.statistics["molecule_moves"] == 0


def test_molecules_in_cells_neither_count_nor_move():
    scene = surrounded("A", [["A"], [], ["A"], ["A"]]).cell(*EAST, holds=["A9"])
    assert movers(scene.step()).places == [EAST]
    assert Scene().cell(holds=["A"]).step(100).statistics["molecule_moves"] == 0


def test_no_direction_is_favoured():
    assert_even(movers(surrounded("A", [[]] * 4).trials()).places, AROUND)


@pytest.mark.parametrize(("last_hop", "back"), [("north", SOUTH), ("east", WEST), ("south", NORTH), ("west", EAST)])
def test_in_a_tie_it_does_not_undo_its_last_hop(last_hop, back):
    assert_even(movers(surrounded("A", [[]] * 4, last_hop=last_hop).trials(copies=20)).places, set(AROUND) - {back})


def test_it_goes_back_if_that_is_the_only_lowest():
    assert movers(surrounded("A", [["A"], ["A"], ["A"], []], last_hop="east").step()).places == [WEST]


def test_hops_are_decided_on_the_densities_at_the_start_of_the_tick():
    scene = surrounded("A", [["A9"], [], ["A9"], ["A9"]]).molecules(("A", 2), ("A", 2), wait=1)
    assert movers(scene.step()).places == [EAST] * 3


def test_hops_cross_the_seams():
    outcome = Scene().molecules("A", x=0, y=0, wait=1).trials(copies=20)
    assert_even(outcome.molecules.places, [(0, 7), (1, 0), (0, 1), (7, 0)])


def test_a_released_molecule_has_no_last_hop_and_a_first_turn_within_its_period():
    molecules = Scene().cell(energy=0, holds=["A"]).trials().molecules
    assert set(molecules.last_hop) == {"none"}
    assert_even(molecules.wait, range(1, 37))


def test_a_molecule_breaks_down_on_its_turn_where_it_lies():
    scene = Scene(breakdown_prob=0.3).molecules(("A4D", 2), wait=1).molecules("B", x=1, y=1, wait=1)
    molecules = scene.molecules("C2", x=1, y=6, wait=2).cell(6, 1, holds=["E2"]).trials().molecules
    fragments = molecules[(molecules.atoms_a + molecules.atoms_d > 0) & (molecules.bond_multiplier == 1)]
    assert (set(fragments.places), set(fragments.formula)) == ({(4, 4)}, {"A3", "A2D", "AD", "A2"})
    assert_share(np.isin(np.arange(2500), fragments.copy), 0.3)
    assert [(molecules.formula == formula).sum() for formula in ("B", "C2", "E2")] == [2500] * 3


def test_nothing_breaks_down_unless_it_is_set():
    outcome = Scene().molecules("A2", wait=1).trials(300, copies=10)
    assert outcome.statistics["molecules"] == 100
    outcome.run.set(breakdown_prob=1)
    assert outcome.step(50).statistics["molecules"] == 200
