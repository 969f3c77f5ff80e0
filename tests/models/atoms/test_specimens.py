"""A molecule is kept with its rules, and brings them to the world in which it is placed."""

import copy

import numpy as np
import pytest

import workbench
from workbench import InputError
from workbench.models.atoms.maxwell import FORAGING, INGESTING
from workbench.models.atoms.reactions import check_rule

MAXWELL_RULES = [*INGESTING, *FORAGING]


def bare(**parameters):
    world = {"width": 20, "height": 16, "maxwell": False, "patches_min": 0, "patches_max": 0, "rules": []}
    return workbench.new(model="atoms", **world | parameters)


def shipped(name):
    return workbench.specimens("atoms").read(name)


def place(run, specimen, x=10, y=8, **more):
    run.edit("place_specimen", x=x, y=y, specimen=specimen, **more)
    return run


def hasty_maxwell():
    specimen = copy.deepcopy(shipped("Maxwell"))
    specimen["rules"][21]["strength"] = 4
    specimen["rules"].append(check_rule({"name": "spin", "pattern": ".../.s./...", "action": "orient"}))
    return specimen


def test_the_shipped_maxwell_is_the_built_in_one_and_moves_as_that_does():
    built_in = bare(rules=MAXWELL_RULES)
    built_in.edit("place_maxwell", x=10, y=8)
    placed = place(bare(), "Maxwell")
    assert placed.parameters["rules"] == MAXWELL_RULES
    assert built_in.specimen(built_in.cells()["id"][3]) == shipped("Maxwell")
    for column in ("x", "y", "type", "direction", "mass"):
        assert placed.cells()[column].tolist() == built_in.cells()[column].tolist()


def test_a_molecule_in_mid_swim_is_kept_whole_with_only_its_own_rules_and_placed_exactly():
    run = place(place(bare(), "Maxwell", x=4), "Grazer", x=15).step(7)
    cells = run.cells()
    grazer = cells["type"] == "1"
    specimen = run.specimen(cells["id"][grazer][0])
    assert sorted(rule["name"] for rule in specimen["rules"]) == sorted(r["name"] for r in shipped("Grazer")["rules"])
    assert run.specimen(cells["id"][0])["rules"] == MAXWELL_RULES
    assert len(run.specimen(cells["id"][[0, -1]])["atoms"]) == 12
    copied = place(bare(), specimen).cells()
    assert (cells["x"][grazer] % 1 != 0.5).any() or (cells["y"][grazer] % 1 != 0.5).any()
    for axis in "xy":
        assert set((copied[axis] - cells[axis][grazer]) % 1) == {0}
    assert copied["mass"].tolist() == [4] * 4


@pytest.mark.parametrize(
    ("name", "patches", "works"),
    [
        ("Grazer", 4, lambda run: run.statistics()["food_eaten"] > 0),
        ("Snowball", 4, lambda run: run.cells()["mass"].max() > 10),
        ("Thread", 0, lambda run: run.cells()["mass"].max() > 2),
    ],
)
def test_the_shipped_specimens_do_what_they_say(name, patches, works):
    run = place(bare(patches_min=patches, patches_max=patches), name)
    assert not works(run)
    assert works(run.step(400))


def test_a_rule_that_the_world_has_under_any_name_is_not_added_again():
    renamed = [{**rule, "name": "mine"} for rule in MAXWELL_RULES[::-1]]
    run = place(place(bare(rules=renamed), "Maxwell"), "Grazer")
    assert run.parameters["rules"] == renamed + shipped("Grazer")["rules"][:4]


def test_another_version_of_a_rule_is_refused_until_the_user_says_which_holds():
    run, hasty = bare(rules=MAXWELL_RULES), hasty_maxwell()
    digest = run.digest()
    with pytest.raises(InputError, match=r"another version of this world's rule 22 \(wander\).*overwrite.*leave"):
        place(run, hasty)
    assert (run.digest(), run.log) == (digest, ())
    assert place(run, hasty, rules="leave").parameters["rules"] == MAXWELL_RULES
    assert place(run, hasty, rules="overwrite").parameters["rules"] == hasty["rules"]


def test_one_undo_takes_back_the_atoms_and_the_rules_and_history_keeps_both(tmp_path):
    run = place(bare().step(5), "Grazer").step(30)
    digest = run.digest()
    run.save(tmp_path / "a.microcosm")
    workbench.save_replay(run, tmp_path / "a.replay")
    assert run.seek(4).parameters["rules"] == []
    assert run.seek(35).digest() == workbench.replay(tmp_path / "a.replay").digest() == digest
    assert workbench.load(tmp_path / "a.microcosm").seek(0).seek(35).digest() == digest
    run.undo()
    assert run.digest() == bare().step(5).digest()


def test_it_goes_to_the_nearest_room_and_a_refusal_adds_no_rule():
    run = place(place(bare(), "Maxwell", x=0, y=0), "Maxwell", x=0, y=0)
    cells = run.cells()
    assert (len(set(cells["tile"])), cells["x"].max(), cells["y"].max()) == (16, 5.5, 2.5)
    with pytest.raises(InputError, match="lies outside the world"):
        place(run, "Grazer", x=21)
    run.edit("paint_food")
    with pytest.raises(InputError, match="no room"):
        place(run, "Grazer")
    assert run.parameters["rules"] == MAXWELL_RULES


def test_two_atoms_in_one_cell_get_ids_of_their_own():
    run = place(bare(), {"atoms": [{"type": "1", "x": -0.4}, {"type": "7", "x": 0.4}], "bonds": [[1, 0]]})
    run.check_invariants()
    assert (len(np.unique(run.cells()["tile"])), run.cells()["mass"].tolist()) == (1, [2, 2])


@pytest.mark.parametrize(
    ("specimen", "cause"),
    [
        ({}, "at least one atom"),
        ({"atoms": [{"x": 1}]}, "atom 1: type must be"),
        ({"atoms": [{"type": "1"}], "bonds": [[0, 1]]}, "bond 1 names the place 1"),
        ({"atoms": [{"type": "1"}], "bonds": [[0, 0]]}, "bonded to itself"),
        ({"atoms": [{"type": "1"}, {"type": "1", "x": 30}]}, "takes 31 × 1 cells"),
        ("Grazr", "Grazer"),
    ],
)
def test_a_faulty_specimen_is_refused_with_the_cause(specimen, cause):
    with pytest.raises(InputError, match=cause):
        place(bare(), specimen)


def test_a_scenario_places_one_from_a_file_and_refuses_a_number_that_its_rules_would_replace(tmp_path):
    workbench.specimens("atoms").export("Maxwell", tmp_path / "mine.json")
    edit = 'kind = "place_specimen"\ntick = 3\nx = 9\ny = 9\nspecimen = "mine.json"\nrules = "overwrite"'
    (tmp_path / "a.toml").write_text(f'model = "atoms"\n[[edits]]\n{edit}\n')
    run = workbench.new(tmp_path / "a.toml", maxwell=False, rules=[])
    assert (run.step(2).parameters["rules"], run.step(1).parameters["rules"]) == ([], MAXWELL_RULES)
    with pytest.raises(InputError, match=r"rules\.21\.strength cannot be given, as the scenario's edit 1"):
        workbench.new(tmp_path / "a.toml", **{"rules.21.strength": 3})
