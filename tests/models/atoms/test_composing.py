"""New rules do something, and stay in order as they are edited."""

import pytest

import workbench
from workbench.making import atoms
from workbench.models.atoms import composing
from workbench.models.atoms.reactions import ACTIONS, CENTRE
from workbench.testing.arguments import idle_arguments

WIDTH = 28
SHAPES = {
    "row": [(10, 10), (11, 10), (12, 10)],
    "column": [(10, 10), (10, 11), (10, 12), (10, 13)],
    "slope": [(10, 10), (11, 11), (12, 12)],
    "block": [(10, 10), (11, 10), (10, 11), (11, 11)],
}


def drawn(shape="row", **arguments):
    run = workbench.new(model="atoms", preset="blank", patches_min=0, patches_max=0)
    if shape == "ring":
        run.edit("place_maxwell", x=10, y=10)
    else:
        run.edit("draw_molecule", [y * WIDTH + x for x, y in SHAPES[shape]], **arguments)
    return run


def appearance(run):
    cells = run.cells()
    return [cells[name].tolist() for name in ("tile", "type", "direction")], run.statistics()["bonds"]


@pytest.mark.parametrize(("shape", "bonds"), [("row", 2), ("slope", 2), ("block", 4)])
def test_a_drawn_stroke_is_one_molecule(shape, bonds):
    assert [drawn(shape).statistics()[name] for name in ("molecules", "bonds")] == [1, bonds]


def test_a_second_stroke_joins_the_molecule_that_it_touches_but_not_food():
    run = drawn()
    run.edit("paint_food", [12 * WIDTH + 10])
    run.edit("draw_molecule", [11 * WIDTH + 10], type="s")
    run.check_invariants()
    assert run.cells()["mass"].tolist() == [4, 4, 4, 1, 4]


@pytest.mark.parametrize(
    ("shape", "arguments"),
    [*((shape, {}) for shape in (*SHAPES, "ring")), ("row", {"type": "s", "direction": "SW", "mirrored": True})],
)
def test_a_new_rule_of_each_kind_changes_a_plain_molecule(shape, arguments):
    run = drawn(shape, **arguments)
    before = appearance(run)
    for action in ACTIONS[1:]:
        run.set(rules=[atoms.new_rule(run, action)])
        assert (run.idle_entries(), atoms.verdicts(run)[0].acts) == ([], True), action
        assert any(appearance(run.step(ticks)) != before for ticks in (1, 10, 20)), action
        run.undo()


def test_a_rule_that_is_given_another_action_still_acts():
    scene = atoms.scene_of(drawn("block"))
    for first in ACTIONS:
        for second in ACTIONS[1:]:
            rule = composing.with_action(composing.new_rule(first, scene), second, scene)
            assert atoms.verdict_on(scene, rule).acts, (first, second, rule)


def test_a_molecule_with_the_first_three_rules_roams_and_eats():
    run = workbench.new(model="atoms", preset="blank")
    run.edit("draw_molecule", [14 * WIDTH + x for x in (13, 14, 15)])
    run.set(rules=[atoms.new_rule(run, "propel"), atoms.new_rule(run, "orient"), *atoms.eating_rules(run)])
    assert len(atoms.eating_rules(run)) == 1, "the meal is cleared by one rule"
    assert run.step(1500).statistics()["food_eaten"] >= 5


def test_the_type_that_is_acted_on_follows_the_pattern_and_the_pattern_follows_it():
    scene = atoms.scene_of(drawn())
    swim = composing.with_condition(composing.new_rule("propel", scene), CENTRE, "s")
    assert (swim["pattern"], swim["type"]) == (".../.s./...", "s")
    shove = composing.with_fields(composing.with_condition(swim, 1, "f"), {"y": 1})
    assert (shove["pattern"], shove["type"]) == (".f./.s./...", "f")
    assert composing.with_fields(shove, {"type": "7"})["pattern"] == ".7./.s./..."
    assert composing.with_fields(shove, {"strength": 2}) == shove | {"strength": 2}


def test_a_pattern_that_is_copied_from_an_atom_matches_there():
    scene = atoms.scene_of(drawn(direction="SE", mirrored=True))
    for row in range(3):
        assert scene.matching(composing.with_surroundings(composing.new_rule("propel", scene), scene, row)) == [row]


def test_bad_arguments_are_refused_by_name():
    with pytest.raises(workbench.InputError, match="action must be one of"):
        atoms.new_rule(drawn(), "fly")
    with pytest.raises(workbench.InputError, match="no atom has the id 5"):
        atoms.new_rule(drawn(), "propel", 5)
    with pytest.raises(workbench.InputError, match="not of atoms"):
        atoms.verdicts(workbench.new(width=16, height=16))


def test_a_drawn_molecule_and_its_rules_last_through_a_rewind_a_file_and_a_replay(tmp_path):
    run = workbench.new(model="atoms", preset="blank").step(3)
    assert idle_arguments(run, "draw_molecule", [0, 1], {}, {}) == []
    run.edit("draw_molecule", [0, 1, WIDTH + 2])
    run.set(rules=[atoms.new_rule(run, action) for action in ("propel", "orient", "create")])
    digest = run.step(60).digest()
    run.save(tmp_path / "a.microcosm")
    workbench.save_replay(run, tmp_path / "a.replay")
    assert workbench.load(tmp_path / "a.microcosm").seek(1).seek(63).digest() == digest
    assert workbench.replay(tmp_path / "a.replay").digest() == digest
