"""Growth, upkeep, transport, seeds, poison and recycling."""

import numpy as np
import pytest
from support.plot import Plot, bits, commanding, growing


def test_an_idle_founder_starves_and_returns_its_body():
    plot = Plot().add(10, 10, energy=500)
    assert [plot.step().cell(10, 10, "energy") for _ in range(3)] == [499, 498, 497]
    assert plot.step(498).cell(10, 10, "energy") == -1
    assert plot.step().cell(10, 10) is None
    assert plot.organic[9:12, 9:12].tolist() == [[201] * 3, [201, 207, 201], [201] * 3]
    assert (plot.charge == 200).all()


def test_a_shoot_with_a_leaf_and_a_root():
    plot = Plot().add(10, 10, gene=growing(64, 0, 86), energy=500).step()
    assert plot.cell(10, 10, "type", "energy", "children", "feed") == ("wood", 0, bits("west", "north", "east"), 1)
    assert plot.cell(9, 10, "type", "facing", "parent", "level") == ("leaf", "west", "east", 1)
    assert (plot.cell(11, 10), plot.cell(10, 9, "type", "inbox")) == ("root", ("sprout", 439))
    plot.step()
    assert (plot.cell(10, 8, "type", "inbox"), plot.cell(10, 10, "life", "inbox")) == (("sprout", 378), (2, 2.2))
    assert (plot.step().cell(9, 10, "life"), plot.cell(9, 9, "life")) == (2, 2)


@pytest.mark.parametrize(
    ("byte", "child"),
    [
        (0, "sprout"),
        (63, "sprout"),
        (64, "leaf"),
        (75, "leaf"),
        (76, "antenna"),
        (85, "antenna"),
        (86, "root"),
        (95, "root"),
        (96, None),
    ],
)
def test_what_each_byte_grows(byte, child):
    plot = Plot().add(10, 10, gene=growing(ahead=byte)).step()
    assert plot.cell(10, 9, "type", "gene") == (child and (child, byte % 32 * (child == "sprout")))


def test_a_leaf_beside_its_parent_alone():
    plot = Plot().add(10, 10, "wood", energy=0).add(10, 9, "leaf", parent="south", energy=0, feed=bits("south")).step()
    assert (plot.engine.statistics()[0]["energy_from_light"], plot.cell(10, 10, "inbox")) == (1.44, 1.4)


def test_growth_waits_for_the_price_of_every_child_even_a_blocked_one():
    plot = Plot().add(10, 10, gene=growing(0, 0), energy=40.9).add(9, 10).step()
    assert plot.cell(10, 10) == "sprout"
    plot = Plot().add(10, 10, gene=growing(0, 0), energy=41).add(9, 10).step()
    assert (plot.cell(10, 10), plot.cell(10, 9, "inbox")) == ("wood", 20)


def test_a_sprout_with_no_room_still_becomes_wood_and_then_dies():
    plot = Plot().add(10, 10, gene=growing(ahead=0)).add(10, 9).step()
    assert plot.cell(10, 10, "type", "energy") == ("wood", 99)
    assert plot.step().cell(10, 10) is None


def test_with_nothing_to_grow_only_a_lone_sprout_returns_to_gene_zero():
    plot = Plot().add(5, 5).attached(10, 10, growing())
    for cell, _ in plot._cells.values():
        cell["gene"] = 7
    assert (plot.step().cell(5, 5, "gene"), plot.cell(10, 10, "gene")) == (0, 7)


def test_one_of_two_claimants_wins_by_chance_and_only_it_pays():
    winners = set()
    for seed in range(8):
        plot = Plot(str(seed)).add(9, 10, gene=growing(ahead=64), facing="east")
        plot.add(11, 10, gene=growing(ahead=64), facing="west").step()
        winners.add((plot.cell(10, 10, "parent"), plot.cell(9, 10, "energy"), plot.cell(11, 10, "energy")))
    assert winners == {("west", 79, 99), ("east", 99, 79)}


def test_wood_with_nobody_to_feed_turns_the_flow_round():
    plot = Plot().add(10, 11, "wood", energy=0, feed=bits("north")).add(10, 10, "wood", parent="south").step()
    assert (plot.cell(10, 10, "feed", "energy"), plot.cell(10, 11, "feed")) == ((bits("south"), 99.96), 0)
    assert plot.step().cell(10, 11, "inbox") == 99.92


def test_lone_wood_with_nobody_to_feed_spills_its_energy():
    plot = Plot().add(10, 10, "wood").add(10, 9, parent="south").step()
    assert (plot.cell(10, 10, "energy", "life"), plot.charge[10, 10]) == ((0, 2), 299.96)


def test_a_death_cuts_every_link():
    plot = Plot().add(10, 10, "wood", energy=0, life=1, feed=1).add(10, 9, parent="south")
    plot.add(9, 10, "root", parent="east", feed=bits("east")).step()
    assert (plot.cell(10, 10), plot.cell(10, 9, "parent"), plot.cell(9, 10, "parent", "feed")) == (
        None,
        "none",
        ("none", 0),
    )
    assert plot.step().cell(9, 10) is None


@pytest.mark.parametrize(("soil", "immune"), [("organic", "root"), ("charge", "antenna")])
@pytest.mark.parametrize("kind", ["sprout", "leaf", "antenna", "root", "wood", "seed"])
def test_poison_kills_all_but_the_immune(soil, immune, kind):
    for amount, dies in ((511, False), (512, kind != immune)):
        plot = Plot().add(10, 11, "wood", life=9).add(10, 10, kind, parent="south")
        plot.soil[soil][10, 10] = amount * (10_000 if soil == "charge" else 1)
        assert (plot.step().cell(10, 10) is None) == dies


def test_roots_and_antennas_take_one_unit():
    plot = Plot().add(10, 10, "wood", energy=0).add(9, 10, "root", parent="east", energy=0)
    plot.add(11, 10, "antenna", parent="west", energy=0).step()
    assert (plot.organic[10, 9], plot.charge[10, 11]) == (199, 199)
    assert plot.cell(9, 10, "energy") == plot.cell(11, 10, "energy") == 0.96


@pytest.mark.parametrize(("kind", "limit", "upkeep"), [("sprout", 1024, 1), ("seed", 512, 0.5)])
def test_the_rich_detach(kind, limit, upkeep):
    for energy, parent in ((limit + upkeep, "south"), (limit + upkeep + 0.01, "none")):
        assert Plot().attached(10, 10, growing(), type=kind, energy=energy).step().cell(10, 10, "parent") == parent


def test_a_seed_rests_while_attached_and_counts_down_when_lone():
    plot = Plot().attached(10, 10, growing(), type="seed", rest=2).add(20, 20, "seed", rest=2, life=1, level=4).step(2)
    assert (plot.cell(10, 10, "rest"), plot.cell(20, 20, "type", "rest", "energy")) == (2, ("seed", 0, 99))
    assert plot.step().cell(20, 20, "type", "life", "level", "gene") == ("sprout", 3, 0, 0)


def test_a_bullet_flies_21_tiles_and_dies_unhatched():
    plot = Plot().attached(10, 30, commanding(body=12), energy=51).step()
    assert (plot.cell(10, 29, "type", "energy", "rest", "flying"), plot.cell(10, 30, "energy")) == (
        ("seed", 30, 30, True),
        0,
    )
    assert plot.step(21).cell(10, 8, "type", "energy") == ("seed", -1.5)
    assert (plot.step().cell(10, 8), plot.cell(10, 7)) == (None, None)


def test_a_flying_seed_kills_what_it_hits_and_stops_at_a_wall():
    flying = {"type": "seed", "rest": 5, "flying": True}
    plot = Plot().add(10, 10, **flying).add(10, 9, genome=410).add(20, 10, **flying)
    plot.add(30, 10, **flying).add(30, 9, **flying, facing="south").soil["wall"][9, 20] = 1
    assert plot.step().tables["cells"]["tile"].tolist() == [420]
    assert plot.cell(20, 10, "flying", "energy") == (False, 98.5)


def test_two_deaths_side_by_side_share_their_soil():
    plot = Plot().add(10, 10, energy=-1).add(11, 10, energy=-1).step()
    assert plot.organic[9:12, 9:13].tolist() == [[201, 202, 202, 201], [201, 208, 208, 201], [201, 202, 202, 201]]


def test_a_death_levels_its_block_and_leaves_its_energy_as_charge():
    plot = Plot().add(0, 0, energy=90)
    plot.soil["organic"][0, 0] = 1085
    assert np.roll(plot.step().organic, (1, 1), (0, 1))[:3, :3].tolist() == [[300] * 3] * 3
    assert np.roll(plot.charge, (1, 1), (0, 1))[:3, :3].tolist() == [[210] * 3] * 3


def test_a_mutant_differs_in_at_most_one_byte_and_has_a_new_identity():
    plot = Plot(mutation_chance=1).add(10, 10, gene=growing(0, 0, 64), genome=7).step()
    identities = {plot.cell(x, y, "genome") for x, y in ((9, 10), (10, 9))}
    assert (len(identities), 7 in identities, plot.cell(11, 10, "genome")) == (2, False, 7)
    changes = (plot.tables["genome_bytes"]["value"].reshape(2, -1) != growing(0, 0, 64) * 32).sum(axis=1)
    assert changes.tolist() == [1, 1]
