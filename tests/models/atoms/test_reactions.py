"""Patterns, the eight actions, and Maxwell."""

import numpy as np
import pytest
from support.dish import RING_BONDS, Dish, ring

import workbench
from workbench.device.discovery import open_device
from workbench.models.atoms.maxwell import FORAGING, INGESTING
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario

ACTOR = {"x": 20.25, "y": 20.75, "type": "c"}
NORTH = {"x": 20.5, "y": 21.9}


def rule(action, pattern=".../.c./...", y=1, **fields):
    return {"pattern": pattern, "action": action, "y": y, **fields}


@pytest.mark.parametrize(
    ("pattern", "fields", "fires"),
    [
        (".f./.c./...", {}, True),
        (".*./.c./._.", {}, True),
        ("._./.c./...", {}, False),
        (".s./.c./...", {}, False),
        (".f./.*./...", {}, False),
        ("f../.c./...", {"direction": "NE"}, True),
        ("f../.c./...", {"direction": "NE", "mirrored": True}, False),
        ("..f/.c./...", {"direction": "NE", "mirrored": True}, True),
        (".../fc./...", {"direction": "E"}, True),
    ],
)
def test_patterns_turn_and_reflect_with_the_atom(pattern, fields, fires):
    dish = Dish([ACTOR | fields, NORTH], [rule("destroy", pattern, y=0, type="c")]).step()
    assert dish.atoms["type"].tolist() == ["c"] * (not fires) + ["f"]


def test_outside_the_walls_only_a_dot_matches_and_signals_are_dropped():
    rules = [rule("destroy", pattern, y=0, type="c") for pattern in ("._./.c./...", ".*./.c./...")]
    assert Dish([ACTOR | {"y": 49.2}], [*rules, rule("create", type="s")]).step().atoms["type"].tolist() == ["c"]


def test_a_bond_joins_other_atoms_until_it_is_undone_or_too_long():
    assert Dish([ACTOR, NORTH, NORTH], [rule("bond")]).step().bonds == [(0, 1), (0, 2)]
    assert Dish([ACTOR, NORTH], [rule("bond"), rule("unbond")]).step().bonds == []
    assert Dish([ACTOR], [rule("bond", y=0, type="c")]).step().bonds == []
    for y, bonds in ((25.75, [(0, 1)]), (25.8, [])):
        assert Dish([ACTOR, {"x": 20.25, "y": y}], [rule("bond", y=5)]).step().bonds == bonds


def test_a_created_atom_is_bonded_to_its_creator_and_moves_with_it():
    dish = Dish([ACTOR | {"direction": "E", "vy": 0.1}], [rule("create", type="s", direction=1, mirror=True)]).step(2)
    assert dish.atom(1, "type", "direction", "mirrored", "x", "y", "vy") == (
        "s",
        "SE",
        True,
        21.25,
        *dish.atom(0, "y", "vy"),
    )
    assert (len(dish.atoms["id"]), dish.bonds) == (2, [(0, 1)])
    assert len(Dish([ACTOR], [rule("create", type="f")]).step().atoms["id"]) == 1
    assert len(Dish([ACTOR], [rule("create", type="s")], most_atoms=1).step().atoms["id"]) == 1


@pytest.mark.parametrize(
    ("fields", "cell"),
    [({}, (22, 23)), ({"direction": "NE"}, (23, 21)), ({"direction": "E", "mirrored": True}, (23, 22))],
)
def test_a_target_beyond_the_pattern_turns_with_the_atom(fields, cell):
    dish = Dish([ACTOR | fields], [rule("create", x=2, y=3, type="s")]).step()
    assert tuple(map(int, dish.atom(1, "x", "y"))) == cell


@pytest.mark.parametrize(
    ("k", "mirrored", "place"), [(0, False, (20.25, 21.75)), (7, False, (19.25, 21.75)), (7, True, (21.25, 21.75))]
)
def test_a_grapple_bonds_an_atom_and_swings_it_round_the_actor(k, mirrored, place):
    dish = Dish([ACTOR | {"mirrored": mirrored}, NORTH], [rule("grapple", direction=k)]).step()
    assert (dish.atom(1, "x", "y"), dish.bonds) == (place, [(0, 1)])


def test_a_grapple_through_a_wall_is_cancelled():
    dish = Dish([ACTOR | {"x": 0.75}, {"x": 0.75, "y": 21.9}], [rule("grapple", direction=7)]).step()
    assert (dish.atom(1, "x"), dish.bonds) == ((0.75,), [])


@pytest.mark.parametrize(("mirrored", "facing"), [(False, "N"), (True, "S")])
def test_orienting_is_relative_to_the_actors_direction_and_mirror(mirrored, facing):
    dish = Dish([ACTOR | {"direction": "E", "mirrored": mirrored}], [rule("orient", y=0, type="c", direction=6)]).step()
    assert dish.atom(0, "direction", "mirrored") == (facing, mirrored)


@pytest.mark.parametrize(
    ("pattern", "new", "types"), [(".s./.c./...", "d", "cfd"), (".*./.c./...", "d", "cfs"), (".s./.c./...", "f", "cfs")]
)
def test_a_type_change_takes_the_patterns_type_and_never_makes_food(pattern, new, types):
    dish = Dish([ACTOR, NORTH, NORTH | {"type": "s"}], [rule("type", pattern, type=new)]).step()
    assert "".join(dish.atoms["type"]) == types


def test_destroy_spares_type_4():
    rules = [rule("destroy", type=kind) for kind in "f4"]
    dish = Dish([NORTH, ACTOR, NORTH | {"type": "4"}], rules, [(0, 1), (1, 2)]).step()
    assert ("".join(dish.atoms["type"]), dish.bonds) == ("c4", [(0, 1)])


def test_rival_signals_are_settled_by_chance():
    rules = [rule("create", type=kind) for kind in "sd"]
    assert {"".join(Dish([ACTOR], rules, seed=str(seed)).step().atoms["type"]) for seed in range(10)} == {"cs", "cd"}


def test_a_delayed_signal_stays_with_its_cell_and_outlives_its_actor():
    rules = [
        rule("destroy", delay=3, duration=2),
        rule("create", x=1, type="s", delay=3),
        rule("destroy", y=0, type="c"),
    ]
    dish = Dish([ACTOR, NORTH], rules)
    assert ["".join(dish.step().atoms["type"]) for _ in range(4)] == ["f", "f", "f", ""]


def test_the_delayed_foraging_rule_is_due_from_step_21_to_70():
    dish = Dish([ACTOR, NORTH], [FORAGING[2], rule("destroy")])
    assert [step for step in range(1, 90) if dish.step().atoms["ay"].any()] == list(range(21, 71))


def test_a_propulsion_list_holds_256_entries_and_none_without_weight():
    rules = [rule("propel", y=0, type="c", tendency=weight, delay=400) for weight in (1, 0, -1)]
    assert [len(Dish([ACTOR], rules).step(steps).propulsions["atom"]) for steps in (9, 300)] == [9, 256]


def test_maxwell_swallows_and_digests_an_atom_step_by_step():
    dish, trace = Dish([*ring(10.5, 10.5), {"x": 12.5, "y": 12.5}], INGESTING, RING_BONDS), []
    for _ in range(8):
        atoms, statistics = dish.step().atoms, dish.engine.statistics()[0]
        food = [
            (int(atoms["x"][row]), int(atoms["y"][row]), atoms["type"][row]) for row in np.flatnonzero(atoms["id"] == 8)
        ]
        trace.append((*food, statistics["population"]))
        assert (statistics["molecules"], atoms["vx"].any(), atoms["vy"].any()) == (1, False, False)
    assert trace == [
        *(((11, 12, "f"), 9), ((10, 12, "f"), 9), ((10, 12, "f"), 8), ((10, 11, "f"), 8)),
        *(((10, 10, "f"), 8), ((10, 10, "d"), 9), ((10, 10, "x"), 9), (8,)),
    ]
    assert (statistics["food_eaten"], statistics["bonds"]) == (1, 8)


@pytest.mark.parametrize(("x", "y", "steps"), [(10, 12, 6), (11, 12, 7), (12, 11, 7)])
def test_food_from_any_side_is_gone_after_a_set_number_of_steps(x, y, steps):
    dish = Dish([*ring(10.5, 10.5), {"x": x + 0.5, "y": y + 0.5}], INGESTING, RING_BONDS)
    assert [8 in dish.step(ticks).atoms["id"] for ticks in (steps - 1, 1)] == [True, False]


def trials(count, **parameters):
    return Batch(open_device(), [History(choose_scenario("atoms").changed(seed, parameters)) for seed in range(count)])


def test_the_programmed_maxwell_eats_as_measured():
    batch = trials(200)
    # 12.5 patches of 21 cells, less 5% beyond the walls and 5% of overlap.
    assert np.mean([values["food"] for values in batch.statistics()]) == pytest.approx(238, abs=12)
    batch.step(1000)
    assert 45 < np.mean([values["food_eaten"] for values in batch.statistics()]) < 65
    assert np.mean([values["corner"] == 4 for values in batch.statistics()]) > 0.95


@pytest.mark.slow
def test_without_the_rules_for_patches_it_eats_less():
    (batch := trials(300, rules=[*INGESTING, FORAGING[0]])).step(1000)
    assert np.mean([values["food_eaten"] for values in batch.statistics()]) == pytest.approx(41, abs=6)


def test_lists_grow_as_they_are_needed_whatever_the_bunches():
    rules = [rule("create", x=x, y=y, type="c", delay=1) for x, y in ((0, 1), (1, 0), (0, -1), (-1, 0))]
    whole, single = (Dish([ACTOR], rules, most_atoms=900) for _ in range(2))
    for _ in range(50):
        single.step()
    assert (len(whole.step(50).atoms["id"]), whole.bonds) == (900, single.bonds)


def test_atoms_are_bonded_dragged_unbonded_and_deleted_by_hand():
    run = workbench.new(model="atoms", preset="ingestion", rules=[])
    side, food = run.cells()["id"][[0, 8]].tolist()
    run.edit("bond", cell=side, other=food)
    run.edit("drag", cell=side, x=0, y=3.25)
    assert (run.cells()["x"].min(), run.cells()["y"][0], run.statistics()["molecules"]) == (0, 3.25, 1)
    run.edit("unbond", cell=food, other=side)
    run.edit("delete_atoms", run.cells()["tile"][:1])
    assert [run.statistics()[name] for name in ("population", "bonds", "molecules")] == [8, 6, 2]
    with pytest.raises(workbench.InputError, match="no atom has the id"):
        run.edit("drag", cell=side, x=1, y=1)


def test_the_inspector_says_which_rules_fire():
    run = workbench.new(model="atoms", preset="ingestion", speed_cap=0.5)
    (rules,) = (node for node in run.engine.describe(0, 0, int(run.cells()["id"][1])).nodes if node.name == "rules")
    assert [rule.name.split(".")[0] for rule in rules.children if rule.marked] == ["1", "23", "24"]
    assert rules.children[1].value == "needs food to its NW."
