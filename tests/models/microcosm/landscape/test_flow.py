"""Tiles are washed out at a rate and refilled with the feed, and the ledger counts both."""

import numpy as np
import pytest
from support.scene import Outcome, Scene, assert_share
from support.worlds import BUSY, busy

import workbench
from workbench import InputError
from workbench.device.discovery import open_device
from workbench.models.microcosm.landscape_tables import MOST_FEEDS
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario

SOUP = ("a", "b", "c", "d", "e", "f", "bc")
WEST = {"x": 0, "y": 0, "width": "50%", "height": "100%"}


def empty(side=64, **parameters):
    """No cell and no molecule, and molecules that hardly move."""
    nothing = {f"initial_{kind}": 0 for kind in (*SOUP, "cells")}
    still = {"diffusion_base": 0.0001, "diffusion_max": 0.0001}
    return workbench.new(width=side, height=side, sample_every=0, **nothing | still | parameters)


def test_a_washed_tile_loses_its_cell_and_all_its_molecules_and_gets_the_feed():
    scene = Scene(flow_rate=0.3, feed="none").cell(holds=["A2"]).molecules("BC")
    outcome = scene.trials()
    assert_share(np.isin(np.arange(2500), outcome.cells.copy), 0.7)
    assert outcome.molecules.copy.tolist() == np.repeat(outcome.cells.copy, 2).tolist()
    gone = 2500 - len(outcome.cells)
    expected = {"cells_washed": gone, "deaths": gone, "energy_washed": 5 * gone, "atoms_washed": 4 * gone}
    assert {name: outcome.statistics[name] for name in expected} == expected


def test_a_refill_brings_the_whole_amounts_for_certain_and_the_rest_by_chance():
    outcome = Outcome(empty(flow_rate=1, feed="2 A + 0.25 B2C@1.5").step(3))
    molecules = outcome.molecules
    assert set(outcome.run.channel("element_a").flat) <= {2}
    assert_share(outcome.run.channel("element_b").ravel() == 2, 0.25)
    assert set(zip(molecules.formula, molecules.bond_multiplier, strict=True)) == {("A", 1), ("B2C", 1.5)}
    assert set(outcome.run.channel("feed").flat) == {2.75}


def test_the_usual_feed_is_what_the_tiles_start_with():
    run = workbench.new(width=64, height=64, initial_cells=0, flow_rate=1, initial_d=0.7, initial_e=6e-7).step(2)
    assert run.statistics()["atoms_a"] == 64 * 64
    assert_share(run.channel("element_d").ravel() == 1, 0.7)


def test_tiles_are_washed_independently_of_their_neighbours_and_of_the_tick_before():
    run = empty(128, flow_rate=0.25, feed="A")
    washed = []
    for _ in range(2):
        washed.append(run.step(1).channel("mass") > 0)
        run.edit("clear_molecules")
    first, second = washed
    assert_share((first & second).ravel(), 1 / 16)
    for shift in ((0, 1), (1, 0), (1, 1), (0, 2), (64, 0)):
        assert_share((first & np.roll(first, shift, (0, 1)))[:64, ::4].ravel(), 1 / 16)


def test_a_painted_rate_and_feed_replace_the_parameters_until_they_are_reset():
    run = empty(flow_rate=0.5, feed="A")
    run.edit("set_flow", WEST, rate=1)
    run.edit("set_feed", WEST, feed="B + C", strength=2)
    run.set(flow_rate=0.1)
    run.step(1).check_invariants()
    assert set(run.channel("element_b")[:, :32].flat) == {2}
    assert not run.channel("element_a")[:, :32].any()
    assert_share(run.channel("mass")[:, 32:].ravel() == 1, 0.1)
    run.edit("reset_landscape")
    assert run.state().tables.keys() == {*run.model.tables, "exchanges"}
    assert run.channel("flow_rate") == pytest.approx(0.1, abs=1e-6)


def test_the_rate_follows_the_season():
    run = empty(flow_rate=0.4, flow_swing=1, season_length=4, feed="A")
    fed = np.diff([0, *(run.step(1).statistics()["atoms_fed"] for _ in range(4))])
    assert fed / 64**2 == pytest.approx([0.8, 0.4, 0, 0.4], abs=0.03)
    assert fed[2] == 0


def test_a_washed_cell_is_reported():
    run = Scene(flow_rate=1).cell().start()
    run.listen(lives=True)
    assert run.step(1).take_events()["lives"]["kind"].tolist() == ["washed_out"]


def test_a_world_can_fill_from_nothing_and_drain_again_with_its_ledger_exact():
    run = empty(16, flow_rate=0.2, feed="20 A3 + 10 BC")
    assert run.step(300).statistics()["atoms"] == 80 * 16 * 16
    run.check_invariants()
    run.edit("clear_molecules", WEST)
    run.edit("add_molecules", formula="D9", count=200)  # which lays the pool out afresh, and enlarges it
    run.step(5).check_invariants()
    run.set(feed="none")
    assert run.step(300).statistics()["atoms"] == 0
    run.set(feed="A")
    run.step(20).check_invariants()


def test_a_steady_flow_needs_no_more_memory_as_it_goes_and_seldom_asks_the_device():
    run = workbench.new(width=64, height=48, initial_cells=0, flow_rate=0.01, sample_every=0).step(300)
    memory = run.engine._memory
    size, reads = memory.pool_size, []
    for rate in (0.01, None):
        run.set(flow_rate=rate)
        with run.device.traffic.during() as counted:
            run.step(1000)
        reads.append(counted.reads)
    assert memory.pool_size == size
    assert reads[0] - reads[1] <= 20


def test_worlds_with_and_without_a_landscape_share_a_batch_without_meeting():
    changes = [{}, {"flow_rate": 0.05}, {"flow_rate": 0.3, "feed": "9 AB"}, {"held_enval": 0.3}]
    scenarios = [choose_scenario().changed("a", BUSY | change) for change in changes]
    batch = Batch(open_device(), list(map(History, scenarios)))
    batch.step(60)
    alone = [workbench.new(scenario).step(60).digest() for scenario in scenarios]
    assert [batch.state(world).digest() for world in range(4)] == alone


def test_a_world_without_a_landscape_has_none_of_its_tables_arrays_or_launches():
    run = busy(flow_rate=0, dispersal=0, hold_rate=0).step(20)
    assert run.state().tables.keys() == run.model.tables.keys()
    assert run.statistics().items() > busy().step(20).statistics().items()
    for name in ("reach", "clearance", "ground", "stretches", "feeds"):
        assert run.engine._memory.arrays[name].size == 0
    assert run.table("flow_tiles")["flow_rate"].size == 0


def test_feeds_that_are_painted_over_make_room_for_others():
    run = empty(8, flow_rate=1)
    for number in range(MOST_FEEDS):
        run.edit("set_feed", [number], feed=f"{number + 1} A")
    with pytest.raises(InputError, match=f"at most {MOST_FEEDS} different feeds"):
        run.edit("set_feed", [63], feed="B")
    run.edit("set_feed", [63], feed="2 A")
    run.edit("set_feed", [0], feed="B")
    run.step(1).check_invariants()
    assert run.channel("element_a").flat[[0, 1, 63]].tolist() == [0, 2, 2]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("2a+.5 cb @ 1.20", "2 A + 0.5 BC@1.2"), ("1 A, 3×B₂", "A + 3 B2"), (" None ", "none"), ("", None)],
)
def test_a_feed_is_read_as_people_type_it(typed, meant):
    assert choose_scenario().changed(None, {"feed": typed}).parameters["feed"] == meant


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"feed": "A + G"}, "feed: a formula is letters from ABCDEF"),
        ({"feed": "0,5 A"}, "each term is an optional amount, a formula"),
        ({"feed": "-1 A"}, "each term is"),
        ({"feed": "A 2 B"}, "each term is"),
        ({"feed": "1e+1 A"}, "could be an exponent"),
        ({"feed": "B + 1E-3 A"}, "could be an exponent"),
        ({"feed": "A +"}, "each term is"),
        ({"feed": "0 A"}, "amount must be"),
        ({"feed": "AB@17"}, "bond_multiplier must be"),
        ({"feed": "100 A3"}, "300 atoms to a tile, and the most is 200"),
        ({"feed": "+".join("A" * 16)}, "16 kinds"),
        ({"flow_rate": 1.5}, "flow_rate must be a number from 0 to 1"),
        ({"flow_rate": 1e-8}, "would round to 0"),
        ({"hold_rate": float("nan")}, "hold_rate must be"),
    ],
)
def test_a_bad_feed_or_rate_is_refused_by_its_cause(parameters, cause):
    with pytest.raises(InputError, match=cause):
        choose_scenario().changed(None, parameters)


@pytest.mark.parametrize(
    ("table", "column", "change", "cause"),
    [
        ("exchanges", "fed_a", 1, "the ledger says"),
        ("walls", "tile", 1, "a wall holds"),
        ("flow_tiles", "tile", 1000, "out of place"),
        ("feed_tiles", "feed", 1, "do not match"),
        ("feeds", "atoms_b", 500, "the most is 200"),
    ],
)
def test_a_state_with_a_false_landscape_is_refused(table, column, change, cause):
    run = busy(flow_rate=0.5)
    run.edit("build_wall", {"x": 3, "y": 0, "width": 1, "height": 13})
    run.edit("set_flow", WEST, rate=0.4)
    run.edit("set_feed", WEST, feed="B")
    state = run.step(3).state()
    state.tables[table][column] += change
    with pytest.raises(InputError, match=cause):
        run.model.check_state(state)
