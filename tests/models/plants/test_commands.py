"""The 15 body commands, the 18 lone ones, and their conflicts."""

from collections import Counter

import pytest
from support.plot import FAILURE, SIDE, SUCCESS, Plot, bits, commanding

LEFT, AHEAD, RIGHT = (10, 9), (9, 10), (10, 11)
"""As [y, x], for a cell at (10, 10) that faces north."""


def body(command, **fields):
    return Plot().attached(10, 10, commanding(body=command), **fields)


def lone(command, seed="plot", **fields):
    return Plot(seed).add(10, 10, gene=commanding(lone=command), **fields)


def test_waiting_and_having_no_command():
    assert [body(command).step().cell(10, 10, "gene") for command in (0, 15)] == [SUCCESS, 9]
    assert lone(18).step().cell(10, 10, "gene") == 9


@pytest.mark.parametrize(("command", "flying", "parent"), [(1, True, "none"), (2, False, "south"), (3, True, "south")])
def test_becoming_a_seed(command, flying, parent):
    assert body(command).step().cell(10, 10, "type", "rest", "flying", "parent") == ("seed", 8, flying, parent)


def test_feeding_the_parent_and_dying():
    plot = body(4).step()
    assert (plot.cell(10, 10), plot.cell(10, 11, "inbox", "children")) == (None, (99, 0))


def test_detaching():
    plot = body(5).step()
    assert (plot.cell(10, 10, "parent", "gene"), plot.cell(10, 11, "children")) == (("none", SUCCESS), 0)


@pytest.mark.parametrize(("command", "target"), list(enumerate([LEFT, RIGHT, AHEAD] * 2, 6)))
def test_pushing(command, target):
    plot = body(command).step()
    moved, other = (plot.charge, plot.organic) if command < 9 else (plot.organic, plot.charge)
    assert (moved[10, 10], moved[target], other[target], plot.cell(10, 10, "gene")) == (0, 400, 200, SUCCESS)


@pytest.mark.parametrize(("command", "source"), list(enumerate([LEFT, AHEAD, RIGHT] * 2, 10)))
def test_pulling(command, source):
    plot = lone(command).step()
    moved, other = (plot.organic, plot.charge) if command < 13 else (plot.charge, plot.organic)
    assert (moved[10, 10], moved[source], other[source], plot.cell(10, 10, "gene")) == (400, 0, 200, SUCCESS)
    assert plot.step().cell(10, 10, "gene") == FAILURE


def test_shooting_offspring():
    plot = body(13, energy=201).step()
    assert (plot.cell(10, 9, "type", "energy", "parent"), plot.cell(10, 10, "energy")) == (("seed", 180, "none"), 0)


def test_offspring_rest_from_5_to_44_ticks():
    rests = set()
    for seed in "abc":
        plot = Plot(seed)
        for tile in range(13 * SIDE):
            plot.attached(tile % SIDE, tile // SIDE * 3 + 1, commanding(body=13))
        rests |= set(plot.step().tables["cells"]["rest"].tolist())
    assert rests == {0, *range(5, 45)}


@pytest.mark.parametrize("command", [12, 13])
def test_shots_that_fail_cost_nothing(command):
    assert body(command, energy=50.9).step().cell(10, 10, "energy", "gene") == (49.9, FAILURE)
    plot = body(command)
    plot.soil["wall"][AHEAD] = 1
    assert plot.step().cell(10, 10, "energy", "gene") == (99, FAILURE)


@pytest.mark.parametrize("command", [12, 13])
def test_a_shot_feeds_kin_and_kills_a_stranger(command):
    for genome, target in ((7, ("wood", 199.96)), (8, None)):
        plot = (
            body(command, genome=7)
            .add(10, 8, "wood", life=9)
            .add(10, 9, "wood", parent="north", genome=genome, energy=150)
        )
        assert (plot.step().cell(10, 10, "energy", "gene"), plot.cell(10, 9, "type", "energy")) == (
            (49, SUCCESS),
            target,
        )


def test_mutual_hostile_shots_kill_both():
    plot = body(12).add(10, 8, "wood").add(10, 9, gene=commanding(body=12), parent="north", facing="south").step()
    assert (plot.cell(10, 10), plot.cell(10, 9)) == (None, None)


def test_an_eaten_shooter_does_not_fire():
    plot = body(12).add(10, 9, "seed", rest=9).add(9, 11, gene=commanding(lone=16)).step()
    assert (plot.cell(10, 10), plot.cell(10, 9)) == (None, "seed")


def test_scattering():
    plot = body(14, energy=101).step()
    assert (plot.organic[9:12, 9:12].tolist(), plot.cell(10, 10, "energy", "gene")) == ([[210] * 3] * 3, (3, SUCCESS))
    assert body(14, energy=12.9).step().cell(10, 10, "energy", "gene") == (11.9, FAILURE)


@pytest.mark.parametrize(
    ("command", "place", "facing", "energy"),
    [
        (0, (10, 9), "north", 98),
        (1, (10, 10), "east", 99),
        (2, (10, 10), "west", 99),
        (3, (10, 10), "south", 99),
        (4, (11, 10), "east", 98),
        (5, (9, 10), "west", 98),
        (6, (10, 11), "south", 98),
    ],
)
def test_turning_and_stepping(command, place, facing, energy):
    plot = lone(command).step()
    assert plot.cell(*place, "facing", "energy", "gene", "id") == (facing, energy, SUCCESS, 410)
    assert len(plot.tables["cells"]["tile"]) == 1


def test_a_tile_that_is_being_vacated_blocks_a_step_which_is_still_paid():
    plot = lone(4).add(11, 10, gene=commanding(lone=0)).step()
    assert (plot.cell(10, 10, "facing", "energy", "gene"), plot.cell(11, 9)) == (("east", 98, FAILURE), "sprout")


@pytest.mark.parametrize("command", [8, 9])
def test_random_turns(command):
    facings = Counter()
    for seed in range(10):
        plot = Plot(str(seed))
        for place in range(169):
            plot.add(place % 13 * 3 + 1, place // 13 * 3 + 1, gene=commanding(lone=command))
        cells = plot.step().tables["cells"]
        facings.update(cells["facing"].tolist())
        assert ((cells["tile"] != cells["id"]) == (command == 9)).all()
    assert [facings[direction] / 1690 for direction in range(4)] == pytest.approx([0.4, 0.3, 0, 0.3], abs=0.04)


def test_several_sprouts_attach_to_one_wood_which_feeds_them_at_once():
    plot = (
        lone(7).add(9, 9, gene=commanding(lone=7), facing="east").add(10, 8, "wood").add(10, 9, "wood", parent="north")
    )
    assert plot.step().cell(10, 9, "children", "feed") == (bits("south", "west"),) * 2
    assert plot.cell(10, 10, "parent", "gene", "inbox") == ("north", SUCCESS, 49.98)
    assert lone(7).add(10, 9).step().cell(10, 10, "parent", "gene") == ("none", FAILURE)


def test_takers_share_a_stock():
    plot = lone(11).add(10, 8, "wood").add(10, 9, "root", parent="north", energy=0).step()
    assert (plot.organic[10, 10], plot.organic[AHEAD], plot.cell(10, 9, "energy")) == (300, 99, 0.96)
    plot = lone(11).add(9, 9, gene=commanding(lone=12)).add(11, 9, gene=commanding(lone=10)).step()
    assert (plot.organic[9, 9:12].tolist(), plot.organic[10, 10]) == ([266, 2, 266], 266)


def test_two_biters_share_a_meal_and_the_soil_gets_no_body():
    plot = lone(16).add(12, 10, gene=commanding(lone=16)).add(11, 11, energy=6).step()
    assert plot.cell(10, 10, "energy", "gene") == plot.cell(12, 10, "energy", "gene") == (108, SUCCESS)
    assert (plot.cell(11, 11), plot.organic.max()) == (None, 200)


def test_wood_and_seeds_cannot_be_bitten():
    plot = lone(16).add(9, 10, "seed", rest=5).add(11, 10, "wood").add(12, 10, parent="west").step()
    assert (plot.cell(10, 10, "energy", "gene"), plot.cell(9, 10), plot.cell(11, 10)) == ((98, FAILURE), "seed", "wood")


@pytest.mark.parametrize(("other", "outcomes"), [(16, {(410,), (411,)}), (0, {(410,), (410, 411)})])
def test_priority_settles_a_bite_at_a_biter_or_a_stepper(other, outcomes):
    plots = (lone(16, str(seed)).add(11, 10, gene=commanding(lone=other)).step() for seed in range(8))
    assert {tuple(sorted(plot.tables["cells"]["id"].tolist())) for plot in plots} == outcomes


@pytest.mark.parametrize(("charge", "taken", "gene"), [(6.5, 6, SUCCESS), (6, 6, FAILURE), (2, 2, FAILURE)])
def test_absorbing_charge(charge, taken, gene):
    plot = lone(17)
    plot.soil["charge"][10, 10] = charge * 10_000
    assert (plot.step().cell(10, 10, "energy", "gene"), plot.charge[10, 10]) == ((99 + taken, gene), charge - taken)
