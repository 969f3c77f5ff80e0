"""Places, distant partners and walls on the kernels."""

from dataclasses import replace

import numpy as np
import pytest
from support.gpu_variant import like_a_gpu
from support.pair_reference import OFFSETS, Reference

import workbench
from workbench.device.discovery import open_device
from workbench.models.pair_rules.model import PAIR_RULES
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario
from workbench.runs.verification.trials import read_trial_scenario

LIVELY = read_trial_scenario(PAIR_RULES, PAIR_RULES.home.trials / "places.toml").parameters["rule"]
PASTURE = choose_scenario("pair-rules", "pasture").parameters["rule"]


def world(weights, body, side=64, **parameters):
    rule = f"function proportion() {{ return {weights} }} function algorithm(x, place) {{ {body} }}"
    return workbench.new(model="pair-rules", rule=rule, width=side, height=side, sample_every=0, **parameters)


def small(rule, **parameters):
    return workbench.new(model="pair-rules", rule=rule, **{"width": 20, "height": 12, **parameters})


@pytest.mark.parametrize("mixing", [None, 0.3, 1])
@pytest.mark.parametrize("walls", [None, True])
@pytest.mark.parametrize("rule", [LIVELY, PASTURE], ids=["placed", "plain"])
def test_the_kernels_give_what_events_one_at_a_time_do(rule, walls, mixing):
    run = small(rule, walls=walls, mixing=mixing)
    expected = Reference(run).step(4).pixels
    assert (run.step(4).channel("type") == expected).all()


@pytest.mark.parametrize("device", [open_device, like_a_gpu])
def test_worlds_of_every_kind_share_a_batch_and_each_goes_as_it_does_alone(device):
    runs = [
        small(PASTURE),
        small(LIVELY, mixing=0.2),
        small(PASTURE, walls=True),
        small(LIVELY.replace("0.5", "0.7"), walls=True),
        small(LIVELY, seed="other"),
    ]
    batch = Batch(device(), [History(run.history.scenario) for run in runs])
    batch.step(10)
    assert [batch.state(place).digest() for place in range(len(runs))] == [run.step(10).digest() for run in runs]
    assert batch.statistics() == [run.statistics() for run in runs]


@pytest.mark.parametrize(("dx", "dy"), OFFSETS)
def test_dx_counts_to_the_right_and_dy_down(dx, dy):
    run = world([1, 0, 0], f"return x[0] == 1 && place.dx == {dx} && place.dy == {dy} ? [1, 2] : x", 8)
    run.edit("paint", {"x": 3, "y": 5}, type=1)
    assert np.argwhere(run.step(100).channel("type") == 2).tolist() == [[5 + dy, 3 + dx]]


def test_at_a_wall_a_pixel_has_five_neighbours_and_in_a_corner_three():
    body = "const n = place.around[0] + place.around[1] + place.around[2]; return [n == 8 ? 0 : n == 5 ? 1 : 2, x[1]]"
    types = world([1, 0, 0], body, 8, walls=True).step(60).channel("type")
    at_an_edge = np.isin(np.arange(8), (0, 7)).astype(int)
    assert (types == at_an_edge + at_an_edge[:, None]).all()


def test_nothing_is_painted_counted_or_described_across_a_wall():
    run = small(LIVELY, walls=True).step(3)
    before = run.channel("type")
    run.edit("paint", {"x": 0, "y": 0, "radius": 3}, type=3)
    types = run.channel("type").astype(int)
    assert ((types[4:] == before[4:]).all(), (types[:, 4:] == before[:, 4:]).all()) == (True, True)
    reference = Reference(run)
    around = {site: [types[one] for one in reference.neighbours(site).values()] for site in np.ndindex(types.shape)}
    like = [neighbours.count(types[site]) for site, neighbours in around.items()]
    statistics = run.statistics()
    assert run.channel("same_neighbours").ravel().tolist() == like
    assert statistics["same_neighbours"] == pytest.approx(np.mean(like))
    assert statistics["share_3"] == pytest.approx((types == 3).mean())
    assert statistics["neighbours_1"] == pytest.approx(np.mean([one.count(1) for one in around.values()]))
    of_twos = [neighbours.count(1) for site, neighbours in around.items() if types[site] == 2]
    assert statistics["neighbours_2_1"] == pytest.approx(np.mean(of_twos))
    assert [(node.name, node.value) for node in run.describe(0).nodes[2].children] == [("type 3", 3)]


def test_mixing_is_the_chance_of_a_distant_partner():
    run = world([1, 0], "return place.dx || place.dy ? x : [1, x[1]]", 256, mixing=0.01).step(10)
    assert run.statistics()["share_1"] == pytest.approx(1 - np.exp(-0.1), abs=0.005)


def test_the_distant_partners_of_a_patch_are_spread_evenly_and_independently():
    run = world([1, 0, 0], "return x[0] == 1 && x[1] == 0 ? [1, 2] : x", 240, mixing=1)
    run.edit("paint", {"x": 0, "y": 0, "width": 240, "height": 24}, type=1)
    hits = run.step(1).channel("type")[24:] == 2
    share = 1 - np.exp(-0.1)
    assert hits.mean() == pytest.approx(share, rel=0.05)
    in_squares = hits.reshape(18, 12, 20, 12).sum(axis=(1, 3))
    assert in_squares.var() == pytest.approx(144 * share * (1 - share), rel=0.25)
    in_blocks = hits.reshape(54, 4, 60, 4).mean(axis=(0, 2))
    assert in_blocks == pytest.approx(np.full((4, 4), share), rel=0.2)


def test_rules_and_mixing_that_change_are_rewound_forked_saved_and_replayed(tmp_path):
    plain = LIVELY[: LIVELY.index("function algorithm")] + "function algorithm(x) { return [x[1], x[0]] }"
    run, digests = small(plain, walls=True), {}
    for changes in ({"rule": LIVELY}, {"mixing": 0.5}, {"rule.copying": 0.9}, {"rule": plain}, {"mixing": None}):
        run.step(3).set(**changes)
        run.step(1)
        digests[run.tick] = run.digest()
    assert len(run.table("place_outcomes")["chance"]) == 0
    run.seek(10).save(tmp_path / "a.microcosm")
    for one in (run, workbench.load(tmp_path / "a.microcosm")):
        assert {tick: one.seek(tick).digest() for tick in reversed(digests)} == digests
    run.seek(9).set(mixing=1)
    expected = Reference(run).step(3).pixels
    assert (run.step(3).channel("type") == expected).all()
    assert run.seek(8).digest() == digests[8]


def test_a_state_whose_places_are_not_its_rules_is_refused():
    state = small(LIVELY).state()
    table = state.tables["place_outcomes"]
    without = {name: own for name, own in state.tables.items() if name != "place_outcomes"}
    for tables in (without, {**without, "place_outcomes": {**table, "dx": table["dy"]}}):
        with pytest.raises(workbench.InputError, match="place_outcomes is not the one that the rule gives"):
            PAIR_RULES.check_state(replace(state, tables=tables))
