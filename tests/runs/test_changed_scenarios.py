"""A scenario with another seed, other parameters or another size."""

import math

import numpy as np
import pytest

import workbench
from workbench import InputError
from workbench.models.registry import MODELS
from workbench.runs.scenario import Scenario, Scheduled, choose_scenario, presets, read_scenario

COMPOSED, DECOMPOSED = "\u00e9tang", "e\u0301tang"
RULE = choose_scenario("pair-rules", "contact").parameters["rule"]
SMALL = {"width": 16, "height": 12}


def scenario(*edits, model="microcosm", seed="42", **parameters):
    return Scenario.from_json({"model": model, "seed": seed, "parameters": SMALL | parameters, "edits": list(edits)})


def setting(tick=0, **values):
    return {"tick": tick, "kind": "set_parameters", **values}


def mortality(run):
    return run.model.parameters["rule"].numbers(run.parameters["rule"])["mortality"]


def test_a_given_parameter_beats_an_edit_at_tick_0():
    world = scenario(setting(enval_smoothing=0, predation=False))
    runs = [workbench.new(world, enval_smoothing=value).step(5) for value in (0.01, 0.2, 0.9)]
    assert [run.parameters["enval_smoothing"] for run in runs] == [0.01, 0.2, 0.9]
    assert not any(run.parameters["predation"] for run in runs)
    assert len({run.digest() for run in runs}) == 3


def test_the_other_edits_keep_their_draws():
    world = scenario(setting(enval_smoothing=0), {"kind": "place_founders", "density": 0.3})
    given, alone = workbench.new(world, enval_smoothing=0.5), workbench.new(world)
    assert given.cells()["id"].tolist() == alone.cells()["id"].tolist()


@pytest.mark.parametrize("edit", [setting(rule=RULE), setting(rule={"mortality": 0.1}), setting()])
@pytest.mark.parametrize("whole", [False, True])
def test_a_document_or_a_number_in_it_beats_either_at_tick_0(edit, whole):
    rule = MODELS["pair-rules"].parameters["rule"].with_number(RULE, "mortality", 0.25)
    given = {"rule": rule} if whole else {"rule.mortality": "0.25"}
    assert mortality(workbench.new(scenario(edit, model="pair-rules", rule=RULE), **given)) == 0.25


def test_a_number_is_looked_for_in_the_rule_that_tick_0_sets():
    world = scenario(setting(rule=RULE), model="pair-rules", rule=RULE.replace("mortality", "dying"))
    assert mortality(workbench.new(world, **{"rule.mortality": 0.25})) == 0.25


@pytest.mark.parametrize(
    ("edit", "tick"), [(setting(50, enval_smoothing=0), 50), (setting(enval_smoothing=0) | {"every": 7}, 7)]
)
def test_a_later_edit_that_would_override_a_given_parameter_is_refused(edit, tick):
    with pytest.raises(InputError, match=f"enval_smoothing cannot be given.*override it at tick {tick}"):
        scenario(edit).changed(None, {"enval_smoothing": 0.5})
    assert (
        scenario(edit).changed("other", {"enval_smoothing": "0", "predation": False}).schedule[0].tick == edit["tick"]
    )
    started = workbench.new(scenario(edit).starting_with({"enval_smoothing": 0.5}))
    assert started.parameters["enval_smoothing"] == 0.5
    assert started.step(tick).parameters["enval_smoothing"] == 0


@pytest.mark.parametrize("edit", [setting(9, rule=RULE), setting(9, rule={"mortality": 0.1})])
@pytest.mark.parametrize("given", [{"rule.mortality": 0.25}, {"rule": RULE + "\n"}])
def test_a_later_edit_of_the_same_document_is_refused(edit, given):
    with pytest.raises(InputError, match=r"rule.* cannot be given"):
        scenario(edit, model="pair-rules", rule=RULE).changed(None, given)


def test_a_new_seed_alone_leaves_the_schedule_as_it_is():
    world = scenario(setting(enval_smoothing=0), setting(5, enval_smoothing=0.5))
    assert world.changed("other", {}).to_json() == world.to_json() | {"seed": "other"}


@pytest.mark.parametrize(("width", "height"), [(64, 48), (200, 150), (401, 301)])
def test_the_northern_half_is_half_at_any_size(width, height):
    seasons = choose_scenario(preset="seasons").changed(None, {"width": width, "height": height})
    for scheduled in seasons.schedule:
        assert seasons.edit_of(scheduled).sites.tolist() == list(range(width * (height // 2)))


def test_the_gardens_plant_is_in_the_middle_at_any_size():
    for size, middle in (({}, (48, 36)), ({"width": 20, "height": 10}, (10, 5))):
        cells = workbench.new(model="plants", preset="garden", **size).cells()
        assert (cells["x"].item(), cells["y"].item()) == middle


def test_regions_that_meet_in_percent_share_out_every_tile():
    thirds = [("0%", "33.3%"), ("33.3%", "33.3%"), ("66.6%", "33.4%")]
    edits = [{"kind": "kill", "where": {"x": x, "y": 0, "width": width, "height": "100%"}} for x, width in thirds]
    world = scenario(*edits, width=17)
    assert sorted(site for one in world.schedule for site in world.edit_of(one).sites) == list(range(17 * 12))


@pytest.mark.parametrize(
    ("where", "size"),
    [
        ({"x": 0, "y": 0, "width": 16, "height": 6}, {"height": 8}),
        ({"x": 0, "y": 0, "width": 16, "height": 6}, {"width": 32, "height": 24}),
        ({"x": 0, "y": 4, "width": "100%", "height": 4}, {"height": 24}),
        ({"x": 0, "y": 6, "width": "100%", "height": "50%"}, {"height": 24}),
        ({"x": 2, "y": 2, "width": 10, "height": 3}, {"width": 10}),
        ({"x": 5, "y": 5, "radius": 5}, {"width": 8}),
        ({"x": 12, "y": 5}, {"width": 8}),
        ({"rows": "0:0-15"}, {"width": 32}),
    ],
)
def test_a_region_in_tiles_that_a_new_size_would_change_is_refused(where, size):
    with pytest.raises(InputError, match=r"edit 1 is for a width and height of 16 × 12.*percent"):
        scenario({"kind": "kill", "where": where}).changed(None, size)


@pytest.mark.parametrize("where", [{"x": 0, "y": 0}, {"x": 5, "y": 5, "radius": 2}, {"rows": "3:2-6 4:3"}])
def test_a_region_within_the_world_keeps_its_tiles_at_a_new_size(where):
    old = scenario({"kind": "kill", "where": where})
    new = old.changed(None, {"width": 32})
    tiles = [np.divmod(one.edit_of(one.schedule[0]).sites, one.parameters["width"]) for one in (old, new)]
    assert np.array_equal(*tiles)


def test_a_point_outside_the_new_size_is_refused():
    with pytest.raises(InputError, match="its point lies outside"):
        scenario({"kind": "place_maxwell", "x": 12, "y": 5}, model="atoms").changed(None, {"width": 8})


def test_every_preset_takes_a_larger_size():
    for model in MODELS.values():
        for preset in presets(model).values():
            assert preset.changed(None, {"width": 600, "height": 600}).schedule == preset.schedule


def test_a_seed_is_the_same_however_its_accents_were_typed(tmp_path):
    (path := tmp_path / "a.toml").write_text(f'seed = "{DECOMPOSED}"', "utf-8")
    assert read_scenario(path).seed == workbench.new(seed=DECOMPOSED, **SMALL).seed == COMPOSED
    assert read_scenario(path, exact_seed=True).seed == DECOMPOSED


def test_a_stored_run_keeps_its_seed_letter_for_letter(tmp_path):
    run = workbench.new(scenario(seed=DECOMPOSED)).step(5)
    run.save(tmp_path / "a.microcosm")
    workbench.save_replay(run, tmp_path / "a.replay")
    run.history.scenario.save(tmp_path / "a.toml")
    for again in (workbench.load(tmp_path / "a.microcosm"), workbench.replay(tmp_path / "a.replay")):
        assert again.seek(0).seek(5).digest() == run.digest()
    assert workbench.new(tmp_path / "a.toml").step(5).digest() == run.digest()
    assert run.history.scenario.changed(f"{DECOMPOSED}-r2").seed == f"{DECOMPOSED}-r2"


def test_a_numpy_integer_is_a_seed():
    assert workbench.new(seed=np.int64(3), **SMALL).digest() == workbench.new(seed=3, **SMALL).digest()


def test_a_cleared_parameter_is_saved_in_a_scenario(tmp_path):
    run = workbench.new(preset="succession").step(3)
    run.set(breakdown_prob=None)
    base = run.history.scenario
    edited = Scenario.from_json(base.to_json() | {"edits": [Scheduled(run.log[0].edit.to_json(), 3).to_json()]})
    edited.save(tmp_path / "a.toml")
    assert workbench.new(tmp_path / "a.toml").step(6).digest() == run.step(3).digest()


def test_floating_point_noise_is_the_number_that_was_meant():
    run = workbench.new(**SMALL)
    run.edit("set_enval", value=0.3 * math.sin(math.pi))
    run.edit("add_molecules", count=0.1 * 3 * 10)
    run.set(enval_smoothing=0.3 - 0.1 - 0.2, diffusion_max=0.1 * 3 / 0.3)
    assert not run.channel("enval").any()
    assert run.log[1].edit.arguments["count"] == 3
    assert (run.parameters["enval_smoothing"], run.parameters["diffusion_max"]) == (0, 1)
    with pytest.raises(InputError, match="would round to 0"):
        run.edit("set_enval", value=1e-9)


@pytest.mark.parametrize(("size", "slab"), [({}, (6, 65, 6, 41)), ({"width": 36, "height": 24}, (3, 32, 3, 20))])
def test_the_three_bands_slab_has_its_sources_along_one_side_at_any_size(size, slab):
    cells = workbench.new(model="morphogenesis", preset="three-bands", **size).cells()
    assert (cells["x"].min(), cells["x"].max(), cells["y"].min(), cells["y"].max()) == slab
    assert ((cells["type"] == cells["type"][0]) == (cells["x"] == slab[0])).all()
